package markup

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"berth/ui/kit"
)

var toolIcons = []kit.Icon{
	arrow:  "M3.5 12.5l9-9M6.5 3.5h6v6",
	marker: "M2 11c2-7 4-8 4.5-4s2 5 3.5 1s3-3 4-1",
	text:   "M3.5 5v-1.5h9v1.5M8 3.5v9M6 12.5h4",
	note:   "M3.5 2.5h9a1 1 0 0 1 1 1v6l-4 4h-6a1 1 0 0 1-1-1v-9a1 1 0 0 1 1-1zM13.5 9.5h-4v4",
}

func (e *Editor) newToolbar() *kit.Drawing {
	var row []fyne.CanvasObject
	var tools []*kit.Button
	for t, icon := range toolIcons {
		tools = append(tools, kit.NewIconButton(icon, func() { e.use(tool(t)) }))
		row = append(row, tools[t])
	}
	for _, colour := range colours {
		row = append(row, e.newSwatch(colour))
	}
	spacer := kit.Spacer()
	cancel := kit.NewButton("", kit.Quiet, e.ends.Cancel)
	send := kit.NewButton("", kit.Outlined, func() { e.end(e.ends.Send) })
	done := kit.NewButton("Done", kit.Primary, func() { e.end(e.ends.Done) })
	row = append(row, kit.NewIconButton(kit.IconUndo, e.undo), spacer, cancel, send, done)
	line := kit.Line(3, spacer, row...)
	return kit.Draw(line.MinSize, func(room fyne.Size) {
		cancel.Icon, cancel.Text, send.Icon, send.Text = kit.IconNone, "Cancel", kit.IconNone, "Send to agent…"
		if line.MinSize().Width > room.Width {
			cancel.Icon, cancel.Text, send.Icon, send.Text = kit.IconClose, "", kit.IconAgent, ""
		}
		for t, button := range tools {
			if button.Emphasis = kit.Quiet; tool(t) == e.tool {
				button.Emphasis = kit.Engaged
			}
		}
		kit.Place(line, 0, 0, room.Width, room.Height)
		line.Refresh()
		for _, object := range row {
			object.Refresh()
		}
	}, line)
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
		ring.Paint(kit.Clear, outline, room.Width/2).At(0, 0, room.Width, room.Height)
		dot.CornerRadius, dot.StrokeColor, dot.StrokeWidth = room.Width/2-margin, kit.Hairline.Color(), 1
		kit.Place(dot, margin, margin, room.Width-2*margin, room.Height-2*margin)
	}, ring.Rectangle, dot)
	return s
}

func (s *swatch) Tapped(*fyne.PointEvent) { s.pick() }
