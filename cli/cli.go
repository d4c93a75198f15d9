// Package cli is the berth command line: a thin face on the host's table of commands.
package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"berth/config"
	"berth/protocol"
	"berth/remote"
	"berth/workspace/clave"
)

// Desktop is the part of Berth that needs a C toolchain. A server build leaves it empty.
type Desktop struct {
	// OpenWindow returns the status to exit with, unless the window ends the process itself.
	OpenWindow func(config.Paths, protocol.AttachArgs) (int, error)
	Fonts      func(family string) []Finding
}

// exitStatus ends the program with a status and no message of its own.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// Main runs the command line and returns its exit status.
func Main(args []string, desktop Desktop) int {
	if status, asked := remote.Askpass(args); asked {
		return status
	}
	root := newRoot(desktop)
	root.SetArgs(guardSoloCommand(args))
	err := root.Execute()
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	if err != nil {
		warn(err.Error())
		return 1
	}
	return 0
}

func warn(message string) { fmt.Fprintln(os.Stderr, "berth:", message) }

// guardSoloCommand ends the flags at -e, so `berth -e list -l` runs a program called list.
func guardSoloCommand(args []string) []string {
	at := slices.Index(args, "-e")
	if at < 0 || !strings.HasPrefix(args[0], "-") || slices.Index(args, "--") == at+1 {
		return args
	}
	return slices.Insert(slices.Clone(args), at+1, "--")
}

func newRoot(desktop Desktop) *cobra.Command {
	cobra.MousetrapHelpText = "" // Starting from Explorer is how a window is opened.
	var request protocol.AttachArgs
	var solo bool
	root := &cobra.Command{
		Use:   "berth [DIR or FILE.clave]",
		Short: "A terminal whose tabs and splits outlast the window",
		Long: `Berth is a terminal whose tabs and splits outlast the window.

With no command it opens a window, on the workspace of DIR or of the layout FILE.clave.
TARGET is a tab's or pane's id, or a tab's name.`,
		Example: `  berth ~/src/app
  berth --size 120x40 -e htop
  tab=$(berth open --name build -- make) && berth wait $tab --exit && berth read $tab`,
		Version:           protocol.Version,
		SilenceErrors:     true,
		SilenceUsage:      true,
		Args:              cobra.ArbitraryArgs,
		PersistentPreRunE: func(*cobra.Command, []string) error { return pinHome() },
		RunE: func(root *cobra.Command, args []string) error {
			switch {
			case solo && len(args) == 0:
				return errors.New("-e needs a command to run")
			case solo:
				request.Solo = args
			case len(args) > 0:
				if err := aim(&request, root, args); err != nil {
					return err
				}
			}
			return openWindow(desktop, request)
		},
	}
	root.SuggestionsMinimumDistance = 2
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, command.CommandPath())
	})
	root.Flags().BoolVarP(&solo, "execute", "e", false, "show only the command that follows, and return its status")
	root.Flags().Var((*sizeFlag)(&request.Size), "size", "size of the terminal")
	root.Flags().IntVar((*int)(&request.ID), "window", 0, "reopen the stored window with this id")
	_ = root.Flags().MarkHidden("window")
	root.AddCommand(
		openCommand(), splitCommand(), closeCommand(), listCommand(),
		sendCommand(), readCommand(), resizeCommand(), waitCommand(),
		statusCommand(), quitCommand(), hostCommand(), doctorCommand(desktop),
		checkCommand(), callCommand(), mcpCommand(), recoverCommand(), secretsCommand(), hookCommand(), keeperCommand(),
		boardCommand(desktop), sshCommand(desktop), bridgeCommand(),
	)
	return root
}

// pinHome makes BERTH_HOME absolute, for the panes and windows that inherit it in other folders.
func pinHome() error {
	paths, err := config.Locate()
	if err != nil || os.Getenv("BERTH_HOME") == "" {
		return nil // The command that needs the paths reports the error.
	}
	return os.Setenv("BERTH_HOME", filepath.Dir(paths.Config))
}

// aim points a window at the folder or .clave file that was named.
func aim(request *protocol.AttachArgs, root *cobra.Command, args []string) error {
	path, err := filepath.Abs(args[0])
	if err != nil {
		return err
	}
	switch info, err := os.Stat(path); {
	case os.IsNotExist(err):
		hint := "see `berth --help`"
		if similar := root.SuggestionsFor(args[0]); len(similar) > 0 {
			hint = fmt.Sprintf("did you mean `berth %s`?", similar[0])
		}
		return fmt.Errorf("%q is no command, folder or file; %s", args[0], hint)
	case err != nil:
		return err
	case len(args) > 1:
		return errors.New("a window opens on one folder; to run a command in it, use `berth -e`")
	case info.IsDir():
		request.Dir = path
	case clave.HasExtension(path):
		request.Dir, request.Layout = clave.ProjectDir(path), path
	default:
		return fmt.Errorf("%s is neither a folder nor a %s file", args[0], clave.Extension)
	}
	return nil
}

func openWindow(desktop Desktop, request protocol.AttachArgs) error {
	if desktop.OpenWindow == nil {
		return errors.New("this build has no window; the other commands work (see `berth --help`)")
	}
	paths, err := config.Locate()
	if err != nil {
		return err
	}
	status, err := desktop.OpenWindow(paths, request)
	if err == nil && status != 0 {
		return exitStatus(status)
	}
	return err
}
