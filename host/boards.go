package host

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"berth/protocol"
	"berth/workspace"
	"berth/workspace/pad"
)

const (
	defaultBoardName = "Board"
	// maxDeletedBoards are kept whole. The pads of older ones can still be restored one by one.
	maxDeletedBoards = 20
)

// boards is what the host knows of boards beyond the state. The host's lock guards all but the pads.
type boards struct {
	overlays map[workspace.WindowID]overlay
	starting map[workspace.PaneID]bool
	// controlled holds the Herdr panes that the person has taken control of.
	controlled map[workspace.PaneID]bool
	room       workspace.Extent

	openPads sync.Once
	pads     *pad.Store
}

func addBoardCommands(t commandTable) {
	add(t, protocol.SummonBoard, (*Host).summonBoard, maySummonBoard, slow)
	addForWindows(t, protocol.ShowBoard, (*Host).showBoard)
	addForWindows(t, protocol.AddBoard, editing((*Host).addBoardLocked))
	addForWindows(t, protocol.RenameBoard, changing((*Host).renameBoardLocked))
	addForWindows(t, protocol.DeleteBoard, (*Host).deleteBoard)
	addForWindows(t, protocol.FitBoard, (*Host).fitBoard)
	addForWindows(t, protocol.KeyBoard, changing((*Host).keyBoardLocked))
	addForWindows(t, protocol.BoardExplained, changing((*Host).boardExplainedLocked))
	addForWindows(t, protocol.Discarded, (*Host).discarded, slow)
	addForWindows(t, protocol.RestoreBoard, changing((*Host).restoreBoardLocked))

	addForWindows(t, protocol.AddBoardPane, (*Host).addBoardPane)
	addForWindows(t, protocol.ArrangeBoardPane, changing((*Host).arrangeBoardPaneLocked))
	addForWindows(t, protocol.CloseBoardPane, (*Host).closeBoardPane)
	addForWindows(t, protocol.KeepAsTab, changing((*Host).keepBoardPaneLocked))
	addForWindows(t, protocol.StartClient, (*Host).startClient)
	addForWindows(t, protocol.BoardClients, (*Host).boardClients, slow)
	addForWindows(t, protocol.HerdrPanes, (*Host).herdrPanes, slow)
	addForWindows(t, protocol.EditPad, (*Host).editPad)
	addForWindows(t, protocol.SavePads, (*Host).savePads, slow)

	add(t, protocol.SurveyBoards, (*Host).surveyBoards, maySurveyBoards, assistantOnly)
	addForAssistant(t, protocol.ArrangeOnBoard, openTerminals, changing((*Host).arrangeBoardPaneLocked), mayArrangeOnBoard)
	addForAssistant(t, protocol.CloseOnBoard, openTerminals, (*Host).closeOnBoard, mayCloseOnBoard)
	addForAssistant(t, protocol.TerminalOnBoard, openTerminals, (*Host).terminalOnBoard, mayOpenOnBoard)
}

// restoreBoards gives a place to any pane that an edited state file left without one.
func (h *Host) restoreBoards() {
	h.locked(func() {
		for in, tab := range h.state.Tabs() {
			if in.Board != nil && tab.Item == nil {
				tab.Item = &workspace.BoardItem{}
			}
		}
	})
}

// findBoardLocked takes an id or a name. For neither it returns the last board, making the first.
func (h *Host) findBoardLocked(name string) (*workspace.Workspace, error) {
	if h.state.LastBoard() == nil {
		h.state.AddBoard(defaultBoardName, firstDir())
	}
	if name == "" {
		return h.state.LastBoard(), nil
	}
	type board = *workspace.Workspace
	return pick("board", name, h.state.Boards(), func(b board) string { return fmt.Sprintf("%q", b.Name) }, []func(board) bool{
		func(b board) bool { return string(b.ID) == name },
		func(b board) bool { return strings.EqualFold(b.Name, name) },
	})
}

func (h *Host) addBoardLocked(_ *caller, name string) (workspace.ID, error) {
	name, err := cleanName(name)
	if err != nil {
		return "", err
	}
	return h.state.AddBoard(cmp.Or(name, defaultBoardName), firstDir()).ID, nil
}

func (h *Host) renameBoardLocked(_ *caller, args protocol.RenameWorkspaceArgs) error {
	board, missing := h.findBoardLocked(string(args.Workspace))
	name, unfit := cleanName(args.Name)
	switch other := h.state.BoardNamed(name); {
	case missing != nil || unfit != nil:
		return cmp.Or(missing, unfit)
	case name == "":
		return errors.New("a board needs a name")
	case other != nil && other != board:
		return fmt.Errorf("there is a board called %q already", other.Name)
	}
	board.Name = name
	return nil
}

func (h *Host) deleteBoard(c *caller, args protocol.Ending[workspace.ID]) (protocol.Refusal, error) {
	var board *workspace.Workspace
	return h.endingTerminals(c, args.Running, func() (_ []*workspace.Tab, err error) {
		if board, err = h.findBoardLocked(string(args.Value)); err != nil {
			return nil, err
		}
		return board.Tabs, nil
	}, func() {
		for _, p := range h.panesOfLocked(board.Tabs...) {
			h.endLocked(p)
		}
		if board.Board.Deleted = time.Now(); len(board.Tabs) == 0 {
			h.state.RemoveWorkspace(board)
		}
		if deleted := h.state.DeletedBoards(); len(deleted) > maxDeletedBoards {
			h.state.RemoveWorkspace(deleted[maxDeletedBoards])
		}
		if c.window.board == board {
			c.window.board, _ = h.findBoardLocked("")
		}
	})
}

func (h *Host) restoreBoardLocked(_ *caller, id workspace.ID) error {
	board := h.state.Workspace(id)
	if !slices.Contains(h.state.DeletedBoards(), board) {
		return errors.New("that board is not among the deleted ones")
	}
	board.Name = h.state.FreeBoardName(board.Name)
	board.Board.Deleted = time.Time{}
	return nil
}

func (h *Host) discarded(*caller, none) (found protocol.Discards, _ error) {
	pads, err := h.pads().List()
	h.locked(func() {
		found.Pads = slices.DeleteFunc(pads, func(p pad.Summary) bool { return h.state.HoldsPad(p.ID) })
		for _, board := range h.state.DeletedBoards() {
			found.Boards = append(found.Boards, protocol.DeletedBoard{ID: board.ID, Name: board.Name, Deleted: board.Board.Deleted})
		}
	})
	return found, err
}

func (h *Host) boardExplainedLocked(*caller, none) error {
	for _, board := range h.state.Boards() {
		board.Board.Explained = true
	}
	return nil
}

func (h *Host) boardsInfoLocked(c *caller) (infos []protocol.BoardInfo) {
	for _, board := range h.state.Boards() {
		info := protocol.BoardInfo{ID: board.ID, Name: board.Name, Explained: board.Board.Explained}
		if board == c.window.board {
			for _, tab := range board.Tabs {
				info.Panes = append(info.Panes, protocol.BoardPane{
					BoardItem: *tab.Item, Kind: tab.Panes[0].Kind(), Tab: h.tabInfoLocked(c, tab), Controlled: h.boards.controlled[tab.Main],
				})
			}
		}
		infos = append(infos, info)
	}
	return infos
}
