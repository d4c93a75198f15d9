//go:build unix

package shell

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestExitStatus(t *testing.T) {
	t.Parallel()
	for script, want := range map[string]int{"exit 0": 0, "exit 7": 7, "kill -9 $$": 137} {
		p := startPane(t, shCommand(t, script))
		var waiters sync.WaitGroup
		for range 3 {
			waiters.Go(func() {
				if got := p.Wait(); got != want {
					t.Errorf("%s: status %d, want %d", script, got, want)
				}
			})
		}
		waiters.Wait()
	}
}

func TestStartNamesTheCause(t *testing.T) {
	t.Parallel()
	env, home := throwawayHome(t, map[string]string{"orphaned": "#!/no/such/interpreter\n", "binary": "\x00\x01\x02"})
	if err := os.WriteFile(filepath.Join(home, "notes"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for want, command := range map[string]Command{
		"no such file":          {Path: filepath.Join(home, "missing")},
		"it is not executable":  {Path: filepath.Join(home, "notes")},
		"it is a folder":        {Path: home},
		"interpreter does not":  {Path: filepath.Join(home, "orphaned")},
		"exec format error":     {Path: filepath.Join(home, "binary")},
		"there is no folder /x": {Path: "/bin/sh", Dir: "/x/y"},
	} {
		command.Env = env
		if _, err := Start(command, Size{}); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), command.Path) {
			t.Errorf("got %v, want the path and %q", err, want)
		}
	}
}

func TestScriptWithoutInterpreterLineRunsInSh(t *testing.T) {
	t.Parallel()
	env, home := throwawayHome(t, map[string]string{"plain": `echo "got $1"`})
	startPane(t, Command{Path: filepath.Join(home, "plain"), Args: []string{"plain", "a b"}, Env: env}).expect("got a b")
}

func TestArgumentsArriveUntouched(t *testing.T) {
	t.Parallel()
	prompt := strings.Repeat(`"it's" $(date) 漢 `, 300)
	command := shCommand(t, `printf %s "$1"`)
	command.Args = append(command.Args, "sh", prompt)
	p := startPane(t, command)
	p.awaitEnd()
	if p.text() != prompt {
		t.Errorf("got %q", p.text())
	}
}

func TestResizeReachesTheProgram(t *testing.T) {
	t.Parallel()
	p := startPane(t, shCommand(t, `trap 'stty size' WINCH; stty size; while :; do read line; done`))
	p.expect("24 200")
	if err := p.Resize(Size{Cols: 91, Rows: 17}); err != nil {
		t.Fatal(err)
	}
	p.send("\n")
	p.expect("17 91")
}

func TestBackspaceErasesAWholeCharacter(t *testing.T) {
	t.Parallel()
	p := startPane(t, shCommand(t, `read line; echo "<$line>"`))
	p.send("a漢\x7fb\n")
	p.expect("<ab>")
}

func TestOutputIsWholeAfterExit(t *testing.T) {
	t.Parallel()
	for name, background := range map[string]string{"alone": "", "terminal still held": `trap '' HUP; sleep 600 &`} {
		output, err := io.ReadAll(startUnread(t, shCommand(t, background+` seq 20000`)))
		if err != nil || bytes.Count(output, []byte("\n")) != 20000 || !bytes.HasSuffix(output, []byte("20000\r\n")) {
			t.Errorf("%s: %d lines, %v", name, bytes.Count(output, []byte("\n")), err)
		}
	}
}

func TestOutputEndsThoughABackgroundJobKeepsWriting(t *testing.T) {
	t.Parallel()
	p := startPane(t, shCommand(t, `trap '' HUP; yes & read line`))
	p.expect("y\r\n")
	p.send("\n")
	p.awaitEnd()
}

func TestProgramMayCloseAndReopenItsTerminal(t *testing.T) {
	t.Parallel()
	p := startPane(t, shCommand(t, `exec <&- >&- 2>&-; sleep 0.05; echo back >/dev/tty`))
	p.expect("back")
	p.awaitEnd()
}

func TestLargeInputArrivesInOrder(t *testing.T) {
	t.Parallel()
	var input strings.Builder
	for i := 0; input.Len() < 1<<20; i++ {
		fmt.Fprintf(&input, "%d 漢\n", i)
	}
	p := startPane(t, shCommand(t, `stty raw -echo; printf ready; cat`))
	p.expect("ready")
	p.send(input.String())
	p.until("the echo", func() bool { return p.text() == "ready"+input.String() })
}

func TestNeitherEndWakesThePoller(t *testing.T) {
	t.Parallel()
	p := startUnread(t, shCommand(t, `exec sleep 600`))
	for _, end := range []*os.File{p.master, p.slave} {
		if err := end.SetDeadline(time.Time{}); !errors.Is(err, os.ErrNoDeadline) {
			t.Errorf("descriptor %d is in the poller: %v", end.Fd(), err)
		}
	}
}

func TestTerminateUnblocksReadAndWrite(t *testing.T) {
	t.Parallel()
	p := startPane(t, shCommand(t, `stty raw -echo; printf ready; exec sleep 600`))
	p.expect("ready")
	written := make(chan error)
	go func() {
		_, err := p.Write(make([]byte, 1<<20))
		written <- err
	}()
	began := time.Now()
	p.Terminate(time.Minute)
	p.Terminate(time.Minute)
	if took := time.Since(began); took > 10*time.Second {
		t.Errorf("a job that obeys the hang-up took %v", took)
	}
	if <-written == nil {
		t.Error("the write succeeded")
	}
	p.awaitEnd()
	if status := p.Wait(); status != 129 {
		t.Errorf("status %d, want a hang-up's", status)
	}
}

