package browser

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/fsnotify/fsnotify"
)

// savePause lets an editor finish writing before the page reloads.
const savePause = 80 * time.Millisecond

const inertPolicy = "default-src 'none'; style-src 'unsafe-inline' file:; img-src data: file:; font-src data: file:"

var assetExtensions = strings.Fields(`.html .htm .css .js .mjs .png .apng .jpg .jpeg .gif .webp .avif .svg .ico .bmp
	.woff .woff2 .ttf .otf .mp4 .webm .mov .mp3 .ogg .wav .m4a .vtt`)

// files is what a page may load from the disk. The browser already keeps a file's scripts from
// reading any other file. This also limits what it can embed or link to: the pages, styles,
// scripts, pictures, fonts and media of its project.
type files struct {
	// roots holds, for each file that the page was sent to, the folder of its project.
	roots   map[string]string
	path    string
	preview *Preview

	watcher *fsnotify.Watcher
	used    map[string]bool
}

func (f *files) open(path string, preview *Preview) {
	if f.roots == nil {
		f.roots, f.used = map[string]string{}, map[string]bool{}
	}
	if f.path, f.preview = filepath.Clean(path), preview; f.roots[f.path] == "" {
		f.roots[f.path] = projectOf(f.path)
	}
}

func (f *files) inert() bool { return f.preview != nil && f.preview.Inert }

func (f *files) close() {
	if f.watcher != nil {
		go f.watcher.Close()
	}
}

// projectOf returns the git checkout that holds a file, or else its folder. A home folder kept in git does not count.
func projectOf(path string) string {
	home, _ := os.UserHomeDir()
	for dir := filepath.Dir(path); dir != home && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
	}
	return filepath.Dir(path)
}

func (f *files) allows(path string) bool {
	if f.roots[path] != "" {
		return true
	}
	real, err := filepath.EvalSymlinks(path)
	if err != nil {
		real = path // Let it be missed, so that it is watched for.
	}
	inside := func(dir string) bool {
		if resolved, fault := filepath.EvalSymlinks(dir); err == nil && fault == nil {
			dir = resolved
		}
		rest, fault := filepath.Rel(dir, real)
		return fault == nil && !strings.Contains("/"+filepath.ToSlash(rest), "/.") // Neither above it nor hidden.
	}
	for file, root := range f.roots {
		if inside(root) || inside(filepath.Dir(file)) {
			return slices.Contains(assetExtensions, strings.ToLower(filepath.Ext(real)))
		}
	}
	return false
}

func (s *session) requestPaused(event fetch.EventRequestPaused) {
	if event.ResponseStatusCode != 0 || event.ResponseErrorReason != "" {
		s.responded(event)
		return
	}
	p, address := s.tab.page, event.Request.URL
	f := &p.files
	if event.ResourceType == network.ResourceTypeDocument && s.tab.isMain(event.FrameID) {
		s.tab.posted = event.Request.Method == http.MethodPost
	}
	switch path, local := PathOf(address); {
	case local && f.preview != nil && path == f.path:
		headers := []*fetch.HeaderEntry{{Name: "Content-Type", Value: "text/html; charset=utf-8"}}
		if f.inert() {
			headers = append(headers, &fetch.HeaderEntry{Name: "Content-Security-Policy", Value: inertPolicy})
		}
		body := []byte(f.preview.HTML + "\n") // With none, the request would go on to the file.
		send(s, fetch.FulfillRequest, fetch.FulfillRequestParams{RequestID: event.RequestID, ResponseCode: 200, ResponseHeaders: headers, Body: body})
	case f.inert() && event.ResourceType == network.ResourceTypeDocument:
		send(s, fetch.FailRequest, fetch.FailRequestParams{RequestID: event.RequestID, ErrorReason: network.ErrorReasonAborted})
	case strings.HasPrefix(address, "file:") && (!local || !f.allows(path)):
		send(s, fetch.FailRequest, fetch.FailRequestParams{RequestID: event.RequestID, ErrorReason: network.ErrorReasonAccessDenied})
	default:
		if local {
			p.followLocked(path)
		}
		send(s, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: event.RequestID})
	}
}

// followLocked reloads the page when a file is saved. It watches the folder, since editors replace files.
func (p *Page) followLocked(path string) {
	f := &p.files
	var err error
	if f.watcher == nil {
		if f.watcher, err = fsnotify.NewWatcher(); err != nil {
			p.tellLocked(func(frame *Frame) { frame.Notice = "This page will not reload when it is saved: " + err.Error() })
			return
		}
		go p.reloadOnSave(f.watcher)
	}
	real, _ := filepath.EvalSymlinks(path)
	for _, watched := range []string{path, real} {
		if watched != "" {
			f.used[watched] = true
			_ = f.watcher.Add(filepath.Dir(watched)) // The page shows that a folder is missing.
		}
	}
}

func (p *Page) reloadOnSave(watcher *fsnotify.Watcher) {
	var saved <-chan time.Time
	for {
		select {
		case event, open := <-watcher.Events:
			if !open {
				return
			}
			p.browser.locked(func() {
				if p.files.used[event.Name] && event.Op != fsnotify.Chmod {
					saved = time.After(savePause)
				}
			})
		case <-watcher.Errors:
		case <-saved:
			p.browser.locked(p.refreshLocked)
		}
	}
}
