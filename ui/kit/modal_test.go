package kit

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
)

func TestATallDialogKeepsItsButtonsInTheWindow(t *testing.T) {
	c := windowOf(t, Spacer(), 420, 240)
	dialog := ShowWideDialog(c, 440, "Title", NewParagraph(strings.Repeat("line\n", 40), Face{}), Choice{Text: "Close"})
	var bottom float32
	for _, object := range test.LaidOutObjects(dialog) {
		if button, is := object.(*Button); is {
			bottom = fyne.CurrentApp().Driver().AbsolutePositionForObject(button).Y + button.Size().Height
		}
	}
	if bottom < 120 || bottom > 240 {
		t.Errorf("the button ends at %v", bottom)
	}
}

func TestAMenuAtTheLowerEdgeOpensAboveThePointer(t *testing.T) {
	c := windowOf(t, Spacer(), 300, 200)
	pointer := fyne.NewPos(20, 180)
	ShowMenu(c, pointer, Option{Item: Item{Title: "Show"}}, Option{Item: Item{Title: "Remove"}})
	menu, _ := c.Overlays().Top().(*Modal)
	card := menu.Objects[1]
	bottom := func() float32 { return card.Position().Y + card.Size().Height }
	if bottom() != pointer.Y {
		t.Errorf("the menu ends at %v", bottom())
	}
	if menu.Resize(fyne.NewSize(300, 120)); bottom() > 120 {
		t.Errorf("in a window that has shrunk, it ends at %v", bottom())
	}
}
