package ui

import (
	"berth/config/keys"
	"berth/ui/kit"
)

func (w *window) showNoTabs() {
	title, body := "Nothing is open", "Press Enter for a shell, or add a folder as a workspace."
	if w.workspace != nil {
		title = "No tabs in " + w.workspace.Name
	}
	if label := w.settings.Keys.Label(keys.Palette); label != "" {
		body += " " + label + " lists every command."
	}
	w.empty.Say(title, body,
		kit.Choice{Text: "New tab", Emphasis: kit.Primary, Run: func() { w.Do(keys.NewTab) }},
		kit.Choice{Text: "New agent…", Emphasis: kit.Outlined, Run: func() { w.Do(keys.NewAgent) }},
		kit.Choice{Text: "Add workspace…", Emphasis: kit.Outlined, Run: func() { w.Do(keys.AddWorkspace) }})
}
