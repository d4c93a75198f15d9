package kit

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"

	"berth/term"
)

// Modal is a card over a window that has the keyboard until it closes. Escape or a click
// outside closes it.
type Modal struct {
	Drawing
	// OnKey sees each key press first and says whether it dealt with it.
	OnKey    func(term.Key) bool
	OnClosed func()
	canvas   fyne.Canvas
}

// ShowModal opens a card of the given width near the top of a window, dimming the rest.
func ShowModal(c fyne.Canvas, width float32, content fyne.CanvasObject) *Modal {
	return showNearTop(c, Scrim, width, content)
}

func showNearTop(c fyne.Canvas, dim Tone, width float32, content fyne.CanvasObject) *Modal {
	return show(c, dim, content, func(card *Card, room fyne.Size) {
		w := min(Px(width), room.Width-Px(24))
		h := min(HeightAt(card, w), room.Height-Px(24))
		place(card, centred(w, room.Width), min(float32(int(room.Height/7)), centred(h, room.Height)), w, h)
	})
}

// showPopup opens a card at a point, moved as far as it takes to stay in the window.
func showPopup(c fyne.Canvas, at fyne.Position, width float32, content fyne.CanvasObject) *Modal {
	return show(c, Clear, content, func(card *Card, room fyne.Size) {
		margin := Px(6)
		w := min(width, room.Width-2*margin)
		h := min(HeightAt(card, w), room.Height-2*margin)
		top := min(at.Y, room.Height-h-margin)
		if top < at.Y && at.Y <= room.Height && at.Y-h >= margin {
			top = at.Y - h // Or a double click would pick what had come under the pointer.
		}
		place(card, float32(int(min(at.X, room.Width-w-margin))), float32(int(top)), w, h)
	})
}

func show(c fyne.Canvas, dim Tone, content fyne.CanvasObject, placeCard func(*Card, fyne.Size)) *Modal {
	m, scrim, card := &Modal{canvas: c}, NewBox(), NewCard(content)
	m.Init(m, nil, func(room fyne.Size) {
		scrim.Fill(dim).At(0, 0, room.Width, room.Height)
		placeCard(card, room)
	}, scrim.Rectangle, card)
	m.Resize(c.Size())
	c.Overlays().Add(m)
	c.Refresh(m)
	return m
}

// Close removes the modal.
func (m *Modal) Close() {
	if focused := m.canvas.Focused(); focused != nil && m.canvas.Overlays().Top() == m {
		m.canvas.Unfocus() // A focused entry animates its caret for ever.
	}
	m.canvas.Overlays().Remove(m)
	m.canvas.Refresh(m)
	if m.OnClosed != nil {
		m.OnClosed()
	}
}

// Tapped implements fyne.Tappable.
func (m *Modal) Tapped(*fyne.PointEvent) { m.Close() }

// TappedSecondary implements fyne.SecondaryTappable.
func (m *Modal) TappedSecondary(*fyne.PointEvent) { m.Close() }

// Cursor implements desktop.Cursorable.
func (*Modal) Cursor() desktop.Cursor { return desktop.DefaultCursor }

// OverlayKey gives a key to whatever is open over a window. When open is set and taken is not,
// the key is for Fyne's focused widget.
func OverlayKey(c fyne.Canvas, key term.Key) (open, taken bool) {
	top := c.Overlays().Top()
	m, ours := top.(*Modal)
	switch {
	case !ours || key.Action == term.KeyRelease:
		return top != nil, false
	case m.OnKey != nil && m.OnKey(key):
		return true, true
	case key.Code == term.KeyEscape:
		m.Close()
		return true, true
	}
	return true, false
}

// IsEnter reports whether key is either Enter key.
func IsEnter(key term.Key) bool { return key.Code == term.KeyEnter || key.Code == term.KeyKeypadEnter }

// Choice is a button of a dialog or a notice.
type Choice struct {
	Text     string
	Emphasis Emphasis
	Run      func()
	// Pause ignores presses for a moment, so that one meant for what was there before does not land here.
	Pause time.Duration
	// Ready, if set, must say yes for a press to count.
	Ready func() bool
}

// buttons lines choices up at the right; each calls first and then its own function.
func buttons(first func(), choices ...Choice) (row *Drawing, last *Button) {
	shown := time.Now()
	var objects []fyne.CanvasObject
	for _, choice := range choices {
		last = NewButton(choice.Text, choice.Emphasis, func() {
			if time.Since(shown) < choice.Pause || (choice.Ready != nil && !choice.Ready()) {
				return
			}
			first()
			if choice.Run != nil {
				choice.Run()
			}
		})
		objects = append(objects, last)
	}
	return leaningFlow(8, 1, objects...), last
}

// OverButtons is the inside of a dialog. Given too little room its parts scroll, and its buttons stay in sight.
func OverButtons(row fyne.CanvasObject, parts ...fyne.CanvasObject) *Drawing {
	const side, end, gap = 18, 16, 12
	upper := Inset(side, 0, Column(gap, parts...))
	scroll, d := container.NewVScroll(upper), &Drawing{}
	rowHeight := func() float32 { return HeightAt(row, d.Size().Width-2*Px(side)) }
	d.Init(d, func() fyne.Size {
		if upper.Size().Width != d.Size().Width {
			HeightAt(upper, d.Size().Width)
		}
		return fyne.NewSize(0, upper.MinSize().Height+rowHeight()+2*Px(end)+Px(gap))
	}, func(room fyne.Size) {
		top := room.Height - Px(end) - rowHeight()
		place(scroll, 0, Px(end), room.Width, top-Px(end)-Px(gap))
		place(row, Px(side), top, room.Width-2*Px(side), rowHeight())
	}, scroll, row)
	return d
}

// ShowDialog opens a titled card with Cancel and the given choices. Enter makes the last choice.
func ShowDialog(c fyne.Canvas, title string, body fyne.CanvasObject, choices ...Choice) *Modal {
	return ShowWideDialog(c, 440, title, body, append([]Choice{{Text: "Cancel", Emphasis: Outlined}}, choices...)...)
}

// ShowWideDialog is ShowDialog with a width, and with no choice but those given.
func ShowWideDialog(c fyne.Canvas, width float32, title string, body fyne.CanvasObject, choices ...Choice) *Modal {
	var m *Modal
	row, preferred := buttons(func() { m.Close() }, choices...)
	m = ShowModal(c, width, OverButtons(row, NewParagraph(title, Face{Bold: true}), body))
	m.OnKey = func(key term.Key) bool {
		// A held Enter must not answer a question that it has just caused.
		if _, onButton := c.Focused().(*Button); !IsEnter(key) || (onButton && key.Action == term.KeyPress) {
			return false
		}
		if key.Action == term.KeyPress {
			preferred.OnPressed()
		}
		return true
	}
	return m
}

// Ask opens a dialog for one line of text.
func Ask(c fyne.Canvas, title, text, placeholder, verb string, done func(string)) {
	field := NewField(placeholder)
	field.SetText(text)
	ShowDialog(c, title, field.Framed(0), Choice{Text: verb, Emphasis: Primary, Run: func() { done(field.Text) }})
	c.Focus(field)
	field.SelectAll()
}
