package textview

import (
	"math"
	"strings"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"github.com/clipperhouse/uax29/v2/graphemes"

	"berth/config/keys"
	"berth/term"
	"berth/ui/kit"
)

// nearby is how many bytes around the caret are read to find a grapheme's or a word's end.
const nearby = 512

// Action returns what one of the window's actions does here, or nil.
func (e *Editor) Action(action keys.Action) func() {
	small := e.options.OneLine || e.options.MaxRows > 0
	switch {
	case e.Finding():
	case action == keys.Paste:
		return e.paste
	case action == keys.Copy:
		return e.copy
	case action == keys.ScrollPageUp, action == keys.ScrollPageDown, action == keys.SearchText && small:
		// Shift with Page Up or Down selects.
		return nil
	}
	return e.Rich.Action(action)
}

// Selected returns the selected text.
func (e *Editor) Selected() string { return e.slice(e.selected()) }

func (e *Editor) copy() { setClipboard(e.Selected()) }

func (e *Editor) cut() {
	e.copy()
	e.Insert("")
}

// TappedSecondary implements fyne.SecondaryTappable.
func (e *Editor) TappedSecondary(event *fyne.PointEvent) {
	selected := e.anchor != e.head
	kit.ShowMenu(e.canvas(), event.AbsolutePosition, menuOption("Cut", selected && !e.ReadOnly, e.cut), menuOption("Copy", selected, e.copy),
		menuOption("Paste", !e.ReadOnly, e.paste), menuOption("Select all", true, e.SelectAll))
}

func (e *Editor) paste() {
	if text := fyne.CurrentApp().Clipboard().Content(); text != "" {
		e.Insert(text)
	}
}

// Key edits the text or moves the caret, with the keys that are usual on this system.
func (e *Editor) Key(key term.Key) (taken bool) {
	if e.FindKey(key) {
		return true
	}
	from, to := e.selected()
	switch key = plainKey(key); {
	case IsCommand(key, 'a'):
		e.SelectAll()
	case IsCommand(key, 'c'):
		e.copy()
	case IsCommand(key, 'x'), key.Code == term.KeyDelete && key.Mods == term.Shift && from != to:
		e.cut()
	case IsCommand(key, 'v'):
		e.paste()
	case IsCommand(key, 'z'):
		e.travel(true)
	case key.Code == 'z' && key.Mods == command()|term.Shift, IsCommand(key, 'y') && !onMac:
		e.travel(false)
	case key.Code == term.KeyBackspace, key.Code == term.KeyDelete:
		e.erase(key)
	case onMac && key.Code == 'k' && key.Mods == term.Ctrl:
		e.change(Edit{From: from, To: max(e.lineEdge(to, false), e.after(from, false))}, false)
	case kit.IsEnter(key) && key.Mods&^term.Shift == 0 && !e.options.OneLine:
		line := e.slice(e.lineEdge(from, true), from)
		e.Insert("\n" + line[:len(line)-len(strings.TrimLeft(line, " \t"))])
	case key.Code == term.KeyTab:
		if key.Mods&^term.Shift != 0 || e.options.OneLine || e.options.MaxRows > 0 {
			return false
		}
		e.indent(key.Mods == term.Shift)
	case key.Text != "" && key.Text[0] >= ' ':
		e.change(Edit{from, to, key.Text}, true)
	default:
		return e.move(key)
	}
	return true
}

// plainKey turns the Emacs keys of macOS, and its Cmd+arrows, into the keys that do the same elsewhere.
func plainKey(key term.Key) term.Key {
	shift := key.Mods & term.Shift
	var same map[term.KeyCode]term.Key
	switch {
	case !onMac:
	case key.Mods-shift == term.Ctrl:
		same = map[term.KeyCode]term.Key{
			'a': {Code: term.KeyHome}, 'e': {Code: term.KeyEnd}, 'b': {Code: term.KeyLeft}, 'f': {Code: term.KeyRight},
			'p': {Code: term.KeyUp}, 'n': {Code: term.KeyDown}, 'h': {Code: term.KeyBackspace}, 'd': {Code: term.KeyDelete},
		}
	case key.Mods-shift == term.Super:
		same = map[term.KeyCode]term.Key{
			term.KeyLeft: {Code: term.KeyHome}, term.KeyRight: {Code: term.KeyEnd},
			term.KeyUp: {Code: term.KeyHome, Mods: term.Ctrl}, term.KeyDown: {Code: term.KeyEnd, Mods: term.Ctrl},
		}
	}
	if plain, ok := same[key.Code]; ok {
		plain.Mods |= shift
		return plain
	}
	return key
}

func byWords(mods term.Mods) bool {
	if onMac {
		return mods&^term.Shift == term.Alt
	}
	return mods&^term.Shift == term.Ctrl
}

func (e *Editor) erase(key term.Key) {
	from, to := e.selected()
	switch {
	case from != to:
		e.Insert("")
		return
	case key.Code == term.KeyDelete:
		to = e.after(to, byWords(key.Mods))
	case key.Mods == term.Super:
		from = min(e.lineEdge(from, true), e.before(from, false))
	default:
		from = e.before(from, byWords(key.Mods))
	}
	e.change(Edit{From: from, To: to}, true)
}

