package agents

import (
	"berth/config"
	"berth/shell"
	"berth/term"
)

// dialect is how one CLI is spoken to.
type dialect struct {
	promptArgs, modelArgs, skipArgs []string
	// newOption names a new conversation, where the CLI lets its caller choose the id.
	newOption string
	// resumeOption comes before the id of a conversation to continue.
	resumeOption string
	// continueArgs are the person's own way to resume, for when no id is known.
	continueArgs []string
	// follow is set for a CLI that names its conversation in a file rather than through a hook.
	follow func(shell.Env) follower
	// equip adds what only this CLI needs, such as its connection and hooks.
	equip func(*plan) error
	// npmPackage is in the path of the script when Node.js runs the CLI.
	npmPackage string
	signs
}

var (
	escapeKey        = term.Key{Code: term.KeyEscape}
	cancelKey        = term.Key{Code: 'c', Mods: term.Ctrl}
	positionalPrompt = []string{"--", config.PromptPlaceholder}
	modelOption      = []string{"--model", config.ModelPlaceholder}
)

const installClaude = "npm install -g @anthropic-ai/claude-code"

var builtIn = []Description{
	{
		Name: Claude, Title: "Claude Code", Command: []string{"claude"}, Install: installClaude,
		TakesAccount: true, CanConnect: true, TakesMessages: true, Interrupt: escapeKey,
		dialect: dialect{
			promptArgs: positionalPrompt, modelArgs: modelOption, skipArgs: []string{"--dangerously-skip-permissions"},
			newOption: "--session-id", resumeOption: "--resume", equip: equipClaude,
			npmPackage: "@anthropic-ai/claude-code", signs: claudeSigns,
		},
	},
	{
		Name: ClaudeAgents, Title: "Claude Agents", Command: []string{"claude", "agents"}, Install: installClaude,
		dialect: dialect{npmPackage: "@anthropic-ai/claude-code", signs: signs{app: claudeSigns.app}},
	},
	{
		Name: Codex, Title: "Codex", Command: []string{"codex"}, Install: "npm install -g @openai/codex",
		TakesAccount: true, CanConnect: true, TakesMessages: true, Interrupt: escapeKey,
		dialect: dialect{
			promptArgs: positionalPrompt, modelArgs: modelOption, skipArgs: []string{"--dangerously-bypass-approvals-and-sandbox"},
			resumeOption: "resume", equip: equipCodex,
			npmPackage: "@openai/codex", signs: codexSigns,
		},
	},
	{
		Name: Antigravity, Title: "Antigravity", Command: []string{"agy"},
		Install:       "curl -fsSL https://antigravity.google/cli/install.sh | bash",
		TakesMessages: true, Interrupt: escapeKey,
		dialect: dialect{
			promptArgs: []string{"-i", config.PromptPlaceholder}, modelArgs: modelOption, skipArgs: []string{"--dangerously-skip-permissions"},
			resumeOption: "--conversation", equip: equipAntigravity, follow: followAntigravity,
			signs: antigravitySigns,
		},
	},
	{
		Name: Pi, Title: "Pi", Command: []string{"pi"}, Install: "npm install -g @earendil-works/pi-coding-agent",
		CanConnect: true, TakesMessages: true, Interrupt: escapeKey,
		dialect: dialect{
			promptArgs: positionalPrompt, modelArgs: modelOption,
			newOption: "--session-id", resumeOption: "--session", equip: equipPi,
			npmPackage: "pi-coding-agent", signs: piSigns,
		},
	},
	{
		Name: Grok, Title: "Grok", Command: []string{"grok"}, Install: "npm install -g @xai-official/grok",
		TakesMessages: true, Interrupt: cancelKey,
		dialect: dialect{
			promptArgs: positionalPrompt, modelArgs: modelOption, skipArgs: []string{"--always-approve"},
			newOption: "--session-id", resumeOption: "--resume", follow: followGrok,
			npmPackage: "@xai-official/grok", signs: grokSigns,
		},
	},
	{
		Name: Gemini, Title: "Gemini", Command: []string{"gemini"}, Install: "npm install -g @google/gemini-cli",
		TakesMessages: true, Interrupt: escapeKey,
		dialect: dialect{
			promptArgs: []string{"--prompt-interactive=" + config.PromptPlaceholder}, modelArgs: modelOption, skipArgs: []string{"--yolo"},
			resumeOption: "--resume", equip: equipGemini,
			npmPackage: "@google/gemini-cli", signs: geminiSigns,
		},
	},
	{
		Name: OpenCode, Title: "OpenCode", Command: []string{"opencode"}, Install: "npm install -g opencode-ai",
		CanConnect: true, TakesMessages: true, Interrupt: escapeKey,
		dialect: dialect{
			promptArgs: []string{"--prompt=" + config.PromptPlaceholder}, modelArgs: modelOption, skipArgs: []string{"--auto"},
			resumeOption: "--session", equip: equipOpenCode,
			npmPackage: "opencode-ai", signs: openCodeSigns,
		},
	},
}
