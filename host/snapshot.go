package host

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"berth/protocol"
	"berth/term"
	"berth/workspace"
)

func (h *Host) list(c *caller, _ none) (snapshot protocol.Snapshot, _ error) {
	if c.self == nil { // Agents ask often, and what they look for is kept current.
		h.currentPanes()
	}
	h.locked(func() { snapshot = h.snapshotLocked(c) })
	return snapshot, nil
}

// currentPanes returns every pane, with its command and directory up to date.
func (h *Host) currentPanes() (panes []*livePane) {
	h.locked(func() {
		for _, w := range h.state.Workspaces {
			panes = append(panes, h.panesOfLocked(w.Tabs...)...)
		}
	})
	for _, p := range panes {
		p.Refresh()
	}
	return panes
}

// snapshotLocked shows a window only what it can have in view, and other callers everything.
func (h *Host) snapshotLocked(c *caller) protocol.Snapshot {
	snapshot := protocol.Snapshot{Workspaces: []protocol.WorkspaceInfo{}, Windows: []protocol.WindowInfo{}}
	workspaces := slices.DeleteFunc(slices.Clone(h.state.Workspaces), (*workspace.Workspace).Aside)
	if c.window != nil && c.window.solo != nil {
		workspaces = []*workspace.Workspace{c.window.workspace}
	} else if c.window != nil {
		workspaces, snapshot.Prompts = h.state.Shared(), h.promptsLocked()
		snapshot.Boards, snapshot.Away = h.boardsInfoLocked(c), c.window.away
		if tab := c.window.assistant; tab != nil {
			snapshot.Assistant = new(h.tabInfoLocked(c, tab))
		}
	}
	for _, w := range workspaces {
		snapshot.Workspaces = append(snapshot.Workspaces, h.workspaceInfoLocked(c, w))
	}
	for _, id := range slices.Sorted(maps.Keys(h.windows)) {
		w := h.windows[id]
		info := protocol.WindowInfo{ID: id, PID: w.launch.pid, Workspace: w.record.Workspace, Focused: w.focused, Mine: w == h.windowOfLocked(c)}
		if info.Tab, info.Panel, info.Keyed = idOf(w.tab), idOf(w.panel), idOf(w.keyedTab()); w.board != nil {
			info.Board = w.board.ID
		}
		snapshot.Windows = append(snapshot.Windows, info)
	}
	return snapshot
}

func idOf(tab *workspace.Tab) workspace.TabID {
	if tab == nil {
		return ""
	}
	return tab.ID
}

func (h *Host) workspaceInfoLocked(c *caller, w *workspace.Workspace) protocol.WorkspaceInfo {
	info := protocol.WorkspaceInfo{ID: w.ID, Name: w.Name, Dir: w.Dir, Tabs: []protocol.TabInfo{}}
	tabs := w.Tabs
	if c.window != nil {
		tabs = h.state.TabsIn(w)
	}
	for i, t := range tabs {
		tab := h.tabInfoLocked(c, t)
		tab.Repo = w.RepoOnly || i < len(tabs)-len(w.Tabs)
		info.Tabs = append(info.Tabs, tab)
	}
	for _, group := range w.Groups {
		info.Groups = append(info.Groups, h.groupInfoLocked(w, group))
	}
	if f := h.followed[w.ID]; f != nil {
		if info.LayoutsVersion = f.layoutsVersion; f.summary != nil {
			info.Git = &protocol.GitInfo{Summary: *f.summary, Repository: w.Repository, Checkout: f.checkout, Trunk: h.isTrunk(w.Repository), Version: f.diffVersion}
		}
	}
	info.OwnWorktree = w.Worktree != nil
	return info
}

func (h *Host) groupInfoLocked(w *workspace.Workspace, group *workspace.Group) protocol.GroupInfo {
	info := protocol.GroupInfo{ID: group.ID, Name: group.Name, Color: group.Color, Dir: group.Dir, Page: group.Page, PageTitle: group.PageTitle, PageServer: group.PageServer, Toolbar: group.Toolbar, Collapsed: group.Collapsed}
	for _, saved := range group.Terminals {
		terminal := protocol.TerminalInfo{Terminal: *saved}
		if tab := w.TabOf(saved.ID); tab != nil {
			terminal.Tab = tab.ID
		}
		if s := h.servers[saved.ID]; s != nil {
			terminal.Server = s.state
		}
		info.Terminals = append(info.Terminals, terminal)
	}
	if t, pinned := h.templateOfLocked(w, group); pinned {
		info.File, info.Template = t.file.Path, t.id()
		info.Unreviewed = !h.trustedLocked(t.file) && group.Source.Digest != string(t.file.Digest)
	}
	return info
}

