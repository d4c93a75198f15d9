package kit

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"
)

const cornerRadius = 6

// Drawing is a widget made of other objects, arranged by one function that runs on every
// resize, refresh and change of look. Embed it and call Init.
type Drawing struct {
	widget.BaseWidget
	// Objects are drawn in order. Call Refresh after changing them.
	Objects []fyne.CanvasObject
	measure func() fyne.Size
	arrange func(fyne.Size)
	// style is the look that it was last arranged in.
	style *berthTheme
}

func (d *Drawing) stale() bool { return d.style != style }

// Init sets the drawing up as self. A nil measure asks for no room.
func (d *Drawing) Init(self fyne.Widget, measure func() fyne.Size, arrange func(fyne.Size), objects ...fyne.CanvasObject) {
	d.Objects, d.measure, d.arrange, d.style = objects, measure, arrange, style
	d.ExtendBaseWidget(self)
}

// Draw returns a drawing that takes no input.
func Draw(measure func() fyne.Size, arrange func(fyne.Size), objects ...fyne.CanvasObject) *Drawing {
	d := &Drawing{}
	d.Init(d, measure, arrange, objects...)
	return d
}

// CreateRenderer implements fyne.Widget.
func (d *Drawing) CreateRenderer() fyne.WidgetRenderer {
	return &drawingRenderer{d}
}

type drawingRenderer struct{ *Drawing }

func (r *drawingRenderer) Destroy()                     {}
func (r *drawingRenderer) Objects() []fyne.CanvasObject { return r.Drawing.Objects }

func (r *drawingRenderer) Layout(size fyne.Size) {
	// Children are left alone otherwise, so that a changed title repaints no terminal.
	if r.stale() {
		r.style = style
		for _, object := range r.Drawing.Objects {
			object.Refresh()
		}
	}
	r.arrange(size)
}

func (r *drawingRenderer) Refresh() { r.Layout(r.Size()) }

func (r *drawingRenderer) MinSize() fyne.Size {
	if r.measure == nil {
		return fyne.Size{}
	}
	return r.measure()
}

// Place shows an object at a position and size.
func Place(object fyne.CanvasObject, x, y, width, height float32) { place(object, x, y, width, height) }

func place(object fyne.CanvasObject, x, y, width, height float32) {
	if position := fyne.NewPos(x, y); position != object.Position() {
		object.Move(position)
	}
	object.Resize(fyne.NewSize(max(width, 0), max(height, 0)))
	if !object.Visible() {
		object.Show()
	}
	// Fyne tells only what is in a window that the look has changed.
	if drawing, is := object.(interface{ stale() bool }); is && drawing.stale() {
		object.Refresh()
	}
}

func centred(length, within float32) float32 { return float32(int((within - length) / 2)) }

// Clip keeps content from drawing outside its own room.
func Clip(content fyne.CanvasObject) *container.Clip {
	clip := container.NewClip(content)
	clip.ExtendBaseWidget(clip) // Or its content is neither laid out nor focusable until it is painted.
	return clip
}

// Box is a filled rectangle, with an optional outline and rounded corners.
type Box struct{ *canvas.Rectangle }

// NewBox returns a box that is painted by Paint. Add its Rectangle to a drawing.
func NewBox() Box { return Box{canvas.NewRectangle(nil)} }

// ink is nil for a clear colour, since Fyne would shade every pixel with it all the same.
func ink(c color.NRGBA) color.Color {
	if c.A == 0 {
		return nil
	}
	return c
}

// Paint colours the box. One with nothing to show is not drawn at all.
func (b Box) Paint(fill, outline Tone, radius float32) Box {
	var stroke float32
	if outline != Clear {
		stroke = 1
	}
	if inside, edge := ink(fill.Color()), ink(outline.Color()); b.FillColor != inside || b.StrokeColor != edge || b.CornerRadius != radius {
		b.FillColor, b.StrokeColor, b.StrokeWidth, b.CornerRadius = inside, edge, stroke, radius
		b.Refresh()
	}
	return b
}

