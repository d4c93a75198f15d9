package ui

import (
	"cmp"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"fyne.io/fyne/v2"

	"berth/config"
	"berth/config/keys"
	"berth/protocol"
	"berth/term"
	"berth/ui/chatview"
	"berth/ui/documentview"
	"berth/ui/keyboard"
	"berth/ui/kit"
	"berth/ui/link"
	"berth/ui/native"
	"berth/ui/nav"
	"berth/ui/panes"
	"berth/ui/settings"
	"berth/ui/termview"
	"berth/ui/webview"
	"berth/workspace"
)

var (
	defaultShape = workspace.Shape{Width: 1128, Height: 700}
	defaultGrid  = term.Size{Cols: 100, Rows: 30}
	smallest     = fyne.NewSize(420, 240)
)

// window is one Berth window. Everything in it belongs to the UI thread.
type window struct {
	app      fyne.App
	frame    fyne.Window
	paths    config.Paths
	file     *config.File
	settings config.Settings
	request  protocol.AttachArgs

	link        *link.Link
	attached    bool
	reconnected time.Time
	snapshot    *protocol.Snapshot
	// workspace and tab point into snapshot, and may be nil.
	workspace *protocol.WorkspaceInfo
	tab       *protocol.TabInfo
	shape     workspace.Shape
	// appearance is what the host was last told.
	appearance term.Appearance
	sized      bool
	exit       exit

	root      *kit.Drawing
	sidebar   *nav.Sidebar
	strip     *nav.Strip
	area      *panes.Area
	panel     *panel
	assistant *assistant
	boards    *boards
	// keyed is the tab that has the keyboard, and active is set while the window has the system's.
	keyed    workspace.TabID
	active   bool
	empty    *kit.Message
	notices  *kit.Notices
	tips     *kit.Tips
	keyboard *keyboard.Keyboard
	// typedKeys holds the keys that a program saw go down, so it sees only those come up.
	typedKeys      map[term.KeyCode]bool
	toldTyping     time.Time
	actions        map[keys.Action]action
	settingsWindow *settings.Window
	layouts        layouts
	changes        *shownChanges
	cards          cards
	remotes        remotes
	chatPlaces     chatview.Places
	// sketches and places are where the person left off in panes that are out of view.
	sketches webview.Sketches
	places   documentview.Places
	// dismissedProblems stay dismissed when their workspace comes back into view.
	dismissedProblems map[string]bool
	// agentChoices has those of each host that has been asked.
	agentChoices map[string][]protocol.AgentChoice
}

func newWindow(application fyne.App, paths config.Paths, file *config.File, request protocol.AttachArgs) *window {
	w := &window{
		active: true, app: application, paths: paths, file: file, request: request, settings: file.Current().Settings,
		snapshot: &protocol.Snapshot{}, appearance: request.Appearance, typedKeys: map[term.KeyCode]bool{}, dismissedProblems: map[string]bool{},
		agentChoices: map[string][]protocol.AgentChoice{}, sketches: webview.Sketches{}, places: documentview.Places{},
	}
	kit.UseStyle(w.appearance.Palette, w.settings.Appearance.Zoom, 1)
	w.actions = w.newActions()
	w.sidebar, w.strip, w.area = nav.NewSidebar(w), nav.NewStrip(w), panes.NewArea(w, w.look())
	w.empty, w.notices = kit.NewMessage(), kit.NewNotices()
	w.tips = kit.NewTips(func(name keys.Action) string { return w.settings.Keys.Label(name) })
	w.panel, w.assistant, w.boards = newPanel(w), newAssistant(w), newBoards(w)
	w.root = kit.Draw(w.minSize, w.arrange, w.sidebar, w.strip, w.area, w.empty, w.notices)
	w.frame = application.NewWindow("Berth")
	w.frame.SetCloseIntercept(func() { go w.close() })
	w.frame.SetPadded(false)
	w.frame.SetOnDropped(w.dropped)
	return w
}

func (w *window) solo() bool { return len(w.request.Solo) > 0 }

// Client implements nav.Window and panes.Window.
func (w *window) Client() *protocol.Client { return w.link.Client }

// Canvas implements panes.Window.
func (w *window) Canvas() fyne.Canvas { return w.frame.Canvas() }

