package cli

import (
	"github.com/spf13/cobra"

	"berth/agents/hosting"
	"berth/config"
	"berth/mcp"
	"berth/protocol"
)

// keeperCommand is given the host's folder because its environment is the multiplexer's.
func keeperCommand() *cobra.Command {
	return &cobra.Command{
		Use:    hosting.KeeperCommand + " DIR HOSTDIR",
		Short:  "Run an agent in a pane of tmux or Herdr",
		Hidden: true,
		Args:   cobra.ExactArgs(2),
		RunE: func(_ *cobra.Command, args []string) error {
			url, _, err := mcp.ServeHTTP(func(token string) (*protocol.Client, error) {
				return protocol.Dial(config.Paths{Runtime: args[1]}, protocol.Caller{Revision: protocol.Revision, Token: token, Agent: true}, protocol.Listener{})
			})
			if err != nil {
				return err
			}
			listener, err := protocol.ListenAsKeeper(args[0])
			if err != nil {
				return err
			}
			return hosting.Keep(listener, args[0], url)
		},
	}
}
