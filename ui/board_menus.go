package ui

import (
	"cmp"
	"fmt"
	"time"

	"fyne.io/fyne/v2"

	"berth/protocol"
	"berth/ui/board"
	"berth/ui/kit"
	"berth/ui/link"
	"berth/workspace"
)

// options are the palette's commands while a board is up.
func (b *boards) options() (options []kit.Option) {
	if !b.up() {
		return nil
	}
	for _, app := range board.Apps {
		options = append(options, named(app.New, b.adding(protocol.BoardPaneArgs{Kind: app.Kind})))
	}
	options = append(options, b.MoreTerminals()...)
	if pane, found := b.current(); found {
		options = append(options, b.paneOptions(pane)...)
		options = append(options, named("Move and resize with the arrow keys", posting(b.window, protocol.KeyBoard, protocol.None{})))
		if pane.Kind == workspace.KindTerminal && !b.shown.Explained {
			options = append(options, named("Got it: put away the note on terminals", posting(b.window, protocol.BoardExplained, protocol.None{})))
		}
	}
	options = append(options, named("New board…", b.NewBoard))
	options = append(options, b.BoardOptions(b.shown)...)
	options = append(options, named("Restore a pad or board…", b.Restore))
	for _, info := range b.window.snapshot.Boards {
		if info.ID != b.shown.ID {
			options = append(options, named(info.Name, func() { b.ShowBoard(protocol.BoardView{Board: info.ID}) }))
		}
	}
	for i := range options {
		option := &options[i]
		option.Icon, option.IconTone, option.Trailing, option.RuleAbove = board.Icon, kit.Muted, "Board", false
	}
	return options
}

// ShowPaneMenu implements board.Owner.
func (b *boards) ShowPaneMenu(pane protocol.BoardPane, at fyne.Position) {
	kit.ShowMenu(b.Canvas(), at, append(b.paneOptions(pane), ruled(named("Close pane", func() { b.ClosePane(pane.Tab.ID) })))...)
}

func (b *boards) paneOptions(pane protocol.BoardPane) []kit.Option {
	w, id := b.window, pane.Tab.ID
	options := []kit.Option{
		named("Rename pane…", func() { b.renamePane(pane) }),
		named("Send to back", func() {
			protocol.KeyBoard.Post(b.Client(), protocol.None{})
			protocol.ArrangeBoardPane.Post(b.Client(), protocol.ArrangeArgs{Pane: id, Stack: protocol.ToBack})
		}),
	}
	if pane.Kind != workspace.KindTerminal {
		return options
	}
	if pane.Client != workspace.ClientHerdrPane {
		options = append(options, named("Keep as a tab", posting(w, protocol.KeepAsTab, id)))
	}
	for i, choice := range b.ClientChoices(pane) {
		options = append(options, kit.Option{Item: kit.Item{Title: choice.Text, RuleAbove: i == 0}, Run: choice.Run})
	}
	return options
}

func (b *boards) renamePane(pane protocol.BoardPane) {
	kit.Ask(b.Canvas(), "Rename pane", pane.Tab.Name, "Empty uses the pane's own title", "Rename", func(name string) {
		protocol.RenameTab.Post(b.Client(), protocol.RenameTabArgs{Target: protocol.Target(pane.Tab.ID), Name: name})
	})
}

// BoardOptions implements board.Controls.
func (b *boards) BoardOptions(info protocol.BoardInfo) []kit.Option {
	return []kit.Option{
		named("Rename board…", func() { b.RenameBoard(info) }),
		named("Delete board", func() {
			ending(b, protocol.DeleteBoard, info.ID, fmt.Sprintf("Delete the board %q?", info.Name))
		}),
	}
}

// NewBoard implements board.Controls.
func (b *boards) NewBoard() {
	kit.Ask(b.Canvas(), "New board", "", "Name", "Add", func(name string) {
		link.Ask(b.window.link, protocol.AddBoard, name, func(id workspace.ID) { b.ShowBoard(protocol.BoardView{Board: id}) })
	})
}

// RenameBoard implements board.Controls.
func (b *boards) RenameBoard(info protocol.BoardInfo) {
	kit.Ask(b.Canvas(), "Rename board", info.Name, "Name", "Rename", func(name string) {
		protocol.RenameBoard.Post(b.Client(), protocol.RenameWorkspaceArgs{Workspace: info.ID, Name: name})
	})
}

// Restore implements board.Controls.
func (b *boards) Restore() {
	w := b.window
	link.Ask(w.link, protocol.Discarded, protocol.None{}, func(found protocol.Discards) {
		var options []kit.Option
		add := func(icon kit.Icon, title string, at time.Time, run func()) {
			options = append(options, kit.Option{Item: kit.Item{Icon: icon, IconTone: kit.Muted, Title: title, Trailing: at.Local().Format("2 Jan 15:04")}, Run: run})
		}
		for _, closed := range found.Pads {
			add(kit.IconDocument, cmp.Or(closed.FirstLine, "Pad"), closed.Changed, b.adding(protocol.BoardPaneArgs{Kind: workspace.KindPad, Pad: closed.ID}))
		}
		for _, deleted := range found.Boards {
			add(board.Icon, deleted.Name, deleted.Deleted, func() {
				link.Ask(w.link, protocol.RestoreBoard, deleted.ID, func(protocol.None) { b.ShowBoard(protocol.BoardView{Board: deleted.ID}) })
			})
		}
		if len(options) == 0 {
			w.notices.Say("There is nothing to restore. Pads that you close and boards that you delete are kept here.")
			return
		}
		kit.ShowPicker(b.Canvas(), "Restore a closed pad or a deleted board", "", kit.Fuzzy(options))
	})
}
