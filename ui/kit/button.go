package kit

import (
	"cmp"
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"berth/config/keys"
)

// control is what buttons and switches share: hover, keyboard focus, and one way to be pressed.
type control struct {
	Drawing
	OnPressed func()
	hovered   bool
	focused   bool
}

func (c *control) set(flag *bool, to bool) {
	*flag = to
	c.Refresh()
}

func (c *control) Tapped(*fyne.PointEvent)        { c.OnPressed() }
func (c *control) MouseIn(*desktop.MouseEvent)    { c.set(&c.hovered, true) }
func (c *control) MouseMoved(*desktop.MouseEvent) {}
func (c *control) MouseOut()                      { c.set(&c.hovered, false) }
func (c *control) FocusGained()                   { c.set(&c.focused, true) }
func (c *control) FocusLost()                     { c.set(&c.focused, false) }
func (c *control) TypedRune(rune)                 {}

func (c *control) TypedKey(event *fyne.KeyEvent) {
	if event.Name == fyne.KeySpace || event.Name == fyne.KeyReturn || event.Name == fyne.KeyEnter {
		c.OnPressed()
	}
}

// Emphasis is how much a button stands out.
type Emphasis int

// The emphases.
const (
	Quiet Emphasis = iota
	Outlined
	Primary
	Destructive
	// Engaged is a Quiet button that is switched on.
	Engaged
)

// Button is an icon, a text or both. Call Refresh after changing its fields.
type Button struct {
	control
	Icon     Icon
	Text     string
	Emphasis Emphasis
	// Opens shows a chevron, for a button that opens a list.
	Opens bool
	// Tint, if not zero, colours the icon.
	Tint color.NRGBA
	// Faint dims the icon of a button that has nothing to do.
	Faint bool
	// OnOtherPressed, if set, takes a right click or an Alt-click.
	OnOtherPressed func()

	tip    string
	action keys.Action
}

// NewButton returns a text button.
func NewButton(text string, emphasis Emphasis, onPressed func()) *Button {
	b := &Button{Text: text, Emphasis: emphasis}
	b.OnPressed = onPressed
	surface, hover, icon, chevron, label := NewBox(), NewBox(), newIconImage(), newIconImage(), newTextLine()
	padding := func() float32 {
		switch {
		case b.Text == "":
			return Px(5)
		case b.Emphasis == Quiet || b.Emphasis == Engaged:
			return Px(7)
		}
		return Px(11)
	}
	chevronWidth := func() float32 {
		if b.Opens {
			return Px(iconSize + 2)
		}
		return 0
	}
	b.Init(b, func() fyne.Size {
		return fyne.NewSize(2*padding()+leadWidth(b.Icon, b.Text)+Face{}.Measure(b.Text).Width+chevronWidth(), Px(26))
	}, func(room fyne.Size) {
		fill, outline, ink := b.tones()
		surface.Paint(fill, outline, Px(cornerRadius)).At(0, 0, room.Width, room.Height)
		hover.Paint(pick(b.hovered, Selected, Clear), Clear, Px(cornerRadius)).At(0, 0, room.Width, room.Height)
		icon.showTinted(b.Icon, pick(b.Faint, mix(Background.Color(), Muted.Color(), 1.0/3), cmp.Or(soften(b.Tint), ink.Color())), padding(), room.Height)
		left := padding() + leadWidth(b.Icon, b.Text)
		label.show(b.Text, Face{Tone: ink}, left, 0, room.Width-left-padding()-chevronWidth(), room.Height)
		chevron.show(pick(b.Opens, IconDown, IconNone), Muted, room.Width-Px(iconSize+6), room.Height)
	}, surface.Rectangle, hover.Rectangle, icon.Image, label.Text, chevron.Image)
	return b
}

// NewIconButton returns a quiet button of an icon alone.
func NewIconButton(icon Icon, onPressed func()) *Button {
	b := NewButton("", Quiet, onPressed)
	b.Icon = icon
	return b
}

// Named gives the button a tip.
func (b *Button) Named(tip string) *Button {
	b.tip = tip
	return b
}

// For gives the button a tip of an action's title and shortcut.
func (b *Button) For(action keys.Action) *Button {
	b.action = action
	return b.Named(action.Title())
}

// MouseIn implements desktop.Hoverable.
func (b *Button) MouseIn(event *desktop.MouseEvent) {
	b.control.MouseIn(event)
	tips.restOn(b)
}

// MouseOut implements desktop.Hoverable.
func (b *Button) MouseOut() {
	b.control.MouseOut()
	tips.Dismiss()
}

// Tapped implements fyne.Tappable.
func (b *Button) Tapped(*fyne.PointEvent) {
	tips.Dismiss()
	if driver, ok := fyne.CurrentApp().Driver().(desktop.Driver); ok && b.OnOtherPressed != nil && driver.CurrentKeyModifiers()&fyne.KeyModifierAlt != 0 {
		b.OnOtherPressed()
	} else {
		b.OnPressed()
	}
}

// TappedSecondary implements fyne.SecondaryTappable.
func (b *Button) TappedSecondary(*fyne.PointEvent) {
	if b.OnOtherPressed != nil {
		b.OnOtherPressed()
	}
}

func (b *Button) tones() (fill, outline, ink Tone) {
	switch b.Emphasis {
	case Outlined:
		return Hover, pick(b.focused, Accent, Hairline), Text
	case Primary:
		return Accent, pick(b.focused, Text, Clear), OnAccent
	case Destructive:
		return Danger, pick(b.focused, Text, Clear), OnAccent
	case Engaged:
		return Selected, pick(b.focused, Accent, Clear), Accent
	}
	return Clear, pick(b.focused, Accent, Clear), pick(b.hovered, Text, Muted)
}

// Below returns the point under an object where its menu opens.
func Below(object fyne.CanvasObject) fyne.Position {
	return fyne.CurrentApp().Driver().AbsolutePositionForObject(object).AddXY(0, object.Size().Height+Px(4))
}

// Switch is on or off. Call Refresh after changing On.
type Switch struct {
	control
	On bool
}

// NewSwitch returns a switch that asks onChange for the other state.
func NewSwitch(onChange func(on bool)) *Switch {
	s, track, knob := &Switch{}, NewBox(), NewBox()
	s.OnPressed = func() { onChange(!s.On) }
	s.Init(s, func() fyne.Size { return fyne.NewSize(Px(32), Px(18)) }, func(room fyne.Size) {
		track.Paint(pick(s.On, Accent, Hairline), pick(s.focused, Text, Clear), room.Height/2).At(0, 0, room.Width, room.Height)
		margin := Px(3)
		side := room.Height - 2*margin
		knob.Paint(pick(s.On, OnAccent, Muted), Clear, side/2).At(pick(s.On, room.Width-side-margin, margin), margin, side, side)
	}, track.Rectangle, knob.Rectangle)
	return s
}

// NewFreeSwitch returns a switch that keeps its own state.
func NewFreeSwitch() (s *Switch) {
	return NewSwitch(func(on bool) {
		s.On = on
		s.Refresh()
	})
}

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
