package host

import (
	"time"

	"berth/protocol"
	"berth/term"
)

// inView makes a command of something done to a pane in the calling window's view. A pane that
// has just left the view is passed over.
func inView[T any](work func(*Host, *window, *viewer, T) error) handler[protocol.For[T], none] {
	return func(h *Host, c *caller, args protocol.For[T]) (none, error) {
		w := c.window
		var v *viewer
		h.locked(func() {
			if tab := w.keyedTab(); args.Pane == "" && tab != nil {
				args.Pane = tab.Focused()
			}
			v = w.viewers[args.Pane]
		})
		if v == nil {
			return none{}, nil
		}
		return none{}, work(h, w, v, args.Value)
	}
}

func (h *Host) key(c *caller, key term.Key) (none, error) {
	return inView(func(h *Host, w *window, v *viewer, key term.Key) error {
		if h.noteTyping(w); v.watcher != nil {
			v.bounce(key)
			w.wake()
			return nil
		}
		return v.Key(key)
	})(h, c, protocol.For[term.Key]{Value: key})
}

func (h *Host) noteTyping(w *window) {
	h.locked(func() {
		h.state.UseWindow(w.record)
		w.typedAt = time.Now()
	})
}

func (h *Host) typing(c *caller, _ none) (none, error) {
	h.noteTyping(c.window)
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
