package settings

import (
	"fmt"
	"strings"

	"berth/agents"
	"berth/config"
	"berth/protocol"
	"berth/ui/kit"
	"berth/ui/link"
)

func plainText(w *Window, placeholder string, setting config.Setting[string]) control {
	return text(w, placeholder, setting.Get, func(typed string) error { return setting.Save(w.owner.File, strings.TrimSpace(typed)) })
}

func words(w *Window, placeholder string, setting config.Setting[[]string]) control {
	return text(w, placeholder, func(s config.Settings) string { return joinWords(setting.Get(s)) }, func(typed string) error {
		split, err := splitWords(typed)
		if err != nil {
			return fmt.Errorf("%s cannot be read: %w", typed, err)
		}
		return setting.Save(w.owner.File, split)
	})
}

func (w *Window) workspacesPage() page {
	return form(kit.IconBranch, "Workspaces",
		field{"Personal layout", "NAME.clave takes the place of default.clave", plainText(w, "Your user name", config.PersonalIDSetting)},
		field{"Worktree folder", "", plainText(w, "Beside the repository", config.WorktreeDirSetting)},
		field{"Files to copy", "Ignored files that a new worktree gets", words(w, "None", config.CopyFilesSetting)},
		field{"Set-up command", "Runs in a tab of each new worktree", plainText(w, "None", config.SetupCommandSetting)},
	)
}

func (w *Window) agentsPage() page {
	adding := func(agent, title, hint string) field {
		return field{title + " accounts", hint, control{kit.NewButton("Add…", kit.Outlined, func() { w.addAccount(agent, title) }), func(config.Settings) {}}}
	}
	return form(kit.IconAgent, "Agents",
		field{"Desktop notifications", "When an agent out of view finishes or waits", toggle(w, config.NotificationsSetting)},
		field{"Agents run in", "For new terminal agents", choice(w, config.AgentHostSetting, hostName, these(config.HostBerth, config.HostTmux, config.HostHerdr))},
		adding(agents.Claude, "Claude Code", "Tokens stay in the system's keyring"),
		adding(agents.Codex, "Codex", "Codex signs in when it first starts with one"),
		stored(w, protocol.Accounts, protocol.RemoveAccount, "Remove", "Agents use their own logins until you add an account.",
			func(account agents.Account) (string, string) { return account.Label, account.Agent }),
	)
}

func hostName(host config.AgentHost) string {
	if host == config.HostTmux {
		return string(host)
	}
	return capitalised(host)
}

func (w *Window) addAccount(agent, title string) {
	label, token := kit.NewField("A name, such as Work"), kit.NewSecretField("The token from `claude setup-token`")
	body := kit.Column(8, label.Framed(0))
	if agent == agents.Claude {
		body.Objects = append(body.Objects, token)
	}
	kit.ShowDialog(w.canvas(), "Add a "+title+" account", body, kit.Choice{Text: "Add", Emphasis: kit.Primary, Run: func() {
		args := protocol.AddAccountArgs{Agent: agent, Label: label.Text, Token: strings.TrimSpace(token.Value())}
		link.Try(w.owner.Link(), protocol.AddAccount, args, func(_ protocol.None, err error) { w.saved(err) })
	}})
	w.canvas().Focus(label)
}
