package markup

import (
	"image/color"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"berth/ui/kit"
)

var toolNames = []string{arrow: "Arrow", marker: "Marker", text: "Text", note: "Note"}

var toolIcons = []kit.Icon{
	arrow:  "M3.5 12.5l9-9M6.5 3.5h6v6",
	marker: "M2 11c2-7 4-8 4.5-4s2 5 3.5 1s3-3 4-1",
	text:   "M3.5 5v-1.5h9v1.5M8 3.5v9M6 12.5h4",
	note:   "M3.5 2.5h9a1 1 0 0 1 1 1v6l-4 4h-6a1 1 0 0 1-1-1v-9a1 1 0 0 1 1-1zM13.5 9.5h-4v4",
}

// newToolbar is one line where there is room. In a narrow pane it drops its words, and then wraps.
func (e *Editor) newToolbar() *kit.Drawing {
	const gap = 3
	var tools, swatches []fyne.CanvasObject
	var buttons []*kit.Button
	for t, icon := range toolIcons {
		buttons = append(buttons, kit.NewIconButton(icon, func() { e.use(tool(t)) }).Named(toolNames[t]))
		tools = append(tools, buttons[t])
	}
	for _, colour := range colours {
		swatches = append(swatches, e.newSwatch(colour))
	}
	undo, spacer := kit.NewIconButton(kit.IconUndo, e.undo).Named("Undo"), kit.Spacer()
	cancel := kit.NewButton("", kit.Quiet, e.ends.Cancel).Named("Cancel")
	send := kit.NewButton("", kit.Outlined, func() { e.end(e.ends.Send) }).Named("Send to agent")
	done := kit.NewButton("Done", kit.Primary, func() { e.end(e.ends.Done) })
	all := slices.Concat(tools, swatches, []fyne.CanvasObject{undo, spacer, cancel, send, done})
	line, wrapped := kit.Line(gap, spacer, all...), kit.Flow(gap, all...)
	layoutFor := func(width float32) *kit.Drawing {
		cancel.Icon, cancel.Text, send.Icon, send.Text = kit.IconNone, "Cancel", kit.IconNone, "Send to agent…"
		if line.MinSize().Width > width {
			cancel.Icon, cancel.Text, send.Icon, send.Text = kit.IconClose, "", kit.IconAgent, ""
		}
		if line.MinSize().Width > width {
			return wrapped
		}
		return line
	}
	bar := &kit.Drawing{}
	bar.Init(bar, func() fyne.Size {
		return fyne.NewSize(0, kit.HeightAt(layoutFor(bar.Size().Width), bar.Size().Width)+kit.Px(8))
	}, func(room fyne.Size) {
		for t, button := range buttons {
			if button.Emphasis = kit.Quiet; tool(t) == e.tool {
				button.Emphasis = kit.Engaged
			}
		}
		shown := layoutFor(room.Width)
		height := kit.HeightAt(shown, room.Width)
		kit.Place(shown, 0, float32(int(room.Height-height)/2), room.Width, height)
		bar.Objects = []fyne.CanvasObject{shown}
		shown.Refresh()
		for _, object := range all {
			object.Refresh()
		}
	})
	return bar
}

// swatch is a colour to draw in, ringed while it is the one in use.
type swatch struct {
	kit.Drawing
	pick func()
}

func (e *Editor) newSwatch(colour color.NRGBA) *swatch {
	s, ring, dot := &swatch{pick: func() { e.useColour(colour) }}, kit.NewBox(), canvas.NewRectangle(colour)
	s.Init(s, func() fyne.Size { return fyne.NewSquareSize(kit.Px(20)) }, func(room fyne.Size) {
		outline, margin := kit.Clear, kit.Px(3)
		if colour == e.colour {
			outline = kit.Text
		}
		edge := colour
		if colour == darkInk { // Or it would vanish in the dark theme.
			edge = kit.Muted.Color()
		}
		ring.Paint(kit.Clear, outline, room.Width/2).At(0, 0, room.Width, room.Height)
		dot.CornerRadius, dot.StrokeColor, dot.StrokeWidth = room.Width/2-margin, edge, 1
		kit.Place(dot, margin, margin, room.Width-2*margin, room.Height-2*margin)
	}, ring.Rectangle, dot)
	return s
}

func (s *swatch) Tapped(*fyne.PointEvent) { s.pick() }
