package agents

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"strings"
)

//go:embed gemini_preload.cjs
var geminiPreload string

const nodeOptionsVariable = "NODE_OPTIONS"

// geminiLaunch is the constant that the preload is given.
type geminiLaunch struct {
	Hook        []string `json:"hook"`
	NodeOptions string   `json:"nodeOptions"`
}

// equipGemini leaves the id to Gemini, which restarts itself with the same arguments when a
// folder is trusted, and then refuses a --session-id that exists.
func equipGemini(p *plan) error {
	if len(p.launch.Hook) == 0 {
		return nil
	}
	own := p.launch.Env.Get(nodeOptionsVariable)
	launch, err := json.Marshal(geminiLaunch{p.launch.Hook, own})
	if err != nil {
		return err
	}
	path, err := p.write("berth.cjs", fmt.Appendf(nil, "const launch = %s;\n%s", launch, geminiPreload))
	quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(path)
	p.Env = p.Env.With(nodeOptionsVariable, strings.TrimSpace(own+` --require "`+quoted+`"`))
	return err
}
