package ui

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"berth/config"
	"berth/protocol"
	"berth/ui/kit"
	"berth/ui/link"
	"berth/workspace"
)

// pickFolder completes a path as it is typed, starting from the focused pane's folder.
func (w *window) pickFolder() {
	remote := w.remoteInView()
	start, _ := os.UserHomeDir()
	if w.tab != nil {
		start = w.tab.Pane(w.tab.Focused).Dir
	} else if remote.Host != "" {
		start = remote.Home
	}
	if remote.Host != "" {
		w.pickRemoteFolder(remote, start)
		return
	}
	const separator = string(filepath.Separator)
	kit.ShowPicker(w.Canvas(), "Path of a folder", endingIn(separator, start), func(typed string) []kit.Option {
		return w.folderOptions(workspace.CompleteFolder(config.ExpandHome(lastPath(typed))), separator)
	})
}

// pickRemoteFolder offers the path as typed until the host has answered.
func (w *window) pickRemoteFolder(remote protocol.RemoteInfo, start string) {
	var refresh func()
	var asked string
	var dirs []string
	refresh = kit.ShowPicker(w.Canvas(), "Path of a folder on "+remote.Host, endingIn("/", start), func(typed string) []kit.Option {
		if typed = remote.FullPath(remote.Home, lastPath(typed)); typed != asked {
			asked, dirs = typed, []string{path.Clean(typed)}
			link.Ask(w.link, protocol.CompleteFolder, typed, func(found []string) {
				if asked == typed {
					dirs = found
					refresh()
				}
			})
		}
		return w.folderOptions(dirs, "/")
	})
}

var beforeLastPath = regexp.MustCompile(`^.+[/\\](/|~[/\\]|[A-Za-z]:[/\\])`)

// lastPath lets a whole path be typed or pasted after the one that the picker starts with.
func lastPath(typed string) string { return beforeLastPath.ReplaceAllString(typed, "$1") }

func (w *window) folderOptions(dirs []string, separator string) (options []kit.Option) {
	for i, dir := range dirs {
		item := kit.Item{Icon: kit.IconFolder, IconTone: kit.Muted, Title: filepath.Base(dir), Detail: strings.ReplaceAll(filepath.Dir(dir), string(filepath.Separator), separator)}
		if i == 0 {
			item.Trailing = "Enter adds, Tab goes in"
		}
		options = append(options, kit.Option{Item: item, Completion: endingIn(separator, dir), Run: posting(w, protocol.AddWorkspace, dir)})
	}
	return options
}

func endingIn(separator, dir string) string { return strings.TrimSuffix(dir, separator) + separator }
