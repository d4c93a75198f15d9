package mcp

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"berth/agents"
	"berth/protocol"
	"berth/workspace"
	"berth/workspace/clave"
)

type listArgs struct {
	Workspace string `json:"workspace,omitempty" default:"all" jsonschema:"all, active, or a workspace's id or name"`
}

type listing struct {
	Windows           []listedWindow      `json:"windows"`
	Workspaces        []listedWorkspace   `json:"workspaces"`
	Sessions          []listedSession     `json:"sessions"`
	Groups            []listedGroup       `json:"groups"`
	PinnedGroups      []listedTemplate    `json:"pinnedGroups"`
	ActiveWorkspaceID *workspace.ID       `json:"activeWorkspaceId"`
	FocusedSessionID  *workspace.TabID    `json:"focusedSessionId"`
	CallerSessionID   *protocol.Target    `json:"callerSessionId"`
	CallerGroupID     *workspace.GroupID  `json:"callerGroupId"`
	CallerWindowID    *workspace.WindowID `json:"callerWindowId"`
}

type inWorkspace struct {
	WorkspaceID   workspace.ID `json:"workspaceId"`
	WorkspaceName string       `json:"workspaceName"`
}

type listedWindow struct {
	ID workspace.WindowID `json:"id"`
	inWorkspace
	IsPrimary bool `json:"isPrimary"`
	Focused   bool `json:"focused"`
	Mine      bool `json:"mine"`
}

type listedWorkspace struct {
	ID      workspace.ID `json:"id"`
	Name    string       `json:"name"`
	RootDir string       `json:"rootDir"`
	Active  bool         `json:"active"`
}

// condition is what every result says of a session's program.
type condition struct {
	Mode       string              `json:"mode"`
	Alive      bool                `json:"alive"`
	AgentState *protocol.PaneState `json:"agentState"`
	Question   string              `json:"question,omitempty"`
	ExitCode   *int                `json:"exitCode,omitempty"`
}

type account struct {
	ID        string `json:"id"`
	Label     string `json:"label"`
	Exhausted bool   `json:"exhausted"`
}

type listedSession struct {
	ID   protocol.Target `json:"id"`
	Name string          `json:"name"`
	Cwd  string          `json:"cwd"`
	condition
	Account *account           `json:"account"`
	GroupID *workspace.GroupID `json:"groupId"`
	View    *view              `json:"view"`
	inWorkspace
	WindowID *workspace.WindowID `json:"windowId"`
}

type listedGroup struct {
	ID         workspace.GroupID `json:"id"`
	Name       string            `json:"name"`
	Cwd        string            `json:"cwd"`
	Color      *string           `json:"color"`
	View       *groupView        `json:"view"`
	SessionIDs []workspace.TabID `json:"sessionIds"`
	inWorkspace
	WindowID  *workspace.WindowID `json:"windowId"`
	Terminals []listedTerminal    `json:"terminals"`
}

type savedCommand struct {
	Command     string            `json:"command"`
	CommandMode clave.CommandMode `json:"commandMode"`
}

type listedTerminal struct {
	ID workspace.TerminalID `json:"id"`
	savedCommand
	Color     string           `json:"color"`
	Icon      string           `json:"icon"`
	ServerURL *string          `json:"serverUrl"`
	SessionID *workspace.TabID `json:"sessionId"`
}

type listedTemplate struct {
	ID            protocol.TemplateID `json:"id"`
	Name          string              `json:"name"`
	Cwd           string              `json:"cwd"`
	Category      *string             `json:"category"`
	SourceFile    string              `json:"sourceFile"`
	State         string              `json:"state"`
	ActiveGroupID *workspace.GroupID  `json:"activeGroupId"`
	inWorkspace
	Sessions  []templateSession `json:"sessions"`
	Terminals []savedCommand    `json:"terminals"`
}

type templateSession struct {
	Name string `json:"name"`
	Cwd  string `json:"cwd"`
	Mode string `json:"mode"`
}

// Clave's mode "gemini" is Antigravity, so Gemini CLI goes by another.
const (
	terminalMode = "terminal"
	geminiMode   = "gemini-cli"
)

func modeOf(agent string) string {
	switch agent {
	case "":
		return terminalMode
	case agents.Gemini:
		return geminiMode
	}
	return agent
}

func agentOf(mode string) string {
	switch mode {
	case agents.Gemini:
		return agents.Antigravity
	case geminiMode:
		return agents.Gemini
	}
	return mode
}

func conditionOf(pane protocol.PaneInfo) condition {
	c := condition{Mode: cmp.Or(string(pane.Kind), terminalMode), Alive: pane.ExitCode == nil, ExitCode: pane.ExitCode}
	if pane.Agent != nil {
		if c.Mode = modeOf(pane.Agent.Agent); c.Alive {
			c.AgentState, c.Question = orNull(pane.State), pane.Agent.Question
		} else if pane.Agent.Dormant {
			c.ExitCode = nil
		}
	}
	return c
}

func accountOf(pane protocol.PaneInfo) *account {
	if pane.Agent == nil || pane.Agent.AccountLabel == "" {
		return nil
	}
	return &account{ID: cmp.Or(pane.Agent.Account, agents.DefaultAccount), Label: pane.Agent.AccountLabel}
}

