package kit

import "fyne.io/fyne/v2"

// Area is a rectangle within a drawing. The zero one overlaps nothing.
type Area struct {
	fyne.Position
	fyne.Size
}

// Overlaps reports whether the two share any room.
func (a Area) Overlaps(b Area) bool {
	return a.X < b.X+b.Width && b.X < a.X+a.Width && a.Y < b.Y+b.Height && b.Y < a.Y+a.Height
}

// Corner is where something floats over a text. The zero one is the top right.
type Corner struct{ left, bottom bool }

// Float places an object in the corner, after moving to another if this one would cover an area.
// It does not move back, so that its buttons stay under the pointer for as long as they can.
func (c *Corner) Float(object fyne.CanvasObject, size, room, margin fyne.Size, keepClear Area) {
	at := func(corner Corner) fyne.Position {
		return fyne.NewPos(
			pick(corner.left, margin.Width, room.Width-size.Width-margin.Width),
			pick(corner.bottom, room.Height-size.Height-margin.Height, margin.Height))
	}
	for _, corner := range []Corner{*c, {}, {bottom: true}, {left: true}, {left: true, bottom: true}} {
		if !keepClear.Overlaps(Area{at(corner), size}) {
			*c = corner
			break
		}
	}
	place(object, at(*c).X, at(*c).Y, size.Width, size.Height)
}
