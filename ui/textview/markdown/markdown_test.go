package markdown

import (
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"
	"pgregory.net/rapid"

	"berth/ui/textview"
)

// outline writes each block on a line, with its styles as tags.
func outline(parts []textview.Part) (lines []string) {
	for _, part := range parts {
		for _, b := range part.Blocks() {
			line, at := strings.Repeat(">", len(b.Quotes))+strings.Repeat("#", b.Heading)+b.Marker, 0
			for prefix, applies := range map[string]bool{"code:": b.Panel.Copies, "row:": b.Table != nil, "---": b.Rule, "picture(" + filepath.ToSlash(b.Picture) + ")": b.Picture != ""} {
				if applies {
					line += prefix
				}
			}
			for _, run := range b.Runs {
				text := b.Text[at:run.End]
				for i, applies := range []bool{run.Code, run.Bold, run.Italic, run.Strike, run.Link != ""} {
					if applies {
						text = []string{"c", "b", "i", "s", run.Link}[i] + "{" + text + "}"
					}
				}
				line, at = line+text, run.End
			}
			lines = append(lines, line+b.Text[at:])
		}
	}
	return lines
}

func TestBlocks(t *testing.T) {
	for source, want := range map[string]string{
		"## A *b*\nc **d** ~~e~~ `f&amp;`\ng":                     "##A i{b}|c b{d} s{e} c{f&amp;} g",
		"\ufeff# A\r\n\r\nb\r\nc  \r\nd":                          "#A|b c\nd",
		`\*a\* &lt; &#35; \&amp; Vec<T><br>x`:                     "*a* < # &amp; Vec<T>\nx",
		"3. a\n3. b\n   - c\n\n- [x] d\n- [ ] e\n-":               "3.a|4.b|–c|[x]d|[ ]e|•",
		"> a\n>> b\n\n***":                                        ">a|>>b|---",
		"a\n```go\nb\n\n# c\n```\nd":                              "a|code:b\n\n# c|d",
		"````\n```\n````\n~~~\nopen":                              "code:```|code:open",
		"- a\n  ```\n  b\n  ```":                                  "•a|code:b",
		"a|b\n-|-\n1\\|2|`x`\n3":                                  "row:b{a}\tb{b}|row:1|2\tc{x}|row:3\t",
		"[a](http://x.test) www.y.test z@z.test":                  "http://x.test{a} http://www.y.test{www.y.test} mailto:z@z.test{z@z.test}",
		"---\ntitle: x\n---\nbody":                                "code:title: x|body",
		"a ![b](pic%20one.png) c":                                 "a |picture(/dir/pic one.png)pic%20one.png{Image: b}|c",
		"![a](https://x.test/?secret) ![b](//host/share/pic.png)": "https://x.test/?secret{Image: a} //host/share/pic.png{Image: b}",
		`![a](%5C%5Chost%5Cshare) ![b](file:////host/share)`:      "%5C%5Chost%5Cshare{Image: a} file:////host/share{Image: b}",
	} {
		if got := strings.Join(outline(Parts(source, "/dir")), "|"); got != want {
			t.Errorf("%q:\n got %q\nwant %q", source, got, want)
		}
	}
}

func TestNoImageIsLoadedWithoutAFolder(t *testing.T) {
	if got := outline(Message("![a](/etc/a.png)\nb", "")); !slices.Equal(got, []string{"/etc/a.png{Image: a}\nb"}) {
		t.Errorf("%q", got)
	}
}

func TestCuttingChangesNothing(t *testing.T) {
	var text strings.Builder
	for i := range 100 {
		fmt.Fprintf(&text, "# Title %d\n\nSee [it][Far  away] and\n[near].\n\n1. one\n\n1. two\n\n   more\n\n> quote\n\n```sh\nls\n\ncd\n```\n\n    indented\n\n[near]: http://near.test\n\n", i)
	}
	text.WriteString("a|b\n-|-\n" + strings.Repeat("one|two\n", 3000) + "\n[far away]: http://far.test 'title'\n")
	parts := Parts(text.String(), "")
	if got, want := outline(parts), outline([]textview.Part{section{text: text.String()}}); len(parts) < 100 || !slices.Equal(got, want) {
		t.Errorf("%d parts give %d blocks, and the whole %d; they start %q", len(parts), len(got), len(want), got[:12])
	}
}

