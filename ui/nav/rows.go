package nav

import (
	"fyne.io/fyne/v2"

	"berth/protocol"
	"berth/ui/kit"
)

// row is an item of the sidebar or the strip, and what the mouse does to it. Any function may be nil.
type row struct {
	kit.Item
	press, doublePress, button func()
	menu                       func(at fyne.Position)
	// tab is set for a row that can be dragged.
	tab *protocol.TabInfo
	// below is where a tab dropped just after this row goes.
	below protocol.MoveTabArgs
}

// rows is a list and its rows.
type rows struct {
	list   *kit.List
	window Window
	all    []row
	// revealed is the tab that was last scrolled into view.
	revealed protocol.Target
}

func newRows(list *kit.List, window Window) *rows {
	r := &rows{list: list, window: window}
	calling := func(choose func(row) func()) func(int) {
		return func(index int) {
			if act := choose(r.all[index]); act != nil {
				act()
			}
		}
	}
	list.OnPressed = calling(func(of row) func() { return of.press })
	list.OnButton = calling(func(of row) func() { return of.button })
	list.OnDoublePressed = calling(func(of row) func() {
		if of.doublePress == nil {
			return of.press
		}
		return of.doublePress
	})
	list.OnMiddlePressed = func(index int) {
		if r.all[index].tab != nil {
			list.OnButton(index)
		}
	}
	list.OnMenu = func(index int, at fyne.Position) {
		if menu := r.all[index].menu; menu != nil {
			menu(at)
		}
	}
	list.OnDropped = r.dropped
	return r
}

func (r *rows) dropped(index, before int) {
	dragged, move := r.all[index].tab, r.all[max(before-1, 0)].below
	if before == 0 {
		move.After = false
	}
	if dragged != nil && move != (protocol.MoveTabArgs{}) {
		move.Target = protocol.Target(dragged.ID)
		protocol.MoveTab.Post(r.window.Client(), move)
	}
}

func (r *rows) present(all []row) {
	r.all = all
	items, reveal := make([]kit.Item, len(all)), -1
	for i, one := range all {
		if items[i] = one.Item; one.Selected && one.tab != nil && (protocol.Target(one.tab.ID) != r.revealed || r.list.Revealing()) {
			r.revealed, reveal = protocol.Target(one.tab.ID), i
		}
	}
	if r.list.SetItems(items); reveal >= 0 {
		r.list.Reveal(reveal)
	}
}

func (r *rows) tabRow(tab, active *protocol.TabInfo) row {
	w := r.window
	item := TabItem(*tab)
	item.Quiet, item.Button, item.Selected = true, kit.IconClose, active != nil && tab.ID == active.ID
	return row{
		Item: item, tab: tab, below: protocol.MoveTabArgs{To: tab.ID, After: true},
		press:       func() { w.ShowTab(protocol.Target(tab.ID)) },
		doublePress: func() { w.RenameTab(*tab) },
		button:      func() { w.CloseTab(tab.ID) },
		menu:        func(at fyne.Position) { w.ShowTabMenu(*tab, at) },
	}
}
