package agents

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"berth/term"
)

// puppet is a terminal whose agent draws a box like Claude Code's, and misbehaves on cue.
type puppet struct {
	snapshot Snapshot
	// screen replaces the drawing of the box.
	screen, box string
	afterPaste  func(*puppet)
	// deafEnters is how many presses of Enter it ignores.
	deafEnters int
	writes     []string
}

func withPuppet(t *testing.T, agent string, run func(*testing.T, *puppet)) {
	p := &puppet{snapshot: Snapshot{Agent: describe(t, agent), OwnsTerminal: true, State: Idle, BracketedPaste: true}, afterPaste: func(*puppet) {}}
	synctest.Test(t, func(t *testing.T) { run(t, p) })
}

func (p *puppet) Snapshot() Snapshot {
	drawing := p.screen
	if drawing == "" {
		drawing = "────\n❯ " + p.box + "\n────"
	}
	terminal := term.New(term.Size{Cols: 120, Rows: 10}, 0)
	terminal.Write([]byte(strings.ReplaceAll(drawing, "\n", "\r\n")))
	p.snapshot.Frame, _ = terminal.NewView().Frame()
	return p.snapshot
}

func (p *puppet) Paste(text string) error {
	p.writes, p.box = append(p.writes, "paste"), p.box+text
	p.afterPaste(p)
	return nil
}

func (p *puppet) Key(term.Key) error {
	p.writes = append(p.writes, "key")
	if p.deafEnters--; p.deafEnters < 0 {
		p.box, p.snapshot.State = "", Working
	}
	return nil
}

func (p *puppet) expect(t *testing.T, message *Message, failure string, writes ...string) {
	t.Helper()
	err := Deliver(t.Context(), p, message)
	if (err == nil) != (failure == "") || err != nil && !strings.Contains(err.Error(), failure) || !slices.Equal(p.writes, writes) {
		t.Errorf("got %v after %q, want %q after %q", err, p.writes, failure, writes)
	}
}

func TestNothingIsTypedUnlessTheBoxIsFree(t *testing.T) {
	for _, c := range []struct {
		want    error
		arrange func(*puppet)
	}{
		{errNotInFront, func(p *puppet) { p.snapshot.OwnsTerminal = false }},
		{NotStarted, func(p *puppet) { p.snapshot.State = Unknown }},
		{AtPrompt, func(p *puppet) { p.snapshot.State = Blocked }},
		{InDialog, func(p *puppet) { p.snapshot.BracketedPaste = false }},
		{InDialog, func(p *puppet) { p.screen = "an editor\n~\n~" }},
		{HasDraft, func(p *puppet) { p.box = "\x1b[7mx\x1b[m" }},
		{HasDraft, func(p *puppet) { p.screen = "────\n! \n────" }},
		{BeingTyped, func(p *puppet) { p.snapshot.LastTyped = time.Now() }},
	} {
		withPuppet(t, Claude, func(t *testing.T, p *puppet) {
			c.arrange(p)
			if err := Deliver(t.Context(), p, newMessage(t, "hello")); !errors.Is(err, c.want) || p.writes != nil {
				t.Errorf("got %v after %q, want %v", err, p.writes, c.want)
			}
		})
	}
	withPuppet(t, ClaudeAgents, func(t *testing.T, p *puppet) { p.expect(t, newMessage(t, "hello"), "takes no messages") })
}

func TestEnterIsWithheldWhenThingsChangeAfterThePaste(t *testing.T) {
	for failure, change := range map[string]func(*puppet){
		"it has ended":     func(p *puppet) { p.snapshot.OwnsTerminal = false },
		"does not show it": func(p *puppet) { p.box = "" },
		"other text too":   func(p *puppet) { p.box = "restored " + p.box },
	} {
		withPuppet(t, Claude, func(t *testing.T, p *puppet) {
			p.afterPaste = change
			p.expect(t, newMessage(t, "hello"), failure, "paste")
		})
	}
}

