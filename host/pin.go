package host

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"

	"berth/browser"
	"berth/protocol"
	"berth/workspace"
	"berth/workspace/clave"
)

// pinPathLocked is the workspace's own file, since discovery takes only one from a folder.
func (h *Host) pinPathLocked(in *workspace.Workspace) string {
	for _, t := range h.templatesLocked(in) {
		if t.file.Root == in.Dir {
			return t.file.Path
		}
	}
	return filepath.Join(clave.SharedDir(in.Dir), "default"+clave.Extension)
}

// pin is a group on its way into a file.
type pin struct {
	in      *workspace.Workspace
	group   *workspace.Group
	file    workspace.File
	slot    clave.Slot
	content clave.Group
	// tabs has the tab of each of content's sessions, or nil.
	tabs []*workspace.Tab
	// outdated are tabs whose session the file has changed or dropped since they started.
	outdated []*workspace.Tab
	// vouched is set when nothing in content comes from a file that is not trusted.
	vouched bool
}

func (h *Host) pinGroup(c *caller, args protocol.PinGroupArgs) (string, error) {
	if args.Path != "" && (!filepath.IsAbs(args.Path) || !clave.HasExtension(args.Path)) {
		return "", fmt.Errorf("%s is not the full path of a %s file", args.Path, clave.Extension)
	}
	var p pin
	if err := h.look(func() (err error) {
		p.in, p.group, err = h.findGroupLocked(c, args.Group)
		return err
	}); err != nil {
		return "", err
	}
	h.rereadLayouts(p.in)
	h.currentPanes()
	if err := h.look(func() error { return h.planPinLocked(&p, args.Path) }); err != nil {
		return "", err
	}
	saved, err := clave.Save(p.file.Path, p.file.Root, p.slot, p.content)
	if err != nil {
		return "", err
	}
	file := located(saved.File)
	err = h.edit(func() error {
		if p.vouched && h.trustsLocked(file, saved.Before) {
			h.trustLocked(file)
		}
		source := &workspace.Source{Path: file.Path, Root: file.Root, Index: saved.Slot.Index, Name: saved.Slot.Name, Color: p.group.Color, Digest: string(file.Digest), Safely: !p.vouched}
		for i, key := range sessionKeys(p.content.Sessions) {
			if p.tabs[i] != nil {
				p.tabs[i].Session = key
			}
		}
		written := file.Groups[source.Index]
		source.Names, source.Taken, source.Sessions = file.names(), fingerprint(written), sessionPrints(written.Sessions, p.tabs)
		for _, tab := range p.outdated {
			source.Sessions[tab.Session] = "outdated"
		}
		for _, terminal := range p.group.Terminals {
			terminal.Pinned = true
		}
		p.group.Source = source
		return nil
	})
	return file.Path, errors.Join(err, h.addFile(c, p.in, p.file))
}

// planPinLocked lays the live group over its template, so that what only the file knows stays.
func (h *Host) planPinLocked(p *pin, path string) error {
	group := p.group
	p.slot, p.vouched, p.content = clave.NewGroup, !group.Unvouched && (group.Source == nil || !group.Source.Safely), clave.Group{Cwd: group.Dir, Prompt: group.Prompt}
	t, pinned := h.templateOfLocked(p.in, group)
	if path == "" && group.Source != nil {
		path = group.Source.Path
	}
	p.file.Path = cmp.Or(path, h.pinPathLocked(p.in))
	p.file.Root = clave.ProjectDir(p.file.Path)
	for _, other := range h.templatesLocked(p.in) {
		if other.file.Path == p.file.Path {
			p.file.Root = other.file.Root
		}
	}
	if pinned {
		current := !group.Source.Safely && h.trustedLocked(t.file)
		if t.file.Path == p.file.Path && !current {
			return fmt.Errorf("%s holds commands that this group does not, and saving would drop them; trust and launch it first, or save to another file", t.file.Path)
		} else if t.file.Path == p.file.Path {
			p.slot = clave.Slot{Index: t.index, Name: t.group().Name}
		}
		if p.content = t.group(); !current {
			p.content, p.vouched = p.content.Safely(), false
		}
	}
	p.content.Name, p.content.Color = group.Name, clave.Color(group.Color)
	p.content.Terminals = savedTerminals(group, p.content.Terminals)
	if page, _ := p.content.Page(); group.Page != "" && page.URL != group.Page {
		path, _ := browser.PathOf(group.Page)
		p.content.View = cmp.Or(path, group.Page)
	}
	h.planSessionsLocked(p)
	return nil
}

