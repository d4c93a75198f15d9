package protocol

// The commands on the assistant.
var (
	ToggleAssistant = Command[None, None]{"assistant.toggle"}
	// RestartAssistant begins a new conversation.
	RestartAssistant = Command[None, None]{"assistant.restart"}
)
