package host

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"berth/browser"
	"berth/protocol"
	"berth/workspace"
)

// checkView returns the address and title of a page to pin. Unlike the URL field it guesses no scheme.
func checkView(given, title string) (address, name string, err error) {
	if given == "" {
		return "", "", nil
	}
	if address, err = browser.Address(given); err != nil {
		return "", "", err
	}
	path, isFile := browser.PathOf(address)
	if !isFile && !isWebURL(given) {
		return "", "", fmt.Errorf("%.200q must start with http:// or https://, or be the absolute path of an HTML file", given)
	}
	if isFile {
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			return "", "", fmt.Errorf("there is no file %s", path)
		}
	}
	name, err = cleanName(title)
	return address, name, err
}

func checkTabView(view *workspace.View) (err error) {
	if view.URL, view.Title, err = checkView(view.URL, view.Title); err != nil || view.Command == "" {
		return err
	}
	if !isWebURL(view.URL) {
		return errors.New("a command goes with the http(s) address that it serves")
	}
	return checkDir(view.Dir)
}

func pinning(address, where string) string {
	if address == "" {
		return "Take the page off " + where
	}
	return "Pin the page " + address + " to " + where
}

func maySetTabView(h *Host, c *caller, args *protocol.TabViewArgs) (r ruling, _ error) {
	to, err := h.relateLocked(c, &args.Target)
	if err != nil {
		return r, err
	}
	args.Dir = cmp.Or(args.Dir, to.pane.Info().WorkDir)
	if err := checkTabView(&args.View); err != nil {
		return r, err
	}
	r.action = pinning(args.URL, to.name)
	// Showing a page is free, but taking the place of somebody else's is not.
	r.unless(arrangeable(to) || to.tab.View == nil, grantArrange, string(to.tab.ID))
	if args.Command == "" {
		return r, h.countMessageLocked(c)
	}
	what, err := h.judgeProgramLocked(c, &protocol.Program{Typed: args.Command, Enter: true}, args.Dir, &r)
	r.action += ", and serve it from " + what
	return r, err
}

func maySetGroupView(h *Host, c *caller, args *protocol.GroupViewArgs) (r ruling, err error) {
	if args.URL, args.Title, err = checkView(args.URL, args.Title); err != nil {
		return r, err
	}
	name, err := h.judgeGroupLocked(c, &args.Group, &r)
	if err != nil {
		return r, err
	}
	if _, group, _ := h.findGroupLocked(c, args.Group); group.Page == "" && args.Terminal == "" {
		r.needs = nil
	}
	r.action = pinning(args.URL, name)
	return r, h.countMessageLocked(c)
}

func (h *Host) setGroupView(c *caller, args protocol.GroupViewArgs) (set protocol.GroupView, _ error) {
	address, title, err := checkView(args.URL, args.Title)
	if err != nil {
		return set, err
	}
	err = h.edit(func() error {
		_, group, err := h.findGroupLocked(c, args.Group)
		switch {
		case err != nil:
			return err
		case address == "":
			args.Terminal = ""
		case args.Terminal != "" && group.Terminal(args.Terminal) == nil:
			return fmt.Errorf("the group %q has no terminal %q; clave_list has the ids of its terminals", group.Name, args.Terminal)
		}
		group.Page, group.PageTitle, group.PageServer = address, title, args.Terminal
		set = protocol.GroupView{Group: group.ID, ViewInfo: protocol.ViewInfo{URL: address, Title: title, Server: args.Terminal}}
		return nil
	})
	return set, err
}

func (h *Host) setTabView(c *caller, args protocol.TabViewArgs) (set protocol.TabView, _ error) {
	at, err := h.find(c, args.Target)
	if err != nil {
		return set, err
	}
	args.Dir = cmp.Or(args.Dir, at.pane.Info().WorkDir)
	if err := checkTabView(&args.View); err != nil {
		return set, err
	}
	view := &args.View
	if view.URL == "" {
		view = nil
	}
	return protocol.TabView{Tab: at.tab.ID, ViewInfo: protocol.ViewInfo{URL: args.URL, Title: args.Title}}, h.serveView(c, at.tab, view)
}

func (h *Host) viewInfoLocked(tab *workspace.Tab) *protocol.ViewInfo {
	if tab.View == nil {
		return nil
	}
	return &protocol.ViewInfo{URL: tab.View.URL, Title: tab.View.Title}
}

func (h *Host) toggleView(c *caller, target protocol.Target) (none, error) {
	var split *protocol.SplitArgs
	err := h.edit(func() error {
		at, err := h.findLocked(c, target)
		if err != nil {
			return err
		} else if at.tab.View == nil {
			return errors.New("no page is pinned to this tab; an agent pins one with clave_set_session_view")
		}
		pin := workspace.Pin{Of: string(at.tab.ID), URL: at.tab.View.URL, Title: at.tab.View.Title}
		switch shown := at.tab.PinnedPane(pin.Of); {
		case shown == nil:
			split = &protocol.SplitArgs{Target: protocol.Target(at.pane.id), Axis: workspace.SideBySide, Program: pinned(pin), Focus: true}
		case shown.Page.Pin == pin && slices.Contains(at.tab.Shown(), shown.ID):
			h.closePaneLocked(h.panes[shown.ID])
		default:
			h.repinLocked(shown, pin)
			at.tab.Focus(shown.ID)
		}
		return nil
	})
	if split != nil {
		_, err = h.split(c, *split)
	}
	return none{}, err
}

func pinned(pin workspace.Pin) protocol.Program {
	return protocol.Program{Content: workspace.Content{Page: &workspace.Page{URL: pin.URL, Pin: pin}}}
}

func (h *Host) repinLocked(record *workspace.Pane, pin workspace.Pin) {
	if p := h.panes[record.ID]; p != nil && record.Page.Pin.URL != pin.URL {
		record.Page.URL = pin.URL
		p.content.(*webPage).Go(pin.URL)
	}
	record.Page.Pin = pin
}

var errAlreadyShown = errors.New("that page is already open")

// showPage opens a tab on a group's or its server's page, unless there is one. Without focus it stays behind.
func (h *Host) showPage(c *caller, id workspace.GroupID, pin workspace.Pin, focus bool) error {
	args := protocol.OpenTabArgs{Program: pinned(pin), Focus: focus}
	var creator workspace.PaneID
	isOpenLocked := func() error {
		in, group := h.state.Group(id)
		if group == nil {
			return errors.New("that group is gone")
		}
		if args.Workspace, creator = protocol.WorkspaceTarget(in.ID), group.Creator; !group.Toolbar {
			args.Group = protocol.GroupTarget(id)
		}
		for _, tab := range in.Tabs {
			if shown := tab.PinnedPane(pin.Of); shown != nil {
				if h.repinLocked(shown, pin); focus {
					h.showLocked(c, in, tab)
				}
				return errAlreadyShown
			}
		}
		return nil
	}
	err := h.edit(isOpenLocked)
	if err == nil {
		_, err = h.openTabAs(c, args, func(tab *workspace.Tab) error {
			tab.Panes[0].Parent = creator // Or the agent that made the group would need a card to go on using it.
			return isOpenLocked()
		})
	}
	if errors.Is(err, errAlreadyShown) {
		return nil
	}
	return err
}
