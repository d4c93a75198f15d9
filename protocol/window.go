package protocol

import (
	"berth/term"
	"berth/workspace"
)

// The commands that only an attached window may run. The host runs a connection's requests in
// order and sends keys to the pane that then has the focus, so typing never outruns a shortcut.
var (
	// NextUpdate lets the host send one more Update.
	NextUpdate = Command[None, None]{"window.next_update"}
	// Mark comes back in an Update, which shows all that the requests before it did.
	Mark          = Command[uint64, None]{"window.mark"}
	SetAppearance = Command[term.Appearance, None]{"window.appearance"}
	SetShape      = Command[workspace.Shape, None]{"window.shape"}
	SetFocused    = Command[bool, None]{"window.focused"}
	StepTab       = Command[int, None]{"window.step_tab"}
	ShowTabNumber = Command[int, None]{"window.tab_number"}
	ShowLastTab   = Command[None, None]{"window.last_tab"}
	StepWorkspace = Command[int, None]{"window.step_workspace"}
	// AddWorkspace shows the workspace on a folder, adding it if need be.
	AddWorkspace = Command[string, None]{"window.add_workspace"}
	SetDevshell  = Command[SetDevshellArgs, None]{"window.devshell"}
	EditFile     = Command[EditFileArgs, None]{"window.edit_file"}
	CloseWindow  = Command[None, None]{"window.close"}
	ReloadWindow = Command[None, None]{"window.reload"}
	// TogglePanel shows or hides the workspace's terminals under an agent's tab.
	TogglePanel = Command[None, None]{"window.toggle_panel"}
	// ShowInPanel puts a tab in the terminal panel, or with no id a new shell.
	ShowInPanel = Command[workspace.TabID, None]{"window.show_in_panel"}
	// StopCommand ends the command that a read-only pane follows.
	StopCommand = Command[Target, None]{"pane.stop"}

	// Typing says that the person is typing in something other than a terminal.
	Typing     = Command[None, None]{"view.typing"}
	Key        = Command[term.Key, None]{"view.key"}
	Paste      = Command[For[string], None]{"view.paste"}
	Fit        = Command[For[term.Size], None]{"view.fit"}
	Mouse      = Command[For[term.Mouse], None]{"view.mouse"}
	Scroll     = Command[For[term.Scrolling], None]{"view.scroll"}
	Search     = Command[For[term.Search], None]{"view.search"}
	SearchStep = Command[For[SearchDirection], None]{"view.search_step"}
	SelectAll  = Command[For[None], None]{"view.select_all"}
	// Copy sends the selected text with the next Update.
	Copy = Command[For[CopyTo], None]{"view.copy"}
)

// For addresses a value to a pane in the window's view; an empty Pane is the focused one.
type For[T any] struct {
	Pane  workspace.PaneID `json:"pane,omitempty"`
	Value T                `json:"value"`
}

// CopyTo is the field of Update that Copy fills.
type CopyTo string

// The places to copy to.
const (
	ToClipboard CopyTo = "clipboard"
	ToSelection CopyTo = "selection"
)

// EditFileArgs opens a file in the person's editor. Line and Column count from one, or are zero.
type EditFileArgs struct {
	File   string `json:"file"`
	Line   int    `json:"line,omitzero"`
	Column int    `json:"column,omitzero"`
}

// SearchDirection is the way SearchStep goes.
type SearchDirection bool

// The search directions.
const (
	Older SearchDirection = true
	Newer SearchDirection = false
)

// AttachArgs makes a connection a window.
type AttachArgs struct {
	// ID asks to be a stored window again.
	ID  workspace.WindowID `json:"id,omitzero"`
	PID int                `json:"pid"`
	// Executable is what the host runs to bring this window back.
	Executable string `json:"executable"`
	// Dir is the folder whose workspace to show.
	Dir string `json:"dir,omitempty"`
	// Layout is a .clave file that the window will open, so it needs no first shell.
	Layout string `json:"layout,omitempty"`
	// Solo is the one command that this window is for.
	Solo       Words           `json:"solo,omitempty"`
	Size       term.Size       `json:"size,omitzero"`
	Appearance term.Appearance `json:"appearance"`
	// OverSSH marks a window on another machine, which has no PID or Executable here.
	OverSSH bool          `json:"over_ssh,omitzero"`
	Remote  RemoteRequest `json:"-"`
}

// Attached answers Attach.
type Attached struct {
	ID    workspace.WindowID `json:"id"`
	Shape workspace.Shape    `json:"shape"`
}

// SetDevshellArgs answers whether the repository of Target's pane uses its Nix devshell.
type SetDevshellArgs struct {
	Target  Target            `json:"target"`
	Consent workspace.Consent `json:"consent"`
}

// Update is what has changed for a window since its last one.
type Update struct {
	// Snapshot comes with the first frames of any pane that it brings into view.
	Snapshot *Snapshot   `json:"snapshot,omitempty"`
	Frames   []PaneFrame `json:"frames,omitempty"`
	// Mark is the window's latest, if it has not been returned yet.
	Mark uint64 `json:"mark,omitzero"`
	// BoardKeys reached the host when a board had the keyboard and none of its panes did.
	BoardKeys []term.Key `json:"board_keys,omitempty"`
	// Flooding says that a pane in view prints faster than anyone can read.
	Flooding  bool    `json:"flooding,omitzero"`
	Clipboard *string `json:"clipboard,omitempty"`
	// Selection is text that the person selected, for pasting with the middle button.
	Selection *string  `json:"selection,omitempty"`
	Notices   []string `json:"notices,omitempty"`
	// Board asks the window to show or hide a board as a click would.
	Board *BoardView `json:"board,omitempty"`
	// Mail is a message to open in the person's mail program.
	Mail *MailHandoff `json:"mail,omitempty"`
	// Raise brings the window to the front.
	Raise bool `json:"raise,omitzero"`
	// Exit tells the window to end with this status.
	Exit *int `json:"exit,omitempty"`
	RemoteNews
}

// PaneFrame is a frame of one pane in view: of its terminal, or of its content.
type PaneFrame struct {
	Pane     workspace.PaneID `json:"pane"`
	Frame    term.Frame       `json:"frame,omitzero"`
	Page     *PageFrame       `json:"page,omitempty"`
	File     *FileFrame       `json:"file,omitempty"`
	Document *DocumentFrame   `json:"document,omitempty"`
	Chat     *ChatFrame       `json:"chat,omitempty"`
	Pad      *PadFrame        `json:"pad,omitempty"`
	// TypedAhead are keys that reached the host when the pane's content already had the keyboard.
	TypedAhead []term.Key `json:"typed_ahead,omitempty"`
}
