package herdr

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"berth/agents"
	"berth/shell"
	"berth/term"
)

// Agent is one run of an agent that the person started in Herdr.
type Agent struct {
	Pane
	// ID stands for this process in this run of Herdr, and never comes again.
	ID string
	// Description is zero unless a program that Berth knows as an agent has the terminal.
	Description agents.Description
	// Args are those of the program that leads the job in front.
	Args []string

	client  Client
	catalog agents.Catalog
}

// ErrAgentGone is the error for an Agent whose ID no longer stands for anything.
var ErrAgentGone = errors.New("that agent no longer has its terminal; it has exited, another program is in front, or Herdr has restarted")

// Agents lists the panes in which Herdr sees an agent.
func (c Client) Agents(ctx context.Context, catalog agents.Catalog) (found []Agent, _ error) {
	panes, err := c.Panes(ctx)
	for _, pane := range panes {
		if pane.Agent == "" {
			continue
		}
		if agent, err := c.identify(ctx, catalog, pane); err == nil {
			found = append(found, agent)
		}
	}
	return found, err
}

// identify goes by the processes, since Herdr's detection lags behind an agent's exit.
func (c Client) identify(ctx context.Context, catalog agents.Catalog, pane Pane) (Agent, error) {
	a := Agent{Pane: pane, client: c, catalog: catalog}
	run, err := c.Run()
	if err != nil {
		return a, err
	}
	front, err := c.Foreground(ctx, pane)
	if err != nil {
		return a, err
	}
	pid := front.Group
	for _, p := range front.Processes {
		if p.PID == front.Group {
			a.Args = p.Args
		}
		// The job's leader counts before the helpers that it has started.
		if session, known := catalog.Recognise(p.Args); known && (a.Description.Name == "" || p.PID == front.Group) {
			pid = p.PID
			a.Description, _ = catalog.Lookup(session.Agent)
		}
	}
	started, _ := (&process.Process{Pid: int32(pid)}).CreateTime() // One that has gone matches no earlier ID.
	sum := sha256.Sum256(fmt.Appendln(nil, run, pane.Terminal, pid, started, a.Description.Name))
	a.ID = fmt.Sprintf("%x", sum[:8])
	return a, nil
}

// Now returns the agent as it is now, or ErrAgentGone.
func (a Agent) Now(ctx context.Context) (Agent, error) {
	pane, err := a.client.Pane(ctx, a.Terminal)
	now := a
	if err == nil {
		now, err = a.client.identify(ctx, a.catalog, pane)
	}
	if err != nil || now.ID != a.ID {
		return a, ErrAgentGone
	}
	return now, nil
}

// State is what Herdr says.
func (a Agent) State() agents.State {
	if state := agents.State(a.Status); slices.Contains([]agents.State{agents.Idle, agents.Working, agents.Blocked, agents.Done}, state) {
		return state
	}
	return agents.Unknown
}

// Read returns the screen, and earlier rows too if more are wanted than it has and Herdr can give them.
func (a Agent) Read(ctx context.Context, rows int) (text string, screenOnly bool, err error) {
	screen, err := a.client.Screen(ctx, a.Pane)
	shown := strings.Count(strings.TrimRight(screen, "\n"), "\n") + 1
	if err != nil || rows <= shown {
		return screen, false, err
	}
	if text, err = a.client.Recent(ctx, a.Pane, rows); err != nil || strings.Count(strings.TrimRight(text, "\n"), "\n") < shown {
		return screen, true, nil //nolint:nilerr // Herdr gives no more of a busy agent.
	}
	return text, false, nil
}

// roomy is larger than any pane, since an observer gets only what fits and Herdr does not tell a PTY's size.
var roomy = term.Size{Cols: 500, Rows: 200}

// Use lends work the agent's terminal, for agents.Deliver or agents.Interrupt.
func (a Agent) Use(ctx context.Context, work func(agents.Terminal) error) error {
	if a.Description.Name == "" {
		return fmt.Errorf("no agent that Berth knows has that terminal; to add one, see [agents.%s] in config.toml", a.Agent)
	}
	stream := a.client.Observe(a.Terminal, shell.Size{Cols: roomy.Cols, Rows: roomy.Rows})
	defer stream.Terminate(0)
	t := &observed{agent: a, ctx: ctx, stream: stream, terminal: term.New(roomy, 0), tracker: agents.NewTracker(a.Description, "", nil)}
	drawn := make(chan struct{})
	go t.parse(sync.OnceFunc(func() { close(drawn) }))
	select {
	case <-drawn:
		return work(t)
	case <-time.After(patience):
		return errors.New("that agent's screen did not come from Herdr")
	}
}

// observed is an agents.Terminal made of an observer's frames and Herdr's own input calls.
type observed struct {
	agent   Agent
	ctx     context.Context
	stream  *Stream
	tracker *agents.Tracker

	mu       sync.Mutex
	terminal *term.Terminal
	closed   bool
}

func (t *observed) parse(drawn func()) {
	defer drawn()
	buffer := make([]byte, 1<<20)
	for n, err := t.stream.Read(buffer); err == nil; n, err = t.stream.Read(buffer) {
		t.mu.Lock()
		t.terminal.Write(buffer[:n])
		t.mu.Unlock()
		drawn()
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.closed = true
}

func (t *observed) Snapshot() agents.Snapshot {
	now, err := t.agent.Now(t.ctx)
	t.mu.Lock()
	defer t.mu.Unlock()
	view := t.terminal.NewView()
	defer view.Close()
	frame, _ := view.Frame()
	// Herdr says idle when no rule of its own matches, so a prompt that only Berth knows counts too.
	state := t.tracker.Observe(term.Info{Title: now.Title}, t.terminal.ScreenText).State
	if state != agents.Blocked && now.State() != agents.Unknown {
		state = now.State()
	}
	return agents.Snapshot{
		Agent: t.agent.Description, OwnsTerminal: err == nil && !t.closed, State: state, Frame: frame,
		// Herdr tells neither. It brackets a paste for whoever asked, and the person may have typed at any time.
		BracketedPaste: true, LastTyped: time.Unix(1, 0),
	}
}

func (t *observed) Paste(text string) error { return t.agent.client.Paste(t.ctx, t.agent.Pane, text) }

var keyNames = map[term.Key]string{{Code: term.KeyEnter}: "enter", {Code: term.KeyEscape}: "esc", {Code: 'c', Mods: term.Ctrl}: "ctrl+c"}

func (t *observed) Key(key term.Key) error {
	name, known := keyNames[key]
	if !known {
		return errors.New("in Herdr, only Escape and Ctrl+C can be pressed to interrupt an agent")
	}
	return t.agent.client.Press(t.ctx, t.agent.Pane, name)
}
