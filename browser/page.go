package browser

import (
	"cmp"
	"errors"
	"slices"
	"time"
)

const (
	blank = "about:blank"
	// crashPause is how long a page must have lasted to be brought back unasked once more.
	crashPause = 10 * time.Second
	maxPopUps  = 8
)

// Page is what one pane shows: a page, and over it the pop-ups that it opened. It loads when a
// view of it first has a size, and from then on runs whether it is watched or not.
type Page struct {
	browser *Browser
	owner   Owner

	// address is the page's own, whatever pop-up lies over it.
	address string
	files   files
	tabs    []*tab
	opening bool
	problem Problem
	lostAt  time.Time
	// touched is set once the person has done anything in it.
	touched bool

	views []*View
	// driver is the view that sets the size and has the keyboard.
	driver *View
	status Status
	offer  question
}

// Owner is what a page needs of whoever holds it.
type Owner struct {
	// Moved, if set, is called on another goroutine when the page's address, title or problem has changed.
	Moved func()
	// Proxy, if set, is the address of a SOCKS5 proxy for all of the page's traffic, loopback too.
	// Such a page has cookies apart from the profile's, and is never a file.
	Proxy string
}

// NewPage returns a page on an Address, or an empty one.
func (b *Browser) NewPage(address string, owner Owner) *Page {
	p := &Page{browser: b, owner: owner}
	b.locked(func() {
		b.pages[p] = struct{}{}
		p.goLocked(address)
	})
	return p
}

// Where returns the page's own address and title.
func (p *Page) Where() (address, title string) {
	p.browser.locked(func() {
		if address = withoutLogin(p.address); len(p.tabs) > 0 && p.tabs[0].problem.Kind == "" {
			title = p.tabs[0].title
		}
	})
	return address, title
}

// Go shows an Address. An HTML file reloads when it, or a file that it uses, is saved.
func (p *Page) Go(address string) { p.browser.locked(func() { p.goLocked(address) }) }

func (p *Page) goLocked(address string) {
	address, _ = Address(address) // One that is no address leaves the page empty.
	if path, local := PathOf(address); local && p.owner.Proxy == "" {
		p.files.open(path, nil)
	}
	p.loadLocked(address)
}

// Preview is HTML to show in place of a file's own.
type Preview struct {
	// Path is the absolute path that links and pictures are relative to. It may be empty.
	Path string
	HTML string
	// Inert runs no script and loads nothing from the network, as befits an email.
	Inert bool
}

// Preview shows HTML. Shown again with the same Path, it stays scrolled where it was.
func (p *Page) Preview(preview Preview) {
	p.browser.locked(func() {
		path := cmp.Or(preview.Path, p.browser.options.Profile+"-preview/preview.html")
		before := p.files.preview
		p.files.open(path, &preview)
		switch {
		case before == nil || before.Path != preview.Path:
			p.loadLocked(FileAddress(path))
		case *before != preview:
			p.refreshLocked()
		}
	})
}

func (p *Page) loadLocked(address string) {
	p.address, p.problem = address, Problem{}
	for len(p.tabs) > 1 {
		p.closeTabLocked(p.top())
	}
	if t := p.top(); t != nil && (t.problem.Kind == Stopped || address == "") {
		p.closeTabLocked(t)
	} else if t != nil {
		t.navigate(address)
	}
	p.settleLocked()
}

// refreshLocked reloads a page that still shows its file.
func (p *Page) refreshLocked() {
	if _, local := PathOf(p.address); local && len(p.tabs) > 0 {
		p.tabs[0].reload()
	}
}

// Close ends the page. It may be called again.
func (p *Page) Close() {
	p.browser.locked(func() {
		delete(p.browser.pages, p)
		p.views, p.driver, p.address = nil, nil, ""
		p.closeTabsLocked()
		p.files.close()
		if used := p.browser.lastUsed; used != nil && used.page == p {
			p.browser.lastUsed = nil
		}
		p.browser.quitIfIdleLocked()
	})
}

