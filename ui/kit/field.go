package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

// Field is a line of editable text.
type Field struct {
	widget.Entry
	// OnFocusLost, if set, is called when the keyboard moves elsewhere.
	OnFocusLost func()
}

// NewField returns an empty field.
func NewField(placeholder string) *Field {
	f := &Field{}
	f.PlaceHolder, f.Wrapping, f.Scroll = placeholder, fyne.TextWrap(fyne.TextTruncateClip), 0
	f.ExtendBaseWidget(f)
	return f
}

// FocusLost implements fyne.Focusable.
func (f *Field) FocusLost() {
	f.Entry.FocusLost()
	if f.OnFocusLost != nil {
		f.OnFocusLost()
	}
}

// SelectAll makes typing replace the text.
func (f *Field) SelectAll() { f.TypedShortcut(&fyne.ShortcutSelectAll{}) }

// Replace sets the text and puts the caret after it.
func (f *Field) Replace(text string) {
	f.SetText(text)
	f.TypedKey(&fyne.KeyEvent{Name: fyne.KeyEnd})
}

// Framed puts the field in a box that is at least width wide.
func (f *Field) Framed(width float32) *Drawing {
	box := NewBox()
	return Draw(func() fyne.Size { return fyne.NewSize(Px(width), f.MinSize().Height) }, func(room fyne.Size) {
		box.Paint(Background, Hairline, Px(cornerRadius)).At(0, 0, room.Width, room.Height)
		place(f, 0, 0, room.Width, room.Height)
	}, box.Rectangle, f)
}

// Frameless returns the field without its outline, for a surface that is itself the frame.
func (f *Field) Frameless() *Drawing {
	const outline = 3
	inner := &fyne.Container{Objects: []fyne.CanvasObject{f}}
	clip := Clip(inner)
	return Draw(f.MinSize, func(room fyne.Size) {
		place(clip, 0, outline+1, room.Width, room.Height-2*outline-2)
		place(f, -Px(cornerRadius-1), -outline-1, room.Width+2*Px(cornerRadius-1), room.Height)
	}, clip)
}
