package nav

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"berth/config/keys"
	"berth/protocol"
	"berth/ui/kit"
	"berth/workspace"
)

// SidebarWidth is the sidebar's width before zoom.
const SidebarWidth = 260

const (
	indent = 10
	// mostWaitingRows is how much of the sidebar the waiting list takes before it scrolls.
	mostWaitingRows = 8
)

// IconServer stands for a remote host, and iconScreen for this machine.
const (
	IconServer kit.Icon = "M3 2.5h10a.5.5 0 0 1 .5.5v4h-11v-4a.5.5 0 0 1 .5-.5zM2.5 9h11v4a.5.5 0 0 1-.5.5h-10a.5.5 0 0 1-.5-.5zM5 4.75h0.2M5 11.25h0.2"
	iconScreen kit.Icon = "M3.5 3.5h9v7h-9zM1.5 12.5h13"
)

// SidebarWindow is what the sidebar needs of the window around it.
type SidebarWindow interface {
	Window
	ShowMachine(protocol.RemoteInfo)
	ShowMachineMenu(machine protocol.RemoteInfo, at fyne.Position)
}

// Sidebar lists the workspaces, the groups and tabs of the one in view, and below them what waits
// for the person, where it moves no tab from under the pointer.
type Sidebar struct {
	kit.Drawing
	window        SidebarWindow
	open, waiting *rows
}

// NewSidebar returns an empty sidebar.
func NewSidebar(window SidebarWindow) *Sidebar {
	s := &Sidebar{window: window, open: newRows(kit.NewList(), window), waiting: newRows(kit.NewList(), window)}
	small := kit.Face{Tone: kit.Muted, Small: true}
	title, waitingTitle, spacer := kit.NewLabel("Workspaces", small), kit.NewLabel("Waiting for you", small), kit.Spacer()
	header := kit.Line(0, title, title, actionButton(window, IconServer, keys.ConnectRemote), actionButton(window, kit.IconLayout, keys.LaunchTemplate), actionButton(window, kit.IconPlus, keys.AddWorkspace))
	agent := actionButton(window, kit.IconAgent, keys.NewAgent)
	agent.Text = "New agent"
	footer := kit.Line(0, spacer, agent, spacer, actionButton(window, kit.IconSearch, keys.Palette), actionButton(window, kit.IconSliders, keys.Settings))
	surface, edge, rule := kit.NewBox(), kit.NewBox(), kit.Rule()
	s.Init(s, nil, func(room fyne.Size) {
		bar, margin := kit.Px(BarHeight), kit.Px(6)
		width, bottom := room.Width-2*margin-1, room.Height-bar
		surface.Fill(kit.Sidebar).At(0, 0, room.Width-1, room.Height)
		edge.Fill(kit.Hairline).At(room.Width-1, 0, 1, room.Height)
		kit.Place(header, kit.Px(15), 0, room.Width-kit.Px(15)-margin-1, bar-1)
		kit.Place(footer, margin+1, bottom, width-1, bar)
		s.Objects = []fyne.CanvasObject{surface.Rectangle, edge.Rectangle, header, s.open.list, footer}
		if count := len(s.waiting.all); count > 0 {
			height := min(float32(min(count, mostWaitingRows))*kit.Px(kit.ItemHeight), room.Height/3)
			kit.Place(s.waiting.list, margin, bottom-height, width, height)
			bottom -= height + kit.Px(kit.ItemHeight)
			kit.Place(waitingTitle, kit.Px(15), bottom+kit.Px(2), width, kit.Px(kit.ItemHeight))
			kit.Place(rule, 0, bottom, room.Width-1, 1)
			s.Objects = append(s.Objects, rule, waitingTitle, s.waiting.list)
		}
		kit.Place(s.open.list, margin, bar, width, bottom-bar)
	})
	return s
}

// Present lists what is open, with a window's workspace and tab picked out.
func (s *Sidebar) Present(snapshot *protocol.Snapshot, shown *protocol.WorkspaceInfo, active *protocol.TabInfo, templates []protocol.Template) {
	var open, waiting []row
	for _, machine := range slices.Concat([]protocol.RemoteInfo{{}}, snapshot.Remotes) {
		if len(snapshot.Remotes) > 0 {
			open = append(open, s.machineRow(machine))
		}
		for i := range snapshot.Workspaces {
			if in := &snapshot.Workspaces[i]; protocol.HostOf(in.ID) == machine.Host {
				open = append(open, s.workspaceRows(in, in == shown, active)...)
				if in == shown && len(in.Groups) == 0 && len(templates) > 0 {
					open = append(open, s.templatesRow(templates))
				}
			}
		}
	}
	for _, w := range WaitingIn(snapshot) {
		// The question gets a row of its own, as it rarely fits beside the name.
		attend := func() { s.window.Attend(w) }
		question := kit.Item{Title: w.Detail, Indent: 23, Quiet: true}
		name := w.Item
		if len(w.Detail) <= len("exited 127") {
			waiting = append(waiting, row{Item: name, press: attend})
			continue
		}
		name.Detail = ""
		waiting = append(waiting, row{Item: name, press: attend}, row{Item: question, press: attend})
	}
	resized := len(waiting) != len(s.waiting.all)
	s.waiting.present(waiting)
	s.open.present(open)
	if resized {
		s.Refresh()
		kit.Repaint(s)
	}
}

