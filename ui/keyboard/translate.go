package keyboard

import (
	"time"
	"unicode"

	"github.com/go-gl/glfw/v3.3/glfw"

	"berth/term"
)

// inputMethodLag is how long an input method may take to hand back a key that it does not want.
const inputMethodLag = 80 * time.Millisecond

// commitLag is how long an input method may take to commit its text after Enter.
const commitLag = 200 * time.Millisecond

// translator holds each system's rules for joining keys to characters. It calls nothing outside itself.
//
// A key that may type waits for its character, which follows in the same poll.
// If none comes, it was a dead key or an input method took it.
type translator struct {
	system  system
	options Options
	handle  func(term.Key) (taken bool)
	// passKey and passChar give Fyne what handle did not take.
	passKey  func(event)
	passChar func(rune)
	// symbol looks a key up in the layout, and returns zero on systems other than X11.
	symbol func(scancode, level int) (symbol rune, dead bool)
	// after calls run on the UI thread once a time has passed.
	after func(wait time.Duration, run func())

	waiting *event
	// mute is set while characters would only repeat a chord that was taken.
	mute bool
	// unanswered counts the keys that have typed nothing since unansweredAt: a composition under way.
	unanswered   int
	unansweredAt time.Time
	// erasing is set from a Backspace in a composition until its next letter. Several keys can
	// make one character, so nothing may be left of it.
	erasing bool
	// doubted is an Enter pressed while erasing. It is the program's unless text follows.
	doubted *event
	// accent is the dead key that began the composition, if one did.
	accent rune
	// down holds the keys that handle or Fyne saw pressed, by scancode.
	down map[int]pressed
	// The state of the keys that tell AltGr from Alt.
	rightAlt, leftCtrl, rightCtrl bool
	// takenSinceModifier is set when Fyne has missed a key since it saw a modifier go down.
	takenSinceModifier bool
}

type pressed struct {
	code  term.KeyCode
	taken bool
}

func (t *translator) key(e event) {
	if e.action != glfw.Release {
		t.sendDoubted()
	}
	e.altGr = t.altGr(e)
	// A release settles nothing by itself, as an input method may still hand the key back.
	if e.action != glfw.Release || t.undecided() || t.accent != 0 && t.waiting != nil && t.waiting.scancode == e.scancode {
		t.settle()
	}
	t.mute = false
	switch named := e.named(t.system); {
	case modifierKeys[e.key] != 0:
		t.modifier(e)
	case e.action == glfw.Release:
		t.release(e)
	case named != 0:
		if !t.composes(e, named) {
			t.mute = t.press(e, term.Key{Code: named, Mods: t.mods(e)})
		}
	case !isTypingKey(e.key) && !isKeypad(e.key):
		t.pass(e, pressed{})
	case t.isChord(e) && !t.mayBeAltGr(e):
		t.chord(e)
	default:
		t.waiting = &e
	}
}

func (t *translator) char(char rune) {
	e, composed := t.waiting, t.unanswered > 0
	t.waiting = nil
	t.endComposition()
	if e == nil {
		if !t.mute {
			t.text(char)
		}
		return
	}
	key, code, mods := term.Key{Text: string(char)}, e.layoutRune(), e.termMods()
	ownText := mods == term.Shift && !composed || unicode.ToLower(char) == code && mods&^term.Shift == 0
	if code != 0 && ownText && !e.altGr {
		key.Code, key.Mods = term.KeyCode(code), mods
	}
	if !t.press(*e, key) {
		t.passChar(char)
	}
}

// undecided reports whether settle must be called if no character follows in this poll.
func (t *translator) undecided() bool { return t.waiting != nil && t.isChord(*t.waiting) }

// settle gives up on the waiting key's character.
func (t *translator) settle() {
	e := t.waiting
	t.waiting = nil
	switch {
	case e == nil:
	case t.isChord(*e):
		t.chord(*e)
	case e.action == glfw.Press && isTypingKey(e.key):
		t.compose(*e)
	}
}

// compose notes a key that typed nothing. X11 drops both a dead key and a key
// that does not combine with it, so those are typed here.
func (t *translator) compose(e event) {
	symbol, dead := t.symbol(e.scancode, e.level())
	if accent := t.accent; accent != 0 && symbol != 0 && !dead {
		t.endComposition()
		t.text(accent)
		t.text(symbol)
		return
	}
	t.accent, t.erasing = 0, false
	if t.unanswered++; t.unanswered == 1 {
		t.unansweredAt = e.at
		if dead {
			t.accent = symbol
		}
	}
}

func (t *translator) endComposition() {
	t.unanswered, t.accent, t.erasing, t.doubted = 0, 0, false, nil
}

func (t *translator) text(char rune) {
	if !t.handle(term.Key{Text: string(char)}) {
		t.passChar(char)
	}
}

