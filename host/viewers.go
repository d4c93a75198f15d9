package host

import (
	"slices"
	"sync"

	"berth/host/pane"
	"berth/protocol"
	"berth/term"
	"berth/workspace"
)

// viewer is a window's view of a pane. watcher is set if the pane has content.
type viewer struct {
	*pane.Viewer
	watcher watcher
	of      *livePane
	// inPanel and onBoard say where the window draws it; drawn elsewhere it needs a whole frame again.
	inPanel, onBoard bool

	mu      sync.Mutex
	bounced []term.Key
}

// bounce sends back a key that was typed before the window was sure that this content has the keyboard.
func (v *viewer) bounce(key term.Key) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.bounced = append(v.bounced, key)
}

func (v *viewer) takeBounced() (keys []term.Key) {
	v.mu.Lock()
	defer v.mu.Unlock()
	keys, v.bounced = v.bounced, nil
	return keys
}

func (v *viewer) closeLocked() {
	if v.Close(); v.watcher != nil {
		v.watcher.closeLocked()
	}
	v.of.SetFocused(false)
}

// next adds the pane's frame to an update, if it has changed.
func (v *viewer) next(update *protocol.Update) {
	frame := protocol.PaneFrame{Pane: v.of.id}
	var changed bool
	if v.watcher != nil {
		frame.TypedAhead = v.takeBounced()
		changed = v.watcher.fill(&frame) || len(frame.TypedAhead) > 0
	} else if frame.Frame, changed = v.Frame(); changed {
		update.Flooding = v.Flooding() || update.Flooding
	}
	if changed {
		update.Frames = append(update.Frames, frame)
	}
}

// tabsInView returns the tabs that the window draws: a board's or else its own and the terminal
// panel's, and the assistant's.
func (w *window) tabsInView() []*workspace.Tab {
	tabs := []*workspace.Tab{w.tab, w.panel}
	if w.board != nil {
		tabs = slices.Clone(w.board.Tabs)
	} else if w.away {
		tabs = slices.Clone(w.guestsShown)
	}
	return slices.DeleteFunc(append(tabs, w.assistant), func(t *workspace.Tab) bool { return t == nil })
}

// keyedTab returns the tab that has the keyboard, or nil.
func (w *window) keyedTab() *workspace.Tab {
	if w.keyed != nil || w.board != nil {
		return w.keyed
	}
	return w.tab
}

// settleWindowsLocked makes each window view exactly the panes that the state says it shows.
func (h *Host) settleWindowsLocked() {
	for _, w := range h.windows {
		w.workspace, w.tab = h.state.Settle(w.record)
		h.settlePanelLocked(w)
	}
	h.settleBoardsLocked()
	for _, w := range h.windows {
		if w.assistant != nil {
			w.assistant = h.assistantTabLocked()
		}
		if w.keyed == w.tab || !slices.Contains(w.tabsInView(), w.keyed) {
			w.keyed = nil
		}
		h.settleViewersLocked(w)
		w.snapshotChanged()
	}
	for _, w := range h.windows {
		for _, v := range w.viewers {
			v.of.SetFocused(h.hasKeyboardLocked(v.of))
			if w.focused {
				v.of.seenLocked()
			}
		}
	}
}

func (h *Host) settleViewersLocked(w *window) {
	var shown []workspace.PaneID
	inPanel := func(id workspace.PaneID) bool { return w.panel != nil && w.panel.Pane(id) != nil }
	onBoard := func(id workspace.PaneID) bool {
		return w.board != nil && (w.assistant == nil || w.assistant.Pane(id) == nil)
	}
	for _, tab := range w.tabsInView() {
		shown = append(shown, tab.Shown()...)
	}
	// What was typed to a chat while it was being resumed goes to the pane that takes its place.
	inherited := map[workspace.PaneID][]term.Key{}
	for id, v := range w.viewers {
		left := !slices.Contains(shown, id) || v.inPanel != inPanel(id) || v.onBoard != onBoard(id)
		if left || v.of != h.panes[id] {
			v.closeLocked()
			inherited[id] = v.takeBounced()
			delete(w.viewers, id)
			h.leftViewLocked(v.of)
		}
		if left {
			delete(w.fits, id)
		}
	}
	for _, id := range shown {
		if p := h.panes[id]; p != nil && w.viewers[id] == nil {
			v := &viewer{Viewer: p.NewViewer(w.wake), of: p, inPanel: inPanel(id), onBoard: onBoard(id), bounced: inherited[id]}
			if w.viewers[id] = v; p.content != nil {
				v.watcher = p.content.watchLocked(w)
			} else if size, known := w.fits[id]; known { // A resumed agent takes the place of its old pane.
				v.Fit(size)
			}
			if p.dormant {
				h.wakeLocked(w, p)
			}
		}
	}
}

func (h *Host) hasKeyboardLocked(p *livePane) bool {
	for _, w := range h.windows {
		if tab := w.keyedTab(); w.focused && tab != nil && tab.Focused() == p.id {
			return true
		}
	}
	return false
}

func (h *Host) shownLocked(tab *workspace.Tab) bool {
	return slices.ContainsFunc(h.windowsByUseLocked(), func(w *window) bool { return w.tab == tab || slices.Contains(w.tabsInView(), tab) })
}

// leftViewLocked closes a toolbar's passing terminal that nobody looks at and nothing runs in.
func (h *Host) leftViewLocked(p *livePane) {
	at, open := h.placeOfLocked(p.id)
	if !open || at.tab.Terminal == "" || h.shownLocked(at.tab) {
		return
	}
	ref := protocol.TerminalRef{Group: at.tab.Group, Terminal: at.tab.Terminal}
	if _, _, saved, err := h.terminalLocked(ref); err == nil && saved.Passing {
		go h.closeIfIdle(ref) //nolint:errcheck // It fails only while quitting.
	}
}
