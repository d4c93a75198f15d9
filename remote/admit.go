package remote

import (
	"bytes"
	"fmt"
	"image"
	_ "image/jpeg" // Pages.
	_ "image/png"  // Pages.
	"slices"
	"time"

	"berth/browser"
	"berth/protocol"
	"berth/term"
	"berth/workspace"
)

const (
	// mostListed bounds the workspaces, tabs, panes, groups and cards of one host together.
	mostListed     = 20_000
	mostInView     = 500
	largestPicture = 8192
	mostNotices    = 16
	alertSpacing   = time.Second
)

func saidBy(host, text string) string { return host + ": " + tidy(text) }

func unfit(host string) string {
	return fmt.Sprintf("%s sent something that cannot be drawn, so the link was closed. Check that it runs Berth %s.", host, protocol.Version)
}

// takeRemoteLocked passes on the little that a remote host may do to a window. Above all it cannot
// open anything, raise the window or end it.
func (r *Router) takeRemoteLocked(m *machine, sent *protocol.Update) {
	if sent.Exit != nil {
		r.stopLocked(m, "Berth was quit on "+m.Host+".")
		return
	} else if !withinLimits(sent) {
		r.stopLocked(m, unfit(m.Host))
		return
	}
	adopt(m.Host, sent)
	update := &protocol.Update{Clipboard: sent.Clipboard}
	for _, notice := range sent.Notices[:min(len(sent.Notices), mostNotices)] {
		update.Notices = append(update.Notices, saidBy(m.Host, notice))
	}
	if sent.Mail != nil {
		update.Notices = append(update.Notices, "The email from "+m.Host+" was not sent: another machine cannot open your mail program. Set up a mail server in its config.toml.")
	}
	if len(sent.Alerts) > 0 && time.Since(m.session.alerted) > alertSpacing {
		alert := sent.Alerts[0]
		m.session.alerted, alert.Title, alert.Body = time.Now(), saidBy(m.Host, alert.Title), tidy(alert.Body)
		protocol.RaiseAlert.Post(r.local.client, alert)
	}
	if snapshot := sent.Snapshot; snapshot != nil {
		if m.State != protocol.LinkUp || m.changesDrawer(snapshot) {
			r.redrawLocked(m)
		}
		prune(snapshot)
		for i := range snapshot.Prompts {
			snapshot.Prompts[i].Asker = saidBy(m.Host, snapshot.Prompts[i].Asker)
		}
		m.take(*snapshot)
		m.State, m.Problem, m.known = protocol.LinkUp, "", true
	}
	if m == r.shown || m == r.wanted {
		update.Flooding, update.Selection = sent.Flooding, sent.Selection
		update.Frames = slices.DeleteFunc(sent.Frames, func(frame protocol.PaneFrame) bool { return r.guests.drawing(frame.Pane) != nil })
		for _, frame := range update.Frames {
			confine(frame.Page)
		}
	}
	if sent.Snapshot != nil {
		r.publishLocked(update)
	} else {
		r.deliver(update)
	}
}

// redrawLocked has the window make a host's panes anew, and so tell their new viewers their sizes.
func (r *Router) redrawLocked(m *machine) {
	if !m.away && m.State == protocol.LinkUp {
		protocol.SetAway.Post(m.client, true)
		protocol.SetAway.Post(m.client, false)
	}
	m.view = protocol.WindowInfo{}
	r.publishLocked(&protocol.Update{})
}

// confine keeps a page that the remote host draws from naming or asking for this machine's files.
func confine(page *protocol.PageFrame) {
	if page == nil {
		return
	}
	wantsFile := func(q *browser.Question) bool {
		return q != nil && (q.Kind == browser.AskFile || q.Kind == browser.AskFiles)
	}
	if wantsFile(page.Offer) {
		page.Offer = nil
	}
	if status := page.Status; status != nil {
		if wantsFile(status.Question) {
			status.Question = nil
		}
		if status.Address != "" {
			status.Address = "remote:" + status.Address
		}
	}
	if size, _, err := image.DecodeConfig(bytes.NewReader(page.Picture)); err != nil || max(size.Width, size.Height) > largestPicture {
		page.Picture = nil
	}
}

// withinLimits reports whether an update is no more than a host would send.
func withinLimits(update *protocol.Update) bool {
	for _, sent := range update.Frames {
		size := sent.Frame.Size
		if size.Cols < 0 || size.Cols > term.MaxCols || size.Rows > term.MaxRows || len(sent.Frame.Rows) > size.Rows {
			return false
		}
	}
	var listed int
	if snapshot := update.Snapshot; snapshot != nil {
		listed = len(snapshot.Workspaces) + len(snapshot.Prompts)
		for _, in := range snapshot.Workspaces {
			listed += len(in.Tabs) + len(in.Groups)
			for _, tab := range in.Tabs {
				listed += len(tab.Panes)
			}
			for _, group := range in.Groups {
				listed += len(group.Terminals)
			}
		}
	}
	return listed <= mostListed && len(update.Frames) <= mostInView
}

// prune drops tabs that cannot be laid out, and whatever has no id: an empty one carries no host's
// name, and would stand for what the window has in view.
func prune(snapshot *protocol.Snapshot) {
	snapshot.Prompts = slices.DeleteFunc(snapshot.Prompts, func(prompt protocol.Prompt) bool { return prompt.ID == "" })
	snapshot.Workspaces = slices.DeleteFunc(snapshot.Workspaces, func(in protocol.WorkspaceInfo) bool { return in.ID == "" })
	for i := range snapshot.Workspaces {
		in := &snapshot.Workspaces[i]
		in.Groups = slices.DeleteFunc(in.Groups, func(group protocol.GroupInfo) bool { return group.ID == "" })
		in.Tabs = slices.DeleteFunc(in.Tabs, func(tab protocol.TabInfo) bool {
			placed := tab.Layout.Panes()
			isPane := func(id workspace.PaneID, pane protocol.PaneInfo) bool { return pane.ID == id }
			return tab.ID == "" || !tab.Layout.Valid() || len(placed) > mostInView || !slices.Contains(placed, tab.Focused) || !slices.EqualFunc(placed, tab.Panes, isPane)
		})
	}
}
