package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"
)

// textInset keeps a text that overflows off the field's outline.
const textInset = 4

// Field is a line of editable text.
type Field struct {
	widget.Entry
	// OnFocusLost, if set, is called when the keyboard moves elsewhere.
	OnFocusLost func()

	// sight shows the part of the text that is scrolled into view.
	sight   fyne.CanvasObject
	focused bool
}

// NewField returns an empty field.
func NewField(placeholder string) *Field {
	f := &Field{}
	f.PlaceHolder, f.Wrapping, f.Scroll = placeholder, fyne.TextWrap(fyne.TextTruncateClip), 0
	f.ExtendBaseWidget(f)
	return f
}

// CreateRenderer leaves Fyne's scroller to move the text, but draws it through a clip, which has no bars.
func (f *Field) CreateRenderer() fyne.WidgetRenderer {
	r := &fieldRenderer{WidgetRenderer: f.Entry.CreateRenderer(), field: f}
	for _, object := range r.WidgetRenderer.Objects() {
		if scroll, is := object.(*container.Scroll); is {
			text := Draw(nil, func(fyne.Size) {}, scroll.Content)
			r.scroll, r.clip = scroll, Clip(Draw(nil, func(room fyne.Size) { place(text, -Px(textInset), 0, room.Width, room.Height) }, text))
			object, f.sight = r.clip, r.clip
		}
		r.objects = append(r.objects, object)
	}
	return r
}

type fieldRenderer struct {
	fyne.WidgetRenderer
	field   *Field
	scroll  *container.Scroll
	clip    *container.Clip
	objects []fyne.CanvasObject
}

func (r *fieldRenderer) Objects() []fyne.CanvasObject { return r.objects }

func (r *fieldRenderer) Layout(size fyne.Size) {
	before := r.scroll.Size().Width
	if r.WidgetRenderer.Layout(size); r.field.focused && r.scroll.Size().Width < before {
		r.scroll.Content.Refresh() // Fyne scrolls to the caret only then.
	}
	r.clip.Move(r.scroll.Position().AddXY(Px(textInset), 0))
	r.clip.Resize(r.scroll.Size().SubtractWidthHeight(2*Px(textInset), 0))
}

// Refresh also fits the scroller to the text, as Fyne would if the scroller were drawn.
func (r *fieldRenderer) Refresh() {
	r.WidgetRenderer.Refresh()
	r.scroll.Refresh()
}

// TappedSecondary opens a menu of ours in place of Fyne's.
func (f *Field) TappedSecondary(event *fyne.PointEvent) {
	app, unselected := fyne.CurrentApp(), f.SelectedText() == ""
	option := func(title string, disabled bool, shortcut fyne.Shortcut) Option {
		return Option{Item: Item{Title: title, Disabled: disabled}, Run: func() { f.TypedShortcut(shortcut) }}
	}
	ShowMenu(app.Driver().CanvasForObject(f.sight), event.AbsolutePosition,
		option("Cut", unselected, &fyne.ShortcutCut{Clipboard: app.Clipboard()}),
		option("Copy", unselected, &fyne.ShortcutCopy{Clipboard: app.Clipboard()}),
		option("Paste", false, &fyne.ShortcutPaste{Clipboard: app.Clipboard()}),
		option("Select all", f.Text == "", &fyne.ShortcutSelectAll{}))
}

// Focused reports whether the field has the keyboard.
func (f *Field) Focused() bool { return f.focused }

// FocusGained implements fyne.Focusable.
func (f *Field) FocusGained() {
	f.focused = true
	f.Entry.FocusGained()
}

// FocusLost implements fyne.Focusable.
func (f *Field) FocusLost() {
	f.focused = false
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
