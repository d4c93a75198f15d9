// Package browser shows web pages without a web view. It runs the installed Chrome, Edge, Chromium
// or Brave with no window, streams each page's picture to whoever watches it, and passes their
// input back. It offers no way to read a page's text.
package browser

import (
	"sync"
	"time"

	"berth/shell"
)

// idlePatience is how long the browser outlasts its last page, and with it the logins of a session.
const idlePatience = time.Minute

// Options say which browser to run, and where its files go.
type Options struct {
	// Program returns Find's arguments, whenever the browser is to start.
	Program func() (setting string, env shell.Env)
	// Profile is the folder for cookies and storage, and Downloads for what the person saves.
	Profile, Downloads string
	// Confined is for pages behind a proxy, which otherwise have ways around it.
	Confined bool
}

// Browser is one browser process, which starts when a page is first looked at. It and its pages
// and views are safe for concurrent use, and only Close waits for the process.
type Browser struct {
	options Options
	events  eventTable

	// mu guards everything in the package.
	mu      sync.Mutex
	running *process
	// leaving is set once running has been told to quit.
	leaving, closed bool
	// idle is the one timer that may still make it quit.
	idle  *time.Timer
	pages map[*Page]struct{}
	// lastUsed is the view that the person last pressed or typed in.
	lastUsed     *View
	lastQuestion int
}

// New starts nothing.
func New(options Options) *Browser {
	return &Browser{options: options, events: newEventTable(), pages: map[*Page]struct{}{}}
}

func (b *Browser) locked(work func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	work()
}

// Close ends the browser for good, and returns once it has gone.
func (b *Browser) Close() {
	var p *process
	b.locked(func() { p, b.closed, b.leaving = b.running, true, true })
	if p != nil {
		p.quit()
	}
}

// processLocked returns nil while the last process is leaving; the page is opened once it has.
func (b *Browser) processLocked(scale float64) (_ *process, err error) {
	if b.idle = nil; b.leaving {
		return nil, nil
	}
	if b.running == nil {
		b.running, err = b.startLocked(scale)
	}
	return b.running, err
}

func (b *Browser) quitIfIdleLocked() {
	for page := range b.pages {
		if page.opening || len(page.tabs) > 0 {
			return
		}
	}
	var timer *time.Timer
	timer = time.AfterFunc(idlePatience, func() {
		b.locked(func() {
			if b.idle == timer && b.running != nil && !b.leaving {
				b.leaving = true
				go b.running.quit()
			}
		})
	})
	b.idle = timer
}

func (b *Browser) endedLocked(p *process, how string) {
	asked := b.leaving
	b.running, b.leaving = nil, b.closed
	clear(p.sessions)
	for page := range b.pages {
		if !asked && (page.opening || len(page.tabs) > 0) {
			page.lostLocked("The browser stopped", how)
		} else {
			page.settleLocked()
		}
	}
}