func TestAPromptBetweenPasteAndEnter(t *testing.T) {
	for added, outcome := range map[string]struct {
		failure string
		writes  []string
	}{
		"":           {"", []string{"paste", "key"}},
		", and mine": {"the person typed", []string{"paste"}},
	} {
		withPuppet(t, Claude, func(t *testing.T, p *puppet) {
			message := newMessage(t, "hello")
			p.afterPaste = func(p *puppet) { p.snapshot.State = Blocked }
			p.expect(t, message, string(AtPrompt), "paste")
			time.Sleep(time.Minute)
			p.snapshot.State, p.snapshot.LastTyped, p.box = Working, time.Now().Add(-typingPause), p.box+added
			p.expect(t, message, outcome.failure, outcome.writes...)
		})
	}
}

func TestAnIgnoredEnterIsPressedAgain(t *testing.T) {
	withPuppet(t, Claude, func(t *testing.T, p *puppet) {
		p.deafEnters = 1
		p.expect(t, newMessage(t, "hello"), "", "paste", "key", "key")
	})
	withPuppet(t, Claude, func(t *testing.T, p *puppet) {
		p.deafEnters, p.snapshot.State = 1, Working
		p.expect(t, newMessage(t, "hello"), "may not have arrived", "paste", "key")
	})
}

func TestBoxesOfUnknownLook(t *testing.T) {
	for screen, isFree := range map[string]bool{
		"aider> ":              true,
		"aider> delete the":    false,
		"> delete the\x1b[10D": false,
		"\x1b[?25l│ > \x1b[7m \x1b[0;90mType here": true,
		"\x1b[?25l│ > so \x1b[7m ":                 false,
	} {
		withPuppet(t, "mine", func(t *testing.T, p *puppet) {
			p.screen, p.snapshot.State, p.snapshot.LastTyped = screen, Unknown, time.Now().Add(-time.Hour)
			if isFree {
				p.expect(t, newMessage(t, "hello"), "", "paste", "key")
			} else {
				p.expect(t, newMessage(t, "hello"), string(HasDraft))
			}
		})
	}
	withPuppet(t, Antigravity, func(t *testing.T, p *puppet) {
		p.screen = "An unfamiliar dialog"
		p.expect(t, newMessage(t, "hello"), "not submitted", "paste")
	})
}

func TestInterruptOnlyWhileWorking(t *testing.T) {
	withPuppet(t, Claude, func(t *testing.T, p *puppet) {
		if err := Interrupt(t.Context(), p); err == nil || p.writes != nil {
			t.Errorf("when idle: %v after %q", err, p.writes)
		}
		p.snapshot.State, p.box, p.deafEnters = Working, "the person's draft", 9
		if err := Interrupt(t.Context(), p); err != nil || len(p.writes) != 1 {
			t.Errorf("with a draft: %v after %q", err, p.writes)
		}
		p.writes, p.snapshot.Agent.Interrupt = nil, cancelKey
		if err := Interrupt(t.Context(), p); err == nil || p.writes != nil {
			t.Errorf("with a draft that the key would erase: %v after %q", err, p.writes)
		}
	})
}

func TestMessageText(t *testing.T) {
	message, err := NewMessage(Sender{"t1", "a\"]\nb"}, "one\r\n\ttwo\x1b[201~\u009b\x7f\x00\xff")
	check(t, err)
	want := `[Message from Clave tab "a'] b" — reply with clave_send_to_session sessionId="t1"]` + "\none\n\ttwo[201~\uFFFD"
	if message.Text() != want {
		t.Errorf("got %q", message.Text())
	}
	if message, _ := NewMessage(Sender{}, "hi"); message.Text() != "[Message from a Clave agent]\nhi" {
		t.Errorf("got %q", message.Text())
	}
	for _, text := range []string{" \x1b\n", strings.Repeat("é", MaxMessageLength+1)} {
		if _, err := NewMessage(Sender{}, text); err == nil {
			t.Errorf("%.20q was accepted", text)
		}
	}
}
