package webview

import (
	"cmp"
	"fmt"
	"strings"

	"fyne.io/fyne/v2"

	"berth/browser"
	"berth/protocol"
	"berth/term"
	"berth/ui/kit"
	"berth/ui/link"
)

// message stands where the page would be, and says what to do. Enter makes its first choice.
type message struct {
	kit.Drawing
	pane  *Pane
	words *kit.Message
	// offers is set if there is a choice to make.
	offers bool
}

// newMessage returns nil while there is a page to show.
func (p *Pane) newMessage() *message {
	problem := p.status.Problem
	retry := kit.Choice{Text: "Try again", Run: p.doing(browser.Reload)}
	choices := []kit.Choice{retry}
	switch {
	case problem.Kind == browser.NoBrowser:
		choices = []kit.Choice{{Text: "Open in your browser", Run: p.openOutside}, retry}
	case problem.Kind == browser.Unreachable && p.info.Server != "":
		problem.Advice = "It loads as soon as its server is up, which this command starts:\n" + fmt.Sprintf("%.300s", p.info.Server)
		start := kit.Choice{Text: "Start the server", Run: func() { post(p, protocol.StartServer, protocol.None{}) }}
		choices = []kit.Choice{retry, start, {Text: "Show its output", Run: p.showServerOutput}}
	case problem.Kind != "":
	case p.known && p.status.Address == "" && p.bar != nil:
		problem.Title, problem.Advice, choices = "No page yet", "Type an address above: a site, a server such as localhost:3000, or the path of an HTML file.", nil
	default:
		return nil
	}
	for i := range choices {
		if choices[i].Emphasis = kit.Outlined; i == 0 {
			choices[i].Emphasis = kit.Primary
		}
	}
	m := &message{pane: p, words: kit.NewMessage(), offers: len(choices) > 0}
	m.words.Say(problem.Title, problem.Advice, choices...)
	m.Init(m, nil, func(room fyne.Size) { kit.Place(m.words, 0, 0, room.Width, room.Height) }, m.words)
	return m
}

func (m *message) Tapped(*fyne.PointEvent) { m.pane.pressed() }

// key leaves Tab and a focused button's keys to Fyne.
func (m *message) key(key term.Key) (taken bool) {
	if taken = kit.IsEnter(key) && m.offers && m.pane.window.Canvas.Focused() == nil; taken && key.Action == term.KeyPress {
		m.words.Enter()
	}
	return taken
}

func (p *Pane) showServerOutput() {
	link.Ask(p.window.Link(), protocol.ServerOutput, protocol.For[protocol.None]{Pane: p.id}, func(lines []string) {
		text := cmp.Or(strings.TrimSpace(strings.Join(lines, "\n")), "It is not running, and has left no output.")
		kit.ShowWideDialog(p.window.Canvas, 640, "What the server last printed", kit.NewParagraph(text, kit.Face{Tone: kit.Muted, Small: true}),
			kit.Choice{Text: "Close", Emphasis: kit.Outlined})
	})
}

// newBanner returns nil unless there is something to say over the page.
func (p *Pane) newBanner() fyne.CanvasObject {
	banner := func(icon kit.Icon, text, verb string, run func()) fyne.CanvasObject {
		label := kit.NewLabel(text, kit.Face{})
		label.Icon = icon
		return kit.NewCard(kit.Inset(10, 6, kit.Line(8, label, label, kit.NewButton(verb, kit.Outlined, run))))
	}
	switch {
	case p.secure:
		return banner(kit.IconShield, "Secure Keyboard Entry is on for this password field", "Close pane", func() { p.window.Close(p.id) })
	case p.status.PopUp:
		return banner(kit.IconZoomed, "A window that the page opened", "Close it", p.doing(browser.ClosePopUp))
	}
	return nil
}