func (p *Page) top() *tab {
	if len(p.tabs) == 0 {
		return nil
	}
	return p.tabs[len(p.tabs)-1]
}

// settleLocked follows every change of views or tabs: the page loads if somebody now looks at it,
// and only its topmost tab streams.
func (p *Page) settleLocked() {
	if p.driver != nil && p.address != "" && len(p.tabs) == 0 && !p.opening && p.problem.Kind == "" {
		p.openLocked()
	}
	for _, t := range p.tabs {
		if p.driver != nil && t == p.top() {
			t.show(p.driver.viewport, p.driver.focused)
		} else {
			t.hide()
		}
	}
	p.publishLocked()
}

func (p *Page) openLocked() {
	running, err := p.browser.processLocked(p.driver.viewport.Scale)
	if errors.Is(err, ErrNotInstalled) {
		p.problem = Problem{NoBrowser, "Web panes need a browser", Installing}
	} else if err != nil {
		p.problem = Problem{NoBrowser, "The browser could not start", err.Error() + "."}
	}
	if p.opening = running != nil; !p.opening {
		return
	}
	running.newWindow(p.owner.Proxy, func(s *session) {
		if p.opening = false; p.address == "" {
			s.closeWindow()
			return
		}
		t := newTab(p, s)
		p.tabs = append(p.tabs, t)
		t.address, t.loading = p.address, true
		p.settleLocked()
		// Navigating before the blank page's process has started can crash it.
		evaluate(s, 0, `""`, func(string) { t.navigate(t.address) })
	})
}

// adoptLocked lays a pop-up over the page.
func (p *Page) adoptLocked(s *session) {
	if len(p.tabs) == 0 || len(p.tabs) > maxPopUps || p.files.inert() {
		s.closeWindow()
		return
	}
	p.tabs = append(p.tabs, newTab(p, s))
	p.settleLocked()
}

func (p *Page) closeTabLocked(t *tab) {
	t.closed = true
	t.closeWindow()
	p.tabs = slices.DeleteFunc(p.tabs, func(other *tab) bool { return other == t })
}

func (p *Page) closeTabsLocked() {
	for len(p.tabs) > 0 {
		p.closeTabLocked(p.top())
	}
}

// dropLocked follows the end of one of the page's windows.
func (p *Page) dropLocked(t *tab, title, advice string) {
	if t == p.tabs[0] {
		p.lostLocked(title, advice)
		return
	}
	p.closeTabLocked(t)
	p.settleLocked()
}

// lostLocked brings the page back, unless it has only just been.
func (p *Page) lostLocked(title, advice string) {
	p.closeTabsLocked()
	if p.opening = false; time.Since(p.lostAt) < crashPause {
		p.problem = Problem{Stopped, title, advice}
	}
	p.lostAt = time.Now()
	p.settleLocked()
}

// publishLocked tells the views, and the page's owner, what has changed.
func (p *Page) publishLocked() {
	status := Status{Address: p.address, Problem: p.problem, Loading: p.opening}
	if t := p.top(); t != nil {
		status = t.status()
		status.Address, status.PopUp = cmp.Or(status.Address, blank), len(p.tabs) > 1
		status.CanBack = status.CanBack || status.PopUp
	}
	status.Address = withoutLogin(status.Address)
	if status == p.status {
		return
	}
	if p.owner.Moved != nil && (status.Address != p.status.Address || status.Title != p.status.Title || status.Problem != p.status.Problem) {
		go p.owner.Moved()
	}
	p.status = status
	p.wakeLocked()
}

func (p *Page) wakeLocked() {
	for _, v := range p.views {
		v.wake()
	}
}

// tellLocked adds to the next frame of the view that the person uses, if there is one.
func (p *Page) tellLocked(add func(*Frame)) {
	if p.driver != nil {
		add(&p.driver.pending)
		p.driver.wake()
	}
}
