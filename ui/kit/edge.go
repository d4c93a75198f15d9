package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

// Grip is how far from its hairline an Edge can be taken hold of.
const Grip = 3

// Edge is a hairline that can be dragged.
type Edge struct {
	Drawing
	Upright bool
	// Offset is how far into the edge its line is drawn.
	Offset float32
	// OnDragged gets the pointer's absolute position. The others may be nil.
	OnDragged                  func(fyne.Position)
	OnDropped, OnDoublePressed func()

	hovered, held bool
}

// NewEdge returns an edge.
func NewEdge(upright bool, onDragged func(fyne.Position)) *Edge {
	e, line := &Edge{Upright: upright, OnDragged: onDragged}, NewBox()
	e.Init(e, nil, func(room fyne.Size) {
		tone := Hairline
		if e.hovered || e.held {
			tone = Accent
		}
		if e.Upright {
			line.Fill(tone).At(e.Offset, 0, 1, room.Height)
		} else {
			line.Fill(tone).At(0, e.Offset, room.Width, 1)
		}
	}, line.Rectangle)
	return e
}

// Dragged implements fyne.Draggable.
func (e *Edge) Dragged(event *fyne.DragEvent) {
	e.held = true
	e.OnDragged(event.AbsolutePosition)
}

// DragEnd implements fyne.Draggable.
func (e *Edge) DragEnd() {
	if e.held = false; e.OnDropped != nil {
		e.OnDropped()
	}
	e.Refresh()
}

// DoubleTapped implements fyne.DoubleTappable.
func (e *Edge) DoubleTapped(*fyne.PointEvent) {
	if e.OnDoublePressed != nil {
		e.OnDoublePressed()
	}
}

// MouseDown keeps the press from what lies beneath.
func (e *Edge) MouseDown(*desktop.MouseEvent)  {}
func (e *Edge) MouseUp(*desktop.MouseEvent)    {}
func (e *Edge) MouseMoved(*desktop.MouseEvent) {}

func (e *Edge) MouseIn(*desktop.MouseEvent) {
	e.hovered = true
	e.Refresh()
}

func (e *Edge) MouseOut() {
	e.hovered = false
	e.Refresh()
}

// Cursor implements desktop.Cursorable.
func (e *Edge) Cursor() desktop.Cursor {
	if e.Upright {
		return desktop.HResizeCursor
	}
	return desktop.VResizeCursor
}
