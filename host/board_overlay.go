package host

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"berth/protocol"
	"berth/workspace"
)

// overlay is a board that is up in a window, as it was last settled. It waits for a window that is
// being started, so a crash or a reload ends no terminal.
type overlay struct {
	// window is nil until the window first attaches.
	window *window
	board  *workspace.Workspace
	keyed  *workspace.Tab
	// arrived, if set, is told whether the window came.
	arrived chan<- bool
}

func (o overlay) tell(arrived bool) {
	if o.arrived != nil {
		o.arrived <- arrived
	}
}

// settleBoardsLocked makes a board's panes run while it is up, and its terminals only then.
func (h *Host) settleBoardsLocked() {
	if h.stopping {
		return
	}
	if h.boards.overlays == nil {
		h.boards.overlays, h.boards.starting, h.boards.controlled = map[workspace.WindowID]overlay{}, map[workspace.PaneID]bool{}, map[workspace.PaneID]bool{}
	}
	for id, o := range h.boards.overlays {
		switch w := h.windows[id]; {
		case w != nil && w != o.window:
			w.board, w.keyed = o.board, o.keyed
			delete(h.boards.overlays, id)
			o.tell(true)
		case w == nil && h.returning[id] == nil:
			delete(h.boards.overlays, id)
			o.tell(false)
		}
	}
	for _, w := range h.windowsByUseLocked() {
		h.settleOverlayLocked(w)
	}
	for _, board := range h.state.Boards() {
		if !h.boardUpLocked(board) {
			h.abandonTerminalsLocked(board)
		}
	}
}

func (h *Host) settleOverlayLocked(w *window) {
	before := h.boards.overlays[w.record.ID]
	if w.board != nil && !slices.Contains(h.state.Boards(), w.board) {
		w.board = nil
	}
	if w.board == nil {
		delete(h.boards.overlays, w.record.ID)
		return
	}
	if w.board != before.board {
		w.board.Board.Shown = time.Now()
		// One window at a time has a board, so that no two edit one pad.
		for id, other := range h.boards.overlays {
			if other.board == w.board && other.window != nil {
				other.window.board = nil
				delete(h.boards.overlays, id)
			}
		}
	}
	h.boards.overlays[w.record.ID] = overlay{window: w, board: w.board, keyed: w.keyed}
	for _, tab := range w.board.Tabs {
		if h.panes[tab.Main] == nil && !h.boards.starting[tab.Main] {
			go w.asPerson(h.boardStarterLocked(w.board, tab))
		}
	}
}

func (h *Host) boardUpLocked(board *workspace.Workspace) bool {
	for _, o := range h.boards.overlays {
		if o.board == board {
			return true
		}
	}
	return false
}

func (h *Host) showBoard(c *caller, args protocol.Ending[protocol.BoardView]) (protocol.Refusal, error) {
	w := c.window
	var next *workspace.Workspace
	return h.endingTerminals(c, args.Running, func() (_ []*workspace.Tab, err error) {
		if w.solo != nil {
			return nil, errSolo
		} else if !args.Value.Hidden {
			next, err = h.findBoardLocked(string(args.Value.Board))
		}
		if w.board == nil || w.board == next {
			return nil, err
		}
		return w.board.Tabs, err
	}, func() {
		if w.board != next {
			w.board, w.keyed = next, nil
		}
	})
}

func (h *Host) keyBoardLocked(c *caller, _ none) error {
	c.window.keyed = nil
	return nil
}

func (h *Host) fitBoard(_ *caller, room workspace.Extent) (none, error) {
	h.locked(func() { h.boards.room = room })
	return none{}, nil
}

func maySummonBoard(_ *Host, _ *caller, name *string) (ruling, error) {
	if *name == "" {
		return ruling{action: "Show or hide your boards", card: true}, nil
	}
	return ruling{action: fmt.Sprintf("Show or hide the board %q", *name), card: true}, nil
}

func (h *Host) summonBoard(c *caller, name string) (none, error) {
	var arrived chan bool
	err := h.edit(func() error {
		board, err := h.findBoardLocked(name)
		if err != nil {
			return err
		}
		windows := slices.DeleteFunc(h.windowsByUseLocked(), func(w *window) bool { return w.solo != nil || w.overSSH })
		if len(windows) == 0 {
			arrived = make(chan bool, 1)
			id := h.spareRecordLocked().ID
			h.boards.overlays[id].tell(true) // An earlier caller's window is this one.
			h.boards.overlays[id] = overlay{board: board, arrived: arrived}
			h.launchWindowLocked(id, windowLaunch{executable: h.lastLaunch.executable, env: c.env}, 0)
			return nil
		}
		holds := func(w *window) bool { return w.board == board || (name == "" && w.board != nil) }
		w := windows[max(0, slices.IndexFunc(windows, holds))]
		switch w.raise(); {
		case w.board == nil:
			w.board, w.keyed = board, nil
		case !holds(w) || w.focused:
			// The window asks about running commands, as it does for a click.
			w.put(func() { w.pending.Board = &protocol.BoardView{Board: board.ID, Hidden: holds(w)} })
		}
		return nil
	})
	if arrived == nil {
		return none{}, err
	}
	select {
	case came := <-arrived:
		if !came {
			err = errors.New("no window opened; it needs a display. See " + protocol.LogFile(h.paths))
		}
	case <-h.stopped:
		err = errStopping
	case <-c.ctx.Done():
		err = context.Cause(c.ctx)
	}
	return none{}, err
}
