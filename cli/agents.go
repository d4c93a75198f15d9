package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"berth/agents/transcript"
	"berth/mcp"
	"berth/protocol"
)

func callCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "call TOOL [JSON]",
		Short:     "Run one MCP tool and print its result",
		Example:   `  berth call clave_read_session '{"sessionId": "build", "lines": 20}'`,
		Args:      cobra.RangeArgs(1, 2),
		ValidArgs: mcp.ToolNames(),
		RunE: func(_ *cobra.Command, args []string) error {
			result, err := mcp.Call(connectAs(protocol.ThisProcess()), args[0], append(args, "{}")[1])
			if err == nil {
				fmt.Println(result)
			}
			return err
		},
	}
}

func mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Serve the MCP tools over standard input and output",
		Args:  positional(0, false),
		RunE: func(command *cobra.Command, _ []string) error {
			caller := protocol.ThisProcess()
			caller.Agent = true
			return mcp.ServeStdio(command.Context(), connectAs(caller), os.Stdin, os.Stdout)
		},
	}
}

// hookCommand never fails and never prints, because the agent would react to either.
func hookCommand() *cobra.Command {
	return &cobra.Command{
		Use:                "hook [EVENT]",
		Short:              "Pass an agent's hook event to the host",
		Hidden:             true,
		DisableFlagParsing: true,
		Run: func(_ *cobra.Command, args []string) {
			const patience, mostRead = 3 * time.Second, 16 << 20
			time.AfterFunc(patience, func() { os.Exit(0) })
			var event []byte
			if len(args) > 0 {
				event = []byte(args[len(args)-1])
			} else {
				event, _ = io.ReadAll(io.LimitReader(os.Stdin, mostRead))
			}
			_, _ = callThrough(protocol.Dial, protocol.Hook, event)
		},
	}
}

func recoverCommand() *cobra.Command {
	var args protocol.RecoverArgs
	command := &cobra.Command{
		Use:   "recover",
		Short: "Rebuild tabs and groups from the agents' conversations on disk",
		Long:  "Rebuild tabs and groups from the agents' conversations on disk. Each agent resumes when its tab is opened.",
		Args:  positional(0, false),
		RunE: func(*cobra.Command, []string) error {
			plan, err := call(protocol.Recover, args)
			if err == nil && len(plan.Groups) == 0 {
				return errors.New("no conversation without a tab was found; --days looks further back")
			}
			for _, group := range plan.Groups {
				fmt.Printf("%s  %s\n", printable(group.Name), printable(group.Dir))
				for _, c := range group.Conversations {
					fmt.Printf("  %s  %-6s  %s\n", c.Updated.Local().Format("Jan _2 15:04"), c.Agent, printable(c.Title))
				}
			}
			return err
		},
	}
	command.Flags().IntVar(&args.Days, "days", int(transcript.RecoveryWindow/(24*time.Hour)), "how far back to look")
	command.Flags().BoolVar(&args.DryRun, "dry-run", false, "only list what would be rebuilt")
	return command
}
