package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"berth/config"
	"berth/protocol"
	"berth/remote"
)

func sshCommand(desktop Desktop) *cobra.Command {
	return &cobra.Command{
		Use:   "ssh HOST [DIR]",
		Short: "Open a window on the workspaces of another machine",
		Long: `Open a window on the workspaces of another machine, and with DIR on that folder's.

HOST is whatever ssh takes, and needs berth installed. Ports, keys and jump hosts come from
~/.ssh/config. DIR starts from the home folder there.`,
		Example: "  berth ssh devbox src/app",
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) (hosts []cobra.Completion, _ cobra.ShellCompDirective) {
			if len(args) == 0 {
				hosts = remote.ConfiguredHosts()
			}
			return hosts, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) < 1 || len(args) > 2 {
				return fmt.Errorf("usage: %s", command.UseLine())
			}
			if err := remote.CheckHost(args[0]); err != nil {
				return err
			}
			to := protocol.RemoteRequest{Host: args[0]}
			if len(args) == 2 {
				to.Dir = args[1]
			}
			return openWindow(desktop, protocol.AttachArgs{Remote: to})
		},
	}
}

func bridgeCommand() *cobra.Command {
	return &cobra.Command{
		Use:    remote.BridgeCommand,
		Hidden: true,
		RunE: func(*cobra.Command, []string) error {
			paths, err := config.Locate()
			if err != nil {
				return err
			}
			return remote.Bridge(paths, os.Stdin, os.Stdout)
		},
	}
}
