package cli

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"berth/config"
	"berth/workspace/clave"
)

func checkCommand() *cobra.Command {
	var root string
	var asJSON bool
	command := &cobra.Command{
		Use:   "check FILE.clave",
		Short: "Validate a layout file and show what it would run, without running it",
		Args:  positional(1, false),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
			return []cobra.Completion{"clave"}, cobra.ShellCompDirectiveFilterFileExt
		},
		RunE: func(_ *cobra.Command, args []string) error {
			file, err := clave.Load(config.ExpandHome(args[0]), config.ExpandHome(root))
			if err != nil {
				return err
			}
			if info, err := os.Stat(file.Root); err != nil || !info.IsDir() {
				return fmt.Errorf("--root: %s is not a folder", file.Root)
			}
			for _, warning := range file.Warnings {
				warn("warning: " + warning.Error())
			}
			if asJSON {
				return printJSON(map[string][]clave.Group{"groups": file.Groups})
			}
			return printReview(file)
		},
	}
	command.Flags().StringVar(&root, "root", "", "folder that the file's paths start from (default: the one that holds it)")
	command.Flags().BoolVar(&asJSON, "json", false, "print the groups as JSON, with defaults filled in and paths absolute")
	_ = command.MarkFlagDirname("root")
	return command
}

func printReview(file *clave.File) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "%s is valid.\n", clave.Visible(file.Path))
	for _, group := range file.Groups {
		fmt.Fprintf(table, "\n%s (sessions: %d, terminals: %d)\n", clave.Visible(group.Name), len(group.Sessions), len(group.Terminals))
		for _, item := range group.Review() {
			text := strings.ReplaceAll(item.Text, "\n", "\n\t\t")
			if item.Dir != "" && item.Dir != file.Root {
				text += "  (in " + item.Dir + ")"
			}
			kind := string(item.Kind)
			if item.System != "" {
				kind += " on " + item.System
			}
			fmt.Fprintf(table, "  %s\t%s\t%s\n", cmp.Or(item.Session, "-"), kind, text)
		}
	}
	return table.Flush()
}
