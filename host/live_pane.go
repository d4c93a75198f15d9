package host

import (
	"cmp"
	"fmt"
	"time"

	"berth/host/pane"
	"berth/protocol"
	"berth/shell"
	"berth/term"
	"berth/workspace"
)

// livePane is a running pane as the host knows it, and that pane's listener.
type livePane struct {
	*pane.Pane
	host      *Host
	id        workspace.PaneID
	isShell   bool
	transient bool
	program   string
	startDir  string
	kind      workspace.Kind
	// resumable is the agent that the pane was to start, for while it has none running.
	resumable *protocol.AgentInfo
	// content is set where the pane shows something other than its terminal.
	content content
	// stop, if set, ends the command whose output the pane follows.
	stop func() error
	// repository is set when the pane started where there is a Nix devshell.
	repository string
	// placed is closed once the pane is in a tab, or never will be. A program can print, and
	// exit, before that.
	placed chan struct{}

	// opener is the environment of whoever opened the pane.
	opener shell.Env
	// agentDir is where the pane's agent was launched, and so must be resumed.
	agentDir     string
	accountLabel string
	// dormant is set for an agent's pane that has not been started, and resumed for one that
	// continues a conversation.
	dormant, resumed bool
	// unstarted is set for a pane that only shows why its program could not start.
	unstarted bool

	// The host's lock guards these once the pane is placed.
	agent         *liveAgent
	job           job
	attention     bool
	replacing     bool
	interruptedAt time.Time
}

// job is what a shell has in the foreground.
type job struct {
	group int
	name  string
}

// place runs placeLocked to put started panes in the state, and ends them if it fails.
func (h *Host) place(panes []*livePane, placeLocked func() error) error {
	err := h.edit(func() error {
		if err := placeLocked(); err != nil {
			return err
		}
		for _, p := range panes {
			h.panes[p.id] = p
		}
		return nil
	})
	for _, p := range panes {
		if err != nil {
			h.locked(func() { h.discardAgentLocked(p) })
		}
		if close(p.placed); err != nil {
			p.Close()
		}
	}
	return err
}

// whileOpen runs work under the host's lock, unless the pane has been closed.
func (p *livePane) whileOpen(workLocked func(*Host)) {
	<-p.placed
	p.host.locked(func() {
		if p.host.panes[p.id] == p {
			workLocked(p.host)
		}
	})
}

func (p *livePane) Changed(*pane.Pane) {
	<-p.placed
	p.observe()
	p.whileOpen(func(h *Host) {
		h.snapshotsChangedSoonLocked()
		h.announceStatesLocked()
		_, tab := h.state.TabHolding(p.id)
		h.checkServerLocked(tab.Terminal)
		if dir := p.Info().WorkDir; tab.Pane(p.id).Dir != dir && p.agentDir == "" && !h.stopping {
			tab.Pane(p.id).Dir = dir
			h.saveSoonLocked()
		}
	})
}

func (p *livePane) Printed(*pane.Pane) {
	<-p.placed
	p.observe()
}

func (p *livePane) Event(_ *pane.Pane, event term.Event) {
	p.whileOpen(func(h *Host) {
		if event.Kind == term.EventClipboard {
			if w := h.clipboardWindowLocked(p); w != nil {
				w.setClipboard(event.Text)
			} else {
				h.reportLocked(fmt.Sprintf("%s tried to copy text while no window was open.", h.paneNameLocked(p)))
			}
			return
		}
		// An agent's state already says what its bell would.
		if h.inViewLocked(p) || p.agent != nil {
			return
		}
		if event.Kind == term.EventNotify && !p.attention {
			h.tellDesktopLocked(p.id, cmp.Or(event.Title, h.paneNameLocked(p)), event.Text)
		}
		if !p.attention {
			p.attention = true
			h.settleWindowsLocked()
		}
	})
}

func (p *livePane) Exited(*pane.Pane) {
	p.whileOpen(func(h *Host) {
		if p.replacing || h.stopping {
			return
		}
		h.agentGoneLocked(p)
		if info := p.Info(); (p.isShell && leftOnPurpose(info)) || (p.transient && *info.ExitCode == 0) {
			h.closePaneLocked(p)
		}
		h.changedLocked()
	})
	p.host.locked(p.host.announceStatesLocked)
}

// leftOnPurpose is false for a shell that failed before anyone typed in it, whose error should be
// read, and for one that was killed: at a shutdown that comes first, and its tab must stay saved.
func leftOnPurpose(shell pane.Info) bool {
	const hungUp, killed, terminated = 129, 137, 143
	code := *shell.ExitCode
	return code == 0 || (shell.TypedIn && code != hungUp && code != killed && code != terminated)
}

func (p *livePane) Rested(*pane.Pane) { p.host.memory.trimSoon() }

func (p *livePane) Faulted(*pane.Pane) {
	p.whileOpen(func(h *Host) {
		h.reportLocked(fmt.Sprintf("The screen of %s was cleared after a fault in Berth; its programs run on. See %s.",
			h.paneNameLocked(p), protocol.LogFile(h.paths)))
	})
}
