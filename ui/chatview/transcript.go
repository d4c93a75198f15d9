package chatview

import (
	"cmp"
	"slices"
	"strings"

	"berth/agents/chat"
	"berth/protocol"
	"berth/ui/kit"
	"berth/ui/textview"
)

const (
	// fetchedAtOnce is how many earlier items are asked for, once the view is within nearStart parts of the first.
	fetchedAtOnce, nearStart = 400, 40
	// mostItems bounds what a frame can make the window allocate.
	mostItems = 1 << 22
	// shortestUnfolding is the length from which a search unfolds what it would find.
	shortestUnfolding = 3
)

// folding is what has been said about showing an item's details.
type folding int

const (
	asUsual folding = iota
	unfolded
	folded
)

// entry is an item as the window has it.
type entry struct {
	chat.Item
	folding folding
	// found is set while a search has a match in what is folded.
	found bool
	// shown is how many parts it has in the view.
	shown          int
	toggle, cancel func()
}

func (e *entry) open() bool {
	if e.found || e.folding != asUsual {
		return e.found || e.folding == unfolded
	}
	added, removed := changedLines(e.Diffs)
	return len(e.Diffs) > 0 && added+removed <= shortDiff && (e.Progress == "" || e.Progress == chat.Running)
}

func (e *entry) folds() bool { return e.Kind == chat.Tool || e.Kind == chat.Thinking }

// transcript shows the items from first on, after one part that stands for those before.
type transcript struct {
	*textview.Rich
	// fetch asks for earlier items, and cancel ends a shell command.
	fetch  func(protocol.ChatRange)
	cancel func(index int)
	// dir is where images are, and welcome is what an empty chat says.
	dir     string
	welcome greeting

	entries []*entry
	first   int
	// asked is set while items are on their way, and whenWhole runs once they all are here.
	asked     bool
	whenWhole func()
	// folding is what new items start with, and query what is being searched for.
	folding folding
	query   string
	// commands are the indexes of the shell commands that are running.
	commands []int
	// returning is how the chat was left, until the items that were in sight are here.
	returning *place
	// folds has what the person has said about single items, by index.
	folds map[int]folding
}

func newTranscript(fetch func(protocol.ChatRange), cancel func(index int)) *transcript {
	t := &transcript{Rich: textview.NewRich(), fetch: fetch, cancel: cancel, folds: map[int]folding{}}
	t.Widest, t.OnScrolled, t.OnFind = columnWidth, t.fetchIfNeeded, t.unfoldMatches
	t.SetParts([]textview.Part{line{}})
	t.Follow()
	return t
}

func (t *transcript) apply(frame *protocol.ChatFrame) {
	if frame.Count < 0 || frame.Count > mostItems || len(frame.Changes) == 0 && !frame.Whole {
		return
	}
	t.Batch(func() {
		if frame.Whole {
			// A resumed conversation's items have other indexes.
			if len(t.entries) > 0 {
				clear(t.folds)
			}
			t.entries, t.commands = nil, nil
		}
		known := len(t.entries)
		t.entries = append(t.entries, make([]*entry, max(0, frame.Count-known))...)
		// A frame brings only the last of many new items. What is before the gap waits until that is filled.
		if frame.Whole || len(t.entries) > known && !slices.ContainsFunc(frame.Changes, func(c chat.Change) bool { return c.Index == known }) {
			t.first, t.asked = len(t.entries), false
			t.Splice(1, t.Parts(), nil)
		}
		for _, change := range frame.Changes {
			t.change(change)
		}
		var earlier [][]textview.Part
		for ; t.first > 0 && t.entries[t.first-1] != nil; t.first-- {
			earlier, t.asked = append(earlier, t.partsOf(t.entries[t.first-1])), false
		}
		slices.Reverse(earlier)
		t.Splice(1, 1, slices.Concat(earlier...))
		t.showStart()
		t.goBack()
	})
	t.fetchIfNeeded()
}

func (t *transcript) showStart() {
	var start textview.Part = nothing{}
	if t.first > 0 {
		start = line{remark: "Loading earlier messages…"}
	} else if len(t.entries) == 0 {
		start = t.welcome
	}
	t.Splice(0, 1, []textview.Part{start})
}

// greeting is a name and what to do next.
type greeting struct{ name, advice string }

func (greeting) Len() int { return 0 }