func (w *window) minSize() fyne.Size {
	if w.solo() {
		return fyne.NewSize(40, 20)
	}
	return smallest
}

// chrome is the room that the sidebar and tab strip take in a window of this width.
func (w *window) chrome(width float32) fyne.Size {
	if w.solo() {
		return fyne.Size{}
	}
	size := fyne.NewSize(kit.Px(nav.SidebarWidth), kit.Px(nav.BarHeight))
	if w.shape.SidebarHidden {
		size.Width = 0
	}
	size.Width = min(size.Width, float32(int(width*0.4)))
	return size
}

func (w *window) arrange(room fyne.Size) {
	drawer, under := w.assistant.width(room), w.panel.height(room)
	right := room.Width - drawer
	left, top := w.chrome(right).Components()
	if drawer > 0 && right-left < kit.Px(smallest.Width) {
		left = 0
	}
	w.root.Objects = nil
	show := func(object fyne.CanvasObject, x, y, width, height float32) {
		if width > 0 && height > 0 {
			kit.Place(object, x, y, width, height)
			w.root.Objects = append(w.root.Objects, object)
		}
	}
	switch {
	case w.boards.up():
		show(w.boards, 0, 0, right, room.Height)
	case w.changes != nil:
		show(w.changes.View, left, top, right-left, room.Height-top)
	default:
		show(w.area, left, top, right-left, room.Height-top-under)
		show(w.empty, left, top, right-left, room.Height-top)
		show(w.panel, left, room.Height-under, right-left, under)
	}
	if !w.boards.up() {
		show(w.sidebar, 0, 0, left, room.Height)
		show(w.strip, left, 0, right-left, top)
	}
	show(w.assistant, right, 0, drawer, room.Height)
	show(w.notices, left, top, right-left, room.Height-top)
	show(w.tips, 0, 0, room.Width, room.Height)
	if w.sized && (room.Width != w.shape.Width || room.Height != w.shape.Height) {
		w.shape.Width, w.shape.Height = room.Components()
		w.saveShape()
	}
}

func (w *window) saveShape() {
	if w.attached && !w.solo() {
		protocol.SetShape.Post(w.Client(), w.shape)
	}
}

// open shows the window at its size, and only then lets panes take theirs from it.
func (w *window) open(first connection) {
	w.link, w.shape = first.link, first.attached.Shape
	w.frame.Resize(w.wantedSize(1))
	var fonts sync.WaitGroup
	fonts.Go(kit.LoadFonts) // OpenGL takes longer to start than they do to parse.
	w.frame.SetContent(kit.Spacer())
	w.frame.Show()
	fonts.Wait()
	w.frame.SetContent(w.root)
	if scale := termview.Scale(w.Canvas()); scale != 1 {
		w.useStyle()
		w.frame.Resize(w.wantedSize(scale))
	}
	w.sized = true
	w.keyboard = keyboard.Attach(w.frame, w.key)
	w.keyboard.SetOptions(keyboard.Options{OptionAsAlt: w.settings.Terminal.OptionAsAlt})
	native.ReportLeaving(w.frame)
	native.NapWhenIdle()
	w.app.Lifecycle().SetOnEnteredForeground(func() { w.setActive(true) })
	w.app.Lifecycle().SetOnExitedForeground(func() { w.setActive(false) })
	if !w.solo() {
		w.link.AtFirstPause(kit.ScanFonts)
		debug.SetGCPercent(50) // Most of the heap is fonts, which never become garbage.
	}
	w.followSettings()
	w.use(first)
}

func (w *window) wantedSize(scale float32) fyne.Size {
	grid := w.request.Size
	if w.solo() {
		grid = cmp.Or(grid, defaultGrid)
	}
	if grid == (term.Size{}) {
		return fyne.NewSize(cmp.Or(w.shape.Width, defaultShape.Width), cmp.Or(w.shape.Height, defaultShape.Height))
	}
	size := termview.SizeFor(grid, w.look(), scale)
	return size.Add(w.chrome(size.Width * 10))
}

func (w *window) setActive(active bool) {
	w.active = active
	w.showKeyed()
	if w.attached {
		protocol.SetFocused.Post(w.Client(), active)
	}
}

