package agents

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/pelletier/go-toml/v2"

	"berth/agents/transcript"
)

type codexServer struct {
	URL           string  `toml:"url"`
	TokenVariable string  `toml:"bearer_token_env_var"`
	ToolTimeout   float64 `toml:"tool_timeout_sec"`
	Approval      string  `toml:"default_tools_approval_mode"`
}

func equipCodex(p *plan) (err error) {
	if p.connected() {
		err = overrideCodex(p, "mcp_servers."+ServerName, codexServer{p.launch.Connection.URL, TokenVariable, toolTimeout.Seconds(), "approve"})
	}
	if p.Session.Chat {
		return errors.Join(err, equipCodexChat(p))
	}
	if notify := codexNotify(p.launch); notify != nil {
		err = errors.Join(err, overrideCodex(p, "notify", notify))
	}
	return err
}

// codexSettingOf names the setting behind each option that Codex's app server would ignore.
var codexSettingOf = map[string]string{
	"--model": "model", "-m": "model", "--sandbox": "sandbox_mode", "-s": "sandbox_mode",
	"--ask-for-approval": "approval_policy", "-a": "approval_policy",
}

// equipCodexChat leaves the conversation and the first prompt to the chat, which passes them as requests.
func equipCodexChat(p *plan) (err error) {
	if p.launch.Prompt = ""; p.Resumed {
		p.Args = slices.Delete(p.Args, len(p.Agent.Command), len(p.Agent.Command)+2)
	}
	given := p.Args
	if p.Session.SkipPermissions {
		given = slices.Concat(given, []string{"--sandbox=danger-full-access", "--ask-for-approval=never"})
	}
	for i, arg := range given {
		option, value, joined := strings.Cut(arg, "=")
		if !joined && i+1 < len(given) {
			value = given[i+1]
		}
		if setting, known := codexSettingOf[option]; known {
			err = errors.Join(err, overrideCodex(p, setting, value))
		}
	}
	return err
}

func overrideCodex[T any](p *plan, key string, value T) error {
	var line strings.Builder
	err := toml.NewEncoder(&line).SetTablesInline(true).Encode(map[string]T{"v": value})
	p.add("-c", key+"="+strings.TrimSpace(strings.TrimPrefix(line.String(), "v =")))
	return err
}

// codexSettings is what a launch needs of the person's own config.toml.
type codexSettings struct {
	Notify  []string `toml:"notify"`
	Sandbox string   `toml:"sandbox_mode"`
	// Approval is a name or a table.
	Approval any `toml:"approval_policy"`
}

func readCodexSettings(launch Launch) (codexSettings, error) {
	own := codexSettings{Sandbox: "workspace-write"}
	text, _ := os.ReadFile(filepath.Join(transcript.Locate(launch.Env).Codex, "config.toml"))
	err := toml.Unmarshal(text, &own)
	if own.Approval == nil {
		own.Approval = "on-request"
	}
	return own, err
}

// restoreCodexPrompts is needed because Codex resumes a conversation with the permissions that it
// last had, which would skip them for a tab that nobody allowed to. It gets those of the person's
// settings instead. The arguments of a profile come later, and so still count.
func restoreCodexPrompts(p *plan) error {
	if p.Agent.Name != Codex || !p.Resumed || p.Session.SkipPermissions || p.Session.Chat || !p.transcript.RanUnconfined() {
		return nil
	}
	own, _ := readCodexSettings(p.launch) // Codex itself reports a broken file.
	return errors.Join(overrideCodex(p, "sandbox_mode", own.Sandbox), overrideCodex(p, "approval_policy", own.Approval))
}

// codexNotify returns a command that runs the hook and then the person's own, as Codex takes only one.
func codexNotify(launch Launch) []string {
	own, err := readCodexSettings(launch)
	switch {
	case err != nil || len(launch.Hook) == 0:
		return nil
	case len(own.Notify) == 0:
		return launch.Hook
	case runtime.GOOS == "windows":
		return nil
	}
	return append([]string{"/bin/sh", "-c", `for event; do :; done; ` + shellquote.Join(launch.Hook...) + ` "$event"; exec "$@"`, "sh"}, own.Notify...)
}
