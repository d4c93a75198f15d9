package host

import (
	"cmp"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"berth/browser"
	"berth/protocol"
	"berth/shell"
	"berth/workspace"
)

// web is the browser behind every web pane, and the servers of tabs' pages.
type web struct {
	prepare sync.Once
	// guests draws other machines' pages, which share no process, profile or clipboard with the rest.
	browser, guests *browser.Browser
	// env is that of the last window to look at a page, whose keyring and proxy the browser needs.
	env atomic.Pointer[shell.Env]
	// servers is guarded by the host's lock.
	servers map[workspace.TabID]*livePane
}

func (w *web) stop() {
	w.prepare.Do(func() {})
	var ending sync.WaitGroup
	for _, server := range w.servers { // A stopping host no longer changes them.
		ending.Go(server.Close)
	}
	if w.browser != nil {
		ending.Go(w.guests.Close)
		w.browser.Close()
	}
	ending.Wait()
}

func addWebCommands(t commandTable) {
	add(t, protocol.SetTabView, (*Host).setTabView, maySetTabView, slow)
	add(t, protocol.SetGroupView, (*Host).setGroupView, maySetGroupView)
	addForWindows(t, protocol.ToggleView, (*Host).toggleView)
	addForWindows(t, protocol.StartServer, (*Host).startServerOf, slow)
	addForWindows(t, protocol.ServerOutput, (*Host).serverOutput)
	addForWindows(t, protocol.SendPicture, (*Host).sendPicture, slow)

	addForWindows(t, protocol.PageFit, onPage((*browser.View).Fit))
	addForWindows(t, protocol.PageDrawn, onPage(func(v *browser.View, _ none) { v.Drawn() }))
	addForWindows(t, protocol.PageFocus, onPage((*browser.View).Focus))
	addForWindows(t, protocol.PagePointer, onPage((*browser.View).Pointer))
	addForWindows(t, protocol.PageKey, onPage((*browser.View).Key))
	addForWindows(t, protocol.PagePaste, onPage((*browser.View).Paste))
	addForWindows(t, protocol.PageDrop, onPage((*browser.View).Drop))
	addForWindows(t, protocol.PageGo, onPage((*browser.View).Go))
	addForWindows(t, protocol.PageDo, onPage((*browser.View).Do))
	addForWindows(t, protocol.PageAnswer, onPage((*browser.View).Answer))
}

// webPage is a web pane's content. Another content can hold one, and pass on its watchLocked and close.
type webPage struct {
	*browser.Page
	host *Host
	// record is nil for a page that another content holds.
	record *workspace.Page
	pane   workspace.PaneID
}

// newWebPage starts nothing: the page loads when a window first draws it.
func (h *Host) newWebPage(address string, owner browser.Owner) *webPage {
	h.web.prepare.Do(func() {
		home, _ := os.UserHomeDir()
		options := browser.Options{
			Program: func() (string, shell.Env) { return h.settings.Current().Settings.Browser.Program, *h.web.env.Load() },
			Profile: filepath.Join(h.paths.State, "browser"), Downloads: filepath.Join(cmp.Or(home, h.paths.State), "Downloads"),
		}
		h.web.browser = browser.New(options)
		options.Profile, options.Confined = options.Profile+"-remote", true
		h.web.guests = browser.New(options)
	})
	in := h.web.browser
	if owner.Proxy != "" {
		in = h.web.guests
	}
	return &webPage{Page: in.NewPage(address, owner), host: h}
}

func (h *Host) newPage(_ *caller, l launch, p *livePane) (content, error) {
	var address string
	h.locked(func() { address = l.Page.URL })
	page := h.newWebPage(address, browser.Owner{Proxy: l.Page.Proxy, Moved: func() {
		p.whileOpen(func(h *Host) {
			if now, _ := p.content.(*webPage).Where(); now != l.Page.URL && now != "" {
				l.Page.URL = now
				h.saveSoonLocked()
			}
			h.snapshotsChangedSoonLocked()
		})
	}})
	page.record, page.pane = l.Page, l.id
	return page, nil
}

// nameLocked reaches agents, so it holds only what was pinned.
func (p *webPage) nameLocked() string {
	return cmp.Or(p.record.Pin.Title, browser.Site(p.record.Pin.URL), "Web page")
}

func (p *webPage) describeLocked(info *protocol.PaneInfo, forWindow bool) {
	if forWindow {
		address, title := p.Where()
		info.Title = cmp.Or(p.record.Pin.Title, title, browser.Site(address))
		info.Page = &protocol.PageInfo{URL: address, Server: p.host.serverOfLocked(p.pane).command}
	}
}

func (p *webPage) watchLocked(w *window) watcher {
	p.host.web.env.Store(new(w.launch.env))
	return pageWatcher{p.Watch(w.wake)}
}

func (p *webPage) atRisk() []string { return nil }
func (p *webPage) close()           { p.Close() }

type pageWatcher struct{ *browser.View }

func (w pageWatcher) fill(into *protocol.PaneFrame) bool {
	frame, changed := w.Frame()
	if changed {
		into.Page = &frame
	}
	return changed
}

func (w pageWatcher) closeLocked()         { w.Close() }
func (w pageWatcher) heldWatcher() watcher { return w }

// pageHolder is a watcher that may show a page.
type pageHolder interface {
	watcher
	// heldWatcher returns what a webPage's watchLocked did, or nil.
	heldWatcher() watcher
}

func onPage[T any](work func(*browser.View, T)) handler[protocol.For[T], none] {
	return onWatcher(func(holder pageHolder, value T) error {
		if page, is := holder.heldWatcher().(pageWatcher); is {
			work(page.View, value)
		}
		return nil
	})
}
