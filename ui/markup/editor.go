// Package markup draws arrows, lines, text and sticky notes on a still picture.
package markup

import (
	"image"
	"image/color"
	"slices"
	"strings"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"

	"berth/term"
	"berth/ui/glyph"
	"berth/ui/kit"
	"berth/ui/native"
)

const maxTextBytes = 2000

var colours = []color.NRGBA{kit.RGBA(0xe5383b), kit.RGBA(0xf5c518), kit.RGBA(0x23a559), kit.RGBA(0x2f7df6), darkInk}

// Still is a frozen picture.
type Still struct {
	Picture *image.RGBA
	// Scale is how many of its pixels make one of the page's, and Density one of the window's units.
	Scale, Density float32
}

// Sketch is a still with the marks made so far. It can outlast an Editor.
type Sketch struct {
	still  Still
	tool   tool
	colour color.NRGBA
	marks  []*mark
}

// NewSketch begins with the arrow in hand.
func NewSketch(still Still) *Sketch { return &Sketch{still: still, colour: colours[0]} }

// Ends are the ways out of an Editor. The picture is the still with its marks, at its full size.
type Ends struct {
	Done, Send func(picture *image.RGBA)
	Cancel     func()
}

// Editor is a still, with a Toolbar to be put above it.
type Editor struct {
	kit.Drawing
	Toolbar *kit.Drawing
	// OnPressed is called when the picture is pressed.
	OnPressed func()

	*Sketch
	ends   Ends
	raster *canvas.Raster
	// current is the mark being drawn or typed, and flat the still with all the others, or nil.
	current *mark
	flat    *image.RGBA
	shown   []uint8
}

// New returns an editor that adds to a sketch.
func New(sketch *Sketch, ends Ends) *Editor {
	e, still := &Editor{Sketch: sketch, ends: ends}, sketch.still
	e.raster = canvas.NewRaster(func(int, int) image.Image { return e.paint() })
	e.Init(e, nil, func(room fyne.Size) {
		size := fyne.NewSize(float32(still.Picture.Rect.Dx())/still.Density, float32(still.Picture.Rect.Dy())/still.Density)
		fit := min(1, (room.Width+1)/size.Width, (room.Height+1)/size.Height)
		if e.raster.ScaleMode = canvas.ImageScalePixels; fit < 1 {
			e.raster.ScaleMode = canvas.ImageScaleFastest
		}
		kit.Place(e.raster, 0, 0, size.Width*fit, size.Height*fit)
	}, e.raster)
	e.Toolbar = e.newToolbar()
	return e
}

func (e *Editor) sheetFrom(picture *image.RGBA, pixels []uint8) *sheet {
	return &sheet{RGBA: &image.RGBA{Pix: append(pixels[:0], picture.Pix...), Stride: picture.Stride, Rect: picture.Rect}, scale: float64(e.still.Scale)}
}

func (e *Editor) flatten() *sheet {
	s := e.sheetFrom(e.still.Picture, nil)
	for _, m := range e.marks {
		s.draw(m, false)
	}
	return s
}

func (e *Editor) paint() *image.RGBA {
	var unfinished bool
	if e.flat == nil {
		flat := e.flatten()
		e.flat, unfinished = flat.RGBA, flat.unfinished
	}
	s := e.sheetFrom(e.flat, e.shown)
	if e.shown = s.Pix; e.current != nil {
		s.draw(e.current, true)
	}
	if unfinished || s.unfinished {
		glyph.AfterPending(func() { native.Do(e.changed) })
	}
	return s.RGBA
}

func (e *Editor) changed() {
	e.flat = nil
	e.raster.Refresh()
	e.Toolbar.Refresh()
}

// finish keeps the mark in hand, unless there is nothing to it.
func (e *Editor) finish() {
	if e.current != nil && !e.current.isEmpty() {
		e.marks = append(e.marks, e.current)
	}
	e.current = nil
	e.changed()
}

// Leave finishes the mark in hand, and reports whether the sketch has any for another editor to go on with.
func (e *Editor) Leave() bool {
	e.finish()
	return len(e.marks) > 0
}

