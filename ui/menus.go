package ui

import (
	"fyne.io/fyne/v2"

	"berth/config/keys"
	"berth/protocol"
	"berth/ui/kit"
	"berth/ui/link"
	"berth/ui/nav"
	"berth/ui/settings"
)

// option is an action as a line of a menu or of the palette.
func (w *window) option(name keys.Action) kit.Option {
	return kit.Option{
		Item: kit.Item{Title: name.Title(), Trailing: w.settings.Keys.Label(name), Disabled: !w.offered(name)},
		Run:  func() { w.Do(name) },
	}
}

func named(title string, run func()) kit.Option {
	return kit.Option{Item: kit.Item{Title: title}, Run: run}
}

func ruled(option kit.Option) kit.Option {
	option.RuleAbove = true
	return option
}

func (w *window) showPalette() {
	var options []kit.Option
	for _, in := range w.snapshot.Workspaces {
		if w.solo() {
			break
		}
		for _, tab := range in.Tabs {
			if tab.Repo && (w.workspace == nil || in.ID != w.workspace.ID) {
				continue
			}
			item := nav.TabItem(tab)
			item.Trailing = nav.OnItsHost(in.Name, in.ID)
			options = append(options, kit.Option{Item: item, Run: func() { w.ShowTab(protocol.Target(tab.ID)) }})
		}
		if len(w.snapshot.Workspaces) > 1 {
			item := kit.Item{Icon: kit.IconFolder, IconTone: kit.Muted, Title: nav.OnItsHost(in.Name, in.ID), Trailing: "Workspace"}
			options = append(options, kit.Option{Item: item, Run: posting(w, protocol.ShowWorkspace, protocol.WorkspaceTarget(in.ID))})
		}
	}
	for _, option := range w.templateOptions(w.layouts.Templates, w.launchAgain) {
		if option.Trailing = "Template"; !option.Heading {
			options = append(options, option)
		}
	}
	firstCommand := len(options)
	options = append(options, w.boards.options()...)
	for _, name := range keys.Actions() {
		if w.offered(name) && name != keys.Palette {
			option := w.option(name)
			option.Icon, option.IconTone, option.RuleAbove = kit.IconChevron, kit.Muted, firstCommand > 0 && len(options) == firstCommand
			options = append(options, option)
		}
	}
	kit.ShowPicker(w.Canvas(), "Search commands and tabs", "", kit.Fuzzy(options))
}

// ShowPaneMenu implements panes.Window.
func (w *window) ShowPaneMenu(at fyne.Position) {
	copying := w.option(keys.Copy)
	copying.Disabled = !w.paneAt(at).Frame().Selected
	options := []kit.Option{copying, w.option(keys.Paste), w.option(keys.SelectAll), w.option(keys.Search)}
	if !w.solo() {
		options = append(options, ruled(w.option(keys.SplitRight)), w.option(keys.SplitDown), w.option(keys.ZoomPane))
	}
	options = append(options, ruled(w.option(keys.ClearHistory)), w.option(keys.ResetTerminal), w.option(keys.ClosePane))
	kit.ShowMenu(w.Canvas(), at, options...)
}

// ShowTabMenu implements nav.Window.
func (w *window) ShowTabMenu(tab protocol.TabInfo, at fyne.Position) {
	target := protocol.Target(tab.ID)
	showing := func(name keys.Action) kit.Option {
		return named(name.Title(), func() {
			w.ShowTab(target)
			w.Do(name)
		})
	}
	options := []kit.Option{
		named(keys.RenameTab.Title(), func() { w.RenameTab(tab) }),
		{Item: kit.Item{Title: "Copy tab id"}, Run: func() { w.app.Clipboard().SetContent(string(protocol.OwnID(tab.ID))) }},
		named(keys.NewGroup.Title(), func() { w.newGroup(tab) }),
	}
	if pane := tab.Pane(tab.Main); pane.Agent != nil && pane.Agent.ByHand {
		options = append(options, ruled(named("Reconnect with Berth's tools…", func() { w.ResumeAgent(pane) })))
	} else if pane.Agent != nil && pane.ExitCode != nil {
		options = append(options, ruled(named("Resume", func() { w.ResumeAgent(pane) })))
	} else if pane.Agent != nil && pane.Agent.AccountLabel != "" {
		options = append(options, ruled(named("Switch account…", func() { w.pickAccount(pane) })))
	}
	if tab.Pane(tab.Main).Stoppable {
		options = append(options, ruled(named("Stop", posting(w, protocol.StopCommand, protocol.Target(tab.Main)))))
	}
	options = append(options,
		ruled(showing(keys.SplitRight)), showing(keys.SplitDown),
		ruled(w.option(keys.NewTab)), w.option(keys.ReopenTab),
		named(keys.CloseTab.Title(), func() { w.CloseTab(tab.ID) }))
	kit.ShowMenu(w.Canvas(), at, options...)
}

// ShowWorkspaceMenu implements nav.Window.
func (w *window) ShowWorkspaceMenu(in protocol.WorkspaceInfo, at fyne.Position) {
	here := protocol.Placement{Workspace: protocol.WorkspaceTarget(in.ID)}
	options := []kit.Option{named(keys.NewTab.Title(), posting(w, protocol.OpenTab, protocol.OpenTabArgs{Placement: here, Focus: true}))}
	if in.Git != nil {
		options = append(options, named(keys.NewWorktree.Title(), func() { w.newWorktree(in) }), named(keys.ToggleTrunk.Title(), func() { w.toggleTrunk(in) }))
	}
	kit.ShowMenu(w.Canvas(), at, append(options,
		ruled(named(keys.RenameWorkspace.Title(), func() { w.RenameWorkspace(in) })),
		named(keys.RemoveWorkspace.Title(), func() { w.removeWorkspace(in) }))...)
}

// ShowNewTabMenu implements nav.Window.
func (w *window) ShowNewTabMenu(at fyne.Position) {
	link.Ask(w.link, protocol.Shells, protocol.None{}, func(shells []string) {
		options := []kit.Option{w.option(keys.NewTab), w.option(keys.NewAgent), w.option(keys.NewChat), w.option(keys.NewPage), w.option(keys.LaunchTemplate)}
		for i, name := range shells {
			item := kit.Item{Title: name, RuleAbove: i == 0}
			options = append(options, kit.Option{Item: item, Run: posting(w, protocol.OpenTab, protocol.OpenTabArgs{Program: protocol.Program{Shell: name}, Focus: true})})
		}
		kit.ShowMenu(w.Canvas(), at, options...)
	})
}

func (w *window) showSettings() {
	if w.settingsWindow == nil {
		w.settingsWindow = settings.Open(w.app, settings.Owner{
			File:     w.file,
			Link:     func() *link.Link { return w.link.Local() },
			OpenFile: w.openConfigFile,
			Closed:   func() { w.settingsWindow = nil },
		})
	}
	w.settingsWindow.Raise()
}
