//go:build linux

package harness

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/jezek/xgb"
)

// ScreenSize is the size of every test display.
var ScreenSize = image.Pt(1600, 1000)

// Display is an Xvfb with a window manager.
type Display struct {
	Name string
	t    testing.TB
	env  []string
	// FrameBuffer is the file that ends with the screen's pixels, four bytes each.
	FrameBuffer string
	started     []*exec.Cmd
	onStop      []func()
}

// StartDisplay gives b a display, if it has none yet.
func (b *Berth) StartDisplay() *Display {
	b.T.Helper()
	if b.Display != nil {
		return b.Display
	}
	dir := filepath.Dir(b.Home)
	d := &Display{t: b.T, env: slices.Clone(b.Env), FrameBuffer: filepath.Join(dir, "Xvfb_screen0")}
	b.Display = d
	server := d.Command("Xvfb", "-displayfd", "1", "-screen", "0", fmt.Sprintf("%dx%dx24", ScreenSize.X, ScreenSize.Y), "-dpi", "96", "-nolisten", "tcp", "-noreset", "-nocursor", "-fbdir", dir)
	announcement, err := server.StdoutPipe()
	if err != nil {
		b.T.Fatal(err)
	}
	d.Start(server)
	number, err := bufio.NewReader(announcement).ReadString('\n')
	if err != nil {
		b.T.Fatalf("Xvfb did not start: %v", err)
	}
	d.Name = ":" + strings.TrimSpace(number)
	d.env = append(d.env, "DISPLAY="+d.Name)
	b.Env = append(b.Env, "DISPLAY="+d.Name)

	// No key bindings, so the window manager takes no key from Berth.
	settings := b.WriteFile(filepath.Join(dir, "openbox.xml"), `<openbox_config xmlns="http://openbox.org/3.4/rc"><keyboard/><mouse/></openbox_config>`)
	ready := filepath.Join(dir, "openbox-ready")
	d.Start(d.Command("openbox", "--config-file", settings, "--startup", "touch "+ready))
	Eventually(b.T, "the window manager runs", func() bool {
		_, err := os.Stat(ready)
		return err == nil
	})
	return d
}

// Command returns a program to be run on the display.
func (d *Display) Command(name string, args ...string) *exec.Cmd {
	command := exec.Command(name, args...)
	command.Env = d.env
	return command
}

// Start starts a program that is ended with the display.
func (d *Display) Start(command *exec.Cmd) {
	d.t.Helper()
	if err := command.Start(); err != nil {
		d.t.Fatal(err)
	}
	d.started = append(d.started, command)
}

func (d *Display) stop() {
	for _, command := range slices.Backward(d.started) {
		_ = command.Process.Signal(syscall.SIGTERM) // It may have ended already.
		_ = command.Wait()
	}
	for _, check := range d.onStop {
		check()
	}
}

// Run runs a program on the display, which must succeed, and returns its output.
func (d *Display) Run(name string, args ...string) string {
	d.t.Helper()
	output, err := d.Command(name, args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		d.t.Fatalf("%s %q: %v: %s", name, args, err, exit.Stderr)
	} else if err != nil {
		d.t.Fatal(err)
	}
	return strings.TrimSuffix(string(output), "\n")
}

// Key presses keys by their xdotool names, such as "ctrl+shift+d".
func (d *Display) Key(keys ...string) { d.Run("xdotool", append([]string{"key"}, keys...)...) }

// Type types text, in which a newline is Enter.
func (d *Display) Type(text string) {
	d.Run("xdotool", "type", "--delay", "4", "--", strings.ReplaceAll(text, "\n", "\r"))
}

// Selection returns the text of an X selection, "clipboard" or "primary".
func (d *Display) Selection(name string) string {
	text, _ := d.Command("xclip", "-o", "-selection", name).Output() // It fails while nobody owns it.
	return string(text)
}

// SetClipboard puts content of a MIME type, or text for "", on the clipboard.
func (d *Display) SetClipboard(content, mimeType string) {
	d.t.Helper()
	args := []string{"-selection", "clipboard"}
	if mimeType != "" {
		args = append(args, "-target", mimeType)
	}
	owner := d.Command("xclip", append(args, "-quiet")...)
	owner.Stdin = strings.NewReader(content)
	d.Start(owner)
	Eventually(d.t, "the clipboard is set", func() bool {
		held, _ := d.Command("xclip", append(args, "-o")...).Output()
		return string(held) == content
	})
}

// Capture returns a part of the screen, read from Xvfb's frame buffer file.
// Watching each of its pixels for races would cost more than the rest of a test.
//
//go:norace
func (d *Display) Capture(area image.Rectangle) *image.RGBA {
	d.t.Helper()
	file, err := os.Open(d.FrameBuffer)
	if err != nil {
		d.t.Fatal(err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		d.t.Fatal(err)
	}
	area = area.Intersect(image.Rectangle{Max: ScreenSize})
	pixels := info.Size() - int64(4*ScreenSize.X*ScreenSize.Y)
	shot := image.NewRGBA(image.Rectangle{Max: area.Size()})
	for y := range area.Dy() {
		row := shot.Pix[y*shot.Stride:][:shot.Stride]
		if _, err := file.ReadAt(row, pixels+int64(4*((area.Min.Y+y)*ScreenSize.X+area.Min.X))); err != nil {
			d.t.Fatal(err)
		}
		for x := 0; x < len(row); x += 4 {
			row[x], row[x+2], row[x+3] = row[x+2], row[x], 0xff
		}
	}
	return shot
}

// Keep saves a screenshot into the folder that BERTH_SCREENSHOTS names, if it is set.
func (d *Display) Keep(name string, shot image.Image) {
	d.t.Helper()
	dir := os.Getenv("BERTH_SCREENSHOTS")
	if dir == "" {
		return
	}
	var encoded bytes.Buffer
	if err := errors.Join(png.Encode(&encoded, shot), os.WriteFile(filepath.Join(dir, name+".png"), encoded.Bytes(), 0o644)); err != nil {
		d.t.Fatal(err)
	}
}

func init() { xgb.Logger.SetOutput(io.Discard) } // It remarks on every connection that needs no password.

// Connect speaks the X protocol to the display.
func (d *Display) Connect() (*xgb.Conn, error) { return xgb.NewConnDisplay(d.Name) }
