package ui

import (
	"path/filepath"
	"runtime"
	"strings"

	"fyne.io/fyne/v2"

	"berth/config/keys"
	"berth/protocol"
	"berth/shell"
	"berth/term"
	"berth/workspace"
	"berth/workspace/clave"
)

func (w *window) pasteInto(pane workspace.PaneID, text string) {
	protocol.Paste.Post(w.Client(), protocol.For[string]{Pane: pane, Value: text})
}

func (w *window) paste() {
	switch text := w.app.Clipboard().Content(); {
	case text != "":
		w.pasteInto("", text)
	case w.focused().Info().Command != "" || runtime.GOOS == "windows":
		// It may hold an image, which agents fetch themselves on Ctrl+V.
		protocol.Key.Post(w.Client(), term.Key{Code: 'v', Mods: term.Ctrl})
	default:
		w.notices.Say("The clipboard holds no text.")
	}
}

func (w *window) selected(text string) {
	setPrimarySelection(text)
	if w.settings.Terminal.CopyOnSelect {
		w.app.Clipboard().SetContent(text)
	}
}

// PasteSelection implements panes.Window.
func (w *window) PasteSelection(pane workspace.PaneID) {
	if text := primarySelection(); text != "" {
		w.pasteInto(pane, text)
	}
}

// dropped types the paths of dropped files, quoted for the pane's shell.
func (w *window) dropped(at fyne.Position, uris []fyne.URI) {
	if len(uris) == 1 && clave.HasExtension(uris[0].Path()) && w.offered(keys.LaunchTemplate) {
		w.openLayout(filepath.FromSlash(uris[0].Path()))
		return
	}
	pane := w.paneAt(at)
	if pane == nil || w.changes != nil {
		return
	}
	if content := pane.Content(); content != nil {
		var paths []string
		for _, uri := range uris {
			paths = append(paths, filepath.FromSlash(uri.Path()))
		}
		content.Dropped(paths)
		return
	}
	var typed strings.Builder
	for _, uri := range uris {
		quoted, err := shell.Quote(pane.Info().Program, uri.Path())
		if err != nil {
			w.notices.Say(err.Error())
			return
		}
		typed.WriteString(quoted + " ")
	}
	protocol.Focus.Post(w.Client(), protocol.Target(pane.ID()))
	w.pasteInto(pane.ID(), typed.String())
}
