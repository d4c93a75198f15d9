package pane

import (
	"context"
	"regexp"
	"strings"
	"time"

	"berth/term"
)

// Send types text, and then Enter if asked.
func (p *Pane) Send(text []byte, enter bool) (err error) {
	p.change(func() {
		p.resetStaleModesLocked()
		if enter {
			text = append(text, p.terminal.EncodeKey(term.Key{Code: term.KeyEnter})...)
		}
		err = p.typeLocked(text)
	})
	return err
}

// Agents take an Enter that comes with a burst of text, or just after it, for a line break in a paste.
const echoPatience, enterPause = 2 * time.Second, 300 * time.Millisecond

// prose tells words from keys, such as the answer to a menu, which a paste would not press.
var prose = regexp.MustCompile(`^[\P{Cc}\t\n]*[ \n][\P{Cc}\t\n]*$`)

// Submit types text, and Enter only once the program has had time to show it. Prose goes as a
// paste, since Codex may still be guessing where a long burst of keys ends.
func (p *Pane) Submit(text []byte) error {
	var before int64
	p.use(func() {
		if before = p.printed; p.terminal.BracketedPaste() && prose.Match(text) {
			text = p.terminal.EncodePaste(string(text))
		}
	})
	if err := p.Send(text, false); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), echoPatience)
	defer cancel()
	_ = p.wait(ctx, func() bool { return p.printed > before }) // A program need not show what is typed.
	time.Sleep(enterPause)
	return p.Send(nil, true)
}

// Inject types what encode makes of the terminal's current modes, without moving any view.
func (p *Pane) Inject(encode func(*term.Terminal) []byte) (err error) {
	p.use(func() { err = p.typeLocked(encode(p.terminal)) })
	return err
}

func (p *Pane) typeLocked(input []byte) error {
	if p.exitCode != nil {
		return exitedError(*p.exitCode)
	}
	if p.isShell && !p.typedIn && p.sizing.changed {
		p.repeatSizeLocked()
	}
	p.typedIn = true
	p.noteActivityLocked()
	return p.input.send(input)
}

// SetFocused tells a program that asked whether it has the keyboard.
func (p *Pane) SetFocused(focused bool) {
	p.use(func() {
		if focused != p.focused && p.exitCode == nil {
			p.focused = focused
			p.input.reply(p.terminal.EncodeFocus(focused))
		}
	})
}

// quietPrompt is how long a shell must have been silent to be taken as at its prompt, where it
// does not say so by asking for bracketed paste.
const quietPrompt = 1500 * time.Millisecond

// TypeAtPrompt types text once a new shell's line editor is reading, so that a question in its
// profile does not get it and no limit on a line's length cuts it.
func (p *Pane) TypeAtPrompt(text string, enter bool) {
	ready := func() bool { return p.terminal.BracketedPaste() && !p.jobInFront() }
	go func() {
		for seen := int64(0); ; {
			ctx, cancel := context.WithTimeout(context.Background(), quietPrompt)
			err := p.wait(ctx, ready)
			cancel()
			var done bool
			p.use(func() {
				quiet := p.printed == seen && seen > 0 && !p.jobInFront() && !p.asksQuestionLocked()
				if seen, done = p.printed, err == nil || quiet || p.exitCode != nil; done {
					input := p.terminal.EncodePaste(text)
					if enter {
						input = append(input, '\r')
					}
					_ = p.typeLocked(input) // The pane shows that its shell has exited.
				}
			})
			if done {
				return
			}
		}
	}()
}

var question = regexp.MustCompile(`(?i)(\?|\[y/n\]|:)$`)

func (p *Pane) asksQuestionLocked() bool {
	return question.MatchString(strings.Join(p.terminal.Lines(1), ""))
}
