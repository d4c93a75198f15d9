package host

import (
	"cmp"
	"fmt"
	"strings"

	"berth/protocol"
	"berth/workspace"
)

func kindWord(tab *workspace.Tab) workspace.Kind { return cmp.Or(tab.Panes[0].Kind(), "terminal") }

func maySurveyBoards(h *Host, _ *caller, _ *none) (ruling, error) {
	if h.needs(readTerminals) == nil {
		return ruling{}, nil
	}
	return ruling{}, h.needs(openTerminals)
}

func (h *Host) surveyBoards(*caller, none) (found protocol.SurveyedBoards, _ error) {
	h.locked(func() {
		found = protocol.SurveyedBoards{Room: cmp.Or(h.boards.room, usualBoardRoom), Boards: []protocol.SurveyedBoard{}}
		for _, board := range h.state.Boards() {
			surveyed := protocol.SurveyedBoard{ID: board.ID, Name: board.Name, InView: h.boardUpLocked(board), Panes: []protocol.SurveyedBoardPane{}}
			for _, tab := range board.Tabs {
				surveyed.Panes = append(surveyed.Panes, protocol.SurveyedBoardPane{ID: tab.ID, Kind: kindWord(tab), Name: tab.Name, Frame: tab.Item.Frame})
			}
			found.Boards = append(found.Boards, surveyed)
		}
	})
	return found, nil
}

func (h *Host) onBoardPaneLocked(verb string, id workspace.TabID) (ruling, *workspace.Tab, error) {
	board, tab, err := h.findBoardPaneLocked(id)
	if err != nil {
		return ruling{}, nil, err
	}
	return ruling{action: fmt.Sprintf("%s a %s on the board %q", verb, kindWord(tab), board.Name)}, tab, nil
}

func mayArrangeOnBoard(h *Host, _ *caller, args *protocol.ArrangeArgs) (ruling, error) {
	r, _, err := h.onBoardPaneLocked("Arrange", args.Pane)
	return r, err
}

func mayCloseOnBoard(h *Host, _ *caller, id *workspace.TabID) (ruling, error) {
	r, tab, err := h.onBoardPaneLocked("Close", *id)
	if err != nil {
		return r, err
	}
	if p := h.panes[tab.Main]; p != nil {
		if jobs := p.boardJobs(); len(jobs) > 0 {
			r.action, r.card = r.action+", ending "+strings.Join(jobs, ", "), true
		}
	}
	return r, nil
}

func (h *Host) closeOnBoard(c *caller, id workspace.TabID) (none, error) {
	_, err := h.closeBoardPane(c, protocol.Ending[workspace.TabID]{Value: id, Running: protocol.EndIt})
	return none{}, err
}

func mayOpenOnBoard(h *Host, c *caller, name *string) (ruling, error) {
	board, err := h.findBoardLocked(*name)
	if err != nil {
		return ruling{}, err
	}
	*name = string(board.ID)
	return ruling{action: fmt.Sprintf("Open a shell on the board %q", board.Name)}, h.countOpeningLocked(c)
}

// terminalOnBoard puts the board up unless another is, whose terminals that would end.
func (h *Host) terminalOnBoard(c *caller, name string) (id workspace.TabID, _ error) {
	err := h.edit(func() error {
		board, err := h.findBoardLocked(name)
		if err != nil {
			return err
		}
		tab, err := h.placeOnBoardLocked(board, protocol.BoardPaneArgs{})
		if err != nil {
			return err
		}
		id = tab.ID
		h.whenNotTypingLocked(c, func() {
			if w := h.windowOfLocked(c); w != nil && !w.overSSH && w.board == nil && !h.boardUpLocked(board) {
				w.board = board
			}
		})
		return nil
	})
	return id, err
}
