//go:build unix

package herdrtest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"berth/shell"
	"berth/term"
)

// Pane is a program on a PTY. It closes when the program exits.
type Pane struct {
	ID, Terminal string
	// Command is what the pane was started with.
	Command []string

	tab, label, dir string
	process         *shell.Process
	closed          chan struct{}

	mu            sync.Mutex
	terminal      *term.Terminal
	agent, status string
	// evict ends the one controller.
	evict func()
}

func (s *Server) start(program node) (*Pane, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.made++
	size := term.Size{Cols: 100, Rows: 30}
	p := &Pane{
		ID: fmt.Sprintf("w%d:p1", s.made), Terminal: fmt.Sprint("term_", s.made), tab: fmt.Sprintf("w%d:t1", s.made), Command: program.Command,
		label: program.Label, dir: program.Dir, agent: program.Env["HERDR_AGENT"], terminal: term.New(size, 1000), closed: make(chan struct{}),
	}
	env := s.Environ(shell.Env{"PATH=/usr/bin:/bin", "TERM=xterm-256color", "HERDR_ENV=1", "HERDR_PANE_ID=" + p.ID})
	for key, value := range program.Env {
		env = env.With(key, value)
	}
	var err error
	p.process, err = shell.Start(shell.Command{Path: program.Command[0], Args: program.Command, Dir: program.Dir, Env: env}, shell.Size{Cols: size.Cols, Rows: size.Rows})
	if err != nil {
		return nil, err
	}
	s.panes = append(s.panes, p)
	go func() {
		p.parse()
		p.process.Terminate(time.Second)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.panes = slices.DeleteFunc(s.panes, func(other *Pane) bool { return other == p })
		close(p.closed)
	}()
	return p, nil
}

func (p *Pane) parse() {
	buffer := make([]byte, 32<<10)
	for n, err := p.process.Read(buffer); err == nil; n, err = p.process.Read(buffer) {
		p.send(func(t *term.Terminal) []byte {
			t.Write(buffer[:n])
			return t.TakeReplies()
		})
	}
}

func (p *Pane) locked(work func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	work()
}

func (p *Pane) send(encode func(*term.Terminal) []byte) {
	var input []byte
	p.locked(func() { input = encode(p.terminal) })
	_, _ = p.process.Write(input) // It fails only once the program is gone.
}

// Type is the person typing in Herdr itself.
func (p *Pane) Type(text string) { p.send(func(*term.Terminal) []byte { return []byte(text) }) }

// Screen returns the rows that the pane shows.
func (p *Pane) Screen() (text string) {
	p.locked(func() { text = strings.Join(p.terminal.ScreenText(), "\n") })
	return text
}

// Size is the size of the pane's PTY.
func (p *Pane) Size() (size term.Size) {
	p.locked(func() { size = p.terminal.Size() })
	return size
}

// Detect sets what Herdr's detection would say: an agent's name, and idle, working, blocked, done or unknown.
func (p *Pane) Detect(agent, status string) { p.locked(func() { p.agent, p.status = agent, status }) }

// Close returns once the pane is gone.
func (p *Pane) Close() {
	p.process.Terminate(time.Second)
	<-p.closed
}

func (p *Pane) record() object {
	workspace, _, _ := strings.Cut(p.ID, ":")
	record := object{"pane_id": p.ID, "terminal_id": p.Terminal, "workspace_id": workspace, "tab_id": p.tab, "focused": false, "revision": 1, "cwd": p.dir}
	p.locked(func() {
		record["agent_status"] = cmp.Or(p.status, "unknown")
		for key, value := range map[string]string{"agent": p.agent, "label": p.label, "terminal_title": p.terminal.Info().Title} {
			if value != "" {
				record[key] = value
			}
		}
	})
	return record
}

var keys = map[string]term.Key{"enter": {Code: term.KeyEnter}, "esc": {Code: term.KeyEscape}, "ctrl+c": {Code: 'c', Mods: term.Ctrl}}

func (p *Pane) run(method string, args params) (object, *refusal) {
	switch method {
	case "pane.close":
		p.Close()
	case "pane.process_info":
		group := p.process.ForegroundID()
		leader := &process.Process{Pid: int32(group)}
		name, _ := leader.Name()
		argv, _ := leader.CmdlineSlice()
		return object{"type": "pane_process_info", "process_info": object{
			"pane_id": p.ID, "shell_pid": p.process.PID(), "foreground_process_group_id": group,
			"foreground_processes": []object{{"pid": group, "name": name, "argv": argv}},
		}}, nil
	case "pane.read":
		text := p.Screen()
		if args.Source == "recent_unwrapped" {
			p.locked(func() { text = strings.Join(p.terminal.Lines(min(cmp.Or(args.Lines, 80), 1000)), "\n") })
		} else if args.Source != "visible" {
			return nil, &refusal{"invalid_request", "unknown source " + args.Source}
		}
		return object{"type": "pane_read", "read": object{"pane_id": p.ID, "source": args.Source, "format": "text", "text": text, "truncated": false}}, nil
	case "pane.send_input", "pane.send_keys":
		if i := slices.IndexFunc(args.Keys, func(name string) bool { return keys[name] == term.Key{} }); i >= 0 {
			return nil, &refusal{"invalid_key", "unsupported key " + args.Keys[i]}
		}
		p.send(func(t *term.Terminal) (input []byte) {
			if args.Text != "" {
				input = t.EncodePaste(args.Text)
			}
			for _, name := range args.Keys {
				input = append(input, t.EncodeKey(keys[name])...)
			}
			return input
		})
	default:
		return nil, &refusal{"invalid_request", "unknown method " + method}
	}
	return object{"type": "ok"}, nil
}
