package kit

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"
)

// Flow is a row of objects at their own widths that goes on in further rows where it does not fit.
func Flow(gap float32, objects ...fyne.CanvasObject) *Drawing { return leaningFlow(gap, 0, objects...) }

// leaningFlow pushes each row to the right by lean, from 0 to 1, of the room that it leaves.
func leaningFlow(gap, lean float32, objects ...fyne.CanvasObject) *Drawing {
	flow := &Drawing{}
	lay := func(width float32) (height float32) {
		rest := slices.DeleteFunc(slices.Clone(flow.Objects), func(object fyne.CanvasObject) bool { return !object.Visible() })
		for len(rest) > 0 {
			count, used := 1, rest[0].MinSize()
			for ; count < len(rest) && (width <= 0 || used.Width+Px(gap)+rest[count].MinSize().Width <= width); count++ {
				used = fyne.NewSize(used.Width+Px(gap)+rest[count].MinSize().Width, max(used.Height, rest[count].MinSize().Height))
			}
			x := float32(int(max(0, width-used.Width) * lean))
			for _, object := range rest[:count] {
				size := object.MinSize()
				place(object, x, height+centred(size.Height, used.Height), min(size.Width, cmp.Or(width, size.Width)), size.Height)
				x += size.Width + Px(gap)
			}
			rest, height = rest[count:], height+used.Height+Px(gap)
		}
		return max(0, height-Px(gap))
	}
	flow.Init(flow, func() fyne.Size { return fyne.NewSize(0, lay(flow.Size().Width)) }, func(room fyne.Size) { lay(room.Width) }, objects...)
	return flow
}

// Shed hides parts of a row, given by their Hidden fields and in that order, until it fits a width.
func Shed(row *Drawing, width float32, hidden ...*bool) {
	for _, part := range hidden {
		*part = false
	}
	for _, part := range hidden {
		*part = row.MinSize().Width > width
	}
	row.Refresh()
}
