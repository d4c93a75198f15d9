package textview

import (
	"flag"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"pgregory.net/rapid"

	"berth/config/keys"
	"berth/term"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "40")
	os.Exit(m.Run())
}

func newEditor(t testing.TB, options EditorOptions, text string) *Editor {
	test.NewTempApp(t)
	mac := onMac
	t.Cleanup(func() { onMac = mac })
	onMac = false
	e := NewEditor(options)
	e.Resize(fyne.NewSize(300, 200))
	e.SetText(text)
	return e
}

var keyNames = map[string]term.KeyCode{
	"left": term.KeyLeft, "right": term.KeyRight, "up": term.KeyUp, "down": term.KeyDown, "home": term.KeyHome, "end": term.KeyEnd,
	"enter": term.KeyEnter, "tab": term.KeyTab, "back": term.KeyBackspace, "del": term.KeyDelete, "esc": term.KeyEscape,
	"pgdn": term.KeyPageDown, "pgup": term.KeyPageUp,
}

// press takes words such as ctrl+shift+left. Any other word is typed.
func press(key func(term.Key) bool, words string) {
	for word := range strings.FieldsSeq(words) {
		var mods term.Mods
		names := strings.Split(word, "+")
		for _, name := range names[:len(names)-1] {
			mods |= map[string]term.Mods{"ctrl": term.Ctrl, "shift": term.Shift, "alt": term.Alt, "cmd": term.Super}[name]
		}
		name := names[len(names)-1]
		switch code, named := keyNames[name]; {
		case named:
			key(term.Key{Code: code, Mods: mods})
		case mods != 0:
			key(term.Key{Code: term.KeyCode(name[0]), Mods: mods})
		default:
			for _, r := range name {
				key(term.Key{Text: string(r)})
			}
		}
	}
}

// marked shows the caret as | and a selection in brackets.
func (e *Editor) marked() string {
	from, to := e.selected()
	if from == to {
		return e.bom + e.slice(0, from) + "|" + e.slice(to, e.end())
	}
	return e.bom + e.slice(0, from) + "[" + e.slice(from, to) + "]" + e.slice(to, e.end())
}

func TestEditorKeys(t *testing.T) {
	for _, c := range []struct {
		text, keys, want string
		mac              bool
	}{
		{text: "one two", keys: "ctrl+right shift+end", want: "one[ two]"},
		{text: "one two", keys: "end ctrl+back x", want: "one x|"},
		{text: "one two", keys: "ctrl+del", want: "| two"},
		{text: "a👩‍👩‍👧e\u0301", keys: "end back back", want: "a|"},
		{text: "🇩🇪🇫🇷", keys: "right", want: "🇩🇪|🇫🇷"},
		{text: "a\r\nb", keys: "end enter x right del", want: "a\r\nx\r\n|"},
		{text: "a\r\nb", keys: "down back", want: "a|b"},
		{text: "\ufeffa", keys: "back x", want: "\ufeffx|a"},
		{text: "  a", keys: "end enter b", want: "  a\n  b|"},
		{text: "long line\na\nlong line", keys: "end down down", want: "long line\na\nlong line|"},
		{text: "a\nb", keys: "down down shift+up shift+up", want: "[a\nb]"},
		{text: "a\n    b\nc", keys: "shift+down shift+end tab shift+tab shift+tab", want: "[a\nb]\nc"},
		{text: "ab", keys: "ctrl+a ctrl+x ctrl+v ctrl+v", want: "abab|"},
		{text: "", keys: "abc enter de ctrl+z", want: "abc\n|"},
		{text: "", keys: "abc enter de ctrl+z ctrl+z ctrl+z ctrl+y", want: "abc|"},
		{text: "abcd", keys: "end back back ctrl+z", want: "abcd|"},
		{text: "loaded", keys: "ctrl+z", want: "|loaded"},
		{text: "one two", keys: "cmd+right alt+shift+left", want: "one [two]", mac: true},
		{text: "one\ntwo", keys: "cmd+down cmd+back ctrl+p ctrl+f ctrl+k", want: "o|\n", mac: true},
		{text: "one", keys: "cmd+a x cmd+z cmd+shift+z", want: "x|", mac: true},
	} {
		e := newEditor(t, EditorOptions{}, c.text)
		onMac = c.mac
		if press(e.Key, c.keys); e.marked() != c.want {
			t.Errorf("%q after %s: %q, want %q", c.text, c.keys, e.marked(), c.want)
		}
	}
}

func TestEditsRebuildTheTextAndUndoRestoresIt(t *testing.T) {
	newEditor(t, EditorOptions{}, "")
	text := rapid.Custom(func(t *rapid.T) (text string) {
		for range rapid.IntRange(0, 3).Draw(t, "stretches") {
			text += strings.Repeat(rapid.SampledFrom([]string{"a", "word ", "\n", "line\r\n", "日本", "e\u0301", "\t", "\xff"}).Draw(t, "unit"),
				rapid.SampledFrom([]int{1, 7, 900, 9000}).Draw(t, "times"))
		}
		return text
	})
	rapid.Check(t, func(t *rapid.T) {
		e, first := NewEditor(EditorOptions{Monospace: true}), text.Draw(t, "first")
		e.Resize(fyne.NewSize(300, 80))
		e.SetText(first)
		copied := first
		e.OnEdit = func(edit Edit) { copied = copied[:edit.From] + edit.Text + copied[edit.To:] }
		for range 25 {
			switch rapid.IntRange(0, 5).Draw(t, "step") {
			case 0:
				e.Insert(text.Draw(t, "pasted"))
			case 1:
				e.moveTo(rapid.IntRange(0, e.end()).Draw(t, "offset"), rapid.Bool().Draw(t, "selecting"))
			default:
				press(e.Key, rapid.SampledFrom(strings.Fields("x é enter back del tab left right up down shift+down shift+pgup pgdn home end ctrl+back ctrl+right ctrl+end ctrl+z ctrl+y")).Draw(t, "key"))
			}
			if e.Text() != copied {
				t.Fatalf("the edits give %d bytes, and the editor has %d", len(copied), e.Len())
			}
		}
		for len(e.history.undo) > 0 {
			e.travel(true)
		}
		if e.Text() != first {
			t.Fatal("undoing everything does not give the first text")
		}
	})
}

