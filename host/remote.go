package host

import (
	"berth/notify"
	"berth/protocol"
	"berth/workspace"
)

// remoting is the part of a window that has to do with other machines.
type remoting struct {
	// overSSH is set for a window on another machine.
	overSSH bool
	tunnels tunnels
	// away is set while the window shows another host's workspace.
	away bool
	// guests holds the tabs that draw remote hosts' pages, and guestsShown those of them in view.
	guests      *workspace.Workspace
	guestsShown []*workspace.Tab
	// guestList is what the window last asked for.
	guestList []protocol.Guest
}

func addRemoteCommands(t commandTable) {
	addForWindows(t, protocol.SetAway, changing(func(_ *Host, c *caller, away bool) error {
		c.window.away = away
		return nil
	}))
	addForWindows(t, protocol.ReleaseKeyboard, changing(func(_ *Host, c *caller, _ none) error {
		c.window.board, c.window.keyed = nil, nil
		return nil
	}))
	addForWindows(t, protocol.StoredRemotes, func(h *Host, c *caller, _ none) (stored []workspace.Remote, _ error) {
		h.locked(func() { stored = c.window.record.Remotes })
		return stored, nil
	})
	addForWindows(t, protocol.StoreRemotes, changing(func(_ *Host, c *caller, remotes []workspace.Remote) error {
		c.window.record.Remotes = remotes
		return nil
	}))
	addForWindows(t, protocol.CompleteFolder, func(_ *Host, _ *caller, typed string) ([]string, error) {
		return workspace.CompleteFolder(typed), nil
	}, slow)
	addForWindows(t, protocol.RaiseAlert, (*Host).raiseAlert, slow)
	addForWindows(t, protocol.SetGuests, (*Host).setGuests)
	addForWindows(t, protocol.KeepAddress, onContent(keepAddress))
	addForWindows(t, protocol.OpenTunnel, (*Host).openTunnel, slow)
	addForWindows(t, protocol.ReadTunnel, (*Host).readTunnel, slow)
	addForWindows(t, protocol.WriteTunnel, (*Host).writeTunnel, slow)
	addForWindows(t, protocol.CloseTunnel, (*Host).closeTunnel)
}

// summon follows a change of what the window should show. The host's lock is held.
func (w *window) summon() {
	if w.away {
		w.put(func() { w.pending.Summoned = true })
	}
}

// alertOverSSHLocked returns the sending of a notification to another machine, if that is where the person last was.
func (h *Host) alertOverSSHLocked(about workspace.PaneID, title, body string) func() error {
	w := h.lastUsedWindowLocked()
	if w == nil || !w.overSSH {
		return nil
	}
	return func() error {
		w.put(func() { w.pending.Alerts = []protocol.Alert{{Pane: about, Title: title, Body: body}} })
		return nil
	}
}

func (h *Host) raiseAlert(c *caller, alert protocol.Alert) (none, error) {
	if w := c.window; h.settings.Current().Settings.Notifications.Enabled {
		// A desktop without notifications still has the sidebar.
		_ = h.notifier.Send(c.env, notify.Notification{Topic: string(alert.Pane), Title: alert.Title, Body: alert.Body, Clicked: func() {
			w.put(func() { w.pending.Raise, w.pending.Clicked = true, alert.Pane })
		}})
	}
	return none{}, nil
}
