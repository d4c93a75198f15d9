package ui

import (
	"cmp"

	"fyne.io/fyne/v2"

	"berth/config/keys"
	"berth/protocol"
	"berth/ui/kit"
	"berth/ui/nav"
	"berth/ui/panes"
)

// assistant is the drawer at the window's right edge that holds the assistant's chat.
type assistant struct {
	kit.Drawing
	window *window
	area   *panes.Area
}

func newAssistant(w *window) *assistant {
	a := &assistant{window: w, area: panes.NewArea(w, w.look())}
	edge := kit.NewEdge(true, func(to fyne.Position) {
		w.shape.AssistantWidth = min(max(1-to.X/w.root.Size().Width, 0.2), 0.6)
		w.root.Refresh()
	})
	edge.OnDropped = w.saveShape
	title := kit.NewLabel("Assistant", kit.Face{Bold: true})
	title.Icon = kit.IconAgent
	header, rule := kit.Line(2, title, title,
		kit.NewIconButton(kit.IconPlus, posting(w, protocol.RestartAssistant, protocol.None{})).Named("New conversation"),
		kit.NewIconButton(kit.IconShield, w.showAddOns).Named("What the assistant may do"),
		kit.NewIconButton(kit.IconClose, posting(w, protocol.HideAssistant, protocol.None{})).For(keys.Assistant)), kit.Rule()
	a.Init(a, nil, func(room fyne.Size) {
		top := kit.Px(nav.BarHeight)
		kit.Place(header, kit.Px(12), 0, room.Width-kit.Px(17), top-1)
		kit.Place(rule, 0, top-1, room.Width, 1)
		kit.Place(a.area, 1, top, room.Width-1, room.Height-top)
		kit.Place(edge, 0, 0, kit.Grip+1, room.Height)
	}, header, rule, a.area, edge)
	return a
}

func (a *assistant) shown() bool { return a.area.Tab().ID != "" }

func (a *assistant) width(room fyne.Size) float32 {
	if !a.shown() {
		return 0
	}
	return float32(int(max(room.Width*cmp.Or(a.window.shape.AssistantWidth, 0.33), min(kit.Px(300), room.Width*0.6))))
}

func (a *assistant) present(tab *protocol.TabInfo) { a.area.Present(tab) }

func (w *window) showAddOns() {
	w.showSettings()
	w.settingsWindow.ShowAddOns()
}
