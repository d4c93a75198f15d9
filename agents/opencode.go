package agents

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
)

const (
	openCodeSettingsVariable  = "OPENCODE_CONFIG_CONTENT"
	openCodeInterfaceVariable = "OPENCODE_TUI_CONFIG"
)

//go:embed opencode_plugin.js
var openCodePlugin string

type openCodeServer struct {
	Type    string        `json:"type"`
	URL     string        `json:"url"`
	Headers authorization `json:"headers"`
	OAuth   bool          `json:"oauth"`
	Timeout int64         `json:"timeout"`
}

func equipOpenCode(p *plan) error { return errors.Join(connectOpenCode(p), addOpenCodePlugin(p)) }

// addOpenCodePlugin uses a settings file that OpenCode merges with the person's own, unless they use it themselves.
func addOpenCodePlugin(p *plan) error {
	if len(p.launch.Hook) == 0 || p.launch.Env.Get(openCodeInterfaceVariable) != "" {
		return nil
	}
	hook, err := json.Marshal(p.launch.Hook)
	if err != nil {
		return err
	}
	if _, err := p.write("berth.js", fmt.Appendf(nil, "%s\nconst hook = %s;\n", openCodePlugin, hook)); err != nil {
		return err
	}
	settings, err := p.write("tui.json", []byte(`{"plugin": ["./berth.js"]}`))
	p.Env = p.Env.With(openCodeInterfaceVariable, settings)
	return err
}

func connectOpenCode(p *plan) error {
	if !p.connected() {
		return nil
	}
	server, err := json.Marshal(openCodeServer{
		Type: "remote", URL: p.launch.Connection.URL, Headers: authorization{"Bearer {env:" + TokenVariable + "}"},
		Timeout: toolTimeout.Milliseconds(),
	})
	if err != nil {
		return err
	}
	settings, err := withMember([]byte(p.launch.Env.Get(openCodeSettingsVariable)), server, "mcp", ServerName)
	if err != nil {
		return fmt.Errorf("%s: %w", openCodeSettingsVariable, err)
	}
	p.Env = p.Env.With(openCodeSettingsVariable, string(settings))
	return nil
}

// withMember returns a JSON object with the member at path set to value.
func withMember(object, value json.RawMessage, path ...string) (_ json.RawMessage, err error) {
	if len(path) == 0 {
		return value, nil
	}
	var members map[string]json.RawMessage
	if err := json.Unmarshal([]byte(cmp.Or(string(object), "{}")), &members); err != nil {
		return nil, err
	}
	if members == nil {
		members = map[string]json.RawMessage{}
	}
	if members[path[0]], err = withMember(members[path[0]], value, path[1:]...); err != nil {
		return nil, err
	}
	return json.Marshal(members)
}
