package cli

import "github.com/spf13/cobra"

func remoteCommands(Desktop) []*cobra.Command { return nil }
