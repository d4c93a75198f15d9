//go:build linux

package harness

import (
	"bytes"
	"fmt"
	"image"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"berth/protocol"
)

// Window is a Berth window on a test display.
type Window struct {
	*Display
	berth *Berth
	PID   int
	// XID is the X server's id for it.
	XID string
	// Process is nil for a window that the host opened.
	Process *exec.Cmd
}

// OpenWindow runs berth with these arguments and waits until its window has the keyboard.
func (b *Berth) OpenWindow(args ...string) *Window {
	b.T.Helper()
	d := b.StartDisplay()
	process := b.Command(args...)
	var complaints bytes.Buffer
	process.Stderr = &complaints
	process.WaitDelay = Patience
	b.T.Cleanup(func() {
		if b.T.Failed() {
			d.Keep("failed-"+strings.ReplaceAll(b.T.Name(), "/", "-"), d.Capture(image.Rectangle{Max: ScreenSize}))
		}
	})
	d.Start(process)
	d.onStop = append(d.onStop, func() {
		if text := complaints.String(); strings.Contains(text, "goroutine ") || strings.Contains(text, "Fyne error") {
			b.T.Errorf("the window complained:\n%s", text)
		}
	})
	w := b.window(process.Process.Pid)
	w.Process = process
	return w
}

// NextWindow waits for a window that is none of the known ones.
func (b *Berth) NextWindow(known ...*Window) *Window {
	b.T.Helper()
	var pids []int
	Eventually(b.T, "another window attaches", func() bool {
		pids = slices.DeleteFunc(b.Status().WindowPIDs, func(pid int) bool {
			return slices.ContainsFunc(known, func(w *Window) bool { return w.PID == pid })
		})
		return len(pids) > 0
	})
	return b.window(pids[0])
}

func (b *Berth) window(pid int) *Window {
	b.T.Helper()
	w := &Window{Display: b.Display, berth: b, PID: pid}
	w.XID = b.Display.FindWindow(pid, "")
	w.Activate()
	Eventually(b.T, "the window has drawn", func() bool {
		shot := w.Shot()
		return bytes.Count(shot.Pix, shot.Pix[:4]) < len(shot.Pix)/4
	})
	return w
}

// Sibling waits for another window of w's process, by a part of its title.
func (w *Window) Sibling(title string) *Window {
	w.t.Helper()
	sibling := &Window{Display: w.Display, berth: w.berth, PID: w.PID, XID: w.FindWindow(w.PID, title)}
	sibling.Activate()
	return sibling
}

// FindWindow waits for a managed window of a process whose title holds title.
func (d *Display) FindWindow(pid int, title string) (xid string) {
	d.t.Helper()
	Eventually(d.t, fmt.Sprintf("process %d shows a window %q", pid, title), func() bool {
		if !Alive(pid) {
			d.t.Fatalf("process %d ended without showing a window", pid)
		}
		listing, _ := d.Command("wmctrl", "-lp").Output() // It fails while there is no window at all.
		for line := range strings.Lines(string(listing)) {
			if fields := strings.Fields(line); fields[2] == strconv.Itoa(pid) && strings.Contains(line, title) {
				xid = fields[0]
			}
		}
		return xid != ""
	})
	return xid
}

// Activate gives the window the keyboard.
func (w *Window) Activate() { w.Run("xdotool", "windowactivate", "--sync", w.XID) }

// Close presses the window's close button.
func (w *Window) Close() { w.Run("wmctrl", "-ic", w.XID) }

// Bounds returns where a window's content is on the screen.
func (d *Display) Bounds(xid string) image.Rectangle {
	values := map[string]int{}
	for line := range strings.Lines(d.Run("xwininfo", "-id", xid)) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), ":")
		values[name], _ = strconv.Atoi(strings.TrimSpace(value))
	}
	corner := image.Pt(values["Absolute upper-left X"], values["Absolute upper-left Y"])
	return image.Rectangle{Min: corner, Max: corner.Add(image.Pt(values["Width"], values["Height"]))}
}

// Size returns the size of the window's content.
func (w *Window) Size() image.Point { return w.Bounds(w.XID).Size() }

// Shot returns the window's pixels.
func (w *Window) Shot() *image.RGBA { return w.Capture(w.Bounds(w.XID)) }

// Mouse runs xdotool commands, in which an image.Point moves the pointer within the window.
func (w *Window) Mouse(steps ...any) {
	corner := w.Bounds(w.XID).Min
	for _, step := range steps {
		if point, isPoint := step.(image.Point); isPoint {
			step = fmt.Sprintf("mousemove %d %d", corner.X+point.X, corner.Y+point.Y)
		}
		// Fyne reads the pointer's position once a tick, so each step gets ticks of its own.
		w.Run("xdotool", append(strings.Fields(step.(string)), "sleep", "0.06")...)
	}
}

// Click clicks the left button at a point of the window.
func (w *Window) Click(at image.Point) { w.Mouse(at, "click 1") }

// Drag drags with the left button from one point of the window to another.
func (w *Window) Drag(from, to image.Point) {
	w.Mouse(from, "mousedown 1", from.Add(to).Div(2), to, "mouseup 1")
}

// Find returns the box around every pixel of a colour, which is empty if there is none.
//
//go:norace
func (w *Window) Find(rgb uint32) (box image.Rectangle) {
	shot, wanted := w.Shot(), [3]uint8{uint8(rgb >> 16), uint8(rgb >> 8), uint8(rgb)}
	for y := range shot.Rect.Dy() {
		for x := range shot.Rect.Dx() {
			if [3]uint8(shot.Pix[y*shot.Stride+4*x:]) == wanted {
				box = box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return box
}

// WaitColour waits until a colour is drawn and returns the box around it.
func (w *Window) WaitColour(rgb uint32) (box image.Rectangle) {
	w.t.Helper()
	Eventually(w.t, fmt.Sprintf("the window shows #%06x", rgb), func() bool {
		last := box // One look may catch the window half drawn.
		box = w.Find(rgb)
		return !box.Empty() && box == last
	})
	return box
}

// Tab returns the tab in view, or the zero tab.
func (w *Window) Tab() protocol.TabInfo {
	snapshot := w.berth.List()
	for _, info := range snapshot.Windows {
		for _, in := range snapshot.Workspaces {
			if i := slices.IndexFunc(in.Tabs, func(tab protocol.TabInfo) bool { return tab.ID == info.Tab }); info.PID == w.PID && i >= 0 {
				return in.Tabs[i]
			}
		}
	}
	return protocol.TabInfo{}
}

// WaitTab waits until the tab in view satisfies met, and returns it.
func (w *Window) WaitTab(what string, met func(protocol.TabInfo) bool) (tab protocol.TabInfo) {
	w.t.Helper()
	Eventually(w.t, what, func() bool {
		tab = w.Tab()
		return met(tab)
	})
	return tab
}

// WaitText waits until the focused pane holds text.
func (w *Window) WaitText(text string) {
	w.t.Helper()
	w.berth.WaitText(string(w.Tab().Focused), text)
}
