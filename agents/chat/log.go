package chat

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// keptOutput is how much of the end of a tool's or a command's output is kept. Up to twice that
	// gathers before a cut, so that cutting costs a constant for each byte.
	keptOutput = 64 << 10
	cutMark    = "[earlier output was dropped]\n"
	// mirroredResultLines is how much of a tool's result the plain text has.
	mirroredResultLines = 10
)

// entry is an Item whose Text grows in place.
type entry struct {
	Item
	index  int
	text   []byte
	filter plainFilter
	// revision counts the changes other than additions to text.
	revision int
}

func (e *entry) item() *Item {
	item := e.Item
	item.Text = string(e.text)
	return &item
}

func (e *entry) isOutput() bool { return e.Kind == Tool || e.Kind == Shell }

// log is a conversation's items. The conversation's lock guards it.
type log struct {
	entries []*entry
	// open holds the running items, by their CLI's keys.
	open  map[string]*entry
	views []*View
	// mirror gets the items as plain text for a terminal, and mirrored is the one it is in the middle of.
	mirror   *spool
	mirrored *entry
}

func (l *log) touch(e *entry) {
	for _, v := range l.views {
		v.touch(e.index)
	}
}

func (l *log) revise(e *entry) {
	e.revision++
	l.touch(e)
}

// begin adds a running item, which has the key until it is finished.
func (l *log) begin(key string, item Item) *entry {
	l.finish(key, Stopped)
	e := &entry{Item: item, index: len(l.entries)}
	e.Progress, e.Title, e.Subject, e.Input, e.Text = Running, plain(e.Title), plain(e.Subject), plain(e.Input), ""
	l.entries, l.open[key] = append(l.entries, e), e
	switch e.Kind {
	case Tool:
		l.mirrorLines("* ", e.Title+" "+cmp.Or(e.Subject, strings.Join(strings.Fields(e.Input), " ")))
	case Shell:
		l.mirrorLines("! ", e.Subject)
	}
	l.write(key, item.Text)
	return e
}

// add adds an item that is complete.
func (l *log) add(item Item) {
	const key = "\x00"
	l.begin(key, item)
	l.finish(key, item.Progress)
}

func (l *log) note(kind Kind, format string, values ...any) {
	l.add(Item{Kind: kind, Text: fmt.Sprintf(format, values...)})
}

// write adds to a running item's text.
func (l *log) write(key, piece string) {
	e := l.open[key]
	if e == nil {
		return
	}
	before := len(e.text)
	e.text = e.filter.append(e.text, piece)
	if e.Kind == Answer {
		l.mirrorText(e, string(e.text[before:]))
	} else if e.isOutput() && len(e.text) > 2*keptOutput {
		e.text = slices.Concat([]byte(cutMark), lastLines(e.text, keptOutput))
		e.revision++
	}
	l.touch(e)
}

// lastLines returns at most limit bytes of text's end, from a line's start if it can.
func lastLines(text []byte, limit int) []byte {
	if len(text) <= limit {
		return text
	}
	text = text[len(text)-limit:]
	if end := bytes.IndexByte(text, '\n'); end >= 0 && end < limit/2 {
		return text[end+1:]
	}
	for len(text) > 0 && !utf8.RuneStart(text[0]) {
		text = text[1:]
	}
	return text
}

// rewrite gives a running item its whole text, of which it may have had a part.
func (l *log) rewrite(key, text string) {
	e := l.open[key]
	if e == nil {
		return
	}
	rest, continues := strings.CutPrefix(plain(text), string(e.text))
	if e.filter = (plainFilter{}); !continues {
		e.text = nil
		e.revision++
		l.endMirroredLine()
	}
	l.write(key, rest)
}

func (l *log) finish(key string, outcome Progress) {
	e := l.open[key]
	if e == nil {
		return
	}
	delete(l.open, key)
	e.Progress = outcome
	l.revise(e)
	switch text := string(e.text); e.Kind {
	case Answer:
		l.endMirroredLine()
	case Prompt:
		l.mirrorLines("> ", text)
	case Relayed:
		l.mirrorLines("> ", "["+e.Title+"] "+text)
	case Event, Problem:
		l.mirrorLines("- ", text)
	case Tool, Shell:
		if lines := strings.SplitAfterN(text, "\n", mirroredResultLines+1); e.Kind == Tool && len(lines) > mirroredResultLines {
			text = strings.Join(lines[:mirroredResultLines], "") + "…"
		}
		if l.mirrorLines("    ", text); outcome != "" {
			l.mirrorLines("    ", "("+string(outcome)+")")
		}
	}
}

// stopAll ends the running items that are not spared.
func (l *log) stopAll(spared func(key string, e *entry) bool) {
	for key, e := range l.open {
		if !spared(key, e) {
			l.finish(key, Stopped)
		}
	}
}

func (l *log) mirrorText(e *entry, text string) {
	if text == "" {
		return
	}
	if l.mirrored != e {
		l.endMirroredLine()
	}
	if l.mirrored = e; strings.HasSuffix(text, "\n") {
		l.mirrored = nil
	}
	l.mirror.put(strings.ReplaceAll(text, "\n", "\r\n"))
}

func (l *log) endMirroredLine() {
	if l.mirrored != nil {
		l.mirrored = nil
		l.mirror.put("\r\n")
	}
}

func (l *log) mirrorLines(mark, text string) {
	for line := range strings.Lines(text) {
		l.endMirroredLine()
		l.mirror.put(mark + strings.TrimSuffix(line, "\n") + "\r\n")
	}
}
