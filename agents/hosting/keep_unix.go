//go:build unix

package hosting

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/signal"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"time"

	console "golang.org/x/term"

	"berth/shell"
	"berth/term"
)

const (
	// startPatience allows for a devshell and a keyring, which the host waits for before it sends the agent.
	startPatience = 30 * time.Minute
	endGrace      = 2 * time.Second
	// changeGap paces the news of a changing screen.
	changeGap = 100 * time.Millisecond
	// keptLines is the history that an agent's tab shows after its exit.
	keptLines = 2000
)

// keeping is the keeper's own side.
type keeping struct {
	toolsURL string
	stop     context.CancelFunc
	// ended is closed once the agent's last output is in the terminal.
	ended chan struct{}

	mu       sync.Mutex
	run      *Run
	agent    *shell.Process
	terminal *term.Terminal
	// changed is closed and replaced by each change.
	changed  chan struct{}
	typedAt  time.Time
	exitCode *int
	closing  bool
}

// Keep is the whole life of a keeper, on the terminal of a multiplexer's pane. It stays after its
// agent has exited, until it is ended or hung up, and then removes dir.
func Keep(listener net.Listener, dir, toolsURL string) error {
	signalled, release := signal.NotifyContext(context.Background(), syscall.SIGHUP, syscall.SIGTERM)
	defer release()
	// Stopping must leave the signals caught, or the hang-up after the end of input cuts the clean-up short.
	ctx, stop := context.WithCancel(signalled)
	defer stop()
	if _, err := console.MakeRaw(syscall.Stdin); err != nil {
		return fmt.Errorf("an agent is kept on a terminal: %w", err)
	}
	fmt.Print("\x1b]2;\a") // tmux starts a pane with the machine's name as its title.
	k := &keeping{toolsURL: toolsURL, stop: stop, ended: make(chan struct{}), changed: make(chan struct{}), terminal: term.New(paneSize(), keptLines)}
	cleanUp := sync.OnceFunc(func() {
		k.endAgent()
		_ = listener.Close()
		_ = os.RemoveAll(dir) // The next keeper of this tab starts by removing it.
	})
	defer cleanUp()
	resized := make(chan os.Signal, 1)
	signal.Notify(resized, syscall.SIGWINCH)
	go k.relayInput()
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go k.serve(conn, cleanUp)
		}
	}()
	for abandoned := time.After(startPatience); ; {
		select {
		case <-ctx.Done():
			return nil
		case <-resized:
			k.locked(k.fitLocked)
		case <-abandoned:
			if k.describe().Run == nil {
				return errors.New("no agent was sent")
			}
		}
	}
}

func (k *keeping) locked(work func()) {
	k.mu.Lock()
	defer k.mu.Unlock()
	work()
}

func paneSize() term.Size {
	cols, rows, _ := console.GetSize(syscall.Stdin) // The terminal has a smallest size of its own.
	return term.Size{Cols: cols, Rows: rows}
}

func (k *keeping) fitLocked() {
	size := paneSize()
	if k.terminal.Resize(size); k.agent != nil {
		_ = k.agent.Resize(shell.Size{Cols: size.Cols, Rows: size.Rows}) // It fails only once the agent is gone.
	}
}

func (k *keeping) serve(conn net.Conn, cleanUp func()) {
	defer conn.Close()
	var r request
	if json.NewDecoder(conn).Decode(&r) != nil {
		return
	}
	var a answer
	var err error
	switch r.Verb {
	case verbDescribe:
		a.Kept = k.describe()
	case verbStart:
		err = k.start(r.Run)
		a.Kept = k.describe()
	case verbLook:
		a.Sight = k.look(r.Frame)
	case verbPaste:
		err = k.write(func() []byte { return k.terminal.EncodePaste(r.Text) })
	case verbKey:
		err = k.write(func() []byte { return k.terminal.EncodeKey(r.Key) })
	case verbLines:
		k.locked(func() { a.Lines = k.terminal.Lines(0) })
	case verbWatch:
		k.tellChanges(conn)
		return
	case verbEnd:
		cleanUp()
		a.Kept = k.describe()
		defer k.stop()
	default:
		err = fmt.Errorf("the agent was started by an older Berth, which cannot %s; close its tab and reopen it", r.Verb)
	}
	if err != nil {
		a.Error = err.Error()
	}
	_ = json.NewEncoder(conn).Encode(a) // It fails only once the host is gone.
}

func (k *keeping) describe() (kept Kept) {
	k.locked(func() {
		if kept = (Kept{ToolsURL: k.toolsURL, Run: k.run}); k.agent != nil {
			kept.PID, kept.Running = k.agent.PID(), k.exitCode == nil && !k.closing
		}
	})
	return kept
}

