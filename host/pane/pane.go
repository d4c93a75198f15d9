// Package pane joins one process on a PTY to its terminal, and serves that terminal to viewers.
package pane

import (
	"cmp"
	"fmt"
	"log"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode"

	"berth/shell"
	"berth/term"
)

// closeGrace is how long a job has between its hang-up and being killed.
const closeGrace = 2 * time.Second

// Options describe a new pane.
type Options struct {
	Dir string
	// IsShell is set when the program is an interactive shell that runs other commands as jobs.
	IsShell    bool
	Size       term.Size
	Scrollback int
	Appearance term.Appearance
	Listener   Listener
	Courtesy   *Courtesy
}

// Listener hears what happens in a pane. It is called without the pane's lock.
type Listener interface {
	// Changed says that Info has changed.
	Changed(*Pane)
	// Printed says, at most a few times a second, that there has been input or output.
	Printed(*Pane)
	// Event passes on a bell, a notification or a clipboard write.
	Event(*Pane, term.Event)
	// Exited says that the program has ended and all its output is in the terminal.
	Exited(*Pane)
	// Rested says that the pane has been quiet for a while and has given memory back.
	Rested(*Pane)
	// Faulted says that the emulator panicked and the screen was replaced.
	Faulted(*Pane)
}

// Pane is safe for concurrent use.
type Pane struct {
	isShell  bool
	listener Listener
	process  process
	input    inputQueue
	courtesy *Courtesy
	// viewed counts the viewers, for the reader, which takes no lock.
	viewed atomic.Int32

	mu         sync.Mutex
	terminal   *term.Terminal
	scrollback int
	appearance term.Appearance
	viewers    []*Viewer
	waiters    []*waiter
	sizing     sizing
	upkeep     upkeep
	printed    int64
	focused    bool
	typedIn    bool
	// typedAt is when a viewer last typed.
	typedAt  time.Time
	exitCode *int
	closed   bool
}

// Start runs a command on a new PTY.
func Start(command shell.Command, options Options) (*Pane, error) {
	p := newPane(options)
	started, err := shell.Start(command, p.ptySizeLocked())
	if err != nil {
		return nil, err
	}
	p.run(started)
	return p, nil
}

// Ended returns an exited pane that shows why its program did not start, if there is a reason.
func Ended(reason string, options Options) *Pane {
	printable := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, reason)
	output := NewOutput()
	output.Reader = strings.NewReader(printable)
	output.End(statusCannotRun)
	return Attach(output, options)
}

func newPane(options Options) *Pane {
	p := &Pane{isShell: options.IsShell, listener: options.Listener, courtesy: cmp.Or(options.Courtesy, &Courtesy{}), scrollback: options.Scrollback, appearance: options.Appearance}
	p.upkeep.dir = options.Dir
	p.newTerminalLocked(options.Size)
	return p
}

func (p *Pane) run(started process) {
	p.process, p.input.destination = started, started
	chunks := make(chan []byte, readAhead)
	go p.readOutput(chunks)
	go p.parseOutput(chunks)
}

func (p *Pane) newTerminalLocked(size term.Size) {
	p.terminal = term.New(size, p.scrollback)
	p.terminal.SetAppearance(p.appearance)
	for _, viewer := range p.viewers {
		viewer.view = p.terminal.NewView()
	}
}

// use is the one way to the terminal. A panic in it costs this pane its screen and nothing more.
func (p *Pane) use(work func()) {
	p.mu.Lock()
	defer func() {
		fault := recover()
		if fault != nil {
			log.Printf("pane of process %d: %v\n%s", p.PID(), fault, debug.Stack())
			p.newTerminalLocked(p.terminal.Size())
			p.wakeViewersLocked()
			go p.listener.Faulted(p) // The caller may hold the listener's lock.
		}
		p.mu.Unlock()
	}()
	work()
}

// change is use for work that may alter the screen or leave a reply for the program.
func (p *Pane) change(work func()) {
	p.use(func() {
		work()
		p.input.reply(p.terminal.TakeReplies())
		p.wakeViewersLocked()
	})
}

// Close ends the pane's whole job and returns once it is gone.
func (p *Pane) Close() {
	p.use(func() { p.closed = true })
	p.process.Terminate(closeGrace)
}

// PID returns the id of the process that the pane started.
func (p *Pane) PID() int { return p.process.PID() }

// Info is a pane's state apart from its screen.
type Info struct {
	term.Info
	Size term.Size
	// Foreground is the running job, or empty while the started program has the terminal.
	Foreground   string
	ForegroundID int
	// WorkDir is the last known current directory.
	WorkDir  string
	ExitCode *int
	TypedIn  bool
}

// Info returns what was last seen, without asking the system.
func (p *Pane) Info() (info Info) {
	p.use(func() { info = p.infoLocked() })
	return info
}

func (p *Pane) infoLocked() Info {
	info := Info{Info: p.terminal.Info(), Size: p.terminal.Size(), WorkDir: p.upkeep.dir, ExitCode: p.exitCode, TypedIn: p.typedIn}
	if p.exitCode == nil {
		info.Foreground, info.ForegroundID = p.upkeep.foreground, p.upkeep.foregroundID
	}
	return info
}

// Look is the terminal at one moment, as something that types into it must know it.
type Look struct {
	Frame          term.Frame
	BracketedPaste bool
	TypedAt        time.Time
}

// Look disturbs no viewer.
func (p *Pane) Look() (look Look) {
	p.use(func() {
		view := p.terminal.NewView()
		defer view.Close()
		look.Frame, _ = view.Frame()
		look.BracketedPaste, look.TypedAt = p.terminal.BracketedPaste(), p.typedAt
	})
	return look
}

// InFront reports whether a process group has the terminal. Windows cannot tell, and says yes
// while the started program lives.
func (p *Pane) InFront(group int) bool {
	id := p.process.ForegroundID()
	return p.Info().ExitCode == nil && (id == group || runtime.GOOS == "windows")
}

// Jobs names what Close would end besides the started program.
func (p *Pane) Jobs() []string { return p.process.Running() }

// Screen returns the screen's text, one string for each row.
func (p *Pane) Screen() (rows []string) {
	p.use(func() { rows = p.terminal.ScreenText() })
	return rows
}

// Lines returns the last n lines, or all for zero, with wrapped rows joined.
func (p *Pane) Lines(n int) (lines []string) {
	p.use(func() { lines = p.terminal.Lines(n) })
	return lines
}

// SetScrollback sets how many lines of history are kept.
func (p *Pane) SetScrollback(lines int) {
	p.change(func() {
		p.scrollback = lines
		p.terminal.SetScrollback(lines)
	})
}

// SetAppearance sets what programs are told about colours and cell size.
func (p *Pane) SetAppearance(appearance term.Appearance) {
	p.change(func() {
		if appearance != p.appearance {
			p.appearance = appearance
			p.terminal.SetAppearance(appearance)
		}
	})
}

// ClearHistory drops the scrollback.
func (p *Pane) ClearHistory() { p.change(func() { p.terminal.ClearHistory() }) }

// Reset puts the terminal's modes and screen back as they began.
func (p *Pane) Reset() { p.change(func() { p.terminal.Reset() }) }

func exitedError(code int) error { return fmt.Errorf("its program has exited with status %d", code) }
