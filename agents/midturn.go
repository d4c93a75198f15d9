package agents

import "cmp"

// midTurn is what each CLI does with a message entered while it works, by its makers' documentation.
var midTurn = map[string]string{
	Claude:      "reads it once its current tool calls end, in the same turn",
	Codex:       "takes it as steering for the current turn",
	Pi:          "takes it as steering once its running tool ends",
	Antigravity: "queues it until the current turn ends",
	Grok:        "queues it until the current turn ends",
	Gemini:      "queues it until the current turn ends",
}

// MidTurn says, as a sentence, what the agent does with a message that arrives while it works.
func (d Description) MidTurn(chat bool) string {
	if chat {
		return d.Title + " gets it when the current turn ends."
	}
	return d.Title + " " + cmp.Or(midTurn[d.Name], "may queue it or act on it at once; Berth cannot tell which") + "."
}
