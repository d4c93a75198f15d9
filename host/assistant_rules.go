package host

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"berth/agents"
	"berth/protocol"
)

func (h *Host) starterLocked(at place) protocol.Starter {
	switch assistant, record := h.assistantTabLocked(), at.record(); {
	case assistant == nil || record == nil || !record.ForAssistant:
		return protocol.StartedByPerson
	case record.Parent == assistant.Main:
		return protocol.StartedByAssistant
	}
	return protocol.StartedAsHelper
}

// aimLocked finds the terminal or agent that the assistant names, and makes target its pane's id.
func (h *Host) aimLocked(c *caller, target *protocol.Target) (to relation, isAgent bool, err error) {
	if to, err = h.relateLocked(c, target); err != nil {
		// The usual error lists every tab, which no grant may cover.
		return to, false, fmt.Errorf("no single terminal or agent is called %q; use an id from list_sessions", *target)
	}
	*target, isAgent = protocol.Target(to.pane.id), to.pane.agentInfoLocked() != nil
	if to.self || (to.pane.content != nil && !isAgent) {
		err = errors.New("that is neither a terminal nor a coding agent")
	}
	return to, isAgent, err
}

func mayInspect(h *Host, c *caller, args *protocol.ReadArgs) (ruling, error) {
	if isInHerdr(args.Target) {
		r, err := h.mayUseInHerdrLocked(args.Target, "Read", "", false)
		return r, cmp.Or(h.needs(codingAgents), err)
	}
	to, isAgent, err := h.aimLocked(c, &args.Target)
	if err != nil {
		return ruling{}, err
	}
	if isAgent {
		return ruling{action: "Read " + to.name}, h.needs(codingAgents)
	}
	return ruling{action: "Read " + to.name}, h.needs(readTerminals)
}

func checkAbsolute(dir string) error {
	if !filepath.IsAbs(dir) {
		return fmt.Errorf("%q is not an absolute path", dir)
	}
	return nil
}

func mayOpenTerminal(h *Host, c *caller, dir *string) (ruling, error) {
	if in := h.ownWorkspaceLocked(c); *dir == "" && in != nil {
		*dir = in.Dir
	}
	*dir = cmp.Or(*dir, firstDir())
	return ruling{action: "Open a shell in " + *dir}, cmp.Or(checkAbsolute(*dir), h.roomForTerminalLocked(), h.countOpeningLocked(c))
}

func mayCloseTerminal(h *Host, c *caller, target *protocol.Target) (ruling, error) {
	to, isAgent, err := h.aimLocked(c, target)
	if err != nil || isAgent {
		return ruling{}, cmp.Or(err, errors.New("an agent runs there, so it is not a terminal that you can close"))
	}
	r := ruling{action: "Close " + to.name}
	if info := to.pane.Info(); info.ExitCode == nil && (!to.pane.isShell || len(to.pane.Jobs()) > 0) {
		r.action, r.card = r.action+", ending what runs in it", true
	}
	return r, nil
}

func taskFor(args protocol.StartAgentArgs) protocol.Program {
	prompt := agents.Inert("[Task from the person's assistant in Berth]\n" + agents.Sanitise(args.Task) + "\n\n" + helperAdvice)
	return protocol.Program{Agent: &protocol.AgentSpec{Session: agents.Session{Agent: args.Agent}, Prompt: prompt}}
}

func mayStartAgent(h *Host, c *caller, args *protocol.StartAgentArgs) (r ruling, _ error) {
	if err := checkAbsolute(args.Dir); err != nil {
		return r, err
	}
	what, err := h.judgeProgramLocked(c, new(taskFor(*args)), args.Dir, &r)
	r.action, r.card = "Start "+what, len(r.needs) > 0
	return r, err
}

// controlLocked rules on messaging or interrupting an agent. One that the person started takes their consent.
func (h *Host) controlLocked(c *caller, run *protocol.AgentRun, verb, detail string) (r ruling, _ protocol.Starter, _ error) {
	if isInHerdr(run.Target) {
		r, err := h.mayUseInHerdrLocked(run.Target, verb, detail, true)
		return r, protocol.StartedByPerson, err
	}
	to, _, err := h.aimLocked(c, &run.Target)
	if err == nil {
		err = to.pane.takesMessagesLocked()
	}
	if err != nil {
		return r, "", err
	}
	a, starter := to.pane.agent, h.starterLocked(to.place)
	run.Run, r.action = a.run, fmt.Sprintf("%s %s in %s%s", verb, a.Title, to.name, detail)
	if starter == protocol.StartedByPerson && !a.consented {
		r = askConsent(a.Title+" in "+to.name, r.action)
	}
	return r, starter, nil
}

func askConsent(agent, action string) ruling {
	return ruling{card: true, verb: "Allow", action: fmt.Sprintf(
		"Let the assistant control %s? It can then message and interrupt it until that agent exits, but never stop it.\n%s", agent, action)}
}

func mayInstruct(h *Host, c *caller, args *protocol.InstructArgs) (ruling, error) {
	r, _, err := h.controlLocked(c, &args.AgentRun, "Message", ":\n"+args.Text)
	return r, cmp.Or(err, h.countMessageLocked(c))
}

func mayInterruptAgent(h *Host, c *caller, run *protocol.AgentRun) (ruling, error) {
	r, starter, err := h.controlLocked(c, run, "Interrupt", "")
	if starter == protocol.StartedAsHelper {
		err = errors.New("you can message a helper but not interrupt it; ask the agent that opened it")
	}
	return r, err
}

func mayStopAgent(h *Host, c *caller, target *protocol.Target) (ruling, error) {
	to, _, err := h.aimLocked(c, target)
	if err == nil && h.starterLocked(to.place) != protocol.StartedByAssistant {
		err = errors.New("you can stop only an agent that you started yourself")
	}
	return ruling{action: "Stop the agent in " + to.name}, err
}

// endConsentsLocked follows a revocation: nothing that was allowed before it comes back with the grant.
func (h *Host) endConsentsLocked() {
	h.hosting.inHerdr = nil
	for _, p := range h.panes {
		if p.agent != nil {
			p.agent.consented = false
		}
	}
}

// assistantMayHear guards the assistant's inbox, as what is in it goes to the model's provider.
func (h *Host) assistantMayHear(to place) error {
	if to.workspace.Assistant && h.needs(codingAgents) != nil {
		return errors.New("the person has switched the assistant's access to coding agents off")
	}
	return nil
}
