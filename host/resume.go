package host

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"berth/agents"
	"berth/protocol"
)

// wakeLocked resumes a dormant agent that has come into view.
func (h *Host) wakeLocked(w *window, p *livePane) {
	go w.asPerson(func(person *caller) { h.resumeDormant(person, p) })
}

// resumeDormant leaves an agent that something else is resuming to that.
func (h *Host) resumeDormant(c *caller, p *livePane) {
	if _, err := h.restart(c, p, nil); err != nil && !errors.Is(err, errRestarting) {
		c.notify(err.Error())
	}
}

var errRestarting = errors.New("that agent is already being restarted")

// restart ends a pane's program and starts its agent in its place, on the same conversation.
// change, which may be nil, has the last say on how.
func (h *Host) restart(c *caller, old *livePane, change func(*protocol.AgentSpec)) (*livePane, error) {
	var l launch
	var byHand bool
	opener := *c
	err := h.look(func() error {
		at, open := h.placeOfLocked(old.id)
		info := old.agentInfoLocked()
		switch {
		case !open || at.pane != old || old.replacing:
			return errRestarting
		case info == nil:
			return errors.New("no agent runs in this pane")
		}
		if byHand = info.ByHand; byHand {
			opener.env = old.agent.env
		} else if c.window == nil && !old.dormant {
			opener.env = old.opener
		}
		now := old.Info()
		l = launch{id: old.id, dir: cmp.Or(old.agentDir, now.WorkDir), in: *at.workspace, session: sessionID(at), size: now.Size, keepFailure: true}
		if l.Agent = (&protocol.AgentSpec{Session: info.Session, Resume: true}); change != nil {
			change(l.Agent)
		}
		old.replacing = true
		return nil
	})
	if err != nil {
		return nil, err
	}
	old.Close() // Two programs must not write one transcript.
	p, _ := h.start(&opener, l)
	if c.notices = opener.notices; l.Agent.Resume && p.agent != nil && !p.resumed && !l.in.Assistant {
		c.notify(p.agent.Title + " starts a new conversation, as none of this tab's own was found.")
	}
	return p, h.place([]*livePane{p}, func() error {
		if h.panes[old.id] != old {
			return errors.New("the pane has closed")
		}
		record := h.recordLocked(old.id)
		grants := record.Grants
		record.ByPerson = record.ByPerson || byHand
		h.agentGoneLocked(old)
		record.Agent, record.Dir, record.Grants = l.record(c, p).Agent, l.dir, grants
		return nil
	})
}

func (h *Host) resumeAgent(c *caller, target protocol.Target) (none, error) {
	c.addressesAgents = true
	at, err := h.find(c, target)
	if err != nil {
		return none{}, err
	}
	var a *liveAgent
	var busy bool
	h.locked(func() {
		if a = at.pane.agent; a != nil && a.running() {
			busy = protocol.PaneState(a.status.State) == protocol.StateWorking
		} else {
			a = nil
		}
	})
	switch {
	case a == nil:
	case !a.byHand:
		return none{}, fmt.Errorf("%s is running, with Berth's tools", a.Title)
	case !a.CanResume:
		return none{}, fmt.Errorf("%s cannot resume a conversation", a.Title)
	case busy:
		return none{}, fmt.Errorf("%s is working; reconnect it when its turn has ended", a.Title)
	default:
		id, err := agents.FindConversation(a.Name, a.group, a.env)
		if err != nil {
			return none{}, fmt.Errorf("%s was left running: %w", a.Title, err)
		}
		h.locked(func() { a.session.Conversation = id })
	}
	_, err = h.restart(c, at.pane, nil)
	return none{}, err
}

func (h *Host) resumeAll(c *caller, _ none) (none, error) {
	var dormant []*livePane
	h.locked(func() {
		for _, w := range h.state.Shared() {
			dormant = append(dormant, slices.DeleteFunc(h.panesOfLocked(w.Tabs...), func(p *livePane) bool { return !p.dormant })...)
		}
	})
	if len(dormant) == 0 {
		return none{}, errors.New("no agent is waiting to be resumed")
	}
	for _, p := range dormant {
		h.resumeDormant(c, p)
	}
	return none{}, nil
}
