package host

import (
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"berth/document"
	"berth/protocol"
	"berth/workspace"
)

// flushPatience is how long an agent's action waits for a window's typing. What a frozen window
// sends later becomes a conflict.
const flushPatience = 3 * time.Second

// documents holds the side panels' documents that have been needed so far.
type documents struct {
	// arranging is held while documents are opened, shown, hidden or closed. It is taken before
	// the host's lock, and guards store.
	arranging sync.Mutex
	store     *document.Store

	// The host's lock guards the rest, and is taken before any document's.
	open     map[document.ID]*document.Document
	watchers []*documentWatcher
}

func addDocumentCommands(t commandTable) {
	add(t, protocol.OpenFile, (*Host).openFile, mayOpenFile, slow)
	addForWindows(t, protocol.ShowSource, changing((*Host).showSourceLocked))
	addForWindows(t, protocol.CompleteFile, (*Host).completeFile, slow)

	add(t, protocol.OpenSidePanel, (*Host).openSidePanel, mayOpenSidePanel, slow)
	add(t, protocol.ReadSidePanel, (*Host).readSidePanel, free, slow)
	add(t, protocol.UpdateSidePanel, (*Host).updateSidePanel, mayUpdateSidePanel, slow)
	add(t, protocol.PrepareEmail, (*Host).prepareEmail, free, slow)
	add(t, protocol.SendEmail, (*Host).sendEmail, maySendEmail, slow)

	addForWindows(t, protocol.ToggleSidePanel, (*Host).toggleSidePanel)
	addForWindows(t, protocol.EditDocument, onDocument(editDocument))
	addForWindows(t, protocol.Flushed, onWatcher((*documentWatcher).flushed))
	addForWindows(t, protocol.PreviewDocument, onWatcher((*documentWatcher).preview))
	addForWindows(t, protocol.ScrollDocument, onWatcher((*documentWatcher).scrolled))
	addForWindows(t, protocol.ResolveConflict, onDocument(resolveConflict))
	addForWindows(t, protocol.CompareDocument, onDocument(compareDocument), slow)
	addForWindows(t, protocol.AmendEmail, onDocument(amendEmail), slow)
	addForWindows(t, protocol.ShowAttachment, onDocument((*Host).showAttachment), slow)
	addForWindows(t, protocol.ReviewEmail, onDocument((*Host).reviewEmail), slow)
	addForWindows(t, protocol.ConfirmEmail, onDocument((*Host).deliverEmail), slow)
	addForWindows(t, protocol.SetMailPassword, (*Host).setMailPassword, slow)
	addForWindows(t, protocol.CheckMail, (*Host).checkMail, slow)
}

// onDocument makes a command of something that the person does to a document.
func onDocument[T, Result any](work func(*Host, *caller, *document.Document, T) (Result, error)) handler[protocol.ForDocument[T], Result] {
	return func(h *Host, c *caller, args protocol.ForDocument[T]) (result Result, _ error) {
		d, err := h.document(args.Document)
		if err != nil {
			return result, err
		}
		return work(h, c, d, args.Value)
	}
}

// stop saves every document. Nothing changes them any more.
func (all *documents) stop() {
	all.arranging.Lock()
	defer all.arranging.Unlock()
	for _, d := range all.open {
		d.Close()
	}
}

// storeArranging returns the store, which is tidied when it is first needed.
func (h *Host) storeArranging() *document.Store {
	if h.documents.store == nil {
		var inUse []document.ID
		h.locked(func() { inUse, h.documents.open = h.documentsInUseLocked(), map[document.ID]*document.Document{} })
		h.documents.store = &document.Store{Dir: filepath.Join(h.paths.State, "documents"), SignatureDir: filepath.Dir(h.paths.Config), Changed: h.documentChanged}
		h.documents.store.Prune(inUse)
	}
	return h.documents.store
}

func (h *Host) openDocument(id document.ID) (d *document.Document) {
	h.locked(func() { d = h.documents.open[id] })
	return d
}

// document returns a document, reading it from the store if need be.
func (h *Host) document(id document.ID) (*document.Document, error) {
	if d := h.openDocument(id); d != nil {
		return d, nil
	}
	h.documents.arranging.Lock()
	defer h.documents.arranging.Unlock()
	return h.documentArranging(id, (*document.Store).Load)
}

