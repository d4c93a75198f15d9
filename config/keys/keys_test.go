package keys

import (
	"slices"
	"strings"
	"testing"
	"unicode"

	"berth/term"
)

var systems = []OS{Linux, MacOS, Windows}

func chord(t *testing.T, text string) Chord {
	t.Helper()
	parsed, err := ParseChord(text)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func TestParseChord(t *testing.T) {
	for text, want := range map[string]Chord{
		"ctrl+shift+d":     {'d', term.Ctrl | term.Shift},
		"Shift + Ctrl + D": {'d', term.Ctrl | term.Shift},
		"Cmd+Option+Left":  {term.KeyLeft, term.Super | term.Alt},
		"ctrl++":           {'+', term.Ctrl},
		"ctrl+minus":       {'-', term.Ctrl},
		"ctrl+_":           {'_', term.Ctrl},
		"alt+Page_Up":      {term.KeyPageUp, term.Alt},
		"F24":              {term.KeyF24, 0},
		"ctrl+Ж":           {'ж', term.Ctrl},
	} {
		if got := chord(t, text); got != want {
			t.Errorf("%q = %v, want %v", text, got, want)
		}
	}
	for text, want := range map[string]string{
		"": "not a key", "ctrl+": "not a key", "ctrl+shift": "not a key", "f25": "not a key",
		"ctrl-d": "not a key", "ctrl+\x01": "not a key", "crtl+d": `"crtl" is not a modifier`,
	} {
		if _, err := ParseChord(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: error %v, want %q", text, err, want)
		}
	}
}

func FuzzParseChord(f *testing.F) {
	for _, seed := range []string{"ctrl+shift+d", "cmd++", "+", "alt+ space", "F12", "ctrl+İ"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := ParseChord(text)
		if err != nil {
			return
		}
		for _, system := range systems {
			if again := chord(t, parsed.StringOn(system)); again != parsed {
				t.Fatalf("%q is %#v, but written out it reads as %#v", text, parsed, again)
			}
		}
	})
}

