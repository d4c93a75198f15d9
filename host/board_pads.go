package host

import (
	"path/filepath"
	"sync/atomic"

	"berth/protocol"
	"berth/workspace/pad"
)

func (h *Host) pads() *pad.Store {
	h.boards.openPads.Do(func() { h.boards.pads = pad.NewStore(filepath.Join(h.paths.State, "pads")) })
	return h.boards.pads
}

// editPad names a pad and not its pane, so that the last keys count even if that has just closed.
func (h *Host) editPad(_ *caller, edit protocol.PadText) (none, error) {
	return none{}, h.pads().Set(edit.Pad, edit.Text)
}

func (h *Host) savePads(*caller, none) (none, error) { return none{}, h.pads().Save() }

// padContent is a pad in a pane.
type padContent struct {
	store *pad.Store
	id    pad.ID
}

func (h *Host) newPad(_ *caller, l launch, _ *livePane) (content, error) {
	return padContent{h.pads(), l.Pad.ID}, nil
}

func (padContent) nameLocked() string                      { return "Pad" }
func (padContent) describeLocked(*protocol.PaneInfo, bool) {}
func (p padContent) watchLocked(*window) watcher           { return &padWatcher{padContent: p} }

func (p padContent) atRisk() []string {
	if p.store.Save() != nil {
		return []string{"text that cannot be saved"}
	}
	return nil
}

func (p padContent) close() { _ = p.store.Save() } // The window that typed it reports a failure.

type padWatcher struct {
	padContent
	sent atomic.Bool
}

func (w *padWatcher) fill(frame *protocol.PaneFrame) bool {
	if w.sent.Swap(true) {
		return false
	}
	text, err := w.store.Text(w.id)
	if frame.Pad = (&protocol.PadFrame{PadText: protocol.PadText{Pad: w.id, Text: text}}); err != nil {
		frame.Pad.Problem = err.Error()
	}
	return true
}

func (*padWatcher) closeLocked() {}
