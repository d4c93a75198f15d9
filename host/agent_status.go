package host

import (
	"cmp"
	"crypto/rand"
	"slices"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"berth/agents"
	"berth/host/pane"
	"berth/protocol"
)

// observe brings a pane's agent up to date with its terminal.
func (p *livePane) observe() {
	info := p.Info()
	if !p.isShell && info.ExitCode == nil && p.PID() != 0 {
		info.ForegroundID, info.Foreground = p.PID(), p.program // As in `berth open -- claude`.
	}
	var a *liveAgent
	var newJob bool
	p.whileOpen(func(h *Host) {
		if newJob = p.agentDir == "" && p.job != (job{info.ForegroundID, info.Foreground}); newJob {
			p.job = job{info.ForegroundID, info.Foreground}
			// A stopped agent, or one running a program of its own in front, is still there.
			if p.agent != nil && !isRunning(p.agent.group) {
				h.agentGoneLocked(p)
				h.settleWindowsLocked()
			}
		}
		a = p.agent
	})
	if newJob && a == nil && info.Foreground != "" {
		a = p.recognise(info)
	}
	if a == nil {
		return
	}
	a.observing.Lock()
	defer a.observing.Unlock()
	a.tracker.Follow(cmp.Or(a.group, p.PID()))
	status := p.lineTo(a).status(info)
	p.whileOpen(func(h *Host) {
		if p.agent == a && a.running() {
			h.noteStatusLocked(p, status)
			if hint := a.tracker.Conversation(); hint != a.hinted {
				a.hinted = hint
				h.noteConversationLocked(p, hint)
			}
		}
	})
}

func isRunning(pid int) bool {
	exists, _ := process.PidExists(int32(pid))
	return exists
}

// recognise finds an agent that the person started in a shell.
func (p *livePane) recognise(info pane.Info) (a *liveAgent) {
	catalog := p.host.catalog()
	session, found := catalog.Recognise(argumentsOf(info.ForegroundID))
	if !found {
		return nil
	}
	description, err := catalog.Lookup(session.Agent)
	if err != nil {
		return nil
	}
	env, err := (&process.Process{Pid: int32(info.ForegroundID)}).Environ()
	if err != nil {
		env = p.opener
	}
	project, inGit := repositoryOf(info.WorkDir)
	p.whileOpen(func(h *Host) {
		if p.agent == nil {
			p.agent = &liveAgent{
				Description: description, tracker: agents.NewTracker(description, "", env), env: slices.DeleteFunc(env, func(entry string) bool { return entry == "" }),
				run: rand.Text(), group: info.ForegroundID, byHand: true, project: project, inGit: inGit, session: session, since: time.Now(),
			}
			h.snapshotsChangedSoonLocked()
		}
		a = p.agent
	})
	return a
}

// questionLag is how long after it reports being blocked an agent may take to draw its question.
const questionLag = 400 * time.Millisecond

func (h *Host) noteStatusLocked(p *livePane, status agents.Status) {
	a := p.agent
	if status == a.status {
		return
	}
	was, now := protocol.PaneState(a.status.State), protocol.PaneState(status.State)
	a.status = status
	h.snapshotsChangedSoonLocked()
	if was == now {
		return
	}
	a.since, a.unseen = time.Now(), false
	if now == protocol.StateWorking {
		a.worked, a.turnDue = true, time.Time{}
	}
	news := newsOf[now]
	if news != "" {
		h.noteNewsLocked(p, news)
	}
	if news != "" && !h.inViewLocked(p) {
		a.unseen = true
		since := a.since
		time.AfterFunc(questionLag, func() {
			p.observe()
			p.whileOpen(func(h *Host) {
				if a.unseen && a.since.Equal(since) {
					in, _ := h.state.TabHolding(p.id)
					h.tellDesktopLocked(p.id, h.paneNameLocked(p)+h.whereaboutsLocked(in)+" "+news, cmp.Or(a.status.Question, a.Title))
				}
			})
		})
	}
	h.announceStatesLocked()
	// Only Claude Code's hooks name a conversation as it begins.
	if a.worked && !a.session.Chat && (a.byHand || a.Name != agents.Claude) {
		go p.findConversation(a)
	}
}

func (p *livePane) findConversation(a *liveAgent) {
	const attempts = 4 // A transcript appears a moment after its first turn begins.
	for attempt := range attempts {
		time.Sleep(time.Duration(attempt) * time.Second)
		if id, err := agents.FindConversation(a.Name, cmp.Or(a.group, p.PID()), a.env); err == nil {
			p.whileOpen(func(h *Host) {
				if p.agent == a {
					h.noteConversationLocked(p, id)
				}
			})
			return
		}
	}
}

func (h *Host) noteConversationLocked(p *livePane, id string) {
	p.agent.session.Conversation = id
	if record := h.recordLocked(p.id); record != nil && record.Agent != nil {
		record.Agent.Conversation = id
		h.saveSoonLocked()
	}
}

func (p *livePane) seenLocked() {
	if p.attention = false; p.agent != nil {
		p.agent.unseen = false
	}
}

func (h *Host) hook(c *caller, event []byte) (none, error) {
	var p *livePane
	if h.locked(func() { p = h.panes[c.ownPane()] }); c.agent != nil && p != nil {
		c.agent.tracker.Hook(event)
		p.observe()
		h.followBackground(p, event)
	}
	return none{}, nil
}
