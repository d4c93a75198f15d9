package host

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net"
	"os"
	"path/filepath"
	"slices"
	"time"

	"berth/agents"
	kept "berth/agents/hosting"
	"berth/config"
	"berth/host/pane"
	"berth/protocol"
	"berth/shell"
	"berth/term"
	"berth/workspace"
)

// hosting is guarded by the host's lock.
type hosting struct {
	// inHerdr has the person's own agents that the assistant was last told of.
	inHerdr map[protocol.Target]*herdrAgent
}

// keepersDir is not among the runtime files, which a logout removes while tmux runs on.
func (h *Host) keepersDir() string { return filepath.Join(h.paths.State, "hosted") }

func (h *Host) keeperOf(id workspace.PaneID) (_ kept.Keeper, dir string) {
	dir = filepath.Join(h.keepersDir(), string(id))
	return kept.Keeper{Dial: func() (net.Conn, error) { return protocol.DialKeeper(dir) }}, dir
}

// multiplexerFor returns what l's agent is to run in, or "" if it needs nothing but Berth.
func (h *Host) multiplexerFor(l launch) config.AgentHost {
	if l.Agent == nil || l.Agent.Session.Chat {
		return ""
	}
	if in := cmp.Or(l.Agent.Session.Host, h.settings.Current().Settings.Hosting.Agents); in != config.HostBerth {
		return in
	}
	return ""
}

// runsOn reports whether a dormant pane's agent has outlived the last host. If it has exited, its pane is closed.
func (h *Host) runsOn(id workspace.PaneID) bool {
	keeper, _ := h.keeperOf(id)
	now, err := keeper.Describe()
	if err == nil && !now.Running {
		keeper.End()
	}
	return now.Running
}

// startKept starts an agent in tmux or Herdr, or takes up the one that still runs there.
func (h *Host) startKept(c *caller, l launch, p *livePane, options pane.Options) (*pane.Pane, error) {
	keeper, dir := h.keeperOf(l.id)
	now, err := keeper.Describe()
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded): // Its agent may well be running.
	case now.Running:
		err = h.adopt(l, p, *now.Run)
	default:
		keeper.End()
		if now, err = h.launchKept(c, l, p, keeper, dir, options.Size); err != nil {
			keeper.End()
		}
	}
	if err != nil {
		return nil, err
	}
	p.agent.session.Host, p.agent.line = now.Run.Place.Host, keptAgent{keeper, p, p.agent}
	stays := func() (stays bool) {
		h.locked(func() { stays = h.stopping && h.panes[p.id] == p })
		return stays
	}
	size := shell.Size{Cols: options.Size.Cols, Rows: options.Size.Rows}
	return pane.Attach(kept.Show(keeper, now, size, func() { p.Printed(nil) }, stays), options), nil
}

func (h *Host) launchKept(c *caller, l launch, p *livePane, keeper kept.Keeper, dir string, size term.Size) (now kept.Kept, _ error) {
	p.program = l.Agent.Session.Agent
	_, agent, err := h.catalog().Resolve(l.Agent.Session)
	if err := cmp.Or(err, checkDir(l.dir), os.RemoveAll(dir), os.MkdirAll(dir, 0o700)); err != nil {
		return now, err
	}
	place, err := kept.Open(c.ctx, h.multiplexerFor(l), h.profileEnv(c, firstDir(), shell.PaneEnv(c.env, shell.Pane{})), kept.Request{
		Command: []string{filepath.Join(h.binDir, "berth"), kept.KeeperCommand, dir, h.paths.Runtime}, Agent: agent.Name, Dir: l.dir, Size: size,
	})
	if err == nil {
		now, err = keeper.Await(c.ctx)
	}
	if err != nil {
		_ = os.Remove(dir)
		return now, err
	}
	l.toolsURL, l.scratch = now.ToolsURL, filepath.Join(dir, rand.Text())
	command, err := h.commandFor(c, l, p)
	if err != nil {
		return now, err
	}
	return keeper.Start(kept.Run{Place: place, Command: command, Token: p.agent.token})
}

// adopt is prepareAgent for an agent that an earlier host started.
func (h *Host) adopt(l launch, p *livePane, run kept.Run) error {
	session, env := l.Agent.Session, run.Command.Env
	description, err := h.catalog().Lookup(session.Agent)
	if err != nil {
		return err
	}
	a := &liveAgent{
		Description: description, tracker: agents.NewTracker(description, session.Conversation, env), env: env, token: run.Token,
		run: rand.Text(), session: session, hinted: session.Conversation, since: time.Now(),
	}
	a.project, a.inGit = repositoryOf(l.dir)
	p.resumed = true
	h.enrol(p, a)
	return nil
}

// outlivesQuit is called with the host's lock.
func (p *livePane) outlivesQuit() bool {
	if p.agent == nil || len(p.agent.inbox) > 0 {
		return false
	}
	_, isKept := p.agent.line.(keptAgent)
	return isKept
}

// underKeeper finds a hosted agent that no pane has taken up yet, as after Quit, so that it is not taken for the person.
func (h *Host) underKeeper(lineage []int) bool {
	if keepers, _ := os.ReadDir(h.keepersDir()); len(keepers) == 0 {
		return false
	}
	return slices.ContainsFunc(lineage, func(pid int) bool {
		argv := argumentsOf(pid)
		return kept.IsKeeper(argv) && filepath.Dir(argv[2]) == h.keepersDir()
	})
}

// keptAgent is the line to an agent in tmux or Herdr, and its terminal as agents.Deliver sees it.
type keptAgent struct {
	kept.Keeper
	pane  *livePane
	agent *liveAgent
}

func (k keptAgent) status(pane.Info) agents.Status {
	sight, err := k.Look(false)
	if err != nil {
		return agents.Status{}
	}
	return k.agent.tracker.Observe(sight.Info, func() []string { return sight.Screen })
}

func (k keptAgent) deliver(message *agents.Message) error {
	return agents.Deliver(context.Background(), k, message)
}

func (k keptAgent) interrupt(ctx context.Context) error { return agents.Interrupt(ctx, k) }

func (k keptAgent) Snapshot() agents.Snapshot {
	k.pane.observe()
	sight, _ := k.Look(true) // Nothing is in front in a pane that has closed.
	snapshot := agents.Snapshot{Agent: k.agent.Description, BracketedPaste: sight.BracketedPaste, Frame: sight.Frame, LastTyped: sight.LastTyped}
	k.pane.host.locked(func() {
		snapshot.State, snapshot.OwnsTerminal = k.agent.status.State, sight.InFront && k.agent.running() && !k.pane.replacing
	})
	return snapshot
}
