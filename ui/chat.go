package ui

import (
	"berth/config/keys"
	"berth/protocol"
	"berth/ui/panes"
)

func (w *window) chatActions() map[keys.Action]action     { return nil }
func (w *window) newChat(protocol.PaneInfo) panes.Content { return nil }
