package agents

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// MaxMessageLength is in characters.
const MaxMessageLength = 8000

// Sender is the tab that a message comes from. It is zero for a caller outside any tab.
type Sender struct {
	ID, Name string
}

// Message is text on its way to one agent. It remembers how far Deliver got, so retry with the same one.
type Message struct {
	text     string
	pastedAt time.Time
}

// NewMessage cleans text and puts Clave's header line before it, which also keeps
// a leading / or ! from being taken for a command.
func NewMessage(from Sender, text string) (*Message, error) {
	text = Sanitise(text)
	switch length := utf8.RuneCountInString(text); {
	case isBlank(text):
		return nil, errors.New("the message is empty")
	case length > MaxMessageLength:
		return nil, fmt.Errorf("the message has %d characters and the limit is %d; put it in a file and send the path", length, MaxMessageLength)
	}
	header := "[Message from a Clave agent]"
	if from.ID != "" {
		name := strings.ReplaceAll(oneLine(Sanitise(from.Name)), `"`, "'")
		header = fmt.Sprintf(`[Message from Clave tab "%s" — reply with clave_send_to_session sessionId="%s"]`, name, oneLine(Sanitise(from.ID)))
	}
	return &Message{text: withoutFarMentions(header + "\n" + text)}, nil
}

// BerthName is the sender of Berth's own notes.
const BerthName = "Berth"

var headerLine = regexp.MustCompile(`^\[Message from (?:Clave tab "(.*)" — reply with .*|(a Clave agent|` + BerthName + `))\]\n`)

// SplitHeader returns the sender that a message's header names, which is empty if it has none, and the rest.
func SplitHeader(text string) (from, body string) {
	header := headerLine.FindStringSubmatch(text)
	switch {
	case header == nil:
		return "", text
	case header[2] == BerthName:
		return BerthName, text[len(header[0]):]
	case header[1] == "" || header[1] == BerthName: // A tab cannot pass for Berth by its name.
		return "An agent", text[len(header[0]):]
	}
	return header[1], text[len(header[0]):]
}

// Text returns what the agent is given.
func (m *Message) Text() string { return m.text }

// Sanitise drops every control character but newline and tab, so that text cannot end a paste.
func Sanitise(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}

// takesEnter matches endings after which Enter would add a line or pick a completion.
var takesEnter = regexp.MustCompile(`(\\|\s[@$#:/]\S*)$`)

func (m *Message) paste() string {
	if takesEnter.MatchString(m.text) {
		return m.text + " "
	}
	return m.text
}

// folded is how the CLIs show a long paste.
const folded = `(?i)\[paste[^\]]{0,60}\]`

var (
	foldedPaste     = regexp.MustCompile(folded)
	onlyFoldedPaste = regexp.MustCompile(`^` + folded + `$`)
)

// ending is enough of the message to know it by, as a tall one scrolls out of its box.
func (m *Message) ending() string {
	const length = 24
	letters := []rune(alphanumerics(m.text))
	return string(letters[max(0, len(letters)-length):])
}

// isAllOf reports whether a box holds the message and nothing else.
func (m *Message) isAllOf(b box) bool {
	shown := alphanumerics(b.text)
	isEnough := strings.HasSuffix(shown, m.ending()) || strings.Count(b.text, "\n") >= 2
	return onlyFoldedPaste.MatchString(b.text) || isEnough && strings.HasSuffix(alphanumerics(m.text), shown)
}

func (m *Message) isOn(s screen) bool {
	text := s.text()
	return foldedPaste.MatchString(text) || strings.Contains(alphanumerics(text), m.ending())
}
