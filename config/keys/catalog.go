package keys

import "strings"

// entry declares an action. Chords are separated by spaces, and the first is
// the one that menus show. An empty windows column means the same as linux.
type entry struct {
	action              Action
	title               string
	linux, mac, windows string
}

// catalog is in display order.
//
// Pane focus has a second set of chords on Linux because GNOME takes
// Ctrl+Alt+arrows. Windows takes Ctrl+Shift+0 for input languages, and
// PowerShell selects words with Ctrl+Shift+arrows. "plus" serves layouts on
// which "=" needs Shift.
var catalog = []struct {
	section string
	entries []entry
}{
	{"Tabs", []entry{
		{NewTab, "New tab", "ctrl+shift+t", "cmd+t", ""},
		{CloseTab, "Close tab", "ctrl+shift+x", "cmd+alt+w", ""},
		{RenameTab, "Rename tab", "ctrl+shift+i", "cmd+shift+i", ""},
		{NextTab, "Next tab", "ctrl+tab ctrl+pagedown", "cmd+shift+] ctrl+tab", ""},
		{PreviousTab, "Previous tab", "ctrl+shift+tab ctrl+pageup", "cmd+shift+[ ctrl+shift+tab", ""},
		{LastUsedTab, "Last used tab", "ctrl+shift+l", "cmd+shift+l", ""},
		{ReopenTab, "Reopen closed tab", "ctrl+shift+r", "cmd+shift+t", ""},
		{MoveTabLeft, "Move tab left", "ctrl+shift+pageup", "cmd+shift+left", ""},
		{MoveTabRight, "Move tab right", "ctrl+shift+pagedown", "cmd+shift+right", ""},
		{Tab1, "Go to tab 1", "alt+1", "cmd+1", ""},
		{Tab2, "Go to tab 2", "alt+2", "cmd+2", ""},
		{Tab3, "Go to tab 3", "alt+3", "cmd+3", ""},
		{Tab4, "Go to tab 4", "alt+4", "cmd+4", ""},
		{Tab5, "Go to tab 5", "alt+5", "cmd+5", ""},
		{Tab6, "Go to tab 6", "alt+6", "cmd+6", ""},
		{Tab7, "Go to tab 7", "alt+7", "cmd+7", ""},
		{Tab8, "Go to tab 8", "alt+8", "cmd+8", ""},
		{Tab9, "Go to tab 9", "alt+9", "cmd+9", ""},
	}},
	{"Agents", []entry{
		{NewAgent, "New agent", "ctrl+shift+s", "cmd+shift+n", ""},
		{NewAgentWith, "New agent with a prompt, model or folder", "", "", ""},
		{NewChat, "New chat", "ctrl+shift+h", "cmd+shift+h", ""},
		{Assistant, "Show or hide the assistant", "ctrl+shift+space", "cmd+shift+space", ""},
		{TerminalPanel, "Show or hide the terminal panel", "ctrl+`", "cmd+` ctrl+`", ""},
		{ToggleSidePanel, "Show or hide the side panel", "", "", ""},
		{NextWaiting, "Go to what is waiting for you", "ctrl+shift+a", "cmd+shift+a", ""},
		{ResumeAgent, "Resume or reconnect agent", "", "", ""},
		{ResumeAll, "Resume all agents", "", "", ""},
		{SwitchAccount, "Switch account", "", "", ""},
		{AgentLog, "Show what agents did", "", "", ""},
		{Recover, "Recover conversations", "", "", ""},
	}},
	{"Panes", []entry{
		{SplitRight, "Split right", "ctrl+shift+d", "cmd+d", ""},
		{SplitDown, "Split down", "ctrl+shift+alt+d", "cmd+shift+d", ""},
		{ClosePane, "Close pane", "ctrl+shift+w", "cmd+w", ""},
		{ZoomPane, "Zoom pane", "ctrl+shift+z ctrl+shift+enter", "cmd+shift+enter", ""},
		{FocusLeft, "Focus pane to the left", "ctrl+shift+left ctrl+alt+left", "cmd+alt+left", "alt+left"},
		{FocusRight, "Focus pane to the right", "ctrl+shift+right ctrl+alt+right", "cmd+alt+right", "alt+right"},
		{FocusUp, "Focus pane above", "ctrl+shift+up ctrl+alt+up", "cmd+alt+up", "alt+up"},
		{FocusDown, "Focus pane below", "ctrl+shift+down ctrl+alt+down", "cmd+alt+down", "alt+down"},
		{NextPane, "Next pane", "ctrl+shift+]", "cmd+]", ""},
		{EqualizePanes, "Equalize panes", "", "", ""},
	}},
	{"Terminal", []entry{
		{Copy, "Copy", "ctrl+shift+c ctrl+insert", "cmd+c", ""},
		{Paste, "Paste", "ctrl+shift+v shift+insert", "cmd+v", "ctrl+shift+v ctrl+v shift+insert"},
		{SelectAll, "Select all", "", "cmd+a", ""},
		{Search, "Search scrollback", "ctrl+f", "cmd+f", ""},
		{SearchAlways, "Search, even in a full-screen program", "ctrl+shift+f", "ctrl+shift+f", ""},
		{ScrollPageUp, "Scroll up a page", "shift+pageup", "cmd+pageup shift+pageup", ""},
		{ScrollPageDown, "Scroll down a page", "shift+pagedown", "cmd+pagedown shift+pagedown", ""},
		{ScrollTop, "Scroll to top", "ctrl+shift+home", "cmd+home", ""},
		{ScrollBottom, "Scroll to bottom", "ctrl+shift+end", "cmd+end", ""},
		{PreviousPrompt, "Jump to previous prompt", "ctrl+shift+k", "cmd+up", ""},
		{NextPrompt, "Jump to next prompt", "ctrl+shift+j", "cmd+down", ""},
		{ClearHistory, "Clear scrollback", "ctrl+shift+delete", "cmd+k", ""},
		{ResetTerminal, "Reset terminal", "", "", ""},
	}},
	{"Pages, files and boards", []entry{
		{NewPage, "New web tab", "ctrl+shift+alt+t", "cmd+alt+t", ""},
		{SplitPage, "Split with a web pane", "", "", ""},
		{ToggleView, "Show or hide the tab's page", "", "", ""},
		{OpenFile, "Open a file in a tab", "", "", ""},
		{ToggleBoards, "Show or hide boards", "ctrl+shift+alt+b", "cmd+shift+b", ""},
	}},
	{string(InPage), []entry{
		{PageAddress, "Go to an address", "ctrl+l", "cmd+l", ""},
		{PageBack, "Back", "alt+left", "cmd+[", "ctrl+["},
		{PageForward, "Forward", "alt+right", "cmd+]", "ctrl+]"},
		{PageReload, "Reload the page", "ctrl+r f5", "cmd+r", ""},
		{CopyPage, "Copy the page as an image", "", "", ""},
		{MarkUpPage, "Mark the page up", "", "", ""},
	}},
	{string(InText), []entry{
		{SearchText, "Search the chat or document", "ctrl+f", "cmd+f", ""},
		{AttachFile, "Attach a file to the message", "ctrl+u", "cmd+u", ""},
		{UnfoldChat, "Unfold or fold the chat's tool calls", "ctrl+o", "ctrl+o", ""},
		{TogglePreview, "Switch between source and preview", "ctrl+e", "cmd+e", ""},
	}},
	{"View", []entry{
		{FontLarger, "Larger terminal font", "ctrl+shift+= ctrl+shift+plus", "cmd+shift+= cmd+shift+plus", ""},
		{FontSmaller, "Smaller terminal font", "ctrl+shift+-", "cmd+shift+-", ""},
		{FontReset, "Reset terminal font size", "ctrl+shift+0", "cmd+shift+0", "ctrl+shift+backspace"},
		{ZoomIn, "Zoom interface in", "ctrl+= ctrl+plus", "cmd+= cmd+plus", ""},
		{ZoomOut, "Zoom interface out", "ctrl+-", "cmd+-", ""},
		{ZoomReset, "Reset interface zoom", "ctrl+0", "cmd+0", ""},
		{Palette, "Command palette", "ctrl+shift+p", "cmd+shift+p", ""},
		{ToggleSidebar, "Toggle sidebar", "ctrl+shift+b", "cmd+b", ""},
	}},
	{"Workspaces", []entry{
		{AddWorkspace, "Add workspace", "ctrl+shift+o", "cmd+o", ""},
		{ConnectRemote, "Connect to another machine", "", "", ""},
		{RenameWorkspace, "Rename workspace", "", "", ""},
		{RemoveWorkspace, "Remove workspace", "", "", ""},
		{NextWorkspace, "Next workspace", "shift+alt+pagedown", "cmd+ctrl+down", ""},
		{PreviousWorkspace, "Previous workspace", "shift+alt+pageup", "cmd+ctrl+up", ""},
		{NewWorktree, "New workspace on a worktree", "ctrl+shift+alt+n", "cmd+alt+n", ""},
		{ShowChanges, "Show changes", "ctrl+shift+g", "cmd+shift+g", ""},
		{ToggleTrunk, "Toggle trunk strategy", "", "", ""},
		{ToggleNix, "Toggle Nix devshell", "", "", ""},
	}},
	{"Groups and layouts", []entry{
		{LaunchTemplate, "Launch template", "ctrl+shift+m", "cmd+shift+m", ""},
		{NewGroup, "New group with this tab", "", "", ""},
		{SaveGroup, "Save group to a .clave file", "", "", ""},
		{MakeMyCopy, "Make my copy of a layout", "", "", ""},
		{ChooseProfile, "Choose the workspace's profile", "", "", ""},
	}},
	{"Application", []entry{
		{Settings, "Settings", "ctrl+,", "cmd+,", ""},
		{OpenConfigFile, "Open config.toml", "ctrl+shift+,", "cmd+shift+,", ""},
		{NewWindow, "New window", "ctrl+shift+n", "cmd+n", ""},
		{CloseWindow, "Close window", "", "cmd+shift+w", ""},
		{ReloadWindow, "Reload window", "", "", ""},
		{InstallCommand, "Install the berth command", "", "", ""},
		{Quit, "Quit Berth", "ctrl+shift+q", "cmd+q", ""},
	}},
}

type listedEntry struct {
	entry
	section string
}

var entriesByAction = func() map[Action]listedEntry {
	entries := map[Action]listedEntry{}
	for _, section := range catalog {
		for _, entry := range section.entries {
			entries[entry.action] = listedEntry{entry, section.section}
		}
	}
	return entries
}()

func defaultChords(system OS, action Action) []Chord {
	entry := entriesByAction[action]
	texts := entry.linux
	switch {
	case system == MacOS:
		texts = entry.mac
	case system == Windows && entry.windows != "":
		texts = entry.windows
	}
	var chords []Chord
	for text := range strings.FieldsSeq(texts) {
		chord, err := ParseChord(text)
		if err != nil {
			panic(err)
		}
		chords = append(chords, chord)
	}
	return chords
}
