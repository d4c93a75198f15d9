package textview

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"
	"pgregory.net/rapid"

	"berth/config/keys"
)

// fixed is a part with given blocks.
type fixed struct{ blocks []*Block }

func (f *fixed) Len() int         { return 0 }
func (f *fixed) Blocks() []*Block { return f.blocks }

func part(blocks ...*Block) []Part { return []Part{&fixed{blocks}} }

func newRich(t testing.TB, parts []Part) *Rich {
	test.NewTempApp(t)
	r := NewRich()
	r.Resize(fyne.NewSize(300, 200))
	r.SetParts(parts)
	return r
}

func numberedLines(from, to int) string {
	var text strings.Builder
	for i := from; i < to; i++ {
		fmt.Fprintln(&text, "line", i)
	}
	return text.String()
}

func (r *Rich) bytesLaidOut() (bytes int) {
	for _, e := range r.entries {
		if e.laid != nil {
			bytes += e.part.Len()
		}
	}
	return bytes
}

// rowsInSight returns their text, and where each starts.
func (r *Rich) rowsInSight() (texts []string, starts []image.Point) {
	for _, s := range r.inSight() {
		for _, row := range s.rows {
			if at := s.origin().Add(image.Pt(row.x, row.y)); at.Y+s.rowHeight > 0 && at.Y < r.tall {
				texts, starts = append(texts, s.Text[row.from:row.to]), append(starts, at)
			}
		}
	}
	return texts, starts
}

func (r *Rich) shows(row string) bool {
	rows, _ := r.rowsInSight()
	return slices.Contains(rows, row)
}

// at returns a point just inside where a word starts.
func (r *Rich) at(t *testing.T, word string) fyne.PointEvent {
	t.Helper()
	for _, s := range r.inSight() {
		if offset := strings.Index(s.Text, word); offset >= 0 {
			row := s.rowOf(offset)
			return fyne.PointEvent{Position: fyne.NewPos(float32(s.origin().X+s.xOf(row, offset)+1), float32(s.origin().Y+row.y+5))}
		}
	}
	t.Fatalf("%q is not in sight", word)
	return fyne.PointEvent{}
}

func (r *Rich) click(at fyne.PointEvent) {
	event := &desktop.MouseEvent{PointEvent: at, Button: desktop.MouseButtonPrimary}
	r.MouseDown(event)
	r.MouseUp(event)
}

func TestPiecesAreTheWholeTextAndBounded(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var text, joined string
		for range 4 {
			text += strings.Repeat(rapid.SampledFrom([]string{"x", "\n", "a b", "日", "\r\n", "\x80", "e\u0301"}).Draw(t, "unit"), rapid.IntRange(0, 40_000).Draw(t, "times"))
		}
		for at, piece := range Pieces(text) {
			if at != len(joined) || len(piece) > LongestPiece || piece == "" && text != "" || runeStart(text, at) != at {
				t.Fatalf("a piece of %d bytes at %d", len(piece), at)
			}
			joined += piece
		}
		if joined != text {
			t.Fatal("the pieces differ from the text")
		}
	})
}

func TestWrappingDropsNothingAndFits(t *testing.T) {
	test.NewTempApp(t)
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{"a", "word", " ", "\t", "\n", "日本", "-", "\x1b", "e\u0301", "🎉"}), 0, 150).Draw(t, "text"), "")
		m := measures{scale: 1.5, zoom: 1, width: rapid.IntRange(100, 500).Draw(t, "width")}
		all, _ := m.layOut([]*Block{{Text: text, Monospace: rapid.Bool().Draw(t, "monospace")}})
		var joined string
		for _, row := range all[0].rows {
			if joined += text[row.from:row.to]; !row.soft {
				joined += "\n"
			}
			if width := all[0].widthOf(row.from, row.from+len(strings.TrimSuffix(text[row.from:row.to], " "))); width > float32(m.width) {
				t.Fatalf("%q is %v wide", text[row.from:row.to], width)
			}
		}
		if joined != text+"\n" {
			t.Fatalf("the rows are %q", joined)
		}
	})
}

func TestOnlyWhatIsInSightIsLaidOut(t *testing.T) {
	r := newRich(t, Source("a.txt", numberedLines(1, 200_001)))
	r.ScrollToFraction(0.5)
	if b := r.inSight()[0]; b.FirstLine < 90_000 || b.FirstLine > 110_000 || !strings.HasPrefix(b.Text, fmt.Sprintln("line", b.FirstLine)) {
		t.Errorf("halfway, line %d is %.12q", b.FirstLine, b.Text)
	}
	if press(r.Key, "end"); !r.shows("line 200000") || r.Fraction() != 1 || r.bytesLaidOut() > LongestPiece {
		t.Errorf("at %v, having laid out %d bytes", r.Fraction(), r.bytesLaidOut())
	}
}

func TestFollowingStopsWhileScrolledAway(t *testing.T) {
	r := newRich(t, nil)
	r.Follow()
	if r.SetParts(Plain(numberedLines(0, 1000))); !r.shows("line 999") {
		t.Error("the end is not in sight")
	}
	press(r.Key, "pgup")
	before, _ := r.rowsInSight()
	r.SetParts(Plain(numberedLines(0, 1100)))
	r.Splice(0, 0, Plain(numberedLines(-500, 0)))
	r.Resize(fyne.NewSize(250, 200))
	if after, _ := r.rowsInSight(); after[0] != before[0] {
		t.Errorf("the top moved from %q to %q", before[0], after[0])
	}
	press(r.Key, "end")
	if r.Splice(r.Parts(), r.Parts(), Plain("more")); !r.shows("more") {
		t.Error("it does not follow again")
	}
}

