package board

import (
	"image"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"berth/ui/kit"
)

// region is an area of the canvas, as rectangles that do not overlap.
type region []image.Rectangle

func (r region) without(cover image.Rectangle) (rest region) {
	for _, whole := range r {
		gone := whole.Intersect(cover)
		if gone.Empty() {
			rest = append(rest, whole)
			continue
		}
		for _, part := range [...]image.Rectangle{
			image.Rect(whole.Min.X, whole.Min.Y, whole.Max.X, gone.Min.Y), image.Rect(whole.Min.X, gone.Max.Y, whole.Max.X, whole.Max.Y),
			image.Rect(whole.Min.X, gone.Min.Y, gone.Min.X, gone.Max.Y), image.Rect(gone.Max.X, gone.Min.Y, whole.Max.X, gone.Max.Y),
		} {
			if !part.Empty() {
				rest = append(rest, part)
			}
		}
	}
	return rest
}

// box is a rectangle in Fyne's units.
type box struct{ left, top, right, bottom float32 }

func (b box) empty() bool { return b.right <= b.left || b.bottom <= b.top }

// within returns the box around what is to be drawn of an area. That reaches a little under the
// frames above, whose rounded corners cover less than their rectangles.
func (r region) within(area box) (around box) {
	for _, part := range r {
		part = part.Inset(-frameRadius)
		b := box{max(area.left, pixels(part.Min.X)), max(area.top, pixels(part.Min.Y)), min(area.right, pixels(part.Max.X)), min(area.bottom, pixels(part.Max.Y))}
		if around.empty() {
			around = b
		} else if !b.empty() {
			around = box{min(around.left, b.left), min(around.top, b.top), max(around.right, b.right), max(around.bottom, b.bottom)}
		}
	}
	return around
}

// bend is the height at which the region's topmost arm stops being drawn.
func (r region) bend() float32 {
	if len(r) == 0 {
		return 0
	}
	return pixels(r[0].Max.Y + frameRadius)
}

// exposed returns what shows of the first of a stack of frames, measured from its own corner.
func exposed(stack []image.Rectangle) region {
	corner := stack[0].Min
	shown := region{stack[0].Sub(corner)}
	for _, above := range stack[1:] {
		shown = shown.without(above.Sub(corner))
	}
	return shown
}

// peephole draws only a part of its content. Fyne paints all of a window for any change, covered
// or not, so a pile of panes would cost every key the area of them all.
type peephole struct {
	clip    *container.Clip
	content fyne.CanvasObject
}

func newPeephole(content fyne.CanvasObject) peephole {
	return peephole{kit.Clip(kit.Draw(nil, func(fyne.Size) {}, content)), content}
}

// show lays the content out in the whole of a box, and draws a part.
func (p peephole) show(whole, part box) {
	kit.Place(p.content, whole.left-part.left, whole.top-part.top, whole.right-whole.left, whole.bottom-whole.top)
	if !part.empty() {
		kit.Place(p.clip, part.left, part.top, part.right-part.left, part.bottom-part.top)
	} else if p.clip.Visible() {
		p.clip.Hide()
	}
}
