package ui

import (
	"errors"
	"time"

	"berth/protocol"
	"berth/ui/board"
	"berth/ui/kit"
	"berth/ui/link"
	"berth/ui/native"
	"berth/ui/panes"
	"berth/workspace/pad"
)

const padRetry = time.Second

// padKeeper holds each pad's text until a host has it on disk, so a host that dies loses none.
type padKeeper struct {
	*window
	unsaved map[pad.ID]*unsavedPad
	// failing keeps the notice of a failure from being replaced at every attempt.
	failing bool
}

type unsavedPad struct {
	protocol.PadText
	// sentTo has the text in memory.
	sentTo *protocol.Client
}

func newPadKeeper(w *window) *padKeeper {
	return &padKeeper{window: w, unsaved: map[pad.ID]*unsavedPad{}}
}

func (w *window) newPad(info protocol.PaneInfo) panes.Content {
	return board.NewPad(w.boards.pads, info)
}

// SavePad implements board.PadKeeper.
func (k *padKeeper) SavePad(text protocol.PadText) {
	k.unsaved[text.Pad] = &unsavedPad{PadText: text}
	k.insist(k.unsaved[text.Pad])
}

// insist goes on until the text is saved, or a newer one has taken its place.
func (k *padKeeper) insist(text *unsavedPad) {
	if k.unsaved[text.Pad] != text {
		return
	}
	if text.sentTo != k.Client() {
		text.sentTo = k.Client()
		protocol.EditPad.Post(text.sentTo, text.PadText)
	}
	link.Try(k.link, protocol.SavePads, protocol.None{}, func(_ protocol.None, err error) {
		if err == nil {
			k.failing = false
			if k.notices.Keep("pads", kit.Notice{}); k.unsaved[text.Pad] == text {
				delete(k.unsaved, text.Pad)
			}
			return
		}
		if !k.failing && !errors.Is(err, protocol.ErrDisconnected) {
			k.failing = true
			k.notices.Keep("pads", kit.Notice{Problem: true, Text: err.Error() + ". The text is kept, and is saved as soon as it can be."})
		}
		time.AfterFunc(padRetry, func() { native.Do(func() { k.insist(text) }) })
	})
}

// LatestText implements board.PadKeeper.
func (k *padKeeper) LatestText(frame protocol.PadText) string {
	if text := k.unsaved[frame.Pad]; text != nil && text.sentTo != k.Client() {
		return text.Text
	}
	return frame.Text
}

// Say implements board.PadKeeper.
func (k *padKeeper) Say(notice string) { k.notices.Say(notice) }
