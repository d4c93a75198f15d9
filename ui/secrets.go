package ui

import (
	"path/filepath"

	"fyne.io/fyne/v2"

	"berth/config/keys"
	"berth/protocol"
	"berth/term"
	"berth/ui/kit"
	"berth/ui/link"
)

func secretText(prompt protocol.Prompt) (text reading, verb string) {
	const labelWidth = 9
	action, preview := prompt.Secret.Action, prompt.Secret.Preview
	if action.File == "" {
		text.add("Runs", labelWidth, action.Command, kit.Text)
		text.add("In", labelWidth, action.Cwd, kit.Text)
		text.add("With", labelWidth, "the value in $"+action.EnvVar, kit.Text)
		verb = "Run"
	} else {
		text.add("Sets", labelWidth, action.Key, kit.Text)
		text.add("In", labelWidth, action.File, kit.Text)
		if preview.Target != action.File {
			text.add("Really", labelWidth, preview.Target, kit.Warning)
		}
		if preview.WouldCommit {
			text.add("Warning", labelWidth, "git does not ignore this file, so the value could be committed.", kit.Danger)
		}
		text.add("Note", labelWidth, "An agent that is allowed to read this file can read the value.", kit.Warning)
		verb = "Write"
	}
	// Last and apart, so that the agent's words can neither pass for the action nor push it out of sight.
	text.heading("The agent's reason")
	text.add("", 0, prompt.Action, kit.Muted)
	return text, verb
}

func (w *window) openSecret(prompt protocol.Prompt) *kit.Modal {
	card := prompt.Secret
	name := card.Action.Name()
	field, remember := kit.NewSecretField("Type or paste "+name), kit.NewFreeSwitch()
	label := kit.NewLabel("Remember in the system's keyring for "+filepath.Base(card.Repository), kit.Face{})
	text, verb := secretText(prompt)
	submit := kit.Choice{Text: verb, Emphasis: kit.Primary, Ready: func() bool { return field.Value() != "" }, Run: func() {
		w.giveSecret(protocol.GiveSecretArgs{Prompt: prompt.ID, Value: field.Value(), Remember: remember.On})
	}}
	choices := []kit.Choice{{Text: "Dismiss", Emphasis: kit.Outlined, Run: posting(w, protocol.Answer, protocol.AnswerArgs{Prompt: prompt.ID, Reply: protocol.Deny})}}
	if card.Remembered {
		choices = append(choices, kit.Choice{Text: verb + " with the remembered " + name, Emphasis: kit.Outlined, Run: func() {
			w.giveSecret(protocol.GiveSecretArgs{Prompt: prompt.ID, UseRemembered: true})
		}})
	}
	dialog := w.showReadingOver([]fyne.CanvasObject{field, kit.Line(8, label, remember, label)},
		prompt.Asker+" needs a secret", "Berth does exactly this with it. The agent gets the outcome, with the value masked.", text, append(choices, submit)...)
	w.focusSecret(dialog, field)
	return dialog
}

// focusSecret gives a dialog's masked field the keyboard, and the terminal's paste key.
func (w *window) focusSecret(dialog *kit.Modal, field *kit.SecretField) {
	w.Canvas().Focus(field)
	dialogKey := dialog.OnKey
	dialog.OnKey = func(key term.Key) bool {
		if action, _ := w.settings.Keys.Lookup(chordOf(key)); action == keys.Paste {
			field.Paste()
			return true
		}
		return dialogKey(key)
	}
}

func (w *window) giveSecret(args protocol.GiveSecretArgs) {
	link.Ask(w.link, protocol.GiveSecret, args, func(caveat string) {
		if caveat != "" {
			args.Anyway = true
			kit.ShowDialog(w.Canvas(), "Write it anyway?", kit.NewParagraph(caveat, kit.Face{Tone: kit.Warning}),
				kit.Choice{Text: "Write", Emphasis: kit.Primary, Pause: cardPause, Run: func() { w.giveSecret(args) }})
		}
	})
}
