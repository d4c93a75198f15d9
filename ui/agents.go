package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"berth/agents"
	"berth/agents/transcript"
	"berth/protocol"
	"berth/term"
	"berth/ui/kit"
	"berth/ui/link"
	"berth/workspace"
)

// knownAgents lists the agents and profiles. Until the host has said which are installed it lists
// them all, so that a picker opens at once and no key meant for it reaches a shell.
func (w *window) knownAgents() []protocol.AgentChoice {
	choices := w.agentChoices[w.remoteInView().Host]
	if choices == nil {
		for _, agent := range agents.NewCatalog(w.settings).All() {
			choices = append(choices, protocol.AgentChoice{Description: agent, Installed: true})
		}
	}
	return choices
}

func agentItem(choice protocol.AgentChoice) kit.Item {
	item := kit.Item{Icon: kit.IconAgent, IconTone: kit.Accent, Title: choice.Title}
	if choice.Profile != "" {
		item.Title, item.Detail = choice.Profile, choice.Title
	}
	if !choice.Installed {
		item.IconTone, item.Quiet, item.Trailing = kit.Muted, true, "not installed"
	}
	return item
}

func (w *window) agentOptions(pick func(protocol.AgentChoice)) (options []kit.Option) {
	for _, choice := range w.knownAgents() {
		options = append(options, kit.Option{Item: agentItem(choice), Run: func() { pick(choice) }})
	}
	return options
}

func (w *window) refreshAgentChoices(then func()) {
	host := w.remoteInView().Host
	link.Ask(w.link, protocol.AgentChoices, protocol.None{}, func(choices []protocol.AgentChoice) {
		w.agentChoices[host] = choices
		then()
	})
}

// startAgent offers a missing agent's install command instead, typed in a tab and not yet run.
func (w *window) startAgent(choice protocol.AgentChoice, open protocol.OpenTabArgs, spec protocol.AgentSpec) {
	open.Focus = true
	if !choice.Installed && choice.Install != "" && !strings.Contains(choice.Install, "http") {
		w.notices.Say(choice.Title + " is not installed. Enter in the new tab installs it.")
		open.Typed = choice.Install
	} else {
		spec.Session.Agent, spec.Session.Profile = choice.Name, choice.Profile
		open.Agent = &spec
	}
	protocol.OpenTab.Post(w.Client(), open)
}

func (w *window) pickAgent(group protocol.GroupTarget) {
	open := protocol.OpenTabArgs{Group: group, Focus: true}
	w.refreshAgentChoices(kit.ShowPicker(w.Canvas(), "Start an agent", "", func(query string) []kit.Option {
		options := w.agentOptions(func(choice protocol.AgentChoice) { w.startAgent(choice, open, protocol.AgentSpec{}) })
		options = append(options, kit.Option{Item: kit.Item{Icon: kit.IconAgent, IconTone: kit.Muted, Title: "Chat…", RuleAbove: true}, Run: func() { w.pickChat(group) }})
		if in := w.workspace; group == "" && in != nil && in.Git != nil && !in.Git.Trunk {
			options = append(options, kit.Option{Item: kit.Item{Icon: kit.IconBranch, IconTone: kit.Muted, Title: "In a new worktree…"}, Run: func() { w.newAgentInWorktree(in.ID) }})
		}
		return kit.Fuzzy(append(options,
			kit.Option{Item: kit.Item{Icon: kit.IconSliders, IconTone: kit.Muted, Title: "With a prompt, model or folder…"}, Run: func() { w.showAgentForm(group) }},
			kit.Option{Item: kit.Item{Icon: kit.IconPrompt, IconTone: kit.Muted, Title: "Shell"}, Run: posting(w, protocol.OpenTab, open)},
		))(query)
	}))
}

func (w *window) showAgentForm(group protocol.GroupTarget) {
	chosen := protocol.AgentChoice{Description: agents.NewCatalog(w.settings).All()[0], Installed: true}
	agent := kit.NewButton(chosen.Title, kit.Outlined, nil)
	agent.Opens = true
	agent.OnPressed = func() {
		kit.ShowMenu(w.Canvas(), kit.Below(agent), w.agentOptions(func(choice protocol.AgentChoice) {
			chosen, agent.Text = choice, cmp.Or(choice.Profile, choice.Title)
			agent.Refresh()
		})...)
	}
	prompt, model, dir := kit.NewField("Optional"), kit.NewField("The agent's own choice"), kit.NewField("The workspace's folder")
	skip := kit.NewFreeSwitch()
	labelled := func(label string, control fyne.CanvasObject) fyne.CanvasObject {
		return kit.Column(3, kit.NewLabel(label, kit.Face{Tone: kit.Muted, Small: true}), control)
	}
	skipLabel := kit.NewLabel("Skip its permission prompts", kit.Face{})
	form := kit.Column(10, labelled("Agent", agent), labelled("First prompt", prompt.Framed(0)), labelled("Model", model.Framed(0)),
		labelled("Folder", dir.Framed(0)), kit.Line(8, skipLabel, skipLabel, skip))
	kit.ShowDialog(w.Canvas(), "New agent", form, kit.Choice{Text: "Start", Emphasis: kit.Primary, Run: func() {
		folder := strings.TrimSpace(dir.Text)
		if folder != "" && w.workspace != nil {
			folder = w.fullPath(w.workspace.Dir, folder)
		}
		w.startAgent(chosen, protocol.OpenTabArgs{Group: group, Dir: folder},
			protocol.AgentSpec{Prompt: prompt.Text, Session: agents.Session{Model: strings.TrimSpace(model.Text), SkipPermissions: skip.On}})
	}})
	w.Canvas().Focus(prompt)
	w.refreshAgentChoices(func() {})
}

