package ui

import (
	"berth/config/keys"
	"berth/protocol"
	"berth/ui/panes"
)

func (w *window) webActions() map[keys.Action]action      { return nil }
func (w *window) newPage(protocol.PaneInfo) panes.Content { return nil }
