package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"berth/protocol"
	"berth/workspace"
)

func openCommand() *cobra.Command {
	var open protocol.OpenTabArgs
	var agent protocol.AgentSpec
	command := &cobra.Command{
		Use:   "open [flags] [-- CMD...]",
		Short: "Open a tab with a shell, or CMD, and print its id",
		Args:  positional(0, true),
		RunE: func(_ *cobra.Command, args []string) (err error) {
			if open.Dir != "" {
				if open.Dir, err = filepath.Abs(open.Dir); err != nil {
					return err
				}
			}
			if open.Command = args; agent.Session.Agent != "" {
				open.Agent = &agent
			} else if agent != (protocol.AgentSpec{}) {
				return errors.New("--prompt, --model and --chat go with --agent")
			}
			if open.Agent != nil && len(args) > 0 {
				return errors.New("a tab runs an agent or a command, not both")
			}
			opened, err := call(protocol.OpenTab, open)
			if err == nil {
				fmt.Println(opened.Tab)
			}
			return err
		},
	}
	command.Flags().StringVar(&open.Dir, "cwd", "", "start in `DIR` instead of the current folder")
	command.Flags().StringVar(&open.Worktree, "worktree", "", "start in a new workspace, on a git worktree of that folder's repository for `BRANCH`")
	command.Flags().StringVar(&open.Name, "name", "", "the tab's `NAME`")
	command.Flags().Var((*sizeFlag)(&open.Size), "size", "size until a window shows the tab")
	command.Flags().BoolVar(&open.Focus, "focus", false, "bring the tab into view")
	command.Flags().StringVar(&agent.Session.Agent, "agent", "", "run the agent `NAME`, such as claude or codex")
	command.Flags().BoolVar(&agent.Session.Chat, "chat", false, "show Claude Code or Codex in the chat view")
	command.Flags().StringVar(&agent.Prompt, "prompt", "", "the agent's first prompt")
	command.Flags().StringVar(&agent.Session.Model, "model", "", "the agent's model")
	_ = command.MarkFlagDirname("cwd")
	return command
}

func splitCommand() *cobra.Command {
	var down, focus bool
	command := &cobra.Command{
		Use:               "split TARGET [flags] [-- CMD...]",
		Short:             "Add a pane with a shell, or CMD, and print its id",
		Args:              positional(1, true),
		ValidArgsFunction: completeTarget,
		RunE: func(_ *cobra.Command, args []string) error {
			split := protocol.SplitArgs{Target: protocol.Target(args[0]), Axis: workspace.SideBySide, Program: protocol.Program{Command: args[1:]}, Focus: focus}
			if down {
				split.Axis = workspace.Stacked
			}
			opened, err := call(protocol.Split, split)
			if err == nil {
				fmt.Println(opened.Pane)
			}
			return err
		},
	}
	command.Flags().BoolVar(&down, "down", false, "put the pane below instead of beside")
	command.Flags().BoolVar(&focus, "focus", false, "give the new pane the keyboard")
	return command
}

func closeCommand() *cobra.Command {
	var force bool
	command := &cobra.Command{
		Use:               "close TARGET",
		Short:             "End a tab or pane and everything running in it",
		Args:              positional(1, false),
		ValidArgsFunction: completeTarget,
		RunE: func(_ *cobra.Command, args []string) error {
			target := protocol.Target(args[0])
			return insisting("close", force, func(force bool) (protocol.Refusal, error) {
				refusal, err := call(protocol.Close, protocol.CloseArgs{Target: target, Force: force})
				target = refusal.Target
				return refusal, err
			})
		},
	}
	command.Flags().BoolVar(&force, "force", false, "do not ask about running commands")
	return command
}

func listCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "list",
		Short: "Show the open tabs and panes",
		Args:  positional(0, false),
		RunE: func(*cobra.Command, []string) error {
			snapshot, err := call(protocol.List, protocol.None{})
			switch {
			case err != nil:
				return err
			case asJSON:
				return printJSON(snapshot)
			}
			return printPanes(snapshot)
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

func printPanes(snapshot protocol.Snapshot) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	row := func(cells ...string) {
		for i, cell := range cells {
			cells[i] = printable(cell)
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	row("TAB", "PANE", "WORKSPACE", "NAME", "RUNNING", "DIR")
	for _, in := range snapshot.Workspaces {
		for _, tab := range in.Tabs {
			for _, pane := range tab.Panes {
				row(string(tab.ID), string(pane.ID), in.Name, tab.Name, activity(pane), pane.Dir)
			}
		}
	}
	return table.Flush()
}

func activity(pane protocol.PaneInfo) string {
	switch {
	case pane.Agent != nil && pane.Agent.Dormant:
		return pane.Agent.Agent + " (not resumed)"
	case pane.Agent != nil && pane.ExitCode == nil && pane.State != "":
		return fmt.Sprintf("%s (%s)", pane.Agent.Agent, pane.State)
	case pane.Kind != workspace.KindTerminal:
		return fmt.Sprintf("(%s)", pane.Kind)
	case pane.ExitCode != nil:
		return fmt.Sprintf("(exited %d)", *pane.ExitCode)
	case pane.Command == "" && pane.Failed:
		return "(failed)"
	}
	return cmp.Or(pane.Command, "-")
}