func (e *Editor) undo() {
	if e.current == nil || e.current.isEmpty() {
		e.marks = e.marks[:max(0, len(e.marks)-1)]
	}
	e.current = nil
	e.changed()
}

func (e *Editor) use(t tool) {
	e.tool = t
	e.finish()
}

func (e *Editor) useColour(colour color.NRGBA) {
	if e.colour = colour; e.current != nil {
		e.current.colour = colour
	}
	e.changed()
}

func (e *Editor) end(with func(*image.RGBA)) {
	e.finish()
	if s := e.flatten(); s.unfinished {
		glyph.AfterPending(func() { native.Do(func() { e.end(with) }) })
	} else {
		with(s.RGBA)
	}
}

func (e *Editor) typing() bool { return e.current != nil && e.current.isWritten() }

// Type adds to the text or note in hand.
func (e *Editor) Type(text string) {
	if e.typing() {
		e.current.text += strings.NewReplacer("\r", "", "\t", " ").Replace(strings.ToValidUTF8(text[:min(len(text), maxTextBytes-len(e.current.text))], ""))
		e.raster.Refresh()
	}
}

// Key types, or else works the toolbar.
func (e *Editor) Key(key term.Key) (taken bool) {
	undoing := key.Code == 'z' && (key.Mods == term.Ctrl || key.Mods == term.Super)
	switch typing := e.typing(); {
	case undoing:
		e.undo()
	case typing && key.Text != "":
		e.Type(key.Text)
	case typing && key.Code == term.KeyBackspace:
		_, size := utf8.DecodeLastRuneInString(e.current.text)
		e.current.text = e.current.text[:len(e.current.text)-size]
		e.raster.Refresh()
	case typing && kit.IsEnter(key) && key.Mods == term.Shift:
		e.Type("\n")
	case key.Action == term.KeyRepeat:
	case e.current != nil && (kit.IsEnter(key) || key.Code == term.KeyEscape):
		e.finish()
	case kit.IsEnter(key):
		e.end(e.ends.Done)
	case key.Code == term.KeyEscape:
		e.ends.Cancel()
	case key.Mods != 0:
		return false
	case key.Code == 's':
		e.end(e.ends.Send)
	case key.Code >= '1' && int(key.Code-'1') < len(colours):
		e.useColour(colours[key.Code-'1'])
	case slices.Contains(toolKeys, key.Code):
		e.use(tool(slices.Index(toolKeys, key.Code)))
	}
	return true
}

var toolKeys = []term.KeyCode{arrow: 'a', marker: 'm', text: 't', note: 'n'}

func (e *Editor) pointAt(at fyne.Position) point {
	size, scale := e.still.Picture.Rect.Size(), float64(e.still.Picture.Rect.Dx())/float64(e.raster.Size().Width)
	return point{min(max(float64(at.X)*scale, 0), float64(size.X)), min(max(float64(at.Y)*scale, 0), float64(size.Y))}
}

// MouseDown implements desktop.Mouseable.
func (e *Editor) MouseDown(event *desktop.MouseEvent) {
	if e.OnPressed(); event.Button == desktop.MouseButtonPrimary {
		e.finish()
		e.current = &mark{tool: e.tool, colour: e.colour, points: []point{e.pointAt(event.Position)}}
	}
}

// MouseUp implements desktop.Mouseable.
func (e *Editor) MouseUp(event *desktop.MouseEvent) {
	e.Dragged(&fyne.DragEvent{PointEvent: event.PointEvent})
	e.DragEnd()
}

// Dragged implements fyne.Draggable.
func (e *Editor) Dragged(event *fyne.DragEvent) {
	if m, to := e.current, e.pointAt(event.Position); m != nil && !m.isWritten() && to != m.points[len(m.points)-1] {
		if m.tool == arrow {
			m.points = m.points[:1]
		}
		m.points = append(m.points, to)
		e.raster.Refresh()
	}
}

// DragEnd implements fyne.Draggable.
func (e *Editor) DragEnd() {
	if !e.typing() {
		e.finish()
	}
}

// Cursor implements desktop.Cursorable.
func (e *Editor) Cursor() desktop.Cursor {
	if e.tool == text {
		return desktop.TextCursor
	}
	return desktop.CrosshairCursor
}
