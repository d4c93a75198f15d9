package ui

import (
	"berth/protocol"
	"berth/term"
	"berth/ui/panes"
	"berth/workspace"
)

// typeAhead sends a key by way of the host while the window is behind it. The host's order of
// requests is the one queue: it gives each key to whatever has the keyboard by then, and sends back
// those that are not for a terminal.
func (w *window) typeAhead(key term.Key) (taken bool) {
	if !panes.Replayable(key) || !w.attached || !w.link.Router.Behind() {
		return false
	}
	// The host knows neither that the Changes view hides a terminal, nor the pages that are drawn for it.
	pane := w.focused()
	if (w.changes != nil && !w.boards.up()) || (pane != nil && protocol.HostOf(pane.ID()) != "" && pane.Info().Forwarded()) {
		return false
	}
	w.link.Type(key)
	return true
}

// caughtUp follows an update's frames, which have brought the panes their keys.
func (w *window) caughtUp(update *protocol.Update) {
	var keyed workspace.PaneID
	pane := w.focused()
	if pane != nil {
		keyed = pane.ID()
	}
	w.link.Router.Drawn(update.Mark, keyed, pane != nil && pane.Content() == nil)
	for _, key := range update.BoardKeys {
		if w.boards.up() {
			w.boards.ownKey(key)
		}
	}
}
