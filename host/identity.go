package host

import (
	"cmp"
	"errors"
	"os"
	"slices"

	"github.com/shirou/gopsutil/v4/process"

	"berth/protocol"
	"berth/shell"
	"berth/workspace"
)

var errTokenGone = errors.New("this token belongs to no running agent; its tab has closed or its agent has exited")

// hello settles who a caller is: an agent by its token or by the pane that it runs in, else the person.
func (h *Host) hello(c *caller, args protocol.Caller) (protocol.HostInfo, error) {
	info := protocol.HostInfo{Revision: protocol.Revision, Version: protocol.Version}
	if c.greeted {
		return info, errors.New("a connection says hello once")
	}
	c.env, c.dir = shell.Env(args.Env), args.Dir
	var p *livePane
	if args.Token == "" {
		var underAgent bool
		lineage := lineageOf(protocol.PeerPID(c.conn))
		p, underAgent = h.paneAround(lineage)
		args.Agent = args.Agent || underAgent || p == nil && h.underKeeper(lineage)
	} else if h.locked(func() { p = h.tokens[args.Token] }); p != nil {
		<-p.placed // An agent can be quicker than the rest of its template.
	}
	err := h.look(func() error {
		if p != nil && h.panes[p.id] != p {
			p = nil
		}
		switch {
		case p != nil && p.agent != nil && p.agent.running():
			c.agent, c.self, info.Pane = p.agent, h.recordLocked(p.id), p.id
			c.assistant = p == h.assistantLocked()
			info.Assistant = c.assistant
			// Not its own environment, in which SHELL or PATH could turn a plain shell into any command.
			c.env, c.dir = p.opener, cmp.Or(c.dir, p.Info().WorkDir)
		case args.Token != "":
			return errTokenGone
		case args.Agent:
			if c.self = (&workspace.Pane{ID: workspace.NewPaneID()}); p != nil {
				c.env = p.opener
			}
		}
		return nil
	})
	c.greeted = err == nil
	return info, err
}

// paneAround returns the pane that a process descends from, with its agent up to date, or nil.
// underAgent finds one that does not lead the pane, as in a pipeline or behind a script.
func (h *Host) paneAround(lineage []int) (_ *livePane, underAgent bool) {
	byPID := map[int]*livePane{}
	h.locked(func() {
		for _, p := range h.panes {
			byPID[p.PID()] = p
		}
	})
	for i, pid := range lineage {
		if p := byPID[pid]; p != nil {
			p.Refresh()
			p.observe()
			return p, slices.ContainsFunc(lineage[:i], func(between int) bool {
				_, isAgent := h.catalog().Recognise(argumentsOf(between))
				return isAgent
			})
		}
	}
	return nil, false
}

// lineageOf returns a process and its ancestors. It stops at the host, since what that starts
// is no agent's, even if an agent started the host.
func lineageOf(pid int) (lineage []int) {
	for pid > 1 && pid != os.Getpid() && !slices.Contains(lineage, pid) {
		parent, _ := (&process.Process{Pid: int32(pid)}).Ppid() // Zero, once it has gone, ends the walk.
		lineage, pid = append(lineage, pid), int(parent)
	}
	return lineage
}

// argumentsOf returns none for a process that has gone.
func argumentsOf(pid int) []string {
	argv, _ := (&process.Process{Pid: int32(pid)}).CmdlineSlice()
	return argv
}

// stillAgentLocked ends a connection's rights along with the agent that it spoke for.
func (h *Host) stillAgentLocked(c *caller) error {
	if p := h.panes[c.self.ID]; c.agent != nil && (p == nil || p.agent != c.agent || !c.agent.running()) {
		return errTokenGone
	}
	return nil
}

// recordLocked returns what is stored for a pane, or nil once it has closed.
func (h *Host) recordLocked(id workspace.PaneID) *workspace.Pane {
	if _, tab := h.state.TabHolding(id); tab != nil {
		return tab.Pane(id)
	}
	return nil
}

// ownPane returns the pane that a caller runs in.
func (c *caller) ownPane() workspace.PaneID {
	switch {
	case c.self != nil:
		return c.self.ID
	case c.window != nil:
		return ""
	}
	return workspace.PaneID(c.env.Get("BERTH_PANE"))
}

// opened reports whether a tab began with a pane that the calling agent opened.
func (c *caller) opened(tab *workspace.Tab) bool {
	if main := tab.Pane(tab.Main); main != nil {
		return main.Parent == c.self.ID
	}
	return onlyItsOwn(c.self, tab)
}

// parent is the Parent of the panes that a caller opens.
func (c *caller) parent() workspace.PaneID {
	if c.self == nil {
		return ""
	}
	return c.self.ID
}
