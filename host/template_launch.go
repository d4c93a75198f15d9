package host

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"berth/agents"
	"berth/protocol"
	"berth/workspace"
	"berth/workspace/clave"
)

// maxSessions keeps a file from starting more tabs than anyone means to.
const maxSessions = 100

func (h *Host) launchTemplate(c *caller, args protocol.LaunchArgs) (launched protocol.Launched, _ error) {
	h.awaitLayouts(c)
	var t template
	var content clave.Group
	var group *workspace.Group
	var base launch
	err := h.edit(func() (err error) {
		if _, err = h.placedLocked(c, args.Placement); err != nil {
			return err
		}
		if t, err = h.findTemplateLocked(c, args.Workspace, args.Template); err != nil {
			return err
		}
		launched.Template, content = t.id(), t.group()
		safely, review, err := h.clearLocked(c, t, args)
		if launched.Review = review; err != nil || review != nil {
			return err
		}
		if live := h.liveGroupsLocked(t.in)[t]; live != nil && (!args.Again || content.Toolbar) && (live.Toolbar || len(t.in.TabsOf(live.ID)) > 0) {
			launched.WasRunning = true
			h.announceLocked(c, t.in, live, &launched)
			return nil
		}
		if safely {
			content = content.Safely()
		}
		group = workspace.NewGroup(content.Name, content.Cwd)
		group.Color = string(content.Color)
		group.Source = &workspace.Source{Path: t.file.Path, Root: t.file.Root, Index: t.index, Name: content.Name, Color: group.Color, Safely: safely}
		group.Creator, group.Unvouched = c.parent(), !safely && !h.trustedLocked(t.file)
		group.Source.Names = t.file.names()
		takeCommands(group, content, t)
		base = launch{in: *t.in, size: h.wholeTabLocked(c)}
		return nil
	})
	if err != nil || group == nil {
		return launched, err
	}
	if content.Toolbar {
		content.Sessions = nil
	}
	if len(content.Sessions) > maxSessions {
		return launched, fmt.Errorf("%s has %d sessions, and a group starts up to %d", content.Name, len(content.Sessions), maxSessions)
	}
	tabs, panes := h.startSessions(c, base, content.Sessions)
	if len(tabs) == 0 && len(content.Sessions) > 0 {
		return launched, errors.New("no session of " + content.Name + " could start: " + strings.Join(c.notices, "; "))
	}
	err = h.place(panes, func() error {
		if h.state.Workspace(t.in.ID) == nil {
			return fmt.Errorf("%s has been removed", t.in.Name)
		}
		if err := h.roomForLocked(c, len(panes)); err != nil {
			return err
		}
		if earlier := h.liveGroupsLocked(t.in)[t]; earlier != nil && len(t.in.TabsOf(earlier.ID)) == 0 {
			// It was left with only its saved terminals, and gives way.
			group.Terminals = append(group.Terminals, slices.DeleteFunc(earlier.Terminals, func(saved *workspace.Terminal) bool { return saved.Pinned })...)
			t.in.RemoveGroup(earlier)
		} else if earlier != nil && !args.Again {
			return fmt.Errorf("%s has just been launched by another request", content.Name)
		}
		t.in.Groups = append(t.in.Groups, group)
		for _, tab := range tabs {
			tab.Group = group.ID
			t.in.Place(tab, len(t.in.Tabs))
		}
		group.Source.Sessions = sessionPrints(t.group().Sessions, tabs)
		h.announceLocked(c, t.in, group, &launched)
		return nil
	})
	return launched, err
}

// announceLocked puts a group in the result, and in view for the person.
func (h *Host) announceLocked(c *caller, in *workspace.Workspace, group *workspace.Group, launched *protocol.Launched) {
	launched.Group = group.ID
	for _, saved := range group.Terminals {
		launched.Terminals = append(launched.Terminals, *saved)
	}
	if tabs := in.TabsOf(group.ID); len(tabs) > 0 && c.self == nil && !group.Toolbar {
		h.showLocked(c, in, tabs[0])
	}
}

