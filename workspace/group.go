package workspace

import "slices"

type (
	// GroupID identifies a group.
	GroupID string
	// TerminalID identifies a saved terminal.
	TerminalID string
)

// Group is tabs that belong together, and commands saved beside them.
type Group struct {
	ID   GroupID `json:"id"`
	Name string  `json:"name"`
	// Color is a colour as a .clave file writes it.
	Color string `json:"color,omitempty"`
	Dir   string `json:"dir"`
	// Prompt starts each agent added to the group later, which runs in AgentDir if that is set.
	Prompt    string      `json:"prompt,omitempty"`
	AgentDir  string      `json:"agent_dir,omitempty"`
	Terminals []*Terminal `json:"terminals,omitempty"`
	// Page is the URL of the group's own page, which PageServer, if set, serves.
	Page       string     `json:"page,omitempty"`
	PageTitle  string     `json:"page_title,omitempty"`
	PageServer TerminalID `json:"page_server,omitempty"`
	// Toolbar marks the group behind a file's toolbar buttons.
	Toolbar   bool `json:"toolbar,omitzero"`
	Collapsed bool `json:"collapsed,omitzero"`
	// Creator is the pane whose agent made the group.
	Creator PaneID `json:"creator,omitempty"`
	// Unvouched is set when the group holds a prompt or commands that the person never trusted.
	Unvouched bool    `json:"unvouched,omitzero"`
	Source    *Source `json:"source,omitempty"`
}

// Terminal is a saved command. It starts when asked, in a tab of its own.
type Terminal struct {
	ID      TerminalID `json:"id"`
	Command string     `json:"command"`
	// Auto runs the command, which is otherwise only typed.
	Auto      bool   `json:"auto,omitzero"`
	Color     string `json:"color,omitempty"`
	Icon      string `json:"icon,omitempty"`
	Dir       string `json:"dir"`
	ServerURL string `json:"server_url,omitempty"`
	// OpensURL shows the localhost address that the command prints.
	OpensURL bool `json:"opens_url,omitzero"`
	// Pinned is set for one that the group's file holds too.
	Pinned bool `json:"pinned,omitzero"`
	// Passing closes the tab once it is idle and out of view.
	Passing bool `json:"passing,omitzero"`
}

// Source is the group in a .clave file that a live group came from or is pinned to.
type Source struct {
	Path  string `json:"path"`
	Root  string `json:"root"`
	Index int    `json:"index"`
	// Name, Color and Digest are the file's as last taken in.
	Name   string `json:"name"`
	Color  string `json:"color,omitempty"`
	Digest string `json:"digest,omitempty"`
	// Safely is set when the group was opened without trusting the file.
	Safely bool `json:"safely,omitzero"`
	// Names are those of all the file's groups, and Taken is a fingerprint of this one, as last taken in.
	Names []string `json:"names,omitempty"`
	Taken string   `json:"taken,omitempty"`
	// Sessions fingerprints, as they were then, the file's sessions that have had a tab in this group.
	Sessions map[string]string `json:"sessions,omitempty"`
}

// NewGroup returns an empty group.
func NewGroup(name, dir string) *Group { return &Group{ID: GroupID(newID("g")), Name: name, Dir: dir} }

// NewTerminalID returns an id that no saved terminal has had.
func NewTerminalID() TerminalID { return TerminalID(newID("s")) }

// Terminal returns g's saved terminal with this id, or nil.
func (g *Group) Terminal(id TerminalID) *Terminal {
	return find(g.Terminals, func(t *Terminal) bool { return t.ID == id })
}

// Group returns w's group with this id, or nil.
func (w *Workspace) Group(id GroupID) *Group {
	return find(w.Groups, func(g *Group) bool { return g.ID == id })
}

// Group returns a group and its workspace, or nils.
func (s *State) Group(id GroupID) (*Workspace, *Group) {
	for _, w := range s.Workspaces {
		if g := w.Group(id); g != nil {
			return w, g
		}
	}
	return nil, nil
}

// TabsOf returns a group's tabs.
func (w *Workspace) TabsOf(group GroupID) []*Tab {
	return slices.DeleteFunc(slices.Clone(w.Tabs), func(t *Tab) bool { return t.Group != group })
}

// TabOf returns the tab in which a saved terminal is open, or nil.
func (w *Workspace) TabOf(terminal TerminalID) *Tab {
	return find(w.Tabs, func(t *Tab) bool { return t.Terminal == terminal })
}

// RemoveGroup leaves a group's tabs open, in no group.
func (w *Workspace) RemoveGroup(g *Group) {
	w.Groups = without(w.Groups, g)
	w.order()
}

// Prune removes a group that has neither tabs nor saved terminals left.
func (w *Workspace) Prune(id GroupID) {
	if g := w.Group(id); g != nil && len(g.Terminals) == 0 && len(w.TabsOf(id)) == 0 {
		w.RemoveGroup(g)
	}
}

// order keeps Tabs as the sidebar lists them: those in no group, then each group's.
func (w *Workspace) order() {
	rank := map[GroupID]int{}
	for i, g := range w.Groups {
		rank[g.ID] = i + 1
	}
	for _, t := range w.Tabs {
		if g := w.Group(t.Group); g == nil {
			t.Group, t.Terminal, t.Session = "", "", ""
		} else if g.Terminal(t.Terminal) == nil {
			t.Terminal = ""
		}
	}
	slices.SortStableFunc(w.Tabs, func(a, b *Tab) int { return rank[a.Group] - rank[b.Group] })
}
