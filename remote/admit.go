package remote

import (
	"fmt"
	"slices"
	"time"

	"berth/browser"
	"berth/protocol"
	"berth/workspace"
)

const (
	mostNotices  = 16
	alertSpacing = time.Second
)

func saidBy(host, text string) string { return host + ": " + tidy(text) }

func unfit(host string) string {
	return fmt.Sprintf("%s sent something that cannot be drawn, so the link was closed. Check that it runs Berth %s.", host, protocol.Version)
}

// takeRemoteLocked passes on the little that a remote host may do to a window. Above all it cannot
// open anything, raise the window or end it.
func (r *Router) takeRemoteLocked(m *machine, sent *protocol.Update) {
	switch {
	case sent.Exit != nil:
		r.stopLocked(m, "Berth was quit on "+m.Host+".")
		return
	case !withinLimits(sent):
		r.stopLocked(m, unfit(m.Host))
		return
	case len(sent.Frames) > 0 && (m == r.shown || m == r.wanted) && memoryIsSpent():
		r.stopLocked(m, fmt.Sprintf("The panes of %s took over %d MiB of the window's memory, so the link was closed.", m.Host, mostMemory>>20))
		return
	}
	adopt(m.Host, sent)
	update := &protocol.Update{Clipboard: sent.Clipboard, Mark: sent.Mark}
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
		for i, frame := range update.Frames {
			m.confineLocked(frame.Page)
			update.Frames[i].TypedAhead = m.session.reallyTyped(frame.TypedAhead)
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

// confineLocked keeps a page that the remote host draws from naming or asking for anything of this machine's.
func (m *machine) confineLocked(page *protocol.PageFrame) {
	if page == nil {
		return
	}
	if page.Notice != "" {
		page.Notice = saidBy(m.Host, page.Notice)
	}
	// An offer covers the window, so each needs a press. A menu could put its Paste under the pointer.
	if offer := page.Offer; offer != nil {
		if !m.session.pressed || (offer.Kind != browser.AskOption && offer.Kind != browser.AskValue) {
			page.Offer = nil
		}
		m.session.pressed, offer.Value = false, tidy(offer.Value)
	}
	status := page.Status
	if status == nil {
		return
	}
	if question := status.Question; question != nil {
		if question.Value = fmt.Sprintf("%.*s", maxText, question.Value); question.Kind == browser.AskFile || question.Kind == browser.AskFiles {
			status.Question = nil
		}
	}
	if status.Address != "" {
		// Without the space, remote:80/ would pass for a host and port, and be given to the system's browser.
		status.Address = "remote: " + tidy(status.Address)
	}
}

// prune drops tabs that cannot be laid out or that hold a pad, which is saved on this machine, and
// whatever has no id: an empty one carries no host's name, and would stand for what the window has in view.
func prune(snapshot *protocol.Snapshot) {
	snapshot.Prompts = slices.DeleteFunc(snapshot.Prompts, func(prompt protocol.Prompt) bool { return prompt.ID == "" })
	snapshot.Workspaces = slices.DeleteFunc(snapshot.Workspaces, func(in protocol.WorkspaceInfo) bool { return in.ID == "" })
	for i := range snapshot.Workspaces {
		in := &snapshot.Workspaces[i]
		in.Groups = slices.DeleteFunc(in.Groups, func(group protocol.GroupInfo) bool { return group.ID == "" })
		in.Tabs = slices.DeleteFunc(in.Tabs, func(tab protocol.TabInfo) bool {
			placed := tab.Layout.Panes()
			isPane := func(id workspace.PaneID, pane protocol.PaneInfo) bool {
				return pane.ID == id && pane.Kind != workspace.KindPad
			}
			return tab.ID == "" || !tab.Layout.Valid() || len(placed) > mostInView || !slices.Contains(placed, tab.Focused) || !slices.EqualFunc(placed, tab.Panes, isPane)
		})
	}
}
