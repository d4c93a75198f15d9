package protocol

import (
	"berth/config"
)

// The window's commands on the assistant.
var (
	ToggleAssistant = Command[None, None]{"assistant.toggle"}
	HideAssistant   = Command[None, None]{"assistant.hide"}
	// RestartAssistant begins a new conversation.
	RestartAssistant = Command[None, None]{"assistant.restart"}
)

// The assistant's own commands. It can run no others, and nobody else can run these.
var (
	Survey  = Command[None, Surveyed]{"assistant.survey"}
	Inspect = Command[ReadArgs, Inspected]{"assistant.read"}
	// OpenTerminal takes a folder, or nothing for that of the workspace in view.
	OpenTerminal   = Command[string, Target]{"assistant.open_terminal"}
	CloseTerminal  = Command[Target, Target]{"assistant.close_terminal"}
	StartAgent     = Command[StartAgentArgs, Target]{"assistant.start_agent"}
	InstructAgent  = Command[InstructArgs, Instructed]{"assistant.message"}
	InterruptAgent = Command[AgentRun, bool]{"assistant.interrupt"}
	StopAgent      = Command[Target, Target]{"assistant.stop_agent"}
)

// Surveyed is as much of what is open as the assistant's grants cover.
type Surveyed struct {
	Granted    config.Grants       `json:"granted"`
	Workspaces []SurveyedWorkspace `json:"workspaces,omitempty"`
	Terminals  []SurveyedPane      `json:"terminals,omitempty"`
	Agents     []SurveyedPane      `json:"agents,omitempty"`
}

// SurveyedWorkspace is a folder that the person works in.
type SurveyedWorkspace struct {
	Name   string `json:"name"`
	Dir    string `json:"dir"`
	InView bool   `json:"inView,omitzero"`
}

// Starter is who started an agent, which decides what the assistant may do to it.
type Starter string

// The starters.
const (
	StartedByAssistant Starter = "you"
	StartedAsHelper    Starter = "one of your agents, as a helper"
	StartedByPerson    Starter = "the person"
)

// SurveyedPane is a terminal or an agent.
type SurveyedPane struct {
	ID        Target    `json:"id"`
	Name      string    `json:"name"`
	Dir       string    `json:"dir,omitempty"`
	Running   string    `json:"running,omitempty"`
	State     PaneState `json:"state,omitempty"`
	Question  string    `json:"question,omitempty"`
	StartedBy Starter   `json:"startedBy,omitempty"`
}

// Inspected is a pane's last lines.
type Inspected struct {
	SurveyedPane
	Text string `json:"text"`
	// ScreenOnly is set for an agent whose earlier output cannot be had.
	ScreenOnly bool `json:"screenOnly,omitzero"`
}

// StartAgentArgs gives a task to a new coding agent.
type StartAgentArgs struct {
	Agent string `json:"agent,omitempty"`
	Dir   string `json:"dir"`
	Name  string `json:"name,omitempty"`
	Task  string `json:"task"`
}

// AgentRun is one process of an agent. The host fills in Run, so that what the person allows for
// one process is never done to the next.
type AgentRun struct {
	Target Target `json:"target"`
	Run    string `json:"run,omitempty"`
}

// InstructArgs is a message for an agent.
type InstructArgs struct {
	AgentRun
	Text string `json:"text"`
}

// Instructed says what became of a message.
type Instructed struct {
	// Held says why the message waits; it is delivered as soon as it can be.
	Held string `json:"held,omitempty"`
	// MidTurn is what the agent does with it, if it was working or may have been.
	MidTurn string `json:"midTurn,omitempty"`
}
