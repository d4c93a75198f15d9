package host

import (
	"time"

	"berth/protocol"
	"berth/term"
	"berth/workspace"
)

// inView makes a command of something done to a pane in the calling window's view. A pane that
// has just left the view is passed over.
func inView[T any](work func(*Host, *window, *viewer, T) error) handler[protocol.For[T], none] {
	return func(h *Host, c *caller, args protocol.For[T]) (none, error) {
		var v *viewer
		if h.locked(func() { v = c.window.viewerLocked(args.Pane) }); v == nil {
			return none{}, nil
		}
		return none{}, work(h, c.window, v, args.Value)
	}
}

// viewerLocked returns the view of a pane, or with no id of the one that has the keyboard. It may be nil.
func (w *window) viewerLocked(id workspace.PaneID) *viewer {
	if tab := w.keyedTab(); id == "" && tab != nil {
		id = tab.Focused()
	}
	return w.viewers[id]
}

// key types into the terminal that has the keyboard. What else has it is the window's to type into.
func (h *Host) key(c *caller, key term.Key) (none, error) {
	w := c.window
	var terminal *viewer
	h.locked(func() {
		h.noteTypingLocked(w)
		switch v := w.viewerLocked(""); {
		case w.board != nil && w.keyed == nil:
			w.put(func() { w.pending.BoardKeys = append(w.pending.BoardKeys, key) })
		case v != nil && (v.watcher != nil || (v.of.dormant && v.of.resumable.Chat)):
			v.bounce(key)
			w.wake()
		default:
			terminal = v
		}
	})
	if terminal == nil {
		return none{}, nil
	}
	return none{}, terminal.Key(key)
}

func (h *Host) noteTypingLocked(w *window) {
	h.state.UseWindow(w.record)
	w.typedAt = time.Now()
}

func (h *Host) typing(c *caller, _ none) (none, error) {
	h.locked(func() { h.noteTypingLocked(c.window) })
	return none{}, nil
}

func paste(_ *Host, _ *window, v *viewer, text string) error { return v.Paste(text) }

func fit(h *Host, w *window, v *viewer, size term.Size) error {
	size = term.Size{Cols: min(max(size.Cols, 2), term.MaxCols), Rows: min(max(size.Rows, 1), term.MaxRows)}
	h.locked(func() {
		if w.fits[v.of.id] = size; len(w.viewers) == 1 {
			w.wholeTab = size
		}
	})
	v.Fit(size)
	return nil
}

func mouse(_ *Host, _ *window, v *viewer, event term.Mouse) error {
	v.Mouse(event)
	return nil
}

func scroll(_ *Host, _ *window, v *viewer, scrolling term.Scrolling) error {
	v.Use(func(view *term.View) { view.Scroll(scrolling) })
	return nil
}

func search(_ *Host, _ *window, v *viewer, query term.Search) error {
	v.Use(func(view *term.View) { view.Search(query) })
	return nil
}

func searchStep(_ *Host, _ *window, v *viewer, direction protocol.SearchDirection) error {
	v.Use(func(view *term.View) { view.SearchStep(direction == protocol.Older) })
	return nil
}

func selectAll(_ *Host, _ *window, v *viewer, _ none) error {
	v.Use((*term.View).SelectAll)
	return nil
}

func copySelection(_ *Host, w *window, v *viewer, to protocol.CopyTo) error {
	var text string
	v.Use(func(view *term.View) { text = view.SelectionText() })
	switch {
	case text == "":
	case to == protocol.ToSelection:
		w.setSelection(text)
	default:
		w.setClipboard(text)
	}
	return nil
}
