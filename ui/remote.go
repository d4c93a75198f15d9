package ui

import (
	"path"
	"path/filepath"
	"strings"

	"berth/config"
	"berth/config/keys"
	"berth/protocol"
)

// remotes is what the window has put on the screen about its remote hosts.
type remotes struct{}

func (w *window) remoteActions() map[keys.Action]action { return nil }
func (w *window) showRemotes()                          {}

// remoteInView returns the host of the workspace in view, which has no name if it is the local one.
func (w *window) remoteInView() protocol.RemoteInfo {
	return protocol.RemoteInfo{}
}

// cutOff reports whether the keyboard is in a workspace whose host cannot be reached.
func (w *window) cutOff() bool {
	remote := w.remoteInView()
	return remote.Host != "" && remote.State != protocol.LinkUp && protocol.HostOf(w.keyed) != ""
}

// fullPath completes a path that starts from dir or ~, on the machine of the workspace in view.
func (w *window) fullPath(dir, typed string) string {
	remote := w.remoteInView()
	if remote.Host == "" {
		if typed = config.ExpandHome(typed); filepath.IsAbs(typed) {
			return typed
		}
		return filepath.Join(dir, typed)
	}
	if typed == "~" || strings.HasPrefix(typed, "~/") {
		return remote.Home + typed[1:]
	} else if path.IsAbs(typed) {
		return typed
	}
	return path.Join(dir, typed)
}