func (h *Host) tabInfoLocked(c *caller, t *workspace.Tab) protocol.TabInfo {
	info := protocol.TabInfo{
		ID: t.ID, Name: h.tabNameLocked(t), Renamed: t.Name != "", Layout: t.Layout.Clone(), Focused: t.Focused(), Zoomed: t.Zoomed,
		Main: t.Main, Group: t.Group, Terminal: t.Terminal, IsTerminal: t.IsTerminal(),
		View: h.viewInfoLocked(t), SidePanel: h.sidePanelInfoLocked(t),
	}
	for _, p := range h.panesOfLocked(t) {
		pane := h.paneInfoLocked(p)
		if c.window != nil && p.content != nil {
			if p.content.describeLocked(&pane, true); t.Name == "" && p == h.namingPaneLocked(t) {
				info.Name = cmp.Or(pane.Title, info.Name)
			}
		}
		info.Panes = append(info.Panes, pane)
	}
	return info
}

// namingPaneLocked returns the focused pane, unless that is a page or document beside the tab's own.
func (h *Host) namingPaneLocked(t *workspace.Tab) *livePane {
	if t.Panes[0].Content != (workspace.Content{}) && t.Pane(t.Main) != nil {
		return h.panes[t.Main]
	}
	return h.panes[t.Focused()]
}

func (h *Host) tabNameLocked(t *workspace.Tab) string {
	focused := h.namingPaneLocked(t)
	if t.Name != "" || focused == nil {
		return t.Name
	}
	title := focused.Info().Title
	if focused.content != nil {
		title = focused.content.nameLocked()
	}
	if a := focused.agent; a != nil {
		// Agents lead with a spinner, which the tab's own mark stands for.
		title = strings.TrimLeftFunc(title, func(r rune) bool { return unicode.IsSymbol(r) || unicode.IsSpace(r) })
		if title == "" || title == filepath.Base(focused.Info().WorkDir) { // As Codex's is, before it has a topic.
			return a.Title
		}
		return title
	}
	return cmp.Or(title, focused.program)
}

// paneNameLocked names a pane by its tab.
func (h *Host) paneNameLocked(p *livePane) string {
	if _, tab := h.state.TabHolding(p.id); tab != nil {
		return h.tabNameLocked(tab)
	}
	return p.program
}

// whereaboutsLocked follows a pane's name where there are several workspaces, as agents in
// different worktrees tend to have the same name.
func (h *Host) whereaboutsLocked(in *workspace.Workspace) string {
	if in != nil && in.IsShared() && len(h.state.Shared()) > 1 {
		return " in " + in.Name
	}
	return ""
}

func (h *Host) paneInfoLocked(p *livePane) protocol.PaneInfo {
	now := p.Info()
	info := protocol.PaneInfo{
		ID:        p.id,
		PID:       p.PID(),
		Program:   p.program,
		Command:   now.Foreground,
		Title:     now.Title,
		Dir:       now.WorkDir,
		Size:      now.Size,
		State:     h.stateLocked(p),
		Agent:     p.agentInfoLocked(),
		ExitCode:  now.ExitCode,
		Failed:    now.LastCommandFailed,
		Attention: p.attention,
		Unstarted: p.unstarted,
		Stoppable: p.stop != nil && now.ExitCode == nil,
	}
	if p.content != nil {
		info.Kind = p.kind
		p.content.describeLocked(&info, false)
	} else if !p.isShell && now.ExitCode == nil {
		info.Command = cmp.Or(info.Command, p.program)
	}
	if now.Progress.State != term.ProgressNone {
		info.Progress = &now.Progress.Percent
	}
	if p.repository != "" {
		info.Devshell = protocol.Devshell{Repository: p.repository, Consent: h.devshellConsentLocked(p.repository)}
	}
	return info
}

func (h *Host) openSessionInfoLocked(at place) protocol.SessionInfo {
	return protocol.SessionInfo{ID: sessionID(at), Name: h.tabNameLocked(at.tab), Pane: h.paneInfoLocked(at.pane)}
}

// sessionInfoLocked also describes a pane that has closed or been restarted since it was found.
func (h *Host) sessionInfoLocked(at place) protocol.SessionInfo {
	if now, open := h.placeOfLocked(at.pane.id); open {
		return h.openSessionInfoLocked(now)
	}
	return protocol.SessionInfo{ID: sessionID(at), Name: cmp.Or(at.tab.Name, at.pane.program), Pane: h.paneInfoLocked(at.pane)}
}
