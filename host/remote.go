package host

import (
	"berth/protocol"
	"berth/workspace"
)

// remoting is the part of a window that has to do with other machines.
type remoting struct {
	// overSSH is set for a window on another machine.
	overSSH bool
	// away is set while the window shows another host's workspace.
	away bool
	// guestsShown are the tabs that draw a remote host's pages in view.
	guestsShown []*workspace.Tab
}

func addRemoteCommands(commandTable)                                             {}
func (w *window) summon()                                                        {}
func (w *window) watchLocked(p *livePane) watcher                                { return p.content.watchLocked(w) }
func (h *Host) remoteViewLocked(*window) (view protocol.RemoteView)              { return view }
func (h *Host) endRemotingLocked(*window)                                        {}
func (h *Host) alertOverSSHLocked(workspace.PaneID, string, string) func() error { return nil }
