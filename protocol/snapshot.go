package protocol

import (
	"berth/term"
	"berth/workspace"
	"berth/workspace/git"
)

// Snapshot is everything that is open. It is also the output of `berth list --json`.
type Snapshot struct {
	Workspaces []WorkspaceInfo `json:"workspaces"`
	Windows    []WindowInfo    `json:"windows"`
	// Prompts are the cards and offers that wait for the person, oldest first.
	Prompts []Prompt `json:"prompts,omitempty"`
	// Boards is for windows, and so is Assistant, while the window shows it.
	Boards    []BoardInfo `json:"boards,omitempty"`
	Assistant *TabInfo    `json:"assistant,omitempty"`
	RemoteView
}

// WindowInfo is an open window and what it has in view.
type WindowInfo struct {
	ID        workspace.WindowID `json:"id"`
	PID       int                `json:"pid"`
	Workspace workspace.ID       `json:"workspace,omitempty"`
	Tab       workspace.TabID    `json:"tab,omitempty"`
	// Panel is the tab in the terminal panel, and Board the board that covers both.
	Panel workspace.TabID `json:"panel,omitempty"`
	Board workspace.ID    `json:"board,omitempty"`
	// Keyed is the tab that has the keyboard: Tab, Panel, the assistant's, one of Board's, or none.
	Keyed   workspace.TabID `json:"keyed,omitempty"`
	Focused bool            `json:"focused,omitzero"`
	// Mine marks the window that the caller's new tabs belong in.
	Mine bool `json:"mine,omitzero"`
}

// WorkspaceInfo is a workspace and its tabs.
type WorkspaceInfo struct {
	ID   workspace.ID `json:"id"`
	Name string       `json:"name"`
	Dir  string       `json:"dir"`
	// Tabs starts, for a window, with the repository's Repo terminal.
	Tabs   []TabInfo   `json:"tabs"`
	Groups []GroupInfo `json:"groups,omitempty"`
	Git    *GitInfo    `json:"git,omitempty"`
	// OwnWorktree is set when Berth made Dir, and can delete it.
	OwnWorktree bool `json:"own_worktree,omitzero"`
	// LayoutsVersion changes when the answer to Templates does.
	LayoutsVersion int `json:"layouts_version,omitzero"`
}

// GitInfo is a workspace's checkout.
type GitInfo struct {
	git.Summary
	Repository string `json:"repository"`
	// Checkout is the folder that a Diff's paths start from.
	Checkout string `json:"checkout"`
	Trunk    bool   `json:"trunk,omitzero"`
	// Version changes when the answer to Diff may have.
	Version int `json:"version"`
}

// GroupInfo is a group. Its tabs name it.
type GroupInfo struct {
	ID         workspace.GroupID    `json:"id"`
	Name       string               `json:"name"`
	Color      string               `json:"color,omitempty"`
	Dir        string               `json:"dir"`
	Terminals  []TerminalInfo       `json:"terminals,omitempty"`
	Page       string               `json:"page,omitempty"`
	PageTitle  string               `json:"page_title,omitempty"`
	PageServer workspace.TerminalID `json:"page_server,omitempty"`
	Toolbar    bool                 `json:"toolbar,omitzero"`
	Collapsed  bool                 `json:"collapsed,omitzero"`
	// File and Template are where the group is pinned. Unreviewed is set while that file holds
	// commands that the group does not, for want of the person's trust.
	File       string     `json:"file,omitempty"`
	Template   TemplateID `json:"template,omitempty"`
	Unreviewed bool       `json:"unreviewed,omitzero"`
}

// TerminalInfo is a saved terminal.
type TerminalInfo struct {
	workspace.Terminal
	Tab workspace.TabID `json:"tab,omitempty"`
	// Server is set for a terminal with a server, while that starts or is known to answer.
	Server ServerState `json:"server,omitempty"`
}

// ServerState is how far a saved terminal's server has come.
type ServerState string

// The states of a server.
const (
	ServerDown     ServerState = ""
	ServerStarting ServerState = "starting"
	ServerUp       ServerState = "up"
)

