//go:build linux

package bench

import (
	"fmt"
	"image"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"

	"berth/e2e/harness"
)

const (
	leftButton, wheelDown = 1, 5
	switchColour          = 0x2266ee
)

// webWindow shows a long article that starts with a switch. It returns the window's process, the
// part of the screen with the switch, and a function that presses a button of the mouse there.
func webWindow(b *testing.B) (berth *harness.Berth, pid int, over region, press func(button byte) func()) {
	var article strings.Builder
	for i := range 1500 {
		fmt.Fprintf(&article, `<h3 style="color:hsl(%d 60%% 35%%)">Section %d</h3><p>%s`, i*47, i, strings.Repeat(fmt.Sprintf("Line %d of a page that is <b>mostly</b> text. ", i*7919), 9))
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<!doctype html><style>body{font:15px sans-serif} div{height:120px;background:#2266ee} .on{background:#ee6622}</style>
			<div onclick="this.classList.toggle('on')"></div>`+article.String())
	}))
	b.Cleanup(server.Close)
	berth = newBench(b, "")
	berth.ConfineBrowser()
	window := fullWindow(berth)
	shellWindow(b, berth, window)
	screen := watch(b, berth.Display, wholeScreen)
	berth.Display.Key("ctrl+shift+alt+t")
	time.Sleep(time.Second)
	opening := timeUntil(b, func() { berth.Display.Type(server.URL + "\n") }, screen.shows(switchColour))
	report("typing an address to its page, starting the browser: %.0f ms", milliseconds(opening))
	at, _ := screen.find(switchColour)
	berth.Display.Run("xdotool", "mousemove", fmt.Sprint(at.X+300), fmt.Sprint(at.Y+60))
	time.Sleep(settling)

	conn, err := berth.Display.Connect()
	if err == nil {
		err = xtest.Init(conn)
	}
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(conn.Close)
	return berth, window.Process.Pid, watch(b, berth.Display, image.Rect(0, 0, 200, 100).Add(at)), func(button byte) func() {
		return func() {
			xtest.FakeInput(conn, xproto.ButtonPress, button, 0, 0, 0, 0, 0)
			xtest.FakeInput(conn, xproto.ButtonRelease, button, 0, 0, 0, 0, 0)
		}
	}
}

func BenchmarkWebClickToPixels(b *testing.B) {
	_, _, over, press := webWindow(b)
	var took []time.Duration
	for range 40 {
		time.Sleep(400 * time.Millisecond) // Or it would be a double click.
		humanPause()
		took = append(took, over.timeChange(b, press(leftButton)))
	}
	slices.Sort(took)
	b.ReportMetric(milliseconds(median(took)), "median-ms")
	b.ReportMetric(milliseconds(took[37]), "95%-ms")
}

func BenchmarkWebScrolling(b *testing.B) {
	const watched = 8 * time.Second
	berth, window, over, press := webWindow(b)
	spent := watchProcessors(berth, window)
	var frames int
	var turned time.Time
	shown := over.sum()
	for began := time.Now(); time.Since(began) < watched; time.Sleep(2 * time.Millisecond) {
		if time.Since(turned) >= 16*time.Millisecond {
			turned = time.Now()
			press(wheelDown)()
		}
		// A picture counts once it is whole.
		if now := over.sum(); now != shown && now == over.sum() {
			frames, shown = frames+1, now
		}
	}
	b.ReportMetric(float64(frames)/watched.Seconds(), "frames/s")
	for name, total := range spent() {
		b.ReportMetric(milliseconds(total)/float64(frames), name+"-ms/frame")
	}
}

// watchProcessors returns a function that says how long each part of a web pane has run since.
func watchProcessors(berth *harness.Berth, window int) func() map[string]time.Duration {
	parts := map[string][]int{"host": {*berth.Status().HostPID}, "window": {window}, "browser": berth.BrowserPIDs()}
	spent := map[string]time.Duration{}
	tally := func(sign time.Duration) map[string]time.Duration {
		for name, pids := range parts {
			for _, pid := range pids {
				spent[name] += sign * processorTime(pid)
			}
		}
		return spent
	}
	tally(-1)
	return func() map[string]time.Duration { return tally(1) }
}

func BenchmarkWebStaticPage(b *testing.B) {
	const watched = 20 * time.Second
	berth, window, _, _ := webWindow(b)
	spent := watchProcessors(berth, window)
	time.Sleep(watched)
	for name, total := range spent() {
		b.ReportMetric(100*float64(total)/float64(watched), name+"-%")
	}
	var memory float64
	for _, pid := range berth.BrowserPIDs() {
		memory += pss(b, pid)
	}
	b.ReportMetric(memory, "browser-MiB")
}
