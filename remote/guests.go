package remote

import (
	"fmt"
	"net"
	"slices"
	"strings"

	"berth/protocol"
	"berth/workspace"
)

// mostGuests bounds the pages that remote hosts can have the local browser hold.
const mostGuests = 32

// guest is a remote host's web pane, which the local host draws from the first time it is in view.
type guest struct {
	protocol.Guest
	of *machine
	// pane is the id that the window knows it by, and address what its host last said that it shows.
	pane    workspace.PaneID
	address string
	// visited is where it is, and reported the addresses that its host has been told and not yet repeated.
	visited  string
	reported []string
}

type guests struct {
	all []*guest
	// told is what the local host has.
	told []protocol.Guest
}

func (g *guests) find(matches func(*guest) bool) *guest {
	if i := slices.IndexFunc(g.all, matches); i >= 0 {
		return g.all[i]
	}
	return nil
}

func (g *guests) drawing(pane workspace.PaneID) *guest {
	return g.find(func(one *guest) bool { return one.pane == pane })
}

// redirect readdresses a command that is for a guest's browser.
func (g *guests) redirect(out protocol.Outgoing, to address) (_ protocol.Outgoing, isGuest bool) {
	if !strings.HasPrefix(out.Name, "page.") || len(to.ids) != 1 {
		return out, false
	}
	drawn := g.drawing(workspace.PaneID(to.ids[0]))
	if drawn == nil {
		return out, false
	}
	out.Args, _ = renamed(out.Args, func(string) string { return string(drawn.Pane) }) // A page's arguments always encode.
	return out, true
}

// take gives the local host's frames of guests their remote panes, whose hosts remember where they have got to.
func (g *guests) take(frames []protocol.PaneFrame) {
	for i, frame := range frames {
		drawn := g.find(func(one *guest) bool { return one.Pane == frame.Pane })
		if drawn == nil {
			continue
		}
		frames[i].Pane = drawn.pane
		if frame.Page == nil || frame.Page.Status == nil || drawn.of.State != protocol.LinkUp {
			continue
		}
		if now := frame.Page.Status.Address; now != drawn.visited && strings.HasPrefix(now, "http") {
			drawn.visited, drawn.reported = now, append(drawn.reported[max(0, len(drawn.reported)-mostNotices):], now)
			protocol.KeepAddress.Post(drawn.of.client, protocol.For[string]{Pane: protocol.OwnID(drawn.pane), Value: now})
		}
	}
}

// follow goes where the host has sent the page, unless that only repeats where the page has been.
func (g *guest) follow(address string) {
	if address == g.address {
		return
	}
	g.address = address
	if echo := slices.Index(g.reported, address); echo >= 0 {
		g.reported = g.reported[echo+1:]
	} else {
		g.URL, g.visited = address, address
		g.Loads++
	}
}

func (r *Router) settleGuestsLocked(covered bool) {
	var kept []*guest
	var listed []protocol.Guest
	for _, m := range r.machines[1:] {
		for in, pane := range m.forwardedPages {
			shown := m == r.shown && !covered && in.ID == m.view.Tab && (!in.Zoomed || in.Focused == pane.ID)
			drawn := r.guests.drawing(pane.ID)
			if drawn == nil && shown && len(kept) < mostGuests && len(r.guests.all) < mostGuests {
				drawn = r.newGuestLocked(m, pane.ID)
			}
			if drawn != nil && !slices.Contains(kept, drawn) {
				drawn.follow(pane.Page.URL)
				drawn.Shown = shown
				kept, listed = append(kept, drawn), append(listed, drawn.Guest)
			}
		}
	}
	if r.guests.all = kept; !slices.Equal(listed, r.guests.told) {
		r.guests.told = listed
		protocol.SetGuests.Post(r.local.client, listed)
	}
}

// changesDrawer reports whether a page in view goes from a file to the web, or back.
func (m *machine) changesDrawer(next *protocol.Snapshot) bool {
	_, before := m.snapshot.InView(m.view.ID)
	_, after := next.InView(m.view.ID)
	return before != nil && after != nil && slices.ContainsFunc(after.Panes, func(pane protocol.PaneInfo) bool {
		was := before.Pane(pane.ID)
		return was.Kind == workspace.KindPage && was.Forwarded() != pane.Forwarded()
	})
}

func (m *machine) forwardedPages(yield func(protocol.TabInfo, protocol.PaneInfo) bool) {
	for _, in := range m.snapshot.Workspaces {
		for _, tab := range in.Tabs {
			for _, pane := range tab.Panes {
				if pane.Forwarded() && !yield(tab, pane) {
					return
				}
			}
		}
	}
}

// newGuestLocked keeps one proxy for as long as a host is listed, as the browser keeps its cookies by it.
func (r *Router) newGuestLocked(m *machine, pane workspace.PaneID) *guest {
	if m.proxy == nil {
		listener, err := net.Listen("tcp4", "127.0.0.1:0")
		if err != nil {
			r.deliver(&protocol.Update{Notices: []string{fmt.Sprintf("Cannot forward the pages of %s: %v", m.Host, err)}})
			return nil
		}
		m.proxy = listener
		go serveProxy(listener, func() (client *protocol.Client) {
			r.locked(func() {
				if m.State == protocol.LinkUp && r.guests.find(func(one *guest) bool { return one.of == m }) != nil {
					client = m.client.Through(m.session.send)
				}
			})
			return client
		})
	}
	return &guest{Guest: protocol.Guest{Pane: workspace.NewPaneID(), Proxy: m.proxy.Addr().String()}, of: m, pane: pane}
}
