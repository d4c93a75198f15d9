package webview

import (
	"bytes"
	"image"
	"image/draw"
	"math"
	"runtime"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"

	"berth/browser"
	"berth/protocol"
	"berth/term"
	"berth/ui/keyboard"
	"berth/ui/kit"
	"berth/ui/markup"
	"berth/ui/native"
	pictures "berth/ui/picture"
	"berth/ui/termview"
)

const (
	multiClickTime, multiClickReach = 400 * time.Millisecond, 4
	// echoTime is how long after a press or a key a picture is painted without waiting for Fyne's tick.
	echoTime = 150 * time.Millisecond
)

// A wheel's notch is 25 of Fyne's units and 100 of a page's pixels. macOS counts in pixels itself.
var primary, wheelPixels = func() (term.Mods, float32) {
	if runtime.GOOS == "darwin" {
		return term.Super, 1
	}
	return term.Ctrl, 4
}()

var buttons = map[desktop.MouseButton]term.MouseButton{
	desktop.MouseButtonPrimary: term.LeftButton, desktop.MouseButtonTertiary: term.MiddleButton, desktop.MouseButtonSecondary: term.RightButton,
}

var cursors = map[string]desktop.StandardCursor{
	"pointer": desktop.PointerCursor, "grab": desktop.PointerCursor, "grabbing": desktop.PointerCursor, "text": desktop.TextCursor,
	"crosshair": desktop.CrosshairCursor, "cell": desktop.CrosshairCursor,
	"col-resize": desktop.HResizeCursor, "ew-resize": desktop.HResizeCursor, "e-resize": desktop.HResizeCursor, "w-resize": desktop.HResizeCursor,
	"row-resize": desktop.VResizeCursor, "ns-resize": desktop.VResizeCursor, "n-resize": desktop.VResizeCursor, "s-resize": desktop.VResizeCursor,
}

// surface is a page's picture, drawn pixel for pixel, and the mouse over it.
type surface struct {
	kit.Drawing
	pane     *Pane
	raster   *canvas.Raster
	picture  *image.RGBA
	viewport browser.Viewport
	density  float32
	// received counts pictures, so that one that took long to decode does not replace a later one.
	received, drawn int
	inputAt         time.Time

	inside       bool
	mods         term.Mods
	stopWatching func()
	held         term.MouseButton
	last, press  browser.Pointer
	pressedAt    time.Time
}

func newSurface(pane *Pane) *surface {
	s := &surface{pane: pane, stopWatching: func() {}}
	s.raster = canvas.NewRaster(func(int, int) image.Image {
		if s.picture == nil {
			return image.Transparent
		}
		return s.visible()
	})
	s.raster.ScaleMode = canvas.ImageScalePixels
	s.Init(s, nil, s.arrange, s.raster)
	return s
}

// zoom is how many of the window's units make one of the page's pixels.
func zoom() float32 { return kit.Px(100) / 100 }

func (s *surface) arrange(room fyne.Size) {
	s.density = termview.Scale(s.pane.window.Canvas)
	pixels := func(units float32) int { return int(math.Round(float64(units * s.density))) }
	back := kit.Background.Color()
	viewport := browser.Viewport{
		Width: pixels(room.Width), Height: pixels(room.Height),
		Scale: math.Round(float64(s.density*zoom())*100) / 100, Dark: back.G < kit.Text.Color().G,
	}
	if viewport != s.viewport {
		s.viewport = viewport
		post(s.pane, protocol.PageFit, viewport)
	}
	if s.picture == nil {
		s.raster.Hide()
		return
	}
	size := s.visibleArea().Size()
	kit.Place(s.raster, 0, 0, float32(size.X)/s.density, float32(size.Y)/s.density)
}

func (s *surface) visibleArea() image.Rectangle {
	return s.picture.Rect.Intersect(image.Rect(0, 0, s.viewport.Width, s.viewport.Height))
}

// visible cuts off what a picture made for another size has too much.
func (s *surface) visible() *image.RGBA {
	if s.visibleArea() == s.picture.Rect {
		return s.picture
	}
	return asRGBA(s.picture.SubImage(s.visibleArea()))
}

