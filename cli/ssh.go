package cli

import "github.com/spf13/cobra"

func remoteCommands(Desktop) []*cobra.Command { return nil }

func answerSSH([]string) (status int, asked bool) { return 0, false }
