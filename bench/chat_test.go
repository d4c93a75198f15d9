//go:build linux

package bench

import (
	_ "embed"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"berth/e2e/harness"
)

//go:embed chat_standin.py
var chatStandIn string

// More X key codes.
const keyOne = 10

// chatCost is what one conversation costs: times until pixels change, and processor time of the window and the host.
type chatCost struct{ open, page, token, pageWork, tokenWork time.Duration }

// BenchmarkLongChat compares a conversation of 5,000 messages with one of 100.
func BenchmarkLongChat(b *testing.B) {
	short, long := measureChat(b, 100), measureChat(b, 5000)
	b.ReportMetric(milliseconds(long.open), "open-ms")
	b.ReportMetric(float64(long.pageWork)/float64(short.pageWork), "scroll-x-short")
	b.ReportMetric(float64(long.tokenWork)/float64(short.tokenWork), "token-x-short")
}

func measureChat(b *testing.B, messages int) (cost chatCost) {
	berth := newBench(b, "")
	defer berth.Quit()
	standIn := berth.WriteFile("bin/claude", "#!/usr/bin/python3\n"+chatStandIn)
	berth.WriteFile(berth.ConfigFile(), berth.ReadFile(berth.ConfigFile())+fmt.Sprintf("[agents.claude]\ncommand = [%q]\n", standIn))
	pipe := filepath.Join(berth.Home, fmt.Sprint("tokens-", messages))
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		b.Fatal(err)
	}
	tokens, err := os.OpenFile(pipe, os.O_RDWR, 0)
	if err != nil {
		b.Fatal(err)
	}
	defer tokens.Close()
	press, w := keyboard(b, berth.Display), berth.OpenWindow("--size", fmt.Sprintf("%dx%d", cols, rows))
	w.WaitText(harness.Prompt)
	berth.WaitText(berth.Run("open", "--agent", "claude", "--chat", "--prompt", fmt.Sprint(messages)), "That is all.")

	// The end of the transcript, where the shell's tab has nothing.
	bounds := w.Bounds(w.XID)
	end := watch(b, berth.Display, image.Rect(bounds.Min.X+bounds.Dx()/4, bounds.Max.Y-260, bounds.Max.X-30, bounds.Max.Y-100))
	status := berth.Status()
	repeat := func(times int, act func()) (took, work time.Duration) {
		var each []time.Duration
		used := func() time.Duration { return processorTime(*status.HostPID) + processorTime(status.WindowPIDs[0]) }
		before := used()
		for range times {
			humanPause()
			each = append(each, end.timeChange(b, act))
		}
		return median(each), (used() - before) / time.Duration(times)
	}
	// The first opening also loads fonts and lexers, and is the one that counts.
	time.Sleep(time.Second)
	cost.open, _ = repeat(1, press(keyAlt, keyOne+1))
	time.Sleep(time.Second)
	cost.token, cost.tokenWork = repeat(60, func() { _, _ = tokens.WriteString("word \n") })
	cost.page, cost.pageWork = repeat(15, press(keyPageUp))
	report("%5d messages: opens in %.0f ms; a page up %.1f ms (%.1f ms of work); a token %.1f ms (%.1f ms of work)", messages,
		milliseconds(cost.open), milliseconds(cost.page), milliseconds(cost.pageWork), milliseconds(cost.token), milliseconds(cost.tokenWork))
	return cost
}
