package remote

import (
	"slices"

	"berth/protocol"
	"berth/workspace"
)

// movesKeyboard has the commands after which another pane may have the keyboard.
var movesKeyboard = []string{
	protocol.OpenTab.Name, protocol.ReopenTab.Name, protocol.CloseTab.Name, protocol.Split.Name, protocol.ClosePane.Name,
	protocol.Focus.Name, protocol.MoveFocus.Name, protocol.StepTab.Name, protocol.ShowTabNumber.Name, protocol.ShowLastTab.Name,
	protocol.AddWorkspace.Name, protocol.ShowWorkspace.Name, protocol.StepWorkspace.Name,
	protocol.TogglePanel.Name, protocol.ShowInPanel.Name, protocol.ToggleAssistant.Name, protocol.HideAssistant.Name,
	protocol.ToggleView.Name, protocol.ToggleSidePanel.Name,
	protocol.ShowBoard.Name, protocol.AddBoardPane.Name, protocol.CloseBoardPane.Name, protocol.KeyBoard.Name,
}

// marks tell whether the window has drawn all that its keys and its moves of the keyboard led to.
// None is sent while a terminal has the keyboard, as its keys go through the host anyway.
type marks struct {
	sent, drawn uint64
	// due is the host that was last sent a key or a move with no mark after it.
	due *machine
	// keyed is the pane that the window draws with the keyboard, and inTerminal whether that is one.
	keyed      workspace.PaneID
	inTerminal bool
	// guess, if set, is the mark until which the router knows better than the local host's snapshots
	// whether the assistant has the keyboard.
	guess uint64
}

// Drawn follows each update that the window has applied, with its Mark and where the keyboard is now.
func (r *Router) Drawn(mark uint64, keyed workspace.PaneID, inTerminal bool) {
	r.locked(func() {
		if r.marks.keyed, r.marks.inTerminal = keyed, inTerminal; mark == r.marks.sent {
			r.marks.drawn = mark
		}
		if r.marks.due != nil && !inTerminal {
			r.markLocked(r.marks.due)
		}
	})
}

// Behind reports whether the keyboard may have moved, or keys may be on their way back. A key that
// the window handled itself now could reach the wrong pane, or overtake those.
func (r *Router) Behind() (behind bool) {
	r.locked(func() { behind = r.marks.behind() })
	return behind
}

func (k *marks) behind() bool { return k.drawn != k.sent }

// noteSentLocked follows each command that has gone to m.
func (r *Router) noteSentLocked(m *machine, out protocol.Outgoing) {
	switch {
	case out.Name != protocol.Key.Name && !slices.Contains(movesKeyboard, out.Name):
	case out.Name == protocol.Focus.Name && out.Args == protocol.Target(r.marks.keyed) && !r.marks.behind(): // A click in that pane.
	case out.Name == protocol.ToggleAssistant.Name && r.wanted != r.local && r.local.view.Board == "":
		// At once, or a question for the assistant would begin in the remote host's shell.
		r.markLocked(m)
		r.aside, r.marks.guess = !r.aside, r.marks.sent
	case r.marks.inTerminal:
		r.marks.due = m
	default:
		r.markLocked(m)
	}
}

func (r *Router) markLocked(m *machine) {
	r.marks.sent++
	r.marks.due = nil
	mark := r.marks.sent
	// A host that has gone, or is too old to know of marks, is not waited for.
	answered := func(err error) {
		if err != nil {
			r.locked(func() { r.takeLocalLocked(&protocol.Update{Mark: mark}) })
		}
	}
	if m.client == nil || m.client.Send(protocol.Outgoing{Name: protocol.Mark.Name, Args: mark, Result: &protocol.None{}, Done: answered}) != nil {
		r.marks.drawn = mark
	}
}