// clearLocked decides whether a template runs whole, runs safely, or must be reviewed first.
func (h *Host) clearLocked(c *caller, t template, args protocol.LaunchArgs) (safely bool, _ *protocol.Review, _ error) {
	seen := args.Digest == t.file.Digest
	folder, err := filepath.EvalSymlinks(t.file.Root)
	switch {
	case h.trustedLocked(t.file) || (c.approved && args.Shown == t.reviewText()):
		return false, nil, nil
	case err != nil:
		return false, nil, err
	case c.window == nil:
		return false, nil, fmt.Errorf("%s is not trusted; review it in a Berth window", t.file.Path)
	case !seen || args.Verdict == "":
		return false, &protocol.Review{File: t.file.Path, Folder: folder, Digest: t.file.Digest, Items: t.file.Review()}, nil
	case args.Verdict == protocol.TrustFolder:
		h.trustLocked(t.file) // For the repository's worktrees, which lie elsewhere.
		h.state.TrustedFolders = append(h.state.TrustedFolders, folder)
	case args.Verdict != protocol.TrustFile:
		return true, nil, nil
	}
	h.trustLocked(t.file)
	h.takeInLayoutsLocked()
	return false, nil, nil
}

// sessionKeys names sessions so that the names survive edits to the others.
func sessionKeys(sessions []clave.Session) []string {
	keys, seen := make([]string, len(sessions)), map[string]int{}
	for i, session := range sessions {
		seen[session.Name]++
		keys[i] = fmt.Sprint(session.Name, "#", seen[session.Name])
	}
	return keys
}

func fingerprint[T any](value T) string {
	encoded, _ := json.Marshal(value)
	return fmt.Sprintf("%.12x", sha256.Sum256(encoded))
}

// sessionPrints fingerprints those of a file's sessions that have one of tabs.
func sessionPrints(sessions []clave.Session, tabs []*workspace.Tab) map[string]string {
	prints := map[string]string{}
	for i, key := range sessionKeys(sessions) {
		if slices.ContainsFunc(tabs, func(tab *workspace.Tab) bool { return tab != nil && tab.Session == key }) {
			prints[key] = fingerprint(sessions[i])
		}
	}
	return prints
}

// startSessions starts a few at a time. A session that cannot start is named and left out.
func (h *Host) startSessions(c *caller, base launch, sessions []clave.Session) (tabs []*workspace.Tab, panes []*livePane) {
	type started struct {
		caller caller
		tab    *workspace.Tab
		panes  []*livePane
	}
	all, turns := make([]started, len(sessions)), make(chan struct{}, 8)
	var starting sync.WaitGroup
	for i, key := range sessionKeys(sessions) {
		starting.Go(func() {
			turns <- struct{}{}
			defer func() { <-turns }()
			s := &all[i]
			s.caller = *c
			s.caller.notices = nil
			var err error
			if s.tab, s.panes, err = h.startSession(&s.caller, base, sessions[i]); err != nil {
				s.caller.notify(fmt.Sprintf("%s did not start: %v", cmp.Or(sessions[i].Name, fmt.Sprint("Session ", i+1)), err))
			} else {
				s.tab.Session = key
			}
		})
	}
	starting.Wait()
	for _, s := range all {
		for _, notice := range s.caller.notices {
			c.notify(notice)
		}
		if s.tab != nil {
			tabs, panes = append(tabs, s.tab), append(panes, s.panes...)
		}
	}
	return tabs, panes
}

func (h *Host) startSession(c *caller, base launch, session clave.Session) (*workspace.Tab, []*livePane, error) {
	name, _ := cleanName(fmt.Sprintf("%.*s", maxNameLength, clave.Visible(session.Name)))
	if name == filepath.Base(session.Cwd) {
		name = "" // As in Clave, that leaves the title to the program.
	}
	tab := workspace.NewTab(name, workspace.Pane{})
	tab.Panes = nil
	specs := session.Panes(base.in.Dir)
	var panes []*livePane
	var ids []workspace.PaneID
	for _, spec := range specs {
		l := base
		l.id, l.dir, l.session, l.keepFailure = workspace.NewPaneID(), spec.Cwd, protocol.Target(tab.ID), len(specs) > 1
		if l.Typed = spec.Command.For(runtime.GOOS); spec.Agent != "" {
			l.Agent = h.agentOf(c, session, base.in.Dir)
		}
		l.Enter = l.Typed != ""
		p, err := h.start(c, l)
		if err != nil {
			return nil, nil, err
		}
		if tab.Main == "" || l.Agent != nil {
			tab.Main = l.id
		}
		record := l.record(c, p)
		record.Command, record.ByPerson, record.ForAssistant = l.Typed, l.Agent != nil, false
		tab.Panes, panes, ids = append(tab.Panes, &record), append(panes, p), append(ids, l.id)
	}
	tab.Layout = session.Node(ids)
	return tab, panes, nil
}

