package workspace

import (
	"fmt"
	"slices"

	"berth/agents"
)

// MaxPanes is how many panes a tab holds.
const MaxPanes = 6

// ErrTabFull refuses a split beyond MaxPanes.
var ErrTabFull = fmt.Errorf("a tab holds up to %d panes; open a new tab for more", MaxPanes)

// Tab is one or more panes in a split tree.
type Tab struct {
	ID TabID `json:"id"`
	// Name is empty until the tab is renamed.
	Name   string `json:"name,omitempty"`
	Layout Node   `json:"layout"`
	// Panes is ordered by last focus, latest first.
	Panes  []*Pane `json:"panes"`
	Zoomed bool    `json:"zoomed,omitzero"`
	// Main is the pane that the tab's id stands for among agents. It stays even once that pane has
	// closed, so that its messages never go to another.
	Main  PaneID  `json:"main,omitempty"`
	Group GroupID `json:"group,omitempty"`
	// Terminal is the group's saved terminal that runs here.
	Terminal TerminalID `json:"terminal,omitempty"`
	// Session names the session of the group's .clave file that this tab stands for.
	Session string `json:"session,omitempty"`
	// View is the page pinned to the tab.
	View *View `json:"view,omitempty"`
	// Item is set for a board's pane.
	Item *BoardItem `json:"item,omitempty"`
}

// Pane is what it takes to start a pane again.
type Pane struct {
	ID  PaneID `json:"id"`
	Dir string `json:"dir"`
	// Shell names the installed shell picked for this pane; empty is the default one.
	Shell string `json:"shell,omitempty"`
	// Command is what a layout typed into the shell. It is saved with the layout, never run again.
	Command string `json:"command,omitempty"`
	// Agent runs in place of the shell.
	Agent *agents.Session `json:"agent,omitempty"`
	// Parent is the pane whose agent opened this one.
	Parent PaneID `json:"parent,omitempty"`
	// ForAssistant marks an agent that the assistant started, or that such an agent did.
	ForAssistant bool `json:"for_assistant,omitzero"`
	// ByPerson marks an agent that the person set up, in a template or by hand, whoever opened its pane.
	ByPerson bool `json:"by_person,omitzero"`
	// Grants are what the person has allowed this pane's agent for good.
	Grants []Grant `json:"grants,omitempty"`
	// SidePanel is the document that this pane's agent has put before the person.
	SidePanel *SidePanel `json:"side_panel,omitempty"`
	Content
	// Passing marks a pane that follows something which does not outlast the host.
	Passing bool `json:"passing,omitzero"`
}

// Grant is a kind of action, and what it is done to, that needs no further card.
type Grant struct {
	Kind   string `json:"kind"`
	Target string `json:"target,omitempty"`
}

// NewTab returns a tab of one pane.
func NewTab(name string, pane Pane) *Tab {
	return &Tab{ID: TabID(newID("t")), Name: name, Main: pane.ID, Layout: Node{Pane: pane.ID}, Panes: []*Pane{&pane}}
}

// Pane returns t's pane with this id, or nil.
func (t *Tab) Pane(id PaneID) *Pane {
	return find(t.Panes, func(p *Pane) bool { return p.ID == id })
}

// IsTerminal reports whether t holds nothing but shells and commands.
func (t *Tab) IsTerminal() bool {
	return !slices.ContainsFunc(t.Panes, func(p *Pane) bool { return p.Agent != nil || p.Kind() != KindTerminal })
}

// Passing reports whether none of t's panes can be started again.
func (t *Tab) Passing() bool {
	return !slices.ContainsFunc(t.Panes, func(p *Pane) bool { return !p.Passing })
}

// Focused returns the pane that has the keyboard.
func (t *Tab) Focused() PaneID { return t.Panes[0].ID }

// Focus gives a pane of t the keyboard. Moving it ends a zoom.
func (t *Tab) Focus(id PaneID) {
	if pane := t.Pane(id); pane != nil && id != t.Focused() {
		t.Panes = slices.Insert(without(t.Panes, pane), 0, pane)
		t.Zoomed = false
	}
}

// Shown returns the panes that are in view when t is.
func (t *Tab) Shown() []PaneID {
	if t.Zoomed {
		return []PaneID{t.Focused()}
	}
	return t.Layout.Panes()
}

// Split adds a pane after another along axis, leaving the focus where it is.
func (t *Tab) Split(after PaneID, axis Axis, added Pane) error {
	if len(t.Panes) >= MaxPanes {
		return ErrTabFull
	}
	if !t.Layout.insert(after, axis, added.ID) {
		return fmt.Errorf("pane %s has closed", after)
	}
	t.Panes = append(t.Panes, &added)
	t.Zoomed = false
	return nil
}

// RemovePane takes out one of several panes; the one focused before it gets the keyboard.
func (t *Tab) RemovePane(id PaneID) {
	t.Zoomed = t.Zoomed && id != t.Focused() && len(t.Panes) > 2
	t.Layout.remove(id)
	t.Panes = without(t.Panes, t.Pane(id))
}
