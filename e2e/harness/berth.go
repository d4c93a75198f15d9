//go:build linux

// Package harness runs the real berth program for tests and benchmarks: in a throwaway home,
// with an environment of its own, and on an X server of its own.
package harness

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"berth/protocol"
)

// Patience is how long a condition may take on a busy machine with the race detector on.
const Patience = 30 * time.Second

// Prompt is the prompt of the test shell.
const Prompt = "sh$"

// Eventually waits until met, and fails the test with what if it never is.
func Eventually(t testing.TB, what string, met func() bool) {
	t.Helper()
	// Looking takes the processor from what is awaited, so it grows rarer.
	for start := time.Now(); !met(); time.Sleep(min(10*time.Millisecond+time.Since(start)/8, 150*time.Millisecond)) {
		if time.Since(start) > Patience {
			t.Fatalf("timed out waiting until %s", what)
		}
	}
}

// Alive reports whether a process exists and has not exited.
func Alive(pid int) bool {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return err == nil && !bytes.Contains(stat, []byte(") Z "))
}

// Root returns the top of the checkout.
var Root = sync.OnceValue(func() string {
	goMod, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		panic(err)
	}
	return filepath.Dir(strings.TrimSpace(string(goMod)))
})

// build compiles berth as the test itself was, so the race detector covers both or neither.
var build = sync.OnceValues(func() (string, error) {
	mode, args := "plain", []string{"build"}
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		mode, args = "race", append(args, "-race")
	}
	dir := filepath.Join(Root(), ".cache", "test", mode)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	executable := filepath.Join(dir, "berth")
	if output, err := exec.Command("go", append(args, "-o", executable, Root())...).CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, output)
	}
	return executable, nil
})

// Berth is one person's Berth, which is quit when the test ends.
type Berth struct {
	T          testing.TB
	Executable string
	// Home is HOME, and Dir is BERTH_HOME.
	Home, Dir string
	Env       []string
	// Display is nil until a window is opened.
	Display *Display
}

// New builds berth and gives it a throwaway home with bash as its shell.
func New(t testing.TB) *Berth {
	t.Helper()
	executable, err := build()
	if err != nil {
		t.Fatal(err)
	}
	return Installed(t, executable)
}

// Installed is New for a berth that is already built.
func Installed(t testing.TB, executable string) *Berth {
	t.Helper()
	scratch := t.TempDir()
	b := &Berth{T: t, Executable: executable, Home: filepath.Join(scratch, "home"), Dir: filepath.Join(scratch, "berth")}
	b.WriteFile(".bashrc", "PS1='"+Prompt+" '\nunset HISTFILE PROMPT_COMMAND\n")
	races := filepath.Join(scratch, "race")
	b.Env = []string{
		"HOME=" + b.Home, "BERTH_HOME=" + b.Dir, "SHELL=/bin/bash", "PATH=/usr/local/bin:/usr/bin:/bin", "LANG=C.UTF-8",
		"GORACE=atexit_sleep_ms=0 log_path=" + races,
		// Without a bus to ask, Fyne would have one started.
		"DBUS_SESSION_BUS_ADDRESS=unix:path=" + filepath.Join(scratch, "no-bus"),
	}
	t.Cleanup(func() {
		reports, _ := filepath.Glob(races + ".*")
		for _, report := range append(reports, filepath.Join(b.Dir, "state", "host.log")) {
			text, _ := os.ReadFile(report)
			if bytes.Contains(text, []byte("DATA RACE")) || bytes.Contains(text, []byte("goroutine ")) {
				t.Errorf("%s:\n%s", report, text)
			}
		}
	})
	t.Cleanup(func() {
		if b.Display != nil {
			b.Display.stop()
		}
	})
	t.Cleanup(b.Quit)
	return b
}

// Quit ends everything and waits until the host and its windows are gone.
func (b *Berth) Quit() {
	b.T.Helper()
	status := b.Status()
	if status.HostPID == nil {
		return
	}
	b.Run("quit", "--force")
	for _, pid := range append(status.WindowPIDs, *status.HostPID) {
		for deadline := time.Now().Add(Patience); Alive(pid); time.Sleep(10 * time.Millisecond) {
			if time.Now().After(deadline) {
				b.T.Errorf("process %d did not quit", pid)
				b.Kill(pid, syscall.SIGQUIT) // It prints its goroutines, which the clean-up reports.
				break
			}
		}
	}
}

