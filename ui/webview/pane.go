// Package webview is a web pane: the picture of a page that runs in the host's browser, its
// address bar, and all that a browser would draw around and over it.
package webview

import (
	"bytes"
	"image"
	"image/png"
	"runtime"
	"time"

	"fyne.io/fyne/v2"

	"berth/browser"
	"berth/config/keys"
	"berth/protocol"
	"berth/term"
	"berth/ui/kit"
	"berth/ui/link"
	"berth/ui/markup"
	"berth/ui/native"
	"berth/workspace"
)

const barHeight = 36

// Window is what a pane needs of the window around it.
type Window struct {
	Link   func() *link.Link
	Canvas fyne.Canvas
	Say    func(string)
	Close  func(workspace.PaneID)
	// OpenTab shows an address in a new web tab, and OpenOutside in the system's browser.
	OpenTab, OpenOutside func(address string)
	// SendToAgent calls sent once an agent has been handed the picture.
	SendToAgent func(png []byte, sent func())
	// Sketches holds the unfinished markup of panes that are out of view.
	Sketches Sketches
}

// Sketches are pictures being marked up, by pane.
type Sketches map[workspace.PaneID]*markup.Sketch

// Pane implements panes.Content.
type Pane struct {
	kit.Drawing
	window Window
	id     workspace.PaneID
	info   protocol.PageInfo
	status browser.Status
	// known is set once the host has sent a status.
	known, active, released, secure bool

	back, rule kit.Box
	surface    *surface
	// The rest are nil unless they are shown.
	bar      *bar
	banner   fyne.CanvasObject
	message  *message
	question *question
	markup   *markup.Editor
}

// New returns a web pane.
func New(window Window, id workspace.PaneID) *Pane {
	p := NewBare(window, id)
	p.bar = newBar(p)
	if sketch := window.Sketches[id]; sketch != nil {
		delete(window.Sketches, id)
		p.edit(sketch)
	}
	return p
}

// NewBare returns a page with no address bar, to be put inside another content of the pane id.
func NewBare(window Window, id workspace.PaneID) *Pane {
	p := &Pane{window: window, id: id, back: kit.NewBox(), rule: kit.NewBox()}
	p.surface = newSurface(p)
	p.Init(p, nil, p.arrange)
	return p
}

func post[T any](p *Pane, command protocol.Command[protocol.For[T], protocol.None], value T) {
	if !p.released {
		command.Post(p.window.Link().Client, protocol.For[T]{Pane: p.id, Value: value})
	}
}

func (p *Pane) doing(action browser.Action) func() {
	return func() { post(p, protocol.PageDo, action) }
}

func (p *Pane) arrange(room fyne.Size) {
	p.Objects = nil
	var top float32
	show := func(object fyne.CanvasObject, x, y, width, height float32) {
		kit.Place(object, x, y, width, height)
		p.Objects = append(p.Objects, object)
	}
	if p.bar != nil {
		top = kit.Px(barHeight)
		var tools fyne.CanvasObject = p.bar
		if p.markup != nil {
			tools, top = p.markup.Toolbar, max(top, kit.HeightAt(p.markup.Toolbar, room.Width-kit.Px(12)))
		}
		show(tools, kit.Px(6), 0, room.Width-kit.Px(12), top-1)
		show(p.rule.Fill(kit.Hairline).Rectangle, 0, top-1, room.Width, 1)
	}
	width, height := room.Width, room.Height-top
	if p.markup == nil || p.surface.picture == nil { // A taller toolbar should not resize the page.
		kit.Place(p.surface, 0, top, width, height)
	}
	p.surface.Refresh() // It has a size for the page even while something else is in its place.
	floating := func(object fyne.CanvasObject, widest, part float32) {
		own := min(kit.Px(widest), width-kit.Px(24))
		tall := min(kit.HeightAt(object, own), height)
		show(object, float32(int(width-own)/2), top+float32(int((height-tall)*part)), own, tall)
	}
	switch {
	case p.markup != nil:
		show(p.markup, 0, top, width, height)
		return
	case p.message != nil:
		show(p.message, 0, top, width, height)
	default:
		p.Objects = append(p.Objects, p.surface)
	}
	if p.banner != nil {
		floating(p.banner, 480, 0.98)
	}
	if p.question != nil {
		show(p.back.Fill(kit.Scrim).Rectangle, 0, top, width, height)
		floating(p.question.card, 400, 0.2)
	}
}

