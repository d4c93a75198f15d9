package kit

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"berth/term"
)

func windowOf(t *testing.T, content fyne.CanvasObject, width, height float32) fyne.Canvas {
	test.NewTempApp(t)
	UseStyle(term.Palette{Foreground: 0xffffff}, 100, 1)
	w := test.NewTempWindow(t, content)
	w.SetPadded(false)
	w.Resize(fyne.NewSize(width, height))
	return w.Canvas()
}

func TestAFullFieldFollowsItsCaretWithNoScrollBar(t *testing.T) {
	field := NewField("")
	c := windowOf(t, field, 400, 30)
	c.Focus(field)
	field.Replace(strings.Repeat(" ", 200) + "MMMMMM")
	field.Resize(fyne.NewSize(100, 30))
	shot := c.Capture()
	inked := func(y int) (count int) {
		for x := 10; x < 90; x++ {
			if _, green, _, _ := shot.At(x, y).RGBA(); green > 0 {
				count++
			}
		}
		return count
	}
	if text, bar := inked(15), inked(27); text == 0 || bar > 0 {
		t.Errorf("%d pixels of the text's end show, and %d of a bar", text, bar)
	}
}

func TestAFieldsMenuIsOurs(t *testing.T) {
	field := NewField("")
	c := windowOf(t, field, 300, 200)
	fyne.CurrentApp().Clipboard().SetContent("pasted")
	test.TapSecondary(field)
	OverlayKey(c, term.Key{Code: term.KeyDown})
	if OverlayKey(c, term.Key{Code: term.KeyEnter}); field.Text != "pasted" {
		t.Errorf("the first choice left %q", field.Text)
	}
}
