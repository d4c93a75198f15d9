//go:build unix

package pane

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"berth/shell"
	"berth/term"
)

// faults is a Listener that hears only of panics.
type faults chan *Pane

func (faults) Changed(*Pane)           {}
func (faults) Printed(*Pane)           {}
func (faults) Event(*Pane, term.Event) {}
func (faults) Exited(*Pane)            {}
func (faults) Rested(*Pane)            {}
func (f faults) Faulted(p *Pane)       { f <- p }

func shows(t *testing.T, p *Pane, text string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if err := p.WaitText(ctx, text, func(seen string) string { return seen }); err != nil {
		t.Fatalf("waiting for %q in %q: %v", text, p.Lines(0), err)
	}
}

func TestAPanicCostsOnePaneItsScreenAndNoMore(t *testing.T) {
	defer log.SetOutput(log.Writer())
	log.SetOutput(io.Discard)
	count := func(p *Pane, want string) {
		t.Helper()
		if err := p.Send([]byte("echo count-$((n+=1))"), true); err != nil {
			t.Fatal(err)
		}
		shows(t, p, want)
	}
	heard := make(faults, 2)
	var panes [2]*Pane
	for i := range panes {
		p, err := Start(shell.Command{Path: "/bin/sh", Args: []string{"sh"}, Dir: t.TempDir(), Env: shell.Env{"n=0"}},
			Options{IsShell: true, Size: term.Size{Cols: 80, Rows: 24}, Listener: heard})
		if err != nil {
			t.Fatal(err)
		}
		defer p.Close()
		count(p, "count-1")
		panes[i] = p
	}
	broken, other := panes[0], panes[1]

	broken.use(func() { panic("a fault in the emulator") })
	if <-heard != broken {
		t.Error("the wrong pane was reported")
	}
	count(broken, "count-2")
	count(other, "count-2")
	shows(t, other, "count-1")
}

// An agent's redraw clears the screen first, and may die before it has finished.
func TestASynchronizedUpdateIsShownWholeOrAfterASecond(t *testing.T) {
	const redraw, end = "\x1b[?2026h\x1b[2J\x1b[H", "\x1b[?2026l"
	for _, pieceSize := range []int{1, 100} {
		p := newPane(Options{Size: term.Size{Cols: 10, Rows: 1}, Listener: faults(nil)})
		p.process = streamed{NewOutput()}
		woken := make(chan struct{}, 100)
		v := p.NewViewer(func() { woken <- struct{}{} })
		var shown []string
		draw := func() {
			if frame, changed := v.Frame(); changed && len(frame.Rows) > 0 {
				shown = append(shown, "")
				for _, run := range frame.Rows[0].Runs {
					shown[len(shown)-1] += run.Text
				}
			}
		}
		p.feed([]byte("old"))
		draw()
		for _, output := range []string{redraw, "new" + end + redraw + "last"} {
			for piece := range slices.Chunk([]byte(output), pieceSize) {
				p.feed(piece)
				draw()
			}
		}
		draw()
		if !slices.Equal(shown, []string{"old", "new"}) {
			t.Fatalf("in pieces of %d, the frames were %q", pieceSize, shown)
		}
		for len(shown) == 2 {
			select {
			case <-woken:
				draw()
			case <-time.After(30 * syncPatience):
				t.Fatal("an update that never ends froze the pane")
			}
		}
		if shown[2] != "last" {
			t.Errorf("the frames were %q", shown)
		}
	}
}

func TestAShellHearsAnEarlyResizeAgainAtItsFirstKey(t *testing.T) {
	const script = `trap 'n=$((n+1)); echo "signal $n: $(stty size)"' WINCH; echo ready; while :; do sleep 0.01; done`
	p, err := Start(shell.Command{Path: "/bin/sh", Args: []string{"sh", "-c", script}, Dir: t.TempDir(), Env: shell.Env{"n=0", "PATH=/usr/bin:/bin"}},
		Options{IsShell: true, Size: term.Size{Cols: 30, Rows: 24}, Listener: faults(nil)})
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	shows(t, p, "ready")
	_ = p.Resize(term.Size{Cols: 60, Rows: 24})
	shows(t, p, "signal 1: 24 60")
	_ = p.Send([]byte("a"), false)
	shows(t, p, "signal 2: 24 60")
}

func TestWatchedFloodsArriveWhole(t *testing.T) {
	var lines []string
	for i := range 10_000 {
		lines = append(lines, fmt.Sprintf("%0120d", i))
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "flood"), []byte(strings.Join(lines, "\r\n")+"\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	script := `stty raw -echo; printf 'ready\r\n'; while read -r round; do cat flood; printf '%s\r\n' "$round"; done`
	p, err := Start(shell.Command{Path: "/bin/sh", Args: []string{"sh", "-c", script}, Dir: dir},
		Options{Size: term.Size{Cols: 140, Rows: 24}, Scrollback: 50_000, Listener: make(faults, 1)})
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	defer p.NewViewer(func() {}).Close()
	shows(t, p, "ready")
	want := []string{"ready"}
	for _, round := range []string{"first", "second", "third"} {
		if err := p.Send([]byte(round+"\n"), false); err != nil {
			t.Fatal(err)
		}
		shows(t, p, round)
		want = append(append(want, lines...), round)
	}
	if got := p.Lines(len(want)); !slices.Equal(got, want) {
		t.Errorf("%d lines differ from the %d written", len(got), len(want))
	}
}
