package host

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"berth/protocol"
	"berth/workspace"
)

func (h *Host) moveTabLocked(c *caller, args protocol.MoveTabArgs) (moved protocol.Opened, _ error) {
	at, err := h.findLocked(c, args.Target)
	switch {
	case err != nil:
		return moved, err
	case at.workspace.Solo:
		return moved, errSolo
	case at.workspace.Aside():
		return moved, errAside
	case at.workspace.RepoOnly:
		return moved, errors.New("the Repo terminal stays first in every workspace of its repository")
	}
	to, group, index, err := h.slotLocked(c, at, args)
	if err != nil {
		return moved, err
	}
	left := at.tab.Group
	at.workspace.Remove(at.tab)
	if at.tab.Group != group {
		at.tab.Group, at.tab.Session, at.tab.Terminal = group, "", ""
	}
	to.Place(at.tab, index)
	at.workspace.Prune(left)
	at.workspace = to
	return at.opened(), nil
}

// slotLocked returns where a move ends. The index counts the workspace's tabs without the moved one.
func (h *Host) slotLocked(c *caller, at place, args protocol.MoveTabArgs) (to *workspace.Workspace, _ workspace.GroupID, index int, err error) {
	if args.Step != 0 {
		tabs := at.workspace.Tabs
		neighbour := tabs[min(max(slices.Index(tabs, at.tab)+args.Step, 0), len(tabs)-1)]
		// At a group's edge the first step only crosses it.
		args.To, args.After = neighbour.ID, (args.Step > 0) == (neighbour.Group == at.tab.Group)
	}
	if args.To != "" {
		beside, err := h.findLocked(c, protocol.Target(args.To))
		if err != nil || !beside.workspace.IsShared() {
			return at.workspace, "", 0, err
		}
		for _, tab := range beside.workspace.Tabs[:slices.Index(beside.workspace.Tabs, beside.tab)] {
			if tab != at.tab {
				index++
			}
		}
		if args.After && beside.tab != at.tab {
			index++
		}
		return beside.workspace, beside.tab.Group, index, nil
	}
	if to, err = h.placedLocked(c, args.Placement); err != nil {
		return nil, "", 0, err
	}
	if args.Group == "" || args.Group == protocol.NoGroup {
		return cmp.Or(to, at.workspace), "", math.MaxInt, nil
	}
	to, group, err := h.findGroupLocked(c, args.Group)
	if err != nil {
		return nil, "", 0, err
	}
	return to, group.ID, math.MaxInt, nil
}
