package documentview

import (
	"fmt"
	"path/filepath"
	"strings"

	"berth/browser"
	"berth/config/keys"
	"berth/document/textfile"
	"berth/protocol"
	"berth/term"
	"berth/ui/kit"
	"berth/ui/textview"
	"berth/ui/textview/markdown"
)

// File is a pane that shows a file.
type File struct {
	frame
	form    protocol.FileForm
	renders bool
	text    *textview.Rich
	picture *picture
}

// NewFile returns a view that waits for its first frame.
func NewFile(window Window) *File {
	f := &File{}
	edit := kit.NewButton("Open in editor", kit.Quiet, func() {
		protocol.EditFile.Post(window.Link.Client, protocol.EditFileArgs{File: f.path()})
	})
	f.init(f, window, f.showSource, edit)
	f.title.Icon, f.rendered.Text = kit.IconDocument, "Rendered"
	f.showSwitch(false, false)
	return f
}

func (f *File) path() string {
	if f.info.File == nil {
		return ""
	}
	return f.info.File.Path
}

func (f *File) showSource(source bool) { post(&f.frame, protocol.ShowSource, source) }

// Present implements panes.Content.
func (f *File) Present(info protocol.PaneInfo) {
	if f.info = info; f.title.Text == "" {
		f.title.Text = filepath.Base(f.path())
		f.redraw()
	}
}

// Apply implements panes.Content.
func (f *File) Apply(frame protocol.PaneFrame) {
	if frame.File != nil {
		f.show(frame.File)
	}
	if f.page == nil || frame.Page == nil {
		return
	}
	if f.page.Apply(frame); frame.Page.Status != nil {
		f.showAddress(frame.Page.Status.Address)
	}
}

func (f *File) show(file *protocol.FileFrame) {
	if file.Form != f.form {
		f.text, f.picture = nil, nil
		f.banner.show(kit.IconNone, kit.Muted, "")
	}
	f.form, f.renders, f.detail.Text = file.Form, file.Renders, filepath.Dir(f.path())
	f.holdPage(file.Form == protocol.FilePage)
	f.showSwitch(file.Renders, f.info.File != nil && f.info.File.Source)
	note := file.Note
	switch file.Form {
	case protocol.FilePage:
		f.body = f.page
	case protocol.FileImage:
		if f.picture == nil {
			f.picture = newPicture()
		}
		shown := f.picture
		f.body = shown
		shown.load(file.Image, func(err error) {
			if f.picture != shown {
				return
			}
			if err != nil {
				f.body = newMessage(fmt.Sprintf("%s cannot be shown: %v.", f.title.Text, err))
			} else {
				f.detail.Text = fmt.Sprintf("%d × %d, %s", shown.source.Size.X, shown.source.Size.Y, textfile.Size(file.Size))
			}
			f.redraw()
		})
	case protocol.FileSource, protocol.FileMarkdown:
		if f.text == nil {
			f.text = f.newRich()
		}
		if f.body = f.text; file.Text == "" {
			f.body = newMessage(f.title.Text + " is empty.")
		} else if file.Form == protocol.FileSource {
			f.text.SetParts(textview.Source(f.title.Text, file.Text))
		} else {
			f.text.Widest = proseWidth
			f.text.SetParts(markdown.Parts(file.Text, f.imagesBeside(f.path())))
		}
	default:
		f.body, note = newMessage(note), ""
	}
	if f.page == nil {
		f.banner.show(kit.IconInfo, kit.Muted, note)
	}
	f.redraw()
	if place, left := f.window.Places[f.info.ID]; left && f.text != nil {
		delete(f.window.Places, f.info.ID)
		f.text.ScrollToFraction(place.scrolled)
	}
}

// showAddress says where a link or a script has taken a page, since the bar still names the file.
func (f *File) showAddress(address string) {
	var text string
	address = strings.TrimPrefix(address, "remote:")
	if path, _ := browser.PathOf(address); path != f.path() && browser.Site(address) != "" {
		text = "This is no longer " + f.title.Text + ", but " + browser.Site(address) + "."
	}
	if text != f.banner.text {
		f.banner.show(kit.IconInfo, kit.Muted, text, kit.Choice{Text: "Back to the file", Emphasis: kit.Outlined, Run: func() { post(&f.frame, protocol.PageGo, f.path()) }})
		f.redraw()
	}
}

// SetActive implements panes.Content.
func (f *File) SetActive(active bool) {
	if f.active = active; f.page != nil {
		f.page.SetActive(active)
	}
}

// Key implements panes.Content.
func (f *File) Key(key term.Key) bool { return f.body != nil && f.body.Key(key) }

// Action implements panes.Content.
func (f *File) Action(action keys.Action) func() {
	switch {
	case action == keys.TogglePreview && f.renders && f.info.File != nil:
		return func() { f.showSource(!f.info.File.Source) }
	case f.body != nil:
		return f.body.Action(action)
	}
	return nil
}

// Dropped implements panes.Content.
func (f *File) Dropped(paths []string) {
	if f.page != nil {
		f.page.Dropped(paths)
	}
}

// Release implements panes.Content.
func (f *File) Release() {
	if f.holdPage(false); f.text != nil {
		f.window.Places[f.info.ID] = place{scrolled: f.text.Fraction()}
	}
}
