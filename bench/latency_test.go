//go:build linux

package bench

import (
	"image"
	"math/rand/v2"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"

	"berth/e2e/harness"
)

// X key codes.
const (
	keyEscape, keyBackspace, keyTab, keyPageUp, keyPageDown    = 9, 22, 23, 112, 117
	keyControl, keyShift, keyAlt                               = 37, 50, 64
	keyB, keyC, keyD, keyG, keyM, keyP, keyS, keyT, keyV, keyW = 56, 54, 40, 42, 58, 33, 39, 28, 55, 25
)

var wholeScreen = image.Rectangle{Max: harness.ScreenSize}

// keyboard returns a function that presses keys together, with no program to start first.
func keyboard(b *testing.B, display *harness.Display) func(codes ...byte) func() {
	conn, err := display.Connect()
	if err == nil {
		err = xtest.Init(conn)
	}
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(conn.Close)
	return func(codes ...byte) func() {
		return func() {
			for _, code := range codes {
				xtest.FakeInput(conn, xproto.KeyPress, code, 0, 0, 0, 0, 0)
			}
			for _, code := range slices.Backward(codes) {
				xtest.FakeInput(conn, xproto.KeyRelease, code, 0, 0, 0, 0, 0)
			}
		}
	}
}

// shellWindow opens a window with a shell and returns the part of the screen with its prompt's line.
func shellWindow(b *testing.B, berth *harness.Berth, window *exec.Cmd) region {
	screen := watch(b, berth.Display, wholeScreen)
	timeUntil(b, func() { berth.Display.Start(window) }, screen.shows(promptColour))
	berth.Display.Run("xdotool", "windowactivate", "--sync", berth.Display.FindWindow(window.Process.Pid, ""))
	time.Sleep(time.Second)
	prompt, _ := screen.find(promptColour)
	return watch(b, berth.Display, image.Rect(0, 0, 100, 8).Add(prompt))
}

// humanPause also keeps key presses from locking on to a terminal's frame clock.
func humanPause() { time.Sleep(100*time.Millisecond + rand.N(40*time.Millisecond)) }

func BenchmarkKeyToPixels(b *testing.B) {
	berth := newBench(b, "")
	press := keyboard(b, berth.Display)
	measure := func(name string, line region) float64 {
		var took []time.Duration
		for i := range 100 {
			humanPause()
			took = append(took, line.timeChange(b, press([]byte{keyM, keyBackspace}[i%2])))
		}
		slices.Sort(took)
		report("%-32s median %5.1f ms, 95%% %5.1f ms", name, milliseconds(median(took)), milliseconds(took[95]))
		return milliseconds(median(took))
	}
	peers := map[string]float64{}
	for _, name := range []string{"alacritty", "kitty"} {
		window := terminal(berth, name, "bash")
		peers[name] = measure(name, shellWindow(b, berth, window))
		end(window)
	}
	line := shellWindow(b, berth, fullWindow(berth))
	b.ReportMetric(measure("Berth", line)/peers["kitty"], "x-kitty")
	log := generated(berth, "log", (*script).logLine).file
	for range 5 {
		berth.Run("open", "--", "sh", "-c", `while cat "$0" "$0" "$0" "$0"; do :; done`, log)
	}
	b.ReportMetric(measure("Berth, five hidden panes flooding", line)/peers["kitty"], "x-kitty-flooded")
}

func BenchmarkInterrupt(b *testing.B) {
	berth := newBench(b, "")
	press, screen := keyboard(b, berth.Display), watch(b, berth.Display, wholeScreen)
	shellWindow(b, berth, fullWindow(berth))
	var took []time.Duration
	for range 15 {
		berth.Display.Type("yes flooding the terminal with one line after another\n")
		time.Sleep(600 * time.Millisecond)
		humanPause()
		if screen.shows(promptColour)() {
			b.Fatal("the flood did not start")
		}
		took = append(took, timeUntil(b, press(keyControl, keyC), screen.shows(promptColour)))
	}
	b.ReportMetric(milliseconds(median(took)), "median-ms")
	b.ReportMetric(milliseconds(slices.Max(took)), "worst-ms")
}

func BenchmarkColdStart(b *testing.B) {
	berth := newBench(b, "")
	screen := watch(b, berth.Display, wholeScreen)
	took := map[string][]time.Duration{}
	for range 7 {
		for name, window := range map[string]*exec.Cmd{"kitty": terminal(berth, "kitty", "bash"), "alacritty": terminal(berth, "alacritty", "bash"), "berth": fullWindow(berth)} {
			took[name] = append(took[name], timeUntil(b, func() { berth.Display.Start(window) }, screen.shows(promptColour)))
			berth.Quit()
			end(window)
			timeUntil(b, func() {}, func() bool { return !screen.shows(promptColour)() })
		}
	}
	for name, times := range took {
		b.ReportMetric(milliseconds(median(times)), name+"-ms")
	}
	b.ReportMetric(float64(median(took["berth"]))/float64(median(took["kitty"])), "x-kitty")
}
