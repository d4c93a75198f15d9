package agents

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"berth/shell"
)

const ownAgents = `
[agents.mine]
command = ["python3", "/opt/mine.py"]
prompt_args = ["{prompt}"]
resume_args = ["--again"]
skip_permissions_args = ["--yes"]
[agents.Codex]
command = ["wrap", "--", "codex"]
[profiles.planner]
model = "opus[1m]"
args = ["--permission-mode", "plan"]
[profiles.reckless]
args = ["--permission-mode", "bypassPermissions"]
`

func prepare(t *testing.T, launch Launch) (Command, error) {
	t.Helper()
	launch.Env = append(launch.Env, "HOME="+t.TempDir())
	if launch.Scratch == "" {
		launch.Scratch = t.TempDir()
	}
	return catalogOf(t, ownAgents).Prepare(launch)
}

func TestArguments(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("prompts travel in files there")
	}
	for want, launch := range map[string]Launch{
		"claude|agents":                                    {Session: Session{Agent: "Claude_Agents", SkipPermissions: true}},
		"wrap|--|codex|--model|o3|--|-x y":                 {Session: Session{Agent: Codex, Model: "o3"}, Prompt: "-x y", Resume: true},
		"agy|--model|Pro 3 (High)|--log-file|LOG|-i|do it": {Session: Session{Agent: Antigravity, Model: "Pro 3 (High)"}, Prompt: "do it", Resume: true},
		"agy|--conversation|c1|--log-file|LOG":             {Session: Session{Agent: Antigravity, Conversation: "c1"}, Resume: true},
		"opencode|--prompt=--help":                         {Session: Session{Agent: OpenCode}, Resume: true, Prompt: "--help"},
		"grok|--session-id|ID|--| update":                  {Session: Session{Agent: Grok}, Prompt: "update"},
		"gemini|--yolo":                                    {Session: Session{Agent: Gemini, SkipPermissions: true, Conversation: "unsaved"}, Resume: true},
		"python3|/opt/mine.py|--again| -rf":                {Session: Session{Agent: "mine"}, Resume: true, Prompt: "-rf"},
	} {
		command, err := prepare(t, launch)
		check(t, err)
		if got := strings.Join(command.Args, "|"); got != strings.NewReplacer("ID", command.Session.Conversation, "LOG", command.Env.Get(antigravityLogVariable)).Replace(want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestCodexGetsThePersonsOwnPermissionsBack(t *testing.T) {
	const confined, unconfined = `{"sandbox_policy":{"type":"read-only"}}`, `{"sandbox_policy":{"type":"danger-full-access"}}`
	for _, c := range []struct{ saved, settings, want string }{
		{confined, "", ""},
		{unconfined, "", "-c sandbox_mode='workspace-write' -c approval_policy='on-request'"},
		{unconfined, "approval_policy.granular.rules = true\nsandbox_mode = 'read-only'", "-c sandbox_mode='read-only' -c approval_policy={granular = {rules = true}}"},
	} {
		home := t.TempDir()
		day := filepath.Join(home, "sessions", "2027", "01", "02")
		check(t, os.MkdirAll(day, 0o700))
		check(t, os.WriteFile(filepath.Join(day, "rollout-2027-01-02T10-00-00-c1.jsonl"), []byte(c.saved), 0o600))
		check(t, os.WriteFile(filepath.Join(home, "config.toml"), []byte(c.settings), 0o600))
		command, err := prepare(t, Launch{Session: Session{Agent: Codex, Conversation: "c1"}, Resume: true, Env: shell.Env{"CODEX_HOME=" + home}})
		check(t, err)
		if got := strings.Join(command.Args[slices.Index(command.Args, "c1")+1:], " "); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestProfiles(t *testing.T) {
	command, err := prepare(t, Launch{Session: Session{Profile: "Planner"}})
	check(t, err)
	if args := strings.Join(command.Args, " "); command.Session.Agent != Claude || command.Session.SkipPermissions ||
		!strings.Contains(args, "--permission-mode plan --model opus[1m]") {
		t.Errorf("got %s for %+v", args, command.Session)
	}
	if session, _, err := catalogOf(t, ownAgents).Resolve(Session{Profile: "reckless"}); !session.SkipPermissions {
		t.Errorf("a profile skips permissions unnoticed (%v)", err)
	}
}

func TestRefusedLaunches(t *testing.T) {
	for want, launch := range map[string]Launch{
		"choose from claude, claude-agents": {Session: Session{Agent: "clod"}},
		"choose from planner":               {Session: Session{Profile: "none"}},
		"is for claude, not pi":             {Session: Session{Agent: Pi, Profile: "planner"}},
		`"--yolo" is not the name`:          {Session: Session{Model: "--yolo"}},
		`"a b" is not the name`:             {Session: Session{Model: "a b"}},
		"takes no model":                    {Session: Session{Agent: "mine", Model: "m"}},
		"takes no account":                  {Session: Session{Agent: Pi, Account: "work"}},
		"only Pi":                           {Session: Session{Thinking: "low"}},
		"no thinking level":                 {Session: Session{Agent: Pi, Thinking: "hard"}},
		"not the id":                        {Session: Session{Conversation: "../*"}, Resume: true},
		"no first prompt":                   {Session: Session{Agent: ClaudeAgents}, Prompt: "hello"},
		"NUL":                               {Prompt: "a\x00b"},
		"no claude account":                 {Session: Session{Account: "work"}, Accounts: Accounts{t.TempDir()}},
	} {
		if _, err := prepare(t, launch); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestTokenIsOnlyInTheEnvironment(t *testing.T) {
	for _, agent := range catalogOf(t, ownAgents).All() {
		scratch := t.TempDir()
		command, err := prepare(t, Launch{Session: Session{Agent: agent.Name}, Scratch: scratch, Connection: Connection{"http://127.0.0.1:1/mcp", "s3cret"}})
		check(t, err)
		elsewhere := strings.Join(slices.Concat(command.Args, command.Env.Without(TokenVariable)), " ")
		if strings.Contains(elsewhere, "s3cret") || filesHolding(t, "s3cret", scratch) != nil || command.Env.Get(TokenVariable) != "s3cret" {
			t.Errorf("%s: %q, %q", agent.Name, command.Args, command.Env)
		}
		if told := strings.Contains(elsewhere, TokenVariable) || filesHolding(t, TokenVariable, scratch) != nil; told != agent.CanConnect {
			t.Errorf("%s was told of the token: %v", agent.Name, told)
		}
	}
}

func TestHugePromptTravelsInAFile(t *testing.T) {
	prompt, scratch := strings.Repeat("word ", 40_000), t.TempDir()
	command, err := prepare(t, Launch{Prompt: prompt, Scratch: scratch})
	check(t, err)
	path := filepath.Join(scratch, "prompt.md")
	if saved, _ := os.ReadFile(path); string(saved) != prompt || !strings.Contains(command.Args[len(command.Args)-1], path) {
		t.Errorf("got %.200q", command.Args)
	}
}

func TestOpenCodeKeepsThePersonsInlineSettings(t *testing.T) {
	command, err := prepare(t, Launch{
		Session: Session{Agent: OpenCode}, Connection: Connection{"http://127.0.0.1:1/mcp", "t"},
		Env: shell.Env{openCodeSettingsVariable + `={"theme":"x","mcp":{"own":{}}}`},
	})
	check(t, err)
	if got := command.Env.Get(openCodeSettingsVariable); !strings.HasPrefix(got, `{"mcp":{"clave":{"type":"remote"`) || !strings.HasSuffix(got, `"own":{}},"theme":"x"}`) {
		t.Error(got)
	}
}

func TestRecognise(t *testing.T) {
	catalog := catalogOf(t, ownAgents)
	for line, want := range map[string]Session{
		"/home/a/.local/bin/claude --model=opus --resume abc-1": {Agent: Claude, Model: "opus", Conversation: "abc-1"},
		"claude --permission-mode bypassPermissions":            {Agent: Claude, SkipPermissions: true},
		"claude -- --dangerously-skip-permissions":              {Agent: Claude},
		"claude --resume --allow-dangerously-skip-permissions":  {Agent: Claude},
		"claude agents": {Agent: ClaudeAgents},
		"node --no-warnings /n/@anthropic-ai/claude-code/cli.js":            {Agent: Claude},
		`C:\node\node.exe C:\n\@openai\codex\bin\codex.js resume t1 --yolo`: {Agent: Codex, Conversation: "t1", SkipPermissions: true},
		"wrap -- codex -m o3":              {Agent: Codex, Model: "o3"},
		"node /usr/bin/gemini -y":          {Agent: Gemini, SkipPermissions: true},
		"npx -y @google/gemini-cli@latest": {Agent: Gemini},
		"python3 /opt/mine.py --yes":       {Agent: "mine", SkipPermissions: true},
		"python3 other.py":                 {},
		"vim claude":                       {},
		"bash -c claude":                   {},
		"node":                             {},
		"":                                 {},
	} {
		if got, ok := catalog.Recognise(strings.Fields(line)); got != want || ok != (want.Agent != "") {
			t.Errorf("%s: got %+v, want %+v", line, got, want)
		}
	}
}