func list(host *protocol.Client, args listArgs) (listing, error) {
	templates := protocol.Templates.Start(host, "")
	snapshot, err := protocol.List.Call(host, protocol.None{})
	layouts, layoutsErr := templates()
	if err := cmp.Or(err, layoutsErr); err != nil {
		return listing{}, err
	}
	l := listing{Windows: []listedWindow{}, Workspaces: []listedWorkspace{}, Sessions: []listedSession{}, Groups: []listedGroup{}, PinnedGroups: []listedTemplate{}}
	var own protocol.WindowInfo
	if i := slices.IndexFunc(snapshot.Windows, func(w protocol.WindowInfo) bool { return w.Mine }); i >= 0 {
		own = snapshot.Windows[i]
	}
	l.ActiveWorkspaceID, l.FocusedSessionID, l.CallerWindowID = orNull(own.Workspace), orNull(own.Tab), orNull(own.ID)

	var names []string
	known := args.Workspace == "all" || args.Workspace == "active"
	for _, in := range snapshot.Workspaces {
		at, window := inWorkspace{in.ID, in.Name}, own.ID
		for i, w := range snapshot.Windows {
			if w.Workspace == in.ID {
				l.Windows = append(l.Windows, listedWindow{ID: w.ID, inWorkspace: at, IsPrimary: i == 0, Focused: w.Focused, Mine: w.Mine})
				if own.Workspace != in.ID {
					window = w.ID
				}
			}
		}
		l.Workspaces = append(l.Workspaces, listedWorkspace{ID: in.ID, Name: in.Name, RootDir: in.Dir, Active: in.ID == own.Workspace})
		named := args.Workspace == string(in.ID) || strings.EqualFold(args.Workspace, in.Name)
		wanted := named || args.Workspace == "all" || (args.Workspace == "active" && in.ID == own.Workspace)
		names, known = append(names, in.Name), known || named
		l.addSessions(host.Host.Pane, in, orNull(window), wanted)
		if wanted {
			l.addGroups(in, orNull(window), layouts.Templates)
		}
	}
	if !known {
		return l, fmt.Errorf("no workspace is called %q; there is %s", args.Workspace, strings.Join(names, ", "))
	}
	return l, nil
}

func (l *listing) addSessions(caller workspace.PaneID, in protocol.WorkspaceInfo, window *workspace.WindowID, wanted bool) {
	for _, tab := range in.Tabs {
		for _, pane := range tab.Panes {
			session := listedSession{
				ID: protocol.Target(pane.ID), Name: tab.Name, Cwd: pane.Dir, condition: conditionOf(pane), Account: accountOf(pane),
				GroupID: orNull(tab.Group), inWorkspace: inWorkspace{in.ID, in.Name}, WindowID: window,
			}
			if pane.ID == tab.Main {
				session.ID, session.View = protocol.Target(tab.ID), viewOf(tab.View)
			}
			if pane.ID == caller {
				l.CallerSessionID, l.CallerGroupID = &session.ID, session.GroupID
			}
			if wanted {
				l.Sessions = append(l.Sessions, session)
			}
		}
	}
}

func (l *listing) addGroups(in protocol.WorkspaceInfo, window *workspace.WindowID, templates []protocol.Template) {
	at := inWorkspace{in.ID, in.Name}
	running := map[workspace.GroupID]string{}
	for _, group := range in.Groups {
		listed := listedGroup{
			ID: group.ID, Name: group.Name, Cwd: group.Dir, Color: orNull(group.Color), View: groupViewOf(protocol.ViewInfo{URL: group.Page, Title: group.PageTitle, Server: group.PageServer}),
			SessionIDs: []workspace.TabID{}, inWorkspace: at, WindowID: window, Terminals: []listedTerminal{},
		}
		for _, tab := range in.Tabs {
			if tab.Group == group.ID && tab.Terminal == "" {
				listed.SessionIDs = append(listed.SessionIDs, tab.ID)
				if running[group.ID] = "active-visible"; group.Collapsed {
					running[group.ID] = "active-hidden"
				}
			}
		}
		for _, saved := range group.Terminals {
			terminal := listedTerminal{ID: saved.ID, savedCommand: savedCommand{saved.Command, clave.ModePrefill}, Color: saved.Color, Icon: saved.Icon, ServerURL: orNull(saved.ServerURL), SessionID: orNull(saved.Tab)}
			if saved.Auto {
				terminal.CommandMode = clave.ModeAuto
			}
			listed.Terminals = append(listed.Terminals, terminal)
		}
		l.Groups = append(l.Groups, listed)
	}
	for _, t := range templates {
		if t.Workspace != in.ID {
			continue
		}
		listed := listedTemplate{
			ID: t.ID, Name: t.Group.Name, Cwd: t.Group.Cwd, Category: orNull(t.Group.Category), SourceFile: t.File,
			State: cmp.Or(running[t.Live], "idle"), ActiveGroupID: orNull(t.Live), inWorkspace: at, Sessions: []templateSession{}, Terminals: []savedCommand{},
		}
		for _, session := range t.Group.Sessions {
			listed.Sessions = append(listed.Sessions, templateSession{session.Name, session.Cwd, modeOf(session.Agent())})
		}
		for _, terminal := range t.Group.Terminals {
			listed.Terminals = append(listed.Terminals, savedCommand{terminal.CommandFor(runtime.GOOS), terminal.CommandMode})
		}
		l.PinnedGroups = append(l.PinnedGroups, listed)
	}
}
