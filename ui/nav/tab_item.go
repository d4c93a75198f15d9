// Package nav is how a person gets around: the sidebar and the tab strip.
package nav

import (
	"cmp"
	"fmt"
	"image/color"
	"strings"

	"fyne.io/fyne/v2"

	"berth/config/keys"
	"berth/protocol"
	"berth/ui/kit"
	"berth/workspace"
	"berth/workspace/clave"
)

// Window is what the sidebar and tab strip need of the window around them.
type Window interface {
	Client() *protocol.Client
	Do(keys.Action)
	ShowTab(protocol.Target)
	CloseTab(workspace.TabID)
	RenameTab(protocol.TabInfo)
	RenameWorkspace(protocol.WorkspaceInfo)
	ShowTabMenu(tab protocol.TabInfo, at fyne.Position)
	ShowWorkspaceMenu(in protocol.WorkspaceInfo, at fyne.Position)
	ShowGroupMenu(group protocol.GroupInfo, at fyne.Position)
	ShowTerminalMenu(terminal protocol.TerminalRef, at fyne.Position)
	ShowNewTabMenu(at fyne.Position)
	AddToGroup(workspace.GroupID)
	// Logo returns a template's logo, or nil.
	Logo(protocol.TemplateID) fyne.Resource
	PressToolbar(template protocol.Template, terminal int, showTab bool)
	Attend(Waiting)
}

// Tint returns a colour as a .clave file writes it, or zero.
func Tint(name string) color.NRGBA {
	rgb, _ := clave.Color(name).RGB()
	return rgb
}

// mark is a pane's state as a shape and a colour. The highest urgency stands for its tab.
type mark struct {
	urgency int
	icon    kit.Icon
	tone    kit.Tone
	detail  string
}

func markOf(pane protocol.PaneInfo) mark {
	running := pane.Command
	if pane.Progress != nil {
		running = fmt.Sprintf("%d%% %s", *pane.Progress, running)
	}
	agent := pane.Agent
	if agent != nil {
		running = cmp.Or(string(pane.State), "starting")
	}
	seen := agent != nil && !agent.Waiting
	switch {
	case agent != nil && agent.Dormant:
		return mark{1, kit.IconPaused, kit.Muted, "not resumed"}
	case pane.State == protocol.StateBlocked:
		return mark{8, kit.IconAlert, kit.Warning, running}
	case pane.ExitCode != nil && *pane.ExitCode != 0:
		return mark{7, kit.IconFailed, kit.Danger, fmt.Sprintf("exited %d", *pane.ExitCode)}
	case pane.State == protocol.StateError:
		return mark{7, kit.IconFailed, kit.Danger, running}
	case pane.Attention:
		return mark{6, kit.IconBell, kit.Warning, running}
	case pane.State == protocol.StateDone && !seen:
		return mark{5, kit.IconDone, kit.Accent, running}
	case pane.State == protocol.StateWorking:
		return mark{4, kit.IconWorking, kit.Accent, running}
	case agent != nil && pane.ExitCode == nil:
		return mark{3, kit.IconAgent, kit.Muted, strings.Replace(running, string(protocol.StateDone), string(protocol.StateIdle), 1)}
	case running != "" && pane.ExitCode == nil:
		return mark{3, kit.IconRunning, kit.Accent, running}
	case pane.Failed:
		return mark{2, kit.IconFailed, kit.Danger, "failed"}
	case pane.ExitCode != nil:
		return mark{1, kit.IconExited, kit.Muted, "exited"}
	}
	switch pane.Kind {
	case workspace.KindPage:
		return mark{0, kit.IconGlobe, kit.Muted, ""}
	case workspace.KindFile, workspace.KindDocument, workspace.KindPad:
		return mark{0, kit.IconDocument, kit.Muted, ""}
	}
	return mark{0, kit.IconPrompt, kit.Muted, ""}
}

// TabItem describes a tab by its most urgent pane, or the focused one among equals.
func TabItem(tab protocol.TabInfo) kit.Item {
	most := markOf(tab.Pane(tab.Focused))
	for _, pane := range tab.Panes {
		if m := markOf(pane); m.urgency > most.urgency {
			most = m
		}
	}
	item := kit.Item{Icon: most.icon, IconTone: most.tone, Title: tab.Name}
	if tab.Repo && most.urgency == 0 {
		item.Icon = kit.IconBranch
	}
	if !strings.HasPrefix(tab.Name, most.detail) {
		item.Detail = most.detail
	}
	return item
}
