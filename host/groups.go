package host

import (
	"cmp"
	"errors"
	"slices"

	"berth/protocol"
	"berth/workspace"
	"berth/workspace/clave"
)

func (h *Host) createGroupLocked(c *caller, args protocol.CreateGroupArgs) (ref protocol.GroupRef, _ error) {
	name, unfit := cleanName(args.Name)
	in, missing := h.placedLocked(c, args.Placement)
	if err := cmp.Or(unfit, missing); err != nil || name == "" {
		return ref, cmp.Or(err, errors.New("a group needs a name"))
	}
	in = h.stillOpenLocked(c, cmp.Or(in, h.ownWorkspaceLocked(c)))
	group := workspace.NewGroup(name, in.Dir)
	// Skipping black, each new group gets the next colour.
	group.Color = string(clave.Colors[1+len(in.Groups)%(len(clave.Colors)-1)])
	group.Prompt = clave.ExpandPrompt(args.Prompt, in.Dir, in.Dir)
	group.Creator, group.Unvouched = c.parent(), c.self != nil && args.Prompt != ""
	in.Groups = append(in.Groups, group)
	if args.Tab != "" {
		if _, err := h.moveTabLocked(c, protocol.MoveTabArgs{Target: args.Tab, Group: protocol.GroupTarget(group.ID)}); err != nil {
			in.RemoveGroup(group)
			return ref, err
		}
	}
	return protocol.GroupRef{Group: group.ID, Workspace: in.ID}, nil
}

func (h *Host) editGroupLocked(c *caller, args protocol.EditGroupArgs) (protocol.GroupRef, error) {
	in, group, missing := h.findGroupLocked(c, args.Group)
	name, unfit := cleanName(args.Name)
	if err := cmp.Or(missing, unfit); err != nil {
		return protocol.GroupRef{}, err
	}
	group.Name = cmp.Or(name, group.Name)
	if args.Color != nil {
		group.Color = *args.Color
	}
	if args.Collapsed != nil {
		group.Collapsed = *args.Collapsed
	}
	if args.Dissolve {
		in.RemoveGroup(group)
	}
	return protocol.GroupRef{Group: group.ID, Workspace: in.ID}, nil
}

func (h *Host) closeGroup(c *caller, args protocol.CloseGroupArgs) (refusal protocol.Refusal, _ error) {
	var in *workspace.Workspace
	var group *workspace.Group
	var panes []*livePane
	err := h.look(func() (err error) {
		if in, group, err = h.findGroupLocked(c, args.Group); err == nil && !args.Force {
			panes = h.panesOfLocked(in.TabsOf(group.ID)...)
		}
		return err
	})
	if refusal.Running = h.running(c, panes); err != nil || len(refusal.Running) > 0 {
		return refusal, err
	}
	return refusal, h.edit(func() error {
		h.closeTabsLocked(in.TabsOf(group.ID))
		in.RemoveGroup(group)
		return nil
	})
}

func (h *Host) addTerminal(c *caller, args protocol.AddTerminalArgs) (added protocol.AddedTerminal, _ error) {
	saved := args.Terminal
	switch {
	case saved.ServerURL != "" && !isWebURL(saved.ServerURL):
		return added, errors.New("serverUrl must start with http:// or https://")
	case args.IsPage && saved.ServerURL == "":
		return added, errors.New("groupView needs a serverUrl")
	}
	err := h.edit(func() error {
		_, group, err := h.findGroupLocked(c, args.Group)
		if err != nil {
			return err
		}
		saved.ID, saved.Dir = workspace.NewTerminalID(), cmp.Or(saved.Dir, group.Dir)
		if err := checkDir(saved.Dir); err != nil {
			return err
		}
		group.Terminals = append(group.Terminals, &saved)
		if args.IsPage {
			group.Page, group.PageTitle, group.PageServer = saved.ServerURL, "", saved.ID
		}
		added.TerminalRef = protocol.TerminalRef{Group: group.ID, Terminal: saved.ID}
		return nil
	})
	if err == nil && args.Launch {
		added.Tab, err = h.startTerminal(c, added.TerminalRef, false)
	}
	return added, err
}

func (h *Host) terminalLocked(ref protocol.TerminalRef) (*workspace.Workspace, *workspace.Group, *workspace.Terminal, error) {
	if in, group := h.state.Group(ref.Group); group != nil && group.Terminal(ref.Terminal) != nil {
		return in, group, group.Terminal(ref.Terminal), nil
	}
	return nil, nil, nil, errors.New("that saved terminal is gone")
}

func (h *Host) removeTerminalLocked(_ *caller, ref protocol.TerminalRef) error {
	in, group, saved, err := h.terminalLocked(ref)
	if err != nil {
		return err
	}
	if tab := in.TabOf(saved.ID); tab != nil {
		tab.Terminal = ""
	}
	group.Terminals = slices.DeleteFunc(group.Terminals, func(other *workspace.Terminal) bool { return other == saved })
	in.Prune(group.ID)
	return nil
}