func asRGBA(picture image.Image) *image.RGBA {
	if ready, is := picture.(*image.RGBA); is && len(ready.Pix) == 4*ready.Rect.Dx()*ready.Rect.Dy() {
		return ready
	}
	copied := image.NewRGBA(picture.Bounds())
	draw.Draw(copied, copied.Rect, picture, image.Point{}, draw.Src)
	return copied
}

func (s *surface) still() markup.Still {
	return markup.Still{Picture: s.visible(), Scale: float32(s.viewport.Scale), Density: s.density}
}

// show decodes a picture off the UI thread, and only then asks for the next.
func (s *surface) show(encoded []byte) {
	s.received++
	number := s.received
	go func() {
		var picture *image.RGBA
		if decoded, err := pictures.Decode(bytes.NewReader(encoded)); err == nil {
			picture = asRGBA(decoded)
		}
		native.Do(func() {
			if s.pane.released || number < s.drawn {
				return
			}
			if s.pane.markup == nil {
				post(s.pane, protocol.PageDrawn, protocol.None{})
			}
			if picture != nil {
				s.picture, s.drawn = picture, number
				s.Refresh()
				s.raster.Refresh()
				kit.Repaint(s.pane) // A raster that has never been drawn knows no canvas to ask.
			}
			if time.Since(s.inputAt) < echoTime {
				native.Present()
			}
		})
	}()
}

func (s *surface) event(action term.MouseAction, at fyne.Position) browser.Pointer {
	return browser.Pointer{Action: action, Button: s.held, Mods: s.mods, X: float64(at.X / zoom()), Y: float64(at.Y / zoom())}
}

func (s *surface) send(event browser.Pointer) {
	s.last = event
	post(s.pane, protocol.PagePointer, event)
}

func (s *surface) MouseDown(e *desktop.MouseEvent) {
	if s.pane.pressed(); buttons[e.Button] == term.NoButton {
		return
	}
	s.DragEnd() // The last release may have gone to a menu that its press opened.
	s.held = buttons[e.Button]
	press := s.event(term.MousePress, e.Position)
	press.Clicks = 1
	if s.held == s.press.Button && math.Hypot(press.X-s.press.X, press.Y-s.press.Y) <= multiClickReach && time.Since(s.pressedAt) < multiClickTime {
		press.Clicks += s.press.Clicks % 3
	}
	s.press, s.pressedAt, s.inputAt = press, time.Now(), time.Now()
	s.send(press)
}

func (s *surface) MouseUp(e *desktop.MouseEvent) {
	if s.held == buttons[e.Button] {
		s.last = s.event(term.MouseMove, e.Position)
		s.DragEnd()
	}
}

func (s *surface) Dragged(e *fyne.DragEvent) { s.moveTo(e.Position) }

// DragEnd is the only sign of a release outside the surface.
func (s *surface) DragEnd() {
	if s.held != term.NoButton {
		s.send(browser.Pointer{Action: term.MouseRelease, Button: s.held, Mods: s.mods, Clicks: s.press.Clicks, X: s.last.X, Y: s.last.Y})
		s.held, s.inputAt = term.NoButton, time.Now()
	}
}

func (s *surface) MouseIn(e *desktop.MouseEvent) {
	s.inside, s.stopWatching = true, keyboard.WatchMods(func(mods term.Mods) { s.mods = mods })
	s.MouseMoved(e)
}

func (s *surface) MouseMoved(e *desktop.MouseEvent) {
	if e.Button == 0 {
		s.DragEnd() // The release went to a menu or another window.
	}
	s.moveTo(e.Position)
}

func (s *surface) moveTo(at fyne.Position) {
	if moved := s.event(term.MouseMove, at); moved.X != s.last.X || moved.Y != s.last.Y {
		s.send(moved)
	}
}

func (s *surface) MouseOut() {
	s.stopWatching()
	s.DragEnd()
	s.inside = false
	s.send(browser.Pointer{Action: term.MouseLeave})
}

func (s *surface) Scrolled(e *fyne.ScrollEvent) {
	wheel := s.event(term.MouseWheel, e.Position)
	wheel.Right, wheel.Down = float64(-e.Scrolled.DX*wheelPixels), float64(-e.Scrolled.DY*wheelPixels)
	s.send(wheel)
}

func (s *surface) Cursor() desktop.Cursor { return cursors[s.pane.status.Cursor] }