func TestMouseSelection(t *testing.T) {
	r := newRich(t, part(&Block{Text: "alpha beta_two gamma\nnext"}, &Block{Text: "item", Marker: "1.", Indent: 20, Above: Gap}))
	for _, want := range []string{"", "beta_two", "alpha beta_two gamma"} {
		if r.click(r.at(t, "two")); r.Selected() != want {
			t.Errorf("selected %q, want %q", r.Selected(), want)
		}
	}
	r.MouseDown(&desktop.MouseEvent{PointEvent: r.at(t, "em"), Button: desktop.MouseButtonPrimary})
	r.Dragged(&fyne.DragEvent{PointEvent: r.at(t, "gamma")})
	if r.Action(keys.Copy)(); fyne.CurrentApp().Clipboard().Content() != "gamma\nnext\n\n1. it" {
		t.Errorf("copied %q", fyne.CurrentApp().Clipboard().Content())
	}
}

func TestOnlyWebAndMailLinksOpen(t *testing.T) {
	b := &Block{}
	for word, address := range map[string]string{"web": "HTTPS://a.test", "mail": "mailto:a@a.test", "file": "file:///bin/sh", "script": "javascript:x", "bare": "a.md"} {
		b.Add(word, Style{Link: address}).Add("\n", Style{})
	}
	r := newRich(t, part(b))
	var opened []string
	r.OnLink = func(address string) { opened = append(opened, address) }
	for _, word := range []string{"web", "mail", "file", "script", "bare"} {
		r.click(r.at(t, word))
	}
	if want := []string{"HTTPS://a.test", "mailto:a@a.test"}; !slices.Equal(opened, want) {
		t.Errorf("opened %q", opened)
	}
}

func TestCopyButtonCopiesAllOfALongBlock(t *testing.T) {
	code := numberedLines(0, 3000) + strings.Repeat("x", 3*LongestPiece)
	r := newRich(t, slices.Concat(Code("", "before"), Code("go", code+"\n"), Code("", "after")))
	r.ScrollToFraction(0.3)
	corner := r.mouse.buttons[0].area.Min
	if r.click(fyne.PointEvent{Position: fyne.NewPos(float32(corner.X+3), float32(corner.Y+3))}); fyne.CurrentApp().Clipboard().Content() != code {
		t.Errorf("copied %d bytes of %d", len(fyne.CurrentApp().Clipboard().Content()), len(code))
	}
}

func TestFind(t *testing.T) {
	r := newRich(t, Plain("Émile\n"+numberedLines(0, 2000)+"émile and ÉMILE"))
	r.Action(keys.SearchText)()
	for _, step := range [][3]string{{"émi", "Émi", "1 of 3"}, {"enter", "émi", "2 of 3"}, {"enter enter", "Émi", "1 of 3"}, {"shift+enter", "ÉMI", "3 of 3"}, {"z", "", "No matches"}} {
		if press(r.Key, step[0]); r.Selected() != step[1] || r.find.status.Text != step[2] {
			t.Errorf("after %s: %q, %s", step[0], r.Selected(), r.find.status.Text)
		}
		if step[1] == "Émi" && r.find.covers(r.pixel(r.at(t, "mile").Position)) {
			t.Errorf("after %s the bar covers the match", step[0])
		}
	}
	if !r.shows("émile and ÉMILE") {
		t.Error("the last match was not brought into sight")
	}
	if r.Resize(fyne.NewSize(170, 200)); r.find.field.Size().Width < 60 {
		t.Errorf("a narrow bar leaves %v for typing", r.find.field.Size().Width)
	}
}

func TestTableColumnsShareTheWidth(t *testing.T) {
	table := &Table{Align: []float32{0, 0}}
	r := newRich(t, part(&Block{Text: "id\t" + strings.Repeat("long ", 20), Table: table}, &Block{Text: "7\tshort", Table: table}))
	rows, starts := r.rowsInSight()
	if last := len(rows) - 1; rows[0] != "id" || len(rows) < 5 || starts[1].X != starts[last].X || starts[1].Y != starts[0].Y {
		t.Errorf("%q at %v", rows, starts)
	}
	r.click(r.at(t, "short"))
	if r.click(r.at(t, "short")); r.Selected() != "short" {
		t.Errorf("selected %q", r.Selected())
	}
}

func TestScrollingKeepsTheTexturesOfRowsInSight(t *testing.T) {
	r := newRich(t, Plain(numberedLines(0, 1000)))
	before := r.page.strips
	var first *strip
	for _, same := range before {
		if same[0].marks[len(same[0].marks)-1].text == "5" {
			first = same[0]
		}
	}
	y := first.raster.Position().Y
	if r.scrollBy(proseRow); first.marks[len(first.marks)-1].text != "5" || int(y-first.raster.Position().Y+0.5) != proseRow {
		t.Errorf("its strip moved from %v to %v", y, first.raster.Position().Y)
	}
}
