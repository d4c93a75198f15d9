//go:build linux

package bench

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"
	"time"

	"berth/e2e/harness"
)

// largeMarkdown is just under the side panel's 2 MB.
func largeMarkdown() string {
	var text strings.Builder
	for i := 0; text.Len() < 2<<20-1000; i++ {
		fmt.Fprintf(&text, "## Part %d\n\nA paragraph with **bold**, `code` and a [link](https://example.com/%d), long enough to be wrapped in a side panel.\n\n- one\n- two\n\n", i, i)
	}
	return text.String()
}

// BenchmarkLargeDocument times an agent's call until text is drawn, and then the person's keys.
func BenchmarkLargeDocument(b *testing.B) {
	prose := largeMarkdown()
	b.Run("prose", func(b *testing.B) { measureDocument(b, prose) })
	b.Run("one-line", func(b *testing.B) { measureDocument(b, strings.ReplaceAll(prose, "\n", " ")) })
}

func measureDocument(b *testing.B, content string) {
	berth := newBench(b, "")
	berth.WriteFile(berth.ConfigFile(), berth.ReadFile(berth.ConfigFile())+berth.StandInSettings())
	press := keyboard(b, berth.Display)
	w := berth.OpenWindow("--size", fmt.Sprintf("%dx%d", cols, rows))
	agent := berth.OpenAgent("writer")
	agent.Call("focus", `{"sessionId":%q}`, agent.ID)
	bounds := w.Bounds(w.XID)
	// The first lines of the text: below the panel's bar, and in no other pane.
	corner := image.Pt(bounds.Min.X+bounds.Dx()*5/8, bounds.Min.Y+90)
	text := watch(b, berth.Display, image.Rect(0, 0, 200, 120).Add(corner))
	var opening, typing []time.Duration
	for i := range 7 {
		if i > 0 {
			agent.Call("side_panel", `{"action":"update","revision":1,"update":{"hidden":true}}`)
		}
		path := berth.WriteFile(fmt.Sprintf("large%d.md", i), content)
		time.Sleep(time.Second)
		if text.hasText() {
			b.Fatal("the last document still shows")
		}
		answered := make(chan []byte)
		opening = append(opening, timeUntil(b, func() {
			go func() {
				answered <- agent.Post(fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"clave_open_side_panel","arguments":{"path":%q}}}`, path))
			}()
		}, text.hasText))
		<-answered
	}
	w.Key("ctrl+alt+Right")
	time.Sleep(time.Second)
	w.Key("Down", "Down", "Right", "Right", "Right", "Right")
	for i := range 100 {
		humanPause()
		typing = append(typing, text.timeChange(b, press([]byte{keyM, keyBackspace}[i%2])))
	}
	harness.Eventually(b, "the keys reach the host", func() bool {
		return strings.Contains(agent.Call("side_panel", `{"action":"read"}`), `"revision":101`)
	})
	slices.Sort(typing)
	b.ReportMetric(milliseconds(median(opening)), "open-ms")
	b.ReportMetric(milliseconds(median(typing)), "key-ms")
	b.ReportMetric(milliseconds(typing[95]), "key-95%-ms")
}

// hasText reports whether anything bright is drawn on the dark theme's ground.
func (r region) hasText() bool {
	for y := r.area.Min.Y; y < r.area.Max.Y; y += 3 {
		for row, green := r.row(y), 1; green < len(row); green += 4 {
			if row[green] > 0x80 {
				return true
			}
		}
	}
	return false
}
