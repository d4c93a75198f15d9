package hosting

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"time"

	"berth/shell"
	"berth/term"
)

// KeeperCommand is the berth subcommand that calls Keep.
const KeeperCommand = "keep-agent"

// IsKeeper recognises a keeper's arguments, of which the third is its folder.
func IsKeeper(argv []string) bool { return len(argv) > 2 && argv[1] == KeeperCommand }

// patience bounds a keeper's answer, and its start.
const patience = 20 * time.Second

// Run is an agent that a keeper runs. It holds secrets, and stays in the keeper's memory for the next host.
type Run struct {
	Place   Place
	Command shell.Command
	Token   string
}

// Sight is an agent's terminal at one moment.
type Sight struct {
	Info   term.Info
	Screen []string
	// ExitCode is set once the agent has ended.
	ExitCode       *int
	InFront        bool
	BracketedPaste bool
	// LastTyped is the latest key or paste from any of the multiplexer's clients.
	LastTyped time.Time
	Frame     term.Frame
}

// Kept is what a keeper says of itself.
type Kept struct {
	// ToolsURL is the keeper's own way to the MCP server, which stays the same when Berth restarts.
	ToolsURL string
	// Run is nil until Start.
	Run     *Run
	PID     int
	Running bool
}

// request is the one line that a connection to a keeper carries. A keeper can be older than
// its host, so this and answer only ever gain fields.
type request struct {
	Verb  verb
	Run   *Run     `json:",omitempty"`
	Text  string   `json:",omitempty"`
	Key   term.Key `json:",omitzero"`
	Frame bool     `json:",omitzero"`
}

type verb string

const (
	verbDescribe verb = "describe"
	verbStart    verb = "start"
	verbLook     verb = "look"
	verbPaste    verb = "paste"
	verbKey      verb = "key"
	verbLines    verb = "lines"
	// verbWatch is answered by a byte for each change, until the agent has ended.
	verbWatch verb = "watch"
	// verbEnd is answered when the agent is gone.
	verbEnd verb = "end"
)

type answer struct {
	Error string   `json:",omitempty"`
	Kept  Kept     `json:",omitzero"`
	Sight Sight    `json:",omitzero"`
	Lines []string `json:",omitempty"`
}

// Keeper reaches one keeper, through a socket that only its user can open.
type Keeper struct {
	Dial func() (net.Conn, error)
}

func (k Keeper) send(r request) (net.Conn, error) {
	conn, err := k.Dial()
	if err != nil {
		return nil, errors.New("the agent's pane has closed")
	}
	_ = conn.SetDeadline(time.Now().Add(patience))
	if err := json.NewEncoder(conn).Encode(r); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}

func (k Keeper) ask(r request) (a answer, _ error) {
	conn, err := k.send(r)
	if err != nil {
		return a, err
	}
	defer conn.Close()
	if err := json.NewDecoder(conn).Decode(&a); err != nil {
		return a, fmt.Errorf("the agent's pane does not answer: %w", err)
	} else if a.Error != "" {
		return a, errors.New(a.Error)
	}
	return a, nil
}

// Describe fails if there is no keeper.
func (k Keeper) Describe() (Kept, error) {
	a, err := k.ask(request{Verb: verbDescribe})
	return a.Kept, err
}

// Await is Describe for a keeper that has just been started.
func (k Keeper) Await(ctx context.Context) (Kept, error) {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline) && ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
		if kept, err := k.Describe(); err == nil {
			return kept, nil
		}
	}
	return Kept{}, errors.New("the agent's pane was opened, but berth did not start in it")
}

// Start runs the keeper's one agent.
func (k Keeper) Start(run Run) (Kept, error) {
	a, err := k.ask(request{Verb: verbStart, Run: &run})
	return a.Kept, err
}

// Look leaves out the frame unless it is asked for.
func (k Keeper) Look(frame bool) (Sight, error) {
	a, err := k.ask(request{Verb: verbLook, Frame: frame})
	return a.Sight, err
}

// Paste is part of agents.Terminal.
func (k Keeper) Paste(text string) error {
	_, err := k.ask(request{Verb: verbPaste, Text: text})
	return err
}

// Key is part of agents.Terminal.
func (k Keeper) Key(key term.Key) error {
	_, err := k.ask(request{Verb: verbKey, Key: key})
	return err
}

// watch calls changed a few times a second at most, until the agent, its keeper or ctx has ended.
func (k Keeper) watch(ctx context.Context, changed func()) {
	conn, err := k.send(request{Verb: verbWatch})
	if err != nil {
		return
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	_ = conn.SetDeadline(time.Time{})
	for news := make([]byte, 512); ; changed() {
		if _, err := io.ReadAtLeast(conn, news, 1); err != nil {
			return
		}
	}
}

// End ends the agent and closes its pane, if there is either.
func (k Keeper) End() {
	if a, err := k.ask(request{Verb: verbEnd}); err == nil && a.Kept.Run != nil {
		place := a.Kept.Run.Place
		_ = multiplexers[place.Host].close(context.Background(), place) // As a rule it has closed by itself.
	}
}
