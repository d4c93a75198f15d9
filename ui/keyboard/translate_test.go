package keyboard

import (
	"fmt"
	"testing"
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"
	"github.com/google/go-cmp/cmp"

	"berth/term"
)

const (
	x11 system = "linux"

	shift, ctrl, alt, super = glfw.ModShift, glfw.ModControl, glfw.ModAlt, glfw.ModSuper
)

// typist plays GLFW's callbacks to a translator and records both sides.
type typist struct {
	translator
	now     time.Time
	pause   time.Duration
	refuses bool
	keys    []term.Key
	fyne    []string
	// timer is what the translator last asked to have run later.
	timer func()
}

// newTypist has X11's US International layout: a dead tilde, and a slash that does not combine with it.
func newTypist(s system) *typist {
	p := &typist{pause: 150 * time.Millisecond}
	p.translator = translator{
		system: s,
		handle: func(key term.Key) bool {
			p.keys = append(p.keys, key)
			return !p.refuses
		},
		after:    func(_ time.Duration, run func()) { p.timer = run },
		passKey:  func(e event) { p.fyne = append(p.fyne, passed(e.key, e.action)) },
		passChar: func(char rune) { p.fyne = append(p.fyne, string(char)) },
		symbol: func(scancode, level int) (rune, bool) {
			if s == x11 && scancode == int(glfw.KeyGraveAccent) {
				return rune("`~"[level]), true
			}
			if s == x11 {
				return rune(scancode), false
			}
			return 0, false
		},
	}
	return p
}

func passed(key glfw.Key, action glfw.Action) string { return fmt.Sprint(key, ":", action) }

// poll is one key callback, the characters that follow it, and the end of that poll.
func (p *typist) poll(action glfw.Action, key glfw.Key, label string, mods glfw.ModifierKey, chars string) {
	p.now = p.now.Add(p.pause)
	p.key(event{key: key, scancode: int(key), label: label, action: action, mods: mods, at: p.now})
	p.commit(chars)
	if p.undecided() {
		p.settle()
	}
}

func (p *typist) commit(chars string) {
	for _, char := range chars {
		p.char(char)
	}
}

func (p *typist) hold(key glfw.Key) { p.poll(glfw.Press, key, "", 0, "") }

func (p *typist) tap(key glfw.Key, label string, mods glfw.ModifierKey, chars string) {
	p.poll(glfw.Press, key, label, mods, chars)
	p.poll(glfw.Release, key, label, mods, "")
}

// compose types keys that an input method keeps, and erases some of what they made.
func (p *typist) compose(letters string, erased int) {
	for _, letter := range letters {
		p.tap(glfw.Key(letter), string(letter), 0, "")
	}
	for range erased {
		p.tap(glfw.KeyBackspace, "", 0, "")
	}
}

