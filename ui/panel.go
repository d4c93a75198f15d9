package ui

import (
	"cmp"

	"fyne.io/fyne/v2"

	"berth/protocol"
	"berth/ui/kit"
	"berth/ui/nav"
	"berth/ui/panes"
	"berth/workspace"
)

// panel is the workspace's terminals, under an agent's tab.
type panel struct {
	kit.Drawing
	window *window
	strip  *nav.PanelStrip
	area   *panes.Area
}

func newPanel(w *window) *panel {
	p := &panel{window: w, strip: nav.NewPanelStrip(w), area: panes.NewArea(w, w.look())}
	edge := kit.NewEdge(false, func(to fyne.Position) {
		w.shape.PanelHeight = min(max(1-to.Y/w.root.Size().Height, 0.15), 0.8)
		w.root.Refresh()
	})
	edge.OnDropped = w.saveShape
	p.Init(p, nil, func(room fyne.Size) {
		top := kit.Px(nav.BarHeight)
		kit.Place(p.strip, 0, 1, room.Width, top-1)
		kit.Place(p.area, 0, top, room.Width, room.Height-top)
		kit.Place(edge, 0, 0, room.Width, kit.Grip+1)
	}, p.strip, p.area, edge)
	return p
}

func (p *panel) shown() bool { return p.area.Tab().ID != "" }

func (p *panel) height(room fyne.Size) float32 {
	if !p.shown() {
		return 0
	}
	return float32(int(room.Height * cmp.Or(p.window.shape.PanelHeight, 0.36)))
}

func (p *panel) present(in *protocol.WorkspaceInfo, id workspace.TabID) {
	var tab *protocol.TabInfo
	if in != nil {
		tab = in.Tab(id)
	}
	if p.area.Present(tab); tab != nil {
		p.strip.Present(in, p.window.tabID(), tab)
	}
}
