//go:build linux

// Package bench measures the real program beside its peers. `make bench` runs it.
package bench

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"berth/e2e/harness"
)

// TestMain lets this program also be the one that floods a terminal.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == floodArgument {
		if err := flood(os.Args[2], os.Args[3:]); err != nil {
			_ = os.WriteFile(os.Args[2], []byte(err.Error()), 0o600) // The terminal is about to close.
			os.Exit(1)
		}
		return
	}
	os.Exit(m.Run())
}

const (
	cols, rows = 140, 40
	// The prompt is painted in promptColour, so that a screenshot shows when it is drawn.
	promptColour = 0xff00ff
)

// newBench returns a Berth with a display, at a font size that gives the peers' pixel area.
func newBench(b *testing.B, settings string) *harness.Berth {
	berth := harness.New(b)
	berth.WriteFile(berth.ConfigFile(), "[appearance]\ntheme = 'dark'\n[terminal]\nfont_size = 15\n"+settings)
	berth.WriteFile(".bashrc", `PS1='\[\e[48;2;255;0;255m\]`+harness.Prompt+`\[\e[m\] '; unset HISTFILE PROMPT_COMMAND`+"\n")
	berth.StartDisplay()
	return berth
}

// terminal returns the command that runs a program in a window of Berth or a peer.
func terminal(berth *harness.Berth, name string, program ...string) *exec.Cmd {
	switch name {
	case "alacritty":
		return berth.Display.Command(filepath.Join(harness.Root(), ".cache", "bin", "alacritty"), slices.Concat([]string{
			"-o", fmt.Sprint("window.dimensions.columns=", cols), "-o", fmt.Sprint("window.dimensions.lines=", rows), "-e"}, program)...)
	case "kitty":
		return berth.Display.Command("kitty", slices.Concat([]string{
			"--config", "NONE", "-o", "remember_window_size=no", "-o", "cursor_blink_interval=0", "-o", "shell_integration=disabled",
			"-o", fmt.Sprintf("initial_window_width=%dc", cols), "-o", fmt.Sprintf("initial_window_height=%dc", rows)}, program)...)
	}
	return berth.Command(slices.Concat([]string{"--size", fmt.Sprintf("%dx%d", cols, rows), "-e"}, program)...)
}

// fullWindow is Berth as people use it, with its sidebar and tab strip around the same grid.
func fullWindow(berth *harness.Berth) *exec.Cmd {
	return berth.Command("--size", fmt.Sprintf("%dx%d", cols, rows))
}

func end(window *exec.Cmd) {
	_ = window.Process.Signal(os.Interrupt)
	defer time.AfterFunc(2*time.Second, func() { _ = window.Process.Kill() }).Stop()
	_ = window.Wait()
}

func median[T float64 | time.Duration](values []T) T {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}

func geometricMean(values []float64) float64 {
	var sum float64
	for _, value := range values {
		sum += math.Log(value)
	}
	return math.Exp(sum / float64(len(values)))
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

func report(format string, values ...any) { fmt.Printf("  "+format+"\n", values...) }

var pss = harness.PSS

// processorTime is how long all of a process's threads have run.
func processorTime(pid int) (total time.Duration) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
	for _, thread := range threads {
		var ran time.Duration
		stat, _ := os.ReadFile(thread)
		_, _ = fmt.Sscan(string(stat), &ran) // A thread that has just ended counts for nothing.
		total += ran
	}
	return total
}