const detach = `perl -MPOSIX -e 'setsid; $SIG{HUP} = "IGNORE"; $| = 1; print "$ARGV[0]=$$.\n"; sleep 600'`

func TestTerminateEndsTheJobAndSparesDaemons(t *testing.T) {
	t.Parallel()
	p, _ := startBash(t, map[string]string{
		"stubborn": `trap '' HUP TERM; echo "stubborn=$$."; exec sleep 600`,
		"stopped":  `echo "stopped=$$."; kill -STOP $$`,
		"agent":    detach + " helper & " + detach + " shared --managed-daemon & wait",
		"daemon":   detach + " daemon &",
	})
	other := startPane(t, shCommand(t, `echo "other=$$."; exec sleep 600`))
	p.send("sh daemon; sh stubborn & sh stopped & sh agent\n")
	ended := []task{p.expectPID("stubborn"), p.expectPID("stopped"), p.expectPID("helper")}
	spared := []task{p.expectPID("daemon"), p.expectPID("shared"), other.expectPID("other")}
	p.Terminate(100 * time.Millisecond)
	if i := slices.IndexFunc(ended, alive); i >= 0 {
		t.Errorf("%+v outlived its pane", ended[i])
	}
	for _, survivor := range spared {
		if !alive(survivor) {
			t.Errorf("%+v was ended", survivor)
		}
	}
}

func TestTerminateSparesAMultiplexerThatIsStillAChild(t *testing.T) {
	t.Parallel()
	p, _ := startBash(t, map[string]string{"server.py": `import os, pty, time
if os.fork(): os.wait()
os.setsid()
pid, terminal = pty.fork()
if pid == 0: print("up"); time.sleep(600)
os.read(terminal, 1)
print(f"server={os.getpid()}.", flush=True)
time.sleep(600)
`})
	p.send("python3 server.py\n")
	server := p.expectPID("server")
	p.Terminate(time.Second)
	if !alive(server) {
		t.Error("the multiplexer was ended")
	}
}

func TestTerminateEndsWhatAnExitedProgramLeft(t *testing.T) {
	t.Parallel()
	p := startPane(t, shCommand(t, `trap '' HUP; sleep 600 & echo "left=$!."`))
	left := p.expectPID("left")
	p.Wait()
	p.Terminate(100 * time.Millisecond)
	if alive(left) {
		t.Error("it outlived its pane")
	}
}

func TestReusedSessionIDIsNotOurs(t *testing.T) {
	ours := task{identity: identity{41, 1}, session: 40}
	s := &session{id: 40, reaped: true, known: map[identity]int{ours.identity: 40}}
	later := task{identity: identity{42, 2}, session: 40}
	if got := s.membersLocked([]task{ours, later}); len(got) != 2 {
		t.Errorf("while a member holds the id, got %+v", got)
	}
	s.confirmed = time.Time{}
	strangers := []task{{identity: identity{40, 9}, session: 40}, {identity: identity{41, 9}, session: 40}}
	if got := s.membersLocked(strangers); got != nil {
		t.Errorf("claimed %+v", got)
	}
}

func TestForegroundRunningAndDirFollowTheShell(t *testing.T) {
	t.Parallel()
	p, home := startBash(t, map[string]string{"sub/npm": "#!/bin/sh\nread line"})
	sees := func(foreground string, alone bool, running ...string) {
		t.Helper()
		p.until(fmt.Sprintf("%q in front of %q", foreground, running), func() bool {
			return p.Foreground() == foreground && (p.ForegroundID() == p.PID()) == (foreground == "") &&
				p.AloneInFront() == alone && slices.Equal(p.Running(), running)
		})
	}
	sees("", true)
	p.send("cd sub; ./npm run dev --token secret\n")
	sees("npm run dev", false, "npm run dev")
	if got := p.Dir(); got != filepath.Join(home, "sub") {
		t.Errorf("Dir is %q", got)
	}
	p.send("\x1a")
	sees("", true, "npm run dev")
	p.send("true | sleep 600\n")
	sees("sleep", false, "npm run dev", "sleep")
	p.send("\x03")
	sees("", true, "npm run dev")
	p.send("set +m; cat\n")
	sees("", false, "npm run dev", "cat")
}

func TestRunningLeavesOutPromptHelpers(t *testing.T) {
	t.Parallel()
	p, _ := startBash(t, nil)
	p.send("ln -s /bin/sleep gitstatusd-linux; ./gitstatusd-linux 600 & coproc { read line; }; tail -f /dev/null &\n")
	p.until("only tail", func() bool { return len(p.session.members()) == 4 && slices.Equal(p.Running(), []string{"tail"}) })
}

func BenchmarkRead(b *testing.B) {
	const flood = 32 << 20
	file := filepath.Join(b.TempDir(), "flood")
	if err := os.WriteFile(file, bytes.Repeat([]byte(strings.Repeat("x", 127)+"\n"), flood/128), 0o600); err != nil {
		b.Fatal(err)
	}
	buffer := make([]byte, 64<<10)
	b.SetBytes(flood)
	for b.Loop() {
		p, err := Start(Command{Path: "/bin/sh", Args: []string{"sh", "-c", `stty raw; exec cat "$0"`, file}}, Size{})
		if err != nil {
			b.Fatal(err)
		}
		for err == nil {
			_, err = p.Read(buffer)
		}
		p.Terminate(0)
	}
}
