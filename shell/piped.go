package shell

import (
	"fmt"
	"io"
	"os/exec"
	"sync"
	"time"
)

// outputPatience is how long after a program's exit its children may keep its output open.
const outputPatience = time.Second

// Piped is a program with no terminal, with all that it starts.
type Piped struct {
	Input io.WriteCloser
	family
	child     *exec.Cmd
	exited    chan struct{}
	status    int
	terminate sync.Once
}

// StartPiped runs command. If output and errors are the same writer, it gets them in order.
func StartPiped(command Command, output, errors io.Writer) (*Piped, error) {
	child, err := command.withoutTerminal()
	p := &Piped{child: child, exited: make(chan struct{})}
	if err == nil {
		child.Stdout, child.Stderr, child.WaitDelay = output, errors, outputPatience
		p.Input, err = child.StdinPipe()
	}
	if err == nil {
		err = p.start()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", command.Path, err)
	}
	go func() {
		_ = child.Wait() // The status is all there is to know.
		p.status = p.reaped()
		close(p.exited)
	}()
	return p, nil
}

// PID returns the id of the started process.
func (p *Piped) PID() int { return p.child.Process.Pid }

// Wait returns the exit status once all output has been written.
func (p *Piped) Wait() int {
	<-p.exited
	return p.status
}

// Terminate asks the program and all that it started to end, kills what is left after grace, and
// returns once that is gone.
func (p *Piped) Terminate(grace time.Duration) {
	p.terminate.Do(func() { p.end(grace) })
}

// Running returns the arguments with which the shell runs one command line.
func (s Shell) Running(line string) []string {
	switch {
	case IsPowerShell(s.Name):
		return []string{s.Path, "-NoLogo", "-NonInteractive", "-Command", line}
	case s.Name == "cmd":
		return []string{s.Path, "/d", "/s", "/c", line}
	}
	return []string{s.Path, "-c", line}
}
