package kit

import "fyne.io/fyne/v2"

// Flow is a row of objects that goes on below where its width runs out.
func Flow(gap float32, objects ...fyne.CanvasObject) *Drawing {
	flow := &Drawing{}
	fill := func(width float32) float32 {
		var x, y, height float32
		for _, object := range flow.Objects {
			height = max(height, object.MinSize().Height)
		}
		for _, object := range flow.Objects {
			size := object.MinSize()
			if x > 0 && x+size.Width > width {
				x, y = 0, y+height+Px(gap)
			}
			place(object, x, y+centred(size.Height, height), min(size.Width, width), size.Height)
			x += size.Width + Px(gap)
		}
		return y + height
	}
	flow.Init(flow, func() fyne.Size { return fyne.NewSize(0, fill(flow.Size().Width)) }, func(room fyne.Size) { fill(room.Width) }, objects...)
	return flow
}
