package kit

import "fyne.io/fyne/v2"

// Message stands in the middle of a room that has nothing else to show: a title, some advice,
// and what can be done. It takes no input but its buttons'.
type Message struct {
	Drawing
	title, advice string
	choices       []Choice
}

// NewMessage returns a message that says nothing yet.
func NewMessage() *Message {
	m := &Message{}
	m.Init(m, nil, func(room fyne.Size) {
		for _, content := range m.Objects {
			width := min(Px(360), room.Width-Px(32))
			height := HeightAt(content, width)
			place(content, centred(width, room.Width), float32(int(max(0, room.Height-height)*0.42)), width, height)
		}
	})
	return m
}

// Say changes the message, or clears it for an empty title. The same words keep their buttons,
// and so the focus.
func (m *Message) Say(title, advice string, choices ...Choice) {
	if title == m.title && advice == m.advice {
		return
	}
	m.title, m.advice, m.choices, m.Objects = title, advice, choices, nil
	if title != "" {
		content := Column(14, Column(4, NewParagraph(title, Face{Bold: true}), NewParagraph(advice, Face{Tone: Muted})))
		var buttons []fyne.CanvasObject
		for _, choice := range choices {
			buttons = append(buttons, NewButton(choice.Text, choice.Emphasis, choice.Run))
		}
		if buttons != nil {
			content.Objects = append(content.Objects, Flow(8, buttons...))
		}
		m.Objects = []fyne.CanvasObject{content}
	}
	m.Refresh()
	Repaint(m)
}

// Clear leaves the room empty.
func (m *Message) Clear() { m.Say("", "") }

// Title is empty while the message is clear.
func (m *Message) Title() string { return m.title }

// Enter makes the first choice if that is Primary, which one that ends things is not.
func (m *Message) Enter() {
	if len(m.choices) > 0 && m.choices[0].Emphasis == Primary {
		m.choices[0].Run()
	}
}
