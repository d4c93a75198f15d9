// Package textview shows text of any length, reading and drawing only what is in sight. Rich is
// wrapped and styled, Editor is a Rich that can be typed in, and View is unwrapped monospace lines
// that are selected whole. All of it is for the UI thread.
package textview

import (
	"fyne.io/fyne/v2"

	"berth/ui/kit"
)

// Text is what a view shows. Line is called on every redraw, so colours follow the theme.
type Text interface {
	Len() int
	Line(index int) Line
}

// Selection is a run of whole lines. The zero value selects nothing.
type Selection struct {
	// Start is the first line, and End the one after the last.
	Start, End int
	// Upward means that the keyboard and Shift+click move the start and not the end.
	Upward bool
}

// Empty reports whether no line is selected.
func (s Selection) Empty() bool { return s.End <= s.Start }

func between(anchor, head int) Selection {
	return Selection{Start: min(anchor, head), End: max(anchor, head) + 1, Upward: head < anchor}
}

func (s Selection) ends() (anchor, head int) {
	if s.Upward {
		return s.End - 1, s.Start
	}
	return s.Start, s.End - 1
}

// View shows a Text.
type View struct {
	kit.Drawing
	// OnSelected and OnScrolled, if set, are called when the selection or the top line changes,
	// except by Replace.
	OnSelected, OnScrolled func()
	// OnDoublePressed, if set, gets the line that was double-clicked.
	OnDoublePressed func(index int)

	text      Text
	selection Selection
	// top is in lines, so that it survives a zoom, and left is in columns.
	top, left float64
	// overflow is how many columns the widest line in sight sticks out by.
	overflow int

	painter painter
	clipped *fyne.Container
	pointer pointer
}

// New returns a view of text.
func New(text Text) *View {
	v := &View{text: text, clipped: &fyne.Container{}}
	clip := kit.Clip(v.clipped)
	v.Init(v, nil, func(room fyne.Size) {
		kit.Place(clip, 0, 0, room.Width, room.Height)
		v.paint(room)
	}, clip)
	return v
}

// Replace shows other text, with line top where the top line was and the given selection.
func (v *View) Replace(text Text, top int, selection Selection) {
	v.text, v.top = text, v.top+float64(top-v.Top())
	if v.selection = selection; selection.Empty() || selection.End > text.Len() {
		v.selection = Selection{}
	}
	v.Refresh()
}

// Top returns the first line in sight.
func (v *View) Top() int { return int(v.top) }

// ScrollTo brings the start of a line to the top, or as near to it as the text's end allows.
func (v *View) ScrollTo(index int) { v.scroll(float64(index), 0) }

// Selection returns the selected lines.
func (v *View) Selection() Selection { return v.selection }

// Select changes the selection without scrolling.
func (v *View) Select(selection Selection) {
	if selection != v.selection {
		v.Replace(v.text, v.Top(), selection)
		notify(v.OnSelected)
	}
}

func notify(callback func()) {
	if callback != nil {
		callback()
	}
}

func (v *View) rows() float64 { return float64(v.Size().Height / kit.Px(rowHeight)) }

// lowestTop leaves a blank row after the last line, for the sideways scrollbar.
func (v *View) lowestTop() float64 { return max(0, float64(v.text.Len()+1)-max(v.rows(), 2)) }

// widestLeft lets a view that was scrolled for a long line stay there once the line is out of sight.
func (v *View) widestLeft() float64 { return max(v.left, float64(v.overflow)) }

func (v *View) scroll(top, left float64) {
	before := v.Top()
	v.top, v.left = top, max(0, min(left, v.widestLeft()))
	v.Refresh()
	if v.Top() != before {
		notify(v.OnScrolled)
	}
}

// reach selects up to a line, from the selection's anchor if extending, and scrolls that line into sight.
func (v *View) reach(index int, extending bool) {
	if v.text.Len() == 0 {
		return
	}
	head := max(0, min(index, v.text.Len()-1))
	anchor := head
	if extending && !v.selection.Empty() {
		anchor, _ = v.selection.ends()
	}
	v.scroll(min(max(v.top, float64(head+1)-v.rows()), float64(head)), v.left)
	v.Select(between(anchor, head))
}

func (v *View) paint(room fyne.Size) {
	p := &v.painter
	p.begin()
	v.top, v.overflow = max(0, min(v.top, v.lowestTop())), 0
	y := -round(float32(v.top-float64(v.Top())) * p.rowHeight)
	for i := v.Top(); i < v.text.Len() && y < room.Height; i, y = i+1, y+p.rowHeight {
		selected := i >= v.selection.Start && i < v.selection.End
		v.overflow = max(v.overflow, p.row(v.text.Line(i), selected, int(v.left), y, room.Width))
	}
	v.paintScrollbars()
	v.clipped.Objects = p.drawn
	kit.Repaint(v)
}
