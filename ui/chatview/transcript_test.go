package chatview

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"berth/agents/chat"
	"berth/config/keys"
	"berth/protocol"
	"berth/term"
	"berth/workspace/git"
)

// conversation is a transcript and the items of its host.
type conversation struct {
	*transcript
	items []chat.Item
	asked []protocol.ChatRange
}

func answers(from, to int) (items []chat.Item) {
	for i := from; i < to; i++ {
		items = append(items, chat.Item{Kind: chat.Answer, Text: fmt.Sprintf("Answer **%d**.", i)})
	}
	return items
}

func open(t *testing.T, items ...chat.Item) *conversation {
	test.NewTempApp(t)
	c := &conversation{items: items}
	c.transcript = newTranscript(func(items protocol.ChatRange) { c.asked = append(c.asked, items) }, nil)
	c.Resize(fyne.NewSize(500, 300))
	c.send(true, len(items)-100, len(items))
	return c
}

func (c *conversation) send(whole bool, from, to int) {
	frame := &protocol.ChatFrame{Whole: whole, Count: len(c.items)}
	for i := max(from, 0); i < to; i++ {
		frame.Changes = append(frame.Changes, chat.Change{Index: i, Item: &c.items[i]})
	}
	c.apply(frame)
}

func (c *conversation) serve() {
	for len(c.asked) > 0 {
		next := c.asked[0]
		c.asked = c.asked[1:]
		c.send(false, next.From, next.To)
	}
}

func (c *conversation) text() string {
	c.selectAll()
	c.serve()
	return c.Selected()
}

func TestEarlierItemsComeWhenScrolledTo(t *testing.T) {
	c := open(t, answers(0, 5000)...)
	if len(c.asked) != 0 {
		t.Fatal("asked at once for", c.asked)
	}
	for len(c.asked) == 0 {
		c.Key(term.Key{Code: term.KeyPageUp})
	}
	before := c.place()
	if c.serve(); c.first != 4900-fetchedAtOnce || c.place().top != before.top {
		t.Errorf("it has items from %d, and the top went from %v to %v", c.first, before.top, c.place().top)
	}
}

func TestAChatComesBackAsItWasLeft(t *testing.T) {
	items := slices.Concat([]chat.Item{{Kind: chat.Tool, Title: "Bash", Text: strings.Repeat("output\n", 50)}}, answers(0, 1000))
	c := open(t, items...)
	c.text()
	c.entries[0].toggle()
	c.ScrollTo(2, 75)
	left := c.place()

	c = open(t)
	c.returnTo(left)
	c.items = slices.Concat(items, answers(0, 5))
	c.send(true, len(c.items)-100, len(c.items))
	c.serve()
	if part, pixels := c.Top(); part != 2 || pixels != 75 || c.Following() || !c.entries[0].open() {
		t.Errorf("the top is %d pixels into part %d, and the tool call's folding is %v", pixels, part, c.entries[0].folding)
	}
}

func TestAGapInTheItemsIsFilled(t *testing.T) {
	c := open(t, answers(0, 3)...)
	c.items = answers(0, 700)
	c.send(false, 600, 700)
	var want []string
	for i := range 700 {
		want = append(want, fmt.Sprintf("Answer %d.", i))
	}
	if got := strings.Split(c.text(), "\n\n"); !slices.Equal(got, want) {
		t.Errorf("%d answers, from %q", len(got), got[:5])
	}
}

func TestStreamingGivesWhatAWholeItemDoes(t *testing.T) {
	answer := strings.Repeat("Some *text* here.\n\n```go\nx := 1\n```\n\n- a\n- b\n\n", 30)
	tool := chat.Item{Kind: chat.Tool, Title: "Read", Subject: "a.go"}
	c := open(t, chat.Item{Kind: chat.Answer}, tool)
	for piece := range slices.Chunk([]byte(answer), 7) {
		c.apply(&protocol.ChatFrame{Count: 2, Changes: []chat.Change{{Index: 0, Append: string(piece)}}})
	}
	if got, want := c.text(), open(t, chat.Item{Kind: chat.Answer, Text: answer}, tool).text(); got != want {
		t.Errorf("got %q", got)
	}
}

func TestAStreamedTokenCostsTheSameInALongChat(t *testing.T) {
	cost := func(items int) float64 {
		c := open(t, answers(10_000-items, 10_000)...)
		c.text()
		c.Deselect()
		token := &protocol.ChatFrame{Count: items, Changes: []chat.Change{{Index: items - 1, Append: "x"}}}
		return testing.AllocsPerRun(20, func() { c.apply(token) })
	}
	if short, long := cost(50), cost(5000); long > short*1.1 {
		t.Errorf("%v allocations in a long chat, %v in a short one", long, short)
	}
}

func TestFoldingAndSearch(t *testing.T) {
	edit := git.File{Path: "a.go", Status: git.Modified, Added: 1, Hunks: []git.Hunk{{Lines: []git.Line{{New: 1, Text: "added line"}}}}}
	c := open(t, slices.Concat([]chat.Item{
		{Kind: chat.Tool, Title: "Bash", Subject: "make", Text: "a Needle in the output"},
		{Kind: chat.Thinking, Text: "a thought"},
		{Kind: chat.Tool, Title: "Edit", Subject: "a.go", Diffs: []git.File{edit}},
	}, answers(0, 300))...)
	c.Action(keys.SearchText)()
	c.Key(term.Key{Text: "needle"})
	if c.serve(); c.Selected() != "Needle" {
		t.Errorf("the search selected %q", c.Selected())
	}
	expect := func(output, thought bool) {
		t.Helper()
		if text := c.text(); strings.Contains(text, "output") != output || strings.Contains(text, "a thought") != thought || !strings.Contains(text, "+ added line") {
			t.Errorf("it shows %.200q", text)
		}
	}
	expect(true, false)
	c.entries[0].toggle()
	expect(false, false)
	c.toggleAll()
	expect(true, true)
}

func TestFramesThatMakeNoSenseAreIgnored(t *testing.T) {
	c := open(t, answers(0, 2)...)
	for _, frame := range []protocol.ChatFrame{
		{Count: -1, Whole: true}, {Count: 1 << 40, Whole: true}, {Count: 1, Changes: []chat.Change{{Index: -1}, {Index: 9, Append: "x"}}},
	} {
		c.apply(&frame)
	}
	if c.text() != "Answer 0.\n\nAnswer 1." {
		t.Errorf("%q", c.text())
	}
}
