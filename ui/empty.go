package ui

import (
	"fyne.io/fyne/v2"

	"berth/config/keys"
	"berth/ui/kit"
)

// emptyState stands where the panes would be and says what to do next.
type emptyState struct {
	kit.Drawing
	text    string
	choices []kit.Choice
}

func newEmptyState() *emptyState {
	e := &emptyState{}
	e.Init(e, nil, func(room fyne.Size) {
		for _, content := range e.Objects {
			width := min(kit.Px(340), room.Width-kit.Px(32))
			height := kit.HeightAt(content, width)
			kit.Place(content, float32(int(room.Width-width)/2), float32(int((room.Height-height)*0.42)), width, height)
		}
	})
	return e
}

func (e *emptyState) show(title, body string, choices ...kit.Choice) {
	if e.text == title+body {
		return
	}
	var buttons []fyne.CanvasObject
	for _, choice := range choices {
		buttons = append(buttons, kit.NewButton(choice.Text, choice.Emphasis, choice.Run))
	}
	e.replace(title+body, choices, kit.Column(14,
		kit.Column(4, kit.NewParagraph(title, kit.Face{Bold: true}), kit.NewParagraph(body, kit.Face{Tone: kit.Muted})),
		kit.Flow(8, buttons...)))
}

func (e *emptyState) clear() {
	if e.text != "" {
		e.replace("", nil)
	}
}

func (e *emptyState) replace(text string, choices []kit.Choice, content ...fyne.CanvasObject) {
	e.text, e.choices, e.Objects = text, choices, content
	e.Refresh()
	kit.Repaint(e)
}

// enter makes the first choice, unless it ends things.
func (e *emptyState) enter() {
	if len(e.choices) > 0 && e.choices[0].Emphasis == kit.Primary {
		e.choices[0].Run()
	}
}

func (w *window) showNoTabs() {
	title, body := "Nothing is open", "Press Enter for a shell, or add a folder as a workspace."
	if w.workspace != nil {
		title = "No tabs in " + w.workspace.Name
	}
	if label := w.settings.Keys.Label(keys.Palette); label != "" {
		body += " " + label + " lists every command."
	}
	w.empty.show(title, body,
		kit.Choice{Text: "New tab", Emphasis: kit.Primary, Run: func() { w.Do(keys.NewTab) }},
		kit.Choice{Text: "New agent…", Emphasis: kit.Outlined, Run: func() { w.Do(keys.NewAgent) }},
		kit.Choice{Text: "Add workspace…", Emphasis: kit.Outlined, Run: func() { w.Do(keys.AddWorkspace) }})
}