func TestKeys(t *testing.T) {
	type keys = []term.Key
	all := []system{x11, macOS, windows}
	for _, c := range []struct {
		name    string
		systems []system
		play    func(*typist)
		want    keys
	}{
		{"text joins its key", all, func(p *typist) {
			p.hold(glfw.KeyLeftShift)
			p.tap(glfw.KeyY, "z", shift, "Z")
			p.tap(glfw.KeySpace, "", 0, " ")
			p.tap(glfw.KeyA, "a", glfw.ModCapsLock, "A")
		}, keys{{Code: 'z', Text: "Z", Mods: term.Shift}, {Code: ' ', Text: " "}, {Code: 'a', Text: "A"}}},
		{"named keys keep their modifiers", all, func(p *typist) {
			p.tap(glfw.KeyEnter, "", shift, "")
			p.tap(glfw.KeyLeft, "", alt, "")
			p.tap(glfw.KeyF12, "", ctrl|alt, "")
		}, keys{
			{Code: term.KeyEnter, Mods: term.Shift}, {Code: term.KeyLeft, Mods: term.Alt},
			{Code: term.KeyF1 + 11, Mods: term.Ctrl | term.Alt},
		}},
		{"a chord types nothing", all, func(p *typist) {
			p.tap(glfw.KeyA, "a", super, "a")
			p.tap(glfw.KeyT, "t", ctrl|alt, "")
		}, keys{{Code: 'a', Mods: term.Super}, {Code: 't', Mods: term.Ctrl | term.Alt}}},
		{"Cyrillic chords are Latin", all, func(p *typist) {
			p.tap(glfw.KeyC, "с", 0, "с")
			p.tap(glfw.KeyC, "с", ctrl, "")
		}, keys{{Code: 'с', Text: "с"}, {Code: 'c', Mods: term.Ctrl}}},
		{"AZERTY chords follow the letters and reach the digits", all, func(p *typist) {
			p.tap(glfw.KeyQ, "a", ctrl, "")
			p.tap(glfw.Key1, "&", super, "")
			p.tap(glfw.Key8, "_", ctrl, "")
		}, keys{{Code: 'a', Mods: term.Ctrl}, {Code: '1', Mods: term.Super}, {Code: '_', Mods: term.Ctrl}}},
		{"a dead key combines", all, func(p *typist) {
			p.tap(glfw.KeyGraveAccent, "", 0, "")
			p.tap(glfw.KeyO, "o", shift, "Ò")
			p.tap(glfw.KeyEnter, "", 0, "")
		}, keys{{Text: "Ò"}, {Code: term.KeyEnter}}},
		{"a dead key that X11 drops is typed", []system{x11}, func(p *typist) {
			p.tap(glfw.KeyGraveAccent, "", shift, "")
			p.tap(glfw.KeySlash, "/", 0, "")
		}, keys{{Text: "~"}, {Text: "/"}}},
		{"a dead key that the system types is not doubled", all, func(p *typist) {
			p.tap(glfw.KeyGraveAccent, "", shift, "")
			p.tap(glfw.KeySlash, "/", 0, "~/")
		}, keys{{Text: "~"}, {Text: "/"}}},
		{"AltGr", []system{x11}, func(p *typist) {
			p.hold(glfw.KeyRightAlt)
			p.tap(glfw.KeyE, "e", 0, "€")
			p.tap(glfw.KeyQ, "q", shift, "Ω")
		}, keys{{Text: "€"}, {Text: "Ω"}}},
		{"AltGr is not Ctrl+Alt, even on a dead key", []system{windows}, func(p *typist) {
			p.hold(glfw.KeyRightAlt)
			p.tap(glfw.Key8, "8", ctrl|alt, "[")
			p.tap(glfw.Key2, "é", ctrl|alt, "")
		}, keys{{Text: "["}}},
		{"Ctrl+Alt stands in for AltGr", []system{windows}, func(p *typist) {
			p.hold(glfw.KeyLeftControl)
			p.tap(glfw.KeyE, "e", ctrl|alt, "€")
			p.hold(glfw.KeyRightAlt)
			p.tap(glfw.KeyT, "t", ctrl|alt, "")
		}, keys{{Text: "€"}, {Code: 't', Mods: term.Ctrl | term.Alt}}},
		{"Alt and the keypad type a character code", []system{windows}, func(p *typist) {
			p.tap(glfw.KeyKP6, "", alt|glfw.ModNumLock, "")
			p.tap(glfw.KeyKP5, "", alt|glfw.ModNumLock, "")
			p.poll(glfw.Release, glfw.KeyLeftAlt, "", 0, "A")
		}, keys{{Text: "A"}}},
		{"right Alt is Alt where it is not AltGr", []system{x11, windows}, func(p *typist) {
			p.hold(glfw.KeyRightAlt)
			p.tap(glfw.KeyB, "b", alt, "")
		}, keys{{Code: 'b', Mods: term.Alt}}},
		{"Option composes", []system{macOS}, func(p *typist) {
			p.tap(glfw.KeyB, "b", alt, "∫")
			p.tap(glfw.KeyN, "n", alt, "")
			p.tap(glfw.KeySpace, "", 0, "~")
		}, keys{{Text: "∫"}, {Text: "~"}}},
		{"Option as Alt", []system{macOS}, func(p *typist) {
			p.options.OptionAsAlt = true
			p.tap(glfw.KeyB, "b", alt, "∫")
			p.tap(glfw.KeyB, "b", 0, "b")
		}, keys{{Code: 'b', Mods: term.Alt}, {Code: 'b', Text: "b"}}},
		{"the Enter that ends a composition is not sent", []system{x11, macOS}, func(p *typist) {
			p.compose("NEKO", 0)
			p.tap(glfw.KeyDown, "", 0, "")
			p.tap(glfw.KeyEnter, "", 0, "ねこ")
			p.tap(glfw.KeyEnter, "", 0, "")
		}, keys{{Text: "ね"}, {Text: "こ"}, {Code: term.KeyEnter}}},
		{"the Enter after an erased composition is sent", []system{x11, macOS}, func(p *typist) {
			p.compose("NEKO", 2)
			p.tap(glfw.KeyEnter, "", shift, "")
			p.timer()
			p.compose("NEKO", 2)
			p.tap(glfw.KeyEnter, "", 0, "")
			p.tap(glfw.KeyA, "a", 0, "a")
			p.timer()
		}, keys{{Code: term.KeyEnter, Mods: term.Shift}, {Code: term.KeyEnter}, {Code: 'a', Text: "a"}}},
		{"the Enter that ends a partly erased composition is not", []system{x11, macOS}, func(p *typist) {
			p.compose("NEKO", 1)
			p.tap(glfw.KeyEnter, "", 0, "")
			p.commit("ね")
			p.timer()
		}, keys{{Text: "ね"}}},
		{"a slow input method loses no key", []system{x11}, func(p *typist) {
			p.pause = time.Millisecond
			p.tap(glfw.KeyS, "s", 0, "")
			p.commit("s")
			p.tap(glfw.KeyEnter, "", 0, "")
		}, keys{{Code: 's', Text: "s"}, {Code: term.KeyEnter}}},
		{"the keypad follows Num Lock", []system{x11, windows}, func(p *typist) {
			p.tap(glfw.KeyKP1, "", 0, "")
			p.tap(glfw.KeyKP1, "", glfw.ModNumLock, "1")
			p.tap(glfw.KeyKPAdd, "", 0, "+")
		}, keys{{Code: term.KeyEnd}, {Code: '1', Text: "1"}, {Code: '+', Text: "+"}}},
	} {
		for _, s := range c.systems {
			t.Run(c.name+"/"+string(s), func(t *testing.T) {
				p := newTypist(s)
				c.play(p)
				var presses keys
				for _, key := range p.keys {
					if key.Action != term.KeyRelease {
						presses = append(presses, key)
					}
				}
				if diff := cmp.Diff(c.want, presses); diff != "" {
					t.Error(diff)
				}
			})
		}
	}
}

