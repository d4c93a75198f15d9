package ui

import (
	"berth/config/keys"
	"berth/protocol"
	"berth/ui/panes"
)

func (w *window) documentActions() map[keys.Action]action         { return nil }
func (w *window) newFileView(protocol.PaneInfo) panes.Content     { return nil }
func (w *window) newDocumentView(protocol.PaneInfo) panes.Content { return nil }
