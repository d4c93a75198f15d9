package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"berth/protocol"
)

func boardCommand(desktop Desktop) *cobra.Command {
	return &cobra.Command{
		Use:   "board [NAME]",
		Short: "Show a board, or hide it if it is in front",
		Long: `Show the board NAME, or the last one, in a window that is raised or opened for it.
If it is already up and in front, hide it, so that one desktop shortcut does both.`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if desktop.OpenWindow == nil {
				return errors.New("boards need a window, and this build has none")
			}
			_, err := call(protocol.SummonBoard, strings.Join(args, ""))
			return err
		},
	}
}
