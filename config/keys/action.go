package keys

import (
	"slices"
	"strconv"
	"strings"
)

// Action is something a chord can do. Its value is its key in config.toml.
type Action string

// The actions.
const (
	NewTab       Action = "new_tab"
	CloseTab     Action = "close_tab"
	RenameTab    Action = "rename_tab"
	NextTab      Action = "next_tab"
	PreviousTab  Action = "previous_tab"
	LastUsedTab  Action = "last_used_tab"
	ReopenTab    Action = "reopen_tab"
	MoveTabLeft  Action = "move_tab_left"
	MoveTabRight Action = "move_tab_right"
	Tab1         Action = "tab1"
	Tab2         Action = "tab2"
	Tab3         Action = "tab3"
	Tab4         Action = "tab4"
	Tab5         Action = "tab5"
	Tab6         Action = "tab6"
	Tab7         Action = "tab7"
	Tab8         Action = "tab8"
	Tab9         Action = "tab9"

	SplitRight    Action = "split_right"
	SplitDown     Action = "split_down"
	ClosePane     Action = "close_pane"
	ZoomPane      Action = "zoom_pane"
	FocusLeft     Action = "focus_left"
	FocusRight    Action = "focus_right"
	FocusUp       Action = "focus_up"
	FocusDown     Action = "focus_down"
	NextPane      Action = "next_pane"
	EqualizePanes Action = "equalize_panes"

	Copy           Action = "copy"
	Paste          Action = "paste"
	SelectAll      Action = "select_all"
	Search         Action = "search"
	SearchAlways   Action = "search_always"
	ScrollPageUp   Action = "scroll_page_up"
	ScrollPageDown Action = "scroll_page_down"
	ScrollTop      Action = "scroll_top"
	ScrollBottom   Action = "scroll_bottom"
	PreviousPrompt Action = "previous_prompt"
	NextPrompt     Action = "next_prompt"
	ClearHistory   Action = "clear_history"
	ResetTerminal  Action = "reset_terminal"

	FontLarger    Action = "font_larger"
	FontSmaller   Action = "font_smaller"
	FontReset     Action = "font_reset"
	ZoomIn        Action = "zoom_in"
	ZoomOut       Action = "zoom_out"
	ZoomReset     Action = "zoom_reset"
	Palette       Action = "palette"
	ToggleSidebar Action = "toggle_sidebar"

	AddWorkspace      Action = "add_workspace"
	RenameWorkspace   Action = "rename_workspace"
	RemoveWorkspace   Action = "remove_workspace"
	NextWorkspace     Action = "next_workspace"
	PreviousWorkspace Action = "previous_workspace"
	ToggleNix         Action = "toggle_nix"

	NewWorktree Action = "new_worktree"
	ShowChanges Action = "changes"
	ToggleTrunk Action = "toggle_trunk"

	LaunchTemplate Action = "launch_template"
	NewGroup       Action = "new_group"
	SaveGroup      Action = "save_group"
	MakeMyCopy     Action = "make_my_copy"
	ChooseProfile  Action = "choose_profile"

	NewAgent      Action = "new_agent"
	NewAgentWith  Action = "new_agent_with"
	NextWaiting   Action = "next_waiting"
	ResumeAgent   Action = "resume_agent"
	ResumeAll     Action = "resume_all"
	SwitchAccount Action = "switch_account"
	AgentLog      Action = "agent_log"
	Recover       Action = "recover"

	NewChat         Action = "new_chat"
	Assistant       Action = "assistant"
	TerminalPanel   Action = "terminal_panel"
	ToggleSidePanel Action = "side_panel"
	NewPage         Action = "new_web_tab"
	SplitPage       Action = "split_web"
	ToggleView      Action = "tab_page"
	OpenFile        Action = "open_file"
	ToggleBoards    Action = "boards"
	ConnectRemote   Action = "connect_remote"

	PageAddress   Action = "page_address"
	PageBack      Action = "page_back"
	PageForward   Action = "page_forward"
	PageReload    Action = "page_reload"
	CopyPage      Action = "page_copy"
	MarkUpPage    Action = "page_mark_up"
	SearchText    Action = "search_text"
	AttachFile    Action = "attach_file"
	UnfoldChat    Action = "unfold_chat"
	TogglePreview Action = "toggle_preview"

	Settings       Action = "settings"
	OpenConfigFile Action = "open_config_file"
	NewWindow      Action = "new_window"
	CloseWindow    Action = "close_window"
	ReloadWindow   Action = "reload_window"
	InstallCommand Action = "install_command"
	Quit           Action = "quit"
)

// Actions returns this system's actions in display order.
func Actions() []Action { return ActionsOn(ThisOS) }

// ActionsOn is Actions for a given system.
func ActionsOn(system OS) []Action {
	return slices.DeleteFunc(AllActions(), func(a Action) bool { return a == InstallCommand && system != MacOS })
}

// AllActions returns the actions of every system, as one config.toml may serve several.
func AllActions() []Action {
	var actions []Action
	for _, section := range catalog {
		for _, entry := range section.entries {
			actions = append(actions, entry.action)
		}
	}
	return actions
}

// Title returns the action's name in menus and the palette.
func (a Action) Title() string { return entriesByAction[a].title }

// Section returns the heading that the action is listed under.
func (a Action) Section() string { return entriesByAction[a].section }

// Scope is where an action's chords apply. There they win over those that apply anywhere.
type Scope string

// The scopes. Each of the narrow ones is a section.
const (
	Anywhere Scope = ""
	InPage   Scope = "In a web pane"
	InText   Scope = "In a chat or document"
)

// Scope returns where the action's chords apply.
func (a Action) Scope() Scope {
	if scope := Scope(a.Section()); scope == InPage || scope == InText {
		return scope
	}
	return Anywhere
}

// TabNumber returns 1 to 9 for Tab1 to Tab9.
func TabNumber(a Action) (int, bool) {
	digit, isTab := strings.CutPrefix(string(a), "tab")
	number, err := strconv.Atoi(digit)
	return number, isTab && err == nil
}