// TabInfo is a tab and its panes, in reading order.
type TabInfo struct {
	ID workspace.TabID `json:"id"`
	// Name is the program's title until the tab is renamed.
	Name    string           `json:"name"`
	Renamed bool             `json:"renamed"`
	Layout  workspace.Node   `json:"layout"`
	Focused workspace.PaneID `json:"focused"`
	Zoomed  bool             `json:"zoomed"`
	Panes   []PaneInfo       `json:"panes"`
	// Main is the pane that the tab's id stands for among agents.
	Main     workspace.PaneID     `json:"main"`
	Group    workspace.GroupID    `json:"group,omitempty"`
	Terminal workspace.TerminalID `json:"terminal,omitempty"`
	Repo     bool                 `json:"repo,omitzero"`
	// IsTerminal is set for a tab that the terminal panel can show.
	IsTerminal bool           `json:"is_terminal,omitzero"`
	View       *ViewInfo      `json:"view,omitempty"`
	SidePanel  *SidePanelInfo `json:"side_panel,omitempty"`
}

// PaneState is StateExited, an agent's state, or what another program last reported through OSC 7501.
type PaneState string

// The states.
const (
	StateIdle    PaneState = "idle"
	StateWorking PaneState = "working"
	StateBlocked PaneState = "blocked"
	StateDone    PaneState = "done"
	StateError   PaneState = "error"
	StateExited  PaneState = "exited"
)

// PaneStates lists every state.
var PaneStates = []PaneState{StateIdle, StateWorking, StateBlocked, StateDone, StateError, StateExited}

// PaneInfo is a pane and what runs in it.
type PaneInfo struct {
	ID  workspace.PaneID `json:"id"`
	PID int              `json:"pid"`
	// Program is what the pane started; Command is what runs in the foreground, if not a shell.
	Program string    `json:"program"`
	Command string    `json:"command"`
	Title   string    `json:"title"`
	Dir     string    `json:"dir"`
	Size    term.Size `json:"size"`
	State   PaneState `json:"state,omitempty"`
	// ExitCode is set once the pane's program has exited.
	ExitCode *int `json:"exit_code,omitempty"`
	// Unstarted is set when the program could not start; the pane shows why.
	Unstarted bool `json:"unstarted,omitzero"`
	// Failed is set when the shell says, through OSC 133, that its last command failed.
	Failed bool `json:"failed,omitzero"`
	// Progress is a percentage that the program reported.
	Progress *int `json:"progress,omitempty"`
	// Attention is set by a bell or notification until a window shows the pane.
	Attention bool       `json:"attention,omitzero"`
	Devshell  Devshell   `json:"devshell,omitzero"`
	Agent     *AgentInfo `json:"agent,omitempty"`
	// Stoppable is set while a read-only pane follows a command that StopCommand can end.
	Stoppable bool `json:"stoppable,omitzero"`

	Kind workspace.Kind `json:"kind,omitempty"`
	Page *PageInfo      `json:"page,omitempty"`
	File *FileInfo      `json:"file,omitempty"`
}

// Devshell is the Nix devshell of the repository that a pane started in.
type Devshell struct {
	Repository string            `json:"repository"`
	Consent    workspace.Consent `json:"consent,omitempty"`
}

// InView returns what a window shows. Either may be nil.
func (s *Snapshot) InView(window workspace.WindowID) (*WorkspaceInfo, *TabInfo) {
	w := s.Window(window)
	for i := range s.Workspaces {
		if shown := &s.Workspaces[i]; shown.ID == w.Workspace {
			return shown, shown.Tab(w.Tab)
		}
	}
	return nil, nil
}

// Window returns the window with this id, or the zero WindowInfo.
func (s *Snapshot) Window(id workspace.WindowID) WindowInfo {
	for _, w := range s.Windows {
		if w.ID == id {
			return w
		}
	}
	return WindowInfo{}
}

// Tab returns w's tab with this id, or nil.
func (w *WorkspaceInfo) Tab(id workspace.TabID) *TabInfo {
	for i := range w.Tabs {
		if w.Tabs[i].ID == id {
			return &w.Tabs[i]
		}
	}
	return nil
}

// Pane returns t's pane with this id, or the zero PaneInfo.
func (t *TabInfo) Pane(id workspace.PaneID) PaneInfo {
	for _, pane := range t.Panes {
		if pane.ID == id {
			return pane
		}
	}
	return PaneInfo{}
}
