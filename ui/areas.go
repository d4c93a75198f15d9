package ui

import (
	"fyne.io/fyne/v2"

	"berth/protocol"
	"berth/ui/kit"
	"berth/ui/panes"
	"berth/workspace"
)

// areas returns every part of the window that shows a tab, the topmost first.
func (w *window) areas() []*panes.Area {
	return append([]*panes.Area{w.assistant.area, w.area, w.panel.area}, w.boards.areas()...)
}

// presentAreas gives each area its tab from the snapshot.
func (w *window) presentAreas() {
	type parts struct{ panel, assistant, board bool }
	shown := func() parts { return parts{w.panel.shown(), w.assistant.shown(), w.boards.up()} }
	before, view := shown(), w.snapshot.Window(w.request.ID)
	tab, in := w.tab, w.workspace
	if view.Board != "" {
		tab, in = nil, nil
	}
	w.area.Present(tab)
	w.panel.present(in, view.Panel)
	w.assistant.present(w.snapshot.Assistant)
	w.boards.present(w.snapshot, view)
	w.keyed = view.Keyed
	if w.showKeyed(); shown() != before {
		w.root.Refresh()
		kit.Repaint(w.root)
	}
}

func (w *window) showKeyed() {
	keyed := w.keyedArea()
	for _, area := range w.areas() {
		area.SetKeyed(area == keyed, w.active)
	}
}

// keyedArea returns the area that has the keyboard; the main one if none has.
func (w *window) keyedArea() *panes.Area {
	for _, area := range w.areas() {
		if w.keyed != "" && area.Tab().ID == w.keyed {
			return area
		}
	}
	return w.area
}

// focused returns the pane that has the keyboard, or nil.
func (w *window) focused() *panes.Pane {
	area := w.keyedArea()
	if w.changes != nil && (area == w.area || area == w.panel.area) {
		return nil
	}
	return area.Focused()
}

// paneAt returns the pane under an absolute position, or else the focused one.
func (w *window) paneAt(position fyne.Position) *panes.Pane {
	for _, area := range w.areas() {
		if pane := area.At(position); pane != nil {
			return pane
		}
	}
	return w.focused()
}

// NewContent implements panes.Window.
func (w *window) NewContent(info protocol.PaneInfo) panes.Content {
	switch info.Kind {
	case workspace.KindPage:
		return w.newPage(info)
	case workspace.KindFile:
		return w.newFileView(info)
	case workspace.KindDocument:
		return w.newDocumentView(info)
	case workspace.KindPad:
		return w.newPad(info)
	}
	return w.newChat(info)
}
