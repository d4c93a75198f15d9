package host

import (
	"cmp"
	"context"

	"berth/agents"
	"berth/host/pane"
	"berth/term"
)

// agentLine is the way to a running agent: its own pane, a chat, tmux or Herdr. Its methods are
// called without the host's lock, and deliver and interrupt one at a time.
type agentLine interface {
	status(pane.Info) agents.Status
	// deliver returns an agents.NotNow if it is to be tried again.
	deliver(*agents.Message) error
	interrupt(context.Context) error
}

// lineTo returns the way to p's agent a.
func (p *livePane) lineTo(a *liveAgent) agentLine {
	if a.line != nil {
		return a.line
	}
	return agentTerminal{p, a}
}

// agentTerminal is a pane as agents.Deliver sees it.
type agentTerminal struct {
	pane  *livePane
	agent *liveAgent
}

func (t agentTerminal) status(info pane.Info) agents.Status {
	return t.agent.tracker.Observe(info.Info, t.pane.Screen)
}

func (t agentTerminal) deliver(message *agents.Message) error {
	return agents.Deliver(context.Background(), t, message)
}

func (t agentTerminal) interrupt(ctx context.Context) error { return agents.Interrupt(ctx, t) }

func (t agentTerminal) ownsTerminal() (owns bool) {
	t.pane.host.locked(func() { owns = t.agent.running() && !t.pane.replacing })
	return owns && t.pane.InFront(cmp.Or(t.agent.group, t.pane.PID()))
}

func (t agentTerminal) Snapshot() agents.Snapshot {
	t.pane.observe()
	now := t.pane.Look()
	snapshot := agents.Snapshot{Agent: t.agent.Description, OwnsTerminal: t.ownsTerminal(), BracketedPaste: now.BracketedPaste, Frame: now.Frame, LastTyped: now.TypedAt}
	t.pane.host.locked(func() { snapshot.State = t.agent.status.State })
	return snapshot
}

func (t agentTerminal) Paste(text string) error {
	return t.pane.Inject(func(terminal *term.Terminal) []byte { return terminal.EncodePaste(text) })
}

func (t agentTerminal) Key(key term.Key) error {
	return t.pane.Inject(func(terminal *term.Terminal) []byte { return terminal.EncodeKey(key) })
}
