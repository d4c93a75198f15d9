package board

import (
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/test"

	"berth/ui/kit"
	"berth/ui/panes"
	"berth/ui/termview"
	"berth/workspace"
)

type idleOwner struct{ Owner }

func (idleOwner) NewArea() *panes.Area { return panes.NewArea(nil, termview.Look{}) }

func TestAPileOfPanesDrawsOnlyWhatShows(t *testing.T) {
	test.NewTempApp(t)
	c, size := NewCanvas(idleOwner{}), workspace.Extent{Width: 600, Height: 400}
	for i := range 12 {
		f := newFrame(c, workspace.KindPad)
		f.place = workspace.Frame{X: i / 2 * 16, Y: i / 2 * 16, Extent: size}
		c.frames = append(c.frames, f)
	}
	c.toldRoom = workspace.Extent{Width: 1000, Height: 800}
	c.Resize(fyne.NewSize(pixels(1000), pixels(800)))

	drawn := func(f *frame) (area float32) {
		for _, object := range f.Objects {
			if clip, ok := object.(*container.Clip); ok && clip.Visible() && f.Visible() {
				area += clip.Size().Width * clip.Size().Height
			}
		}
		return area
	}
	whole := drawn(c.front())
	for i, f := range c.frames[:len(c.frames)-1] {
		if covered := i%2 == 0; covered != (drawn(f) == 0) || drawn(f) > whole/4 {
			t.Errorf("frame %d draws %v, and the front one %v", i, drawn(f), whole)
		}
		if f.Refresh(); f.area.Size() != c.front().area.Size() || f.area.Size().Width < kit.Px(590) {
			t.Errorf("frame %d gives its pane %v", i, f.area.Size())
		}
	}

	c.frames = c.frames[:1]
	if c.Refresh(); drawn(c.front()) != whole {
		t.Errorf("an uncovered frame draws %v of %v", drawn(c.front()), whole)
	}
}
