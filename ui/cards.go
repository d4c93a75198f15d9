package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"berth/config/keys"
	"berth/protocol"
	"berth/ui/documentview"
	"berth/ui/kit"
	"berth/ui/nav"
	"berth/workspace/clave"
)

const (
	// A longer action is answered only from the dialog that can show it whole.
	mostCardBytes, mostCardLines = 420, 6
	// cardPause keeps a double click on one card from answering the next.
	cardPause = 400 * time.Millisecond
)

// cards is which prompt the window shows in its corner, and which in a dialog.
type cards struct {
	corner, opened protocol.RequestID
	dialog         *kit.Modal
}

func (w *window) promptChoices(prompt protocol.Prompt, pause time.Duration) []kit.Choice {
	choice := func(text string, emphasis kit.Emphasis, reply protocol.Reply) kit.Choice {
		return kit.Choice{Text: text, Emphasis: emphasis, Pause: pause, Run: posting(w, protocol.Answer, protocol.AnswerArgs{Prompt: prompt.ID, Reply: reply})}
	}
	if prompt.Offer {
		return []kit.Choice{choice("Dismiss", kit.Outlined, protocol.Deny), choice("Copy", kit.Primary, protocol.AllowOnce)}
	}
	choices := []kit.Choice{choice("Deny", kit.Outlined, protocol.Deny)}
	if prompt.Grantable {
		choices = append(choices, choice("Allow for this tab", kit.Outlined, protocol.AllowForTab))
	}
	return append(choices, choice(cmp.Or(prompt.Verb, "Allow once"), kit.Primary, protocol.AllowOnce))
}

func promptText(prompt protocol.Prompt) (title, text string) {
	if prompt.Secret != nil {
		return prompt.Asker + " needs a secret", fmt.Sprintf("%.200s", strings.Join(strings.Fields(prompt.Action), " "))
	}
	if !prompt.Offer {
		return prompt.Asker + " asks", prompt.Action
	}
	return prompt.Asker + " offers", strings.TrimSuffix(prompt.Action+"\n"+prompt.Preview, "\n")
}

// oldestPrompt prefers a card, since an agent is held up by it.
func (w *window) oldestPrompt() (protocol.Prompt, bool) {
	prompts := w.snapshot.Prompts
	if len(prompts) == 0 {
		return protocol.Prompt{}, false
	}
	return prompts[max(0, slices.IndexFunc(prompts, func(p protocol.Prompt) bool { return !p.Offer }))], true
}

// showCard puts the oldest prompt in the corner, where it takes no key.
func (w *window) showCard() {
	if c := &w.cards; c.dialog != nil && !slices.ContainsFunc(w.snapshot.Prompts, func(p protocol.Prompt) bool { return p.ID == c.opened }) {
		// The dialog gives way to another, or the rest of a secret being typed would reach the terminal.
		c.dialog.Close()
		kit.ShowWideDialog(w.Canvas(), 440, "That request has ended", kit.NewParagraph("It expired, was withdrawn or was answered in another window.", kit.Face{Tone: kit.Muted}), dismiss)
	}
	prompt, found := w.oldestPrompt()
	if prompt.ID == w.cards.corner {
		return
	}
	w.notices.Keep("card", kit.Notice{})
	if w.cards.corner = prompt.ID; !found {
		return
	}
	title, text := promptText(prompt)
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = clave.Visible(line)
	}
	notice := kit.Notice{Icon: kit.IconShield, Problem: !prompt.Offer, Title: title, Text: strings.Join(lines, "\n"), Choices: w.promptChoices(prompt, cardPause)}
	opening := func(verb string) []kit.Choice {
		return []kit.Choice{{Text: strings.TrimSpace(verb + "…  " + w.settings.Keys.Label(keys.NextWaiting)), Emphasis: kit.Primary, Run: func() { w.openPrompt(prompt) }}}
	}
	switch {
	case prompt.Offer:
		notice.Icon = kit.IconCopy
	case prompt.Secret != nil:
		notice.Choices = opening("See the action")
	case prompt.Verb != "":
		notice.Text, notice.Choices = fmt.Sprintf("%.*s", mostCardBytes, lines[0]), opening("Review")
	case len(notice.Text) > mostCardBytes || len(lines) > mostCardLines:
		notice.Text, notice.Choices = "To do something that takes more room to show.", opening("Review")
	}
	w.notices.Keep("card", notice)
}

func (w *window) openPrompt(prompt protocol.Prompt) {
	if w.cards.opened = prompt.ID; prompt.Secret != nil {
		w.cards.dialog = w.openSecret(prompt)
	} else if prompt.Email {
		w.cards.dialog = documentview.ShowReview(w.Canvas(), prompt.Asker+" asks", prompt.Action, w.promptChoices(prompt, cardPause)...)
	} else {
		title, text := promptText(prompt)
		var whole reading
		whole.add("", 0, text, kit.Text)
		var pause time.Duration
		if prompt.Verb != "" {
			pause = cardPause
		}
		w.cards.dialog = w.showReading(title, "Esc leaves it waiting.", whole, w.promptChoices(prompt, pause)...)
	}
	w.cards.dialog.OnClosed = func() { w.cards.dialog = nil }
}

// Attend implements nav.Window.
func (w *window) Attend(waiting nav.Waiting) {
	if waiting.Prompt != nil {
		w.openPrompt(*waiting.Prompt)
	} else {
		w.ShowTab(protocol.Target(waiting.Pane))
	}
}

// nextWaiting goes to the oldest card, else to the agent after the one in view, else to an offer.
func (w *window) nextWaiting() {
	agents := slices.DeleteFunc(nav.WaitingIn(w.snapshot), func(waiting nav.Waiting) bool { return waiting.Prompt != nil })
	switch prompt, found := w.oldestPrompt(); {
	case found && (!prompt.Offer || len(agents) == 0):
		w.openPrompt(prompt)
	case len(agents) > 0:
		inView := slices.IndexFunc(agents, func(waiting nav.Waiting) bool { return w.tab != nil && waiting.Pane == w.tab.Focused })
		w.Attend(agents[(inView+1)%len(agents)])
	default:
		w.notices.Say("Nothing is waiting for you.")
	}
}
