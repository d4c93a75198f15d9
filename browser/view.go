package browser

import (
	"bytes"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
)

const (
	maxSide            = 8192
	minScale, maxScale = 0.25, 8
)

// View is one window's view of a page, and its hands on it.
type View struct {
	page     *Page
	wake     func()
	viewport Viewport
	focused  bool

	// told is the status last put in a frame, and pending what else the next one holds.
	told    *Status
	pending Frame
	// picture is due until it is in a frame, and waits while the window is drawing the last.
	picture      []byte
	due, drawing bool
}

// Watch begins a view. wake is called when Frame may have news, and must not block.
func (p *Page) Watch(wake func()) *View {
	v := &View{page: p, wake: wake, pending: Frame{First: true}}
	p.browser.locked(func() { p.views = append(p.views, v) })
	return v
}

// Close ends the view. A page with none streams nothing.
func (v *View) Close() {
	v.page.browser.locked(func() {
		v.page.views = slices.DeleteFunc(v.page.views, func(other *View) bool { return other == v })
		v.standDownLocked()
	})
}

func (v *View) standDownLocked() {
	p := v.page
	if p.driver == v {
		p.driver = nil
		for _, other := range p.views {
			if other.viewport.Width > 0 {
				p.driver = other
			}
		}
	}
	p.settleLocked()
}

// Frame returns what has changed since it was last called.
func (v *View) Frame() (frame Frame, changed bool) {
	v.page.browser.locked(func() {
		frame, v.pending = v.pending, Frame{}
		if v.told == nil || *v.told != v.page.status {
			v.told = new(v.page.status)
			frame.Status = v.told
		}
		if t := v.page.top(); t != nil && v.due && !v.drawing && v.viewport.Width > 0 {
			frame.Picture, v.due, v.drawing = v.picture, false, true
			t.acknowledge()
		}
	})
	return frame, frame.Status != nil || frame.Picture != nil || frame.Offer != nil || frame.Copied != "" || frame.Notice != ""
}

// offerLocked is false of a picture like the last, as the browser sends when nothing visible changed.
func (v *View) offerLocked(picture []byte) (news bool) {
	if news = !bytes.Equal(picture, v.picture); news {
		v.picture, v.due = picture, true
	}
	return news
}

// Drawn asks for the next picture.
func (v *View) Drawn() {
	v.page.browser.locked(func() {
		if v.drawing = false; v.due {
			v.wake()
		}
	})
}

// Fit gives the page this view's size and sends it whole. An empty viewport says that it is out of sight.
func (v *View) Fit(viewport Viewport) {
	viewport.Width, viewport.Height = min(viewport.Width, maxSide), min(viewport.Height, maxSide)
	viewport.Scale = min(max(viewport.Scale, minScale), maxScale)
	v.page.browser.locked(func() {
		if v.told, v.picture, v.due, v.drawing = nil, nil, false, false; viewport.Width <= 0 || viewport.Height <= 0 {
			v.viewport = Viewport{}
			v.standDownLocked()
			return
		}
		if t := v.page.top(); t != nil && t.screen.viewport == viewport {
			v.offerLocked(t.screen.picture)
		}
		v.viewport = viewport
		v.driveLocked()
		v.wake()
	})
}

func (v *View) driveLocked() {
	if v.viewport.Width > 0 && slices.Contains(v.page.views, v) {
		v.page.driver = v
		v.page.settleLocked()
	}
}

// Focus says whether the view has the keyboard.
func (v *View) Focus(focused bool) {
	v.page.browser.locked(func() {
		if v.focused = focused; focused || v.page.driver == v {
			v.driveLocked()
		}
	})
}

// use is for what the person does on purpose. The page takes this view's size, and work gets its
// topmost tab, if it has loaded.
func (v *View) use(work func(*tab)) {
	v.page.browser.locked(func() {
		v.page.touched, v.page.browser.lastUsed = true, v
		v.driveLocked()
		if t := v.page.top(); t != nil {
			work(t)
			v.page.settleLocked()
		}
	})
}

// Go is Page.Go for an address that the person typed.
func (v *View) Go(address string) {
	v.use(func(*tab) {})
	v.page.Go(address)
}

// Do does what one of a browser's buttons would.
func (v *View) Do(action Action) {
	p := v.page
	p.browser.locked(func() {
		if action == Reload && p.status.Problem.Kind != "" && p.status.Problem.Kind != Unreachable {
			p.loadLocked(p.address)
			action = ""
		}
	})
	v.use(func(t *tab) {
		visit := func(entry int64) {
			t.dismissQuestions()
			send(t.session, page.NavigateToHistoryEntry, page.NavigateToHistoryEntryParams{EntryID: entry})
		}
		switch {
		case action == Back && t.before != 0:
			visit(t.before)
		case action == Forward && t.after != 0:
			visit(t.after)
		case (action == Back || action == ClosePopUp) && len(p.tabs) > 1:
			p.closeTabLocked(t)
		case action == Reload && (t.loading || t.posted):
			t.navigate(t.address)
		case action == Reload:
			t.reload()
		case action == Stop:
			send(t.session, page.StopLoading, cdp.Empty{})
		case action == Copy || action == Cut || action == SelectAll:
			t.inTurn(func(next func()) { t.edit(action, next) })
		}
	})
}
