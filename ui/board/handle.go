package board

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"berth/ui/kit"
	"berth/workspace"
)

// handle is an unseen part of a frame that drags some of its edges. It takes every kind of pointer
// event, since Fyne gives each kind to the topmost object that wants it, even in a pane underneath.
type handle struct {
	kit.Drawing
	frame  *frame
	edges  workspace.Edges
	cursor desktop.Cursor

	held      bool
	heldAt    fyne.Position
	heldPlace workspace.Frame
}

func newHandle(f *frame, edges workspace.Edges, cursor desktop.Cursor) *handle {
	h := &handle{frame: f, edges: edges, cursor: cursor}
	h.Init(h, nil, func(fyne.Size) {})
	return h
}

func (h *handle) MouseDown(event *desktop.MouseEvent) {
	h.frame.focus()
	if event.Button == desktop.MouseButtonSecondary {
		h.frame.canvas.owner.ShowPaneMenu(h.frame.pane, event.AbsolutePosition)
		return
	}
	h.held, h.heldAt, h.heldPlace = h.edges != 0, event.AbsolutePosition, h.frame.place
}

func (h *handle) Dragged(event *fyne.DragEvent) {
	if f := h.frame; h.held {
		moved := event.AbsolutePosition.Subtract(h.heldAt)
		f.dragging = true
		f.show(h.heldPlace.Dragged(h.edges, units(moved.X), units(moved.Y), f.canvas.room()))
	}
}

func (h *handle) DragEnd() {
	if h.held = false; h.frame.dragging {
		h.frame.dragging = false
		h.frame.store()
	}
}

func (h *handle) DoubleTapped(*fyne.PointEvent) {
	if h.edges == workspace.AllEdges {
		h.frame.canvas.Zoom()
	}
}

func (h *handle) MouseUp(*desktop.MouseEvent)    { h.held = false }
func (h *handle) Cursor() desktop.Cursor         { return h.cursor }
func (h *handle) MouseIn(*desktop.MouseEvent)    {}
func (h *handle) MouseMoved(*desktop.MouseEvent) {}
func (h *handle) MouseOut()                      {}
func (h *handle) Scrolled(*fyne.ScrollEvent)     {}