func TestSetTextKeepsTheCaretAndTheView(t *testing.T) {
	lines := strings.Repeat("some line\n", 3000)
	e := newEditor(t, EditorOptions{}, lines+"here"+lines)
	e.OnEdit = func(Edit) { t.Error("SetText was reported as an edit") }
	e.moveTo(len(lines)+2, false)
	before := e.offsetOf(e.positionAt(0, e.top))
	e.SetText("new\nlines\n" + lines + "here" + lines)
	if caret, _ := e.selected(); e.slice(caret-2, caret+2) != "here" || e.offsetOf(e.positionAt(0, e.top)) != before+10 {
		t.Errorf("the caret is in %q, and the view moved from %d to %d", e.slice(caret-2, caret+2), before, e.offsetOf(e.positionAt(0, e.top)))
	}
}

func TestDifferenceIsOfWholeCharacters(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.SampledFrom([]rune("aéè日旦ǩ")))
		before, after := text.Draw(t, "before"), text.Draw(t, "after")
		if edit := difference(before, after); before[:edit.From]+edit.Text+before[edit.To:] != after || !utf8.ValidString(edit.Text) || !utf8.ValidString(before[edit.From:edit.To]) {
			t.Fatalf("%+v", edit)
		}
	})
}

func TestTypingInAHugeTextLaysOutLittle(t *testing.T) {
	for _, unit := range []string{"x", "word ", "\n", "a line\n", "日"} {
		e := newEditor(t, EditorOptions{}, strings.Repeat(unit, 2<<20/len(unit)))
		e.moveTo(e.end()/2, false)
		var edit Edit
		e.OnEdit = func(made Edit) { edit = made }
		press(e.Key, "q")
		if laid := e.bytesLaidOut(); laid > 4*LongestPiece || edit.Text != "q" || edit.From != edit.To {
			t.Errorf("%q: laid out %d bytes for %+v", unit, laid, edit)
		}
	}
}

func TestComposerGrowsToItsLimit(t *testing.T) {
	e := newEditor(t, EditorOptions{MaxRows: 3}, "")
	var heights []float32
	e.OnResized = func() { heights = append(heights, e.MinSize().Height) }
	if press(e.Key, "a enter b enter c enter d"); len(heights) != 2 || heights[1] != 3*proseRow+8 {
		t.Errorf("asked for %v", heights)
	}
}

func TestFieldStaysOneLine(t *testing.T) {
	e := newEditor(t, EditorOptions{OneLine: true}, "")
	e.Insert(strings.Repeat("wide ", 40) + "a\r\nb\n")
	if e.Key(term.Key{Code: term.KeyEnter}) || !strings.HasSuffix(e.Text(), " a b") || len(e.laidOut(0).laid[0].rows) != 1 || e.sideways == 0 {
		t.Errorf("%q, scrolled by %d", e.Text(), e.sideways)
	}
	e.SetActive(true)
	wide := e.sideways
	if e.Resize(fyne.NewSize(200, 200)); e.sideways != wide+100 {
		t.Errorf("100 narrower, it scrolled by %d", e.sideways-wide)
	}
}

func TestARestingFieldMarksWhereItsTextGoesOn(t *testing.T) {
	e := newEditor(t, EditorOptions{OneLine: true}, strings.Repeat("wide", 40))
	expect := func(want string) {
		t.Helper()
		var ends string
		for _, strips := range e.page.strips {
			for _, end := range []mark{strips[0].marks[0], strips[0].marks[len(strips[0].marks)-1]} {
				ends += end.text
			}
		}
		if ends != want {
			t.Errorf("its ends are %q, want %q", ends, want)
		}
	}
	expect("w…")
	e.MoveToEnd()
	expect("…e")
	e.SetText("wide")
	expect("we")
}

func TestEditorLimits(t *testing.T) {
	e := newEditor(t, EditorOptions{}, "abc")
	refused := 0
	e.MaxBytes, e.OnTooLong = 4, func() { refused++ }
	press(e.Key, "xy")
	e.ReadOnly = true
	if press(e.Key, "back ctrl+z"); e.Text() != "xabc" || refused != 1 {
		t.Errorf("%q after %d refusals", e.Text(), refused)
	}
}

func TestKeysOfTheFindBarDoNotEdit(t *testing.T) {
	e := newEditor(t, EditorOptions{}, "one two one")
	e.Action(keys.SearchText)()
	if press(e.Key, "ONE enter tab esc x"); e.marked() != "one two x|" {
		t.Error(e.marked())
	}
}
