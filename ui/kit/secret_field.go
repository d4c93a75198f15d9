package kit

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"berth/ui/native"

	"fyne.io/fyne/v2"
)

// SecretField takes a value that it never shows or copies. Unlike Fyne's entry, it keeps the
// line breaks of what is pasted.
type SecretField struct {
	Drawing
	value   string
	focused bool
}

// NewSecretField returns an empty field.
func NewSecretField(placeholder string) *SecretField {
	f, box, caret, dots, count := &SecretField{}, NewBox(), NewBox(), newTextLine(), newTextLine()
	f.Init(f, func() fyne.Size { return fyne.NewSize(0, Px(30)) }, func(room fyne.Size) {
		const mostDots = 48
		box.Paint(Background, pick(f.focused, Accent, Hairline), Px(cornerRadius)).At(0, 0, room.Width, room.Height)
		left, length := Px(6), utf8.RuneCountInString(f.value)
		end := left
		if length == 0 {
			dots.show(placeholder, Face{Tone: Muted}, left, 0, room.Width-2*left, room.Height)
		} else {
			end += dots.show(strings.Repeat("•", min(length, mostDots)), Face{}, left, 0, room.Width*0.7, room.Height)
		}
		caret.Fill(pick(f.focused, Accent, Clear)).At(end, Px(7), 1, room.Height-Px(14))
		var note string
		if lines := strings.Count(strings.TrimSuffix(f.value, "\n"), "\n") + 1; lines > 1 {
			note = fmt.Sprintf("%d lines", lines)
		}
		aside := Face{Tone: Muted, Small: true}
		count.show(note, aside, room.Width-left-aside.Measure(note).Width, 0, room.Width, room.Height)
	}, box.Rectangle, dots.Text, caret.Rectangle, count.Text)
	return f
}

// Value returns what has been entered.
func (f *SecretField) Value() string { return f.value }

// Set replaces the value.
func (f *SecretField) Set(value string) {
	f.value = value
	f.Refresh()
}

// Paste adds the clipboard's text.
func (f *SecretField) Paste() { f.Set(f.value + fyne.CurrentApp().Clipboard().Content()) }

// TypedRune implements fyne.Focusable.
func (f *SecretField) TypedRune(r rune) { f.Set(f.value + string(r)) }

// TypedKey implements fyne.Focusable.
func (f *SecretField) TypedKey(event *fyne.KeyEvent) {
	if event.Name == fyne.KeyBackspace {
		_, size := utf8.DecodeLastRuneInString(f.value)
		f.Set(f.value[:len(f.value)-size])
	}
}

// TypedShortcut implements fyne.Shortcutable. With nothing to see or select, Select all and Cut clear the field.
func (f *SecretField) TypedShortcut(shortcut fyne.Shortcut) {
	switch shortcut.(type) {
	case *fyne.ShortcutPaste:
		f.Paste()
	case *fyne.ShortcutSelectAll, *fyne.ShortcutCut:
		f.Set("")
	}
}

// Tapped implements fyne.Tappable.
func (f *SecretField) Tapped(*fyne.PointEvent) {
	fyne.CurrentApp().Driver().CanvasForObject(f).Focus(f)
}

// FocusGained implements fyne.Focusable.
func (f *SecretField) FocusGained() { f.setFocused(true) }

// FocusLost implements fyne.Focusable.
func (f *SecretField) FocusLost() { f.setFocused(false) }

func (f *SecretField) setFocused(focused bool) {
	if f.focused != focused {
		f.focused = focused
		native.SecureKeyboard(focused)
		f.Refresh()
	}
}
