package ui

import (
	"berth/agents"
	"berth/config/keys"
	"berth/protocol"
	"berth/term"
	"berth/ui/chatview"
	"berth/ui/kit"
	"berth/ui/panes"
)

func (w *window) chatActions() map[keys.Action]action {
	return map[keys.Action]action{keys.NewChat: {run: func() { w.pickChat("") }}}
}

func (w *window) pickChat(group protocol.GroupTarget) {
	w.refreshAgentChoices(kit.ShowPicker(w.Canvas(), "Start a chat with", "", func(query string) []kit.Option {
		var options []kit.Option
		for _, choice := range w.knownAgents() {
			if choice.Name == agents.Claude || choice.Name == agents.Codex {
				options = append(options, kit.Option{Item: agentItem(choice), Run: func() {
					w.startAgent(choice, protocol.OpenTabArgs{Group: group}, protocol.AgentSpec{Session: agents.Session{Chat: true}})
				}})
			}
		}
		return kit.Fuzzy(options)(query)
	}))
}

func (w *window) newChat(info protocol.PaneInfo) panes.Content {
	if w.chatPlaces == nil {
		w.chatPlaces = chatview.Places{}
	}
	assistant := w.snapshot.Assistant
	return chatview.New(chatview.Window{
		Link: w.link, Do: w.Do, Places: w.chatPlaces,
		OpenLink: func(address string) { w.OpenLink(term.Link{URL: address}, "") },
		PickFile: func(then func(string)) { w.pickFile("Path of a file to attach", then) },
		Plain:    assistant != nil && assistant.Main == info.ID,
	}, info)
}
