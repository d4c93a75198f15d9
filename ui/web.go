package ui

import (
	"slices"

	"berth/browser"
	"berth/config/keys"
	"berth/protocol"
	"berth/ui/kit"
	"berth/ui/link"
	"berth/ui/nav"
	"berth/ui/panes"
	"berth/ui/webview"
	"berth/workspace"
)

func onPage(address string) protocol.Program {
	return protocol.Program{Content: workspace.Content{Page: &workspace.Page{URL: address}}}
}

func (w *window) webActions() map[keys.Action]action {
	return map[keys.Action]action{
		keys.NewPage:    {run: func() { w.openWebTab("") }},
		keys.SplitPage:  {reach: withTab, run: posting(w, protocol.Split, protocol.SplitArgs{Program: onPage(""), Axis: workspace.SideBySide, Focus: true})},
		keys.ToggleView: {reach: withTab, run: posting(w, protocol.ToggleView, "")},
	}
}

func (w *window) openWebTab(address string) {
	protocol.OpenTab.Post(w.Client(), protocol.OpenTabArgs{Program: onPage(address), Focus: true})
}

func (w *window) newPage(info protocol.PaneInfo) panes.Content {
	window := w.forPages()
	if host := protocol.HostOf(info.ID); host != "" {
		window.OpenOutside = func(address string) {
			if browser.IsLoopback(address) {
				w.notices.Say("That address is on " + host + ". Your own browser would look for it on this machine.")
			} else {
				w.openPage(address)
			}
		}
	}
	return webview.New(window, info.ID)
}

func (w *window) forPages() webview.Window {
	return webview.Window{
		Link: func() *link.Link { return w.link }, Canvas: w.Canvas(), Say: w.notices.Say, Close: w.ClosePane,
		OpenTab: w.openWebTab, OpenOutside: w.openPage, SendToAgent: w.sendToAgent, Sketches: w.sketches,
	}
}

// sendToAgent offers the running agents, those of the tab and the workspace in view first.
func (w *window) sendToAgent(png []byte, sent func()) {
	var here, near, far []kit.Option
	for _, in := range w.snapshot.Workspaces {
		for _, tab := range in.Tabs {
			for _, pane := range tab.Panes {
				if pane.Agent == nil || pane.ExitCode != nil {
					continue
				}
				item := nav.TabItem(tab)
				item.Detail, item.Trailing = pane.Agent.Title, nav.OnItsHost(in.Name, in.ID)
				option := kit.Option{Item: item, Run: func() { w.sendPicture(pane.ID, nav.OnItsHost(tab.Name, tab.ID), png, sent) }}
				switch {
				case w.tab != nil && tab.ID == w.tab.ID:
					here = append(here, option)
				case w.workspace != nil && in.ID == w.workspace.ID:
					near = append(near, option)
				default:
					far = append(far, option)
				}
			}
		}
	}
	switch options := slices.Concat(here, near, far); len(options) {
	case 0:
		w.notices.Say("No agent is running. Done copies the picture, to paste anywhere.")
	case 1:
		options[0].Run()
	default:
		kit.ShowPicker(w.Canvas(), "Send the picture to", "", kit.Fuzzy(options))
	}
}

func (w *window) sendPicture(to workspace.PaneID, name string, png []byte, sent func()) {
	kit.Ask(w.Canvas(), "Send the picture to "+name, "", "What should it do?", "Send", func(note string) {
		args := protocol.For[protocol.Picture]{Pane: to, Value: protocol.Picture{PNG: png, Note: note}}
		link.Ask(w.link, protocol.SendPicture, args, func(result protocol.Messaged) {
			if sent(); result.Held == "" {
				w.notices.Say("Sent to " + name + ".")
			} else {
				w.notices.Say("The picture waits for " + name + ": " + result.Held + ".")
			}
		})
	})
}