// WriteFile writes a file under Home, or at an absolute path, and returns its path.
func (b *Berth) WriteFile(name, content string) string {
	b.T.Helper()
	if !filepath.IsAbs(name) {
		name = filepath.Join(b.Home, name)
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(content), 0o700)); err != nil {
		b.T.Fatal(err)
	}
	return name
}

// ReadFile returns a file under Home, or at an absolute path; it is empty if there is none.
func (b *Berth) ReadFile(name string) string {
	if !filepath.IsAbs(name) {
		name = filepath.Join(b.Home, name)
	}
	content, _ := os.ReadFile(name)
	return string(content)
}

// ConfigFile returns the path of config.toml.
func (b *Berth) ConfigFile() string { return filepath.Join(b.Dir, "config.toml") }

// Command returns berth with these arguments, to be run in Home.
func (b *Berth) Command(args ...string) *exec.Cmd {
	command := exec.Command(b.Executable, args...)
	command.Env, command.Dir = b.Env, b.Home
	return command
}

// Try runs berth, whether or not it succeeds.
func (b *Berth) Try(args ...string) (stdout, stderr string, status int) {
	b.T.Helper()
	var out, complaints strings.Builder
	command := b.Command(args...)
	command.Stdout, command.Stderr = &out, &complaints
	if err := command.Run(); command.ProcessState == nil {
		b.T.Fatal(err)
	}
	return out.String(), complaints.String(), command.ProcessState.ExitCode()
}

// Run runs berth, which must succeed, and returns its output without the last newline.
func (b *Berth) Run(args ...string) string {
	b.T.Helper()
	stdout, stderr, status := b.Try(args...)
	if status != 0 {
		b.T.Fatalf("berth %q: status %d: %s", args, status, stderr)
	}
	return strings.TrimSuffix(stdout, "\n")
}

func decoded[T any](b *Berth, args ...string) (value T) {
	b.T.Helper()
	if err := json.Unmarshal([]byte(b.Run(args...)), &value); err != nil {
		b.T.Fatal(err)
	}
	return value
}

// Status is `berth status`.
func (b *Berth) Status() protocol.HostStatus {
	return decoded[protocol.HostStatus](b, "status", "--json")
}

// List is `berth list`.
func (b *Berth) List() protocol.Snapshot { return decoded[protocol.Snapshot](b, "list", "--json") }

// Tabs returns the tabs of every workspace.
func (b *Berth) Tabs() (tabs []protocol.TabInfo) {
	for _, in := range b.List().Workspaces {
		tabs = append(tabs, in.Tabs...)
	}
	return tabs
}

// WaitText waits until a pane's screen or history holds text.
func (b *Berth) WaitText(target, text string) {
	b.T.Helper()
	if _, stderr, status := b.Try("wait", target, "--text", text, "--timeout", Patience.String()); status != 0 {
		screen, _, _ := b.Try("read", target, "--screen")
		b.T.Fatalf("%s%s", stderr, screen)
	}
}

// Shell opens a tab, waits for its prompt and returns its id.
func (b *Berth) Shell(args ...string) string {
	b.T.Helper()
	tab := b.Run(append([]string{"open"}, args...)...)
	b.WaitText(tab, Prompt)
	return tab
}

// Kill sends a signal to a process that this Berth started.
func (b *Berth) Kill(pid int, signal syscall.Signal) {
	b.T.Helper()
	if err := syscall.Kill(pid, signal); err != nil {
		b.T.Fatal(err)
	}
}

// PSS is a process's proportional share of memory, in MiB.
func PSS(t testing.TB, pid int) float64 {
	rollup, err := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid))
	if err != nil {
		t.Fatal(err)
	}
	_, rest, _ := strings.Cut(string(rollup), "\nPss:")
	kib, _ := strconv.ParseFloat(strings.Fields(rest)[0], 64)
	return kib / 1024
}
