package ui

import (
	"errors"
	"fmt"
	"net/url"

	"berth/browser"
	"berth/protocol"
	"berth/term"
)

// OpenLink implements panes.Window. Only the browser, the mail program and the editor are ever
// started, since the system's own handler for a file or another scheme may run it.
func (w *window) OpenLink(link term.Link, dir string) {
	if link.File != "" {
		file := w.fullPath(dir, link.File)
		protocol.EditFile.Post(w.Client(), protocol.EditFileArgs{File: file, Line: link.Line, Column: link.Column})
		return
	}
	// The system's browser would look for a remote host's localhost on this machine.
	if w.remoteInView().Host != "" && browser.IsLoopback(link.URL) {
		w.openWebTab(link.URL)
		return
	}
	w.openURL(link.URL, func(target *url.URL) bool { return target.Scheme == "mailto" })
}

// openPage shows a page, or an HTML file, in the system's browser.
func (w *window) openPage(address string) {
	w.openURL(address, func(target *url.URL) bool {
		_, err := browser.Address(address)
		return err == nil || target.Scheme == "mailto"
	})
}

func (w *window) openURL(address string, alsoAllowed func(*url.URL) bool) {
	target, err := url.Parse(address)
	switch {
	case err != nil:
	case target.Scheme == "http" || target.Scheme == "https" || alsoAllowed(target):
		err = w.app.OpenURL(target)
	default:
		err = errors.New("only http, https, mailto and file links are opened")
	}
	if err != nil {
		w.notices.Say(fmt.Sprintf("Cannot open %s: %v", address, err))
	}
}

func (w *window) openConfigFile() {
	if err := w.file.Create(); err != nil {
		w.notices.Say(err.Error())
		return
	}
	protocol.EditFile.Post(w.link.Local().Client, protocol.EditFileArgs{File: w.paths.Config})
	w.frame.RequestFocus()
}
