package host

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"berth/browser"
	"berth/config"
	"berth/document"
	"berth/document/textfile"
	"berth/protocol"
	"berth/shell"
	"berth/workspace"
)

const (
	maxShownText  = 8 << 20
	maxShownImage = 32 << 20
)

var imageExtensions = []string{".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".svg"}

func mayOpenFile(h *Host, c *caller, args *protocol.OpenFileArgs) (ruling, error) {
	return ruling{action: "Show the file " + args.Path}, h.countOpeningLocked(c)
}

func (h *Host) openFile(c *caller, args protocol.OpenFileArgs) (opened protocol.OpenedFile, _ error) {
	path := config.ExpandHome(args.Path)
	if !filepath.IsAbs(path) && c.window == nil {
		path = filepath.Join(c.dir, path)
	}
	record := &workspace.FileView{Path: filepath.Clean(path), Source: args.Source}
	name, unfit := cleanName(args.Name)
	if _, err := textfile.Stat(record.Path); cmp.Or(err, unfit) != nil {
		return opened, cmp.Or(err, unfit)
	}
	if opened.Path = record.Path; c.window == nil {
		opened.Note = readShown(*record).Note
	}

	h.documents.arranging.Lock()
	defer h.documents.arranging.Unlock()
	var pane workspace.PaneID
	err := h.edit(func() error {
		in, _, err := h.destinationLocked(c, protocol.OpenTabArgs{Placement: args.Placement, Dir: c.dir})
		if err != nil {
			return err
		}
		for _, tab := range in.Tabs {
			if main := tab.Pane(tab.Main); main != nil && main.File != nil && main.File.Path == record.Path {
				opened.Tab, pane, tab.Name = tab.ID, main.ID, cmp.Or(name, tab.Name)
				if c.window != nil {
					h.showLocked(c, in, tab)
					return nil
				}
				return h.showSourceLocked(c, protocol.For[bool]{Pane: pane, Value: args.Source})
			}
		}
		args.Workspace = protocol.WorkspaceTarget(in.ID)
		return nil
	})
	if err == nil && opened.Tab == "" {
		var made protocol.Opened
		made, err = h.openTab(c, protocol.OpenTabArgs{
			Placement: args.Placement, Name: name, Dir: filepath.Dir(record.Path), Focus: c.window != nil,
			Program: protocol.Program{Content: workspace.Content{File: record}},
		})
		opened.Tab, pane = made.Tab, made.Pane
	}
	if err != nil {
		return opened, err
	}
	return opened, h.edit(func() error {
		if p := h.panes[pane]; p != nil && c.window == nil {
			p.attention = true
		}
		return nil
	})
}

// formOf returns how a file is shown, going by its name, and whether it has another form too.
func formOf(file workspace.FileView) (form protocol.FileForm, renders bool) {
	switch extension := strings.ToLower(filepath.Ext(file.Path)); {
	case slices.Contains(imageExtensions, extension):
		form, renders = protocol.FileImage, extension == ".svg"
	case document.KindOf(file.Path) == document.Markdown:
		form, renders = protocol.FileMarkdown, true
	case document.KindOf(file.Path) == document.HTML:
		form, renders = protocol.FilePage, true
	}
	if form == "" || (renders && file.Source) {
		form = protocol.FileSource
	}
	return form, renders
}

func readShown(view workspace.FileView) *protocol.FileFrame {
	frame := &protocol.FileFrame{}
	frame.Form, frame.Renders = formOf(view)
	file, err := textfile.Pin(view.Path)
	var data []byte
	switch {
	case err != nil || frame.Form == protocol.FilePage:
	case frame.Form == protocol.FileImage:
		frame.Image, err = file.Read(maxShownImage)
	default:
		data, frame.Text, err = file.ReadText(maxShownText)
	}
	frame.Size = int64(len(data) + len(frame.Image))
	name := filepath.Base(view.Path)
	switch large, tooLarge := errors.AsType[*textfile.TooLarge](err); {
	case err == nil:
		return frame
	case errors.Is(err, textfile.ErrEncoding):
		frame.Note = "This file is not in UTF-8, so some characters show as \uFFFD."
		return frame
	case tooLarge:
		frame.Size, frame.Note = large.Size, fmt.Sprintf("%s is too large to show: it has %s, and the limit is %s.", name, textfile.Size(large.Size), textfile.Size(large.Limit))
	case errors.Is(err, textfile.ErrBinary):
		frame.Note = fmt.Sprintf("%s is a binary file of %s. A tab shows text, Markdown, HTML and images.", name, textfile.Size(frame.Size))
	case errors.Is(err, fs.ErrNotExist):
		frame.Note = name + " has been deleted or moved. It shows again if it comes back."
	default:
		frame.Note = fmt.Sprintf("%s cannot be read: %v.", name, err)
	}
	frame.Form = protocol.FileProblem
	return frame
}

// fileView is a pane that shows a file. It reads the file only while a window does.
type fileView struct {
	host   *Host
	record *workspace.FileView
	page   *webPage
}

func (h *Host) newFileView(_ *caller, l launch, _ *livePane) (content, error) {
	return &fileView{host: h, record: l.File, page: h.newWebPage(l.File.Path, browser.Owner{})}, nil
}

const drawingPage = `<!doctype html><meta name=color-scheme content="light dark">
<body style="margin:0;height:100vh;display:flex;align-items:center;justify-content:center">
<img alt="This is not an SVG that can be drawn." src="data:image/svg+xml;base64,%s"
style="max-width:calc(100vw - 32px);max-height:calc(100vh - 32px);object-fit:contain;color:#555;background:repeating-conic-gradient(#ececec 0 25%%,#fff 0 50%%) 0 0/16px 16px">`

// drawInBrowser makes a page of an SVG, since a window can draw only its plain shapes and not its text.
func (v *fileView) drawInBrowser(path string, frame *protocol.FileFrame, env shell.Env) {
	if frame.Form != protocol.FileImage || !frame.Renders {
		return
	}
	if _, err := browser.Find(v.host.settings.Current().Settings.Browser.Program, env); err != nil {
		frame.Note = "Only its plain shapes are drawn, and no text, since that takes a browser. " + browser.Installing
		return
	}
	v.page.Preview(browser.Preview{Path: path, HTML: fmt.Sprintf(drawingPage, base64.StdEncoding.EncodeToString(frame.Image)), Inert: true})
	frame.Form, frame.Image = protocol.FilePage, nil
}

func (v *fileView) nameLocked() string { return filepath.Base(v.record.Path) }
func (*fileView) atRisk() []string     { return nil }
func (v *fileView) close()             { v.page.close() }

func (v *fileView) describeLocked(info *protocol.PaneInfo, _ bool) {
	info.File = &protocol.FileInfo{Path: v.record.Path, Source: v.record.Source}
}

type fileWatcher struct {
	pageSlot
	stop context.CancelFunc

	mu   sync.Mutex
	next *protocol.FileFrame
}

func (v *fileView) watchLocked(w *window) watcher {
	ctx, stop := context.WithCancel(context.Background())
	watcher, record := &fileWatcher{stop: stop}, *v.record
	go textfile.Follow(ctx, record.Path, func() {
		frame := readShown(record)
		v.drawInBrowser(record.Path, frame, w.launch.env)
		v.host.locked(func() {
			watcher.mu.Lock()
			defer watcher.mu.Unlock()
			watcher.next = frame
			watcher.showLocked(v.page, w, frame.Form == protocol.FilePage && ctx.Err() == nil)
		})
		w.wake()
	})
	return watcher
}

func (w *fileWatcher) fill(frame *protocol.PaneFrame) (changed bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	frame.File, w.next = w.next, nil
	return w.pageSlot.fill(frame) || frame.File != nil
}

func (w *fileWatcher) closeLocked() {
	w.stop()
	w.pageSlot.closeLocked()
}

// showSourceLocked has every window begin its view of the file anew.
func (h *Host) showSourceLocked(_ *caller, args protocol.For[bool]) error {
	record := h.recordLocked(args.Pane)
	if record == nil || record.File == nil || record.File.Source == args.Value {
		return nil
	}
	record.File.Source = args.Value
	for _, w := range h.windows {
		if v := w.viewers[args.Pane]; v != nil {
			v.closeLocked()
			delete(w.viewers, args.Pane)
		}
	}
	return nil
}

func (h *Host) completeFile(_ *caller, typed string) (entries []protocol.FileEntry, _ error) {
	const mostListed = 200
	dir, part := filepath.Split(typed)
	if !filepath.IsAbs(dir) {
		return nil, nil
	}
	all, _ := os.ReadDir(dir) // A path that is half typed has no entries.
	at := func(name string) int { return strings.Index(strings.ToLower(name), strings.ToLower(part)) }
	all = slices.DeleteFunc(all, func(e os.DirEntry) bool { return at(e.Name()) < 0 || (part == "" && strings.HasPrefix(e.Name(), ".")) })
	slices.SortStableFunc(all, func(a, b os.DirEntry) int { return min(at(a.Name()), 1) - min(at(b.Name()), 1) })
	for _, e := range all[:min(len(all), mostListed)] {
		entry := protocol.FileEntry{Path: filepath.Join(dir, e.Name()), Name: e.Name()}
		if entry.Folder = checkDir(entry.Path) == nil; entry.Folder {
			entry.Path += string(filepath.Separator)
		}
		entries = append(entries, entry)
	}
	return entries, nil
}
