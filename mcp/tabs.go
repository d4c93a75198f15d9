package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"berth/agents"
	"berth/protocol"
	"berth/workspace"
)

// Program is the arguments that say what a new pane runs.
type Program struct {
	Mode      string `json:"mode,omitempty" jsonschema:"claude (the default), codex, antigravity, pi, grok, gemini-cli, opencode, one of the person's own agents, or terminal"`
	Prompt    string `json:"prompt,omitempty" jsonschema:"The agent's first prompt"`
	Model     string `json:"model,omitempty" range:"1-200"`
	Profile   string `json:"profile,omitempty" range:"1-128" jsonschema:"One of the person's launch profiles"`
	Account   string `json:"account,omitempty" range:"1-128" jsonschema:"An account's id or label, default or any; Claude Code and Codex only"`
	Provider  string `json:"provider,omitempty" range:"1-200" jsonschema:"Pi only"`
	Thinking  string `json:"thinking,omitempty" enum:"off minimal low medium high xhigh max" jsonschema:"Pi only"`
	Dangerous bool   `json:"dangerous,omitempty" jsonschema:"Skip the agent's permission prompts; needs the person's approval"`
	Resume    string `json:"resume,omitempty" jsonschema:"The id of a conversation to continue, from clave_history"`
	Chat      bool   `json:"chat,omitempty" jsonschema:"Show the conversation in Berth's chat view instead of a terminal; Claude Code and Codex only"`
	Command   string `json:"command,omitempty" jsonschema:"For mode terminal; needs the person's approval"`
	AutoRun   bool   `json:"autoRun,omitempty" default:"true" jsonschema:"false only types the command"`
}

func (p Program) program() (protocol.Program, error) {
	switch {
	case p.Chat && p.Mode == terminalMode:
		return protocol.Program{}, errors.New(`chat goes with mode "claude" or "codex"`)
	case p.Mode == terminalMode:
		return protocol.Program{Typed: p.Command, Enter: p.AutoRun && p.Command != ""}, nil
	case p.Command != "":
		return protocol.Program{}, errors.New(`command goes with mode "terminal"; give an agent a prompt`)
	}
	return protocol.Program{Agent: &protocol.AgentSpec{Prompt: p.Prompt, Resume: p.Resume != "", Session: agents.Session{
		Agent: agentOf(p.Mode), Profile: p.Profile, Model: p.Model, Provider: p.Provider, Thinking: p.Thinking,
		SkipPermissions: p.Dangerous, Account: p.Account, Conversation: p.Resume, Chat: p.Chat,
	}}}, nil
}

func checkAbsolute(dir string) error {
	if dir != "" && !filepath.IsAbs(dir) {
		return fmt.Errorf("cwd must be an absolute path, not %q", dir)
	}
	return nil
}

type placed struct {
	SessionID protocol.Target    `json:"sessionId"`
	GroupID   *workspace.GroupID `json:"groupId"`
}

type openArgs struct {
	Cwd string `json:"cwd" range:"1-4096" jsonschema:"Absolute path of the folder to start in"`
	Program
	Name     string               `json:"name,omitempty"`
	GroupID  protocol.GroupTarget `json:"groupId,omitempty" jsonschema:"A group's id or name, or mine"`
	Worktree string               `json:"worktree,omitempty" jsonschema:"A branch name: start in a new git worktree of cwd's repository"`
	Where
}

func openSession(host *protocol.Client, args openArgs) (placed, error) {
	program, err := args.program()
	if err := cmp.Or(err, checkAbsolute(args.Cwd)); err != nil {
		return placed{}, err
	}
	opened, err := protocol.OpenTab.Call(host, protocol.OpenTabArgs{
		Placement: args.placement(), Program: program, Group: args.GroupID, Dir: args.Cwd, Worktree: args.Worktree, Name: args.Name,
	})
	return placed{protocol.Target(opened.Tab), orNull(opened.Group)}, err
}

