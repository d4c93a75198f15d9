package cli

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"berth/protocol"
)

func sendCommand() *cobra.Command {
	var noEnter bool
	command := &cobra.Command{
		Use:               "send TARGET TEXT",
		Short:             "Type TEXT into a pane, then Enter",
		Long:              "Type TEXT into a pane, then Enter, which in an agent's pane follows after a pause. Put -- before a TEXT that starts with a dash.",
		Args:              positional(2, false),
		ValidArgsFunction: completeTarget,
		RunE: func(_ *cobra.Command, args []string) error {
			_, err := call(protocol.Send, protocol.SendArgs{Target: protocol.Target(args[0]), Text: []byte(args[1]), Enter: !noEnter})
			return err
		},
	}
	command.Flags().BoolVar(&noEnter, "no-enter", false, "leave out the Enter")
	return command
}

func readCommand() *cobra.Command {
	var read protocol.ReadArgs
	var all bool
	command := &cobra.Command{
		Use:               "read TARGET",
		Short:             "Print a pane's text",
		Args:              positional(1, false),
		ValidArgsFunction: completeTarget,
		RunE: func(_ *cobra.Command, args []string) error {
			if read.Lines < 1 {
				return errors.New("--lines takes a number above zero")
			}
			if all {
				read.Lines = 0
			}
			read.Target = protocol.Target(args[0])
			lines, err := call(protocol.Read, read)
			out := bufio.NewWriterSize(os.Stdout, 64<<10)
			for _, line := range lines {
				fmt.Fprintln(out, line)
			}
			return errors.Join(err, out.Flush())
		},
	}
	command.Flags().IntVar(&read.Lines, "lines", 200, "print the last `N` lines, with wrapped rows joined")
	command.Flags().BoolVar(&read.Screen, "screen", false, "print the screen, one line for each row")
	command.Flags().BoolVar(&all, "all", false, "print the whole history")
	command.MarkFlagsMutuallyExclusive("lines", "screen", "all")
	return command
}

func resizeCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "resize TARGET COLSxROWS",
		Short:             "Size a pane that no window shows",
		Args:              positional(2, false),
		ValidArgsFunction: completeTarget,
		RunE: func(_ *cobra.Command, args []string) error {
			resize := protocol.ResizeArgs{Target: protocol.Target(args[0])}
			if err := (*sizeFlag)(&resize.Size).Set(args[1]); err != nil {
				return err
			}
			_, err := call(protocol.Resize, resize)
			return err
		},
	}
}

func waitCommand() *cobra.Command {
	var wait protocol.WaitArgs
	var exit bool
	command := &cobra.Command{
		Use:               "wait TARGET",
		Short:             "Wait until a pane shows some text, exits or reports a state",
		Args:              positional(1, false),
		ValidArgsFunction: completeTarget,
		RunE: func(_ *cobra.Command, args []string) error {
			if exit {
				wait.State = protocol.StateExited
			}
			switch {
			case wait.Text == "" && wait.State == "":
				return errors.New("say what to wait for: --text, --exit or --state")
			case wait.Timeout < 0:
				return errors.New("--timeout cannot be negative")
			}
			wait.Target = protocol.Target(args[0])
			_, err := call(protocol.Wait, wait)
			return err
		},
	}
	command.Flags().StringVar(&wait.Text, "text", "", "until the screen or history holds `TEXT`")
	command.Flags().BoolVar(&exit, "exit", false, "until the pane's program exits")
	command.Flags().StringVar((*string)(&wait.State), "state", "", fmt.Sprintf("until the pane is in `STATE`, one of %v", protocol.PaneStates))
	command.Flags().DurationVar(&wait.Timeout, "timeout", 30*time.Second, "fail after this long; 0 waits for ever")
	command.MarkFlagsMutuallyExclusive("text", "exit", "state")
	return command
}
