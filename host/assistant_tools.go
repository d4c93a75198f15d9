package host

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"berth/protocol"
	"berth/workspace"
)

// stateUnknown is the assistant's word for an agent whose host cannot tell.
const stateUnknown protocol.PaneState = "unknown"

func (h *Host) survey(c *caller, _ none) (protocol.Surveyed, error) {
	found := protocol.Surveyed{Granted: h.assistantGrants()}
	granted := found.Granted
	if !granted.ReadTerminals && !granted.OpenTerminals && !granted.CodingAgents {
		return found, nil
	}
	h.currentPanes()
	h.locked(func() {
		for _, in := range h.state.Shared() {
			found.Workspaces = append(found.Workspaces, protocol.SurveyedWorkspace{Name: in.Name, Dir: in.Dir, InView: in == h.activeWorkspaceLocked(c)})
		}
		for in, tab := range h.state.Tabs() {
			for _, p := range h.panesOfLocked(tab) {
				at := place{workspace: in, tab: tab, pane: p}
				switch isAgent := p.agentInfoLocked() != nil; {
				case in.Assistant:
				case isAgent && granted.CodingAgents:
					found.Agents = append(found.Agents, surveyed(h.openSessionInfoLocked(at), h.starterLocked(at)))
				case !isAgent && p.content == nil && (granted.ReadTerminals || granted.OpenTerminals):
					found.Terminals = append(found.Terminals, surveyed(h.openSessionInfoLocked(at), ""))
				}
			}
		}
	})
	if granted.CodingAgents {
		found.Agents = append(found.Agents, h.surveyHerdr(c)...)
	}
	return found, nil
}

func surveyed(info protocol.SessionInfo, starter protocol.Starter) protocol.SurveyedPane {
	pane := protocol.SurveyedPane{ID: info.ID, Name: info.Name, Dir: info.Pane.Dir, Running: info.Pane.Command, State: info.Pane.State}
	if agent := info.Pane.Agent; agent != nil {
		pane.Running, pane.Question, pane.StartedBy = agent.Title, agent.Question, starter
		pane.State = cmp.Or(pane.State, stateUnknown)
	}
	return pane
}

func (h *Host) inspect(c *caller, args protocol.ReadArgs) (seen protocol.Inspected, _ error) {
	if isInHerdr(args.Target) {
		return h.inspectInHerdr(c, args)
	}
	at, err := h.find(c, args.Target)
	if err != nil {
		return seen, err
	}
	text, err := h.readSession(c, args)
	h.locked(func() { seen.SurveyedPane = surveyed(text.SessionInfo, h.starterLocked(at)) })
	seen.Text = strings.Join(text.Lines, "\n")
	if agent := text.Pane.Agent; agent != nil && !agent.Chat {
		seen.ScreenOnly = len(text.Lines) < args.Lines && !slices.Contains(text.Lines, screenFollows) && len(text.Lines) <= text.Pane.Size.Rows
	}
	return seen, err
}

// openTerminal opens it as the person's own, so that an agent which they start there is theirs.
func (h *Host) openTerminal(c *caller, dir string) (protocol.Target, error) {
	person := &caller{ctx: c.ctx, env: c.env.Without("BERTH_PANE")}
	opened, err := h.openTabAs(person, protocol.OpenTabArgs{Dir: dir}, func(tab *workspace.Tab) error {
		err := h.roomForTerminalLocked() // Again, since its calls run side by side.
		if err == nil {
			h.assistantTerminals = append(h.assistantTerminals, tab.Main)
		}
		return err
	})
	return protocol.Target(opened.Tab), err
}

// closeForAssistant closes one pane, and so leaves an agent's helpers running.
func (h *Host) closeForAssistant(c *caller, target protocol.Target) (protocol.Target, error) {
	_, err := closing(func(place) bool { return false })(h, c, protocol.CloseArgs{Target: target, Force: true})
	return target, err
}

func (h *Host) startAgent(c *caller, args protocol.StartAgentArgs) (protocol.Target, error) {
	open := protocol.OpenTabArgs{Program: taskFor(args), Dir: args.Dir, Name: args.Name}
	h.locked(func() {
		if in := h.state.WorkspaceHolding(args.Dir); in != nil {
			open.Workspace = protocol.WorkspaceTarget(in.ID)
		}
	})
	opened, err := h.openTab(c, open)
	return protocol.Target(opened.Tab), err
}

// control returns the agent that a request was judged for, with any consent that it has just been given.
func (h *Host) control(c *caller, run protocol.AgentRun) (a *liveAgent, _ error) {
	err := h.look(func() error {
		at, err := h.findLocked(c, run.Target)
		if err != nil || at.pane.agent == nil || at.pane.agent.run != run.Run || !at.pane.agent.running() {
			return errors.New("that agent has exited")
		}
		a = at.pane.agent
		a.consented = a.consented || c.approved
		return nil
	})
	return a, err
}

func (h *Host) instructAgent(c *caller, args protocol.InstructArgs) (result protocol.Instructed, _ error) {
	if isInHerdr(args.Target) {
		return h.instructInHerdr(c, args)
	}
	a, err := h.control(c, args.AgentRun)
	if err != nil {
		return result, err
	}
	h.locked(func() {
		if state := protocol.PaneState(a.status.State); state == protocol.StateWorking || state == "" {
			result.MidTurn = a.MidTurn(a.session.Chat)
		}
		a.instructed = true
	})
	sent, err := h.message(c, protocol.MessageArgs{Target: args.Target, Text: args.Text})
	if result.Held = sent.Held; sent.Held != "" {
		result.MidTurn = ""
	}
	return result, err
}

func (h *Host) interruptAgent(c *caller, run protocol.AgentRun) (pressed bool, _ error) {
	if isInHerdr(run.Target) {
		return h.interruptInHerdr(c, run.Target)
	}
	if _, err := h.control(c, run); err != nil {
		return false, err
	}
	outcome, err := h.interrupt(c, run.Target)
	return outcome.Pressed, err
}
