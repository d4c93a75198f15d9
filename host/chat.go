package host

import (
	"errors"

	"berth/host/pane"
	"berth/shell"
)

type chats struct{}

func addChatCommands(commandTable) {}
func (h *Host) startChat(launch, *livePane, shell.Command, pane.Options) (*pane.Pane, error) {
	return nil, errors.ErrUnsupported
}
func (h *Host) followBackground(*livePane, []byte) {}
