//go:build unix

package herdr

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"berth/agents/herdr/herdrtest"
	"berth/e2e/agentkit"
	"berth/shell"
	"berth/term"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func connect(t *testing.T) (*herdrtest.Server, Client) {
	stand := herdrtest.New(t)
	client, err := Find(stand.Environ(shell.Env{"PATH=/usr/bin:/bin"}))
	check(t, err)
	return stand, client
}

func awaitText(t *testing.T, screen func() string, text string) {
	t.Helper()
	agentkit.Eventually(t, text, func() bool { return strings.Contains(screen(), text) })
}

// shown feeds a stream to a terminal and returns a way to read that.
func shown(t *testing.T, stream *Stream) func() string {
	var mu sync.Mutex
	terminal := term.New(term.Size{Cols: 80, Rows: 24}, 100)
	t.Cleanup(func() { stream.Terminate(0) })
	go func() {
		buffer := make([]byte, 4096)
		for n, err := stream.Read(buffer); err == nil; n, err = stream.Read(buffer) {
			mu.Lock()
			terminal.Write(buffer[:n])
			mu.Unlock()
		}
	}()
	return func() string {
		mu.Lock()
		defer mu.Unlock()
		return strings.Join(terminal.Lines(0), "\n")
	}
}

func TestFindFollowsHerdrsOrder(t *testing.T) {
	stand, _ := connect(t)
	env := shell.Env{"PATH=" + stand.Bin, "HOME=/home/me"}
	for _, step := range [][3]string{
		{"HERDR_SESSION", "default", "/home/me/.config/herdr/herdr.sock"},
		{"XDG_CONFIG_HOME", "/settings", "/settings/herdr/herdr.sock"},
		{"HERDR_SESSION", "work", "/settings/herdr/sessions/work/herdr.sock"},
		{"HERDR_SOCKET_PATH", "/elsewhere.sock", "/elsewhere.sock"},
	} {
		env = env.With(step[0], step[1])
		if client, err := Find(env); client.socket != step[2] {
			t.Errorf("with %s the socket is %q (%v), want %q", step[0], client.socket, err, step[2])
		}
	}
	if _, err := Find(shell.Env{"PATH=" + t.TempDir()}); !errors.Is(err, ErrNotInstalled) {
		t.Errorf("got %v", err)
	}
}

func TestPanes(t *testing.T) {
	stand, client := connect(t)
	dir := filepath.Join(t.TempDir(), "a #b;")
	check(t, os.Mkdir(dir, 0o700))
	pane, err := client.Start(t.Context(), Program{Label: "worker", Dir: dir, Command: []string{"/bin/sh", "-c", `echo "in $PWD"; exec cat`}})
	check(t, err)
	if panes, _ := client.Panes(t.Context()); len(panes) != 1 || panes[0].Name() != "worker" || panes[0].Status != "unknown" {
		t.Fatalf("the workspace's shell is left, or the pane is wrong: %+v", panes)
	}
	screen := func() string {
		text, err := client.Screen(t.Context(), pane)
		check(t, err)
		return text
	}
	awaitText(t, screen, "in "+dir)
	check(t, client.Paste(t.Context(), pane, "hello"))
	check(t, client.Press(t.Context(), pane, "enter"))
	awaitText(t, screen, "hello\nhello")
	if front, err := client.Foreground(t.Context(), pane); err != nil || front.Processes[0].Args[0] != "cat" {
		t.Errorf("in front: %+v, %v", front, err)
	}
	if refusal, ok := errors.AsType[*Refusal](client.Press(t.Context(), pane, "hyper")); !ok || refusal.Code != "invalid_key" {
		t.Errorf("got %v", refusal)
	}
	check(t, client.Close(t.Context(), pane))
	if _, err := client.Pane(t.Context(), pane.Terminal); !errors.Is(err, ErrNoPane) {
		t.Errorf("got %v", err)
	}
	stand.Stop()
	if _, err := client.Panes(t.Context()); !errors.Is(err, ErrNotRunning) {
		t.Errorf("got %v", err)
	}
}

func TestObserveAndControl(t *testing.T) {
	stand, client := connect(t)
	pane := stand.Start(t, t.TempDir(), "/bin/sh", "-c", "echo 0123456789abcdef; exec cat")
	native := pane.Size()

	observer := client.Observe(pane.Terminal, shell.Size{Cols: 10, Rows: 24})
	observed := shown(t, observer)
	awaitText(t, observed, "0123456789")
	_, err := io.WriteString(observer, "must not arrive\r")
	check(t, err)
	check(t, observer.Resize(shell.Size{Cols: 80, Rows: 24}))
	awaitText(t, observed, "0123456789abcdef")
	if pane.Size() != native {
		t.Errorf("observing resized the terminal to %v", pane.Size())
	}

	first := client.Control(pane.Terminal, shell.Size{Cols: 80, Rows: 24})
	controlled := shown(t, first)
	_, err = io.WriteString(first, "typed\r")
	check(t, err)
	awaitText(t, observed, "abcdef\ntyped\ntyped")
	check(t, first.Resize(shell.Size{Cols: 60, Rows: 20}))
	agentkit.Eventually(t, "the new size", func() bool { return pane.Size() == term.Size{Cols: 60, Rows: 20} })

	second := client.Control(pane.Terminal, shell.Size{Cols: 80, Rows: 24})
	shown(t, second)
	awaitText(t, controlled, "taken over")
	if second.Terminate(0); first.Wait() != 1 || second.Wait() != 0 || len(stand.Panes()) != 1 {
		t.Errorf("the statuses are %d and %d, with %d panes", first.Wait(), second.Wait(), len(stand.Panes()))
	}
	pane.Close()
	awaitText(t, observed, "terminal exited")
}
