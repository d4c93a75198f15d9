package browser

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"
)

type download struct {
	page *Page
	name string
}

// takeDownloads has files saved under their ids, since under their names the browser would overwrite others.
func (p *process) takeDownloads(context cdp.BrowserContextID) {
	send(p.root, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: "allowAndName", BrowserContextID: context, DownloadPath: p.options.Downloads, EventsEnabled: new(true),
	})
}

func (s *session) downloadBegan(event browser.EventDownloadWillBegin) {
	p := s.process
	var from *Page
	if t := p.tabOf(target.ID(event.FrameID)); t != nil {
		from = t.page
	} else if p.lastUsed != nil { // A window that opened only to download has closed.
		from = p.lastUsed.page
	}
	if from == nil || !from.touched {
		send(s, browser.CancelDownload, browser.CancelDownloadParams{GUID: event.GUID})
		return
	}
	name := cmp.Or(strings.TrimLeft(filepath.Base(event.SuggestedFilename), `./\`), "download")
	p.downloads[event.GUID] = download{from, name}
}

func (s *session) downloadProgressed(event browser.EventDownloadProgress) {
	p := s.process
	d, wanted := p.downloads[event.GUID]
	if event.State == browser.DownloadProgressStateInProgress {
		return
	}
	delete(p.downloads, event.GUID)
	path := filepath.Join(p.options.Downloads, event.GUID)
	if !wanted {
		_ = os.Remove(path) // It may have been cancelled in time.
		return
	}
	notice := "The download of " + d.name + " failed."
	if event.State == browser.DownloadProgressStateCompleted {
		notice = "Saved " + giveName(path, d.name)
	}
	d.page.tellLocked(func(frame *Frame) { frame.Notice = notice })
}

// giveName renames a file to name, numbered if that is taken, and returns where it then is.
func giveName(path, name string) string {
	extension := filepath.Ext(name)
	named := filepath.Join(filepath.Dir(path), name)
	for n := 2; ; n++ {
		if _, err := os.Lstat(named); errors.Is(err, fs.ErrNotExist) && os.Rename(path, named) == nil {
			return named
		} else if err != nil {
			return path
		}
		named = filepath.Join(filepath.Dir(path), fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(name, extension), n, extension))
	}
}
