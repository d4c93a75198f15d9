package remote

import (
	"berth/protocol"
	"berth/workspace"
)

type guests struct{}

func (guests) redirect(out protocol.Outgoing, _ address) (protocol.Outgoing, bool) { return out, false }
func (guests) rename([]protocol.PaneFrame)                                         {}
func (guests) has(workspace.PaneID) bool                                           { return false }
func (guests) describe(all []protocol.WorkspaceInfo, _ map[workspace.PaneID]protocol.PaneInfo) []protocol.WorkspaceInfo {
	return all
}
func (r *Router) settleGuestsLocked(bool) {}
func (m *machine) openPage(string)        {}