func TestTakenKeyRepeatsAndReleasesUnseenByFyne(t *testing.T) {
	p := newTypist(x11)
	p.poll(glfw.Press, glfw.KeyA, "a", 0, "a")
	p.poll(glfw.Repeat, glfw.KeyA, "a", 0, "a")
	p.poll(glfw.Release, glfw.KeyA, "a", 0, "")
	want := []term.Key{{Code: 'a', Text: "a"}, {Code: 'a', Text: "a", Action: term.KeyRepeat}, {Code: 'a', Action: term.KeyRelease}}
	if diff := cmp.Diff(want, p.keys); diff != "" || p.fyne != nil {
		t.Errorf("Fyne saw %q; keys: %s", p.fyne, diff)
	}
}

func TestShiftedChordsCarryTheLayoutsSymbol(t *testing.T) {
	p := newTypist(x11)
	p.symbol = func(_, level int) (rune, bool) { return rune("<>"[level]), false }
	p.tap(glfw.KeyWorld1, "<", alt|shift, "")
	p.poll(glfw.Press, glfw.KeyWorld1, "<", alt, "")
	p.poll(glfw.Press, glfw.KeyKP1, "", alt|shift|glfw.ModNumLock, "")
	p.poll(glfw.Release, glfw.KeyKP1, "", 0, "")
	p.tap(glfw.KeyTab, "", shift, "")
	want := []term.Key{
		{Code: '<', Shifted: '>', Mods: term.Alt | term.Shift},
		{Code: '<', Shifted: '>', Mods: term.Alt | term.Shift, Action: term.KeyRelease},
		{Code: '<', Mods: term.Alt},
		{Code: '1', Shifted: '1', Mods: term.Alt | term.Shift},
		{Code: '1', Action: term.KeyRelease},
		{Code: term.KeyTab, Mods: term.Shift},
		{Code: term.KeyTab, Mods: term.Shift, Action: term.KeyRelease},
	}
	if diff := cmp.Diff(want, p.keys); diff != "" {
		t.Error(diff)
	}
}

func TestRefusedKeyReachesFyneInOrder(t *testing.T) {
	p := newTypist(x11)
	p.refuses = true
	p.tap(glfw.KeyA, "a", 0, "a")
	if diff := cmp.Diff([]string{passed(glfw.KeyA, glfw.Press), "a", passed(glfw.KeyA, glfw.Release)}, p.fyne); diff != "" {
		t.Error(diff)
	}
}

func TestTakenAltChordDoesNotLookLikeALoneAlt(t *testing.T) {
	p := newTypist(x11)
	p.hold(glfw.KeyLeftAlt)
	p.tap(glfw.KeyB, "b", alt, "")
	p.poll(glfw.Release, glfw.KeyLeftAlt, "", alt, "")
	want := []string{passed(glfw.KeyLeftAlt, glfw.Press), passed(glfw.KeyLeftAlt, glfw.Repeat), passed(glfw.KeyLeftAlt, glfw.Release)}
	if diff := cmp.Diff(want, p.fyne); diff != "" {
		t.Error(diff)
	}
}

func TestOnlyTheLatestWatcherHearsOfModifiers(t *testing.T) {
	var first, second []term.Mods
	stopFirst := WatchMods(func(mods term.Mods) { first = append(first, mods) })
	stopSecond := WatchMods(func(mods term.Mods) { second = append(second, mods) })
	stopFirst()
	setHeld(event{key: glfw.KeyLeftControl, action: glfw.Press}.modsAfter())
	stopSecond()
	setHeld(event{key: glfw.KeyLeftControl, action: glfw.Release, mods: ctrl}.modsAfter())
	if len(first) != 1 || !cmp.Equal(second, []term.Mods{0, term.Ctrl}) || held != 0 {
		t.Errorf("first heard %v, second %v, and %v is held", first, second, held)
	}
}
