package host

import (
	"slices"
	"time"

	"berth/protocol"
	"berth/workspace"
)

// typingPause is how long the person must have stopped typing before an agent may change the view.
const typingPause = 2 * time.Second

// showLocked brings a tab into view in the caller's window, or in the next to open.
func (h *Host) showLocked(c *caller, in *workspace.Workspace, tab *workspace.Tab) {
	if w := c.window; w != nil && w.inPanel() && tab.IsTerminal() && slices.Contains(h.state.TabsIn(w.workspace), tab) {
		w.showInPanel(tab)
	} else {
		h.showInLocked(h.windowRecordLocked(c), in, tab)
	}
}

func (h *Host) showInLocked(record *workspace.Window, in *workspace.Workspace, tab *workspace.Tab) {
	w := h.windows[record.ID]
	switch {
	case in.Solo || (in.Aside() && w == nil):
	case in.Assistant:
		w.assistant, w.keyed = tab, tab
	case in.Board != nil:
		w.board, w.keyed = in, tab
		in.Place(tab, len(in.Tabs))
	default:
		if w != nil {
			w.board, w.keyed = nil, nil
			w.summon()
		}
		if group := in.Group(tab.Group); group != nil {
			group.Collapsed = false
		}
		h.state.Show(record, in, tab)
	}
}

// whenNotTypingLocked changes the view at once for the person, and for an agent once no key of
// theirs could land in the wrong pane, unless they have gone elsewhere meanwhile.
func (h *Host) whenNotTypingLocked(c *caller, changeLocked func()) {
	w, asked := h.windowOfLocked(c), time.Now()
	if c.self == nil && w != nil {
		w.movedAt = asked
	}
	if c.self == nil || w == nil || time.Since(w.typedAt) >= typingPause {
		if c.self != nil && w != nil && w.board != nil { // Hiding a board would end its terminals.
			defer func(board *workspace.Workspace, keyed *workspace.Tab) {
				if w.board == nil {
					w.board, w.keyed = board, keyed
				}
			}(w.board, w.keyed)
		}
		changeLocked()
		return
	}
	time.AfterFunc(typingPause-time.Since(w.typedAt), func() {
		_ = h.edit(func() error { // It fails only while quitting.
			if !w.movedAt.After(asked) {
				h.whenNotTypingLocked(c, changeLocked)
			}
			return nil
		})
	})
}

func (h *Host) focus(c *caller, target protocol.Target) (opened protocol.Opened, _ error) {
	err := h.edit(func() error {
		at, err := h.findLocked(c, target)
		if err != nil {
			return err
		}
		opened = at.opened()
		h.whenNotTypingLocked(c, func() {
			if now, open := h.placeOfLocked(opened.Pane); open {
				now.tab.Focus(opened.Pane)
				if w := c.window; w != nil && !at.namesTab && now.tab == w.panel {
					w.keyed = now.tab
				} else {
					h.showInLocked(h.windowRecordLocked(c), now.workspace, now.tab)
				}
			}
			if w := h.windowOfLocked(c); w != nil && c.window == nil {
				w.raise()
			}
		})
		return nil
	})
	return opened, err
}

func (h *Host) stepTabLocked(c *caller, step int) error {
	if w := c.window; w.inPanel() {
		tabs, _ := h.panelTabsLocked(w)
		w.showInPanel(stepped(tabs, w.panel, step))
	} else if w.tab != nil {
		h.showLocked(c, w.workspace, stepped(h.state.TabsIn(w.workspace), w.tab, step))
	}
	return nil
}

// lastTabNumber shows the last tab, however many there are, as in browsers.
const lastTabNumber = 9

func (h *Host) showTabNumberLocked(c *caller, number int) error {
	w := c.window
	if w.tab == nil {
		return nil
	}
	tabs := h.state.TabsIn(w.workspace)
	if number == lastTabNumber {
		number = len(tabs)
	}
	if number >= 1 && number <= len(tabs) {
		h.showInLocked(w.record, w.workspace, tabs[number-1])
	}
	return nil
}

func (h *Host) showLastTabLocked(c *caller, _ none) error {
	for _, id := range c.window.record.Recent {
		if c.window.tab == nil || id != c.window.tab.ID {
			at, err := h.findLocked(c, protocol.Target(id))
			if err == nil {
				h.showInLocked(c.window.record, at.workspace, at.tab)
			}
			return err
		}
	}
	return nil
}
