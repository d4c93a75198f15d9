package host

import (
	"errors"
	"slices"

	"berth/protocol"
	"berth/workspace"
)

// panelTabsLocked returns the tabs of the terminal panel: none unless an agent's tab is in view.
func (h *Host) panelTabsLocked(w *window) (tabs []*workspace.Tab, underAgent bool) {
	if w.solo != nil || w.tab == nil || !h.holdsAgentLocked(w.tab) {
		return nil, false
	}
	return slices.DeleteFunc(slices.Clone(h.state.TabsIn(w.workspace)), func(t *workspace.Tab) bool { return t == w.tab || !t.IsTerminal() }), true
}

func (h *Host) holdsAgentLocked(tab *workspace.Tab) bool {
	return slices.ContainsFunc(tab.Panes, func(record *workspace.Pane) bool {
		p := h.panes[record.ID]
		return record.Agent != nil || (p != nil && p.agent != nil)
	})
}

// settlePanelLocked closes the panel with its last tab, and leaves it open but unseen under other tabs.
func (h *Host) settlePanelLocked(w *window) {
	before := w.panel
	if w.panel = nil; !w.record.PanelOpen {
		return
	}
	tabs, underAgent := h.panelTabsLocked(w)
	if len(tabs) == 0 {
		w.record.PanelOpen = !underAgent
		return
	}
	w.panel = tabs[max(0, slices.IndexFunc(tabs, func(t *workspace.Tab) bool { return t.ID == w.record.Panel }))]
	if before != nil && w.keyed == before && before != w.tab {
		w.keyed = w.panel
	}
}

func (w *window) inPanel() bool { return w.panel != nil && w.keyed == w.panel }

func (w *window) showInPanel(tab *workspace.Tab) {
	w.record.PanelOpen, w.record.Panel, w.panel, w.keyed = true, tab.ID, tab, tab
}

// showPanel opens the panel on a tab, or on a new shell for none.
func (h *Host) showPanel(c *caller, id workspace.TabID) (none, error) {
	if id == "" {
		opened, err := h.openTab(c, protocol.OpenTabArgs{})
		if id = opened.Tab; err != nil {
			return none{}, err
		}
	}
	return none{}, h.edit(func() error {
		tabs, _ := h.panelTabsLocked(c.window)
		if i := slices.IndexFunc(tabs, func(t *workspace.Tab) bool { return t.ID == id }); i >= 0 {
			c.window.showInPanel(tabs[i])
		}
		return nil
	})
}

func (h *Host) togglePanel(c *caller, _ none) (none, error) {
	var needsShell bool
	err := h.edit(func() error {
		w := c.window
		tabs, underAgent := h.panelTabsLocked(w)
		switch {
		case !underAgent:
			return errors.New("the terminal panel opens under an agent's tab")
		case w.panel != nil:
			w.record.PanelOpen = false
		case len(tabs) == 0:
			needsShell = true
		default:
			w.record.PanelOpen = true
			h.settlePanelLocked(w)
			w.keyed = w.panel
		}
		return nil
	})
	if needsShell {
		return h.showPanel(c, "")
	}
	return none{}, err
}