// MachineItem is a host and how its link is doing. The local one has no name.
func MachineItem(machine protocol.RemoteInfo) kit.Item {
	item := kit.Item{Icon: IconServer, IconTone: kit.Muted, Title: machine.Host, Trailing: string(machine.State)}
	switch {
	case machine.Host == "":
		item.Icon, item.Title = iconScreen, "This machine"
	case machine.Question != nil:
		item.Icon, item.IconTone, item.Trailing = kit.IconShield, kit.Warning, "ssh asks"
	case machine.State == protocol.LinkLost:
		item.Icon, item.IconTone = kit.IconAlert, kit.Warning
	case machine.State == protocol.LinkStopped:
		item.Icon, item.IconTone = kit.IconFailed, kit.Danger
	case machine.State == protocol.LinkUp:
		item.Trailing = ""
	}
	return item
}

func (s *Sidebar) machineRow(machine protocol.RemoteInfo) row {
	r := row{Item: MachineItem(machine), press: func() { s.window.ShowMachine(machine) }}
	r.Quiet, r.RuleAbove = true, machine.Host != ""
	r.menu = func(at fyne.Position) { s.window.ShowMachineMenu(machine, at) }
	return r
}

func (s *Sidebar) workspaceRows(in *protocol.WorkspaceInfo, shown bool, active *protocol.TabInfo) []row {
	all := []row{s.workspaceRow(in, shown)}
	if !shown {
		return all
	}
	if in.Git != nil {
		all = append(all, s.changesRow(in, active == nil && len(in.Tabs) > 0, all[0].below))
	}
	all = append(all, s.tabRows(in, protocol.GroupInfo{}, active)...)
	for _, group := range in.Groups {
		all = append(all, s.groupRows(in, group, active)...)
	}
	return all
}

// templatesRow says that a workspace has layouts, until it has a group.
func (s *Sidebar) templatesRow(templates []protocol.Template) row {
	item := kit.Item{Icon: kit.IconLayout, IconTone: kit.Muted, Title: templates[0].Group.Name, Trailing: "launch", Indent: indent, Quiet: true}
	if len(templates) > 1 {
		item.Title = fmt.Sprintf("%d templates", len(templates))
	}
	return row{Item: item, press: func() { s.window.Do(keys.LaunchTemplate) }}
}

// OnItsHost adds the name of a remote id's host to text.
func OnItsHost[ID ~string](text string, id ID) string {
	if host := protocol.HostOf(id); host != "" {
		return text + " on " + host
	}
	return text
}

func lineCounts(git *protocol.GitInfo) string {
	if git == nil || git.Changed == 0 {
		return ""
	}
	return fmt.Sprintf("+%d −%d", git.Added, git.Removed)
}

// workspaceRow gives a hidden workspace the mark of its most urgent agent and their count, or else its running command.
func (s *Sidebar) workspaceRow(in *protocol.WorkspaceInfo, shown bool) row {
	w := s.window
	here := protocol.Placement{Workspace: protocol.WorkspaceTarget(in.ID)}
	r := row{
		Item:        kit.Item{Icon: kit.IconFolder, IconTone: kit.Muted, Title: in.Name, Heading: true, Quiet: !shown, Button: kit.IconPlus},
		press:       func() { protocol.ShowWorkspace.Post(w.Client(), here.Workspace) },
		doublePress: func() { w.RenameWorkspace(*in) },
		button:      func() { protocol.OpenTab.Post(w.Client(), protocol.OpenTabArgs{Placement: here, Focus: true}) },
		menu:        func(at fyne.Position) { w.ShowWorkspaceMenu(*in, at) },
		below:       protocol.MoveTabArgs{Placement: here},
	}
	if in.OwnWorktree {
		r.Icon = kit.IconBranch
	}
	if shown {
		r.IconTone, r.below = kit.Accent, firstOf(in, "", r.below)
		return r
	}
	if r.Trailing = lineCounts(in.Git); in.Git != nil && in.Git.Branch != in.Name {
		r.Detail = in.Git.Branch
	}
	var most mark
	var count int
	for _, tab := range in.Tabs {
		for _, pane := range tab.Panes {
			m := markOf(pane)
			if m.icon == kit.IconRunning {
				r.Detail = m.detail
			}
			if m.urgency > most.urgency {
				most, count = m, 1
			} else if m.urgency == most.urgency {
				count++
			}
		}
	}
	if most.urgency >= markOf(protocol.PaneInfo{State: protocol.StateWorking}).urgency {
		r.Icon, r.IconTone, r.Detail = most.icon, most.tone, strings.TrimSpace(strconv.Itoa(count)+" "+most.detail)
	}
	return r
}