type splitArgs struct {
	SessionID protocol.Target `json:"sessionId,omitempty" default:"mine" jsonschema:"The session to split"`
	Direction string          `json:"direction,omitempty" enum:"right down" default:"right"`
	Cwd       string          `json:"cwd,omitempty" jsonschema:"Absolute path; that session's folder by default"`
	Program
}

func splitPane(host *protocol.Client, args splitArgs) (placed, error) {
	program, err := args.program()
	if err := cmp.Or(err, checkAbsolute(args.Cwd)); err != nil {
		return placed{}, err
	}
	split := protocol.SplitArgs{Program: program, Target: args.SessionID, Axis: workspace.SideBySide, Dir: args.Cwd}
	if args.Direction == "down" {
		split.Axis = workspace.Stacked
	}
	opened, err := protocol.Split.Call(host, split)
	return placed{protocol.Target(opened.Pane), orNull(opened.Group)}, err
}

type closed struct {
	Closed protocol.Target `json:"closed"`
}

func closeSession(host *protocol.Client, args Session) (closed, error) {
	result, err := protocol.Close.Call(host, protocol.CloseArgs{Target: args.SessionID, Force: true})
	return closed{result.Target}, err
}

type moveArgs struct {
	Session
	GroupID protocol.GroupTarget `json:"groupId" range:"1-500" jsonschema:"A group's id or name, mine, or root for no group"`
	Window  windowRef            `json:"window,omitempty"`
}

func moveSession(host *protocol.Client, args moveArgs) (placed, error) {
	moved, err := protocol.MoveTab.Call(host, protocol.MoveTabArgs{Placement: Where{Window: args.Window}.placement(), Target: args.SessionID, Group: args.GroupID})
	return placed{protocol.Target(moved.Tab), orNull(moved.Group)}, err
}

type renameArgs struct {
	Target string `json:"target" enum:"group session"`
	ID     string `json:"id" range:"1-500" jsonschema:"Its id or name, or mine"`
	Name   string `json:"name" range:"1-200"`
}

type renamed struct {
	Renamed string `json:"renamed"`
	Name    string `json:"name"`
}

func rename(host *protocol.Client, args renameArgs) (renamed, error) {
	if args.Target == "group" {
		group, err := protocol.EditGroup.Call(host, protocol.EditGroupArgs{Group: protocol.GroupTarget(args.ID), Name: args.Name})
		return renamed{string(group.Group), args.Name}, err
	}
	tab, err := protocol.RenameTab.Call(host, protocol.RenameTabArgs{Target: protocol.Target(args.ID), Name: args.Name})
	return renamed{string(tab.Tab), args.Name}, err
}

type focused struct {
	Focused     workspace.TabID `json:"focused"`
	WorkspaceID workspace.ID    `json:"workspaceId"`
}

func focus(host *protocol.Client, args Session) (focused, error) {
	shown, err := protocol.Focus.Call(host, args.SessionID)
	return focused{shown.Tab, shown.Workspace}, err
}

type windowArgs struct {
	Workspace protocol.WorkspaceTarget `json:"workspace,omitempty" jsonschema:"Workspace id or name; yours by default"`
}

type openedWindow struct {
	WindowID    workspace.WindowID `json:"windowId"`
	WorkspaceID workspace.ID       `json:"workspaceId"`
}

func openWindow(host *protocol.Client, args windowArgs) (openedWindow, error) {
	window, err := protocol.OpenWindow.Call(host, args.Workspace)
	return openedWindow{window.ID, window.Workspace}, err
}

type switchArgs struct {
	Workspace protocol.WorkspaceTarget `json:"workspace" range:"1-500" jsonschema:"Workspace id or name"`
}

type switched struct {
	ActiveWorkspaceID workspace.ID `json:"activeWorkspaceId"`
	Name              string       `json:"name"`
}

func switchWorkspace(host *protocol.Client, args switchArgs) (switched, error) {
	shown, err := protocol.ShowWorkspace.Call(host, args.Workspace)
	return switched{shown.ID, shown.Name}, err
}