// composes reports whether a named key belongs to a composition, such as the
// Enter that accepts it. GLFW hides those keys only on Windows.
func (t *translator) composes(e event, code term.KeyCode) bool {
	composing := t.unanswered > 0 && t.system != windows && !t.isChord(e) && e.at.Sub(t.unansweredAt) >= inputMethodLag
	enter := code == term.KeyEnter || code == term.KeyKeypadEnter
	doubted := composing && enter && t.erasing
	t.erasing = t.erasing || code == term.KeyBackspace
	if t.unanswered--; !composing || t.unanswered == 0 || enter || code == term.KeyEscape {
		t.endComposition()
	}
	if doubted {
		t.doubted = &e
		t.after(commitLag, func() {
			if t.doubted == &e {
				t.sendDoubted()
			}
		})
	}
	return composing
}

// sendDoubted also releases the key, whose own release may have passed.
func (t *translator) sendDoubted() {
	if e := t.doubted; e != nil {
		t.doubted = nil
		t.press(*e, term.Key{Code: e.named(t.system), Mods: t.mods(*e)})
		e.action = glfw.Release
		t.release(*e)
	}
}

// altGr reports whether the right Alt key is choosing a symbol. X11 then reports
// no Alt, and Windows a Ctrl whose key is not down.
func (t *translator) altGr(e event) bool {
	if t.system == windows {
		return t.rightAlt && e.mods&glfw.ModControl != 0 && !t.leftCtrl && !t.rightCtrl
	}
	return t.rightAlt && e.mods&glfw.ModAlt == 0
}

// mayBeAltGr is for Windows, where Ctrl+Alt stands in for AltGr on keys that have such a symbol.
func (t *translator) mayBeAltGr(e event) bool {
	return t.system == windows && t.mods(e)&^term.Shift == term.Ctrl|term.Alt
}

func (t *translator) mods(e event) term.Mods {
	if e.altGr && t.system == windows {
		return e.termMods() &^ (term.Ctrl | term.Alt)
	}
	return e.termMods()
}

// isChord reports whether the modifiers keep a key from typing.
func (t *translator) isChord(e event) bool {
	mods := t.mods(e) &^ term.Shift
	if mods == term.Alt {
		typesSymbols := t.system == macOS && !t.options.OptionAsAlt
		typesCharacterCode := t.system == windows && isKeypad(e.key)
		return !typesSymbols && !typesCharacterCode
	}
	return mods != 0
}

func (t *translator) chord(e event) {
	t.endComposition()
	if code := e.chordRune(); code != 0 {
		t.press(e, term.Key{Code: term.KeyCode(code), Shifted: t.shifted(e, term.KeyCode(code)), Mods: t.mods(e)})
	}
	t.mute = true
}

// shifted returns what a held Shift makes of a key, or zero if the system does not tell.
func (t *translator) shifted(e event, code term.KeyCode) rune {
	const shiftLevel = 1
	switch {
	case e.mods&glfw.ModShift == 0, code > unicode.MaxRune:
		return 0
	case isKeypad(e.key):
		return rune(code)
	}
	symbol, _ := t.symbol(e.scancode, shiftLevel)
	return symbol
}

func (t *translator) press(e event, key term.Key) (taken bool) {
	if e.action == glfw.Repeat {
		key.Action = term.KeyRepeat
	}
	taken = t.handle(key)
	t.pass(e, pressed{key.Code, taken})
	return taken
}

// pass remembers a press for its release, and gives it to Fyne unless it was taken.
func (t *translator) pass(e event, p pressed) {
	if t.down == nil {
		t.down = map[int]pressed{}
	}
	t.down[e.scancode] = p
	if p.taken {
		t.takenSinceModifier = true
	} else {
		t.passKey(e)
	}
}

// release shows Fyne the release of exactly the keys whose press it saw.
func (t *translator) release(e event) {
	was, seen := t.down[e.scancode]
	delete(t.down, e.scancode)
	if was.code != 0 {
		t.handle(term.Key{Code: was.code, Shifted: t.shifted(e, was.code), Mods: t.mods(e), Action: term.KeyRelease})
	}
	if seen && !was.taken {
		t.passKey(e)
	}
}

func (t *translator) modifier(e event) {
	down := e.action != glfw.Release
	switch e.key {
	case glfw.KeyRightAlt:
		t.rightAlt = down
	case glfw.KeyLeftControl:
		t.leftCtrl = down
	case glfw.KeyRightControl:
		t.rightCtrl = down
	}
	if e.action == glfw.Press {
		t.takenSinceModifier = false
	}
	if !down && t.takenSinceModifier && modifierKeys[e.key] == term.Alt {
		// Fyne opens the menu bar when it sees nothing between Alt's press and release.
		repeat := e
		repeat.action = glfw.Repeat
		t.passKey(repeat)
	}
	t.passKey(e)
}
