package remote

import (
	"net"
	"slices"
	"sync"
	"time"

	"berth/protocol"
	"berth/term"
	"berth/workspace"
)

// Router makes the local host and a window's remote ones look like one host.
type Router struct {
	deliver func(*protocol.Update)

	mu sync.Mutex
	// machines starts with local.
	machines []*machine
	local    *machine
	// wanted is where commands go, and shown what is drawn. shown follows once wanted has drawn its panes.
	wanted, shown *machine
	hurrying      bool
	// aside is set while the assistant or a board has the keyboard. Both are always local.
	aside      bool
	appearance term.Appearance
	focused    bool
	toldTyping time.Time
	stored     []workspace.Remote
	guests     guests
	marks      marks
}

// machine is one host as the window sees it. The router's lock guards it.
type machine struct {
	protocol.RemoteInfo
	// client is nil while the link is down. The snapshot stays, so that its tabs do.
	client   *protocol.Client
	snapshot protocol.Snapshot
	// view is the window's own entry in snapshot.
	view protocol.WindowInfo
	// away is what the host was last told.
	away bool

	session *session
	hangUp  func()
	// proxy is set once one of its pages has been drawn.
	proxy net.Listener
	// known is set for a host that has answered before, and so comes back with the window.
	known bool
}

// NewRouter returns a router that hands every host's updates to deliver, which must not block.
func NewRouter(deliver func(*protocol.Update)) *Router {
	local := &machine{RemoteInfo: protocol.RemoteInfo{State: protocol.LinkUp}}
	return &Router{deliver: deliver, machines: []*machine{local}, local: local, wanted: local, shown: local}
}

// Listener is for the connection to the local host.
func (r *Router) Listener() protocol.Listener {
	return protocol.Listener{
		Update: func(update *protocol.Update) { r.locked(func() { r.takeLocalLocked(update) }) },
		Notice: func(notice string) { r.deliver(&protocol.Update{Notices: []string{notice}}) },
	}
}

// Join takes the connection to the local host, with which every link ends, and returns the client for all hosts.
func (r *Router) Join(local *protocol.Client) *protocol.Client {
	r.locked(func() { r.local.client = local })
	go func() {
		<-local.Ended()
		r.locked(func() {
			for _, m := range r.machines[1:] {
				r.forgetLocked(m)
			}
		})
	}()
	return local.Through(func(out protocol.Outgoing) (err error) {
		r.locked(func() { err = r.routeLocked(out) })
		return err
	})
}

// Restore connects a window that has attached to the hosts that it had, and to the one that it opens on.
func (r *Router) Restore(request protocol.AttachArgs, opening Opening) {
	stored, _ := protocol.StoredRemotes.Call(r.local.client, protocol.None{}) // A host from before remote workspaces has none.
	r.locked(func() {
		r.stored, r.appearance = stored, request.Appearance
		for _, remote := range stored {
			if CheckHost(remote.Host) != nil {
				continue
			}
			m := r.machineLocked(remote.Host)
			if m.known = true; remote.Host != opening.Host {
				r.connectLocked(m, Opening{}, false)
			}
			if remote.InView && request.Dir == "" {
				r.wanted = m
			}
		}
		if opening.Host != "" {
			r.wanted = r.machineLocked(opening.Host)
			r.connectLocked(r.wanted, opening, true)
		}
		if len(r.machines) > 1 {
			r.publishLocked(&protocol.Update{})
		}
	})
}

// Connect shows a host, and with dir that folder's workspace. Unless it is connected, it is tried at once.
func (r *Router) Connect(to protocol.RemoteRequest) error {
	if err := CheckHost(to.Host); err != nil {
		return err
	}
	r.locked(func() {
		m := r.machineLocked(to.Host)
		if m.State != protocol.LinkUp {
			r.connectLocked(m, Opening{RemoteRequest: to}, true)
		} else if to.Dir != "" {
			protocol.AddWorkspace.Post(m.client, m.FullPath(m.Home, to.Dir))
		}
		r.showLocked(m)
	})
	return nil
}

// Show brings a host's workspace into view. The local host has no name.
func (r *Router) Show(host string) {
	r.locked(func() {
		if m := r.findLocked(host); m != nil {
			r.showLocked(m)
		}
	})
}

// Disconnect forgets a host. Nothing ends there.
func (r *Router) Disconnect(host string) {
	r.locked(func() {
		m := r.findLocked(host)
		if m == nil || m == r.local {
			return
		}
		r.forgetLocked(m)
		r.machines = slices.DeleteFunc(r.machines, func(other *machine) bool { return other == m })
		if r.wanted == m {
			r.wanted = r.local
		}
		if r.shown == m {
			r.shown = r.wanted
		}
		r.publishLocked(&protocol.Update{})
	})
}

// InView returns the remote host whose workspace is drawn, or nothing.
func (r *Router) InView() (host string) {
	r.locked(func() { host = r.shown.Host })
	return host
}

// Refuse ends the link to a host that sent what the window could not draw.
func (r *Router) Refuse(host string) {
	r.locked(func() {
		if m := r.findLocked(host); m != nil && m != r.local {
			r.stopLocked(m, unfit(host))
		}
	})
}

func (r *Router) forgetLocked(m *machine) {
	if r.hangUpLocked(m); m.proxy != nil {
		_ = m.proxy.Close()
	}
}

func (r *Router) locked(work func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	work()
}

func (r *Router) findLocked(host string) *machine {
	if i := slices.IndexFunc(r.machines, func(m *machine) bool { return m.Host == host }); i >= 0 {
		return r.machines[i]
	}
	return nil
}

func (r *Router) machineLocked(host string) *machine {
	m := r.findLocked(host)
	if m == nil {
		m = &machine{RemoteInfo: protocol.RemoteInfo{Host: host}, hangUp: func() {}}
		r.machines = append(r.machines, m)
	}
	return m
}

// showLocked is only ever the person's doing, or the local host's. A remote host that could bring
// itself into view could collect keys that were meant for another.
func (r *Router) showLocked(m *machine) {
	if r.aside {
		r.aside = false
		protocol.ReleaseKeyboard.Post(r.local.client, protocol.None{})
	}
	if r.wanted != m || m.State != protocol.LinkUp {
		r.wanted = m
		r.publishLocked(&protocol.Update{})
	}
}
