package host

import (
	"errors"
	"slices"

	"berth/protocol"
	"berth/workspace"
)

func keepAddress(page *webPage, _ *caller, address string) (none, error) {
	page.Go(address)
	return none{}, nil
}

// setGuests makes the window's guests those listed. Each is a tab in a workspace that nobody else sees.
func (h *Host) setGuests(c *caller, listed []protocol.Guest) (none, error) {
	w := c.window
	var started []*livePane
	var tabs []*workspace.Tab
	for _, guest := range listed {
		if guest.Proxy == "" {
			return none{}, errors.New("a remote page needs its proxy")
		}
	}
	for _, guest := range listed {
		page, err := contentOf[*webPage](h, guest.Pane)
		if err != nil {
			l := launch{id: guest.Pane, keepFailure: true}
			l.Page = &workspace.Page{URL: guest.URL, Proxy: guest.Proxy}
			p, _ := h.start(c, l)
			started, tabs = append(started, p), append(tabs, workspace.NewTab("", l.record(c, p)))
		} else if !slices.ContainsFunc(w.guestList, func(before protocol.Guest) bool { return before.Pane == guest.Pane && before.Loads == guest.Loads }) {
			page.Go(guest.URL)
		}
	}
	return none{}, h.place(started, func() error {
		if w.guests == nil {
			w.guests = h.state.AddWorkspace(h.paths.State)
			w.guests.Solo, w.guests.Guests = true, true
		}
		w.guests.Tabs, w.guestList, w.guestsShown = append(w.guests.Tabs, tabs...), listed, nil
		for _, tab := range slices.Clone(w.guests.Tabs) {
			if i := slices.IndexFunc(listed, func(guest protocol.Guest) bool { return guest.Pane == tab.Main }); i < 0 {
				h.closeTabLocked(tab)
			} else if listed[i].Shown {
				w.guestsShown = append(w.guestsShown, tab)
			}
		}
		return nil
	})
}

func (h *Host) endRemotingLocked(w *window) {
	if w.guests != nil && !h.stopping {
		h.removeWorkspaceLocked(w.guests)
	}
}
