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
	"berth/ui/panes"
)

func (w *window) documentActions() map[keys.Action]action         { return nil }
func (w *window) newFileView(protocol.PaneInfo) panes.Content     { return nil }
func (w *window) newDocumentView(protocol.PaneInfo) panes.Content { return nil }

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
