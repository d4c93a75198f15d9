package browser

import (
	"cmp"
	_ "embed"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/cdproto/webauthn"
)

// helperWorld keeps the helper script, and its line to Berth, out of the page's reach.
const helperWorld = "berth"

// retryPause is how often a server on this computer is tried while somebody waits for it.
const retryPause = 500 * time.Millisecond

//go:embed helper.js
var helperScript string

// tab is one of the browser's windows.
type tab struct {
	*session
	page   *Page
	closed bool
	screen screen

	address, title string
	loading        bool
	// posted is set when it came from a form, which reloading must not send again.
	posted bool
	// outdated is set when its file changed while it was loading.
	outdated bool
	// before and after are the history's entries on either side, or zero.
	before, after int64
	cursor        string
	password      bool
	problem       Problem
	retrying      bool
	questions     []question
	// frames are those that the page has had since it loaded, since a download may outlast its own.
	frames []cdp.FrameID
	// pointer is the last mouse event sent, and queued one that later ones may still be merged into.
	pointer Pointer
	queued  *Pointer
	// inputs wait for the first of them to be taken, and deafness runs meanwhile.
	inputs   []func(next func())
	deafness *time.Timer
}

func newTab(p *Page, s *session) *tab {
	s.tab = &tab{session: s, page: p}
	s.equip()
	return s.tab
}

// equip prepares a window, or a frame that has a process of its own, before it loads anything.
func (s *session) equip() {
	// Logins are asked for only on requests that pass through here.
	patterns := []*fetch.RequestPattern{
		{URLPattern: "file:*"}, {ResourceType: network.ResourceTypeDocument},
		{URLPattern: "http*", ResourceType: network.ResourceTypeDocument, RequestStage: fetch.RequestStageResponse},
	}
	send(s, fetch.Enable, fetch.EnableParams{Patterns: patterns, HandleAuthRequests: new(true)})
	send(s, page.Enable, page.EnableParams{})
	send(s, webauthn.Enable, webauthn.EnableParams{}) // A passkey that is asked for anyway then opens no dialog.
	send(s, runtime.Enable, cdp.Empty{})
	send(s, runtime.AddBinding, runtime.AddBindingParams{Name: "tellBerth", ExecutionContextName: helperWorld})
	send(s, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: helperScript, WorldName: helperWorld, RunImmediately: new(true)})
	send(s, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: true})
	send(s, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: s.process.userAgent})
	// Workers are held whether they are asked for or not, and only those attached can be let go.
	s.holdNew(target.Filter{{Type: "iframe"}, {Type: "worker"}, {Type: "worklet"}})
}

func (t *tab) status() Status {
	status := Status{
		Address: t.address, Title: t.title, Loading: t.loading, CanBack: t.before != 0, CanForward: t.after != 0,
		Cursor: t.cursor, Password: t.password, Problem: t.problem,
	}
	if len(t.questions) > 0 {
		status.Question = t.questions[0].Question
	}
	return status
}

func (t *tab) isMain(frame cdp.FrameID) bool { return string(frame) == string(t.target) }

func (t *tab) navigate(address string) {
	t.dismissQuestions()
	t.address = address
	call(t.session, page.Navigate, page.NavigateParams{URL: address}, func(result page.NavigateResult) {
		if result.ErrorText != "" { // A download, say, leaves the page where it was.
			t.readHistory()
		}
	})
}

func (t *tab) reload() {
	if t.outdated = t.loading; !t.outdated {
		t.dismissQuestions()
		t.loading = true
		try(t.session, page.Reload, page.ReloadParams{}, func(_ cdp.Empty, err error) { t.loading = t.loading && err == nil })
	}
}

func (s *session) setLoading(frame cdp.FrameID, loading bool) {
	t := s.tab
	if !t.isMain(frame) {
		return
	}
	if t.loading = loading; loading {
		return
	}
	if t.readHistory(); t.outdated {
		t.reload()
	} else if t.problem.Kind == Unreachable {
		t.explain()
	}
}

