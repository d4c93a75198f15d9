package settings

import (
	"slices"

	"berth/agents"
	"berth/config"
	"berth/ui/kit"
)

const addOnsTitle = "Add-ons"

// ShowAddOns turns to the assistant's page.
func (w *Window) ShowAddOns() {
	w.turnTo(slices.IndexFunc(w.pages, func(p page) bool { return p.title == addOnsTitle }))
}

func (w *Window) addOnsPage() page {
	said := func(text string) field {
		return field{control: control{kit.NewParagraph(text, kit.Face{Tone: kit.Muted}), func(config.Settings) {}}}
	}
	titles := map[string]string{agents.Claude: "Claude Code", agents.Codex: "Codex"}
	return form(kit.IconShield, addOnsTitle,
		said("The assistant can do only what you switch on here, and loses it the moment you switch it off. "+
			"What it reads is sent to the provider of its model. It never types into a terminal or runs a command."),
		field{"Read terminals", "See what your terminals show, including earlier output", toggle(w, config.ReadTerminalsSetting)},
		field{"Open and close terminals", "Open empty ones, close them, and tidy a board's panes", toggle(w, config.OpenTerminalsSetting)},
		field{"AI coding agents", "Read all agents. Start and instruct its own without asking; they can run commands", toggle(w, config.CodingAgentsSetting)},
		field{"Tell me when agents finish", "Or get stuck. It needs AI coding agents", toggle(w, config.AnnounceSetting)},
		field{"Say it aloud", "With the system's speech command", toggle(w, config.SpeakSetting)},
		field{"The assistant runs on", "With your own login; from its next conversation", choice(w, config.AssistantAgentSetting,
			func(agent string) string { return titles[agent] }, these(agents.Claude, agents.Codex))},
		field{"Model", "", plainText(w, "The CLI's own choice", config.AssistantModelSetting)},
	)
}