func TestHugeTextsAreCutSmall(t *testing.T) {
	for _, c := range [][2]string{{"", "word "}, {"", "a line\n"}, {"```\n", "code\n"}, {"", "- item\n"}, {"- a\n", "  - item\n"}, {"", "> q\n"}, {" ```\n", "code\n"}} {
		for _, part := range Parts(c[0]+strings.Repeat(c[1], 1<<20/len(c[1])), "") {
			if part.Len() > textview.LongestPiece {
				t.Fatalf("%q has a part of %d bytes", c, part.Len())
			}
		}
	}
}

func TestEndlessNestingIsShownAsItIs(t *testing.T) {
	for _, unit := range []string{">", "- ", "> 1. "} {
		text := strings.Repeat(unit, 4000) + "x"
		if got := outline(Parts(text, "")); !slices.Equal(got, []string{text}) {
			t.Errorf("%q gives %d blocks", unit, len(got))
		}
	}
}

func TestAppendingKeepsEarlierParts(t *testing.T) {
	text := strings.Repeat("A paragraph of an answer.\n\n```go\nx := 1\n```\n\n", 50) + "The end"
	before, after := Message(text, ""), Message(text+" goes on", "")
	if last := len(before) - 1; !slices.Equal(before[:last], after[:last]) || before[last] == after[last] {
		t.Error("more than the last part has changed")
	}
}

func TestAnyMarkupCanBeShownAndSelected(t *testing.T) {
	test.NewTempApp(t)
	_ = flag.Set("rapid.seed", "1")
	scraps := []string{
		"\n", "\n\n", "\r\n", " ", "  ", "\t", "a", "日本", "\xff", "e\u0301", "# ", "- ", "1. ", "[x] ", "> ", "```", "~~", "**", "`", "|", "a|b\n-|-\n",
		"---", "[a]", ": b", "(c)", "![", "]", "<br>", "<p>", "&#0;", "\\", "http://a.test",
	}
	text := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(scraps), 0, 60), func(scraps []string) string { return strings.Join(scraps, "") })
	rapid.Check(t, func(t *rapid.T) {
		view := textview.NewRich()
		point := func() fyne.PointEvent {
			return fyne.PointEvent{Position: fyne.NewPos(rapid.Float32Range(-20, 220).Draw(t, "x"), rapid.Float32Range(-20, 220).Draw(t, "y"))}
		}
		for range 4 {
			parts := Message(text.Draw(t, "text"), "")
			view.SetParts(parts)
			view.Selected()
			view.Resize(fyne.NewSize(rapid.Float32Range(0, 200).Draw(t, "width"), 200))
			view.Dragged(&fyne.DragEvent{PointEvent: point()})
			view.SelectAll()
			all := view.Selected()
			for _, part := range parts {
				for _, b := range part.Blocks() {
					if !strings.Contains(all, b.Text) {
						t.Fatalf("%q is not in %q", b.Text, all)
					}
				}
			}
			for range rapid.IntRange(1, 3).Draw(t, "clicks") {
				view.MouseDown(&desktop.MouseEvent{PointEvent: point(), Button: desktop.MouseButtonPrimary})
			}
		}
	})
}

func FuzzParts(f *testing.F) {
	for _, seed := range []string{"# a\n- [x] b\n  ```\n> c", "a|b\n-|-\n![x](y)|<br>", "---\na: b\n---\n[a]: b\n[a]", "```\r\n\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, part := range Parts(text, "/dir") {
			for _, b := range part.Blocks() {
				if !slices.IsSortedFunc(b.Runs, func(a, b textview.Run) int { return a.End - b.End }) || len(b.Runs) > 0 && b.Runs[len(b.Runs)-1].End > len(b.Text) {
					t.Errorf("%q has the runs %v", b.Text, b.Runs)
				}
			}
		}
	})
}
