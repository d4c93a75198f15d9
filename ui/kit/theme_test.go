package kit

import (
	"image/color"
	"testing"

	"fyne.io/fyne/v2/test"

	"berth/term"
)

func TestATintShowsInEitherTheme(t *testing.T) {
	test.NewTempApp(t)
	view := newItemView()
	for _, tint := range []term.RGB{0x000000, 0xffd60a, 0xffffff} {
		for _, palette := range []term.Palette{{Background: 0xffffff, Foreground: 0x202020}, {Background: 0x14181d, Foreground: 0xd5dae1}} {
			UseStyle(palette, 100, 1)
			view.draw(itemState{Item: Item{Stripe: RGBA(tint)}, style: style})
			if drawn, _ := view.stripe.FillColor.(color.NRGBA); contrast(drawn, Sidebar.Color()) < 3 {
				t.Errorf("%06x on %06x is drawn as %v", tint, palette.Background, drawn)
			}
		}
	}
}

func TestANoticeIsTakenBack(t *testing.T) {
	notices := NewNotices()
	windowOf(t, notices, 500, 300)
	notices.add("", Notice{Text: "gone"})
	notices.add("", Notice{Text: "kept"})
	if notices.Unsay("gone"); len(notices.shown) != 1 || notices.shown[0].text != "kept" {
		t.Errorf("%d notices are left", len(notices.shown))
	}
}
