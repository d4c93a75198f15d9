// Package termview is the widget that shows one pane: it draws the host's frames
// and reports the pointer. Keys go through package keyboard instead.
package termview

import (
	"image"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"berth/term"
	"berth/ui/glyph"
	"berth/ui/native"
)

// Look is the person's choice of how terminals appear.
type Look struct {
	Font                           glyph.Spec
	Selection, Match, CurrentMatch term.RGB
	// Palette is used until a frame brings one.
	Palette     term.Palette
	CursorShape term.CursorShape
	CursorBlink bool
	// Padding is the space on each side of the grid, in Fyne's units.
	Padding float32
}

// Pane is the host's side of a view. No method may block.
type Pane interface {
	Mouse(term.Mouse)
	Scroll(term.Scrolling)
	// Resize is called when the grid that fits, or a cell's size in device pixels, changes.
	Resize(size term.Size, cellWidth, cellHeight int)
}

// View shows one pane. All of its methods are for the UI thread.
type View struct {
	widget.BaseWidget

	// OnPressed is called when any button goes down in the view.
	OnPressed func()
	// OnMenu asks for the context menu at a position on the canvas.
	OnMenu func(at fyne.Position)
	// OnLink is called for a Ctrl-click on a link, or a Cmd-click on macOS.
	OnLink        func(term.Link)
	OnMiddleClick func()

	pane     Pane
	look     Look
	frame    term.Frame
	grid     grid
	active   bool
	released bool
	// do runs a function on the UI thread.
	do func(func())

	// colours is the palette as painted.
	colours   term.Palette
	lines     []*line
	strips    stripPool
	cursor    cursor
	blink     blink
	pointer   pointer
	backdrop  *canvas.Rectangle
	scrollbar scrollbar
	linkLabel linkLabel
	// objects is what the renderer draws. It is nil when it must be listed again.
	objects []fyne.CanvasObject
}

// grid is where cells lie in the widget.
type grid struct {
	face  *glyph.Face
	scale float32
	size  term.Size
	// cell and padding are in device pixels.
	cell    image.Point
	padding int
}

// New returns an active view that is blank until its first frame.
func New(pane Pane, look Look) *View {
	v := &View{
		pane: pane, look: look, active: true, do: native.Do,
		backdrop: canvas.NewRectangle(nil), scrollbar: newScrollbar(), linkLabel: newLinkLabel(),
	}
	v.cursor.strip = v.newStrip(v.paintCursor)
	v.ExtendBaseWidget(v)
	return v
}

// Scale returns a canvas's device pixels per unit. Unlike Canvas.Scale, it includes Retina.
func Scale(c fyne.Canvas) float32 {
	const far = 10000
	x, _ := c.PixelCoordinateForPosition(fyne.NewPos(far, 0))
	return float32(x) / far
}

// SizeFor returns the size of a view that holds exactly that grid.
func SizeFor(grid term.Size, look Look, scale float32) fyne.Size {
	g := newGrid(look, scale)
	units := func(pixels int) float32 { return float32(math.Ceil(float64(float32(pixels+2*g.padding) / scale))) }
	return fyne.NewSize(units(grid.Cols*g.cell.X), units(grid.Rows*g.cell.Y))
}

func newGrid(look Look, scale float32) grid {
	face := glyph.Open(look.Font, scale)
	return grid{face: face, scale: scale, cell: face.Cell(), padding: int(look.Padding*scale + 0.5)}
}

// Apply shows a frame. One of another size than the view's grid is clipped or padded.
func (v *View) Apply(frame term.Frame) {
	if v.released {
		return
	}
	previous, rows := v.frame, frame.Rows
	if frame.Palette == nil {
		frame.Palette = previous.Palette
	}
	frame.Rows = nil
	v.frame = frame

	blinkingText := v.replaceLines(rows)
	if frame.Cursor != previous.Cursor || blinkingText && !v.blink.alarm.isSet() {
		v.restartBlink()
	}
	v.update()
	if frame.Link != previous.Link {
		v.refreshPointerShape()
	}
}

