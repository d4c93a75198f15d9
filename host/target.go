package host

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"berth/protocol"
	"berth/workspace"
)

// place is where a target points.
type place struct {
	workspace *workspace.Workspace
	tab       *workspace.Tab
	pane      *livePane
	// namesTab is set when the target named the tab, and pane only stands for it.
	namesTab bool
}

func (at place) opened() protocol.Opened {
	return protocol.Opened{Tab: at.tab.ID, Pane: at.pane.id, Group: at.tab.Group, Workspace: at.workspace.ID}
}

func (at place) record() *workspace.Pane { return at.tab.Pane(at.pane.id) }

// sessionID is the id by which agents know a pane.
func sessionID(at place) protocol.Target {
	if at.tab.Main == at.pane.id {
		return protocol.Target(at.tab.ID)
	}
	return protocol.Target(at.pane.id)
}

// pick returns the candidate that the first label to match any gives name to. Of several it takes
// the only one that a preference singles out; failing that, its error lists them.
func pick[T any](kind, name string, candidates []T, describe func(T) string, labels []func(T) bool, preferences ...func(T) bool) (found T, _ error) {
	those := func(all []T, match func(T) bool) []T {
		return slices.DeleteFunc(slices.Clone(all), func(candidate T) bool { return !match(candidate) })
	}
	list := func(all []T) string {
		const mostListed = 30
		var names []string
		for _, candidate := range all[:min(len(all), mostListed)] {
			names = append(names, describe(candidate))
		}
		return strings.Join(names, ", ")
	}
	for _, label := range labels {
		matches := those(candidates, label)
		if len(matches) == 1 {
			return matches[0], nil
		}
		for _, prefer := range preferences {
			if preferred := those(matches, prefer); len(preferred) == 1 {
				return preferred[0], nil
			}
		}
		if len(matches) > 1 {
			return found, fmt.Errorf("%d %ss are named %q; use an id: %s", len(matches), kind, name, list(matches))
		}
	}
	if len(candidates) == 0 {
		return found, fmt.Errorf("no %s is called %q, and there is none at all", kind, name)
	}
	return found, fmt.Errorf("no %s is called %q; there is %s", kind, name, list(candidates))
}

func (h *Host) find(c *caller, target protocol.Target) (at place, err error) {
	h.locked(func() { at, err = h.findLocked(c, target) })
	return at, err
}

func (h *Host) placeOfLocked(id workspace.PaneID) (place, bool) {
	in, tab := h.state.TabHolding(id)
	return place{workspace: in, tab: tab, pane: h.panes[id]}, tab != nil && h.panes[id] != nil
}

func (h *Host) findLocked(c *caller, target protocol.Target) (place, error) {
	pane, missing := workspace.PaneID(target), error(nil)
	switch {
	case target == "" && c.window != nil && c.window.keyedTab() != nil:
		target = protocol.Target(c.window.keyedTab().ID)
	case target == "":
		pane, missing = c.ownPane(), errors.New("there is no tab to act on")
	case target == protocol.Mine:
		pane, missing = c.ownPane(), errors.New(`"mine" means the caller's own tab, and it runs in none`)
	case target == protocol.Parent:
		pane, missing = "", errors.New("no agent opened this tab, or the one that did has closed")
		if own := h.recordLocked(c.ownPane()); own != nil {
			pane = own.Parent
		}
	}
	if at, found := h.placeOfLocked(pane); found {
		at.namesTab = missing != nil && at.tab.Main == pane
		return at, nil
	} else if missing != nil {
		return at, missing
	}

	var tabs []place
	for in, tab := range h.state.Tabs() {
		// An agent's messages must not follow the person's focus into the shell beside their target.
		stands := tab.Focused()
		if (c.self != nil || c.addressesAgents) && tab.Pane(tab.Main) != nil {
			stands = tab.Main
		}
		if p := h.panes[stands]; p != nil && (!in.Aside() || tab.ID == workspace.TabID(target)) {
			tabs = append(tabs, place{workspace: in, tab: tab, pane: p, namesTab: true})
		}
	}
	name := string(target)
	describe := func(at place) string {
		return fmt.Sprintf("%s (%s%s)", at.tab.ID, h.tabNameLocked(at.tab), h.whereaboutsLocked(at.workspace))
	}
	// A title that a program chose never outranks a name that was given.
	return pick("tab", name, tabs, describe, []func(place) bool{
		func(at place) bool { return string(at.tab.ID) == name },
		func(at place) bool { return at.tab.Name == name },
		func(at place) bool { return h.tabNameLocked(at.tab) == name },
	})
}

// ownWorkspaceLocked returns the workspace that a caller is in, or else has in view; it may be nil.
func (h *Host) ownWorkspaceLocked(c *caller) *workspace.Workspace {
	if in, _ := h.state.TabHolding(c.ownPane()); in != nil && in.IsShared() {
		return in
	}
	return h.activeWorkspaceLocked(c)
}

func (h *Host) activeWorkspaceLocked(c *caller) *workspace.Workspace {
	if w := h.windowOfLocked(c); w != nil {
		return w.workspace
	}
	return nil
}

func (h *Host) findWorkspaceLocked(c *caller, target protocol.WorkspaceTarget) (*workspace.Workspace, error) {
	name := string(target)
	if name == "" || name == protocol.Mine {
		return h.stillOpenLocked(c, h.ownWorkspaceLocked(c)), nil
	}
	type candidate = *workspace.Workspace
	return pick("workspace", name, h.state.Shared(), func(w candidate) string { return fmt.Sprintf("%s (%s)", w.ID, w.Name) }, []func(candidate) bool{
		func(w candidate) bool { return string(w.ID) == name },
		func(w candidate) bool { return w.Name == name },
		func(w candidate) bool { return strings.EqualFold(w.Name, name) },
	})
}

func (h *Host) findGroupLocked(c *caller, target protocol.GroupTarget) (*workspace.Workspace, *workspace.Group, error) {
	name := string(target)
	if name == protocol.Mine {
		if in, own := h.state.TabHolding(c.ownPane()); own != nil && own.Group != "" {
			return in, in.Group(own.Group), nil
		}
		return nil, nil, errors.New(`"mine" means the group of the caller's tab, and it is in none`)
	}
	type candidate struct {
		in *workspace.Workspace
		*workspace.Group
	}
	var groups []candidate
	for _, in := range h.state.Workspaces {
		for _, g := range in.Groups {
			groups = append(groups, candidate{in, g})
		}
	}
	found, err := pick("group", name, groups, func(g candidate) string { return fmt.Sprintf("%s (%s in %s)", g.ID, g.Name, g.in.Name) },
		[]func(candidate) bool{func(g candidate) bool { return string(g.ID) == name }, func(g candidate) bool { return g.Name == name }},
		func(g candidate) bool { return g.in == h.ownWorkspaceLocked(c) }, func(g candidate) bool { return g.in == h.activeWorkspaceLocked(c) })
	return found.in, found.Group, err
}

// placedLocked returns the workspace that a placement asks for, or nil if it leaves that open.
func (h *Host) placedLocked(c *caller, placement protocol.Placement) (*workspace.Workspace, error) {
	w := h.windows[placement.Window]
	switch {
	case placement.Window != 0 && (w == nil || w.solo != nil):
		return nil, fmt.Errorf("there is no window %d", placement.Window)
	case placement.Workspace != "":
		return h.findWorkspaceLocked(c, placement.Workspace)
	case w != nil && w != h.windowOfLocked(c):
		return w.workspace, nil
	}
	return nil, nil
}
