package documentview

import (
	"berth/document"
	"berth/protocol"
	"berth/ui/link"
)

// edits keeps a window's text and the host's the same. Every edit goes to the host at once, and
// the host's text is shown only when none is under way, so that it never replaces typing.
type edits struct {
	link   *link.Link
	id     document.ID
	editor document.Editor
	// show puts the host's text in the editors, and whole returns a file's from them.
	show  func(document.Text)
	whole func() string
	// settled is called when the host has all edits, with the error of one that it refused.
	settled func(error)

	// base is the revision that the editors' text builds on, and latest the last that an edit made.
	base, latest int
	underWay     int
	resend       bool
	refusal      error
	offered      *protocol.DocumentFrame
}

func (e *edits) send(edit document.Edit) {
	edit.Editor, edit.Revision = e.editor, e.base
	e.underWay++
	link.Try(e.link, protocol.EditDocument, protocol.ForDocument[document.Edit]{Document: e.id, Value: edit}, func(edited document.Edited, err error) {
		e.underWay--
		e.resend, e.refusal, e.latest = e.resend || edited.Resend, err, max(e.latest, edited.Revision)
		if !edited.Behind {
			e.base = max(e.base, edited.Revision)
		}
		e.settle()
	})
}

func (e *edits) offer(frame *protocol.DocumentFrame) {
	if frame.Text != nil {
		e.offered = frame
	}
	e.settle()
}

func (e *edits) settle() {
	switch {
	case e.underWay > 0:
	case e.resend:
		e.resend = false
		e.send(document.Edit{Content: &document.Splice{Text: e.whole()}})
	default:
		if frame := e.offered; frame != nil && frame.Revision >= e.latest && e.refusal == nil {
			e.base = frame.Revision
			e.show(*frame.Text)
		}
		e.offered = nil
		e.settled(e.refusal)
	}
}
