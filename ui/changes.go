package ui

import (
	"cmp"

	"berth/protocol"
	"berth/ui/changes"
	"berth/ui/kit"
	"berth/ui/link"
	"berth/workspace"
	"berth/workspace/git"
)

// shownChanges is the Changes view, which stands in the panes' place until another tab comes into view.
type shownChanges struct {
	*changes.View
	workspace workspace.ID
	over      workspace.TabID
	version   int
	fetching  bool
}

func (w *window) toggleChanges(in protocol.WorkspaceInfo) {
	if w.changes != nil {
		w.closeChanges()
		return
	}
	offer := func(pullRequest bool) func() {
		return posting(w, protocol.OfferGitCommand, protocol.GitCommandArgs{Workspace: in.ID, PullRequest: pullRequest})
	}
	w.changes = &shownChanges{workspace: in.ID, over: w.tabID(), View: changes.New(changes.Actions{
		Agents: w.agentsInView, Merge: offer(false), PullRequest: offer(true), Close: w.closeChanges, Copy: w.app.Clipboard().SetContent,
		Send: func(agent, message string) {
			link.Try(w.link, protocol.Message, protocol.MessageArgs{Target: protocol.Target(agent), Text: message}, func(sent protocol.Messaged, err error) {
				switch {
				case err != nil:
					w.app.Clipboard().SetContent(message)
					w.notices.Say("Not sent: " + err.Error() + ". Your comment is on the clipboard.")
				case sent.Held != "":
					w.notices.Say("Held for " + sent.Name + ": " + sent.Held + ".")
				default:
					w.notices.Say("Sent to " + sent.Name + ".")
				}
			})
		},
		OpenFile: func(path string, line int) {
			// Without ./ a file called ~ would pass for the home folder.
			protocol.EditFile.Post(w.Client(), protocol.EditFileArgs{File: w.fullPath(cmp.Or(in.Git.Checkout, in.Dir), "./"+path), Line: line})
		},
	})}
	w.rearrange()
}

func (w *window) tabID() workspace.TabID {
	if w.tab == nil {
		return ""
	}
	return w.tab.ID
}

func (w *window) closeChanges() {
	if w.changes != nil {
		w.Canvas().Unfocus()
		w.changes = nil
		w.rearrange()
	}
}

func (w *window) rearrange() {
	w.root.Refresh()
	w.showSnapshot(w.snapshot)
	kit.Repaint(w.root)
}

// followChanges asks for one diff at a time, and again if the checkout changed meanwhile.
func (w *window) followChanges() {
	c, in := w.changes, w.workspace
	switch {
	case c == nil:
	case in == nil || in.ID != c.workspace || in.Git == nil || w.tabID() != c.over:
		w.closeChanges()
	case !c.fetching && c.version != in.Git.Version:
		c.fetching, c.version = true, in.Git.Version
		link.Try(w.link, protocol.Diff, in.ID, func(diff git.Diff, err error) {
			if c.fetching = false; err != nil {
				c.PresentError(err.Error())
			} else {
				c.Present(diff)
			}
			w.followChanges()
		})
	}
}

func (w *window) agentsInView() (found []changes.Agent) {
	for _, tab := range w.workspace.Tabs {
		for _, pane := range tab.Panes {
			if pane.Agent != nil && pane.ExitCode == nil {
				found = append(found, changes.Agent{ID: string(pane.ID), Name: tab.Name, Detail: string(pane.State)})
			}
		}
	}
	return found
}
