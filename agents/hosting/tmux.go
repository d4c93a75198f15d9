package hosting

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"berth/shell"
)

// tmux is a server of Berth's own, because an agent needs server-wide options that are not ours
// to change in the person's.
type tmux struct{}

// tmuxOptions pass on keys, colours, the clipboard and the title. An older tmux ignores those that it lacks.
var tmuxOptions = [][2]string{
	// Codex asks for Shift+Enter only in the kitty protocol, which tmux does not hear.
	{"extended-keys", "always"}, {"extended-keys-format", "csi-u"},
	{"escape-time", "10"}, {"focus-events", "on"}, {"set-clipboard", "on"},
	{"terminal-features[90]", "xterm*:RGB:extkeys:hyperlinks:usstyle:sync"},
	{"status", "off"}, {"mouse", "on"}, {"history-limit", "10000"}, {"set-titles", "on"}, {"set-titles-string", "#T"},
}

func (tmux) command(place Place, args ...string) (shell.Command, error) {
	path, err := shell.LookPath(shell.Local(place.Env), "tmux", "")
	if err != nil {
		return shell.Command{}, errors.New("it is not installed; install it, or set hosting.agents to berth")
	}
	return shell.Command{Path: path, Args: append([]string{"tmux", "-u", "-L", "berth", "-f", os.DevNull}, args...), Env: place.Env}, nil
}

func (t tmux) run(ctx context.Context, place Place, args ...string) (string, error) {
	command, err := t.command(place, args...)
	if err != nil {
		return "", err
	}
	client := exec.CommandContext(ctx, command.Path, command.Args[1:]...)
	client.Env, client.Dir = command.Env, "/"
	output, err := client.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s (%w)", strings.TrimSpace(string(output)), err)
	}
	return strings.TrimSpace(string(output)), nil
}

// open does not name the agent's folder, in which tmux would expand a # and split at a last ;.
func (t tmux) open(ctx context.Context, place Place, request Request) (id string, err error) {
	var args []string
	for _, option := range tmuxOptions {
		args = append(args, "set-option", "-gq", option[0], option[1], ";")
	}
	args = slices.Concat(args, []string{
		"new-session", "-d", "-P", "-F", "#{session_id}", "-s", place.Name,
		"-x", strconv.Itoa(request.Size.Cols), "-y", strconv.Itoa(request.Size.Rows), "--",
	}, request.Command)
	// A server that has just lost its last session still takes a connection, and then exits.
	if id, err = t.run(ctx, place, args...); err != nil && strings.Contains(err.Error(), "server exited") {
		return t.run(ctx, place, args...)
	}
	return id, err
}

func (t tmux) attach(_ context.Context, place Place) (shell.Command, error) {
	return t.command(place, "attach-session", "-t", place.ID)
}

// close has nothing to do: the pane ends with its keeper, and any others in the session are the person's.
func (tmux) close(context.Context, Place) error { return nil }
