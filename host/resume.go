package host

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"berth/agents"
	"berth/protocol"
)

// anyAccount stands for the account after the current one.
const anyAccount = "any"

// wakeLocked resumes a dormant agent that has come into view.
func (h *Host) wakeLocked(w *window, p *livePane) {
	person := (&caller{env: w.launch.env}).background()
	go func() {
		if _, err := h.restart(person, p, nil); err != nil && !errors.Is(err, errRestarting) {
			person.notify(err.Error())
		}
		for _, notice := range person.notices {
			w.notify(notice)
		}
	}()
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
	if c.notices = opener.notices; l.Agent.Resume && p.agent != nil && !p.resumed {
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
		if _, err := h.restart(c, p, nil); err != nil && !errors.Is(err, errRestarting) {
			c.notify(err.Error())
		}
	}
	return none{}, nil
}

func (h *Host) switchAccount(c *caller, args protocol.SwitchAccountArgs) (switched protocol.SwitchedAccount, _ error) {
	c.addressesAgents = true
	at, err := h.find(c, args.Target)
	if err != nil {
		return switched, err
	}
	var info *protocol.AgentInfo
	if h.locked(func() { info = at.pane.agentInfoLocked() }); info == nil || info.ByHand {
		return switched, errors.New("only an agent that Berth started can switch accounts")
	}
	if agent, err := h.catalog().Lookup(info.Agent); err != nil || !agent.TakesAccount {
		return switched, cmp.Or(err, fmt.Errorf("%s has no accounts; Claude Code and Codex do", info.Title))
	}
	account, err := h.chooseAccount(info.Session, args.Account)
	if err != nil {
		return switched, err
	}
	p, err := h.restart(c, at.pane, func(spec *protocol.AgentSpec) { spec.Session.Account = account.ID })
	if err != nil {
		return switched, err
	}
	h.locked(func() {
		if at.pane = p; p.agent == nil {
			err = fmt.Errorf("%s did not start again: %v", info.Title, p.Lines(0))
		}
		switched = protocol.SwitchedAccount{Session: h.sessionInfoLocked(at), Resumed: p.resumed}
	})
	return switched, err
}

func (h *Host) chooseAccount(session agents.Session, name string) (agents.Account, error) {
	if name != anyAccount {
		return h.accounts.Find(session.Agent, name)
	}
	all, err := h.accounts.List()
	all = append([]agents.Account{{Agent: session.Agent}}, slices.DeleteFunc(all, func(a agents.Account) bool { return a.Agent != session.Agent })...)
	if err != nil || len(all) == 1 {
		return agents.Account{}, cmp.Or(err, errors.New("there is no other account; add one in Settings"))
	}
	return all[(slices.IndexFunc(all, func(a agents.Account) bool { return a.ID == session.Account })+1)%len(all)], nil
}

func (h *Host) listAccounts(*caller, none) ([]agents.Account, error) { return h.accounts.List() }

func (h *Host) addAccount(_ *caller, args protocol.AddAccountArgs) (none, error) {
	_, err := h.accounts.Add(args.Agent, args.Label, args.Token)
	return none{}, err
}

func (h *Host) removeAccount(_ *caller, account agents.Account) (none, error) {
	return none{}, h.accounts.Remove(account.Agent, account.ID)
}
