package webview

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2/test"
)

func TestALongAddressShowsItsSite(t *testing.T) {
	test.NewTempApp(t)
	p := &Pane{window: Window{Canvas: test.NewCanvas()}}
	p.bar, p.status.Address = newBar(p), "https://example.test/"+strings.Repeat("long/", 60)
	p.bar.field.Replace(p.status.Address)
	if p.bar.follow(true); p.bar.field.CursorColumn != 0 {
		t.Errorf("it is scrolled to column %d", p.bar.field.CursorColumn)
	}
}
