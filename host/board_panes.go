package host

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"berth/protocol"
	"berth/workspace"
)

var (
	// usualBoardRoom is that of a window of the default size, until one has said.
	usualBoardRoom = workspace.Extent{Width: 1128, Height: 664}
	boardPaneSizes = map[workspace.Kind]workspace.Extent{
		workspace.KindPad:      {Width: 400, Height: 280},
		workspace.KindTerminal: {Width: 680, Height: 400},
		workspace.KindPage:     {Width: 680, Height: 520},
	}
)

func (h *Host) findBoardPaneLocked(id workspace.TabID) (*workspace.Workspace, *workspace.Tab, error) {
	for _, board := range h.state.Boards() {
		if tab := board.Tab(id); tab != nil {
			return board, tab, nil
		}
	}
	return nil, nil, fmt.Errorf("no board has a pane %q", id)
}

// boardStarterLocked returns what starts a board's pane, to be called once without the lock.
func (h *Host) boardStarterLocked(board *workspace.Workspace, tab *workspace.Tab) func(*caller) {
	l := relaunches(board, tab)[0]
	wanted := func() protocol.ClientArgs {
		return protocol.ClientArgs{Pane: tab.ID, Client: tab.Item.Client, Control: h.boards.controlled[l.id]}
	}
	client, terminal := wanted(), tab.Item.HerdrTerminal
	h.boards.starting[l.id] = true
	return func(c *caller) {
		if l.Kind() == workspace.KindTerminal {
			h.launchClient(c, &l, client, terminal)
		}
		// What is not placed has been ended, and settling starts whatever is wanted now.
		_ = h.place(h.startAgain(c, []launch{l}), func() error {
			delete(h.boards.starting, l.id)
			if !h.boardUpLocked(board) || board.Tab(tab.ID) == nil {
				delete(h.boards.controlled, l.id)
				return errors.New("the pane has left view")
			} else if wanted() != client {
				return errors.New("the pane has another client now")
			}
			return nil
		})
	}
}

// placeOnBoardLocked adds a pane that has yet to be started.
func (h *Host) placeOnBoardLocked(board *workspace.Workspace, args protocol.BoardPaneArgs) (*workspace.Tab, error) {
	record := workspace.Pane{ID: workspace.NewPaneID(), Dir: board.Dir}
	size, known := boardPaneSizes[args.Kind]
	switch {
	case !known:
		return nil, fmt.Errorf("a board holds pads, terminals and pages, not a %s", args.Kind)
	case len(board.Tabs) >= workspace.MaxBoardPanes:
		return nil, workspace.ErrBoardFull
	case args.Kind == workspace.KindPage:
		record.Page = &workspace.Page{}
	case args.Kind == workspace.KindPad && h.state.HoldsPad(args.Pad):
		return nil, errors.New("that pad is on a board already")
	case args.Kind == workspace.KindPad:
		record.Pad = workspace.NewPad()
		record.Pad.ID = cmp.Or(args.Pad, record.Pad.ID)
	}
	tab := workspace.NewTab(args.Herdr.Name, record)
	tab.Item = &workspace.BoardItem{
		Frame:  workspace.FreeFrame(size, cmp.Or(h.boards.room, usualBoardRoom), board.Frames()),
		Client: args.Client, HerdrTerminal: args.Herdr.Terminal,
	}
	board.Place(tab, len(board.Tabs))
	return tab, nil
}

// addBoardPane returns once the pane runs, so that the keys which follow reach it.
func (h *Host) addBoardPane(c *caller, args protocol.BoardPaneArgs) (id workspace.TabID, _ error) {
	var start func(*caller)
	err := h.edit(func() error {
		w := c.window
		if w.board == nil {
			return errors.New("no board is up")
		}
		tab, err := h.placeOnBoardLocked(w.board, args)
		if err == nil {
			id, w.keyed, start = tab.ID, tab, h.boardStarterLocked(w.board, tab)
		}
		return err
	})
	if err == nil {
		start(c)
	}
	return id, err
}

func (h *Host) arrangeBoardPaneLocked(_ *caller, args protocol.ArrangeArgs) error {
	board, tab, err := h.findBoardPaneLocked(args.Pane)
	if err != nil {
		return err
	}
	index, known := map[protocol.Stacking]int{"": slices.Index(board.Tabs, tab), protocol.ToBack: 0, protocol.ToFront: len(board.Tabs)}[args.Stack]
	if !known {
		return fmt.Errorf("a pane goes to the %s or the %s, not %q", protocol.ToFront, protocol.ToBack, args.Stack)
	}
	if args.Frame != nil {
		if err := args.Frame.Check(); err != nil {
			return err
		}
		tab.Item.Frame = *args.Frame
	}
	board.Place(tab, index)
	return nil
}

func (h *Host) closeBoardPane(c *caller, args protocol.Ending[workspace.TabID]) (protocol.Refusal, error) {
	var tab *workspace.Tab
	return h.endingTerminals(c, args.Running, func() (_ []*workspace.Tab, err error) {
		_, tab, err = h.findBoardPaneLocked(args.Value)
		return []*workspace.Tab{tab}, err
	}, func() { h.closeTabLocked(tab) })
}
