package browser

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	_ "image/jpeg"
	_ "image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode"

	"berth/shell"
	"berth/term"
)

const patience = 60 * time.Second

// outside stands in for the network beyond loopback, as the browser's proxy.
type outside struct {
	*httptest.Server
	journal
}

// journal is what has been heard, in order.
type journal struct {
	mu    sync.Mutex
	lines []string
}

func (j *journal) add(line string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.lines = append(j.lines, line)
}

func (j *journal) all() []string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Clone(j.lines)
}

func newBrowser(home string) (*Browser, *outside) {
	o := &outside{}
	o.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		o.add(r.Method + " " + r.RequestURI)
		w.WriteHeader(http.StatusBadGateway)
	}))
	env := shell.Env{
		"PATH=" + os.Getenv("PATH"), "HOME=" + home, "all_proxy=" + o.URL,
		"DBUS_SESSION_BUS_ADDRESS=disabled:", "DBUS_SYSTEM_BUS_ADDRESS=disabled:",
	}
	return New(Options{Program: func() (string, shell.Env) { return "", env }, Profile: filepath.Join(home, "profile"), Downloads: filepath.Join(home, "Downloads")}), o
}

var shared *Browser

func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "berth-browser")
	if err != nil {
		panic(err)
	}
	var network *outside
	shared, network = newBrowser(home)
	status := m.Run()
	shared.Close()
	if asked := network.all(); len(asked) > 0 {
		fmt.Println("FAIL: the browser asked the network for", asked)
		status = 1
	}
	os.RemoveAll(home)
	os.Exit(status)
}

// site serves pages whose scripts report with say(text).
type site struct {
	*httptest.Server
	*http.ServeMux
	journal
}

func (s *site) prelude() string {
	return `<!doctype html><style>body{margin:0} body>*{display:block;box-sizing:border-box;width:200px;height:40px;margin:0}</style>
		<script>say = text => { new Image().src = "` + s.URL + `/say?" + Math.random() + "&" + encodeURIComponent(text) }</script>`
}

// serve takes pairs of a path and a body, each of whose elements is a row 40 pixels high.
func serve(t *testing.T, pages ...string) *site {
	s := &site{ServeMux: http.NewServeMux()}
	s.Server = httptest.NewServer(s.ServeMux)
	t.Cleanup(s.Close)
	s.HandleFunc("/say", func(_ http.ResponseWriter, r *http.Request) {
		_, text, _ := strings.Cut(r.URL.RawQuery, "&")
		text, _ = url.QueryUnescape(text)
		s.add(text)
	})
	for pair := range slices.Chunk(pages, 2) {
		s.page(pair[0], pair[1])
	}
	return s
}

func (s *site) page(path, body string) {
	s.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = io.WriteString(w, s.prelude()+body)
	})
}

// window draws a view as a real one does, whenever a test waits.
type window struct {
	*View
	t        *testing.T
	woken    chan struct{}
	status   Status
	picture  image.Image
	format   string
	pictures int
	offer    *Question
	copied   string
	notice   string
}

var usual = Viewport{Width: 400, Height: 320, Scale: 1}

func open(t *testing.T, b *Browser, address string) *window {
	if _, err := Find(b.options.Program()); err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
	page := b.NewPage(address, Owner{})
	t.Cleanup(page.Close)
	return watch(t, page)
}

func watch(t *testing.T, page *Page) *window {
	w := &window{t: t, woken: make(chan struct{}, 1)}
	w.View = page.Watch(func() {
		select {
		case w.woken <- struct{}{}:
		default:
		}
	})
	w.Fit(usual)
	w.Focus(true)
	return w
}

func (w *window) until(what string, holds func() bool) {
	w.t.Helper()
	for deadline := time.Now().Add(patience); ; {
		frame, _ := w.Frame()
		if frame.Status != nil {
			w.status = *frame.Status
		}
		if frame.Picture != nil {
			var err error
			if w.picture, w.format, err = image.Decode(bytes.NewReader(frame.Picture)); err != nil {
				w.t.Fatal(err)
			}
			w.pictures++
			w.Drawn()
		}
		w.offer, w.copied, w.notice = cmp.Or(frame.Offer, w.offer), cmp.Or(frame.Copied, w.copied), cmp.Or(frame.Notice, w.notice)
		if holds() {
			return
		}
		if time.Now().After(deadline) {
			w.t.Fatalf("waited for %s; status %+v, %d pictures", what, w.status, w.pictures)
		}
		select {
		case <-w.woken:
		case <-time.After(10 * time.Millisecond):
		}
	}
}

func (w *window) shows(title string) {
	w.t.Helper()
	w.until("the page "+title, func() bool { return w.status.Title == title && !w.status.Loading && w.picture != nil })
}

func (w *window) hears(s *site, lines ...string) {
	w.t.Helper()
	defer func() {
		if w.t.Failed() {
			w.t.Logf("heard %q", s.all())
		}
	}()
	for _, line := range lines {
		w.until(line, func() bool { return slices.Contains(s.all(), line) })
	}
}

func (w *window) colourAt(x, y int) uint32 {
	if w.picture == nil {
		return 0
	}
	r, g, b, _ := w.picture.At(x, y).RGBA()
	return r>>8<<16 | g>>8<<8 | b>>8
}

func (w *window) sees(x, y int, colour uint32) {
	w.t.Helper()
	w.until(fmt.Sprintf("%06x at %d,%d", colour, x, y), func() bool { return w.colourAt(x, y) == colour })
}

func (w *window) press(button term.MouseButton, x, y float64) {
	w.Pointer(Pointer{Action: term.MouseMove, X: x, Y: y})
	w.Pointer(Pointer{Action: term.MousePress, Button: button, Clicks: 1, X: x, Y: y})
	w.Pointer(Pointer{Action: term.MouseRelease, Button: button, Clicks: 1, X: x, Y: y})
}

func (w *window) click(row int) { w.press(term.LeftButton, 30, float64(row*40+10)) }

func (w *window) typeText(text string) {
	for _, r := range text {
		w.Key(term.Key{Code: term.KeyCode(unicode.ToLower(r)), Text: string(r)})
	}
}

func (w *window) offered(kind QuestionKind) *Question {
	w.t.Helper()
	w.until("an offer of "+string(kind), func() bool { return w.offer != nil && w.offer.Kind == kind })
	defer func() { w.offer = nil }()
	return w.offer
}

func (w *window) asked(kind QuestionKind) *Question {
	w.t.Helper()
	w.until("a question of "+string(kind), func() bool { return w.status.Question != nil && w.status.Question.Kind == kind })
	return w.status.Question
}

func same[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
}
