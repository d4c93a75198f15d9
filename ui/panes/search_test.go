package panes

import (
	"testing"

	"fyne.io/fyne/v2/test"

	"berth/agents/transcript"
	"berth/term"
)

func TestMatchesInTheTranscriptAloneAreNotCalledNone(t *testing.T) {
	test.NewTempApp(t)
	s := (&Pane{}).newSearchBar()
	s.query.Text = "word"
	for want, matches := range map[string][]transcript.Match{"No matches": nil, "None here": {{Text: "word"}}} {
		s.matches = matches
		if s.showStatus(term.SearchStatus{}); s.status.Text != want {
			t.Errorf("it says %q, want %q", s.status.Text, want)
		}
	}
}
