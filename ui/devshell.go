package ui

import (
	"berth/protocol"
	"berth/ui/kit"
	"berth/workspace"
)

func (w *window) answerDevshell(pane workspace.PaneID, consent workspace.Consent) func() {
	return posting(w, protocol.SetDevshell, protocol.SetDevshellArgs{Target: protocol.Target(pane), Consent: consent})
}

func devshellQuestion(devshell protocol.Devshell) string {
	return devshell.Repository + " has a Nix devshell. Entering it runs that repository's code, now and in every new pane there."
}

// offerDevshell asks about the repository of the pane in view, without taking the keyboard.
func (w *window) offerDevshell() {
	var notice kit.Notice
	if w.tab != nil {
		if pane := w.tab.Pane(w.tab.Focused); pane.Devshell.Repository != "" && pane.Devshell.Consent == workspace.Unasked {
			notice = kit.Notice{Text: devshellQuestion(pane.Devshell), Choices: []kit.Choice{
				{Text: "Not here", Emphasis: kit.Outlined, Run: func() { w.answerDevshell(w.tab.Focused, workspace.Refused)() }},
				{Text: "Trust and enter", Emphasis: kit.Primary, Run: func() { w.answerDevshell(w.tab.Focused, workspace.Granted)() }},
			}}
		}
	}
	w.notices.Keep("devshell", notice)
}

func (w *window) toggleDevshell() {
	pane := w.tab.Pane(w.tab.Focused)
	switch {
	case pane.Devshell.Repository == "":
		w.notices.Say("This pane has no devshell. It takes nix, a flake.nix or shell.nix at the top of the repository, and Nix devshells switched on in Settings.")
	case pane.Devshell.Consent == workspace.Granted:
		w.answerDevshell(pane.ID, workspace.Refused)()
		w.notices.Say("New panes in " + pane.Devshell.Repository + " start a plain shell.")
	default:
		kit.ShowDialog(w.Canvas(), "Trust this repository?", kit.NewParagraph(devshellQuestion(pane.Devshell), kit.Face{Tone: kit.Muted}),
			kit.Choice{Text: "Trust and enter", Emphasis: kit.Primary, Run: w.answerDevshell(pane.ID, workspace.Granted)})
	}
}
