// Package herdr is a client of Herdr, the terminal multiplexer for coding agents. It follows the
// socket API and command line of Herdr 0.8 and 0.9.
package herdr

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"berth/shell"
)

// Website has Herdr's installation instructions.
const Website = "https://herdr.dev/docs/install/"

// The errors for a Herdr that is not there.
var (
	ErrNotInstalled = errors.New("there is no herdr command; install Herdr from " + Website)
	ErrNotRunning   = errors.New("no Herdr session is running; start one with: herdr")
)

const (
	// patience allows for a long read, for which Herdr scrolls an agent's display.
	patience = 30 * time.Second
	// maxAnswerBytes is far more than the thousand lines that Herdr reads at most.
	maxAnswerBytes = 32 << 20
)

// Client reaches the session that the herdr command would reach in its environment.
type Client struct {
	// Program is the path of the herdr command.
	Program string
	socket  string
	env     shell.Env
}

// Find fails with ErrNotInstalled. It does not check that a session is running.
func Find(env shell.Env) (Client, error) {
	program, err := shell.LookPath(shell.Local(env), "herdr", "")
	if err != nil {
		return Client{}, ErrNotInstalled
	}
	settings := filepath.Join(env.Get("HOME"), ".config")
	if runtime.GOOS == "windows" {
		settings = env.Get("APPDATA")
	}
	dir := filepath.Join(cmp.Or(env.Get("XDG_CONFIG_HOME"), settings), "herdr")
	if session := env.Get("HERDR_SESSION"); session != "" && session != "default" {
		dir = filepath.Join(dir, "sessions", session)
	}
	return Client{program, cmp.Or(env.Get("HERDR_SOCKET_PATH"), filepath.Join(dir, "herdr.sock")), env}, nil
}

// Run tells this run of the session from any other: each start makes its socket anew.
func (c Client) Run() (string, error) {
	info, err := os.Stat(c.socket)
	if err != nil {
		return "", ErrNotRunning
	}
	return fmt.Sprint(c.socket, " ", info.ModTime().UnixNano()), nil
}

// Refusal is an error that Herdr answered with.
type Refusal struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

func (r *Refusal) Error() string { return "Herdr refused: " + cmp.Or(r.Message, r.Code) }

type request[Params any] struct {
	ID     string `json:"id"`
	Method string `json:"method"`
	Params Params `json:"params"`
}

// result has a field for each kind of answer that is asked for.
type result struct {
	Panes       []Pane
	RootPane    Pane       `json:"root_pane"`
	ProcessInfo Foreground `json:"process_info"`
	Read        struct{ Text string }
	Layout      struct {
		FocusedPane string `json:"focused_pane_id"`
	}
}

// call makes a connection for each request, as Herdr answers only one.
func call[Params any](ctx context.Context, c Client, method string, params Params) (result, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	conn, err := dial(ctx, c.socket)
	if err != nil {
		return result{}, cmp.Or(ctx.Err(), ErrNotRunning)
	}
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	var answer struct {
		Result result
		Error  *Refusal
	}
	if err = json.NewEncoder(conn).Encode(request[Params]{"berth", method, params}); err == nil {
		err = json.NewDecoder(io.LimitReader(conn, maxAnswerBytes)).Decode(&answer)
	}
	switch {
	case err != nil:
		return result{}, fmt.Errorf("no answer from Herdr to %s: %w", method, cmp.Or(ctx.Err(), err))
	case answer.Error != nil:
		return result{}, answer.Error
	}
	return answer.Result, nil
}