func TestLabels(t *testing.T) {
	c := chord(t, "shift+cmd+d")
	got := []string{c.LabelOn(Linux), c.LabelOn(MacOS), c.LabelOn(Windows), c.StringOn(Linux), c.StringOn(MacOS)}
	if want := []string{"Super+Shift+D", "⇧⌘D", "Win+Shift+D", "super+shift+d", "cmd+shift+d"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTypingCannotBeBound(t *testing.T) {
	for text := range strings.FieldsSeq("a shift+a space enter shift+tab backspace escape left delete") {
		if chord(t, text).Bindable() == nil {
			t.Errorf("%s can be bound", text)
		}
	}
	for text := range strings.FieldsSeq("ctrl+a alt+1 f5 shift+insert pageup shift+up") {
		if err := chord(t, text).Bindable(); err != nil {
			t.Error(err)
		}
	}
	if (Chord{Mods: term.Ctrl}).Bindable() == nil {
		t.Error("a modifier alone can be bound")
	}
}

func TestPromisedDefaults(t *testing.T) {
	for _, row := range []struct {
		action Action
		texts  [3]string
	}{
		{SplitRight, [3]string{"ctrl+shift+d", "cmd+d", "ctrl+shift+d"}},
		{SplitDown, [3]string{"ctrl+shift+alt+d", "cmd+shift+d", "ctrl+shift+alt+d"}},
		{ClosePane, [3]string{"ctrl+shift+w", "cmd+w", "ctrl+shift+w"}},
		{FocusLeft, [3]string{"ctrl+alt+left", "cmd+alt+left", "alt+left"}},
		{FontLarger, [3]string{"ctrl+shift+=", "cmd+shift+=", "ctrl+shift++"}},
		{FontSmaller, [3]string{"ctrl+shift+-", "cmd+shift+-", "ctrl+shift+-"}},
		{ZoomIn, [3]string{"ctrl+=", "cmd++", "ctrl+="}},
		{Copy, [3]string{"ctrl+shift+c", "cmd+c", "ctrl+shift+c"}},
		{Paste, [3]string{"ctrl+shift+v", "cmd+v", "ctrl+v"}},
		{Search, [3]string{"ctrl+f", "cmd+f", "ctrl+f"}},
	} {
		for i, system := range systems {
			m, _ := NewMap(system)
			if got, _ := m.Lookup(chord(t, row.texts[i])); got != row.action {
				t.Errorf("%s: %s runs %q, want %s", system, row.texts[i], got, row.action)
			}
		}
	}
}

func neededByPrograms(c Chord) bool {
	isLetter := unicode.IsLetter(rune(c.Code))
	return c.Bindable() != nil || isFunctionKey(c.Code) || isLetter && (c.Mods == term.Ctrl || c.Mods&^term.Shift == term.Alt)
}

func TestDefaultsLeaveOthersTheirKeys(t *testing.T) {
	taken := map[OS]string{
		Linux:   "alt+tab ctrl+alt+t ctrl+alt+delete ctrl+shift+u ctrl+shift+e ctrl+shift+alt+r ctrl+.",
		MacOS:   "cmd+tab cmd+space cmd+h cmd+m cmd+alt+d cmd+shift+3 cmd+shift+4 cmd+shift+q ctrl+left",
		Windows: "alt+tab alt+space ctrl+shift+0 ctrl+shift+escape ctrl+alt+left",
	}
	for _, system := range systems {
		m, conflicts := NewMap(system)
		if len(conflicts) > 0 {
			t.Errorf("%s: defaults conflict: %v", system, conflicts)
		}
		for text := range strings.FieldsSeq(taken[system]) {
			if action, ok := m.Lookup(chord(t, text)); ok {
				t.Errorf("%s: %s takes %s", system, action, text)
			}
		}
		for c, action := range m.actions {
			allowed := action == Search || action == Paste && system == Windows
			if c.scope == Anywhere && neededByPrograms(c.Chord) && !allowed {
				t.Errorf("%s: %s takes %s from programs", system, action, c)
			}
		}
	}
}

func TestBindingsWinAndConflictsAreReported(t *testing.T) {
	split, f9 := chord(t, "ctrl+shift+d"), chord(t, "f9")
	m, conflicts := NewMap(Linux,
		Binding{NewTab, []Chord{split, f9, split}},
		Binding{Palette, []Chord{f9}},
		Binding{Quit, nil},
		Binding{InstallCommand, []Chord{f9}},
	)
	if want := []Conflict{{split, NewTab, SplitRight}, {f9, Palette, NewTab}}; !slices.Equal(conflicts, want) {
		t.Errorf("conflicts %v, want %v", conflicts, want)
	}
	if got := m.Chords(NewTab); !slices.Equal(got, []Chord{split}) {
		t.Errorf("new_tab has %v", got)
	}
	if m.Label(SplitRight) != "" || m.Label(Quit) != "" || m.Label(Palette) != "F9" {
		t.Errorf("labels %q, %q, %q", m.Label(SplitRight), m.Label(Quit), m.Label(Palette))
	}
	if action, ok := m.Lookup(chord(t, "ctrl+shift+t")); ok {
		t.Errorf("a replaced default still runs %s", action)
	}
	if m.IsDefault(Quit) || !m.IsDefault(Copy) {
		t.Error("IsDefault does not follow the bindings")
	}
}

func TestTheTwoSearchesRebindSeparately(t *testing.T) {
	find, f9 := chord(t, "ctrl+f"), chord(t, "f9")
	m, conflicts := NewMap(Linux, Binding{Search, []Chord{f9}})
	inTerminal, _ := m.Lookup(f9)
	inChat, _ := m.LookupIn(InText, find)
	if _, stillBound := m.Lookup(find); len(conflicts) > 0 || inTerminal != Search || inChat != SearchText || stillBound {
		t.Errorf("F9 runs %q, Ctrl+F in a chat %q; conflicts %v", inTerminal, inChat, conflicts)
	}
}

func TestActions(t *testing.T) {
	var tabs []int
	for _, action := range AllActions() {
		if action.Title() == "" || action.Section() == "" {
			t.Errorf("%s lacks a title or section", action)
		}
		if number, ok := TabNumber(action); ok {
			tabs = append(tabs, number)
		}
	}
	if !slices.Equal(tabs, []int{1, 2, 3, 4, 5, 6, 7, 8, 9}) {
		t.Errorf("tab numbers %v", tabs)
	}
	if slices.Contains(ActionsOn(Linux), InstallCommand) || !slices.Contains(ActionsOn(MacOS), InstallCommand) {
		t.Error("install_command is not for macOS alone")
	}
}