func (h *Host) documentArranging(id document.ID, open func(*document.Store, document.ID) (*document.Document, error)) (*document.Document, error) {
	if d := h.openDocument(id); d != nil {
		return d, nil
	}
	d, err := open(h.storeArranging(), id)
	if err == nil {
		h.locked(func() { h.documents.open[d.ID] = d })
	}
	return d, err
}

func (h *Host) documentChanged(d *document.Document) {
	h.locked(func() {
		for _, watcher := range h.watchersOfLocked(d.ID) {
			watcher.window.wake()
		}
		h.settleMailCardsLocked()
	})
}

func (h *Host) watchersOfLocked(id document.ID) []*documentWatcher {
	return slices.DeleteFunc(slices.Clone(h.documents.watchers), func(watcher *documentWatcher) bool { return watcher.id != id })
}

// flush returns once the person's typing and any change on disk are in a document.
func (h *Host) flush(d *document.Document) {
	var answers []<-chan struct{}
	h.locked(func() {
		for _, watcher := range h.watchersOfLocked(d.ID) {
			answers = append(answers, watcher.askToFlush())
		}
	})
	expired := time.Now().Add(flushPatience)
	for _, answered := range answers {
		select {
		case <-answered:
		case <-time.After(time.Until(expired)):
		}
	}
	d.Sync()
}

func (h *Host) documentsInUseLocked() (ids []document.ID) {
	for _, tab := range h.state.Tabs() {
		for _, p := range tab.Panes {
			if p.SidePanel != nil {
				ids = append(ids, document.ID(p.SidePanel.ID))
			} else if p.Document != nil {
				ids = append(ids, document.ID(p.Document.ID))
			}
		}
	}
	return ids
}

// documentOwnerClosedLocked follows the closing of any pane. A panel in view outlasts its owner.
func (h *Host) documentOwnerClosedLocked() {
	if len(h.documents.open) > 0 {
		h.ending.Go(h.retireDocuments)
	}
}

// retireDocuments closes those that no pane has, and says where the person's unsaved text is.
func (h *Host) retireDocuments() {
	h.documents.arranging.Lock()
	defer h.documents.arranging.Unlock()
	var unused []*document.Document
	h.locked(func() {
		inUse := h.documentsInUseLocked()
		for id, d := range h.documents.open {
			if !slices.Contains(inUse, id) {
				unused = append(unused, d)
				delete(h.documents.open, id)
			}
		}
		h.settleMailCardsLocked()
	})
	for _, d := range unused {
		state, _ := d.State()
		if kept, err := d.Retire(); err != nil {
			h.report(fmt.Sprintf("Your edits to %s were not saved: %v", state.Title, err))
		} else if kept != "" {
			h.report(fmt.Sprintf("%s has left the side panel. Your edits to it are kept in %s", state.Title, kept))
		}
	}
}

// panelPaneLocked returns the pane that shows a pane's side panel, or nil while that is hidden.
func (h *Host) panelPaneLocked(owner workspace.PaneID) *workspace.Pane {
	for _, tab := range h.state.Tabs() {
		if i := slices.IndexFunc(tab.Panes, func(p *workspace.Pane) bool { return p.Document != nil && p.Document.Owner == owner }); i >= 0 {
			return tab.Panes[i]
		}
	}
	return nil
}

// panelOwner returns the pane whose side panel a tab's button stands for, or nil.
func panelOwner(tab *workspace.Tab) *workspace.Pane {
	for _, p := range tab.Panes {
		if p.Document != nil {
			p = tab.Pane(p.Document.Owner)
		}
		if p != nil && p.SidePanel != nil {
			return p
		}
	}
	return nil
}

func (h *Host) sidePanelInfoLocked(tab *workspace.Tab) *protocol.SidePanelInfo {
	owner := panelOwner(tab)
	if owner == nil {
		return nil
	}
	return &protocol.SidePanelInfo{Title: owner.SidePanel.Title, Shown: h.panelPaneLocked(owner.ID) != nil}
}