func (s *session) navigated(event page.EventFrameNavigated) {
	t, frame := s.tab, event.Frame
	if !t.isMain(frame.ID) {
		return
	}
	t.cursor, t.password, t.title, t.frames = "", false, "", nil
	if t.screen.shown { // A stream that began while it was loading may never show this document.
		t.screen.run = 0
		t.measure()
		t.stream(page.StartScreencastFormatPng)
	}
	t.moveTo(cmp.Or(frame.UnreachableURL, frame.URL+frame.URLFragment))
	if frame.UnreachableURL == "" {
		t.problem = Problem{}
	} else {
		t.problem = unreachable(t.address)
		t.retrySoon()
	}
}

func (s *session) navigatedWithin(event page.EventNavigatedWithinDocument) {
	if s.tab.isMain(event.FrameID) {
		s.tab.moveTo(event.URL)
		s.tab.readHistory()
	}
}

// moveTo remembers only an address that can be opened again.
func (t *tab) moveTo(address string) {
	if address == blank && t == t.page.tabs[0] {
		return
	}
	t.address = address
	if _, err := Address(address); err == nil && t == t.page.tabs[0] {
		t.page.address = address
	}
}

func (t *tab) readHistory() {
	call(t.session, page.GetNavigationHistory, cdp.Empty{}, func(history page.GetNavigationHistoryResult) {
		entry := func(offset int64) *page.NavigationEntry {
			if at := history.CurrentIndex + offset; at >= 0 && at < int64(len(history.Entries)) && history.Entries[at].URL != blank {
				return history.Entries[at]
			}
			return &page.NavigationEntry{}
		}
		if t.closed {
			return
		}
		t.before, t.after = entry(-1).ID, entry(1).ID
		if !t.loading && entry(0).URL != "" {
			t.moveTo(entry(0).URL)
		}
		t.page.publishLocked()
	})
}

func unreachable(address string) Problem {
	site := Site(address)
	if path, local := PathOf(address); local {
		return Problem{Unreachable, site + " cannot be shown", "Check that " + path + " exists. A local page can link only to the HTML files of its own project."}
	} else if IsLoopback(address) {
		return Problem{Unreachable, "Nothing is answering at " + site, "Start its server. The page loads as soon as that is up."}
	}
	return Problem{Unreachable, site + " cannot be reached", "Check the address and your connection."}
}

// explain gives way to the browser's own error page where the server did answer: that names the
// status, or offers a way past a certificate that is not trusted.
func (t *tab) explain() {
	const errorCode = `document.querySelector("#error-code, .error-code")?.textContent ?? ""`
	evaluate(t.session, 0, errorCode, func(code string) {
		for _, answered := range []string{"CERT", "SSL", "HTTP", "REDIRECTS", "CACHE_MISS", "AUTH", "UNSAFE_PORT"} {
			if strings.Contains(code, answered) && t.problem.Kind == Unreachable {
				t.problem = Problem{}
				t.page.publishLocked()
			}
		}
	})
}

// retrySoon loads a page on this computer once its server is up, while somebody looks at it.
func (t *tab) retrySoon() {
	waited := func() bool {
		return !t.closed && t.screen.shown && t.problem.Kind == Unreachable && IsLoopback(t.address)
	}
	if t.retrying || !waited() {
		return
	}
	t.retrying = true
	address := t.address
	time.AfterFunc(retryPause, func() {
		up := t.page.owner.Proxy != "" || Answers(address)
		t.page.browser.locked(func() {
			if t.retrying = false; up && waited() && t.address == address && !t.loading {
				t.navigate(address)
			}
			t.retrySoon()
		})
	})
}

// evaluate runs an expression that yields a string, in the main frame if context is zero.
func evaluate(s *session, context runtime.ExecutionContextID, expression string, done func(string)) {
	call(s, runtime.Evaluate, runtime.EvaluateParams{Expression: expression, ContextID: context, UserGesture: new(s.tab == nil)}, func(result runtime.EvaluateResult) {
		var text string
		_ = jsonv2.Unmarshal(result.Result.Value, &text) // Anything else counts as empty.
		done(text)
	})
}

func quoted(text string) string {
	encoded, _ := jsonv2.Marshal(strings.ToValidUTF8(text, "\uFFFD"))
	return string(encoded)
}
