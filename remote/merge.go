package remote

import (
	"slices"
	"time"

	"berth/protocol"
	"berth/workspace"
)

// viewPatience is how long the last host's panes stand in for those of the next.
const viewPatience = 200 * time.Millisecond

func (m *machine) take(snapshot protocol.Snapshot) {
	m.snapshot, m.view = snapshot, protocol.WindowInfo{}
	if i := slices.IndexFunc(snapshot.Windows, func(w protocol.WindowInfo) bool { return w.Mine }); i >= 0 {
		m.view = snapshot.Windows[i]
	}
}

func (r *Router) takeLocalLocked(update *protocol.Update) {
	changed := update.Snapshot != nil
	if changed {
		r.local.take(*update.Snapshot)
	}
	if r.marks.guess != 0 && update.Mark >= r.marks.guess {
		r.marks.guess, changed = 0, true
	}
	if assistant := r.local.snapshot.Assistant; changed && r.marks.guess == 0 {
		r.aside = r.local.view.Board != "" || (assistant != nil && r.local.view.Keyed == assistant.ID)
	}
	if len(r.machines) == 1 {
		r.deliver(update)
		return
	}
	r.guests.take(update.Frames)
	if update.Summoned {
		r.wanted = r.local
	}
	if changed || update.Summoned {
		r.publishLocked(update)
	} else {
		r.deliver(update)
	}
	if update.Clicked != "" {
		_ = r.routeLocked(protocol.Outgoing{Name: protocol.Focus.Name, Args: protocol.Target(update.Clicked)}) // Its host may have been disconnected since.
	}
}

// publishLocked follows every change: hosts learn whether they are in view, and the window gets one snapshot of all.
func (r *Router) publishLocked(update *protocol.Update) {
	if r.wanted.State != protocol.LinkUp || !r.wanted.snapshot.Away {
		r.shown = r.wanted
	}
	r.hurryViewLocked()
	covered := r.local.view.Board != ""
	for _, m := range r.machines {
		away := (m != r.wanted && m != r.shown) || (covered && m != r.local)
		if m.client != nil && away != m.away {
			m.away = away
			protocol.SetAway.Post(m.client, away)
		}
	}
	r.settleGuestsLocked(covered)
	r.storeLocked()
	update.Snapshot = r.mergedLocked()
	r.deliver(update)
}

// hurryViewLocked shows a host that is slow to draw all the same. Keys go to it already, and must
// not seem to go to the last one.
func (r *Router) hurryViewLocked() {
	if r.shown == r.wanted || r.hurrying {
		return
	}
	r.hurrying = true
	time.AfterFunc(viewPatience, func() {
		r.locked(func() {
			if r.hurrying = false; r.shown != r.wanted {
				r.shown = r.wanted
				r.publishLocked(&protocol.Update{})
			}
		})
	})
}

func (r *Router) storeLocked() {
	var remotes []workspace.Remote
	for _, m := range r.machines[1:] {
		if m.known {
			remotes = append(remotes, workspace.Remote{Host: m.Host, InView: m == r.wanted})
		}
	}
	if !slices.Equal(remotes, r.stored) {
		r.stored = remotes
		protocol.StoreRemotes.Post(r.local.client, remotes)
	}
}

// mergedLocked takes only workspaces, cards and what is in view from a remote host. Its cards come
// after the local ones, which it can therefore not push aside.
func (r *Router) mergedLocked() *protocol.Snapshot {
	merged := r.local.snapshot
	merged.Workspaces, merged.Prompts = slices.Clone(merged.Workspaces), slices.Clone(merged.Prompts)
	for _, m := range r.machines[1:] {
		m.InView = m == r.shown
		merged.Remotes = append(merged.Remotes, m.RemoteInfo)
		merged.Workspaces = append(merged.Workspaces, m.snapshot.Workspaces...)
		merged.Prompts = append(merged.Prompts, m.snapshot.Prompts...)
	}
	if r.shown == r.local {
		return &merged
	}
	view, there := r.local.view, r.shown.view
	if view.Workspace, view.Tab, view.Panel = there.Workspace, there.Tab, there.Panel; !r.aside {
		view.Keyed = there.Keyed
	}
	merged.Windows = slices.Clone(merged.Windows)
	for i := range merged.Windows {
		if merged.Windows[i].Mine {
			merged.Windows[i] = view
		}
	}
	return &merged
}
