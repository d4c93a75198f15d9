package agents

import "errors"

type claudeServer struct {
	Type       string        `json:"type"`
	URL        string        `json:"url"`
	Headers    authorization `json:"headers"`
	Timeout    int64         `json:"timeout"`
	AlwaysLoad bool          `json:"alwaysLoad"`
}

type authorization struct {
	Authorization string `json:"Authorization"`
}

type claudeServers struct {
	Servers map[string]claudeServer `json:"mcpServers"`
}

// claudeSettings are merged with the person's own.
type claudeSettings struct {
	Permissions struct {
		Allow []string `json:"allow,omitempty"`
	} `json:"permissions"`
	Hooks map[string][]claudeHookGroup `json:"hooks,omitempty"`
}

type claudeHookGroup struct {
	Hooks []claudeHook `json:"hooks"`
}

// claudeHook runs without a shell, because it has Args.
type claudeHook struct {
	Type    string   `json:"type"`
	Command string   `json:"command"`
	Args    []string `json:"args"`
	Timeout int      `json:"timeout"`
}

const hookTimeoutSeconds = 5

var claudeHookEvents = []string{"SessionStart", "UserPromptSubmit", "PermissionRequest", "PostToolUse", "Stop", "StopFailure"}

func equipClaude(p *plan) (err error) {
	var settings claudeSettings
	if p.connected() {
		settings.Permissions.Allow = []string{"mcp__" + ServerName}
		err = addJSONFile(p, "--mcp-config", "mcp.json", claudeServers{map[string]claudeServer{ServerName: {
			Type: "http", URL: p.launch.Connection.URL, Headers: authorization{"Bearer ${" + TokenVariable + "}"},
			Timeout: toolTimeout.Milliseconds(), AlwaysLoad: true,
		}}})
	}
	if p.Session.Chat {
		p.launch.Prompt = "" // It is the chat's first message.
	} else if hook := p.launch.Hook; len(hook) > 0 {
		settings.Hooks = map[string][]claudeHookGroup{}
		for _, event := range claudeHookEvents {
			settings.Hooks[event] = []claudeHookGroup{{[]claudeHook{{"command", hook[0], hook[1:], hookTimeoutSeconds}}}}
		}
	}
	if p.launch.PluginDir != "" {
		p.add("--plugin-dir", p.launch.PluginDir)
	}
	return errors.Join(err, addJSONFile(p, "--settings", "settings.json", settings))
}
