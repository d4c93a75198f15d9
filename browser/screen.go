package browser

import (
	"math"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
)

const (
	// A page is moving once motionFrames pictures have each followed the last within restPause.
	motionFrames  = 4
	restPause     = 250 * time.Millisecond
	motionQuality = 80
	// refusalPause is the wait after the browser has refused to stream, as it does between two documents.
	refusalPause = 50 * time.Millisecond
)

// setVisibleSize, which cdproto leaves out, sizes the picture apart from the page. The browser's
// own scale is fixed when it starts, and each window may be on a screen with another.
var setVisibleSize = cdp.Command[visibleSize, cdp.Empty]{Method: "Emulation.setVisibleSize"}

type visibleSize struct {
	Width  int64 `json:"width"`
	Height int64 `json:"height"`
}

// screen is a tab's picture. It comes as PNG, so that text is exact, and while the page moves as
// JPEG, whose cost does not depend on what the page shows.
type screen struct {
	shown, focused bool
	viewport       Viewport
	// streams counts those that have been asked for.
	streams int

	// picture is the latest, kept while hidden so that the page is back at once.
	picture []byte
	// unacknowledged holds the pictures that no view has taken. The browser sends no more meanwhile.
	unacknowledged []int64
	run            int
	rest           *time.Timer
}

func (t *tab) show(viewport Viewport, focused bool) {
	s := &t.screen
	if focused != s.focused {
		s.focused = focused
		send(t.session, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: focused})
	}
	if s.shown && viewport == s.viewport {
		return
	}
	wasShown := s.shown
	s.shown, s.viewport = true, viewport
	if t.measure(); !wasShown {
		t.settleWindow()
		t.retrySoon()
	}
	s.run = 0
	t.stream(page.StartScreencastFormatPng)
}

// measure tells the page its size, scale and theme.
func (t *tab) measure() {
	viewport, scheme := t.screen.viewport, "light"
	if viewport.Dark {
		scheme = "dark"
	}
	send(t.session, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
	pixels := func(length int, scale float64) int64 { return int64(math.Ceil(float64(length) / scale)) }
	send(t.session, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{
		Width: pixels(viewport.Width, viewport.Scale), Height: pixels(viewport.Height, viewport.Scale),
		DeviceScaleFactor: viewport.Scale, Scale: t.zoom(), DontSetVisibleSize: new(true),
	})
	send(t.session, setVisibleSize, visibleSize{pixels(viewport.Width, t.process.scale), pixels(viewport.Height, t.process.scale)})
}

// zoom is how many of the browser's own units make one of the page's pixels.
func (t *tab) zoom() float64 { return t.screen.viewport.Scale / t.process.scale }

// hide stops the pictures, and tells the page that it is hidden, so that it animates nothing.
func (t *tab) hide() {
	s := &t.screen
	if !s.shown {
		return
	}
	s.shown, s.focused, s.run = false, false, 0
	t.acknowledge()
	send(t.session, page.StopScreencast, cdp.Empty{})
	send(t.session, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{})
	t.settleWindow()
}

// settleWindow minimises a hidden page's window, and restores a shown one's.
func (t *tab) settleWindow() {
	root := t.process.root
	call(root, browser.GetWindowForTarget, browser.GetWindowForTargetParams{TargetID: t.target}, func(window browser.GetWindowForTargetResult) {
		state := browser.WindowStateMinimized
		if t.screen.shown {
			state = browser.WindowStateNormal
		}
		send(root, browser.SetWindowBounds, browser.SetWindowBoundsParams{WindowID: window.WindowID, Bounds: &browser.Bounds{WindowState: state}})
	})
}

// stream starts over, with a picture of the page as it is.
func (t *tab) stream(format page.StartScreencastFormat) {
	t.acknowledge()
	send(t.session, page.StopScreencast, cdp.Empty{})
	params := page.StartScreencastParams{Format: format, Quality: new(int64(motionQuality)), MaxFramesInFlight: 1, SendLastFrame: new(true)}
	t.screen.streams++
	number := t.screen.streams
	try(t.session, page.StartScreencast, params, func(_ cdp.Empty, refused error) {
		if refused == nil {
			return
		}
		time.AfterFunc(refusalPause, func() {
			t.page.browser.locked(func() {
				if t.screen.streams == number && t.screen.shown && !t.closed {
					t.stream(format)
				}
			})
		})
	})
}

func (s *session) painted(event page.EventScreencastFrame) {
	t, screen := s.tab, &s.tab.screen
	if screen.unacknowledged = append(screen.unacknowledged, event.SessionID); !screen.shown {
		t.acknowledge()
		return
	}
	var news bool
	for _, v := range t.page.views {
		news = v.offerLocked(event.Data) || news
	}
	if screen.picture = event.Data; !news {
		t.acknowledge()
		return
	}
	t.page.wakeLocked()
	if screen.run++; screen.run == motionFrames {
		t.stream(page.StartScreencastFormatJpeg)
	}
	if screen.rest == nil {
		screen.rest = time.AfterFunc(restPause, func() { t.page.browser.locked(t.rested) })
	}
	screen.rest.Reset(restPause)
}

func (t *tab) rested() {
	if t.screen.run >= motionFrames && !t.closed {
		t.stream(page.StartScreencastFormatPng)
	}
	t.screen.run = 0
}

func (t *tab) acknowledge() {
	for _, id := range t.screen.unacknowledged {
		send(t.session, page.ScreencastFrameAck, page.ScreencastFrameAckParams{SessionID: id})
	}
	t.screen.unacknowledged = nil
}
