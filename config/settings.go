// Package config reads, watches and patches config.toml, and says where
// Berth's files live.
package config

import (
	"berth/config/keys"
	"berth/term"
)

// The limits of the numeric settings.
const (
	MinFontSize        = 8
	MaxFontSize        = 32
	MinZoom            = 70
	MaxZoom            = 200
	MaxScrollbackLines = 10_000_000
)

// Settings is everything config.toml can say. Copies share their slices, so
// treat those as read-only.
type Settings struct {
	Appearance    Appearance
	Terminal      Terminal
	Shell         Shell
	Workspaces    Workspaces
	Notifications Notifications
	Browser       Browser
	Mail          Mail
	Assistant     Assistant
	Hosting       Hosting
	// Agents and Profiles are in the order written.
	Agents   []Agent
	Profiles []Profile
	// Keys is this system's defaults with the person's [keys] applied.
	Keys keys.Map

	ownSchemes   []Scheme
	repositories []repositoryTable
}

// Appearance is the [appearance] table.
type Appearance struct {
	Theme Theme
	// Zoom is in percent.
	Zoom int
}

// Terminal is the [terminal] table.
type Terminal struct {
	FontFamily              string
	FontSize                float32
	CursorShape             CursorShape
	CursorBlink             bool
	ScrollbackLines         int
	DarkScheme, LightScheme string
	OptionAsAlt             bool
	CopyOnSelect            bool
	// Editor is a command line with {file}, {line} and {column}; empty means automatic.
	Editor []string
}

// Shell is the [shell] table.
type Shell struct {
	Program string
	Args    []string
	Nix     bool
}

// Workspaces is the [workspaces] table. Settings.Repository applies a repository's overrides.
type Workspaces struct {
	// PersonalID is the user's name unless the file gives another.
	PersonalID string
	// WorktreeDir is empty for automatic.
	WorktreeDir  string
	CopyFiles    []string
	SetupCommand string
}

// Notifications is the [notifications] table.
type Notifications struct {
	Enabled bool
}

// Theme chooses between the dark and the light look.
type Theme string

// The themes.
const (
	ThemeSystem Theme = "system"
	ThemeDark   Theme = "dark"
	ThemeLight  Theme = "light"
)

// CursorShape is the cursor's shape until a program asks for another.
type CursorShape string

// The cursor shapes.
const (
	CursorBlock     CursorShape = "block"
	CursorUnderline CursorShape = "underline"
	CursorBar       CursorShape = "bar"
)

// Shape returns the emulator's name for the shape.
func (c CursorShape) Shape() term.CursorShape {
	switch c {
	case CursorUnderline:
		return term.CursorUnderline
	case CursorBar:
		return term.CursorBar
	}
	return term.CursorBlock
}