// planSessionsLocked leaves alone what others have done to the file: a session that has been
// added, changed or dropped since the group started stays that way.
func (h *Host) planSessionsLocked(p *pin) {
	before, keys := p.content.Sessions, sessionKeys(p.content.Sessions)
	var started map[string]string
	if p.slot != clave.NewGroup {
		started = p.group.Source.Sessions
	}
	p.content.Sessions = nil
	for _, tab := range p.in.TabsOf(p.group.ID) {
		var session clave.Session
		i := slices.Index(keys, tab.Session)
		if i >= 0 {
			session = before[i]
		}
		switch was, known := started[tab.Session]; {
		case tab.Terminal != "" || !slices.ContainsFunc(tab.Panes, runsProgram):
			continue
		case !known || was == fingerprint(session):
			session = savedSession(session, tab, p.in.Dir)
		default:
			if p.outdated = append(p.outdated, tab); i < 0 {
				continue
			}
		}
		p.content.Sessions, p.tabs = append(p.content.Sessions, session), append(p.tabs, tab)
	}
	for i, key := range keys {
		if p.group.Source != nil && p.group.Source.Sessions[key] == "" {
			at := min(i, len(p.tabs))
			p.content.Sessions, p.tabs = slices.Insert(p.content.Sessions, at, before[i]), slices.Insert(p.tabs, at, nil)
		}
	}
}

func runsProgram(p *workspace.Pane) bool { return p.Content == workspace.Content{} }

// savedSession leaves out pages and documents, for which a .clave file has no place.
func savedSession(session clave.Session, live *workspace.Tab, root string) clave.Session {
	tab := new(*live)
	tab.Layout, tab.Panes = live.Layout.Clone(), slices.Clone(live.Panes)
	for _, p := range live.Panes {
		if !runsProgram(p) {
			tab.RemovePane(p.ID)
		}
	}
	before := session.Panes(root)
	if tab.Name != "" || session.Name != filepath.Base(session.Cwd) {
		session.Name = tab.Name
	}
	session.SetPanes(tab.Layout, func(id workspace.PaneID) clave.Pane {
		record := tab.Pane(id)
		if record.Agent != nil {
			return clave.Pane{Cwd: record.Dir, Agent: record.Agent.Agent}
		}
		// The file's own command has the variants for other systems.
		for i, old := range before {
			if old.Agent == "" && old.Command.For(runtime.GOOS) == record.Command && (record.Command != "" || i == slices.Index(tab.Layout.Panes(), id)) {
				return clave.Pane{Cwd: record.Dir, Command: old.Command}
			}
		}
		return clave.Pane{Cwd: record.Dir, Command: clave.Command{Default: record.Command}}
	})
	for _, id := range slices.Backward(tab.Layout.Panes()) {
		if agent := tab.Pane(id).Agent; agent != nil && tab.Session == "" {
			session.DangerousMode, session.Berth.Model = agent.SkipPermissions, agent.Model
		}
	}
	return session
}

func savedTerminals(group *workspace.Group, before []clave.Terminal) (terminals []clave.Terminal) {
	before = slices.Clone(before)
	for _, live := range group.Terminals {
		if i := slices.IndexFunc(before, func(old clave.Terminal) bool { return old.CommandFor(runtime.GOOS) == live.Command }); i >= 0 {
			terminals, before = append(terminals, before[i]), slices.Delete(before, i, i+1)
			continue
		}
		terminal := clave.Terminal{
			Command: live.Command, CommandMode: clave.ModePrefill, Color: clave.Color(live.Color), Icon: clave.Icon(live.Icon), Cwd: live.Dir,
			ServerURL: live.ServerURL, AutoLaunchLocalhost: live.OpensURL,
		}
		if group.PageServer == live.ID && isWebURL(group.Page) {
			terminal.ServerURL, terminal.GroupView = group.Page, true
		}
		if live.Auto {
			terminal.CommandMode = clave.ModeAuto
		}
		terminals = append(terminals, terminal)
	}
	return terminals
}
