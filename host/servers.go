package host

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"time"

	"berth/browser"
	"berth/protocol"
	"berth/workspace"
)

const (
	probePatience = 500 * time.Millisecond
	// serverPatience is how long a saved terminal is watched for its server.
	serverPatience = 5 * time.Minute
)

var localURL = regexp.MustCompile(`https?://(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]):\d{2,5}(/[^\s"'<>)]*)?`)

func isWebURL(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && parsed.Host != "" && (parsed.Scheme == "http" || parsed.Scheme == "https")
}

// server is a saved terminal's server as last seen. The host's lock guards it.
type server struct {
	state protocol.ServerState
	// url is where it was found, which may not be where it was expected.
	url string
	// showFor is the person, if they are waiting to see its page.
	showFor *caller
}

func (h *Host) runTerminal(c *caller, args protocol.RunTerminalArgs) (none, error) {
	var isButton bool
	err := h.look(func() error {
		_, group, saved, err := h.terminalLocked(args.TerminalRef)
		isButton = err == nil && group.Toolbar && saved.ServerURL != ""
		return err
	})
	if err == nil && isButton && !args.ShowTab {
		return none{}, h.showServer(c, args.TerminalRef)
	} else if err == nil {
		_, err = h.startTerminal(c, args.TerminalRef, true)
	}
	return none{}, err
}

// serverPin is the page of a saved terminal's server, which may be its group's. found is where
// the server turned up, if that is known.
func serverPin(group *workspace.Group, saved *workspace.Terminal, found string) workspace.Pin {
	pin := workspace.Pin{Of: string(saved.ID), URL: saved.ServerURL}
	if group.PageServer == saved.ID {
		pin = groupPin(group)
	}
	if found != "" && (pin.URL == "" || browser.Site(found) != browser.Site(pin.URL)) {
		pin.URL = found
	}
	return pin
}

func groupPin(group *workspace.Group) workspace.Pin {
	return workspace.Pin{Of: string(group.ID), URL: group.Page, Title: group.PageTitle}
}

func (h *Host) showGroupPage(c *caller, target protocol.GroupTarget) (none, error) {
	var ref protocol.TerminalRef
	var pin workspace.Pin
	err := h.look(func() error {
		_, group, err := h.findGroupLocked(c, target)
		if err != nil {
			return err
		} else if group.Page == "" {
			return fmt.Errorf("%s has no page", group.Name)
		}
		if ref.Group, pin = group.ID, groupPin(group); group.Terminal(group.PageServer) != nil && isWebURL(group.Page) {
			ref.Terminal = group.PageServer
		}
		return nil
	})
	if ref.Terminal != "" {
		err = h.showServer(c, ref)
	} else if err == nil {
		err = h.showPage(c, ref.Group, pin, true)
	}
	return none{}, err
}

// showServer shows a saved terminal's page, and starts its server if that does not answer.
func (h *Host) showServer(c *caller, ref protocol.TerminalRef) error {
	var auto bool
	var pin workspace.Pin
	var s *server
	err := h.look(func() error {
		_, group, saved, err := h.terminalLocked(ref)
		if err == nil {
			s = h.serverLocked(ref.Terminal)
			auto, pin = saved.Auto, serverPin(group, saved, s.url)
		}
		return err
	})
	if err != nil {
		return err
	}
	up := browser.Answers(pin.URL)
	var starting bool
	if err := h.edit(func() error {
		if starting = s.state == protocol.ServerStarting; up {
			s.state = protocol.ServerUp
		} else {
			s.showFor = c
		}
		return nil
	}); err != nil {
		return err
	}
	if pin.URL != "" && (up || auto) {
		err = h.showPage(c, ref.Group, pin, true)
	}
	if err != nil || up || starting {
		return err
	}
	if err := h.closeIfIdle(ref); err != nil {
		return err
	}
	// A command that is only typed needs the person's Enter, so its tab comes forward.
	_, err = h.startTerminal(c, ref, !auto)
	return err
}

// closeIfIdle closes a saved terminal's tab if its command has ended, so that it can start afresh.
func (h *Host) closeIfIdle(ref protocol.TerminalRef) error {
	var tab *workspace.Tab
	var panes []*livePane
	h.locked(func() {
		if in, group := h.state.Group(ref.Group); group != nil {
			if tab = in.TabOf(ref.Terminal); tab != nil {
				panes = h.panesOfLocked(tab)
			}
		}
	})
	if tab == nil || len(h.running(&caller{}, panes)) > 0 {
		return nil
	}
	return h.edit(func() error {
		if !h.shownLocked(tab) {
			h.closeTabLocked(tab)
		} else {
			tab.Terminal = ""
		}
		return nil
	})
}

