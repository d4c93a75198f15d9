package host

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"berth/agents"
	"berth/agents/transcript"
	"berth/protocol"
	"berth/shell"
	"berth/workspace"
)

// transcriptOf returns the transcript of a pane's conversation, if it has one yet.
func (h *Host) transcriptOf(p *livePane) (file transcript.File, found bool) {
	var session agents.Session
	env, a := p.opener, (*liveAgent)(nil)
	h.locked(func() {
		if info := p.agentInfoLocked(); info != nil {
			session = info.Session
		}
		if a = p.agent; a != nil {
			env, file = a.env, a.transcript
		}
	})
	if session.Conversation == "" || file.ID == session.Conversation {
		return file, session.Conversation != ""
	}
	if file, found = transcript.Locate(env).Find(session.Agent, session.Conversation); found && a != nil {
		h.locked(func() { a.transcript = file })
	}
	return file, found
}

const screenFollows = "--- above: the transcript; below: the screen now ---"

func (h *Host) readSession(c *caller, args protocol.ReadArgs) (text protocol.SessionText, _ error) {
	c.addressesAgents = true
	at, err := h.find(c, args.Target)
	if err != nil {
		return text, err
	}
	text.Lines = h.linesFor(c, args.Lines, at.pane.Lines)
	// A full-screen agent leaves nothing in scrollback. A chat's is its whole conversation.
	if room := args.Lines - len(text.Lines) - 1; room > 0 && at.pane.content == nil {
		if file, found := h.transcriptOf(at.pane); found {
			earlier := h.linesFor(c, room, func(n int) []string {
				lines, _ := file.Tail(n) // The screen is still worth having.
				return lines
			})
			if len(earlier) > 0 {
				text.Lines = slices.Concat(earlier, []string{screenFollows}, text.Lines)
			}
		}
	}
	h.locked(func() { text.SessionInfo = h.sessionInfoLocked(at) })
	return text, nil
}

func (h *Host) searchTranscript(c *caller, args protocol.SearchTranscriptArgs) ([]transcript.Match, error) {
	const mostMatches = 500
	at, err := h.find(c, args.Target)
	if err != nil {
		return nil, err
	}
	file, found := h.transcriptOf(at.pane)
	if !found || args.Search.Text == "" {
		return nil, nil
	}
	matches, _ := file.Search(c.ctx, args.Search, mostMatches) // The search bar already shows a bad pattern.
	return matches, nil
}

// conversationEnv is the environment that says where a caller's agents keep their transcripts.
func (h *Host) conversationEnv(c *caller) shell.Env {
	switch {
	case c.agent != nil:
		return c.agent.env
	case c.window != nil:
		return h.profileEnv(c, firstDir(), c.env)
	}
	return c.env
}

func (h *Host) history(c *caller, filter transcript.Filter) ([]transcript.Conversation, error) {
	if filter.Except = h.assistantDirs(); h.masksFor(c) {
		filter.Mask = h.masker.Mask
	}
	return h.conversations.History(c.ctx, transcript.Locate(h.conversationEnv(c)), filter)
}

// recoverTabs adds dormant tabs, so that it starts no agent until the person opens one.
func (h *Host) recoverTabs(c *caller, args protocol.RecoverArgs) (plan transcript.Plan, _ error) {
	if args.Days < 1 {
		return plan, errors.New("the number of days must be one or more")
	}
	found, err := h.history(c, transcript.Filter{Since: time.Now().AddDate(0, 0, -args.Days)})
	if err != nil {
		return plan, err
	}
	var open []string
	h.locked(func() {
		for _, p := range h.panes {
			if info := p.agentInfoLocked(); info != nil {
				open = append(open, info.Conversation)
			}
		}
	})
	if plan = transcript.PlanRecovery(found, open); args.DryRun {
		return plan, nil
	}
	for _, planned := range plan.Groups {
		if err := h.recoverGroup(c, planned); err != nil {
			return plan, err
		}
	}
	return plan, nil
}

func (h *Host) recoverGroup(c *caller, planned transcript.Group) error {
	var tabs []*workspace.Tab
	var panes []*livePane
	for _, conversation := range planned.Conversations {
		l := launch{id: workspace.NewPaneID(), dir: conversation.Dir, dormant: true}
		l.Agent = &protocol.AgentSpec{Session: agents.Session{Agent: conversation.Agent, Conversation: conversation.ID}}
		p, _ := h.start(c, l) // A dormant pane starts nothing.
		name, _ := cleanName(fmt.Sprintf("%.60s", conversation.Title))
		tabs, panes = append(tabs, workspace.NewTab(name, l.record(c.background(), p))), append(panes, p)
	}
	return h.place(panes, func() error {
		in, group := h.workspaceOnLocked(c, firstDir(planned.Dir)), workspace.NewGroup(planned.Name, planned.Dir)
		if i := slices.IndexFunc(in.Groups, func(g *workspace.Group) bool { return g.Name == group.Name && g.Source == nil }); i >= 0 {
			group = in.Groups[i]
		} else {
			in.Groups = append(in.Groups, group)
		}
		for _, tab := range tabs {
			tab.Group = group.ID
			in.Place(tab, len(in.Tabs))
		}
		return nil
	})
}
