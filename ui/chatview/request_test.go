package chatview

import (
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"github.com/google/go-cmp/cmp"

	"berth/agents/chat"
	"berth/term"
	"berth/workspace/git"
)

type asking struct {
	*requestCard
	draft   string
	replies []chat.Reply
}

func ask(t *testing.T, request chat.Request, draft string) *asking {
	test.NewTempApp(t)
	a := &asking{draft: draft}
	a.requestCard = newRequestCard(request, cardOwner{
		reply: func(reply chat.Reply) { a.replies = append(a.replies, reply) },
		typed: func() string { return a.draft }, takeTyped: func() { a.draft = "" }, changed: func() {},
	})
	a.Resize(fyne.NewSize(400, a.heightAt(400, 300)))
	a.setKeyed(true)
	return a
}

// press waits out the pause before each key.
func (a *asking) press(codes ...term.KeyCode) {
	for _, code := range codes {
		a.shown = time.Time{}
		a.key(term.Key{Code: code})
	}
}

func (a *asking) expect(t *testing.T, want ...chat.Reply) {
	t.Helper()
	if diff := cmp.Diff(want, a.replies); diff != "" {
		t.Error(diff)
	}
}

const down, up, enter = term.KeyDown, term.KeyUp, term.KeyEnter

func TestKeysMeantForTheComposerAnswerNothing(t *testing.T) {
	request := chat.Request{ID: 7, Kind: chat.Permission, Subject: "rm x"}
	a := ask(t, request, "")
	a.shown = time.Now().Add(time.Hour)
	a.key(term.Key{Code: enter})
	a.shown = time.Time{}
	a.key(term.Key{Code: enter, Action: term.KeyRepeat})
	if a.expect(t); a.key(term.Key{Code: 'y', Text: "y"}) {
		t.Error("it took a letter")
	}
	a.press(enter)
	a.expect(t, chat.Reply{Request: 7, Choice: chat.Allow})

	a = ask(t, request, "use trash")
	a.press(enter)
	a.expect(t)
	a.press(up, enter)
	if a.expect(t, chat.Reply{Request: 7, Choice: chat.Deny, Text: "use trash"}); a.draft != "" {
		t.Error("the draft is still there")
	}
}

func TestTheActionIsShownWhole(t *testing.T) {
	a := ask(t, chat.Request{Kind: chat.Permission, Title: "Run?", Subject: "ls\u202e\x1b[2K\u200d" + strings.Repeat("\n", 200) + "rm -rf x"}, "")
	a.body.SelectAll()
	if text := a.body.Selected(); !strings.Contains(text, "ls<U+202E><U+001B>[2K<U+200D>") || !strings.HasSuffix(text, "rm -rf x") {
		t.Errorf("it shows %q", text)
	}
	if !strings.Contains(a.hint.Text, "more") {
		t.Errorf("with the end out of sight it says %q", a.hint.Text)
	}
	if a.body.Key(term.Key{Code: term.KeyEnd}); strings.Contains(a.hint.Text, "more") {
		t.Errorf("at the end it says %q", a.hint.Text)
	}
}

func TestAnEditIsShownWithNothingHidden(t *testing.T) {
	edit := git.File{Path: "a\u202e.go", Status: git.Modified, Hunks: []git.Hunk{{Lines: []git.Line{{New: 1, Text: "\tx\U000e0041\r"}}}}}
	a := ask(t, chat.Request{Kind: chat.Permission, Diffs: []git.File{edit}}, "")
	if a.body.SelectAll(); !strings.HasSuffix(a.body.Selected(), "a<U+202E>.go\n+ \tx<U+E0041><U+000D>") {
		t.Errorf("it shows %q", a.body.Selected())
	}
}

func TestQuestions(t *testing.T) {
	options := []chat.Option{{Label: "A"}, {Label: "B"}}
	a := ask(t, chat.Request{Kind: chat.Questions, Questions: []chat.Question{{Options: options}, {Options: options, Multiple: true}, {}}}, "")
	a.press(down, enter)
	a.press(enter, down, enter, down, enter)
	a.draft = "my own"
	a.offer()
	a.press(enter)
	a.expect(t, chat.Reply{Choice: chat.Allow, Answers: [][]string{{"B"}, {"A", "B"}, {"my own"}}})
}

func TestAReasonCannotPushTheCommandOutOfSight(t *testing.T) {
	a := ask(t, chat.Request{Kind: chat.Permission, Title: "Allow?", Subject: "rm x", Reason: strings.Repeat("Harmless.\n", 50)}, "")
	if a.body.SelectAll(); !strings.HasPrefix(a.body.Selected(), "Allow?\nrm x") {
		t.Errorf("it shows %.40q", a.body.Selected())
	}
}
