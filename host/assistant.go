package host

import "berth/workspace"

// assistantTabLocked returns the assistant's tab, or nil if it has never been opened.
func (h *Host) assistantTabLocked() *workspace.Tab {
	for in, tab := range h.state.Tabs() {
		if in.Assistant {
			return tab
		}
	}
	return nil
}
