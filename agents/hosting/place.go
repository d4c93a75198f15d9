// Package hosting runs an agent in tmux or Herdr, where it outlives Berth.
//
// The multiplexer's pane runs a keeper (Keep) in place of a shell. The keeper runs the agent on a
// PTY of its own, relays that to the pane, and keeps a screen of it. So what Berth needs to know
// about an agent, and what it types, passes through the keeper (Keeper) in the same way for both.
// The multiplexer has only to open the pane and show it (Place, View).
package hosting

import (
	"context"
	"crypto/rand"
	"fmt"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"berth/config"
	"berth/shell"
	"berth/term"
)

// Place is a pane in a multiplexer.
type Place struct {
	Host config.AgentHost
	// Env is the one that the multiplexer's command runs in. It holds nothing of any one agent's.
	Env shell.Env
	// Name is unique, and what the person sees the pane as. ID is the multiplexer's own for it.
	Name, ID string
}

// Request asks for a pane.
type Request struct {
	// Command runs a keeper.
	Command    []string
	Agent, Dir string
	Size       term.Size
}

type multiplexer interface {
	// open returns the new pane's ID.
	open(context.Context, Place, Request) (string, error)
	// attach returns the command that shows the pane.
	attach(context.Context, Place) (shell.Command, error)
	close(context.Context, Place) error
}

var multiplexers = map[config.AgentHost]multiplexer{config.HostTmux: tmux{}, config.HostHerdr: herdrSession{}}

var unsafeInName = regexp.MustCompile(`[^\pL\pN_]+`)

// Open starts a keeper in a new pane.
func Open(ctx context.Context, host config.AgentHost, env shell.Env, request Request) (place Place, err error) {
	in, known := multiplexers[host]
	switch {
	case !known:
		return place, fmt.Errorf("agents cannot be hosted in %.60q; choose from berth, tmux, herdr", host)
	case runtime.GOOS == "windows":
		return place, fmt.Errorf("agents cannot be hosted in %s on Windows; set hosting.agents to berth", host)
	}
	name := fmt.Sprintf("%.20s-%.30s-%s", request.Agent, filepath.Base(request.Dir), strings.ToLower(rand.Text()[:6]))
	place = Place{Host: host, Env: env, Name: unsafeInName.ReplaceAllString(name, "-")}
	if place.ID, err = in.open(ctx, place, request); err != nil {
		return place, fmt.Errorf("cannot host the agent in %s: %w", host, err)
	}
	return place, nil
}
