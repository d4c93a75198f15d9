package host

import (
	"context"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync"

	"github.com/aymanbagabas/go-udiff"

	"berth/browser"
	"berth/document"
	"berth/document/mail"
	"berth/document/textfile"
	"berth/protocol"
	"berth/workspace"
)

// documentView is the pane of a side panel. Closing it only hides the document.
type documentView struct {
	pane    *livePane
	record  *workspace.Document
	preview *webPage
}

func (h *Host) newDocumentView(_ *caller, l launch, p *livePane) (content, error) {
	return &documentView{pane: p, record: l.Document, preview: h.newWebPage("", browser.Owner{})}, nil
}

func (v *documentView) nameLocked() string                    { return v.record.Title }
func (*documentView) describeLocked(*protocol.PaneInfo, bool) {}
func (*documentView) atRisk() []string                        { return nil }
func (v *documentView) close()                                { v.preview.close() }

// documentWatcher is one window's view of a document.
type documentWatcher struct {
	pageSlot
	view   *documentView
	window *window
	id     document.ID
	editor document.Editor
	stop   context.CancelFunc
	// previewed is the revision that fill last gave the page.
	previewed int

	mu       sync.Mutex
	document *document.Document
	// next is what the coming frame says beside the document's state, and sent the last frame's status.
	next protocol.DocumentFrame
	sent document.Status
	// flushes wait for the window's answers to the requests up to the one numbered asked.
	flushes []chan struct{}
	asked   int
}

func (v *documentView) watchLocked(w *window) watcher {
	h := v.pane.host
	ctx, stop := context.WithCancel(context.Background())
	watcher := &documentWatcher{view: v, window: w, id: document.ID(v.record.ID), editor: document.Editor(rand.Uint32()) + 1, stop: stop}
	h.documents.watchers = append(h.documents.watchers, watcher)
	if panel := watcher.panelLocked(); panel != nil {
		watcher.scrollTo(panel.Scroll)
	}
	go func() {
		d, err := h.document(watcher.id)
		watcher.put(func() {
			if watcher.document = d; err != nil {
				watcher.next.Problem = err.Error()
			}
		})
		if err == nil && d.Path != "" {
			textfile.Follow(ctx, d.Path, d.Sync)
		}
	}()
	return watcher
}

// panelLocked returns the owner's record of the document, or nil once the owner has closed.
func (w *documentWatcher) panelLocked() *workspace.SidePanel {
	if owner := w.view.pane.host.recordLocked(w.view.record.Owner); owner != nil {
		return owner.SidePanel
	}
	return nil
}

func (w *documentWatcher) put(change func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change()
	w.window.wake()
}

func (w *documentWatcher) scrollTo(line float64) {
	w.put(func() { w.next.ScrollTo = new(int(min(line, math.MaxInt32))) })
}

func (w *documentWatcher) scrolled(line int) error {
	w.view.pane.host.locked(func() {
		if panel := w.panelLocked(); panel != nil {
			panel.Scroll = float64(max(line, 0))
		}
	})
	return nil
}

func (w *documentWatcher) askToFlush() <-chan struct{} {
	answered := make(chan struct{})
	w.put(func() {
		w.asked++
		w.flushes, w.next.Flush = append(w.flushes, answered), w.asked
	})
	return answered
}

func (w *documentWatcher) flushed(upTo int) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	for len(w.flushes) > 0 && w.asked-len(w.flushes) < upTo {
		close(w.flushes[0])
		w.flushes = w.flushes[1:]
	}
	return nil
}

func (w *documentWatcher) preview(shown bool) error {
	w.view.pane.host.locked(func() {
		if slices.Contains(w.view.pane.host.documents.watchers, w) {
			w.showLocked(w.view.preview, w.window, shown)
		}
	})
	return nil
}

func (w *documentWatcher) fill(frame *protocol.PaneFrame) (changed bool) {
	w.mu.Lock()
	d := w.document
	w.mu.Unlock()
	var state document.State
	var editor document.Editor
	if d != nil {
		state, editor = d.State()
		if w.heldWatcher() != nil && w.previewed != state.Revision {
			w.previewed = state.Revision
			w.view.preview.Preview(previewOf(state))
		}
	}
	changed = w.pageSlot.fill(frame)

	w.mu.Lock()
	defer w.mu.Unlock()
	next := w.next
	if next.Problem == "" && (d == nil || (next.Flush == 0 && next.ScrollTo == nil && reflect.DeepEqual(state.Status, w.sent))) {
		return changed
	}
	if next.Status, next.Editor = state.Status, w.editor; state.Revision != w.sent.Revision && editor != w.editor {
		next.Text = &state.Text
	}
	frame.Document, w.sent, w.next = &next, state.Status, protocol.DocumentFrame{}
	return true
}

func previewOf(state document.State) browser.Preview {
	preview := browser.Preview{Path: state.Path, HTML: state.Content, Inert: true}
	if state.Kind == document.Email {
		preview.HTML = `<body style="font:14px/1.5 sans-serif;margin:12px;color:#111;background:#fff">` + mail.HTML(state.Email)
	}
	return preview
}

func (w *documentWatcher) closeLocked() {
	w.stop()
	w.pageSlot.closeLocked()
	_ = w.flushed(math.MaxInt)
	all := &w.view.pane.host.documents
	all.watchers = slices.DeleteFunc(all.watchers, func(other *documentWatcher) bool { return other == w })
}

func editDocument(_ *Host, _ *caller, d *document.Document, edit document.Edit) (document.Edited, error) {
	return d.Edit(edit)
}

func resolveConflict(_ *Host, _ *caller, d *document.Document, choice document.Choice) (none, error) {
	return none{}, d.Resolve(choice)
}

func compareDocument(_ *Host, _ *caller, d *document.Document, _ none) (string, error) {
	onDisk, err := d.OnDisk()
	if err != nil {
		return "", err
	}
	state, _ := d.State()
	return udiff.Unified("on disk", "in the side panel", onDisk, state.Content), nil
}
