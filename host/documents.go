package host

import (
	"errors"

	"berth/protocol"
	"berth/workspace"
)

type documents struct{}

func (*documents) stop()               {}
func addDocumentCommands(commandTable) {}
func (h *Host) newFileView(*caller, launch, *livePane) (content, error) {
	return nil, errors.ErrUnsupported
}
func (h *Host) newDocumentView(*caller, launch, *livePane) (content, error) {
	return nil, errors.ErrUnsupported
}
func (h *Host) sidePanelInfoLocked(*workspace.Tab) *protocol.SidePanelInfo { return nil }
func (h *Host) documentOwnerClosedLocked(*livePane)                        {}
