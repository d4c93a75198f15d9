package browser

import (
	"cmp"
	"maps"
	"slices"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

type eventTable map[string]func(*session, jsonv2.Value)

func newEventTable() eventTable {
	t := eventTable{}
	on(t, target.AttachedToTarget, (*session).attached)
	on(t, target.DetachedFromTarget, (*session).detached)
	on(t, browser.DownloadWillBegin, (*session).downloadBegan)
	on(t, browser.DownloadProgress, (*session).downloadProgressed)
	on(t, inspector.TargetCrashed, (*session).crashed)

	onTab(t, page.FrameAttached, func(s *session, e page.EventFrameAttached) { s.tab.frames = append(s.tab.frames, e.FrameID) })
	onTab(t, page.FrameStartedNavigating, func(s *session, e page.EventFrameStartedNavigating) { s.tab.navigating(e.URL) })
	onTab(t, page.FrameNavigated, (*session).navigated)
	onTab(t, page.NavigatedWithinDocument, (*session).navigatedWithin)
	onTab(t, page.FrameStartedLoading, func(s *session, e page.EventFrameStartedLoading) { s.setLoading(e.FrameID, true) })
	onTab(t, page.FrameStoppedLoading, func(s *session, e page.EventFrameStoppedLoading) { s.setLoading(e.FrameID, false) })
	onTab(t, page.ScreencastFrame, (*session).painted)
	onTab(t, page.JavascriptDialogOpening, (*session).dialogOpened)
	onTab(t, page.JavascriptDialogClosed, (*session).dialogClosed)
	onTab(t, page.FileChooserOpened, (*session).fileChooserOpened)
	onTab(t, fetch.RequestPaused, (*session).requestPaused)
	onTab(t, fetch.AuthRequired, (*session).loginRequired)
	onTab(t, runtime.BindingCalled, (*session).helperReported)
	return t
}

func on[Event any](t eventTable, event cdp.Event[Event], handle func(*session, Event)) {
	t[event.Method] = func(s *session, params jsonv2.Value) {
		var decoded Event
		if jsonv2.Unmarshal(params, &decoded, chromedp.DefaultUnmarshalOptions) == nil {
			handle(s, decoded)
		}
	}
}

// onTab is on for an event that may change what a page's views show.
func onTab[Event any](t eventTable, event cdp.Event[Event], handle func(*session, Event)) {
	on(t, event, func(s *session, decoded Event) {
		if s.tab != nil && !s.tab.closed {
			handle(s, decoded)
			s.tab.page.publishLocked()
		}
	})
}

// holdNew makes the browser attach each new target of these kinds, and keep it waiting until it is set up.
func (s *session) holdNew(kinds target.Filter) {
	send(s, target.SetAutoAttach, target.SetAutoAttachParams{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true), Filter: kinds})
}

type expected struct {
	context cdp.BrowserContextID
	take    func(*session)
}

// newWindow hands take a blank window: the profile's, or else one behind a proxy.
func (p *process) newWindow(proxy string, take func(*session)) {
	context, made := p.contexts[proxy]
	if proxy == "" || made {
		p.expecting = append(p.expecting, expected{context, take})
		send(p.root, target.CreateTarget, target.CreateTargetParams{URL: blank, NewWindow: new(true), BrowserContextID: context})
		return
	}
	params := target.CreateBrowserContextParams{ProxyServer: "socks5://" + proxy, ProxyBypassList: "<-loopback>"}
	call(p.root, target.CreateBrowserContext, params, func(result target.CreateBrowserContextResult) {
		p.contexts[proxy] = cmp.Or(p.contexts[proxy], result.BrowserContextID)
		p.takeDownloads(p.contexts[proxy])
		p.newWindow(proxy, take)
	})
}

// takerOf returns the index in expecting of who waits for a window like this, or -1.
func (p *process) takerOf(info *target.Info) int {
	context := info.BrowserContextID
	if !slices.Contains(slices.Collect(maps.Values(p.contexts)), context) {
		context = ""
	}
	return slices.IndexFunc(p.expecting, func(e expected) bool { return e.context == context && info.OpenerID == "" })
}

func (s *session) attached(event target.EventAttachedToTarget) {
	p, info := s.process, event.TargetInfo
	added := &session{process: p, id: event.SessionID, target: info.TargetID}
	p.sessions[added.id] = added
	switch opener, taker := p.tabOf(info.OpenerID), p.takerOf(info); {
	case info.Type == "worker" || info.Type == "worklet":
	case s.tab != nil:
		added.tab = s.tab
		added.equip()
	case info.Subtype != "": // A page being prerendered.
	case opener != nil:
		opener.page.adoptLocked(added)
	case taker >= 0:
		take := p.expecting[taker].take
		p.expecting = slices.Delete(p.expecting, taker, taker+1)
		take(added)
	case p.lastUsed != nil: // A link opened with Ctrl or the middle button names no opener.
		p.lastUsed.page.adoptLocked(added)
	default:
		added.closeWindow()
	}
	send(added, runtime.RunIfWaitingForDebugger, cdp.Empty{})
}

func (s *session) closeWindow() {
	send(s.process.root, target.CloseTarget, target.CloseTargetParams{TargetID: s.target})
}

func (s *session) detached(event target.EventDetachedFromTarget) {
	p := s.process
	gone := p.sessions[event.SessionID]
	delete(p.sessions, event.SessionID)
	maps.DeleteFunc(p.waiting, func(_ int64, waiter awaited) bool { return waiter.by == gone })
	if gone != nil && gone.tab != nil && gone.tab.session == gone && !gone.tab.closed {
		gone.tab.page.dropLocked(gone.tab, "The page closed itself", "Reload to open it again.")
	}
}

func (s *session) crashed(inspector.EventTargetCrashed) {
	if s.tab == nil {
		s.closeWindow()
		s.process.clipboard = clipboard{}
	} else if s.tab.session == s && !s.tab.closed {
		s.tab.page.dropLocked(s.tab, "The page crashed", "It may have run out of memory.")
	}
}

// tabOf returns the open tab that is, or has a frame that is, id.
func (p *process) tabOf(id target.ID) *tab {
	for _, s := range p.sessions {
		if s.tab != nil && !s.tab.closed && (s.target == id || slices.Contains(s.tab.frames, cdp.FrameID(id))) {
			return s.tab
		}
	}
	return nil
}
