package ui

import (
	"maps"
	"runtime"

	"berth/config"
	"berth/config/keys"
	"berth/protocol"
	"berth/term"
	"berth/ui/link"
	"berth/ui/panes"
	"berth/workspace"
)

// reach says when an action makes sense.
type reach int

const (
	// withHost needs a full window that is attached.
	withHost reach = iota
	withTab
	// withPane, withTerminal and always also hold in a `berth -e` window.
	withPane
	// withTerminal leaves the action to the content of a pane that is not a terminal.
	withTerminal
	always
)

// action is what a key, a palette entry or a button does.
type action struct {
	run   func()
	reach reach
	// repeats lets a held key go on acting.
	repeats bool
	// local is painted without waiting for the host.
	local bool
	// editsText leaves the key to a text field that has the keyboard.
	editsText bool
	// yields says when the program should get the key instead.
	yields func(term.Key) bool
}

// doing returns what an action does now, or nil if it makes no sense.
func (w *window) doing(name keys.Action) func() {
	if run, own := w.boards.doing(name); own {
		return run
	}
	a, known := w.actions[name]
	pane := w.focused()
	var possible bool
	switch {
	case a.reach == always:
		possible = true
	case !w.attached:
	case (!known || a.reach == withTerminal) && pane != nil && pane.Content() != nil:
		return pane.Content().Action(name)
	case a.reach == withPane || a.reach == withTerminal:
		possible = pane != nil
	default:
		possible = !w.solo() && (a.reach == withHost || (w.tab != nil && w.changes == nil && !w.boards.up()))
	}
	if !possible {
		return nil
	}
	return a.run
}

func (w *window) offered(name keys.Action) bool { return w.doing(name) != nil }

// Do runs an action, if it makes sense now.
func (w *window) Do(name keys.Action) {
	if run := w.doing(name); run != nil {
		run()
	}
}

// posting returns a function that sends a command to the host.
func posting[Args, Result any](w *window, command protocol.Command[Args, Result], args Args) func() {
	return func() { command.Post(w.Client(), args) }
}

