package host

import (
	"fmt"
	"slices"

	"berth/protocol"
	"berth/workspace"
)

// closing makes a command that closes its target's whole tab, or else just the pane.
func closing(wholeTab func(place) bool) handler[protocol.CloseArgs, protocol.Refusal] {
	return func(h *Host, c *caller, args protocol.CloseArgs) (protocol.Refusal, error) {
		at, err := h.find(c, args.Target)
		if err != nil {
			return protocol.Refusal{}, err
		}
		if at.workspace.Assistant && c.window != nil {
			_, err := changing((*Host).hideAssistantLocked)(h, c, none{})
			return protocol.Refusal{}, err
		}
		target, panes := protocol.Target(at.pane.id), []*livePane{at.pane}
		if wholeTab(at) {
			target = protocol.Target(at.tab.ID)
			h.locked(func() { panes = h.panesOfLocked(at.tab) })
		}
		for _, p := range panes {
			p.Refresh() // For the directory that Reopen closed tab starts in.
		}
		if !args.Force {
			if running := h.running(c, panes); len(running) > 0 {
				return protocol.Refusal{Running: running, Target: target}, nil
			}
		}
		err = h.edit(func() error {
			if wholeTab(at) {
				h.closeTabLocked(at.tab)
			} else {
				h.closePaneLocked(at.pane)
			}
			return nil
		})
		if c.window == nil && c.self == nil {
			for _, p := range panes {
				p.Close() // A script goes on once the job is gone; a window need not wait.
			}
		}
		return protocol.Refusal{Target: target}, err
	}
}

func (h *Host) panesOfLocked(tabs ...*workspace.Tab) (panes []*livePane) {
	for _, tab := range tabs {
		for _, id := range tab.Layout.Panes() {
			if p := h.panes[id]; p != nil {
				panes = append(panes, p)
			}
		}
	}
	return panes
}

// running lists the commands that closing panes would end, but for the asking command itself.
func (h *Host) running(c *caller, panes []*livePane) (running []protocol.Running) {
	for _, p := range panes {
		commands := p.Jobs()
		switch info := p.Info(); {
		case p.content != nil:
			commands = p.content.atRisk()
		case !p.isShell && info.ExitCode == nil && p.PID() != 0:
			commands = []string{p.program}
		case p.id == c.ownPane():
			commands = slices.DeleteFunc(commands, func(name string) bool { return name == info.Foreground })
		}
		h.locked(func() {
			if p.agent != nil && len(p.agent.inbox) > 0 {
				commands = append(commands, fmt.Sprintf("%d undelivered messages", len(p.agent.inbox)))
			}
		})
		for _, command := range commands {
			h.locked(func() { running = append(running, protocol.Running{Tab: h.paneNameLocked(p), Command: command}) })
		}
	}
	return running
}

func (h *Host) closePaneLocked(p *livePane) {
	switch _, tab := h.state.TabHolding(p.id); {
	case tab == nil:
	case len(tab.Panes) == 1:
		h.closeTabLocked(tab)
	default:
		tab.RemovePane(p.id)
		h.endLocked(p)
	}
}

func (h *Host) closeTabLocked(tab *workspace.Tab) {
	in, _ := h.state.TabHolding(tab.Focused())
	if in == nil {
		return
	}
	if in.IsShared() && tab.Terminal == "" && !tab.Passing() {
		h.closedTabs = append(h.closedTabs[max(0, len(h.closedTabs)-maxClosedTabs+1):], closedTab{tab, in.ID, slices.Index(in.Tabs, tab)})
	}
	if in.Remove(tab); in.Assistant {
		h.state.RemoveWorkspace(in)
	}
	in.Prune(tab.Group)
	h.checkServerLocked(tab.Terminal)
	h.viewClosedLocked(tab)
	for _, p := range h.panesOfLocked(tab) {
		h.endLocked(p)
	}
}

func (h *Host) endLocked(p *livePane) {
	delete(h.panes, p.id)
	h.agentGoneLocked(p)
	h.documentOwnerClosedLocked()
	h.offers = slices.DeleteFunc(h.offers, func(o offer) bool { return o.Pane == p.id })
	h.ending.Go(p.Close)
	h.memory.trimSoon()
}
