package host

import (
	"sync"

	"berth/protocol"
)

// pageSlot is the part of a watcher that at times shows a web page.
type pageSlot struct {
	mu   sync.Mutex
	held watcher
}

func (s *pageSlot) showLocked(page *webPage, w *window, shown bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if shown && s.held == nil {
		s.held = page.watchLocked(w)
		w.wake()
	} else if !shown && s.held != nil {
		s.held.closeLocked()
		s.held = nil
	}
}

func (s *pageSlot) heldWatcher() watcher {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.held
}

func (s *pageSlot) fill(frame *protocol.PaneFrame) (changed bool) {
	held := s.heldWatcher()
	return held != nil && held.fill(frame)
}

func (s *pageSlot) closeLocked() { s.showLocked(nil, nil, false) }