func (g greeting) Blocks() []*textview.Block {
	return []*textview.Block{
		{Text: g.name, Heading: 2, Icon: kit.IconAgent, IconTone: kit.Accent, Indent: hang},
		{Text: g.advice, Style: textview.Style{Tone: kit.Muted}, Above: detailGap, Indent: hang},
	}
}

// nothing is a part that takes no room.
type nothing struct{}

func (nothing) Len() int                  { return 0 }
func (nothing) Blocks() []*textview.Block { return nil }

func (t *transcript) change(change chat.Change) {
	index := change.Index
	if index < 0 || index >= len(t.entries) || t.entries[index] == nil && change.Item == nil {
		return
	}
	e := t.entries[index]
	if e == nil {
		e = &entry{folding: cmp.Or(t.folds[index], t.folding), cancel: func() { t.cancel(index) }}
		e.toggle = func() {
			wasOpen := e.open()
			if e.found, e.folding = false, unfolded; wasOpen {
				e.folding = folded
			}
			t.folds[index] = e.folding
			t.show(index)
		}
		t.entries[index] = e
	}
	if e.Text += change.Append; change.Item != nil {
		e.Item = *change.Item
		e.found = e.hides(t.query)
		if t.commands = slices.DeleteFunc(t.commands, func(i int) bool { return i == index }); e.Kind == chat.Shell && e.Progress == chat.Running {
			t.commands = append(t.commands, index)
		}
	}
	if index >= t.first {
		t.show(index)
	}
}

func (t *transcript) partsOf(e *entry) []textview.Part {
	parts := e.parts(t.dir)
	e.shown = len(parts)
	return parts
}

// show counts from the end, where nearly every change is.
func (t *transcript) show(index int) {
	end := t.Parts()
	for _, later := range t.entries[index+1:] {
		if later != nil {
			end -= later.shown
		}
	}
	e := t.entries[index]
	start := end - e.shown
	t.Splice(start, end, t.partsOf(e))
}

// refold shows again each item that folds, if change opens or closes it.
func (t *transcript) refold(change func(*entry)) {
	t.Batch(func() {
		at := 1
		for _, e := range t.entries[t.first:] {
			if e == nil {
				continue
			}
			if wasOpen, shown := e.open(), e.shown; e.folds() {
				if change(e); e.open() != wasOpen {
					t.Splice(at, at+shown, t.partsOf(e))
				}
			}
			at += e.shown
		}
	})
}

// toggleAll unfolds every item, or puts them all back as they usually are.
func (t *transcript) toggleAll() {
	if t.folding == unfolded {
		t.folding = asUsual
	} else {
		t.folding = unfolded
	}
	clear(t.folds)
	t.refold(func(e *entry) { e.folding = t.folding })
}

// hides reports whether a query, which is in lower case, is in an item's details.
func (e *entry) hides(query string) bool {
	if len(query) < shortestUnfolding || !e.folds() {
		return false
	}
	texts := []string{e.Subject, e.Input, e.Text}
	for _, file := range e.Diffs {
		texts = append(texts, unified(file.Hunks))
	}
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(strings.ToLower(text), query) })
}

// unfoldMatches leaves them unfolded when the search is closed, since one is what was looked for.
func (t *transcript) unfoldMatches(query string) {
	t.query = query
	t.refold(func(e *entry) { e.found = e.hides(query) })
	t.needWhole(t.FindAgain)
}

// needWhole fetches the items that the window lacks, and then runs a function.
func (t *transcript) needWhole(then func()) {
	if t.first > 0 {
		t.whenWhole = then
		t.fetchIfNeeded()
	}
}

func (t *transcript) fetchIfNeeded() {
	top, _ := t.Top()
	switch then := t.whenWhole; {
	case t.first == 0 && then != nil:
		t.whenWhole = nil
		then()
	case t.first > 0 && !t.asked && (then != nil || t.returning != nil || top < nearStart && !t.Following() || t.Parts() < nearStart):
		t.asked = true
		t.fetch(protocol.ChatRange{From: max(0, t.first-fetchedAtOnce), To: t.first})
	}
}

func (t *transcript) selectAll() {
	t.SelectAll()
	t.needWhole(t.SelectAll)
}

// lastPrompt returns what the person last sent or ran.
func (t *transcript) lastPrompt() string {
	for _, e := range slices.Backward(t.entries[t.first:]) {
		switch {
		case e == nil:
		case e.Kind == chat.Prompt:
			return e.Text
		case e.Kind == chat.Shell:
			return "!" + e.Subject
		}
	}
	return ""
}
