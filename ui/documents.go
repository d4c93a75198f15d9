package ui

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"berth/config/keys"
	"berth/protocol"
	"berth/term"
	"berth/ui/documentview"
	"berth/ui/kit"
	"berth/ui/link"
	"berth/ui/panes"
	"berth/ui/webview"
)

func (w *window) documentActions() map[keys.Action]action {
	return map[keys.Action]action{
		keys.ToggleSidePanel: {reach: withTab, run: posting(w, protocol.ToggleSidePanel, protocol.None{})},
		keys.OpenFile: {run: func() {
			w.pickFile("Path of a file to show", func(path string) {
				link.Ask(w.link, protocol.OpenFile, protocol.OpenFileArgs{Path: path}, func(protocol.OpenedFile) {})
			})
		}},
	}
}

func (w *window) forDocuments() documentview.Window {
	return documentview.Window{
		Link: w.link, Canvas: w.Canvas(), ShowDiff: w.showDiff, PickFile: w.pickFile, Places: w.places,
		NewPage:  func(info protocol.PaneInfo) panes.Content { return webview.NewBare(w.forPages(), info.ID) },
		OpenLink: func(address string) { w.OpenLink(term.Link{URL: address}, "") },
	}
}

func (w *window) newFileView(protocol.PaneInfo) panes.Content {
	return documentview.NewFile(w.forDocuments())
}

func (w *window) newDocumentView(protocol.PaneInfo) panes.Content {
	return documentview.NewPanel(w.forDocuments())
}

func (w *window) showDiff(title, introduction, diff string, choices ...kit.Choice) {
	var whole reading
	for line := range strings.SplitSeq(strings.TrimSuffix(diff, "\n"), "\n") {
		tone := kit.Text
		if line != "" {
			tone = map[byte]kit.Tone{'+': kit.Accent, '-': kit.Danger, '@': kit.Muted}[line[0]]
		}
		whole.add("", 0, line, tone)
	}
	w.showReading(title, introduction, whole, append([]kit.Choice{cancel}, choices...)...)
}

// pickFile completes a path as it is typed, on the machine in view and from the focused pane's folder.
func (w *window) pickFile(placeholder string, picked func(path string)) {
	dir := w.fullPath("", "~")
	if w.tab != nil {
		dir = w.tab.Pane(w.tab.Focused).Dir
	} else if w.workspace != nil {
		dir = w.workspace.Dir
	}
	w.pickFileFrom(dir, "", placeholder, picked)
}

func (w *window) pickFileFrom(dir, start, placeholder string, picked func(path string)) {
	var asked, answered string
	var entries []protocol.FileEntry
	var refresh func()
	refresh = kit.ShowPicker(w.Canvas(), placeholder, start, func(typed string) (options []kit.Option) {
		path := w.fullPath(dir, typed)
		if typed == "" || os.IsPathSeparator(typed[len(typed)-1]) {
			path = endingIn("/", path)
		}
		if path != asked {
			asked = path
			link.Ask(w.link, protocol.CompleteFile, path, func(found []protocol.FileEntry) {
				if path == asked {
					answered, entries = path, found
					refresh()
				}
			})
		}
		// Enter may come before the host's answer, and must not pick from an older list.
		if path != answered {
			options = append(options, kit.Option{Item: kit.Item{Icon: kit.IconDocument, IconTone: kit.Muted, Title: typed}, Run: func() { picked(path) }})
		}
		for _, entry := range entries {
			option := kit.Option{Item: kit.Item{Icon: kit.IconDocument, IconTone: kit.Muted, Title: entry.Name}, Completion: entry.Path, Run: func() { picked(entry.Path) }}
			if entry.Folder {
				option.Icon, option.Run = kit.IconFolder, func() { w.pickFileFrom(dir, entry.Path, placeholder, picked) }
			}
			options = append(options, option)
		}
		return options
	})
}

// openMail gives a message to the person's mail program.
func (w *window) openMail(message protocol.MailHandoff) {
	address := message.Mailto
	if address == "" {
		dir := filepath.Join(w.paths.State, "documents", "handed-off")
		path := filepath.Join(dir, time.Now().Format("20060102-150405.000")+".eml")
		if err := cmp.Or(os.MkdirAll(dir, 0o700), os.WriteFile(path, message.EML, 0o600)); err != nil {
			w.notices.Say("Cannot give the email to your mail program: " + err.Error())
			return
		}
		address = (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
	}
	w.openURL(address, func(target *url.URL) bool { return target.Scheme == "mailto" || message.Mailto == "" })
}
