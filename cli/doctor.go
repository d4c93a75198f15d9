package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"berth/agents"
	"berth/browser"
	"berth/config"
	"berth/protocol"
	"berth/secret/keyring"
	"berth/shell"
)

// Finding is one thing that doctor looked for. Found is empty when it is missing.
type Finding struct{ Subject, Found, Advice string }

func doctorCommand(desktop Desktop) *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Show the settings, shell, agents, browser, keyring and fonts that Berth finds, and what to do about any that are missing",
		Args:  positional(0, false),
		RunE: func(*cobra.Command, []string) error {
			paths, err := config.Locate()
			if err != nil {
				return err
			}
			loaded := config.Open(paths.Config).Current()
			findings := []Finding{{Subject: "version", Found: protocol.Version}, settingsFinding(paths, loaded), {Subject: "state", Found: paths.State}}
			findings = append(findings, shellFindings(loaded.Settings)...)
			findings = append(findings, agentFindings(loaded.Settings)...)
			findings = append(findings, browserFinding(loaded.Settings))
			if desktop.Fonts != nil {
				findings = append(findings, desktop.Fonts(loaded.Settings.Terminal.FontFamily)...)
			}
			table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
			for _, finding := range findings {
				fmt.Fprintf(table, "%s\t%s\n", finding.Subject, cmp.Or(finding.Found, "not found"))
				for advice := range strings.Lines(finding.Advice) {
					fmt.Fprintf(table, "\t%s\n", strings.TrimSpace(advice))
				}
			}
			return table.Flush()
		},
	}
}

func settingsFinding(paths config.Paths, loaded config.Loaded) Finding {
	advice := loaded.Warnings
	if loaded.Err != nil {
		advice = []string{loaded.Err.Error()}
	}
	return Finding{Subject: "settings", Found: paths.Config, Advice: strings.Join(advice, "\n")}
}

func shellFindings(settings config.Settings) []Finding {
	system := shell.Local(os.Environ())
	choice := shell.Choose(system, settings.Shell.Program, settings.Shell.Args)
	var others []string
	for _, installed := range shell.Installed(system) {
		others = append(others, installed.Name)
	}
	nix := unlessFound("nix", shell.FindNix(system), "Only repositories with a flake.nix or shell.nix need it.")
	if !settings.Shell.Nix {
		nix.Advice = "Devshells are off: [shell] nix = false."
	}
	return []Finding{
		{Subject: "shell", Found: choice.Path, Advice: strings.Join(append([]string{choice.Rule}, choice.Skipped...), "\n")},
		{Subject: "installed shells", Found: strings.Join(others, ", ")},
		nix,
	}
}

func agentFindings(settings config.Settings) (findings []Finding) {
	system := shell.Local(os.Environ())
	git, _ := shell.LookPath(system, "git", "")
	findings = append(findings, unlessFound("git", git, "Install it for worktrees, branches and changes."))
	for _, agent := range agents.NewCatalog(settings).All() {
		path, _ := shell.LookPath(system, agent.Command[0], "")
		findings = append(findings, unlessFound(agent.Title, path, agent.Install))
	}
	if err := keyring.Check(); err != nil {
		return append(findings, Finding{Subject: "keyring", Advice: err.Error()})
	}
	return append(findings, Finding{Subject: "keyring", Found: "available"})
}

func browserFinding(settings config.Settings) Finding {
	path, err := browser.Find(settings.Browser.Program, os.Environ())
	if err != nil && !errors.Is(err, browser.ErrNotInstalled) {
		return Finding{Subject: "browser", Advice: err.Error()}
	}
	return unlessFound("browser", path, browser.Installing)
}

func unlessFound(subject, path, advice string) Finding {
	if path != "" {
		advice = ""
	}
	return Finding{Subject: subject, Found: path, Advice: advice}
}
