package host

import (
	"berth/host/pane"
	"berth/shell"
)

type hosting struct{}

func addHostingCommands(commandTable) {}
func (h *Host) startHosted(_ launch, _ *livePane, command shell.Command, options pane.Options) (*pane.Pane, error) {
	return pane.Start(command, options)
}
