package panes

import (
	"fyne.io/fyne/v2"

	"berth/config/keys"
	"berth/protocol"
	"berth/term"
)

// Content is what a pane shows in place of a terminal. It lasts only while the pane is in view, and
// posts protocol.Focus when it is pressed.
type Content interface {
	fyne.CanvasObject
	// Present comes before the first frame, and with every snapshot.
	Present(protocol.PaneInfo)
	Apply(protocol.PaneFrame)
	// SetActive says whether it has the keyboard. At first it has not.
	SetActive(bool)
	// Key gets the presses and repeats that are no shortcut. What it leaves goes to Fyne's focused widget.
	Key(term.Key) (taken bool)
	// Action returns what one of a terminal's actions, or one with a narrow scope, does here; or nil.
	Action(keys.Action) func()
	Dropped(paths []string)
	Release()
}
