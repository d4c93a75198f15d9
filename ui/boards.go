package ui

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"

	"berth/config/keys"
	"berth/protocol"
	"berth/term"
	"berth/ui/board"
	"berth/ui/kit"
	"berth/ui/link"
	"berth/ui/nav"
	"berth/ui/panes"
	"berth/workspace"
)

// boards is the overlay that covers the window while a board is up.
type boards struct {
	kit.Drawing
	window  *window
	toolbar *board.Toolbar
	canvas  *board.Canvas
	empty   *kit.Message
	pads    *padKeeper
	// shown is zero while the overlay is hidden.
	shown protocol.BoardInfo
	keyed workspace.TabID
	// interrupted is the board that was up when the host died.
	interrupted workspace.ID
	// installed are the clients that the host last found.
	installed []workspace.Client
	question  *kit.Modal
}

func newBoards(w *window) *boards {
	b := &boards{window: w, empty: kit.NewMessage(), pads: newPadKeeper(w)}
	b.toolbar, b.canvas = board.NewToolbar(b), board.NewCanvas(b)
	b.Init(b, nil, func(room fyne.Size) {
		top := kit.Px(nav.BarHeight)
		kit.Place(b.canvas, 0, top, room.Width, room.Height-top)
		kit.Place(b.empty, 0, top, room.Width, room.Height-top)
		kit.Place(b.toolbar, 0, 0, room.Width, top)
	}, b.canvas, b.empty, b.toolbar)
	return b
}

func (b *boards) up() bool { return b.shown.ID != "" }

func (b *boards) areas() []*panes.Area { return b.canvas.Areas() }

func (b *boards) present(snapshot *protocol.Snapshot, view protocol.WindowInfo) {
	wasUp := b.up()
	if !b.window.attached {
		b.interrupted = cmp.Or(b.shown.ID, b.interrupted)
		b.dropQuestion() // What it asks about has ended with the host.
	} else if b.interrupted != "" {
		// At once, or the rest of a sentence would be typed into the tab underneath.
		protocol.ShowBoard.Post(b.Client(), protocol.Ending[protocol.BoardView]{Value: protocol.BoardView{Board: b.interrupted}})
		b.interrupted = ""
	}
	b.shown, b.keyed = protocol.BoardInfo{}, view.Keyed
	if i := slices.IndexFunc(snapshot.Boards, func(info protocol.BoardInfo) bool { return info.ID == view.Board }); i >= 0 {
		b.shown = snapshot.Boards[i]
	}
	if b.canvas.Present(b.shown, b.keyed); !b.up() {
		return
	}
	if b.toolbar.Present(snapshot.Boards, b.shown.ID); !wasUp {
		b.Refresh()
		b.findClients(func() {})
	}
	if len(b.shown.Panes) > 0 {
		b.empty.Clear()
		return
	}
	var choices []kit.Choice
	for _, app := range board.Apps {
		choices = append(choices, kit.Choice{Text: app.New, Emphasis: kit.Outlined, Run: b.adding(protocol.BoardPaneArgs{Kind: app.Kind})})
	}
	choices[0].Emphasis = kit.Primary
	b.empty.Say("Nothing is on this board", "Add pads, terminals and web panes, and arrange them as you like. Esc hides the board.", choices...)
}

// key gets the keys that no pane has.
func (b *boards) key(key term.Key) (taken bool) {
	if key.Code == term.KeyEscape {
		b.window.link.Promptly(func() { b.ownKey(key) })
	} else if !b.ownKey(key) {
		// The host may be ahead, with a pane that has just been given the keyboard.
		b.window.link.Type(key)
	}
	return true
}

func (b *boards) ownKey(key term.Key) (taken bool) {
	switch {
	case b.keyed != "": // Its pane is starting.
	case key.Code == term.KeyEscape && key.Action == term.KeyPress:
		b.ShowBoard(protocol.BoardView{Hidden: true})
	case len(b.shown.Panes) == 0 && kit.IsEnter(key) && key.Action == term.KeyPress:
		b.empty.Enter()
	default:
		return b.canvas.Key(key)
	}
	return true
}

// current returns the pane that commands act on: the one with the keyboard, else the front one.
func (b *boards) current() (_ protocol.BoardPane, found bool) {
	for _, pane := range slices.Backward(b.shown.Panes) {
		if b.keyed == "" || pane.Tab.ID == b.keyed {
			return pane, true
		}
	}
	return protocol.BoardPane{}, false
}

