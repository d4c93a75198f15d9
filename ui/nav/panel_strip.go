package nav

import (
	"fyne.io/fyne/v2"

	"berth/config/keys"
	"berth/protocol"
	"berth/ui/kit"
	"berth/workspace"
)

// PanelStrip is the row of tabs above the terminal panel.
type PanelStrip struct {
	kit.Drawing
	window Window
	tabs   *rows
	shown  protocol.TabInfo
}

// NewPanelStrip returns an empty strip.
func NewPanelStrip(window Window) *PanelStrip {
	s := &PanelStrip{window: window, tabs: newRows(kit.NewTabList(), window)}
	splitting := func(icon kit.Icon, axis workspace.Axis) *kit.Button {
		return kit.NewIconButton(icon, func() {
			protocol.ShowInPanel.Post(window.Client(), s.shown.ID)
			protocol.Split.Post(window.Client(), protocol.SplitArgs{Axis: axis, Focus: true})
		})
	}
	adding := kit.NewIconButton(kit.IconPlus, func() { protocol.ShowInPanel.Post(window.Client(), "") }).For(keys.NewTab)
	buttons := kit.Line(2, nil, splitting(kit.IconSplitRight, workspace.SideBySide).For(keys.SplitRight), splitting(kit.IconSplitDown, workspace.Stacked).For(keys.SplitDown),
		actionButton(window, kit.IconDown, keys.TerminalPanel))
	s.Init(s, nil, func(room fyne.Size) {
		gap, button := kit.Px(5), adding.MinSize()
		top, right := float32(int(room.Height-button.Height)/2), room.Width-buttons.MinSize().Width-gap
		free := right - button.Width - 3*gap
		width := min(free, s.tabs.list.Length(free))
		kit.Place(s.tabs.list, gap, top-1, width, button.Height+2)
		kit.Place(adding, gap+width+kit.Px(2), top, button.Width, button.Height)
		kit.Place(buttons, right, top, buttons.MinSize().Width, button.Height)
	}, s.tabs.list, adding, buttons)
	return s
}

// Present lists a workspace's terminals, apart from the tab that the panel is under.
func (s *PanelStrip) Present(in *protocol.WorkspaceInfo, under workspace.TabID, shown *protocol.TabInfo) {
	var all []row
	for i, tab := range in.Tabs {
		if tab.IsTerminal && tab.ID != under {
			r := s.tabs.tabRow(&in.Tabs[i], shown)
			r.Detail, r.press = "", func() { protocol.ShowInPanel.Post(s.window.Client(), tab.ID) }
			all = append(all, r)
		}
	}
	s.shown = *shown
	s.tabs.present(all)
	s.Refresh()
}
