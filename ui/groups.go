package ui

import (
	"cmp"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"

	"berth/config/keys"
	"berth/protocol"
	"berth/ui/kit"
	"berth/ui/link"
	"berth/ui/nav"
	"berth/workspace"
	"berth/workspace/clave"
)

func (w *window) newGroup(tab protocol.TabInfo) {
	kit.Ask(w.Canvas(), "New group", "", "Name", "Create", func(name string) {
		protocol.CreateGroup.Post(w.Client(), protocol.CreateGroupArgs{Name: name, Tab: protocol.Target(tab.ID)})
	})
}

// onGroup acts on the group of the tab in view.
func (w *window) onGroup(act func(protocol.GroupInfo)) func() {
	return func() {
		for _, group := range w.workspace.Groups {
			if group.ID == w.tab.Group {
				act(group)
				return
			}
		}
		w.notices.Say("This tab is in no group. “" + keys.NewGroup.Title() + "” makes one.")
	}
}

func (w *window) saveGroup(group protocol.GroupInfo) {
	kit.Ask(w.Canvas(), "Save "+group.Name+" to", w.shortPath(cmp.Or(group.File, w.layouts.PinPath)), "Path of a .clave file", "Save", func(path string) {
		path = w.fullPath(w.workspace.Dir, strings.TrimSpace(path))
		link.Ask(w.link, protocol.PinGroup, protocol.PinGroupArgs{Group: protocol.GroupTarget(group.ID), Path: path}, func(saved string) {
			w.notices.Say("Saved " + w.shortPath(saved) + ".")
		})
	})
}

// AddToGroup implements nav.Window.
func (w *window) AddToGroup(group workspace.GroupID) { w.pickAgent(protocol.GroupTarget(group)) }

// ShowGroupMenu implements nav.Window.
func (w *window) ShowGroupMenu(group protocol.GroupInfo, at fyne.Position) {
	target := protocol.GroupTarget(group.ID)
	edit := func(change protocol.EditGroupArgs) {
		change.Group = target
		protocol.EditGroup.Post(w.Client(), change)
	}
	colours := func() {
		options := []kit.Option{named("None", func() { edit(protocol.EditGroupArgs{Color: new("")}) })}
		options[0].Icon, options[0].IconTone, options[0].Selected = kit.IconClose, kit.Muted, group.Color == ""
		for _, name := range clave.Colors {
			option := named(strings.ToUpper(string(name[:1]))+string(name[1:]), func() { edit(protocol.EditGroupArgs{Color: new(string(name))}) })
			option.Icon, option.Tint, option.Selected = kit.IconExited, nav.Tint(string(name)), string(name) == group.Color
			options = append(options, option)
		}
		kit.ShowMenu(w.Canvas(), at, options...)
	}
	options := []kit.Option{
		named("Add agent or shell…", func() { w.AddToGroup(group.ID) }),
		named("Add saved command…", func() {
			kit.Ask(w.Canvas(), "Save a command in "+group.Name, "", "npm run dev", "Add", func(command string) {
				protocol.AddTerminal.Post(w.Client(), protocol.AddTerminalArgs{Group: target, Terminal: workspace.Terminal{Command: command, Auto: true, Color: "green", Icon: "terminal"}})
			})
		}),
		ruled(named("Rename…", func() {
			kit.Ask(w.Canvas(), "Rename group", group.Name, "Name", "Rename", func(name string) { edit(protocol.EditGroupArgs{Name: name}) })
		})),
		named("Colour…", colours),
		ruled(named("Save to a .clave file…", func() { w.saveGroup(group) })),
	}
	if group.File != "" {
		options = append(options,
			named("Open "+filepath.Base(group.File), posting(w, protocol.EditFile, protocol.EditFileArgs{File: group.File})),
			named("Make my copy", func() { w.makeMyCopy(group.Template) }))
	}
	kit.ShowMenu(w.Canvas(), at, append(options,
		ruled(named("Ungroup", func() { edit(protocol.EditGroupArgs{Dissolve: true}) })),
		named("Close group", func() {
			link.Ask(w.link, protocol.CloseGroup, protocol.CloseGroupArgs{Group: target}, func(refusal protocol.Refusal) {
				w.confirmRunning(refusal.Running, "Close "+group.Name+"?", "Close group", posting(w, protocol.CloseGroup, protocol.CloseGroupArgs{Group: target, Force: true}))
			})
		}))...)
}

// ShowTerminalMenu implements nav.Window.
func (w *window) ShowTerminalMenu(terminal protocol.TerminalRef, at fyne.Position) {
	kit.ShowMenu(w.Canvas(), at,
		named("Start", posting(w, protocol.RunTerminal, protocol.RunTerminalArgs{TerminalRef: terminal})),
		named("Remove from group", posting(w, protocol.RemoveTerminal, terminal)))
}
