package ui

import (
	"fmt"

	"fyne.io/fyne/v2"

	"berth/protocol"
	"berth/shell"
	"berth/ui/kit"
	"berth/ui/link"
	"berth/ui/native"
	"berth/workspace"
)

// mostListed keeps the question about running commands within a small window.
const mostListed = 8

// confirmRunning asks before ending commands. With none running there is nothing left to do.
func (w *window) confirmRunning(running []protocol.Running, question, verb string, force func()) {
	if len(running) > 0 {
		kit.ShowDialog(w.Canvas(), question, runningList(running), kit.Choice{Text: verb, Emphasis: kit.Destructive, Run: force})
	}
}

func runningList(running []protocol.Running) fyne.CanvasObject {
	lines := []fyne.CanvasObject{kit.NewParagraph("This ends what is still running:", kit.Face{Tone: kit.Muted})}
	for _, r := range running[:min(len(running), mostListed)] {
		command := kit.NewLabel(r.Command, kit.Face{})
		command.Icon = kit.IconRunning
		tab := kit.NewLabel("in "+r.Tab, kit.Face{Tone: kit.Muted, Small: true})
		lines = append(lines, kit.Line(8, tab, command, tab))
	}
	if more := len(running) - mostListed; more > 0 {
		lines = append(lines, kit.NewLabel(fmt.Sprintf("and %d more", more), kit.Face{Tone: kit.Muted}))
	}
	return kit.Column(5, lines...)
}

func (w *window) closeAsking(command protocol.Command[protocol.CloseArgs, protocol.Refusal], target protocol.Target, what string) {
	link.Ask(w.link, command, protocol.CloseArgs{Target: target}, func(refusal protocol.Refusal) {
		w.confirmRunning(refusal.Running, "Close this "+what+"?", "Close "+what, posting(w, command, protocol.CloseArgs{Target: refusal.Target, Force: true}))
	})
}

// CloseTab closes a tab, or the one in view.
func (w *window) CloseTab(id workspace.TabID) {
	w.closeAsking(protocol.CloseTab, protocol.Target(id), "tab")
}

// ClosePane closes a pane, or the focused one.
func (w *window) ClosePane(id workspace.PaneID) {
	w.closeAsking(protocol.ClosePane, protocol.Target(id), "pane")
}

func (w *window) quitEverything() {
	// The host's last word to a window is to exit, so only a refusal needs an answer.
	link.Ask(w.link, protocol.Quit, protocol.QuitArgs{}, func(refusal protocol.Refusal) {
		w.confirmRunning(refusal.Running, "Quit Berth?", "Quit", posting(w, protocol.Quit, protocol.QuitArgs{Force: true}))
	})
}

// RenameTab implements nav.Window.
func (w *window) RenameTab(tab protocol.TabInfo) {
	kit.Ask(w.Canvas(), "Rename tab", tab.Name, "Empty follows the program's title", "Rename", func(name string) {
		protocol.RenameTab.Post(w.Client(), protocol.RenameTabArgs{Target: protocol.Target(tab.ID), Name: name})
	})
}

// RenameWorkspace implements nav.Window.
func (w *window) RenameWorkspace(in protocol.WorkspaceInfo) {
	kit.Ask(w.Canvas(), "Rename workspace", in.Name, "Empty uses the folder's name", "Rename", func(name string) {
		protocol.RenameWorkspace.Post(w.Client(), protocol.RenameWorkspaceArgs{Workspace: in.ID, Name: name})
	})
}

func (w *window) installCommand() {
	go func() {
		path, err := shell.InstallCommand()
		notice := "The berth command is installed as " + path + "."
		if err != nil {
			notice = err.Error()
		}
		native.Do(func() { w.notices.Say(notice) })
	}()
}
