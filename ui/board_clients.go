package ui

import (
	"slices"

	"berth/agents/herdr"
	"berth/protocol"
	"berth/ui/kit"
	"berth/ui/link"
	"berth/workspace"
)

// findClients asks each time the overlay comes up, so that one just installed is offered.
func (b *boards) findClients(done func()) {
	link.Try(b.window.link, protocol.BoardClients, protocol.None{}, func(installed []workspace.Client, err error) {
		if err == nil {
			b.installed = installed
			b.canvas.Present(b.shown, b.keyed)
			done()
		}
	})
}

func (b *boards) has(client workspace.Client) bool { return slices.Contains(b.installed, client) }

// ClientChoices implements board.Owner.
func (b *boards) ClientChoices(pane protocol.BoardPane) (choices []kit.Choice) {
	offer := func(text string, emphasis kit.Emphasis, client workspace.Client, control bool) {
		choices = append(choices, kit.Choice{Text: text, Emphasis: emphasis, Run: func() {
			ending(b, protocol.StartClient, protocol.ClientArgs{Pane: pane.Tab.ID, Client: client, Control: control}, "Replace this shell?")
		}})
	}
	exited := pane.Tab.Pane(pane.Tab.Main).ExitCode != nil
	switch {
	case pane.Client != workspace.ClientHerdrPane:
		if b.has(workspace.ClientTmux) && (exited || pane.Client != workspace.ClientTmux) {
			offer("Open tmux", kit.Quiet, workspace.ClientTmux, false)
		}
		if b.has(workspace.ClientHerdr) && (exited || pane.Client != workspace.ClientHerdr) {
			offer("Open Herdr UI", kit.Quiet, workspace.ClientHerdr, false)
		}
		if !exited {
			offer("New shell", kit.Quiet, workspace.ClientShell, false)
		}
	case exited:
		offer("Reconnect", kit.Quiet, pane.Client, false)
	case pane.Controlled:
		offer("Release control", kit.Quiet, pane.Client, false)
	default:
		offer("Take control", kit.Engaged, pane.Client, true)
	}
	if exited {
		offer("Start fresh shell", kit.Engaged, workspace.ClientShell, false)
	}
	return choices
}

// MoreTerminals implements board.Controls.
func (b *boards) MoreTerminals() []kit.Option {
	if !b.has(workspace.ClientHerdr) {
		return []kit.Option{named("Set up Herdr…", func() { b.setUpHerdr("") })}
	}
	return []kit.Option{
		named("New Herdr terminal", b.adding(protocol.BoardPaneArgs{Client: workspace.ClientHerdr})),
		named("Add an existing Herdr pane…", b.pickHerdrPane),
	}
}

func (b *boards) pickHerdrPane() {
	link.Ask(b.window.link, protocol.HerdrPanes, protocol.None{}, func(found []protocol.HerdrPane) {
		if len(found) == 0 {
			b.window.notices.Say("Herdr has no panes yet. New Herdr terminal opens one.")
			return
		}
		var options []kit.Option
		for _, pane := range found {
			item := kit.Item{Icon: kit.IconPrompt, IconTone: kit.Muted, Title: pane.Name, Detail: pane.Dir}
			options = append(options, kit.Option{Item: item, Run: b.adding(protocol.BoardPaneArgs{Client: workspace.ClientHerdrPane, Herdr: pane})})
		}
		kit.ShowPicker(b.Canvas(), "Add a Herdr pane, read-only", "", kit.Fuzzy(options))
	})
}

func (b *boards) setUpHerdr(problem string) {
	steps := kit.Column(8,
		kit.NewParagraph("Herdr is a terminal multiplexer for coding agents. What runs in it outlives a board's terminals.", kit.Face{Tone: kit.Muted}),
		kit.NewParagraph("1. Install it as "+herdr.Website+" describes. With Homebrew: brew install herdr\n2. Make sure that a new shell finds the herdr command.\n3. Check again.", kit.Face{}))
	if problem != "" {
		steps.Objects = append(steps.Objects, kit.NewParagraph(problem, kit.Face{Tone: kit.Danger}))
	}
	kit.ShowDialog(b.Canvas(), "Set up Herdr", steps,
		kit.Choice{Text: "Open the website", Emphasis: kit.Outlined, Run: func() {
			b.window.openPage(herdr.Website)
			b.setUpHerdr("")
		}},
		kit.Choice{Text: "Check again", Emphasis: kit.Primary, Run: func() {
			b.findClients(func() {
				if b.has(workspace.ClientHerdr) {
					b.window.notices.Say("Herdr is installed. More terminals now offers it.")
				} else {
					b.setUpHerdr("herdr is not on your shell's PATH yet.")
				}
			})
		}})
}