// onAgent acts on the focused pane's agent, or else its tab's.
func (w *window) onAgent(act func(protocol.PaneInfo)) func() {
	return func() {
		for _, id := range []workspace.PaneID{w.tab.Focused, w.tab.Main} {
			if pane := w.tab.Pane(id); pane.Agent != nil {
				act(pane)
				return
			}
		}
		w.notices.Say("No agent runs in this tab.")
	}
}

// ResumeAgent implements panes.Window.
func (w *window) ResumeAgent(pane protocol.PaneInfo) {
	resume := posting(w, protocol.ResumeAgent, protocol.Target(pane.ID))
	if !pane.Agent.ByHand {
		resume()
		return
	}
	body := kit.NewParagraph(pane.Agent.Title+" restarts on the same conversation, with Berth's tools. It takes the place of the shell that it was started from.", kit.Face{Tone: kit.Muted})
	kit.ShowDialog(w.Canvas(), "Reconnect this agent?", body, kit.Choice{Text: "Reconnect", Emphasis: kit.Primary, Run: resume})
}

func (w *window) pickAccount(pane protocol.PaneInfo) {
	accounts := []agents.Account{{Agent: pane.Agent.Agent, Label: agents.DefaultAccount}}
	refresh := kit.ShowPicker(w.Canvas(), "Restart "+pane.Agent.Title+" on this conversation with", "", func(query string) (options []kit.Option) {
		for _, account := range accounts {
			item := kit.Item{Icon: kit.IconUser, IconTone: kit.Muted, Title: account.Label}
			if account.ID == pane.Agent.Account {
				item.Trailing = "in use"
			}
			if account.Agent == pane.Agent.Agent {
				options = append(options, kit.Option{Item: item, Run: posting(w, protocol.SwitchAccount, protocol.SwitchAccountArgs{Target: protocol.Target(pane.ID), Account: cmp.Or(account.ID, agents.DefaultAccount)})})
			}
		}
		return kit.Fuzzy(append(options, kit.Option{Item: kit.Item{Icon: kit.IconSliders, IconTone: kit.Muted, Title: "Add one in Settings", RuleAbove: true}, Run: w.showSettings}))(query)
	})
	link.Ask(w.link, protocol.Accounts, protocol.None{}, func(stored []agents.Account) {
		accounts = append(accounts, stored...)
		refresh()
	})
}

// SearchTranscript implements panes.Window.
func (w *window) SearchTranscript(pane workspace.PaneID, query term.Search, found func([]transcript.Match)) {
	link.Ask(w.link, protocol.SearchTranscript, protocol.SearchTranscriptArgs{Target: protocol.Target(pane), Search: query}, found)
}

// ShowTranscriptLine implements panes.Window.
func (w *window) ShowTranscriptLine(line string) {
	var text reading
	text.add("", 0, line, kit.Text)
	w.showReading("From the transcript", "", text, kit.Choice{Text: "Copy", Emphasis: kit.Outlined, Run: func() { w.app.Clipboard().SetContent(line) }}, dismiss)
}

func (w *window) showAgentLog() {
	link.Ask(w.link, protocol.AgentLog, protocol.None{}, func(entries []protocol.LogEntry) {
		const timeWidth = 10
		var text reading
		for _, entry := range slices.Backward(entries) {
			text.add(entry.Time.Local().Format("15:04:05"), timeWidth, entry.Agent+": "+entry.Action, kit.Text)
			if entry.Outcome != "done" && entry.Outcome != string(protocol.SecretCompleted) {
				text.add("", timeWidth, "→ "+entry.Outcome, kit.Warning)
			}
		}
		if len(entries) == 0 {
			text.add("", 0, "No agent has used Berth's tools since the host started.", kit.Muted)
		}
		w.showReading("What agents did", "The latest comes first.", text, dismiss)
	})
}

func (w *window) recoverTabs() {
	args := protocol.RecoverArgs{Days: int(transcript.RecoveryWindow.Hours() / 24), DryRun: true}
	link.Ask(w.link, protocol.Recover, args, func(plan transcript.Plan) {
		if len(plan.Groups) == 0 {
			w.notices.Say(fmt.Sprintf("Every conversation of the last %d days has a tab. `berth recover --days N` looks further back.", args.Days))
			return
		}
		var text reading
		for _, group := range plan.Groups {
			text.heading(group.Dir)
			for _, c := range group.Conversations {
				text.add(c.Updated.Local().Format("Jan _2 15:04")+"  "+c.Agent, 22, c.Title, kit.Text)
			}
		}
		args.DryRun = false
		w.showReading("Recover conversations", "Each gets a tab, in a group for its repository. An agent resumes when you open its tab.", text,
			cancel, kit.Choice{Text: "Recover", Emphasis: kit.Primary, Run: posting(w, protocol.Recover, args)})
	})
}
