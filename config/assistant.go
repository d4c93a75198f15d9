package config

// Assistant is the [assistant] table.
type Assistant struct {
	Agent, Model    string
	Announce, Speak bool
	Grants
}

// Grants are what the person lets the assistant do.
type Grants struct {
	ReadTerminals bool `json:"readTerminals"`
	OpenTerminals bool `json:"openAndCloseTerminals"`
	CodingAgents  bool `json:"codingAgents"`
}

// The assistant's settings.
var (
	AssistantAgentSetting = declare("assistant", "agent", "claude", oneOf("claude", "codex"),
		"The CLI that the assistant runs on, with your own login.",
		func(s *Settings) *string { return &s.Assistant.Agent })
	AssistantModelSetting = declare("assistant", "model", "", name("a model's name"),
		"The assistant's model. Empty leaves that to the CLI.",
		func(s *Settings) *string { return &s.Assistant.Model })
	AnnounceSetting = declare("assistant", "announce", true, boolean,
		"The assistant tells you when an agent finishes or gets stuck.",
		func(s *Settings) *bool { return &s.Assistant.Announce })
	SpeakSetting = declare("assistant", "speak", false, boolean,
		"It also says so aloud, with the system's speech command.",
		func(s *Settings) *bool { return &s.Assistant.Speak })
	ReadTerminalsSetting = declare("assistant", "read_terminals", false, boolean,
		"The assistant may read what your terminals show. What it reads goes to the model's provider.",
		func(s *Settings) *bool { return &s.Assistant.ReadTerminals })
	OpenTerminalsSetting = declare("assistant", "open_terminals", false, boolean,
		"The assistant may open empty terminals, close terminals, and arrange and close a board's panes.",
		func(s *Settings) *bool { return &s.Assistant.OpenTerminals })
	CodingAgentsSetting = declare("assistant", "coding_agents", false, boolean,
		"The assistant may read your coding agents, and start and instruct its own, which can run commands and change files.",
		func(s *Settings) *bool { return &s.Assistant.CodingAgents })
)
