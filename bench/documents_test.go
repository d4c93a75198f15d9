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
func largeMarkdown(seed int) string {
	var text strings.Builder
	for i := seed; text.Len() < 2<<20-1000; i++ {
		fmt.Fprintf(&text, "## Part %d\n\nA paragraph with **bold**, `code` and a [link](https://example.com/%d), long enough to be wrapped in a side panel.\n\n- one\n- two\n\n", i, i)
	}
	return text.String()
}

// BenchmarkLargeDocument times an agent's call until text is drawn, and then the person's keys.
func BenchmarkLargeDocument(b *testing.B) {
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
		path := berth.WriteFile(fmt.Sprintf("large%d.md", i), largeMarkdown(i))
		time.Sleep(time.Second)
		answered := make(chan []byte)
		opening = append(opening, text.timeChange(b, func() {
			go func() {
				answered <- agent.Post(fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"clave_open_side_panel","arguments":{"path":%q}}}`, path))
			}()
		}))
		<-answered
	}
	w.Key("ctrl+alt+Right")
	time.Sleep(time.Second)
	w.Key("Down", "Down")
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
