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