func (h *Host) agentOf(c *caller, session clave.Session, root string) *protocol.AgentSpec {
	spec := &protocol.AgentSpec{
		Session: agents.Session{Agent: session.Agent(), Model: session.Berth.Model, SkipPermissions: session.DangerousMode},
		Prompt:  session.ExpandedPrompt(root),
	}
	if agent, err := h.catalog().Lookup(session.Agent()); err == nil && agent.TakesAccount && session.Account != "" && session.Account != anyAccount {
		if _, err := h.accounts.Find(agent.Name, session.Account); err != nil {
			c.notify(fmt.Sprintf("There is no %s account %q, so the default one is used.", agent.Title, session.Account))
		} else {
			spec.Session.Account = session.Account
		}
	}
	return spec
}

// takeCommands gives a live group a template's terminals, prompt and page. A terminal whose
// command stays keeps its id, and so its tab; one that was added to the live group stays.
func takeCommands(group *workspace.Group, content clave.Group, t template) {
	before := group.Terminals
	group.Terminals = nil
	for _, from := range content.Terminals {
		saved := &workspace.Terminal{
			ID: workspace.NewTerminalID(), Command: from.CommandFor(runtime.GOOS), Auto: from.CommandMode == clave.ModeAuto,
			Color: string(from.Color), Icon: string(from.Icon), Dir: from.Cwd, ServerURL: from.ServerURL,
			OpensURL: from.AutoLaunchLocalhost && !content.Toolbar, Passing: content.Toolbar && !from.KeepsShell(), Pinned: true,
		}
		if i := slices.IndexFunc(before, func(old *workspace.Terminal) bool { return old.Command == saved.Command }); i >= 0 {
			saved.ID = before[i].ID
			before = slices.Delete(before, i, i+1)
		}
		group.Terminals = append(group.Terminals, saved)
	}
	group.Page, group.PageTitle, group.PageServer = "", "", ""
	if page, found := content.Page(); found {
		if group.Page = page.URL; page.Terminal >= 0 {
			group.PageServer = group.Terminals[page.Terminal].ID
		}
	}
	group.Terminals = append(group.Terminals, slices.DeleteFunc(before, func(old *workspace.Terminal) bool { return old.Pinned })...)
	plus := content.PlusSession()
	plus.SetAgent(clave.Claude)
	group.Prompt, group.AgentDir = plus.ExpandedPrompt(t.in.Dir), plus.Panes(t.in.Dir)[0].Cwd
	group.Dir, group.Toolbar, group.Source.Digest = content.Cwd, content.Toolbar, string(t.file.Digest)
	group.Source.Taken = fingerprint(content)
}

// takeInLayoutsLocked brings live groups up to their files, as far as those are trusted.
// Running tabs are never touched.
func (h *Host) takeInLayoutsLocked() {
	for _, in := range h.state.Shared() {
		if f := h.followed[in.ID]; f != nil {
			f.layoutsVersion++
		}
		for _, group := range in.Groups {
			t, pinned := h.templateOfLocked(in, group)
			if !pinned {
				continue
			}
			content, source := t.group(), group.Source
			if content.Name != source.Name {
				group.Name = content.Name
			}
			if string(content.Color) != source.Color {
				group.Color = string(content.Color)
			}
			source.Index, source.Name, source.Color, source.Names = t.index, content.Name, string(content.Color), t.file.names()
			if !h.trustedLocked(t.file) {
				continue
			}
			source.Safely, group.Unvouched = source.Safely && len(in.TabsOf(group.ID)) > 0, false
			if source.Taken != fingerprint(content) {
				takeCommands(group, content, t)
			}
		}
	}
}
