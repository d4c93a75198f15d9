package board

import (
	"slices"

	"fyne.io/fyne/v2"

	"berth/config/keys"
	"berth/protocol"
	"berth/ui/kit"
	"berth/workspace"
)

// Icon stands for a board.
const Icon kit.Icon = "M3 2.5h6a1 1 0 0 1 1 1v4a1 1 0 0 1-1 1h-6a1 1 0 0 1-1-1v-4a1 1 0 0 1 1-1zM6 11v1.5a1 1 0 0 0 1 1h6a1 1 0 0 0 1-1v-4.5a1 1 0 0 0-1-1h-0.5"

// App is a kind of pane that can be added to a board.
type App struct {
	Kind       workspace.Kind
	Icon       kit.Icon
	Title, New string
}

// Apps lists them as the picker does.
var Apps = []App{
	{workspace.KindPad, kit.IconDocument, "Pad", "New pad"},
	{workspace.KindTerminal, kit.IconPrompt, "Terminal", "New terminal"},
	{workspace.KindPage, kit.IconGlobe, "Web", "New web pane"},
}

func appOf(kind workspace.Kind) App {
	return Apps[max(0, slices.IndexFunc(Apps, func(app App) bool { return app.Kind == kind }))]
}

// Controls are what a toolbar's buttons do.
type Controls interface {
	Canvas() fyne.Canvas
	ShowBoard(protocol.BoardView)
	NewBoard()
	RenameBoard(protocol.BoardInfo)
	BoardOptions(protocol.BoardInfo) []kit.Option
	AddPane(protocol.BoardPaneArgs)
	MoreTerminals() []kit.Option
	Restore()
}

// Toolbar lists the boards, adds panes, and hides the overlay.
type Toolbar struct {
	kit.Drawing
	tabs   *kit.List
	boards []protocol.BoardInfo
	shown  workspace.ID
	app    App
}

// NewToolbar returns a toolbar that lists no boards yet.
func NewToolbar(c Controls) *Toolbar {
	t := &Toolbar{tabs: kit.NewTabList(), app: Apps[0]}
	t.tabs.OnPressed = func(i int) { c.ShowBoard(protocol.BoardView{Board: t.boards[i].ID}) }
	t.tabs.OnDoublePressed = func(i int) { c.RenameBoard(t.boards[i]) }
	t.tabs.OnMenu = func(i int, at fyne.Position) { kit.ShowMenu(c.Canvas(), at, c.BoardOptions(t.boards[i])...) }
	t.tabs.OnButton = func(i int) {
		t.tabs.OnMenu(i, kit.Below(t.tabs).AddXY(t.tabs.Size().Width*float32(i)/float32(len(t.boards)), 0))
	}
	menu := func(options func() []kit.Option) (button *kit.Button) {
		button = kit.NewButton("", kit.Quiet, func() { kit.ShowMenu(c.Canvas(), kit.Below(button), options()...) })
		button.Opens = true
		return button
	}
	picker, more := menu(t.appOptions).Named("Kind of pane to add"), menu(c.MoreTerminals)
	adding := kit.NewButton("", kit.Outlined, func() { c.AddPane(protocol.BoardPaneArgs{Kind: t.app.Kind}) })
	hiding := kit.NewIconButton(kit.IconClose, func() { c.ShowBoard(protocol.BoardView{Hidden: true}) }).For(keys.ToggleBoards)
	newBoard, restoring := kit.NewIconButton(kit.IconPlus, c.NewBoard).Named("New board"), kit.NewIconButton(kit.IconUndo, c.Restore).Named("Restore a pad or board")
	surface, rule := kit.NewBox(), kit.Rule()

	t.Init(t, nil, func(room fyne.Size) {
		picker.Icon, picker.Text, adding.Text, more.Text, restoring.Text, hiding.Text = t.app.Icon, t.app.Title, t.app.New, "More terminals", "Restore", "Hide"
		if room.Width < kit.Px(720) {
			picker.Text, adding.Text, more.Text, restoring.Text, hiding.Text = "", "New", "More", "", ""
		}
		buttons := []*kit.Button{hiding, restoring, adding, picker}
		if t.app.Kind == workspace.KindTerminal {
			buttons = slices.Insert(buttons, 2, more)
		}
		surface.Fill(kit.Background).At(0, 0, room.Width, room.Height)
		kit.Place(rule, 0, room.Height-1, room.Width, 1)
		t.Objects = []fyne.CanvasObject{surface.Rectangle, rule, t.tabs, newBoard}
		gap, plus := kit.Px(5), newBoard.MinSize()
		top, right := float32(int(room.Height-plus.Height)/2), room.Width
		for _, button := range buttons {
			right -= button.MinSize().Width + gap
			kit.Place(button, right, top, button.MinSize().Width, plus.Height)
			button.Refresh()
			t.Objects = append(t.Objects, button)
		}
		free := right - plus.Width - 3*gap
		width := min(free, t.tabs.Length(free))
		kit.Place(t.tabs, gap, top-1, width, plus.Height+2)
		kit.Place(newBoard, gap+width+kit.Px(2), top, plus.Width, plus.Height)
	})
	return t
}

func (t *Toolbar) appOptions() (options []kit.Option) {
	for _, app := range Apps {
		options = append(options, kit.Option{Item: kit.Item{Icon: app.Icon, IconTone: kit.Muted, Title: app.Title, Selected: app == t.app}, Run: func() {
			t.app = app
			t.Refresh()
		}})
	}
	return options
}

// Present lists the boards.
func (t *Toolbar) Present(boards []protocol.BoardInfo, shown workspace.ID) {
	items := make([]kit.Item, len(boards))
	for i, board := range boards {
		items[i] = kit.Item{Icon: Icon, IconTone: kit.Muted, Title: board.Name, Button: kit.IconMore, Quiet: true, Selected: board.ID == shown}
	}
	t.boards = boards
	t.tabs.SetItems(items)
	if t.Refresh(); shown != t.shown {
		t.shown = shown
		t.tabs.Reveal(slices.IndexFunc(items, func(item kit.Item) bool { return item.Selected }))
	}
}
