package nav

import (
	"image/color"

	"fyne.io/fyne/v2"

	"berth/config/keys"
	"berth/protocol"
	"berth/ui/kit"
	"berth/workspace"
)

// BarHeight is the height of the tab strip and of the sidebar's header, before zoom.
const BarHeight = 36

// Strip is the row of tabs above the panes, and the workspace's toolbar.
type Strip struct {
	kit.Drawing
	window                  Window
	tabs                    *rows
	toolbar                 *toolbar
	unzoom, view, sidePanel *kit.Button
}

func actionButton(window Window, icon kit.Icon, action keys.Action) *kit.Button {
	return kit.NewIconButton(icon, func() { window.Do(action) }).For(action)
}

// NewStrip returns an empty strip.
func NewStrip(window Window) *Strip {
	s := &Strip{window: window, tabs: newRows(kit.NewTabList(), window), toolbar: newToolbar(window, nil, nil, nil), unzoom: actionButton(window, kit.IconZoomed, keys.ZoomPane)}
	s.unzoom.Emphasis = kit.Engaged
	s.view, s.sidePanel = actionButton(window, kit.IconGlobe, keys.ToggleView), actionButton(window, kit.IconDocument, keys.ToggleSidePanel)
	s.view.Emphasis = kit.Engaged
	s.unzoom.Hidden, s.view.Hidden, s.sidePanel.Hidden = true, true, true // Without a host, Present never comes.
	shells := kit.NewIconButton(kit.IconDown, nil).Named("New agent, chat, page or other shell")
	shells.OnPressed = func() { window.ShowNewTabMenu(kit.Below(shells)) }
	sidebar, rule := actionButton(window, kit.IconSidebar, keys.ToggleSidebar), kit.Rule()
	adding := kit.Line(0, nil, actionButton(window, kit.IconPlus, keys.NewTab), shells)
	beside, below := actionButton(window, kit.IconSplitRight, keys.SplitRight), actionButton(window, kit.IconSplitDown, keys.SplitDown)
	splitting := kit.Line(2, nil, s.view, s.sidePanel, s.unzoom, beside, below, actionButton(window, kit.IconAgent, keys.Assistant))

	s.Init(s, nil, func(room fyne.Size) {
		// A narrow strip keeps its room for the tabs. The page's button appears at an agent's word, and must be noticed.
		narrow := room.Width < kit.Px(480)
		if beside.Hidden, below.Hidden, s.view.Text = narrow, narrow, "Page"; narrow {
			s.view.Text = ""
		}
		gap, button := kit.Px(5), sidebar.MinSize()
		top := float32(int(room.Height-1-button.Height) / 2)
		kit.Place(sidebar, gap, top, button.Width, button.Height)
		right := room.Width - splitting.MinSize().Width - gap
		kit.Place(splitting, right, top, splitting.MinSize().Width, button.Height)
		splitting.Refresh()
		tools := min(s.toolbar.MinSize().Width, room.Width/3)
		right -= tools
		kit.Place(s.toolbar.Drawing, right, top, tools, button.Height)
		left := button.Width + 2*gap
		free := right - left - adding.MinSize().Width - 2*gap
		width := min(free, s.tabs.list.Length(free))
		kit.Place(s.tabs.list, left, top-1, width, button.Height+2)
		kit.Place(adding, left+width+kit.Px(2), top, adding.MinSize().Width, button.Height)
		kit.Place(rule, 0, room.Height-1, room.Width, 1)
		s.Objects = []fyne.CanvasObject{sidebar, s.tabs.list, adding, s.toolbar.Drawing, splitting, rule}
	})
	return s
}

// Present lists a workspace's tabs and toolbar. The workspace and the active tab may be nil.
func (s *Strip) Present(in *protocol.WorkspaceInfo, active *protocol.TabInfo, templates []protocol.Template) {
	if in == nil {
		in, templates = &protocol.WorkspaceInfo{}, nil
	}
	tints := map[workspace.GroupID]color.NRGBA{}
	for _, group := range in.Groups {
		tints[group.ID] = Tint(group.Color)
	}
	all := make([]row, len(in.Tabs))
	for i := range in.Tabs {
		all[i] = s.tabs.tabRow(&in.Tabs[i], active)
		all[i].Detail, all[i].Stripe = "", tints[in.Tabs[i].Group]
	}
	if next := newToolbar(s.window, in, templates, s.toolbar); next != s.toolbar {
		s.toolbar = next
		kit.Repaint(s)
	}
	s.unzoom.Hidden = active == nil || !active.Zoomed
	s.view.Hidden, s.sidePanel.Hidden = active == nil || active.View == nil, active == nil || active.SidePanel == nil
	s.tabs.present(all)
	s.Refresh()
}
