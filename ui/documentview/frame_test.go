package documentview

import (
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
)

func TestANarrowBarKeepsItsButtonsInside(t *testing.T) {
	test.NewTempApp(t)
	p := NewPanel(Window{})
	p.send.Hidden = false
	p.showSwitch(true, true)
	p.Resize(fyne.NewSize(168, 300))
	for _, part := range p.bar.Objects {
		if part.Position().X < 0 {
			t.Errorf("a part starts at %v", part.Position().X)
		}
	}
}
