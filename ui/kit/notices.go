package kit

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"fyne.io/fyne/v2"
)

const maxPassingNotices = 3

// Notice is a message in the corner of a window. It never takes the keyboard.
type Notice struct {
	Text    string
	Problem bool
	// Title, if set, stands over Text, beside Icon.
	Title   string
	Icon    Icon
	Choices []Choice
	// OnDismissed may be nil.
	OnDismissed func()
}

// Notices is the layer of a window that holds its notices.
type Notices struct {
	Drawing
	shown []*shownNotice
	// dismissed holds each topic's text that the person closed, so it is not shown again.
	dismissed map[string]string
}

type shownNotice struct {
	topic, text string
	card        *Card
}

// NewNotices returns an empty layer.
func NewNotices() *Notices {
	n := &Notices{dismissed: map[string]string{}}
	n.Init(n, nil, func(room fyne.Size) {
		// Below a search bar if there is room, and away from the bottom, where shells and agents take input.
		margin, top := Px(12), Px(52)
		width := min(Px(400), room.Width-2*margin)
		var stack float32
		for _, notice := range n.shown {
			if notice.topic != "" { // A passing one must not move the others' buttons.
				stack += HeightAt(notice.card, width) + Px(8)
			}
		}
		top, n.Objects = max(min(top, room.Height-stack), Px(4)), nil
		for _, notice := range n.shown {
			height := HeightAt(notice.card, width)
			place(notice.card, room.Width-width-margin, top, width, height)
			top += height + Px(8)
			n.Objects = append(n.Objects, notice.card)
		}
	})
	return n
}

// Say shows text for as long as it takes to read.
func (n *Notices) Say(text string) {
	n.Unsay(text)
	if passing := slices.DeleteFunc(slices.Clone(n.shown), func(other *shownNotice) bool { return other.topic != "" }); len(passing) >= maxPassingNotices {
		n.remove(func(other *shownNotice) bool { return other == passing[0] })
	}
	shown := n.add("", Notice{Text: text})
	time.AfterFunc(3*time.Second+time.Duration(len(text))*60*time.Millisecond, func() {
		fyne.Do(func() { n.remove(func(other *shownNotice) bool { return other == shown }) })
	})
}

// Unsay takes back a text that no longer holds.
func (n *Notices) Unsay(text string) {
	n.remove(func(other *shownNotice) bool { return other.topic == "" && other.text == text })
}

// Keep shows a topic's notice until it is dismissed or replaced. An empty text ends it.
func (n *Notices) Keep(topic string, notice Notice) {
	if slices.ContainsFunc(n.shown, func(other *shownNotice) bool { return other.topic == topic && other.text == notice.Text }) {
		return
	}
	n.remove(func(other *shownNotice) bool { return other.topic == topic })
	if notice.Text != n.dismissed[topic] {
		delete(n.dismissed, topic)
		if notice.Text != "" {
			n.add(topic, notice)
		}
	}
}

func (n *Notices) add(topic string, notice Notice) *shownNotice {
	shown := &shownNotice{topic: topic, text: notice.Text}
	hide := func() { n.remove(func(other *shownNotice) bool { return other == shown }) }
	dismiss := NewIconButton(IconClose, func() {
		if n.dismissed[topic] = notice.Text; notice.OnDismissed != nil {
			notice.OnDismissed()
		}
		hide()
	}).Named("Dismiss")
	body := Column(10, NewParagraph(Sentence(notice.Text), Face{}))
	if notice.Title != "" {
		body.Objects[0] = Column(2, NewParagraph(notice.Title, Face{Bold: true}), NewParagraph(notice.Text, Face{}))
	}
	if len(notice.Choices) > 0 {
		row, _ := buttons(func() {}, notice.Choices...)
		body.Objects = append(body.Objects, row)
	}
	icon := NewIcon(cmp.Or(notice.Icon, pick(notice.Problem, IconAlert, IconInfo)), pick(notice.Problem, Warning, Accent))
	content := Draw(func() fyne.Size { return fyne.NewSize(0, body.MinSize().Height+Px(22)) }, func(room fyne.Size) {
		place(icon, Px(12), Px(11), Px(iconSize), Px(18))
		place(body, Px(38), Px(11), room.Width-Px(38+36), room.Height-Px(22))
		place(dismiss, room.Width-Px(33), Px(7), Px(26), Px(26))
	}, icon, body, dismiss)
	shown.card = NewCard(content)
	// Those that stay come first, so that a passing one never moves their buttons.
	at := len(n.shown)
	if passing := slices.IndexFunc(n.shown, func(other *shownNotice) bool { return other.topic == "" }); topic != "" && passing >= 0 {
		at = passing
	}
	n.shown = slices.Insert(n.shown, at, shown)
	n.Refresh()
	Repaint(n)
	return shown
}

func (n *Notices) remove(matches func(*shownNotice) bool) {
	if slices.ContainsFunc(n.shown, matches) {
		n.shown = slices.DeleteFunc(n.shown, matches)
		n.Refresh()
		Repaint(n)
	}
}

// Sentence capitalises a Go error that starts with an ordinary word.
func Sentence(text string) string {
	for _, opening := range []string{"a ", "the ", "there ", "that ", "this ", "no ", "not ", "cannot ", "it ", "its ", "only "} {
		if strings.HasPrefix(text, opening) {
			first, size := utf8.DecodeRuneInString(text)
			return string(unicode.ToUpper(first)) + text[size:]
		}
	}
	return text
}