// firstOf is a move to before a group's first tab, or else empty.
func firstOf(in *protocol.WorkspaceInfo, group workspace.GroupID, empty protocol.MoveTabArgs) protocol.MoveTabArgs {
	for _, tab := range in.Tabs {
		if tab.Group == group && !tab.Repo {
			return protocol.MoveTabArgs{To: tab.ID}
		}
	}
	return empty
}

func (s *Sidebar) changesRow(in *protocol.WorkspaceInfo, selected bool, below protocol.MoveTabArgs) row {
	item := kit.Item{Icon: kit.IconDiff, IconTone: kit.Muted, Title: in.Git.Branch, Trailing: cmp.Or(lineCounts(in.Git), "no changes"), Indent: indent, Quiet: true, Selected: selected}
	return row{Item: item, below: below, press: func() { s.window.Do(keys.ShowChanges) }}
}

func (s *Sidebar) tabRows(in *protocol.WorkspaceInfo, group protocol.GroupInfo, active *protocol.TabInfo) (all []row) {
	for i := range in.Tabs {
		tab := &in.Tabs[i]
		if tab.Group != group.ID {
			continue
		}
		r := s.open.tabRow(tab, active)
		if r.Indent = indent; group.ID != "" {
			r.Indent += indent
		}
		if len(tab.Panes) > 1 {
			r.Trailing = fmt.Sprintf("%d panes", len(tab.Panes))
		}
		if !group.Collapsed || r.Selected {
			all = append(all, r)
		}
	}
	return all
}

func (s *Sidebar) groupRows(in *protocol.WorkspaceInfo, group protocol.GroupInfo, active *protocol.TabInfo) []row {
	w, target := s.window, protocol.GroupTarget(group.ID)
	tabs := s.tabRows(in, group, active)
	if group.Toolbar && len(tabs) == 0 && !group.Collapsed {
		return nil
	}
	atEnd := protocol.MoveTabArgs{Group: target}
	heading := row{
		Item: kit.Item{Icon: kit.IconDown, IconTone: kit.Muted, Tint: Tint(group.Color), Picture: w.Logo(group.Template), Title: group.Name, Indent: indent, Button: kit.IconPlus},
		press: func() {
			protocol.EditGroup.Post(w.Client(), protocol.EditGroupArgs{Group: target, Collapsed: new(!group.Collapsed)})
		},
		button: func() { w.AddToGroup(group.ID) },
		menu:   func(at fyne.Position) { w.ShowGroupMenu(group, at) },
		below:  firstOf(in, group.ID, atEnd),
	}
	if group.Collapsed {
		heading.Icon = kit.IconChevron
		heading.Trailing = strconv.Itoa(len(s.tabRows(in, protocol.GroupInfo{ID: group.ID}, nil)))
	}
	all := append([]row{heading}, tabs...)
	for _, saved := range group.Terminals {
		ref := protocol.TerminalRef{Group: group.ID, Terminal: saved.ID}
		if saved.Tab == "" && !group.Collapsed && !group.Toolbar {
			all = append(all, row{
				Item:  kit.Item{Icon: kit.ClaveIcon(saved.Icon), IconTone: kit.Muted, Tint: Tint(saved.Color), Title: cmp.Or(strings.Join(strings.Fields(saved.Command), " "), "Shell"), Trailing: "start", Indent: 2 * indent, Quiet: true},
				press: func() { protocol.RunTerminal.Post(w.Client(), protocol.RunTerminalArgs{TerminalRef: ref}) },
				menu:  func(at fyne.Position) { w.ShowTerminalMenu(ref, at) },
				below: atEnd,
			})
		}
	}
	if group.Page != "" && !group.Collapsed {
		_, address, _ := strings.Cut(group.Page, "://")
		all = append(all, row{
			Item:  kit.Item{Icon: kit.IconGlobe, IconTone: kit.Muted, Title: address, Trailing: "open", Indent: 2 * indent, Quiet: true},
			press: func() { protocol.ShowGroupPage.Post(w.Client(), target) },
			below: atEnd,
		})
	}
	for i := range all {
		all[i].Stripe = heading.Tint
	}
	return all
}
