package config

import (
	"fmt"
	"slices"
	"strings"

	"berth/config/tomltext"
	"berth/term"
)

// The words that a launch replaces in an agent's arguments.
const (
	PromptPlaceholder = "{prompt}"
	ModelPlaceholder  = "{model}"
)

// Agent is an [agents.NAME] table. What the file leaves out is zero.
type Agent struct {
	Name, Title, Install string
	Command              []string
	PromptArgs           []string
	ModelArgs            []string
	SkipPermissionsArgs  []string
	ResumeArgs           []string
	Interrupt            term.Key
	Messages             *bool
}

// Profile is a [profiles.NAME] table.
type Profile struct {
	Name  string   `json:"name"`
	Agent string   `json:"agent"`
	Args  []string `json:"args,omitempty"`
	Model string   `json:"model,omitempty"`
}

var interruptKeys = map[string]term.Key{
	"escape": {Code: term.KeyEscape},
	"ctrl+c": {Code: 'c', Mods: term.Ctrl},
}

var agentTables = family[Agent]{
	table:     "agents",
	list:      func(s *Settings) *[]Agent { return &s.Agents },
	named:     func(name string) Agent { return Agent{Name: name} },
	canonical: tomltext.Fold,
	members: []member[Agent]{
		declareMember("command", agentCommand, "The program and its first arguments. Your own agent's default is its name.",
			func(a *Agent, argv []string) { a.Command = argv }),
		declareMember("title", name("a name"), "What menus call it.",
			func(a *Agent, title string) { a.Title = title }),
		declareMember("install", name("a command"), "Suggested when the program is missing.",
			func(a *Agent, command string) { a.Install = command }),
		declareMember("prompt_args", argumentsWith("--", PromptPlaceholder), "Passes a first prompt.",
			func(a *Agent, args []string) { a.PromptArgs = args }),
		declareMember("model_args", argumentsWith("--model", ModelPlaceholder), "Chooses a model.",
			func(a *Agent, args []string) { a.ModelArgs = args }),
		declareMember("skip_permissions_args", argumentsLike("--yes"), "Turns its permission prompts off.",
			func(a *Agent, args []string) { a.SkipPermissionsArgs = args }),
		declareMember("resume_args", argumentsLike("--continue"), "Continues the last conversation, when Berth knows no id for it.",
			func(a *Agent, args []string) { a.ResumeArgs = args }),
		declareMember("interrupt", oneOf("escape", "ctrl+c"), "The key that stops its turn. The default is Escape.",
			func(a *Agent, key string) { a.Interrupt = interruptKeys[key] }),
		declareMember("messages", boolean, "Whether other agents may send it messages. The default is true.",
			func(a *Agent, allowed bool) { a.Messages = &allowed }),
	},
}

var profileTables = family[Profile]{
	table:     "profiles",
	list:      func(s *Settings) *[]Profile { return &s.Profiles },
	named:     func(name string) Profile { return Profile{Name: name} },
	canonical: tomltext.Fold,
	members: []member[Profile]{
		declareMember("agent", name("an agent's name"), "The agent to start. The default is claude.",
			func(p *Profile, agent string) { p.Agent = agent }),
		declareMember("args", argumentsLike("--verbose"), "Extra arguments.",
			func(p *Profile, args []string) { p.Args = args }),
		declareMember("model", name("a model's name"), "The model, unless the tab names another.",
			func(p *Profile, model string) { p.Model = model }),
	},
}

// agentCommand also takes a lone program, which is never split at its spaces.
var agentCommand = func() format[[]string] {
	f := commandLine
	f.expected = `a program in quotes, or a list such as ["npx", "my-agent"]`
	f.decode = func(v tomltext.Value) ([]string, bool) {
		if v.Kind == tomltext.String {
			v = tomltext.ListValue([]string{v.Text})
		}
		return commandLine.decode(v)
	}
	return f
}()

func argumentsLike(example ...string) format[[]string] {
	f := arguments
	f.expected = "a list such as " + tomltext.ListValue(example).String()
	return f
}

func argumentsWith(option, placeholder string) format[[]string] {
	f := argumentsLike(option, placeholder)
	f.refine = func(_ *Settings, args []string) ([]string, error) {
		if !slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, placeholder) }) {
			return nil, fmt.Errorf("one of the arguments must hold %s", placeholder)
		}
		return args, nil
	}
	return f
}