func (w *window) newActions() map[keys.Action]action {
	var none protocol.None
	onPane := func(act func(*panes.Pane)) func() { return func() { act(w.focused()) } }
	fullScreen := func(term.Key) bool { return w.focused().Frame().FullScreen }
	split := func(axis workspace.Axis) action {
		return action{run: posting(w, protocol.Split, protocol.SplitArgs{Axis: axis, Focus: true})}
	}
	focus := func(direction workspace.Direction) action {
		return action{reach: withTab, run: posting(w, protocol.MoveFocus, protocol.MoveFocusArgs{Direction: direction})}
	}
	scroll := func(unit term.ScrollUnit, amount int) action {
		run := posting(w, protocol.Scroll, protocol.For[term.Scrolling]{Value: term.Scrolling{Unit: unit, Amount: amount}})
		return action{reach: withTerminal, repeats: true, editsText: unit == term.ScrollTop || unit == term.ScrollBottom, yields: fullScreen, run: run}
	}
	font := func(size func(float32) float32) action {
		return action{reach: always, repeats: true, run: func() {
			save(w, config.FontSizeSetting, min(max(size(w.settings.Terminal.FontSize), config.MinFontSize), config.MaxFontSize))
		}}
	}
	zoom := func(percent func(int) int) action {
		return action{run: func() {
			save(w, config.ZoomSetting, min(max(percent(w.settings.Appearance.Zoom), config.MinZoom), config.MaxZoom))
		}}
	}
	defaults := config.Defaults()

	actions := map[keys.Action]action{
		keys.NewTab:       {run: posting(w, protocol.OpenTab, protocol.OpenTabArgs{Focus: true})},
		keys.CloseTab:     {reach: withTab, run: func() { w.CloseTab("") }},
		keys.RenameTab:    {reach: withTab, run: func() { w.RenameTab(w.keyedArea().Tab()) }},
		keys.NextTab:      {repeats: true, run: posting(w, protocol.StepTab, 1)},
		keys.PreviousTab:  {repeats: true, run: posting(w, protocol.StepTab, -1)},
		keys.LastUsedTab:  {run: posting(w, protocol.ShowLastTab, none)},
		keys.ReopenTab:    {run: posting(w, protocol.ReopenTab, none)},
		keys.MoveTabLeft:  {reach: withTab, repeats: true, run: posting(w, protocol.MoveTab, protocol.MoveTabArgs{Step: -1})},
		keys.MoveTabRight: {reach: withTab, repeats: true, run: posting(w, protocol.MoveTab, protocol.MoveTabArgs{Step: 1})},

		keys.SplitRight:    split(workspace.SideBySide),
		keys.SplitDown:     split(workspace.Stacked),
		keys.ClosePane:     {reach: withPane, run: func() { w.ClosePane("") }},
		keys.ZoomPane:      {reach: withTab, run: posting(w, protocol.Zoom, "")},
		keys.EqualizePanes: {reach: withTab, run: posting(w, protocol.Equalize, "")},
		keys.FocusLeft:     focus(workspace.Left),
		keys.FocusRight:    focus(workspace.Right),
		keys.FocusUp:       focus(workspace.Up),
		keys.FocusDown:     focus(workspace.Down),
		keys.NextPane:      focus(workspace.Next),

		keys.Copy: {
			reach: withTerminal, editsText: true, run: posting(w, protocol.Copy, protocol.For[protocol.CopyTo]{Value: protocol.ToClipboard}),
			yields: func(term.Key) bool { return !w.focused().Frame().Selected },
		},
		keys.Paste:     {reach: withTerminal, editsText: true, run: w.paste},
		keys.SelectAll: {reach: withTerminal, editsText: true, run: posting(w, protocol.SelectAll, protocol.For[protocol.None]{})},
		keys.Search: {
			reach: withTerminal, run: onPane((*panes.Pane).OpenSearch),
			yields: func(key term.Key) bool { return key.Mods == term.Ctrl && fullScreen(key) },
		},
		keys.SearchAlways:   {reach: withTerminal, run: onPane((*panes.Pane).OpenSearch)},
		keys.ScrollPageUp:   scroll(term.ScrollPages, -1),
		keys.ScrollPageDown: scroll(term.ScrollPages, 1),
		keys.ScrollTop:      scroll(term.ScrollTop, 0),
		keys.ScrollBottom:   scroll(term.ScrollBottom, 0),
		keys.PreviousPrompt: scroll(term.ScrollPrompts, -1),
		keys.NextPrompt:     scroll(term.ScrollPrompts, 1),
		keys.ClearHistory:   {reach: withTerminal, run: posting(w, protocol.ClearHistory, "")},
		keys.ResetTerminal:  {reach: withTerminal, run: posting(w, protocol.ResetTerminal, "")},

		keys.FontLarger:  font(func(size float32) float32 { return size + 1 }),
		keys.FontSmaller: font(func(size float32) float32 { return size - 1 }),
		keys.FontReset:   font(func(float32) float32 { return defaults.Terminal.FontSize }),
		keys.ZoomIn:      zoom(func(percent int) int { return percent + 10 }),
		keys.ZoomOut:     zoom(func(percent int) int { return percent - 10 }),
		keys.ZoomReset:   zoom(func(int) int { return defaults.Appearance.Zoom }),

		keys.Palette:        {reach: always, local: true, run: w.showPalette},
		keys.Settings:       {reach: always, run: w.showSettings},
		keys.OpenConfigFile: {reach: always, run: w.openConfigFile},
		keys.ToggleSidebar:  {run: w.toggleSidebar},

		keys.AddWorkspace:      {local: true, run: w.pickFolder},
		keys.RenameWorkspace:   {run: w.onWorkspace(w.RenameWorkspace)},
		keys.RemoveWorkspace:   {run: w.onWorkspace(w.removeWorkspace)},
		keys.NextWorkspace:     {run: posting(w, protocol.StepWorkspace, 1)},
		keys.PreviousWorkspace: {run: posting(w, protocol.StepWorkspace, -1)},
		keys.ToggleNix:         {reach: withTab, run: w.toggleDevshell},

		keys.NewWorktree: {run: w.onRepository(w.newWorktree)},
		keys.ShowChanges: {run: w.onRepository(w.toggleChanges)},
		keys.ToggleTrunk: {run: w.onRepository(w.toggleTrunk)},

		keys.LaunchTemplate: {local: true, run: func() { w.pickTemplate("Launch a template", w.launchAgain) }},
		keys.NewGroup:       {reach: withTab, run: func() { w.newGroup(*w.tab) }},
		keys.SaveGroup:      {reach: withTab, run: w.onGroup(w.saveGroup)},
		keys.MakeMyCopy: {run: func() {
			w.pickTemplate("Make my copy of the file with", func(t protocol.Template) { w.makeMyCopy(t.ID) })
		}},
		keys.ChooseProfile: {run: w.onWorkspace(w.chooseProfile)},

		keys.NewAgent:      {local: true, run: func() { w.pickAgent("") }},
		keys.NewAgentWith:  {run: func() { w.showAgentForm("") }},
		keys.NextWaiting:   {run: w.nextWaiting},
		keys.ResumeAgent:   {reach: withTab, run: w.onAgent(w.ResumeAgent)},
		keys.ResumeAll:     {run: posting(w, protocol.ResumeAll, none)},
		keys.SwitchAccount: {reach: withTab, run: w.onAgent(w.pickAccount)},
		keys.AgentLog:      {run: w.showAgentLog},
		keys.Recover:       {run: w.recoverTabs},

		keys.TerminalPanel: {reach: withTab, run: posting(w, protocol.TogglePanel, none)},
		keys.Assistant:     {run: posting(w, protocol.ToggleAssistant, none)},

		keys.NewWindow:    {run: posting(w, protocol.OpenWindow, "")},
		keys.CloseWindow:  {reach: always, run: func() { go w.close() }},
		keys.ReloadWindow: {run: func() { link.Ask(w.link, protocol.ReloadWindow, none, func(protocol.None) { w.quit(0) }) }},
		keys.Quit:         {run: w.quitEverything},
	}
	for _, more := range []map[keys.Action]action{w.chatActions(), w.webActions(), w.documentActions(), w.boardActions(), w.remoteActions()} {
		maps.Copy(actions, more)
	}
	for _, name := range keys.Actions() {
		if number, isTab := keys.TabNumber(name); isTab {
			actions[name] = action{run: posting(w, protocol.ShowTabNumber, number)}
		}
	}
	if runtime.GOOS == "darwin" {
		actions[keys.InstallCommand] = action{reach: always, run: w.installCommand}
	}
	return actions
}

// ShowTab implements nav.Window.
func (w *window) ShowTab(target protocol.Target) {
	w.closeChanges()
	protocol.Focus.Post(w.Client(), target)
}

func (w *window) onWorkspace(act func(protocol.WorkspaceInfo)) func() {
	return func() {
		if w.workspace != nil {
			act(*w.workspace)
		}
	}
}

func (w *window) toggleSidebar() {
	w.shape.SidebarHidden = !w.shape.SidebarHidden
	w.root.Refresh()
	w.saveShape()
}
