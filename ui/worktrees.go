package ui

import (
	"fmt"

	"berth/config"
	"berth/protocol"
	"berth/ui/kit"
	"berth/ui/link"
	"berth/workspace"
	"berth/workspace/git"
)

// onRepository acts on the workspace in view if it is a git checkout.
func (w *window) onRepository(act func(protocol.WorkspaceInfo)) func() {
	return w.onWorkspace(func(in protocol.WorkspaceInfo) {
		if in.Git == nil {
			w.notices.Say(in.Name + " is not a git repository. Add one as a workspace first.")
		} else {
			act(in)
		}
	})
}

func (w *window) newWorktree(in protocol.WorkspaceInfo) {
	title, placeholder := "New workspace on a worktree", "Branch name"
	if in.Git.Trunk {
		title, placeholder = "New workspace in the main checkout", "Name"
	}
	kit.Ask(w.Canvas(), title, "", placeholder, "Create", func(branch string) {
		protocol.AddWorktree.Post(w.Client(), protocol.AddWorktreeArgs{Workspace: in.ID, Branch: branch})
	})
}

// newAgentInWorktree asks both questions first, so that no key waits for git or reaches a shell.
func (w *window) newAgentInWorktree(from workspace.ID) {
	kit.Ask(w.Canvas(), "New agent in a worktree", "", "Branch name", "Next", func(branch string) {
		kit.ShowPicker(w.Canvas(), "Start an agent on "+branch, "", kit.Fuzzy(w.agentOptions(func(choice protocol.AgentChoice) {
			link.Ask(w.link, protocol.AddWorktree, protocol.AddWorktreeArgs{Workspace: from, Branch: branch}, func(made workspace.ID) {
				w.startAgent(choice, protocol.OpenTabArgs{Placement: protocol.Placement{Workspace: protocol.WorkspaceTarget(made)}}, protocol.AgentSpec{})
			})
		})))
	})
}

func (w *window) toggleTrunk(in protocol.WorkspaceInfo) {
	strategy, outcome := config.StrategyTrunk, "New workspaces now share the main checkout, and all have the Repo terminal."
	if in.Git.Trunk {
		strategy, outcome = config.StrategyWorktree, "New workspaces now get a worktree each."
	}
	link.Ask(w.link, protocol.SetStrategy, protocol.SetStrategyArgs{Workspace: in.ID, Strategy: strategy}, func(protocol.None) { w.notices.Say(outcome) })
}

func (w *window) removeWorkspace(in protocol.WorkspaceInfo) {
	question := fmt.Sprintf("Remove %s?", in.Name)
	remove := func(args protocol.RemoveWorkspaceArgs) func() {
		args.Workspace = in.ID
		return func() {
			link.Ask(w.link, protocol.RemoveWorkspace, args, func(refusal protocol.Refusal) {
				args.Force = true
				w.confirmRunning(refusal.Running, question, "Remove", posting(w, protocol.RemoveWorkspace, args))
			})
		}
	}
	note := func(text string) *kit.Paragraph { return kit.NewParagraph(text, kit.Face{Tone: kit.Muted}) }
	if !in.OwnWorktree {
		kit.ShowDialog(w.Canvas(), question, note(fmt.Sprintf("Its tabs close. The files in %s stay as they are.", in.Dir)),
			kit.Choice{Text: "Remove", Emphasis: kit.Destructive, Run: remove(protocol.RemoveWorkspaceArgs{})})
		return
	}
	link.Ask(w.link, protocol.WorktreeRisk, in.ID, func(risks git.Risks) {
		keep := kit.Choice{Text: "Keep the folder", Emphasis: kit.Outlined, Run: remove(protocol.RemoveWorkspaceArgs{})}
		discard := kit.Choice{Text: "Delete worktree", Emphasis: kit.Destructive, Run: remove(protocol.RemoveWorkspaceArgs{DeleteWorktree: true, Seen: risks.Fingerprint})}
		if len(risks.Items) == 0 {
			kit.ShowDialog(w.Canvas(), question, note(fmt.Sprintf("Its tabs close. %s holds no work that is not also elsewhere.", in.Dir)), keep, discard)
			return
		}
		var text reading
		for _, risk := range risks.Items {
			text.add(string(risk.Kind), 21, risk.Name, kit.Text)
		}
		introduction := fmt.Sprintf("These exist only in %s. Deleting the worktree discards them", in.Dir)
		if risks.Branch != "" {
			introduction += ", but for commits, which stay on the branch " + risks.Branch
		}
		keep.Emphasis = kit.Primary
		w.showReading(question, introduction+".", text, cancel, discard, keep)
	})
}
