package textview

import (
	"fyne.io/fyne/v2"

	"berth/ui/kit"
)

// Before zoom.
const (
	scrollbarReach = 12
	thinThumb      = 4
	thickThumb     = 7
	shortestThumb  = 24
)

// axis is the direction of a scrollbar.
type axis int

const (
	noAxis axis = iota
	vertical
	sideways
)

func (a axis) along(v fyne.Vector2) float32 {
	x, y := v.Components()
	if a == vertical {
		return y
	}
	return x
}

// thumb is the part of a scrollbar that moves. With nothing to scroll it has no travel.
type thumb struct {
	start, length, travel float32
	// farthest is the scroll position at the end of the travel.
	farthest float64
}

func (v *View) thumb(a axis) thumb {
	track := a.along(v.Size())
	at, inSight, farthest := v.top, v.rows(), v.lowestTop()
	if a == sideways {
		at, inSight, farthest = v.left, float64(track/v.painter.columnWidth), v.widestLeft()
	}
	return newThumb(track, at, inSight, farthest)
}

func newThumb(track float32, at, inSight, farthest float64) thumb {
	if farthest <= 0 {
		return thumb{}
	}
	length := min(max(track*float32(inSight/(inSight+farthest)), kit.Px(shortestThumb)), track)
	return thumb{start: (track - length) * float32(at/farthest), length: length, travel: track - length, farthest: farthest}
}

// gripAt returns how far along the thumb a press holds it. One beside it takes it by the middle.
func (t thumb) gripAt(along float32) float32 {
	if grip := along - t.start; grip >= 0 && grip <= t.length {
		return grip
	}
	return t.length / 2
}

func (v *View) scrollbarAt(at fyne.Position) axis {
	switch reach := kit.Px(scrollbarReach); {
	case at.X >= v.Size().Width-reach && v.thumb(vertical).travel > 0:
		return vertical
	case at.Y >= v.Size().Height-reach && v.thumb(sideways).travel > 0:
		return sideways
	}
	return noAxis
}

func (v *View) paintScrollbars() {
	for _, a := range []axis{vertical, sideways} {
		v.painter.thumb(v.thumb(a), a, v.Size(), v.pointer.over == a || v.pointer.grabbed == a)
	}
}

func (p *sheet) thumb(t thumb, a axis, room fyne.Size, inUse bool) {
	const inset = 2
	fill, breadth := faded(kit.Text, 0x38), kit.Px(thinThumb)
	if inUse {
		fill.A, breadth = 0x70, kit.Px(thickThumb)
	}
	switch {
	case t.travel <= 0:
	case a == vertical:
		p.box(fill, room.Width-inset-breadth, t.start+inset, breadth, t.length-2*inset, breadth/2)
	default:
		p.box(fill, t.start+inset, room.Height-inset-breadth, t.length-2*inset, breadth, breadth/2)
	}
}

// grabThumb brings the thumb to the pointer if it is not under it.
func (v *View) grabThumb(a axis, at fyne.Position) {
	v.pointer.grabbed, v.pointer.grip = a, v.thumb(a).gripAt(a.along(at))
	v.dragThumb(at)
}

func (v *View) dragThumb(to fyne.Position) {
	a := v.pointer.grabbed
	t := v.thumb(a)
	if t.travel <= 0 {
		return
	}
	if position := float64((a.along(to)-v.pointer.grip)/t.travel) * t.farthest; a == vertical {
		v.scroll(position, v.left)
	} else {
		v.scroll(v.top, position)
	}
}
