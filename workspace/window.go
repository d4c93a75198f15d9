package workspace

import "slices"

// Window is what one window shows.
type Window struct {
	ID        WindowID `json:"id"`
	Workspace ID       `json:"workspace"`
	// Recent holds the tabs this window has shown, latest first.
	Recent []TabID `json:"recent,omitempty"`
	// Panel is the tab that the terminal panel last showed.
	Panel     TabID `json:"panel,omitempty"`
	PanelOpen bool  `json:"panel_open,omitzero"`
	Shape     Shape `json:"shape"`
	// Remotes are connected again when the window opens.
	Remotes []Remote `json:"remotes,omitempty"`
}

// Shape is how the person left a window.
type Shape struct {
	Width         float32 `json:"width,omitzero"`
	Height        float32 `json:"height,omitzero"`
	SidebarHidden bool    `json:"sidebar_hidden,omitzero"`
	// PanelHeight is the terminal panel's part of the window, and AssistantWidth the assistant's.
	PanelHeight    float32 `json:"panel_height,omitzero"`
	AssistantWidth float32 `json:"assistant_width,omitzero"`
}

// AddWindow adds a window with an id that no stored window has.
func (s *State) AddWindow() *Window {
	added := &Window{ID: 1}
	for _, w := range s.Windows {
		added.ID = max(added.ID, w.ID+1)
	}
	s.Windows = append(s.Windows, added)
	return added
}

// RemoveWindow forgets w.
func (s *State) RemoveWindow(w *Window) { s.Windows = without(s.Windows, w) }

// UseWindow makes w the last used window.
func (s *State) UseWindow(w *Window) { s.Windows = slices.Insert(without(s.Windows, w), 0, w) }

// Show brings a tab into view, and its workspace unless w's own has that tab.
func (s *State) Show(w *Window, in *Workspace, t *Tab) {
	for _, candidate := range slices.Concat([]*Workspace{s.Workspace(w.Workspace), in}, s.Workspaces) {
		if candidate != nil && !candidate.RepoOnly && slices.Contains(s.TabsIn(candidate), t) {
			w.Workspace = candidate.ID
			break
		}
	}
	w.Recent = slices.Insert(without(w.Recent, t.ID), 0, t.ID)
}

// Settle drops what has closed from w and returns what it shows now. Either may be nil.
func (s *State) Settle(w *Window) (*Workspace, *Tab) {
	open := map[TabID]bool{}
	for _, t := range s.Tabs() {
		open[t.ID] = true
	}
	w.Recent = slices.DeleteFunc(w.Recent, func(id TabID) bool { return !open[id] })

	shown := s.Workspace(w.Workspace)
	if shown == nil {
		shared := s.Shared()
		if len(shared) == 0 {
			w.Workspace = ""
			return nil, nil
		}
		shown = shared[0]
	}
	w.Workspace = shown.ID
	tabs := s.TabsIn(shown)
	for _, id := range w.Recent {
		if tab := find(tabs, func(t *Tab) bool { return t.ID == id }); tab != nil {
			s.Show(w, shown, tab)
			return shown, tab
		}
	}
	if len(tabs) == 0 {
		return shown, nil
	}
	s.Show(w, shown, tabs[0])
	return shown, tabs[0]
}