func (w *window) boardActions() map[keys.Action]action {
	return map[keys.Action]action{keys.ToggleBoards: {run: func() { w.boards.ShowBoard(protocol.BoardView{Hidden: w.boards.up()}) }}}
}

// doing gives the actions on tabs their meaning on a board, where they would otherwise hide it.
func (b *boards) doing(name keys.Action) (run func(), own bool) {
	if !b.up() {
		return nil, false
	}
	if number, isTab := keys.TabNumber(name); isTab {
		return func() { b.showNumber(number - 1) }, true
	}
	switch name {
	case keys.NewTab, keys.SplitRight, keys.SplitDown:
		run = b.adding(protocol.BoardPaneArgs{})
	case keys.NewPage, keys.SplitPage:
		run = b.adding(protocol.BoardPaneArgs{Kind: workspace.KindPage})
	case keys.NextTab:
		run = func() { b.step(1) }
	case keys.PreviousTab:
		run = func() { b.step(-1) }
	case keys.ReopenTab:
		run = b.Restore
	case keys.NextPane:
		run = b.canvas.FocusNext
	case keys.ClosePane, keys.CloseTab:
		run = b.onCurrent(func(pane protocol.BoardPane) { b.ClosePane(pane.Tab.ID) })
	case keys.RenameTab:
		run = b.onCurrent(b.renamePane)
	case keys.ZoomPane:
		run = b.canvas.Zoom
	}
	return run, run != nil
}

func (b *boards) onCurrent(act func(protocol.BoardPane)) func() {
	if pane, found := b.current(); found {
		return func() { act(pane) }
	}
	return nil
}

func (b *boards) showNumber(index int) {
	if all := b.window.snapshot.Boards; index < len(all) {
		b.ShowBoard(protocol.BoardView{Board: all[index].ID})
	}
}

func (b *boards) step(by int) {
	all := b.window.snapshot.Boards
	b.showNumber((slices.IndexFunc(all, func(info protocol.BoardInfo) bool { return info.ID == b.shown.ID }) + by + len(all)) % len(all))
}

// ending runs a command that may end terminals, asking first about what runs in them.
func ending[T any](b *boards, command protocol.Command[protocol.Ending[T], protocol.Refusal], value T, question string) {
	w := b.window
	link.Ask(w.link, command, protocol.Ending[T]{Value: value}, func(refusal protocol.Refusal) {
		if len(refusal.Running) == 0 {
			return
		}
		b.dropQuestion()
		b.question = kit.ShowDialog(w.Canvas(), question, runningList(refusal.Running),
			kit.Choice{Text: "End it", Emphasis: kit.Destructive, Run: posting(w, command, protocol.Ending[T]{Value: value, Running: protocol.EndIt})},
			kit.Choice{Text: "Keep as a tab", Emphasis: kit.Primary, Run: posting(w, command, protocol.Ending[T]{Value: value, Running: protocol.KeepIt})})
		b.question.OnClosed = func() { b.question = nil }
	})
}

func (b *boards) dropQuestion() {
	if b.question != nil {
		b.question.Close()
	}
}

// ShowBoard implements board.Controls.
func (b *boards) ShowBoard(view protocol.BoardView) {
	question := "Switch boards?"
	if view.Hidden {
		question = "Hide the board?"
	}
	ending(b, protocol.ShowBoard, view, question)
}

// ClosePane implements board.Owner.
func (b *boards) ClosePane(id workspace.TabID) {
	ending(b, protocol.CloseBoardPane, id, "Close this pane?")
}

// AddPane implements board.Controls.
func (b *boards) AddPane(args protocol.BoardPaneArgs) { protocol.AddBoardPane.Post(b.Client(), args) }

func (b *boards) adding(args protocol.BoardPaneArgs) func() { return func() { b.AddPane(args) } }

// Arrange implements board.Owner.
func (b *boards) Arrange(args protocol.ArrangeArgs, done func()) {
	// It fails only for a pane that has closed.
	link.Try(b.window.link, protocol.ArrangeBoardPane, args, func(protocol.None, error) { done() })
}

// NewArea implements board.Owner.
func (b *boards) NewArea() *panes.Area { return panes.NewArea(b.window, b.window.look()) }

// Client implements board.Owner.
func (b *boards) Client() *protocol.Client { return b.window.Client() }

// Canvas implements board.Controls.
func (b *boards) Canvas() fyne.Canvas { return b.window.Canvas() }
