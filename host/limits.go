package host

import (
	"fmt"
	"slices"
	"time"

	"berth/workspace"
)

// What one agent may do, so that a loop cannot swamp the machine.
const (
	maxOpenPerAgent    = 24
	maxOpenByAllAgents = 100
	openingsPerMinute  = 60
	worktreesPerMinute = 10
	messagesPerMinute  = 60
	// maxAssistantTerminals is counted apart, as those tabs are the person's and have no parent.
	maxAssistantTerminals = 50
	// A group with no tab and a terminal that is only saved have no pane to count, yet both are stored.
	maxEmptyGroups, maxSavedInGroup = 100, 100
)

// deeds holds when each agent did one kind of thing, within the last minute.
type deeds map[workspace.PaneID][]time.Time

func (d deeds) count(by workspace.PaneID, most int) bool {
	for id, times := range d {
		if d[id] = slices.DeleteFunc(times, func(at time.Time) bool { return time.Since(at) > time.Minute }); len(d[id]) == 0 {
			delete(d, id)
		}
	}
	if len(d[by]) >= most {
		return false
	}
	d[by] = append(d[by], time.Now())
	return true
}

func (h *Host) countMessageLocked(c *caller) error {
	if !h.messages.count(c.self.ID, messagesPerMinute) {
		return fmt.Errorf("an agent can send %d messages a minute; try again later", messagesPerMinute)
	}
	return nil
}

func (h *Host) countOpeningLocked(c *caller) error {
	if !h.openings.count(c.self.ID, openingsPerMinute) {
		return fmt.Errorf("an agent can open %d tabs, groups or windows a minute; try again later", openingsPerMinute)
	}
	return h.roomForLocked(c, 1)
}

func (h *Host) roomForGroupLocked() error {
	var empty int
	for _, in := range h.state.Workspaces {
		for _, group := range in.Groups {
			if group.Creator != "" && len(in.TabsOf(group.ID)) == 0 {
				empty++
			}
		}
	}
	if empty >= maxEmptyGroups {
		return fmt.Errorf("%d groups that agents made hold no tab; use one of those, or ask the person to close some", maxEmptyGroups)
	}
	return nil
}

func (h *Host) roomForTerminalLocked() error {
	h.assistantTerminals = slices.DeleteFunc(h.assistantTerminals, func(id workspace.PaneID) bool { return h.panes[id] == nil })
	if len(h.assistantTerminals) >= maxAssistantTerminals {
		return fmt.Errorf("%d terminals that you opened are still open; close some first", maxAssistantTerminals)
	}
	return nil
}

// roomForLocked is checked again when a pane is placed, since an agent's calls run side by side.
func (h *Host) roomForLocked(c *caller, more int) error {
	if c.self == nil {
		return nil
	}
	var own, all int
	for _, tab := range h.state.Tabs() {
		for _, p := range tab.Panes {
			if p.Parent != "" {
				all++
			}
			if p.Parent == c.self.ID {
				own++
			}
		}
	}
	if own+more > maxOpenPerAgent || all+more > maxOpenByAllAgents {
		return fmt.Errorf("an agent can have %d panes open, and all agents %d; close some first", maxOpenPerAgent, maxOpenByAllAgents)
	}
	return nil
}