// indent types a tab, or moves the selected lines in or out by one.
func (e *Editor) indent(out bool) {
	from, to := e.selected()
	if !out && !strings.Contains(e.slice(from, to), "\n") {
		e.Insert("\t")
		return
	}
	start := e.lineEdge(from, true)
	old := e.slice(start, to)
	var text strings.Builder
	for line := range strings.Lines(old) {
		switch {
		case !out:
			line = "\t" + line
		case line[0] == '\t':
			line = line[1:]
		default:
			line = line[min(tabColumns, len(line)-len(strings.TrimLeft(line, " "))):]
		}
		text.WriteString(line)
	}
	if text.String() == old {
		return
	}
	length := e.end()
	if e.change(Edit{start, to, text.String()}, false); from != to {
		e.place(start, to+e.end()-length)
		e.Refresh()
	}
}

func (e *Editor) move(key term.Key) (taken bool) {
	from, to := e.selected()
	caret, selecting, mods := e.offsetOf(e.head), key.Mods&term.Shift != 0, key.Mods&^term.Shift
	l := e.laidAt(e.head)
	rows := map[term.KeyCode]int{term.KeyUp: -l.rowHeight, term.KeyDown: l.rowHeight, term.KeyPageUp: -e.tall, term.KeyPageDown: e.tall}[key.Code]
	switch {
	case (key.Code == term.KeyLeft || key.Code == term.KeyRight) && mods != 0 && !byWords(mods):
		return false
	case key.Code == term.KeyLeft && (from == to || selecting || mods != 0):
		caret = e.before(caret, mods != 0)
	case key.Code == term.KeyRight && (from == to || selecting || mods != 0):
		caret = e.after(caret, mods != 0)
	case key.Code == term.KeyLeft:
		caret = from
	case key.Code == term.KeyRight:
		caret = to
	case key.Code == term.KeyHome && mods == term.Ctrl:
		caret = 0
	case key.Code == term.KeyEnd && mods == term.Ctrl:
		caret = e.end()
	case mods != 0:
		return false
	case key.Code == term.KeyHome:
		caret += l.rowOf(e.head.offset).from - e.head.offset
	case key.Code == term.KeyEnd:
		caret = e.offsetOf(e.caretAt(math.MaxInt32, e.spotOf(e.head)))
	case rows != 0 && !e.options.OneLine:
		e.moveDown(rows, selecting)
		return true
	default:
		return false
	}
	e.moveTo(caret, selecting)
	return true
}

// moveDown moves the caret by a height, or to that end of the text if there is no row there.
func (e *Editor) moveDown(pixels int, selecting bool) {
	l := e.laidAt(e.head)
	if e.goalOf != e.head {
		e.goal = l.xOf(l.rowOf(e.head.offset), e.head.offset)
	}
	target := e.moved(e.spotOf(e.head), pixels+l.rowHeight/2)
	caret := e.offsetOf(e.caretAt(e.goal, target))
	if target.y < 0 {
		caret = 0
	} else if target.y >= e.laidOut(target.part).height {
		caret = e.end()
	}
	if max(pixels, -pixels) > l.rowHeight {
		e.scrollBy(pixels)
	}
	e.moveTo(caret, selecting)
	e.goalOf = e.head
}

func lastCluster(text string) (length int) {
	for clusters := graphemes.FromString(text[max(0, len(text)-nearby):]); clusters.Next(); {
		length = len(clusters.Value())
	}
	return length
}

// before returns where the grapheme or word before an offset starts.
func (e *Editor) before(offset int, word bool) int {
	text := e.slice(offset-nearby, offset)
	if !word {
		return offset - lastCluster(text)
	}
	rest := strings.TrimRightFunc(text, isOf(blank))
	last, _ := utf8.DecodeLastRuneInString(rest)
	rest = strings.TrimRightFunc(rest, isOf(classOf(last)))
	return e.offsetOf(e.within(e.positionOf(offset - len(text) + len(rest))))
}

// after returns where the grapheme or word after an offset ends.
func (e *Editor) after(offset int, word bool) int {
	text := e.slice(offset, offset+nearby)
	if !word {
		return offset + len(graphemes.FromString(text).First())
	}
	rest := strings.TrimLeftFunc(text, isOf(blank))
	first, _ := utf8.DecodeRuneInString(rest)
	rest = strings.TrimLeftFunc(rest, isOf(classOf(first)))
	return e.offsetOf(e.within(e.positionOf(offset + len(text) - len(rest))))
}

func isOf(c class) func(rune) bool { return func(r rune) bool { return classOf(r) == c } }

// lineEdge returns the start or end of the line that an offset is in.
func (e *Editor) lineEdge(offset int, start bool) int {
	from, to := e.around(e.within(e.positionOf(offset)), byLine)
	if start {
		return e.offsetOf(from)
	}
	return e.offsetOf(to)
}