func (p *Pane) redraw() {
	p.Refresh()
	kit.Repaint(p)
}

// Present implements panes.Content.
func (p *Pane) Present(info protocol.PaneInfo) {
	if info.Page != nil && info.Page.Server != p.info.Server {
		p.info = *info.Page
		p.message = p.newMessage()
		p.redraw()
	}
}

// Apply implements panes.Content.
func (p *Pane) Apply(all protocol.PaneFrame) {
	frame := all.Page
	if frame == nil {
		return
	}
	if frame.First {
		post(p, protocol.PageFit, p.surface.viewport)
		post(p, protocol.PageFocus, p.active)
	}
	if frame.Status != nil {
		p.setStatus(*frame.Status)
	}
	if frame.Picture != nil {
		p.surface.show(frame.Picture)
	}
	if frame.Offer != nil && p.active && p.markup == nil && p.window.Canvas.Overlays().Top() == nil {
		p.showOffer(*frame.Offer)
	}
	if frame.Copied != "" {
		fyne.CurrentApp().Clipboard().SetContent(frame.Copied)
	}
	if frame.Notice != "" {
		p.window.Say(frame.Notice)
	}
}

func (p *Pane) setStatus(status browser.Status) {
	before, first := p.status, !p.known
	if p.status, p.known = status, true; status.Cursor != before.Cursor && p.surface.inside {
		fyne.Do(func() { native.RefreshPointer(p.window.Canvas) })
	}
	if before.Cursor, before.Title = status.Cursor, status.Title; before == status && !first {
		return
	}
	if first || status.Problem != before.Problem || (status.Address == "") != (before.Address == "") {
		p.message = p.newMessage()
	}
	if asked := status.Question; asked == nil || p.question == nil || p.question.id != asked.ID {
		p.showQuestion(asked)
	}
	if p.bar != nil {
		p.bar.follow(status.Address != before.Address)
	}
	p.settle()
}

// settle puts the keyboard where it belongs, and the banner up or down.
func (p *Pane) settle() {
	secure := runtime.GOOS == "darwin" && p.active && p.status.Password && p.markup == nil
	if secure != p.secure {
		p.secure = secure
		native.SecureKeyboard(secure)
	}
	p.banner = p.newBanner()
	p.redraw()
	switch {
	case !p.active || p.window.Canvas.Overlays().Top() != nil:
	case p.question != nil:
		p.question.takeKeyboard()
	case p.bar != nil && p.bar.interrupted:
		p.bar.interrupted = false
		p.window.Canvas.Focus(p.bar.field)
	case p.bar != nil && p.known && p.status.Address == "" && !p.bar.field.left:
		p.bar.takeKeyboard()
	}
}

// SetActive implements panes.Content.
func (p *Pane) SetActive(active bool) {
	if p.active = active; !active {
		if p.bar != nil {
			p.bar.interrupted = p.bar.editing()
		}
		p.releaseKeyboard()
	}
	post(p, protocol.PageFocus, active)
	p.settle()
}

// releaseKeyboard takes it from the pane's own fields.
func (p *Pane) releaseKeyboard() {
	if (p.bar != nil && p.bar.editing()) || (p.question != nil && p.question.hasKeyboard()) {
		p.window.Canvas.Unfocus()
	}
}

func (p *Pane) claimKeyboard() {
	if !p.active {
		protocol.Focus.Post(p.window.Link().Client, protocol.Target(p.id))
	}
}

func (p *Pane) pressed() {
	if p.releaseKeyboard(); p.bar != nil {
		p.bar.interrupted = false
		p.bar.showSite()
	}
	p.claimKeyboard()
}

