package panes

import (
	"fyne.io/fyne/v2"

	"berth/protocol"
	"berth/ui/kit"
	"berth/workspace"
)

// divider is the draggable line between two panes.
type divider struct {
	*kit.Edge
	area *Area
	line workspace.Divider
}

func newDivider(area *Area) *divider {
	d := &divider{area: area}
	d.Edge = kit.NewEdge(false, d.dragged)
	d.Offset = kit.Grip
	d.OnDropped = func() { area.dragging = false }
	d.OnDoublePressed = func() { protocol.Equalize.Post(area.window.Client(), protocol.Target(area.tab.ID)) }
	return d
}

func (d *divider) place(line workspace.Divider, room fyne.Size) {
	d.line, d.Upright = line, line.Axis == workspace.SideBySide
	if b := boxOf(line.Line, room); d.Upright {
		kit.Place(d.Edge, b.x-kit.Grip, b.y, 2*kit.Grip+1, b.height)
	} else {
		kit.Place(d.Edge, b.x, b.y-kit.Grip, b.width, 2*kit.Grip+1)
	}
	d.Refresh()
}

func (d *divider) dragged(to fyne.Position) {
	a := d.area
	at := to.Subtract(fyne.CurrentApp().Driver().AbsolutePositionForObject(a))
	parent := boxOf(d.line.Parent, a.Size())
	position := (at.X - parent.x) / parent.width
	if d.line.Axis == workspace.Stacked {
		position = (at.Y - parent.y) / parent.height
	}
	move := protocol.MoveDividerArgs{Target: protocol.Target(a.tab.ID), Path: d.line.Path, Position: float64(position)}
	a.dragging = true
	if a.tab.Layout.MoveDivider(move.Path, move.Position) == nil {
		protocol.MoveDivider.Post(a.window.Client(), move)
		a.Refresh()
	}
}
