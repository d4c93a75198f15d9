package textview

import (
	"strings"
	"time"
)

const (
	// typingPause ends a run of typing that is undone at once.
	typingPause = time.Second
	// historyBytes bounds the text that is kept for undoing.
	historyBytes = 64 << 20
)

// history holds the edits that undo and redo changes, the next one last.
type history struct {
	undo, redo []Edit
	bytes      int
	// typed is when the last change was typed, or zero if it was not.
	typed time.Time
}

func (h *history) record(undo Edit, typed bool) {
	joins := typed && time.Since(h.typed) < typingPause && len(h.undo) > 0
	if h.redo, h.typed = nil, (time.Time{}); typed {
		h.typed = time.Now()
	}
	if !joins || !h.undo[len(h.undo)-1].absorb(undo) {
		h.undo = append(h.undo, undo)
	}
	for h.bytes += len(undo.Text); h.bytes > historyBytes && len(h.undo) > 1; h.undo = h.undo[1:] {
		h.bytes -= len(h.undo[0].Text)
		h.undo[0] = Edit{}
	}
}

// absorb makes an edit that undoes typing or deleting also undo more of the same.
func (e *Edit) absorb(next Edit) bool {
	deleting := e.From == e.To && next.From == next.To && !strings.Contains(next.Text, "\n")
	switch {
	case next.Text == "" && next.From == e.To && e.From != e.To:
		e.To = next.To
	case deleting && next.From+len(next.Text) == e.From:
		*e = Edit{next.From, next.To, next.Text + e.Text}
	case deleting && next.From == e.From:
		e.Text += next.Text
	default:
		return false
	}
	return true
}

// travel undoes or redoes one change.
func (e *Editor) travel(back bool) {
	h := &e.history
	from, to := &h.redo, &h.undo
	if back {
		from, to = to, from
	}
	if len(*from) == 0 || e.ReadOnly {
		return
	}
	edit := (*from)[len(*from)-1]
	*from, h.typed = (*from)[:len(*from)-1], time.Time{}
	e.perform(edit, func(opposite Edit) {
		if *to = append(*to, opposite); back {
			h.bytes -= len(edit.Text)
		} else {
			h.bytes += len(opposite.Text)
		}
	})
}
