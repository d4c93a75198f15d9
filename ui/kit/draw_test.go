package kit

import (
	"testing"

	"fyne.io/fyne/v2"

	"berth/term"
)

func TestWhatWasOutOfTheWindowComesBackInTheNewLook(t *testing.T) {
	box := NewBox()
	inner := Draw(nil, func(fyne.Size) { box.Fill(Background) }, box.Rectangle)
	windowOf(t, Spacer(), 100, 100)
	Place(inner, 0, 0, 50, 50)
	UseStyle(term.Palette{Background: 0xfefdfc}, 100, 1)
	if Place(inner, 0, 0, 50, 50); box.FillColor != RGBA(0xfefdfc) {
		t.Errorf("it is still %v", box.FillColor)
	}
}

func TestCrowdedTabsAreWhole(t *testing.T) {
	tabs := NewTabList()
	windowOf(t, tabs, 206, 30)
	tabs.SetItems(make([]Item, 20))
	if tabs.Reveal(12); int(tabs.offset)%int(tabs.extent()) != 0 {
		t.Errorf("tabs of %v are scrolled by %v", tabs.extent(), tabs.offset)
	}
}

func TestNoticesMoveUpInAShortWindow(t *testing.T) {
	notices := NewNotices()
	windowOf(t, notices, 420, 110)
	notices.Keep("a", Notice{Text: "first"})
	notices.Keep("b", Notice{Text: "second"})
	if last := notices.shown[1].card; last.Position().Y+last.Size().Height > 110 {
		t.Errorf("the last is %v high at %v", last.Size().Height, last.Position().Y)
	}
}
