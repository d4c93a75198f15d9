package host

import (
	"fmt"
	"sync"
	"time"

	"berth/protocol"
	"berth/workspace"
)

const (
	// saveDelay lets one write serve a burst of changes, such as a dragged divider.
	saveDelay = 50 * time.Millisecond
	// saveRetry is how soon a failed save is tried again; a full disk may have been cleared.
	saveRetry = 5 * time.Second
)

// saver writes the state off the host's lock.
type saver struct {
	// writing is taken before the host's lock, so states reach the disk in order.
	writing sync.Mutex
	store   *workspace.Store
	failing bool

	// due, guarded by the host's lock, is set while a change is unsaved.
	due *time.Timer
}

func (h *Host) saveSoonLocked() { h.saveAfterLocked(saveDelay) }

func (h *Host) saveAfterLocked(delay time.Duration) {
	if h.saver.due == nil && !h.stopping {
		h.saver.due = time.AfterFunc(delay, h.save)
	}
}

func (h *Host) save() {
	s := &h.saver
	s.writing.Lock()
	defer s.writing.Unlock()
	var encoded []byte
	var err error
	h.locked(func() {
		if s.due != nil {
			s.due.Stop()
			s.due = nil
			encoded, err = h.state.Encode()
		}
	})
	if encoded != nil {
		err = s.store.Write(encoded)
	} else if err == nil {
		return
	}
	if err != nil {
		h.locked(func() {
			h.saveAfterLocked(saveRetry)
			if !s.failing {
				h.reportLocked(fmt.Sprintf("Tabs run on, but will not come back after a restart: %v", err))
			}
		})
	}
	s.failing = err != nil
}

// restoreTabs gives the saved tabs fresh shells, in the environment of the first caller to need them.
func (h *Host) restoreTabs(c *caller) {
	h.restore.Do(func() {
		var launches []launch
		h.locked(func() {
			for _, w := range h.state.Shared() {
				h.followLocked(c, w)
			}
			h.state.DropPassing()
			for w, t := range h.state.Tabs() {
				if !w.Solo && w.Board == nil {
					launches = append(launches, relaunches(w, t)...)
				}
			}
		})
		_ = h.place(h.startAgain(c, launches), func() error { return nil }) // It fails only while quitting.
		h.keepRepoTerminals(c)
		h.restoreBoards()
	})
}

// relaunches leaves agents dormant, so that a restart does not start them all at once.
func relaunches(w *workspace.Workspace, t *workspace.Tab) (launches []launch) {
	for _, record := range t.Panes {
		l := launch{Program: protocol.Program{Shell: record.Shell, Content: record.Content}, id: record.ID, dir: record.Dir, in: *w, keepFailure: true}
		if l.dormant = record.Agent != nil; l.dormant {
			l.Agent = &protocol.AgentSpec{Session: *record.Agent, Resume: true}
		} else {
			record.Grants = nil // They were those of an agent started by hand.
		}
		launches = append(launches, l)
	}
	return launches
}

// startAgain starts shells for panes that had them before. A pane whose shell cannot start
// shows why and keeps its place, so that a passing fault costs nobody their layout.
func (h *Host) startAgain(c *caller, launches []launch) (panes []*livePane) {
	for _, l := range launches {
		if dir := firstDir(l.dir, l.in.Dir); dir != l.dir && !l.dormant {
			c.notify(fmt.Sprintf("%s is gone, so its pane starts in %s.", l.dir, dir))
			l.dir = dir
		}
		p, _ := h.start(c, l)
		panes = append(panes, p)
	}
	return panes
}
