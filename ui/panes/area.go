// Package panes shows one tab: its terminals, the dividers between them, and their search bars.
package panes

import (
	"math"
	"slices"

	"fyne.io/fyne/v2"

	"berth/agents/transcript"
	"berth/protocol"
	"berth/term"
	"berth/ui/kit"
	"berth/ui/termview"
	"berth/workspace"
)

// Window is what the panes need of the window around them.
type Window interface {
	Client() *protocol.Client
	// Canvas is known at once, where Fyne knows an object's only after painting it.
	Canvas() fyne.Canvas
	// Fitted reports the size of a cell in pixels.
	Fitted(cellWidth, cellHeight int)
	ShowPaneMenu(at fyne.Position)
	OpenLink(link term.Link, dir string)
	PasteSelection(workspace.PaneID)
	ClosePane(workspace.PaneID)
	ResumeAgent(protocol.PaneInfo)
	SearchTranscript(pane workspace.PaneID, query term.Search, found func([]transcript.Match))
	ShowTranscriptLine(string)
	// NewContent makes the view of a pane that is not a terminal.
	NewContent(protocol.PaneInfo) Content
}

// Area is the part of a window that shows the tab in view.
type Area struct {
	kit.Drawing
	window              Window
	look                termview.Look
	tab                 protocol.TabInfo
	panes               map[workspace.PaneID]*Pane
	dividers            []*divider
	focusEdge           kit.Box
	keyed, windowActive bool
	dragging            bool
}

// NewArea returns an area that shows nothing yet.
func NewArea(window Window, look termview.Look) *Area {
	a := &Area{window: window, look: look, panes: map[workspace.PaneID]*Pane{}, focusEdge: kit.NewBox()}
	a.Init(a, nil, a.arrange)
	return a
}

// Present makes the area show a tab, or nothing for nil.
func (a *Area) Present(tab *protocol.TabInfo) {
	previous := a.tab
	a.tab = protocol.TabInfo{}
	if tab != nil {
		a.tab = *tab
		if a.dragging && slices.Equal(previous.Layout.Panes(), tab.Layout.Panes()) {
			a.tab.Layout = previous.Layout // The host's is a few moves behind.
		}
	}
	shown := a.layout().Panes()
	for id, pane := range a.panes {
		if !slices.Contains(shown, id) || pane.info.Kind != a.tab.Pane(id).Kind {
			pane.release()
			delete(a.panes, id)
			kit.Repaint(a)
		}
	}
	for _, id := range shown {
		if a.panes[id] == nil {
			a.panes[id] = newPane(a.window, a.tab.Pane(id), a.look)
			kit.Repaint(a)
		}
		a.panes[id].setInfo(a.tab.Pane(id))
	}
	a.Refresh()
}

func (a *Area) layout() workspace.Node {
	if a.tab.Zoomed {
		return workspace.Node{Pane: a.tab.Focused}
	}
	return a.tab.Layout
}

// Apply draws a pane's frame.
func (a *Area) Apply(frame protocol.PaneFrame) {
	if pane := a.panes[frame.Pane]; pane != nil {
		pane.apply(frame)
	}
}

// Focused returns the pane that has the keyboard, or nil with no tab.
func (a *Area) Focused() *Pane { return a.panes[a.tab.Focused] }

// Tab returns the tab shown, which is zero for none.
func (a *Area) Tab() protocol.TabInfo { return a.tab }

// At returns the pane under an absolute position, or nil.
func (a *Area) At(position fyne.Position) *Pane {
	at := position.Subtract(fyne.CurrentApp().Driver().AbsolutePositionForObject(a))
	for _, pane := range a.panes {
		if inside := at.Subtract(pane.Position()); inside.X >= 0 && inside.Y >= 0 && inside.X < pane.Size().Width && inside.Y < pane.Size().Height {
			return pane
		}
	}
	return nil
}

// SetLook changes the font and colours of every pane.
func (a *Area) SetLook(look termview.Look) {
	if look == a.look {
		return
	}
	a.look = look
	for _, pane := range a.panes {
		if pane.view != nil {
			pane.view.SetLook(look)
		}
	}
}

// SetKeyed says whether the area has its window's keyboard, and whether the window has the system's.
func (a *Area) SetKeyed(keyed, windowActive bool) {
	if keyed != a.keyed || windowActive != a.windowActive {
		a.keyed, a.windowActive = keyed, windowActive
		a.Refresh()
	}
}

// box is a part of the area in whole units.
type box struct{ x, y, width, height float32 }

func boxOf(r workspace.Rect, room fyne.Size) box {
	snap := func(fraction float64, length float32) float32 {
		if fraction > 0.9999 {
			return length
		}
		return float32(math.Round(fraction * float64(length)))
	}
	x, y := snap(r.Left, room.Width), snap(r.Top, room.Height)
	return box{x, y, snap(r.Right, room.Width) - x, snap(r.Bottom, room.Height) - y}
}

func (a *Area) arrange(room fyne.Size) {
	a.Objects = nil
	if room.Width <= 0 || room.Height <= 0 {
		return
	}
	layout := a.layout()
	arrangement := layout.Arrange()
	for _, id := range layout.Panes() {
		pane, b := a.panes[id], boxOf(arrangement.Panes[id], room)
		kit.Place(pane, b.x, b.y, b.width, b.height)
		pane.setActive(a.keyed && a.windowActive && id == a.tab.Focused)
		a.Objects = append(a.Objects, pane)
	}
	for i, line := range arrangement.Dividers {
		if i == len(a.dividers) {
			a.dividers = append(a.dividers, newDivider(a))
		}
		a.dividers[i].place(line, room)
		a.Objects = append(a.Objects, a.dividers[i].Edge)
	}
	if len(arrangement.Panes) > 1 && a.keyed {
		// A line on the focused pane's top edge; the filled cursor says the same by shape.
		b := boxOf(arrangement.Panes[a.tab.Focused], room)
		a.focusEdge.Fill(kit.Accent).At(b.x, b.y, b.width, 1)
		a.Objects = append(a.Objects, a.focusEdge.Rectangle)
	}
}
