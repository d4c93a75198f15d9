package herdr

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"berth/shell"
)

// Pane is one of Herdr's panes.
type Pane struct {
	// ID changes when the pane moves to another workspace, and Terminal does not.
	ID       string `json:"pane_id"`
	Terminal string `json:"terminal_id"`
	Tab      string `json:"tab_id"`
	Label    string `json:"label,omitempty"`
	Title    string `json:"terminal_title,omitempty"`
	Dir      string `json:"cwd,omitempty"`
	// Agent is Herdr's name for the agent that it sees there, or empty.
	Agent string `json:"agent,omitempty"`
	// Status is idle, working, blocked, done or unknown.
	Status string `json:"agent_status"`
}

// Name is what to call the pane in a list.
func (p Pane) Name() string { return cmp.Or(p.Label, p.Title, p.Agent, p.ID) }

// ErrNoPane is the error for a terminal that Herdr no longer has.
var ErrNoPane = errors.New("that Herdr pane has closed")

// Panes lists the panes of every workspace.
func (c Client) Panes(ctx context.Context) ([]Pane, error) {
	answer, err := call(ctx, c, "pane.list", struct{}{})
	return answer.Panes, err
}

// Pane finds the pane that holds a terminal now.
func (c Client) Pane(ctx context.Context, terminal string) (Pane, error) {
	return c.find(ctx, func(p Pane) bool { return p.Terminal == terminal })
}

func (c Client) find(ctx context.Context, wanted func(Pane) bool) (Pane, error) {
	panes, err := c.Panes(ctx)
	if i := slices.IndexFunc(panes, wanted); i >= 0 {
		return panes[i], nil
	}
	return Pane{}, cmp.Or(err, ErrNoPane)
}

type paneParams struct {
	Pane   string   `json:"pane_id"`
	Source string   `json:"source,omitempty"`
	Lines  int      `json:"lines,omitempty"`
	Text   string   `json:"text,omitempty"`
	Keys   []string `json:"keys,omitempty"`
}

// Foreground is the job that has a pane's terminal.
type Foreground struct {
	Group     int       `json:"foreground_process_group_id"`
	Processes []Process `json:"foreground_processes"`
}

// Process is one of a job's processes.
type Process struct {
	PID  int      `json:"pid"`
	Args []string `json:"argv"`
}

// Foreground is empty on a system where Herdr cannot tell.
func (c Client) Foreground(ctx context.Context, pane Pane) (Foreground, error) {
	answer, err := call(ctx, c, "pane.process_info", paneParams{Pane: pane.ID})
	return answer.ProcessInfo, err
}

// Screen returns the text that a pane shows. Asking for more would make Herdr scroll an agent's display.
func (c Client) Screen(ctx context.Context, pane Pane) (string, error) {
	answer, err := call(ctx, c, "pane.read", paneParams{Pane: pane.ID, Source: "visible"})
	return answer.Read.Text, err
}

// Recent returns a pane's last rows, with wrapped ones joined. To collect them from an idle
// full-screen agent Herdr scrolls its display; from a busy one it gives only the screen.
func (c Client) Recent(ctx context.Context, pane Pane, rows int) (string, error) {
	answer, err := call(ctx, c, "pane.read", paneParams{Pane: pane.ID, Source: "recent_unwrapped", Lines: rows})
	return answer.Read.Text, err
}

// Paste writes text, bracketed if the program asked for that.
func (c Client) Paste(ctx context.Context, pane Pane, text string) error {
	_, err := call(ctx, c, "pane.send_input", paneParams{Pane: pane.ID, Text: text})
	return err
}

// Press presses a key that is named as in "enter", "esc" or "ctrl+c".
func (c Client) Press(ctx context.Context, pane Pane, key string) error {
	_, err := call(ctx, c, "pane.send_keys", paneParams{Pane: pane.ID, Keys: []string{key}})
	return err
}

// Close ends a pane and what runs in it.
func (c Client) Close(ctx context.Context, pane Pane) error {
	_, err := call(ctx, c, "pane.close", paneParams{Pane: pane.ID})
	return err
}

// Program is what a new pane runs in place of a shell.
type Program struct {
	Label   string   `json:"label"`
	Dir     string   `json:"cwd"`
	Command []string `json:"command"`
	// Env is added to Herdr's own.
	Env map[string]string `json:"env,omitempty"`
}

type workspaceParams struct {
	Label string `json:"label"`
	Dir   string `json:"cwd"`
}

type layoutParams struct {
	Tab  string     `json:"tab_id"`
	Root layoutPane `json:"root"`
}

type layoutPane struct {
	Type string `json:"type"`
	Program
}

// Start runs a program in a workspace of its own, which does not take the focus. Only a layout
// can name a command, so one replaces the shell that the workspace begins with.
func (c Client) Start(ctx context.Context, program Program) (Pane, error) {
	made, err := call(ctx, c, "workspace.create", workspaceParams{program.Label, program.Dir})
	if err != nil {
		return Pane{}, err
	}
	applied, err := call(ctx, c, "layout.apply", layoutParams{made.RootPane.Tab, layoutPane{"pane", program}})
	if err != nil {
		return Pane{}, errors.Join(err, c.Close(ctx, made.RootPane))
	}
	return c.find(ctx, func(p Pane) bool { return p.ID == applied.Layout.FocusedPane })
}

// Attach is the command that shows one terminal on a PTY, taking it from any other controller.
func (c Client) Attach(terminal string) shell.Command {
	return shell.Command{Path: c.Program, Args: []string{"herdr", "terminal", "attach", terminal, "--takeover"}, Env: c.env}
}
