package chatview

import (
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"berth/agents/chat"
	"berth/config/keys"
	"berth/protocol"
	"berth/term"
)

func TestARequestLeavesRoomForTheTranscriptAndItsSearch(t *testing.T) {
	test.NewTempApp(t)
	v := New(Window{}, protocol.PaneInfo{})
	v.Resize(fyne.NewSize(340, 350))
	v.showStatus(chat.Status{Requests: []chat.Request{{ID: 1, Kind: chat.Permission, Subject: strings.Repeat("echo\n", 40)}}})
	expect := func(card bool, least float32) {
		t.Helper()
		if shown, left := slices.Contains(v.Objects, fyne.CanvasObject(v.card)), v.transcript.Size().Height; shown != card || left < least {
			t.Errorf("the card shows: %v, and the transcript has %v", shown, left)
		}
	}
	expect(true, leastTranscript-detailGap)
	v.Action(keys.SearchText)()
	expect(false, leastSearched)
	v.Key(term.Key{Code: term.KeyEscape})
	expect(true, leastTranscript-detailGap)
}
