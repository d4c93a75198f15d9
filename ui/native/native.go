// Package native reaches what Fyne's desktop driver keeps to itself: the GLFW
// window and the moment of drawing. Unless noted, it is for the UI thread.
package native

import (
	"fyne.io/fyne/v2"
	"github.com/go-gl/glfw/v3.3/glfw"
)

// watchingInput is set once input can end a nap.
var watchingInput bool

// Window returns the GLFW window behind w. w must have been shown.
// It is nil after Close and with other drivers.
func Window(w fyne.Window) (window *glfw.Window) {
	if gl, ok := w.(interface{ RunWithContext(func()) }); ok {
		gl.RunWithContext(func() { window = glfw.GetCurrentContext() })
	}
	return window
}

// ReportLeaving tells Fyne where the pointer went when it leaves w, or what it was over stays hovered.
func ReportLeaving(w fyne.Window) {
	if window := Window(w); window != nil {
		window.SetCursorEnterCallback(func(_ *glfw.Window, entered bool) {
			if !entered {
				reportPointer(window)
			}
		})
	}
}

func reportPointer(window *glfw.Window) {
	moved := window.SetCursorPosCallback(nil)
	window.SetCursorPosCallback(moved)
	x, y := window.GetCursorPos()
	moved(window, x, y)
}

// RefreshPointer makes Fyne choose the pointer's shape again, which it otherwise does only on a move.
func RefreshPointer(c fyne.Canvas) {
	for _, w := range fyne.CurrentApp().Driver().AllWindows() {
		if w.Canvas() != c {
			continue
		}
		if window := Window(w); window != nil {
			reportPointer(window)
		}
	}
}
