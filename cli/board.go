package cli

import "github.com/spf13/cobra"

func boardCommands(Desktop) []*cobra.Command { return nil }
