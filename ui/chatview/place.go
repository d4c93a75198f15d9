package chatview

import "berth/workspace"

// Places holds how a window's chats were left when they went out of view.
type Places map[workspace.PaneID]place

// place holds for as long as the chat's CLI has the same process id.
type place struct {
	pid     int
	folding folding
	folds   map[int]folding
	// scrolled is unset for a view that follows the end.
	scrolled bool
	top      spot
}

// spot is some pixels into one of an item's parts.
type spot struct{ item, part, pixels int }

func (t *transcript) place() place {
	left := place{folding: t.folding, folds: t.folds, scrolled: !t.Following()}
	if t.returning != nil {
		left.scrolled, left.top = true, t.returning.top
		return left
	}
	part, pixels := t.Top()
	left.top = spot{t.first, part - 1, pixels}
	for _, e := range t.entries[t.first:] {
		if e == nil || left.top.part < e.shown {
			break
		}
		left.top.item, left.top.part = left.top.item+1, left.top.part-e.shown
	}
	return left
}

// returnTo comes before the first frame.
func (t *transcript) returnTo(left place) {
	if t.folding, t.folds = left.folding, left.folds; left.scrolled {
		t.returning = &left
	}
}

// goBack scrolls to where the chat was left, once that item is here.
func (t *transcript) goBack() {
	if t.returning == nil || t.returning.top.item < t.first {
		return
	}
	top := t.returning.top
	t.returning = nil
	part := 1 + top.part
	for _, e := range t.entries[t.first:min(top.item, len(t.entries))] {
		if e != nil {
			part += e.shown
		}
	}
	t.ScrollTo(part, top.pixels)
}
