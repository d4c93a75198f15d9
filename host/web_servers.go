package host

import (
	"berth/protocol"
	"berth/workspace"
)

// serveView gives a tab a view, or none, and runs its command in place of the last one's.
func (h *Host) serveView(c *caller, tab *workspace.Tab, view *workspace.View) error {
	l := launch{id: workspace.NewPaneID()}
	var old *livePane
	stillWantedLocked := func() bool {
		in, _ := h.state.TabHolding(tab.Focused())
		if in != nil {
			l.in = *in
		}
		return in != nil && tab.View == view
	}
	var wanted bool
	err := h.edit(func() error {
		tab.View, old = view, h.web.servers[tab.ID]
		delete(h.web.servers, tab.ID)
		wanted = stillWantedLocked() && view != nil && view.Command != ""
		return nil
	})
	if old != nil {
		old.Close() // The next may want its port.
	}
	if err != nil || !wanted {
		return err
	}
	l.dir, l.Typed, l.Enter = view.Dir, view.Command, true
	server, err := h.start(c, l)
	if err != nil {
		return err
	}
	close(server.placed)
	var kept bool
	err = h.edit(func() error {
		if kept = stillWantedLocked() && h.web.servers[tab.ID] == nil; kept {
			if h.web.servers == nil {
				h.web.servers = map[workspace.TabID]*livePane{}
			}
			h.web.servers[tab.ID] = server
		}
		return nil
	})
	if !kept {
		server.Close()
	}
	return err
}

func (h *Host) viewClosedLocked(tab *workspace.Tab) {
	if server := h.web.servers[tab.ID]; server != nil && !h.stopping {
		delete(h.web.servers, tab.ID)
		h.ending.Go(server.Close)
	}
}

// pageServer is what serves a web pane's page: its tab's view, or else a saved terminal.
type pageServer struct {
	command  string
	viewOf   *workspace.Tab
	terminal protocol.TerminalRef
	// running is its terminal, if that is open.
	running *livePane
}

func (h *Host) serverOfLocked(id workspace.PaneID) (s pageServer) {
	in, tab := h.state.TabHolding(id)
	if tab == nil || tab.Pane(id).Page == nil {
		return s
	}
	of := tab.Pane(id).Page.Pin.Of
	if of == string(tab.ID) && tab.View != nil {
		return pageServer{command: tab.View.Command, viewOf: tab, running: h.web.servers[tab.ID]}
	}
	for _, group := range in.Groups {
		for _, saved := range group.Terminals {
			if of != "" && serverPin(group, saved, "").Of == of {
				s = pageServer{command: saved.Command, terminal: protocol.TerminalRef{Group: group.ID, Terminal: saved.ID}}
				if open := in.TabOf(saved.ID); open != nil {
					s.running = h.panes[open.Focused()]
				}
			}
		}
	}
	return s
}

func (h *Host) startServerOf(c *caller, args protocol.For[none]) (none, error) {
	var s pageServer
	var view *workspace.View
	h.locked(func() {
		if s = h.serverOfLocked(args.Pane); s.viewOf != nil {
			view = s.viewOf.View
		}
	})
	if view != nil {
		return none{}, h.serveView(c, s.viewOf, view)
	}
	return none{}, h.showServer(c, s.terminal)
}

func (h *Host) serverOutput(_ *caller, args protocol.For[none]) (lines []string, _ error) {
	const mostLines = 20
	h.locked(func() {
		if running := h.serverOfLocked(args.Pane).running; running != nil {
			lines = running.Lines(mostLines)
		}
	})
	return lines, nil
}
