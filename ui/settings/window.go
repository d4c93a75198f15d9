// Package settings is the window over config.toml.
package settings

import (
	"strings"

	"fyne.io/fyne/v2"

	"berth/config"
	"berth/config/keys"
	"berth/term"
	"berth/ui/keyboard"
	"berth/ui/kit"
	"berth/ui/link"
)

// Owner is the window that opened the settings.
type Owner struct {
	File     *config.File
	Link     func() *link.Link
	OpenFile func()
	Closed   func()
}

// Window shows the settings file and saves each change as it is made.
type Window struct {
	owner   Owner
	frame   fyne.Window
	root    *kit.Drawing
	index   *kit.List
	pages   []page
	current int
	notices *kit.Notices
}

// page is one entry of the index.
type page struct {
	icon    kit.Icon
	title   string
	content fyne.CanvasObject
	show    func(config.Settings)
	// relayout, on a form, makes room for rows that have come or gone.
	relayout func()
	// key, if set, sees the page's key presses first.
	key func(term.Key) bool
}

// Open shows a new settings window.
func Open(app fyne.App, owner Owner) *Window {
	w := &Window{owner: owner, frame: app.NewWindow("Berth Settings"), index: kit.NewList(), notices: kit.NewNotices()}
	w.pages = []page{w.appearancePage(), w.terminalPage(), w.keyboardPage(), w.workspacesPage(), w.agentsPage(), w.addOnsPage(), w.mailPage(), w.secretsPage()}
	w.index.OnPressed = w.turnTo
	surface, edge := kit.NewBox(), kit.NewBox()
	title := kit.NewLabel("", kit.Face{Bold: true})
	openFile := kit.NewButton("Open config.toml", kit.Quiet, owner.OpenFile)
	w.root = kit.Draw(func() fyne.Size { return fyne.NewSize(kit.Px(600), kit.Px(320)) }, func(room fyne.Size) {
		side, margin, head := kit.Px(170), kit.Px(8), kit.Px(44)
		shown := w.pages[w.current]
		surface.Fill(kit.Sidebar).At(0, 0, side, room.Height)
		edge.Fill(kit.Hairline).At(side, 0, 1, room.Height)
		kit.Place(w.index, margin, margin, side-2*margin, room.Height-head-margin)
		kit.Place(openFile, margin, room.Height-margin-kit.Px(26), side-2*margin, kit.Px(26))
		title.Text = shown.title
		kit.Place(title, side+kit.Px(pageMargin), 0, room.Width/2, head)
		title.Refresh()
		kit.Place(shown.content, side+1, head, room.Width-side-1, room.Height-head)
		kit.Place(w.notices, side, 0, room.Width-side, room.Height)
		w.root.Objects = []fyne.CanvasObject{surface.Rectangle, edge.Rectangle, w.index, title, shown.content, openFile, w.notices}
	})
	w.frame.SetPadded(false)
	w.frame.SetContent(w.root)
	w.frame.Resize(fyne.NewSize(kit.Px(760), kit.Px(540)))
	w.frame.SetOnClosed(func() {
		w.canvas().Unfocus() // A field saves when it loses the keyboard.
		owner.Closed()
	})
	w.turnTo(0)
	w.frame.Show()
	keyboard.Attach(w.frame, w.key)
	return w
}

func (w *Window) canvas() fyne.Canvas { return w.frame.Canvas() }

// Raise brings the window to the front.
func (w *Window) Raise() { w.frame.RequestFocus() }

func (w *Window) turnTo(index int) {
	w.canvas().Unfocus()
	w.current = index
	items := make([]kit.Item, len(w.pages))
	for i, p := range w.pages {
		items[i] = kit.Item{Icon: p.icon, IconTone: kit.Muted, Title: p.title, Selected: i == index, Quiet: true}
	}
	w.index.SetItems(items)
	w.root.Refresh()
	w.pages[index].content.Refresh()
	w.Update()
}

// Update shows the file as it is now.
func (w *Window) Update() {
	loaded := w.owner.File.Current()
	w.pages[w.current].show(loaded.Settings)
	w.notices.Keep("file", Problems(loaded, w.owner.OpenFile))
}

// Problems returns the notice for what is wrong in a settings file; it has no text if nothing is.
func Problems(loaded config.Loaded, openFile func()) kit.Notice {
	text := strings.Join(loaded.Warnings, "\n")
	if loaded.Err != nil {
		text = loaded.Err.Error() + "\nThe last good settings stay in use."
	}
	return kit.Notice{Text: text, Problem: true, Choices: []kit.Choice{{Text: "Open config.toml", Emphasis: kit.Outlined, Run: openFile}}}
}

func (w *Window) saved(err error) {
	if err != nil {
		w.notices.Say(err.Error())
	}
	w.Update()
}

func (w *Window) key(key term.Key) bool {
	if open, taken := kit.OverlayKey(w.canvas(), key); open || key.Action == term.KeyRelease {
		return taken
	}
	if own := w.pages[w.current].key; own != nil && own(key) {
		return true
	}
	action, _ := w.owner.File.Current().Settings.Keys.Lookup(keys.Chord{Code: key.Code, Mods: key.Mods})
	switch {
	case key.Code == term.KeyEscape || action == keys.ClosePane || action == keys.CloseWindow:
		w.frame.Close()
	case action == keys.NextTab:
		w.turnTo((w.current + 1) % len(w.pages))
	case action == keys.PreviousTab:
		w.turnTo((w.current + len(w.pages) - 1) % len(w.pages))
	default:
		return false
	}
	return true
}
