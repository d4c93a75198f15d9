package host

import (
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	"berth/protocol"
)

// titleInterval limits the snapshots that spinning titles and other such changes cause.
const titleInterval = 100 * time.Millisecond

// outbox is what a window has yet to be sent. It stays small however long the window is frozen,
// because screens and snapshots are read only when the window asks.
type outbox struct {
	woken chan struct{}

	mu            sync.Mutex
	wanted        bool
	snapshotStale bool
	snapshotDue   *time.Timer
	pending       protocol.Update
}

func newOutbox() outbox { return outbox{woken: make(chan struct{}, 1), wanted: true} }

func (o *outbox) wake() {
	select {
	case o.woken <- struct{}{}:
	default:
	}
}

func (o *outbox) put(changeLocked func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	changeLocked()
	o.wake()
}

func (o *outbox) want() { o.put(func() { o.wanted = true }) }

func (o *outbox) snapshotChanged() {
	o.put(func() { o.snapshotStale, o.snapshotDue = true, nil })
}

func (o *outbox) snapshotChangedSoon() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.snapshotStale && o.snapshotDue == nil {
		o.snapshotDue = time.AfterFunc(titleInterval, o.snapshotChanged)
	}
}

func (o *outbox) notify(notice string) {
	o.put(func() { o.pending.Notices = addNotice(o.pending.Notices, notice) })
}

func (o *outbox) setClipboard(text string) { o.put(func() { o.pending.Clipboard = &text }) }

func (o *outbox) setSelection(text string) { o.put(func() { o.pending.Selection = &text }) }

func (o *outbox) raise() { o.put(func() { o.pending.Raise = true }) }

func (o *outbox) exit(status int) { o.put(func() { o.pending.Exit, o.wanted = &status, true }) }

func (h *Host) nextUpdate(c *caller, _ none) (none, error) {
	c.window.want()
	return none{}, nil
}

func (h *Host) mark(c *caller, mark uint64) (none, error) {
	w := c.window
	w.put(func() { w.pending.Mark = mark })
	return none{}, nil
}

// stream sends a window one update for each that it asks for.
func (h *Host) stream(c *caller, w *window) {
	for {
		select {
		case <-c.ctx.Done():
			return
		case <-w.woken:
		}
		if update := h.takeUpdate(c, w); update != nil && c.write(protocol.Response{Update: update}) != nil {
			return
		}
	}
}

// takeUpdate returns nil if the window has not asked for one, or nothing has changed.
func (h *Host) takeUpdate(c *caller, w *window) *protocol.Update {
	var update protocol.Update
	var wanted bool
	var viewers []*viewer
	h.locked(func() {
		var snapshotStale bool
		w.mu.Lock()
		if wanted = w.wanted; wanted {
			update, snapshotStale = w.pending, w.snapshotStale
			w.pending, w.snapshotStale, w.wanted = protocol.Update{}, false, false
		}
		w.mu.Unlock()
		if snapshotStale {
			update.Snapshot = new(h.snapshotLocked(c))
		}
		viewers = slices.Collect(maps.Values(w.viewers))
	})
	if !wanted {
		return nil
	}
	for _, v := range viewers {
		v.next(&update)
	}
	if reflect.ValueOf(update).IsZero() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.wanted = true
		return nil
	}
	return &update
}