// Key implements panes.Content.
func (p *Pane) Key(key term.Key) (taken bool) {
	switch {
	case p.bar != nil && p.markup == nil && (p.bar.editing() || p.status.Address == "" && !p.bar.field.left):
		return p.bar.key(key)
	case p.question != nil && p.markup == nil:
		return p.question.key(key)
	case key.Code == 'v' && key.Mods == primary, key.Code == term.KeyInsert && key.Mods == term.Shift:
		p.paste()
	case p.markup != nil:
		return p.markup.Key(key)
	case p.message != nil:
		return p.message.key(key)
	default:
		p.surface.inputAt = time.Now()
		post(p, protocol.PageKey, key)
	}
	return true
}

func (p *Pane) paste() {
	if text := fyne.CurrentApp().Clipboard().Content(); p.markup != nil {
		p.markup.Type(text)
	} else if text != "" {
		post(p, protocol.PagePaste, text)
	}
}

// Action implements panes.Content.
func (p *Pane) Action(name keys.Action) func() {
	clipboard := fyne.CurrentApp().Clipboard()
	if field, typing := p.window.Canvas.Focused().(fyne.Shortcutable); typing && p.window.Canvas.Overlays().Top() == nil {
		edits := map[keys.Action]fyne.Shortcut{
			keys.Copy: &fyne.ShortcutCopy{Clipboard: clipboard}, keys.Paste: &fyne.ShortcutPaste{Clipboard: clipboard}, keys.SelectAll: &fyne.ShortcutSelectAll{},
		}
		if edit := edits[name]; edit != nil {
			return func() { field.TypedShortcut(edit) }
		}
	}
	switch {
	case name == keys.Paste:
		return p.paste
	case p.markup != nil:
		return nil
	case name == keys.PageAddress && p.bar != nil:
		return p.bar.takeKeyboard
	case name == keys.CopyPage && p.showsPage():
		return func() { p.copyImage(p.surface.visible()) }
	case name == keys.MarkUpPage && p.showsPage() && p.bar != nil:
		return p.markUp
	}
	if action, known := browserActions[name]; known {
		return p.doing(action)
	}
	return nil
}

var browserActions = map[keys.Action]browser.Action{
	keys.PageBack: browser.Back, keys.PageForward: browser.Forward, keys.PageReload: browser.Reload, keys.Copy: browser.Copy, keys.SelectAll: browser.SelectAll,
}

func (p *Pane) showsPage() bool { return p.surface.picture != nil && p.message == nil }

// Dropped implements panes.Content. An HTML file opens in a pane that shows no page.
func (p *Pane) Dropped(paths []string) {
	if p.showsPage() {
		post(p, protocol.PageDrop, browser.Drop{Files: paths, X: p.surface.last.X, Y: p.surface.last.Y})
	} else if p.bar != nil && len(paths) > 0 {
		p.bar.visit(paths[0])
	}
}

// Release implements panes.Content.
func (p *Pane) Release() {
	if p.markup != nil && p.markup.Leave() {
		p.window.Sketches[p.id] = p.markup.Sketch
	}
	p.releaseKeyboard()
	p.surface.stopWatching()
	p.active, p.released = false, true
	p.settle()
}

func (p *Pane) markUp() {
	p.pressed()
	p.edit(markup.NewSketch(p.surface.still()))
	p.settle()
}

func (p *Pane) edit(sketch *markup.Sketch) {
	var editor *markup.Editor
	resume := func() {
		if p.markup == editor {
			p.markup = nil
			post(p, protocol.PageDrawn, protocol.None{})
			p.settle()
		}
	}
	editor = markup.New(sketch, markup.Ends{
		Cancel: resume,
		Done: func(picture *image.RGBA) {
			p.copyImage(picture)
			resume()
		},
		Send: func(picture *image.RGBA) { p.window.SendToAgent(encode(picture), resume) },
	})
	p.markup, editor.OnPressed = editor, p.pressed
}

func encode(picture image.Image) []byte {
	var encoded bytes.Buffer
	_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, picture) // A buffer takes everything.
	return encoded.Bytes()
}

func (p *Pane) copyImage(picture image.Image) {
	go func() {
		notice := "The picture is on the clipboard."
		if err := native.CopyImage(encode(picture)); err != nil {
			notice = "Cannot copy the picture: " + err.Error()
		}
		native.Do(func() { p.window.Say(notice) })
	}()
}