// paneVariable matches those by which a program knows what it really runs in.
var paneVariable = regexp.MustCompile(`^(TERM|TERM_PROGRAM\w*|TMUX|TMUX_PANE|HERDR_\w+)=`)

func (k *keeping) start(run *Run) (err error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.run != nil || k.closing {
		return errors.New("the pane has had its agent")
	}
	command := run.Command
	for _, entry := range os.Environ() {
		// An agent that it starts by itself is not this one.
		if key, value, _ := strings.Cut(entry, "="); paneVariable.MatchString(entry) && key != "HERDR_AGENT" {
			command.Env = command.Env.With(key, value)
		}
	}
	size := k.terminal.Size()
	if k.agent, err = shell.Start(command, shell.Size{Cols: size.Cols, Rows: size.Rows}); err != nil {
		return err
	}
	k.run = run
	_ = os.Chdir(command.Dir) // It is only where the multiplexer opens the person's splits.
	go k.relayOutput()
	return nil
}

// statusReply is the one answer that the multiplexer would not give, and without which Claude Code and Pi report no state.
var statusReply = regexp.MustCompile(`\x1b\]7501;[^\x1b]*\x1b\\`)

func (k *keeping) relayOutput() {
	buffer := make([]byte, 64<<10)
	for n, err := k.agent.Read(buffer); err == nil; n, err = k.agent.Read(buffer) {
		var reply []byte
		k.locked(func() {
			k.terminal.Write(buffer[:n])
			k.terminal.TakeEvents()
			reply = statusReply.Find(k.terminal.TakeReplies())
			close(k.changed)
			k.changed = make(chan struct{})
		})
		// The reply goes first, as it must come before the multiplexer's to the query that follows.
		if reply != nil {
			_, _ = k.agent.Write(reply)
		}
		_, _ = os.Stdout.Write(buffer[:n]) // If the pane has gone, a hang-up follows.
	}
	code := k.agent.Wait()
	k.locked(func() { k.exitCode = &code })
	fmt.Printf("\x1b[?1000;1002;1003;1004;1006l\x1b[m\r\n[Exited with status %d]", code)
	close(k.ended)
}

// report matches what a terminal sends unasked by the person: answers, and news of the mouse and focus.
var report = regexp.MustCompile(`\x1b[\]P_][^\a\x1b]*(\a|\x1b\\)|\x1b\[([?><][\d;]*\$?[a-zA-Z]|[\d;]*(\$y|[Rnt])|[IO])`)

func typedByPerson(input []byte) bool { return len(report.ReplaceAll(input, nil)) > 0 }

func (k *keeping) relayInput() {
	buffer := make([]byte, 64<<10)
	for n, err := os.Stdin.Read(buffer); err == nil; n, err = os.Stdin.Read(buffer) {
		_ = k.write(func() []byte { // With no agent, what is typed goes nowhere.
			if typedByPerson(buffer[:n]) {
				k.typedAt = time.Now()
			}
			return buffer[:n]
		})
	}
	k.stop()
}

func (k *keeping) write(encodeLocked func() []byte) error {
	var input []byte
	var agent *shell.Process
	k.locked(func() {
		if k.exitCode == nil {
			agent, input = k.agent, encodeLocked()
		}
	})
	if agent == nil {
		return errors.New("no agent is running there")
	}
	_, err := agent.Write(input)
	return err
}

func (k *keeping) look(frame bool) (s Sight) {
	k.locked(func() {
		s = Sight{Info: k.terminal.Info(), Screen: k.terminal.ScreenText(), ExitCode: k.exitCode, BracketedPaste: k.terminal.BracketedPaste(), LastTyped: k.typedAt}
		s.InFront = k.agent != nil && k.exitCode == nil && k.agent.ForegroundID() == k.agent.PID()
		if frame {
			view := k.terminal.NewView()
			defer view.Close()
			s.Frame, _ = view.Frame()
		}
	})
	return s
}

func (k *keeping) tellChanges(conn net.Conn) {
	for {
		var changed chan struct{}
		k.locked(func() { changed = k.changed })
		if _, err := conn.Write([]byte{0}); err != nil {
			return
		}
		select {
		case <-changed:
			time.Sleep(changeGap)
		case <-k.ended:
			return
		}
	}
}

func (k *keeping) endAgent() {
	var agent *shell.Process
	if k.locked(func() { agent, k.closing = k.agent, true }); agent != nil {
		agent.Terminate(endGrace)
	}
}