func (h *Host) serverLocked(id workspace.TerminalID) *server {
	if h.servers[id] == nil {
		h.servers[id] = &server{}
	}
	return h.servers[id]
}

var errAlreadyOpen = errors.New("that terminal is already open")

// startTerminal opens a saved terminal's tab, unless it is open.
func (h *Host) startTerminal(c *caller, ref protocol.TerminalRef, show bool) (id workspace.TabID, _ error) {
	var saved workspace.Terminal
	isOpenLocked := func() error {
		in, group, found, err := h.terminalLocked(ref)
		if err != nil {
			return err
		}
		saved = *found
		saved.ServerURL = serverPin(group, found, "").URL
		tab := in.TabOf(ref.Terminal)
		if tab == nil {
			return nil
		}
		if id = tab.ID; show {
			h.showLocked(c, in, tab)
		}
		return errAlreadyOpen
	}
	var opened protocol.Opened
	err := h.edit(isOpenLocked)
	if err == nil {
		name, _, _ := strings.Cut(strings.TrimSpace(saved.Command), "\n")
		opened, err = h.openTabAs(c, protocol.OpenTabArgs{
			Program: protocol.Program{Typed: saved.Command, Enter: saved.Auto && strings.TrimSpace(saved.Command) != ""},
			Group:   protocol.GroupTarget(ref.Group), Dir: saved.Dir, Name: fmt.Sprintf("%.60s", strings.Join(strings.Fields(name), " ")), Focus: show,
		}, func(tab *workspace.Tab) error {
			tab.Terminal = ref.Terminal
			return isOpenLocked()
		})
	}
	if errors.Is(err, errAlreadyOpen) {
		return id, nil
	}
	if err == nil && (saved.ServerURL != "" || saved.OpensURL) {
		h.locked(func() { h.watchServerLocked(c, ref, saved, h.panes[opened.Pane]) })
	}
	return opened.Tab, err
}

// watchServerLocked waits for the address that a terminal prints, or for its expected one to answer.
func (h *Host) watchServerLocked(c *caller, ref protocol.TerminalRef, saved workspace.Terminal, p *livePane) {
	s := h.serverLocked(saved.ID)
	if s.state, s.url = protocol.ServerStarting, ""; saved.OpensURL {
		s.showFor = new(*c)
	}
	h.snapshotsChangedSoonLocked()
	if p == nil {
		return
	}
	go func() {
		ctx, cancel := context.WithTimeout(context.Background(), serverPatience)
		defer cancel()
		var found string
		for ran := false; found == "" && ctx.Err() == nil && p.Info().ExitCode == nil; time.Sleep(probePatience / 2) {
			printed := strings.ReplaceAll(strings.Join(p.Lines(200), "\n"), saved.Command, "")
			for _, address := range append(localURL.FindAllString(printed, 8), saved.ServerURL) {
				address = strings.NewReplacer("0.0.0.0", "localhost", "[::]", "localhost").Replace(strings.TrimRight(address, ".,;"))
				if found == "" && browser.Answers(address) {
					found = address
				}
			}
			running := p.Info().Foreground != ""
			if ran && !running {
				break
			}
			ran = running
		}
		h.serverFound(ref, p, found)
	}()
}

// serverFound shows a server's page to whoever waits for it. It comes forward only while they
// still look at the server's own terminal.
func (h *Host) serverFound(ref protocol.TerminalRef, terminal *livePane, found string) {
	var c *caller
	var pin workspace.Pin
	var focus bool
	err := h.edit(func() error {
		s := h.serverLocked(ref.Terminal)
		if c, s.showFor, s.state, s.url = s.showFor, nil, protocol.ServerUp, found; found == "" {
			s.state = protocol.ServerDown
		}
		_, group, saved, err := h.terminalLocked(ref)
		if err == nil && c != nil {
			pin, focus = serverPin(group, saved, found), c.window != nil && c.window.viewers[terminal.id] != nil
		}
		return err
	})
	if err == nil && c != nil && found != "" {
		if err := h.showPage(c, ref.Group, pin, focus); err != nil {
			h.report(fmt.Sprintf("Cannot show %s: %v", pin.URL, err))
		}
	}
}

// checkServerLocked looks again at a server that was up, after a change in its terminal.
func (h *Host) checkServerLocked(id workspace.TerminalID) {
	s := h.servers[id]
	if s == nil || s.state != protocol.ServerUp || s.url == "" {
		return
	}
	address := s.url
	time.AfterFunc(probePatience, func() {
		if !browser.Answers(address) {
			h.locked(func() {
				if s.state == protocol.ServerUp {
					s.state, s.url = protocol.ServerDown, ""
					h.snapshotsChangedSoonLocked()
				}
			})
		}
	})
}
