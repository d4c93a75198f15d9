package webview

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"berth/browser"
	"berth/protocol"
	"berth/term"
	"berth/ui/kit"
)

// question is a page's dialog. It stays inside its pane, so that a page cannot hold up the window.
type question struct {
	pane   *Pane
	id     int
	card   *kit.Card
	fields []fyne.Focusable
	answer func(accept bool)
}

func (p *Pane) showQuestion(asked *browser.Question) {
	if p.question != nil && p.question.hasKeyboard() {
		p.window.Canvas.Unfocus()
	}
	if p.question = nil; asked == nil {
		return
	}
	q, text, password := &question{pane: p, id: asked.ID}, kit.NewField(""), kit.NewSecretField("Password")
	q.answer = func(accept bool) {
		post(p, protocol.PageAnswer, browser.Answer{ID: q.id, Accept: accept, Text: text.Text, Password: password.Value()})
	}
	title, body, verb := cmp.Or(asked.From, "The page")+" says", asked.Text, "OK"
	var inputs []fyne.CanvasObject
	switch asked.Kind {
	case browser.AskPrompt:
		text.SetText(asked.Value)
		inputs, q.fields = []fyne.CanvasObject{text.Framed(0)}, []fyne.Focusable{text}
	case browser.AskLogin:
		title, verb, text.PlaceHolder = "Sign in to "+asked.From, "Sign in", "User name"
		inputs, q.fields = []fyne.CanvasObject{text.Framed(0), password}, []fyne.Focusable{text, password}
	case browser.AskLeave:
		title, body, verb = "Leave this page?", "Changes that you made may not be saved.", "Leave"
	}
	spacer, cancel := kit.Spacer(), kit.NewButton("Cancel", kit.Outlined, func() { q.answer(false) })
	cancel.Hidden = asked.Kind == browser.AskAlert
	rows := slices.Concat([]fyne.CanvasObject{kit.NewParagraph(title, kit.Face{Bold: true}), kit.NewParagraph(shortened(body), kit.Face{})}, inputs)
	buttons := kit.Line(8, spacer, spacer, cancel, kit.NewButton(verb, kit.Primary, func() { q.answer(true) }))
	q.card, p.question = kit.NewCard(kit.OverButtons(buttons, rows...)), q
}

// shortened keeps a page's words from pushing the fields out of view.
func shortened(text string) string {
	const mostLines, mostRunes = 10, 600
	lines := strings.Split(fmt.Sprintf("%.*s", mostRunes, text), "\n")
	if kept := strings.Join(lines[:min(len(lines), mostLines)], "\n"); kept != text {
		return kept + "…"
	}
	return text
}

func (q *question) hasKeyboard() bool {
	return slices.Contains(q.fields, q.pane.window.Canvas.Focused())
}

func (q *question) takeKeyboard() {
	if len(q.fields) > 0 && q.pane.window.Canvas.Focused() == nil {
		q.pane.window.Canvas.Focus(q.fields[0])
		q.fields[0].(*kit.Field).SelectAll()
	}
}

func (q *question) key(key term.Key) (taken bool) {
	canvas := q.pane.window.Canvas
	switch {
	case kit.IsEnter(key) || key.Code == term.KeyEscape:
		if key.Action == term.KeyPress {
			q.answer(kit.IsEnter(key))
		}
	case key.Code == term.KeyTab && len(q.fields) > 0:
		canvas.Focus(q.fields[(slices.Index(q.fields, canvas.Focused())+1)%len(q.fields)])
	default:
		q.takeKeyboard()
		return len(q.fields) == 0
	}
	return true
}
