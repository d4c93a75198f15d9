package panes

import (
	"testing"

	"berth/term"
)

func TestAHostReplaysTypingButNeverPaste(t *testing.T) {
	for key, want := range map[term.Key]bool{
		{Code: 'a', Text: "A", Mods: term.Shift}:       true,
		{Text: "é"}:                                    true,
		{Code: term.KeyLeft}:                           true,
		{Code: 'v', Mods: term.Ctrl}:                   false,
		{Code: term.KeyInsert, Mods: term.Shift}:       false,
		{Code: term.KeyEnter, Action: term.KeyRelease}: false,
	} {
		if got := Replayable(key); got != want {
			t.Errorf("Replayable(%+v) = %v", key, got)
		}
	}
}
