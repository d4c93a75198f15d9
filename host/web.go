package host

import (
	"errors"

	"berth/protocol"
	"berth/workspace"
)

type web struct{}

func (*web) stop()                {}
func addWebCommands(commandTable) {}
func (h *Host) newPage(*caller, launch, *livePane) (content, error) {
	return nil, errors.ErrUnsupported
}
func (h *Host) viewInfoLocked(*workspace.Tab) *protocol.ViewInfo { return nil }
func (h *Host) viewClosedLocked(*workspace.Tab)                  {}
