package host

import (
	"cmp"
	"errors"
	"fmt"

	"berth/protocol"
	"berth/term"
	"berth/workspace"
)

var (
	errSolo  = errors.New("a `berth -e` window holds only its own command")
	errAside = errors.New("a board's panes and the assistant are not tabs that can be split or moved")
)

func (h *Host) split(c *caller, args protocol.SplitArgs) (opened protocol.Opened, _ error) {
	if args.Axis != workspace.SideBySide && args.Axis != workspace.Stacked {
		return opened, fmt.Errorf("a split is %s or %s, not %q", workspace.SideBySide, workspace.Stacked, args.Axis)
	}
	var at place
	var err error
	l := launch{Program: args.Program, id: workspace.NewPaneID()}
	l.session = protocol.Target(l.id)
	h.locked(func() {
		switch at, err = h.findLocked(c, args.Target); {
		case err != nil:
		case at.workspace.Solo:
			err = errSolo
		case at.workspace.Aside():
			err = errAside
		case len(at.tab.Panes) >= workspace.MaxPanes:
			err = workspace.ErrTabFull
		default:
			l.in, l.Shell = *at.workspace, at.tab.Pane(at.pane.id).Shell
		}
	})
	if err != nil {
		return opened, err
	}
	at.pane.Refresh()
	neighbour := at.pane.Info()
	l.dir, l.size = cmp.Or(args.Dir, firstDir(neighbour.WorkDir, l.in.Dir)), neighbour.Size
	if at.pane.content != nil {
		l.size = term.Size{}
	} else if c.window != nil {
		// Near the size it is about to get, so the first prompt needs little rewrapping.
		if args.Axis == workspace.SideBySide {
			l.size.Cols /= 2
		} else {
			l.size.Rows /= 2
		}
	}
	p, err := h.start(c, l)
	if err != nil {
		return opened, err
	}
	err = h.place([]*livePane{p}, func() error {
		at, open := h.placeOfLocked(at.pane.id)
		if !open {
			return errors.New("the pane to split has closed")
		}
		if err := h.roomForLocked(c, 1); err != nil {
			return err
		}
		if err := at.tab.Split(at.pane.id, args.Axis, l.record(c, p)); err != nil {
			return err
		}
		if at.pane = p; args.Focus {
			at.tab.Focus(p.id)
		}
		opened = at.opened()
		return nil
	})
	return opened, err
}

func (h *Host) moveFocusLocked(c *caller, args protocol.MoveFocusArgs) error {
	at, err := h.findLocked(c, args.Target)
	if err == nil {
		at.tab.Focus(at.tab.Neighbour(args.Direction))
	}
	return err
}

func (h *Host) zoomLocked(c *caller, target protocol.Target) error {
	at, err := h.findLocked(c, target)
	if err == nil {
		at.tab.Focus(at.pane.id)
		at.tab.Zoomed = !at.tab.Zoomed && len(at.tab.Panes) > 1
	}
	return err
}

func (h *Host) equalizeLocked(c *caller, target protocol.Target) error {
	at, err := h.findLocked(c, target)
	if err == nil {
		at.tab.Layout.Equalize()
	}
	return err
}

func (h *Host) moveDividerLocked(c *caller, args protocol.MoveDividerArgs) error {
	at, err := h.findLocked(c, args.Target)
	if err != nil {
		return err
	}
	return at.tab.Layout.MoveDivider(args.Path, args.Position)
}
