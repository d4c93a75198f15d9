package kit

import (
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"berth/config/keys"
	"berth/ui/native"
)

const tipDelay = 500 * time.Millisecond

// Tips is the topmost layer of a window. It names the button that the pointer rests on, and takes no input.
type Tips struct {
	Drawing
	keyOf func(keys.Action) string
	// under is the button under the pointer, and shown is set once it has been there a while.
	under *Button
	shown bool
}

// tips is that of the process's window.
var tips *Tips

// NewTips returns the layer, which must fill its window. keyOf spells an action's shortcut.
func NewTips(keyOf func(keys.Action) string) *Tips {
	t, surface := &Tips{keyOf: keyOf}, NewBox()
	name, key := NewLabel("", Face{Small: true}), NewLabel("", Face{Tone: Muted, Small: true})
	text := Inset(8, 3, Line(8, name, name, key))
	t.Init(t, nil, func(room fyne.Size) {
		if t.Objects = nil; !t.shown {
			return
		}
		name.Text, key.Text = strings.Join(strings.Fields(t.under.tip), " "), t.keyOf(t.under.action)
		key.Hidden = key.Text == ""
		size, margin, button := text.MinSize(), Px(4), t.under.Size()
		size.Width = min(size.Width, room.Width-2*margin)
		below := Below(t.under)
		x := float32(int(max(margin, min(below.X+(button.Width-size.Width)/2, room.Width-size.Width-margin))))
		y := pick(below.Y+size.Height > room.Height, below.Y-button.Height-size.Height-2*margin, below.Y)
		surface.Paint(Raised, Outline, Px(cornerRadius)).At(x, y, size.Width, size.Height)
		place(text, x, y, size.Width, size.Height)
		name.Refresh()
		key.Refresh()
		t.Objects = []fyne.CanvasObject{surface.Rectangle, text}
	})
	tips = t
	return t
}

// Dismiss takes the tip away until the pointer comes to another button.
func (t *Tips) Dismiss() {
	if t != nil {
		t.under = nil
		t.show(false)
	}
}

func (t *Tips) restOn(b *Button) {
	if t.Dismiss(); t == nil || b.tip == "" {
		return
	}
	t.under = b
	time.AfterFunc(tipDelay, func() {
		native.Do(func() {
			driver := fyne.CurrentApp().Driver()
			if t.under == b && driver.CanvasForObject(b) == driver.CanvasForObject(t) {
				t.show(true)
			}
		})
	})
}

func (t *Tips) show(shown bool) {
	if shown != t.shown {
		t.shown = shown
		t.Refresh()
		Repaint(t)
	}
}
