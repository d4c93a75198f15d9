package protocol

import (
	"time"

	"berth/term"
	"berth/workspace"
)

// Command names an entry of the host's table, with the types it takes and returns.
type Command[Args, Result any] struct{ Name string }

// None is the arguments or result of a command that has none.
type None struct{}

// Target is a pane's id, a tab's id, a tab's name, Mine or Parent. A tab stands for its focused pane where
// a pane is wanted. From a window, the empty target is what that window has in view.
type Target string

// The commands that any caller may run.
var (
	Hello  = Command[Caller, HostInfo]{"hello"}
	Status = Command[None, HostStatus]{"status"}
	List   = Command[None, Snapshot]{"list"}
	Quit   = Command[QuitArgs, Refusal]{"quit"}

	OpenTab   = Command[OpenTabArgs, Opened]{"tab.open"}
	CloseTab  = Command[CloseArgs, Refusal]{"tab.close"}
	RenameTab = Command[RenameTabArgs, Opened]{"tab.rename"}
	MoveTab   = Command[MoveTabArgs, Opened]{"tab.move"}
	ReopenTab = Command[None, None]{"tab.reopen"}

	Split       = Command[SplitArgs, Opened]{"pane.split"}
	Close       = Command[CloseArgs, Refusal]{"close"}
	ClosePane   = Command[CloseArgs, Refusal]{"pane.close"}
	MoveFocus   = Command[MoveFocusArgs, None]{"pane.move_focus"}
	Zoom        = Command[Target, None]{"pane.zoom"}
	Equalize    = Command[Target, None]{"pane.equalize"}
	MoveDivider = Command[MoveDividerArgs, None]{"pane.move_divider"}

	Send          = Command[SendArgs, None]{"terminal.send"}
	Read          = Command[ReadArgs, []string]{"terminal.read"}
	Resize        = Command[ResizeArgs, None]{"terminal.resize"}
	Wait          = Command[WaitArgs, PaneInfo]{"terminal.wait"}
	ClearHistory  = Command[Target, None]{"terminal.clear"}
	ResetTerminal = Command[Target, None]{"terminal.reset"}

	// Focus brings a pane into view.
	Focus         = Command[Target, Opened]{"focus"}
	ShowWorkspace = Command[WorkspaceTarget, WorkspaceInfo]{"window.workspace"}
	OpenWindow    = Command[WorkspaceTarget, WindowInfo]{"window.open"}

	Shells = Command[None, []string]{"shells"}
	Attach = Command[AttachArgs, Attached]{"window.attach"}
)

// Caller introduces a connection. It must come first.
type Caller struct {
	Revision int `json:"revision"`
	// Env and Dir are what the caller's new panes start from.
	Env Words  `json:"env"`
	Dir string `json:"dir"`
	// Token is an agent tab's own. Without one, a caller is known by the pane that it runs in.
	Token string `json:"token,omitempty"`
	// Agent makes a caller that runs in no agent's pane an agent related to no tab.
	Agent bool `json:"agent,omitzero"`
}

// HostInfo answers Hello.
type HostInfo struct {
	Revision int    `json:"revision"`
	Version  string `json:"version"`
	// Pane is where the caller is an agent.
	Pane workspace.PaneID `json:"pane,omitempty"`
	// Assistant is set when that agent is the assistant.
	Assistant bool `json:"assistant,omitzero"`
}

// HostStatus says which processes make up Berth.
type HostStatus struct {
	// HostPID is nil when no host runs.
	HostPID    *int   `json:"host_pid"`
	WindowPIDs []int  `json:"window_pids"`
	Version    string `json:"version"`
	// Goroutines is the host's count, by which a leak shows.
	Goroutines int `json:"goroutines,omitzero"`
}

// QuitArgs ends everything.
type QuitArgs struct {
	Force bool `json:"force,omitzero"`
}

// Refusal lists the commands that kept something from closing; none once it is closed.
type Refusal struct {
	Running []Running `json:"running,omitempty"`
	// Target is the id of what was to be closed, for asking again with Force.
	Target Target `json:"target,omitempty"`
}

// Running is a command that closing would end.
type Running struct {
	Tab     string `json:"tab"`
	Command string `json:"command"`
}

