package board

import (
	"image"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"berth/config/keys"
	"berth/protocol"
	"berth/ui/kit"
	"berth/ui/panes"
	"berth/workspace"
)

const (
	titleHeight = 30
	frameRadius = 7

	iconDrag kit.Icon = "M6 4h0.2M10 4h0.2M6 8h0.2M10 8h0.2M6 12h0.2M10 12h0.2"
	iconGrip kit.Icon = "M13 6.5l-6.5 6.5M13 10.5l-2.5 2.5"
)

// frame is a pane with its title bar and grips.
type frame struct {
	kit.Drawing
	canvas  *Canvas
	pane    protocol.BoardPane
	area    *panes.Area
	title   *kit.Label
	outline kit.Tone
	// strip is set for a terminal.
	strip *strip
	// exposed is what no other frame covers.
	exposed region
	// place runs ahead of the host's while it is dragged, and while moves are unanswered.
	place      workspace.Frame
	dragging   bool
	unanswered int
}

func newFrame(c *Canvas, kind workspace.Kind) *frame {
	f := &frame{canvas: c, area: c.owner.NewArea(), title: kit.NewLabel("", kit.Face{})}
	f.title.Icon = appOf(kind).Icon
	// Most often an L shows of a covered frame, so each of its arms has a surface.
	upper, lower := kit.NewBox(), kit.NewBox()
	upperHole, lowerHole, areaHole := newPeephole(upper.Rectangle), newPeephole(lower.Rectangle), newPeephole(f.area)
	stripHole := newPeephole(kit.Spacer())
	if kind == workspace.KindTerminal {
		f.strip = newStrip(c.owner, f.Refresh)
		stripHole = newPeephole(f.strip)
	}

	var more *kit.Button
	more = kit.NewIconButton(kit.IconMore, func() { c.owner.ShowPaneMenu(f.pane, kit.Below(more)) }).Named("Pane menu")
	closing := kit.NewIconButton(kit.IconClose, func() { c.owner.ClosePane(f.pane.Tab.ID) }).For(keys.ClosePane)
	header := kit.Line(3, f.title, kit.NewIcon(iconDrag, kit.Muted), f.title, more, closing)
	rule, grip := kit.Rule(), kit.NewIcon(iconGrip, kit.Muted)

	shield, bar := newHandle(f, 0, desktop.DefaultCursor), newHandle(f, workspace.AllEdges, desktop.DefaultCursor)
	left, right := newHandle(f, workspace.LeftEdge, desktop.HResizeCursor), newHandle(f, workspace.RightEdge, desktop.HResizeCursor)
	top, bottom := newHandle(f, workspace.TopEdge, desktop.VResizeCursor), newHandle(f, workspace.BottomEdge, desktop.VResizeCursor)
	corner := newHandle(f, workspace.RightEdge|workspace.BottomEdge, desktop.CrosshairCursor)

	f.Init(f, nil, func(room fyne.Size) {
		const outside, breadth = kit.Grip + 1, kit.Grip + 3
		width, height, title, side := room.Width, room.Height, kit.Px(titleHeight), kit.Px(16)
		upper.Paint(kit.Background, f.outline, kit.Px(frameRadius))
		lower.Paint(kit.Background, f.outline, kit.Px(frameRadius))
		whole, bend := box{right: width, bottom: height}, f.exposed.bend()
		upperHole.show(whole, f.exposed.within(box{-outside, -outside, width + outside, bend + 1}))
		lowerHole.show(whole, f.exposed.within(box{-outside, bend, width + outside, height + outside}))
		kit.Place(shield, 0, 0, width, height)
		kit.Place(bar, 0, 0, width, title)
		kit.Place(header, kit.Px(5), 1, width-kit.Px(8), title-2)
		kit.Place(rule, 1, title-1, width-2, 1)
		// The body stops short of the rounded corners.
		body := box{1, title, width - 1, height - kit.Px(5)}
		strip := body
		strip.bottom = min(body.bottom, title+kit.HeightAt(stripHole.content, width-2))
		body.top = strip.bottom
		stripHole.show(strip, f.exposed.within(strip))
		areaHole.show(body, f.exposed.within(body))
		kit.Place(left, -outside, 0, breadth, height)
		kit.Place(right, width+outside-breadth, 0, breadth, height)
		kit.Place(top, 0, -outside, width, breadth)
		kit.Place(bottom, 0, height+outside-breadth, width, breadth)
		kit.Place(grip, width-side-1, height-side-1, side, side)
		kit.Place(corner, width-side, height-side, side+outside, side+outside)
	}, upperHole.clip, lowerHole.clip, shield, bar, header, rule, stripHole.clip, areaHole.clip, left, right, top, bottom, grip, corner)
	return f
}

// put lays the frame out even if it is covered, so that its program keeps the right size.
func (f *frame) put(at image.Rectangle, exposed region) {
	changed := !slices.Equal(exposed, f.exposed)
	f.exposed, f.Hidden = exposed, len(exposed) == 0
	if corner := fyne.NewPos(pixels(at.Min.X), pixels(at.Min.Y)); corner != f.Position() {
		f.Move(corner)
	}
	if f.Resize(fyne.NewSize(pixels(at.Dx()), pixels(at.Dy()))); changed {
		f.Refresh()
		kit.Repaint(f.canvas)
	}
}

func (f *frame) present(pane protocol.BoardPane, outline kit.Tone, explained bool) {
	if f.pane, f.outline = pane, outline; !f.dragging && f.unanswered == 0 {
		f.place = pane.Frame
	}
	if f.strip != nil {
		f.strip.present(pane, explained)
	}
	if len(pane.Tab.Panes) == 0 {
		f.area.Present(nil)
	} else {
		f.area.Present(&pane.Tab)
		f.title.Text = pane.Tab.Name
	}
	if f.title.Face.Tone = kit.Muted; outline != kit.Outline {
		f.title.Face.Tone = kit.Text
	}
	f.title.Refresh()
	f.Refresh()
}

func (f *frame) show(place workspace.Frame) {
	f.place, f.canvas.zoomed = place, nil
	f.canvas.Refresh()
}

func (f *frame) store() {
	f.unanswered++
	f.canvas.owner.Arrange(protocol.ArrangeArgs{Pane: f.pane.Tab.ID, Frame: new(f.place)}, func() { f.unanswered-- })
}

func (f *frame) stack(to protocol.Stacking) {
	protocol.ArrangeBoardPane.Post(f.canvas.owner.Client(), protocol.ArrangeArgs{Pane: f.pane.Tab.ID, Stack: to})
}

func (f *frame) focus() {
	if len(f.pane.Tab.Panes) > 0 {
		protocol.Focus.Post(f.canvas.owner.Client(), protocol.Target(f.pane.Tab.ID))
	}
}