// use takes a connection, or shows why there is none.
func (w *window) use(c connection) {
	w.attached = c.err == nil
	if !w.attached {
		w.showTrouble(c)
		return
	}
	w.link, w.request.ID, w.request.Dir = c.link, c.attached.ID, ""
	w.exit.host.Store(c.link.Client)
	w.link.Deliver(w.apply, w.disconnected)
	w.setActive(w.active)
	if path := w.request.Layout; path != "" {
		w.request.Layout = ""
		w.openLayout(path)
	}
}

const hostRestarted = "The Berth host stopped unexpectedly. Your tabs are back with fresh shells."

func (w *window) showTrouble(c connection) {
	w.notices.Unsay(hostRestarted)
	if c.err != errOtherRevision { //nolint:errorlint // connect returns it bare.
		w.empty.Say("The Berth host is not running", kit.Sentence(c.err.Error()), kit.Choice{Text: "Try again", Emphasis: kit.Primary, Run: w.reconnect})
		return
	}
	w.empty.Say("Berth has changed since its host started",
		fmt.Sprintf("This window (%s) cannot work with the running host (%s). Restarting ends everything that runs in it; tabs come back with fresh shells.", protocol.Version, c.link.Host.Version),
		kit.Choice{Text: "Restart the host", Emphasis: kit.Destructive, Run: func() {
			go func() {
				_, _ = protocol.Quit.Call(c.link.Client, protocol.QuitArgs{Force: true}) // Reconnecting shows what came of it.
				c.link.Close()
				native.Do(w.reconnect)
			}()
		}})
}

// disconnected brings back a host that died, once: one that dies again at once is left alone.
func (w *window) disconnected() {
	w.attached = false
	switch {
	case w.exit.begun.Load():
	case w.solo():
		w.quit(statusHungUp)
	default:
		w.showSnapshot(&protocol.Snapshot{})
		if time.Since(w.reconnected) < 5*time.Second {
			w.showTrouble(connection{err: fmt.Errorf("it stopped again straight after a restart; see %s", protocol.LogFile(w.paths))})
			return
		}
		w.notices.Say(hostRestarted)
		w.reconnect()
	}
}

func (w *window) reconnect() {
	w.reconnected = time.Now()
	w.empty.Say("Starting the Berth host…", "")
	request := w.request
	request.Appearance = w.appearance
	go func() {
		c := connect(w.paths, func() protocol.AttachArgs { return request })
		native.Do(func() { w.use(c) })
	}()
}

func (w *window) apply(update *protocol.Update) {
	if update.Snapshot != nil {
		w.showSnapshot(update.Snapshot)
	}
	for _, frame := range update.Frames {
		for _, area := range w.areas() {
			area.Apply(frame)
		}
	}
	w.caughtUp(update)
	if update.Clipboard != nil {
		w.app.Clipboard().SetContent(*update.Clipboard)
	}
	if update.Selection != nil {
		w.selected(*update.Selection)
	}
	for _, notice := range update.Notices {
		w.notices.Say(notice)
	}
	if update.Board != nil {
		w.boards.ShowBoard(*update.Board)
	}
	if update.Mail != nil {
		w.openMail(*update.Mail)
	}
	if update.Raise {
		w.frame.RequestFocus()
	}
	if update.Exit != nil {
		w.quit(*update.Exit)
	}
}

func (w *window) showSnapshot(snapshot *protocol.Snapshot) {
	w.snapshot = snapshot
	w.workspace, w.tab = snapshot.InView(w.request.ID)
	w.presentAreas()
	title := "Berth"
	if w.boards.up() {
		title = w.boards.shown.Name + " — Berth"
	} else if w.tab != nil {
		title = nav.OnItsHost(fmt.Sprintf("%.200s", w.tab.Name), w.tab.ID) + " — Berth"
	}
	if title != w.frame.Title() {
		w.frame.SetTitle(title)
	}
	if w.solo() {
		return
	}
	w.followLayouts()
	w.followChanges()
	active := w.tab
	if w.changes != nil {
		active = nil
	}
	w.sidebar.Present(snapshot, w.workspace, active, w.layouts.Templates)
	w.strip.Present(w.workspace, active, w.layouts.Templates)
	w.reportLayouts()
	w.showCard()
	w.offerDevshell()
	if w.tab != nil {
		w.empty.Clear()
	} else if w.attached && !w.linkDown() {
		w.showNoTabs()
	}
	w.showRemotes()
}