// Fill is Paint with square corners and no outline.
func (b Box) Fill(tone Tone) Box { return b.Paint(tone, Clear, 0) }

// At places the box.
func (b Box) At(x, y, width, height float32) { place(b.Rectangle, x, y, width, height) }

// Line is a row of objects at their own widths, with flexible, if any, taking what is left.
func Line(gap float32, flexible fyne.CanvasObject, objects ...fyne.CanvasObject) *Drawing {
	measure := func() (total fyne.Size) {
		for _, object := range objects {
			if object.Visible() {
				size := object.MinSize()
				total = fyne.NewSize(total.Width+size.Width+Px(gap), max(total.Height, size.Height))
			}
		}
		return total.SubtractWidthHeight(min(total.Width, Px(gap)), 0)
	}
	return Draw(measure, func(room fyne.Size) {
		var x float32
		spare := room.Width - measure().Width
		for _, object := range objects {
			if !object.Visible() {
				continue
			}
			size := object.MinSize()
			if object == flexible {
				size.Width += spare
			}
			place(object, x, centred(size.Height, room.Height), size.Width, size.Height)
			x += size.Width + Px(gap)
		}
	}, objects...)
}

// Column stacks objects at their own heights and the column's width.
func Column(gap float32, objects ...fyne.CanvasObject) *Drawing {
	column := &Drawing{}
	stack := func(width float32) (height float32) {
		for _, object := range column.Objects {
			if object.Visible() {
				own := HeightAt(object, width)
				place(object, 0, height, width, own)
				height += own + Px(gap)
			}
		}
		return max(0, height-Px(gap))
	}
	column.Init(column, func() fyne.Size { return fyne.NewSize(0, stack(column.Size().Width)) }, func(room fyne.Size) { stack(room.Width) }, objects...)
	return column
}

// HeightAt returns the height that an object needs at a width, which for wrapped text differs.
func HeightAt(object fyne.CanvasObject, width float32) float32 {
	object.Resize(fyne.NewSize(max(width, 0), object.Size().Height))
	return object.MinSize().Height
}

// Inset puts a margin around an object.
func Inset(horizontal, vertical float32, object fyne.CanvasObject) *Drawing {
	return Draw(
		func() fyne.Size { return object.MinSize().AddWidthHeight(2*Px(horizontal), 2*Px(vertical)) },
		func(room fyne.Size) {
			place(object, Px(horizontal), Px(vertical), room.Width-2*Px(horizontal), room.Height-2*Px(vertical))
		}, object)
}

// Spacer is the flexible part of a Line that has no other.
func Spacer() *Drawing { return Draw(nil, func(fyne.Size) {}) }

// Rule is a horizontal hairline.
func Rule() *Drawing {
	line := NewBox()
	return Draw(func() fyne.Size { return fyne.NewSize(0, 1) }, func(room fyne.Size) { line.Fill(Hairline).At(0, 0, room.Width, 1) }, line.Rectangle)
}

// Card is a raised surface. It keeps clicks from what lies beneath it.
type Card struct{ Drawing }

// NewCard puts content on a card.
func NewCard(content fyne.CanvasObject) *Card {
	card, surface := &Card{}, NewBox()
	card.Init(card, content.MinSize, func(room fyne.Size) {
		surface.Paint(Raised, Outline, Px(cornerRadius+2)).At(0, 0, room.Width, room.Height)
		place(content, 0, 0, room.Width, room.Height)
	}, surface.Rectangle, content)
	return card
}

// Tapped implements fyne.Tappable.
func (*Card) Tapped(*fyne.PointEvent) {}

// Repaint makes the window that shows object draw again, as it must after objects are taken away.
func Repaint(object fyne.CanvasObject) {
	if c := fyne.CurrentApp().Driver().CanvasForObject(object); c != nil {
		c.Refresh(&canvas.Rectangle{})
	}
}
