package cli

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"berth/docs/generated"
)

func commandRows(parent *cobra.Command) (rows string) {
	for _, command := range parent.Commands() {
		if !command.IsAvailableCommand() {
			continue
		}
		var flags []string
		command.Flags().VisitAll(func(flag *pflag.Flag) {
			if value, usage := pflag.UnquoteUsage(flag); !flag.Hidden {
				if flag.Value.Type() != "bool" && strings.Trim(flag.DefValue, "0s") != "" {
					usage += " (default " + flag.DefValue + ")"
				}
				flags = append(flags, generated.Code(strings.TrimSpace("--"+flag.Name+" "+value))+" "+usage)
			}
		})
		use := strings.TrimPrefix(parent.CommandPath()+" "+command.Use, "berth ")
		if rows += generated.Row(generated.Code(use), command.Short, strings.Join(flags, "<br>")); command.Name() != "completion" {
			rows += commandRows(command)
		}
	}
	return rows
}

func TestManualMatchesTheCode(t *testing.T) {
	root := newRoot(Desktop{})
	root.InitDefaultCompletionCmd()
	generated.Check(t, "cli.md", "commands", generated.Heading("Command", "Does", "Flags")+commandRows(root))
}
