package host

import "berth/protocol"

func (w *window) watchLocked(p *livePane) watcher { return p.content.watchLocked(w) }
func (h *Host) remoteViewLocked(w *window) protocol.RemoteView {
	return protocol.RemoteView{Away: w.away}
}
func (h *Host) endRemotingLocked(*window)                         {}
func (h *Host) setGuests(*caller, []protocol.Guest) (none, error) { return none{}, nil }