// The settings, in the order of the manual.
var (
	ThemeSetting = declare("appearance", "theme", ThemeSystem, oneOf(ThemeSystem, ThemeDark, ThemeLight),
		"Dark, light, or whichever the system uses.",
		func(s *Settings) *Theme { return &s.Appearance.Theme })
	ZoomSetting = declare("appearance", "zoom", 100, wholeNumber(MinZoom, MaxZoom),
		"Size of the interface in percent. Terminal text keeps its own size.",
		func(s *Settings) *int { return &s.Appearance.Zoom })

	FontFamilySetting = declare("terminal", "font_family", "", fontFamily,
		"Terminal font. Empty uses the built-in one.",
		func(s *Settings) *string { return &s.Terminal.FontFamily })
	FontSizeSetting = declare("terminal", "font_size", 11, number(MinFontSize, MaxFontSize),
		"Size of terminal text.",
		func(s *Settings) *float32 { return &s.Terminal.FontSize })
	CursorShapeSetting = declare("terminal", "cursor_shape", CursorBlock, oneOf(CursorBlock, CursorUnderline, CursorBar),
		"Cursor shape, until a program asks for another.",
		func(s *Settings) *CursorShape { return &s.Terminal.CursorShape })
	CursorBlinkSetting = declare("terminal", "cursor_blink", false, boolean,
		"Blink the cursor.",
		func(s *Settings) *bool { return &s.Terminal.CursorBlink })
	ScrollbackSetting = declare("terminal", "scrollback_lines", 10_000, wholeNumber(0, MaxScrollbackLines),
		"Lines of history that each pane keeps.",
		func(s *Settings) *int { return &s.Terminal.ScrollbackLines })
	DarkSchemeSetting = declare("terminal", "dark_scheme", berthDark.Name, schemeName,
		"Terminal colours in the dark theme.",
		func(s *Settings) *string { return &s.Terminal.DarkScheme })
	LightSchemeSetting = declare("terminal", "light_scheme", berthLight.Name, schemeName,
		"Terminal colours in the light theme.",
		func(s *Settings) *string { return &s.Terminal.LightScheme })
	OptionAsAltSetting = declare("terminal", "option_as_alt", false, boolean,
		"On macOS, Option acts as Alt instead of typing accents and symbols.",
		func(s *Settings) *bool { return &s.Terminal.OptionAsAlt })
	CopyOnSelectSetting = declare("terminal", "copy_on_select", false, boolean,
		"Copy text as soon as it is selected.",
		func(s *Settings) *bool { return &s.Terminal.CopyOnSelect })
	EditorSetting = declare("terminal", "editor", nil, commandLine,
		"Opens a clicked file; {file}, {line} and {column} are filled in. Empty chooses automatically.",
		func(s *Settings) *[]string { return &s.Terminal.Editor })

	ShellProgramSetting = declare("shell", "program", "", program,
		"Shell for new panes. Empty uses your usual one.",
		func(s *Settings) *string { return &s.Shell.Program })
	ShellArgsSetting = declare("shell", "args", nil, arguments,
		"Arguments for the shell.",
		func(s *Settings) *[]string { return &s.Shell.Args })
	NixSetting = declare("shell", "nix", true, boolean,
		"Start shells inside the workspace's Nix devshell, if it has one.",
		func(s *Settings) *bool { return &s.Shell.Nix })

	PersonalIDSetting = declare("workspaces", "personal_id", "", personalID,
		"Picks your own layout among a repository's .clave files. Empty uses your user name.",
		func(s *Settings) *string { return &s.Workspaces.PersonalID })
	WorktreeDirSetting = declare("workspaces", "worktree_dir", "", folder,
		"Where new git worktrees go. Empty chooses automatically.",
		func(s *Settings) *string { return &s.Workspaces.WorktreeDir })
	CopyFilesSetting = declare("workspaces", "copy_files", []string{".env", ".env.*"}, filePatterns,
		"Untracked files that are copied into a new worktree.",
		func(s *Settings) *[]string { return &s.Workspaces.CopyFiles })
	SetupCommandSetting = declare("workspaces", "setup_command", "", name("a command"),
		"Runs in a new worktree.",
		func(s *Settings) *string { return &s.Workspaces.SetupCommand })

	NotificationsSetting = declare("notifications", "enabled", true, boolean,
		"Show a desktop notification when an agent out of view finishes or waits for you.",
		func(s *Settings) *bool { return &s.Notifications.Enabled })
)

var declarations = []declaration{
	ThemeSetting, ZoomSetting,
	FontFamilySetting, FontSizeSetting, CursorShapeSetting, CursorBlinkSetting, ScrollbackSetting,
	DarkSchemeSetting, LightSchemeSetting, OptionAsAltSetting, CopyOnSelectSetting, EditorSetting,
	ShellProgramSetting, ShellArgsSetting, NixSetting,
	PersonalIDSetting, WorktreeDirSetting, CopyFilesSetting, SetupCommandSetting,
	NotificationsSetting, AgentHostSetting, BrowserSetting,
	MailHostSetting, MailPortSetting, MailSecuritySetting, MailUserSetting, MailFromSetting,
	AssistantAgentSetting, AssistantModelSetting, AnnounceSetting, SpeakSetting,
	ReadTerminalsSetting, OpenTerminalsSetting, CodingAgentsSetting,
}

// Defaults returns the settings of an empty file.
func Defaults() Settings {
	var settings Settings
	for _, setting := range declarations {
		setting.reset(&settings)
	}
	settings.Workspaces.PersonalID = userName()
	settings.Keys, _ = keys.NewMap(keys.ThisOS)
	return settings
}
