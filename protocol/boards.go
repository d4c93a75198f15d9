package protocol

import (
	"time"

	"berth/workspace"
	"berth/workspace/pad"
)

// SummonBoard puts a board up in a window, opening one if need be, or hides it if it is up and in
// front. It takes a board's name, or nothing for the last one.
var SummonBoard = Command[string, None]{"board.summon"}

// A window's commands on boards. Those that return a Refusal would end what it lists.
var (
	ShowBoard   = Command[Ending[BoardView], Refusal]{"board.show"}
	AddBoard    = Command[string, workspace.ID]{"board.add"}
	RenameBoard = Command[RenameWorkspaceArgs, None]{"board.rename"}
	DeleteBoard = Command[Ending[workspace.ID], Refusal]{"board.delete"}
	// FitBoard says how much room the window has for a board's panes.
	FitBoard = Command[workspace.Extent, None]{"board.fit"}
	// KeyBoard takes the keyboard from the board's panes.
	KeyBoard = Command[None, None]{"board.key"}
	// BoardExplained collapses the note on ephemeral terminals for good.
	BoardExplained = Command[None, None]{"board.explained"}
	// Discarded lists what can be restored: a board by RestoreBoard, and a pad by AddBoardPane.
	Discarded    = Command[None, Discards]{"board.discarded"}
	RestoreBoard = Command[workspace.ID, None]{"board.restore"}

	AddBoardPane     = Command[BoardPaneArgs, workspace.TabID]{"board.add_pane"}
	ArrangeBoardPane = Command[ArrangeArgs, None]{"board.arrange_pane"}
	CloseBoardPane   = Command[Ending[workspace.TabID], Refusal]{"board.close_pane"}
	KeepAsTab        = Command[workspace.TabID, None]{"board.keep_as_tab"}
	// StartClient replaces what a terminal runs, now and whenever it comes back.
	StartClient = Command[Ending[ClientArgs], Refusal]{"board.start_client"}
	// BoardClients lists those that are installed.
	BoardClients = Command[None, []workspace.Client]{"board.clients"}
	HerdrPanes   = Command[None, []HerdrPane]{"board.herdr_panes"}

	// EditPad gives the host a pad's whole text, and SavePads returns once that is on disk.
	EditPad  = Command[PadText, None]{"board.edit_pad"}
	SavePads = Command[None, None]{"board.save_pads"}
)

// The assistant's commands on boards.
var (
	SurveyBoards    = Command[None, SurveyedBoards]{"assistant.boards"}
	ArrangeOnBoard  = Command[ArrangeArgs, None]{"assistant.arrange_board_pane"}
	CloseOnBoard    = Command[workspace.TabID, None]{"assistant.close_board_pane"}
	TerminalOnBoard = Command[string, workspace.TabID]{"assistant.open_board_terminal"}
)

// Ending is a request that may end a board's terminals.
type Ending[T any] struct {
	Value   T    `json:"value"`
	Running Fate `json:"running,omitempty"`
}

// Fate is what becomes of a command that runs in a terminal which is to end.
type Fate string

// The fates.
const (
	AskFirst Fate = ""
	EndIt    Fate = "end"
	// KeepIt moves its terminal to a tab.
	KeepIt Fate = "keep"
)

// BoardView is a board to show, the last one for none, or else no board at all.
type BoardView struct {
	Board  workspace.ID `json:"board,omitempty"`
	Hidden bool         `json:"hidden,omitzero"`
}

// BoardPaneArgs adds a pane to the board in view.
type BoardPaneArgs struct {
	Kind workspace.Kind `json:"kind,omitempty"`
	// Pad is a closed pad to bring back.
	Pad    pad.ID           `json:"pad,omitempty"`
	Client workspace.Client `json:"client,omitempty"`
	Herdr  HerdrPane        `json:"herdr,omitzero"`
}

// HerdrPane is one of the person's terminals in Herdr.
type HerdrPane struct {
	Terminal string `json:"terminal"`
	Name     string `json:"name"`
	Dir      string `json:"dir,omitempty"`
}

// ClientArgs picks a terminal's client. Control lets the person type in a Herdr pane, this once.
type ClientArgs struct {
	Pane    workspace.TabID  `json:"pane"`
	Client  workspace.Client `json:"client,omitempty"`
	Control bool             `json:"control,omitzero"`
}

// ArrangeArgs moves and resizes a pane, restacks it, or both.
type ArrangeArgs struct {
	Pane  workspace.TabID  `json:"pane"`
	Frame *workspace.Frame `json:"frame,omitempty"`
	Stack Stacking         `json:"stack,omitempty"`
}

// Stacking is where a pane goes among those that overlap it.
type Stacking string

// The places.
const (
	ToFront Stacking = "front"
	ToBack  Stacking = "back"
)

// PadText is all of a pad's text.
type PadText struct {
	Pad  pad.ID `json:"pad"`
	Text string `json:"text"`
}

// PadFrame is the one frame of a pad, since only one window at a time shows it.
type PadFrame struct {
	PadText
	// Problem says why the text could not be read.
	Problem string `json:"problem,omitempty"`
}

// BoardInfo is a board. It has Panes, from the bottom up, for the window that shows it.
type BoardInfo struct {
	ID        workspace.ID `json:"id"`
	Name      string       `json:"name"`
	Explained bool         `json:"explained,omitzero"`
	Panes     []BoardPane  `json:"panes,omitempty"`
}

// BoardPane is a pane on a board. Its tab has no Panes while it is starting.
type BoardPane struct {
	workspace.BoardItem
	Kind workspace.Kind `json:"kind,omitempty"`
	Tab  TabInfo        `json:"tab"`
	// Controlled is set for a Herdr pane that takes typing.
	Controlled bool `json:"controlled,omitzero"`
}

// Discards are the deleted boards and the closed pads, the latest first.
type Discards struct {
	Boards []DeletedBoard `json:"boards,omitempty"`
	Pads   []pad.Summary  `json:"pads,omitempty"`
}

// DeletedBoard is a board that can be restored.
type DeletedBoard struct {
	ID      workspace.ID `json:"id"`
	Name    string       `json:"name"`
	Deleted time.Time    `json:"deleted"`
}

// SurveyedBoards is what the assistant may know of boards: nothing that a pad or a page holds.
type SurveyedBoards struct {
	// Room is the part of a board that the window shows.
	Room   workspace.Extent `json:"room"`
	Boards []SurveyedBoard  `json:"boards"`
}

// SurveyedBoard has its panes from the bottom up.
type SurveyedBoard struct {
	ID     workspace.ID        `json:"id"`
	Name   string              `json:"name"`
	InView bool                `json:"inView"`
	Panes  []SurveyedBoardPane `json:"panes"`
}

// SurveyedBoardPane is a "pad", a "terminal" or a "page". Name is one that it was given.
type SurveyedBoardPane struct {
	ID    workspace.TabID `json:"id"`
	Kind  workspace.Kind  `json:"kind"`
	Name  string          `json:"name,omitempty"`
	Frame workspace.Frame `json:"frame"`
}