// Placement says where something new goes. By default that is with its caller.
type Placement struct {
	Workspace WorkspaceTarget    `json:"workspace,omitempty"`
	Window    workspace.WindowID `json:"window,omitzero"`
}

// Program is what a new pane holds: Content, Command, Agent, or else a shell.
type Program struct {
	workspace.Content
	Command Words      `json:"command,omitempty"`
	Agent   *AgentSpec `json:"agent,omitempty"`
	// Shell is one of the names that Shells returns.
	Shell string `json:"shell,omitempty"`
	// Typed is typed at the shell's first prompt, and run if Enter is set.
	Typed string `json:"typed,omitempty"`
	Enter bool   `json:"enter,omitzero"`
	// Transient closes the pane when Command succeeds.
	Transient bool `json:"transient,omitzero"`
}

// OpenTabArgs opens a tab.
type OpenTabArgs struct {
	Placement
	Program
	Group GroupTarget `json:"group,omitempty"`
	Dir   string      `json:"dir,omitempty"`
	// Worktree names a branch of Dir's repository, for which the tab gets a new workspace.
	Worktree string    `json:"worktree,omitempty"`
	Name     string    `json:"name,omitempty"`
	Size     term.Size `json:"size,omitzero"`
	Focus    bool      `json:"focus,omitzero"`
}

// Opened says where a pane is.
type Opened struct {
	Tab       workspace.TabID   `json:"tab"`
	Pane      workspace.PaneID  `json:"pane"`
	Group     workspace.GroupID `json:"group,omitempty"`
	Workspace workspace.ID      `json:"workspace"`
}

// CloseArgs closes a tab or a pane. Force skips the check for running commands.
type CloseArgs struct {
	Target Target `json:"target"`
	Force  bool   `json:"force,omitzero"`
}

// RenameTabArgs names a tab. An empty name gives the title back to the program.
type RenameTabArgs struct {
	Target Target `json:"target"`
	Name   string `json:"name"`
}

// MoveTabArgs moves a tab: into the place of the tab To, by Step places, or to the end of Group
// or of a workspace's ungrouped tabs.
type MoveTabArgs struct {
	Placement
	Target Target          `json:"target"`
	To     workspace.TabID `json:"to,omitempty"`
	// After puts the tab after To instead of before it.
	After bool        `json:"after,omitzero"`
	Step  int         `json:"step,omitzero"`
	Group GroupTarget `json:"group,omitempty"`
}

// SplitArgs adds a pane after Target, in Dir or else that pane's folder.
type SplitArgs struct {
	Program
	Target Target         `json:"target"`
	Axis   workspace.Axis `json:"axis"`
	Dir    string         `json:"dir,omitempty"`
	Focus  bool           `json:"focus,omitzero"`
}

// MoveFocusArgs moves the focus within Target's tab.
type MoveFocusArgs struct {
	Target    Target              `json:"target"`
	Direction workspace.Direction `json:"direction"`
}

// MoveDividerArgs are those of workspace.Node.MoveDivider, for Target's tab.
type MoveDividerArgs struct {
	Target   Target  `json:"target"`
	Path     []int   `json:"path"`
	Position float64 `json:"position"`
}

// SendArgs types into a pane.
type SendArgs struct {
	Target Target `json:"target"`
	Text   []byte `json:"text"`
	Enter  bool   `json:"enter,omitzero"`
}

// ReadArgs reads a pane's screen row by row, or else its last Lines lines (zero for all).
type ReadArgs struct {
	Target Target `json:"target"`
	Screen bool   `json:"screen,omitzero"`
	Lines  int    `json:"lines,omitzero"`
}

// ResizeArgs sizes a pane that no window shows.
type ResizeArgs struct {
	Target Target    `json:"target"`
	Size   term.Size `json:"size"`
}

// WaitArgs waits until a pane holds Text, or else until it is in State.
type WaitArgs struct {
	Target Target    `json:"target"`
	Text   string    `json:"text,omitempty"`
	State  PaneState `json:"state,omitempty"`
	// Timeout of zero waits for ever.
	Timeout time.Duration `json:"timeout,omitzero"`
}