// Frame returns the latest frame, without its rows.
func (v *View) Frame() term.Frame { return v.frame }

// SetLook changes the font, colours and cursor.
func (v *View) SetLook(look Look) {
	if look == v.look {
		return
	}
	// A pane that cannot be reached sends no new palette. Colours that its program chose stay.
	if sent := v.frame.Palette; sent != nil && *sent == v.look.Palette {
		v.frame.Palette = nil
	}
	v.look = look
	v.fit()
	v.restartBlink()
	v.Refresh()
}

// SetActive says whether keys go to this view. An inactive view's cursor is hollow and still.
func (v *View) SetActive(active bool) {
	if active != v.active {
		v.active = active
		v.restartBlink()
		v.update()
	}
}

// Release drops the view's textures and timers. It shows nothing afterwards.
func (v *View) Release() {
	v.released = true
	v.stopBlink()
	v.pointer.stop()
	v.frame = term.Frame{}
	v.replaceLines(nil)
	v.update()
}

// canvas is nil until the view has been painted.
func (v *View) canvas() fyne.Canvas { return fyne.CurrentApp().Driver().CanvasForObject(v) }

// scale guesses at the newest window's before the view knows its own.
func (v *View) scale() float32 {
	if c := v.canvas(); c != nil {
		return Scale(c)
	}
	if windows := fyne.CurrentApp().Driver().AllWindows(); len(windows) > 0 {
		return Scale(windows[len(windows)-1].Canvas())
	}
	return 1
}

// fit works out the grid for the view's size, font and scale, and tells the pane.
func (v *View) fit() {
	size, old, g := v.Size(), v.grid, newGrid(v.look, v.scale())
	count := func(units float32, cell int) int { return (int(units*g.scale+0.01) - 2*g.padding) / cell }
	g.size = term.Size{Cols: count(size.Width, g.cell.X), Rows: count(size.Height, g.cell.Y)}
	// Fyne passes through the minimum size on its way to a layout, which no program should see.
	if g.size.Cols < 1 || g.size.Rows < 1 || v.released {
		return
	}
	v.grid = g
	if g != old {
		v.invalidate()
	}
	v.update()
	if g.size != old.size || g.cell != old.cell {
		v.pane.Resize(g.size, g.cell.X, g.cell.Y)
	}
}

// invalidate makes the next update paint everything again.
func (v *View) invalidate() {
	for _, l := range v.lines {
		v.unplace(l)
	}
	v.cursor.drawn = cursorImage{}
}

// update brings the canvas objects in line with the view's state, touching only those that differ.
func (v *View) update() {
	if v.grid.face == nil {
		return
	}
	v.placeBackdrop()
	v.placeLines()
	v.placeCursor()
	v.placeScrollbar()
	v.placeLinkLabel()
}

// redraw frees an object's texture and repaints. Unlike Refresh, it works on an object that is new to the canvas.
func (v *View) redraw(object fyne.CanvasObject) {
	v.objects = nil
	if c := v.canvas(); c != nil {
		c.Refresh(object)
	}
}

func (v *View) setVisible(object fyne.CanvasObject, visible bool) {
	switch {
	case visible == object.Visible():
		return
	case visible:
		object.Show()
	default:
		object.Hide()
	}
	v.redraw(object)
}

// AcceptsTab keeps Tab from moving the focus.
func (v *View) AcceptsTab() bool { return true }

// FocusGained does nothing: SetActive decides how the cursor looks.
func (v *View) FocusGained() {}

// FocusLost does nothing: SetActive decides how the cursor looks.
func (v *View) FocusLost() {}

// TypedRune does nothing: package keyboard takes keys before Fyne sees them.
func (v *View) TypedRune(rune) {}

// TypedKey does nothing: package keyboard takes keys before Fyne sees them.
func (v *View) TypedKey(*fyne.KeyEvent) {}
