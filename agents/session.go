package agents

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"berth/agents/transcript"
	"berth/config"
)

// Session is what an agent tab needs to start again. It holds no secret.
type Session struct {
	Agent   string `json:"agent"`
	Profile string `json:"profile,omitempty"`
	Model   string `json:"model,omitempty"`
	// Provider and Thinking are Pi's.
	Provider        string `json:"provider,omitempty"`
	Thinking        string `json:"thinking,omitempty"`
	SkipPermissions bool   `json:"skip_permissions,omitzero"`
	// Account is an Account's ID, or empty for the CLI's own login.
	Account string `json:"account,omitempty"`
	// Conversation is the CLI's id for the conversation, once it is known.
	Conversation string `json:"conversation,omitempty"`
	// Chat shows the conversation in Berth's own view instead of the CLI's.
	Chat bool `json:"chat,omitzero"`
	// Host is where a terminal agent runs; empty follows the setting.
	Host config.AgentHost `json:"host,omitempty"`
}

// ThinkingLevels are the values of Session.Thinking.
var ThinkingLevels = []string{"off", "minimal", "low", "medium", "high", "xhigh", "max"}

// modelName admits "opus[1m]", "vendor/model:high", "model@date" and ARNs, but no option.
var modelName = regexp.MustCompile(`^[A-Za-z0-9][\w.:/@+\[\]-]{0,199}$`)

// modelTitle admits Antigravity's names, such as "Gemini 3.1 Pro (High)".
var modelTitle = strings.NewReplacer(" ", "-", "(", "[", ")", "]")

// Resolve checks a session and fills in its agent, which is its profile's or else Claude.
// It clears SkipPermissions for an agent that has no such mode, and sets it when the
// profile or command skips them, so ask for the person's consent after calling it.
func (c Catalog) Resolve(s Session) (Session, Description, error) {
	var profileArgs []string
	if s.Profile != "" {
		profile, err := c.Profile(s.Profile)
		if err != nil {
			return s, Description{}, err
		}
		if s.Agent != "" && !sameName(s.Agent, profile.Agent) {
			return s, Description{}, fmt.Errorf("the profile %s is for %s, not %s", profile.Name, profile.Agent, s.Agent)
		}
		s.Agent, s.Profile, s.Model, profileArgs = profile.Agent, profile.Name, cmp.Or(s.Model, profile.Model), profile.Args
	}
	agent, err := c.Lookup(cmp.Or(s.Agent, Claude))
	if err != nil {
		return s, agent, err
	}
	s.Agent = agent.Name
	s.SkipPermissions = s.SkipPermissions && agent.CanSkipPermissions || agent.skipsPermissions(slices.Concat(agent.Command, profileArgs))
	return s, agent, s.check(agent)
}

func (s Session) check(agent Description) error {
	for _, name := range []string{s.Model, s.Provider} {
		if agent.Name == Antigravity {
			name = modelTitle.Replace(name)
		}
		if name != "" && !modelName.MatchString(name) {
			return fmt.Errorf("%.60q is not the name of a model or provider", name)
		}
	}
	switch {
	case s.Chat && agent.Name != Claude && agent.Name != Codex:
		return fmt.Errorf("%s has no chat view; Claude Code and Codex do", agent.Title)
	case s.Model != "" && !agent.TakesModel:
		return fmt.Errorf("%s takes no model", agent.Title)
	case s.Account != "" && !agent.TakesAccount:
		return fmt.Errorf("%s takes no account; only Claude Code and Codex do", agent.Title)
	case (s.Provider != "" || s.Thinking != "") && agent.Name != Pi:
		return errors.New("only Pi takes a provider or a thinking level")
	case s.Thinking != "" && !slices.Contains(ThinkingLevels, s.Thinking):
		return fmt.Errorf("there is no thinking level %.60q; choose from %s", s.Thinking, strings.Join(ThinkingLevels, ", "))
	case s.Conversation != "" && !transcript.ValidID(s.Conversation):
		return fmt.Errorf("%.60q is not the id of a conversation", s.Conversation)
	}
	return nil
}
