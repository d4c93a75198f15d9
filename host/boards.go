package host

import (
	"errors"

	"berth/protocol"
)

type boards struct{}

func addBoardCommands(commandTable)                                {}
func (h *Host) newPad(*caller, launch, *livePane) (content, error) { return nil, errors.ErrUnsupported }
func (h *Host) restoreBoards(*caller)                              {}
func (h *Host) settleBoardsLocked()                                {}
func (h *Host) boardsInfoLocked(*caller) []protocol.BoardInfo      { return nil }
