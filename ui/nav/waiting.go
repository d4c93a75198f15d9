package nav

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"berth/protocol"
	"berth/ui/kit"
	"berth/workspace"
)

// Waiting is one thing that waits for the person: a Prompt, or else the agent in Pane.
type Waiting struct {
	kit.Item
	Prompt *protocol.Prompt
	Pane   workspace.PaneID
	since  time.Time
}

// WaitingIn lists what waits, oldest first.
func WaitingIn(snapshot *protocol.Snapshot) (all []Waiting) {
	oneLine := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	for i, prompt := range snapshot.Prompts {
		item := kit.Item{Icon: kit.IconShield, IconTone: kit.Warning, Title: prompt.Asker, Detail: oneLine(prompt.Action)}
		if prompt.Offer {
			item.Icon, item.IconTone = kit.IconCopy, kit.Accent
		}
		all = append(all, Waiting{Item: item, Prompt: &snapshot.Prompts[i], since: prompt.Since})
	}
	listed := map[workspace.PaneID]bool{}
	for _, in := range snapshot.Workspaces {
		for _, tab := range in.Tabs {
			for _, pane := range tab.Panes {
				if agent := pane.Agent; agent != nil && agent.Waiting && !listed[pane.ID] {
					m := markOf(pane)
					item := kit.Item{Icon: m.icon, IconTone: m.tone, Title: OnItsHost(tab.Name, tab.ID), Detail: cmp.Or(oneLine(agent.Question), m.detail)}
					if len(snapshot.Workspaces) > 1 {
						item.Trailing = in.Name
					}
					all, listed[pane.ID] = append(all, Waiting{Item: item, Pane: pane.ID, since: agent.Since}), true
				}
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Waiting) int { return a.since.Compare(b.since) })
	return all
}
