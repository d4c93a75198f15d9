package kit

import (
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/test"

	"berth/term"
)

func TestAFlowStaysWithinItsWidth(t *testing.T) {
	test.NewTempApp(t)
	UseStyle(term.Palette{}, 100, 1)
	var boxes []fyne.CanvasObject
	for _, width := range []float32{40, 40, 40, 300} {
		box := &canvas.Rectangle{}
		box.SetMinSize(fyne.NewSize(width, 20))
		boxes = append(boxes, box)
	}
	height := HeightAt(Flow(5, boxes...), 100)
	if height != 70 || boxes[2].Position() != fyne.NewPos(0, 25) || boxes[3].Size().Width != 100 {
		t.Errorf("it is %v high, with the third at %v and the last %v wide", height, boxes[2].Position(), boxes[3].Size().Width)
	}
}
