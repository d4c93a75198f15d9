package native

import (
	"image/color"
	"reflect"
	"unsafe"

	"fyne.io/fyne/v2"
	_ "fyne.io/fyne/v2/app" // Links the driver that drawSingleFrame belongs to.
)

// drawSingleFrame is what Fyne's 60 Hz tick calls to paint every window that has
// changed. If a later Fyne renames it, linking fails.
//
//go:linkname drawSingleFrame fyne.io/fyne/v2/internal/driver/glfw.(*gLDriver).drawSingleFrame
func drawSingleFrame(driver unsafe.Pointer)

// Present paints what has changed now, instead of at the next tick. It is for
// the echo of a key: called for every frame of a flood it would only waste work.
func Present() {
	if driver := desktopDriver(); driver != nil {
		drawSingleFrame(driver)
	}
}

// Settle lays out what is new on a canvas. Fyne would do that within the next frame, and take
// what it moved and rasterised there for changes that need yet another.
func Settle(c fyne.Canvas) {
	if desktop, is := c.(interface{ EnsureMinSize() bool }); is {
		desktop.EnsureMinSize()
	}
}

func desktopDriver() unsafe.Pointer {
	if driver := reflect.ValueOf(fyne.CurrentApp().Driver()); driver.Type().String() == "*glfw.gLDriver" {
		return driver.UnsafePointer()
	}
	return nil
}

// Cleared returns the colour that a window really has when its theme's background is c.
// Fyne's OpenGL painter divides by 255*255 where it means 65535, which brightens light colours.
func Cleared(c color.Color) color.NRGBA {
	full := uint32(0xffff)
	if desktopDriver() != nil {
		full = 0xff * 0xff
	}
	channel := func(v uint32) uint8 { return uint8(min((v*0xff+full/2)/full, 0xff)) }
	r, g, b, a := c.RGBA()
	return color.NRGBA{R: channel(r), G: channel(g), B: channel(b), A: channel(a)}
}
