//go:build unix

package shell

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

func (p *Process) start(command Command, size Size) error {
	if err := p.open(size); err != nil {
		return fmt.Errorf("no terminal is to be had: %w", err)
	}
	child, err := startOn(p.slave, command)
	if errors.Is(err, unix.ENOEXEC) && isScript(command.Path) {
		// As execvp does, for a script with no #! line.
		command.Path, command.Args = "/bin/sh", slices.Concat([]string{"sh", command.Path}, command.Args[1:])
		child, err = startOn(p.slave, command)
	}
	if err != nil {
		p.hangUp()
		return explainExec(command.Path, err)
	}
	p.pid, p.session = child.Process.Pid, &session{id: child.Process.Pid}
	go func() {
		_ = child.Wait() // The status is all there is to know.
		p.session.leaderReaped()
		p.status = exitStatus(child.ProcessState)
		close(p.exited)
		p.stopReading()
	}()
	return nil
}

func startOn(slave *os.File, command Command) (*exec.Cmd, error) {
	child := command.prepare()
	child.Stdin, child.Stdout, child.Stderr = slave, slave, slave
	child.SysProcAttr.Setctty = true
	return child, child.Start()
}

// prepare makes command the leader of a new session.
func (c Command) prepare() *exec.Cmd {
	if filepath.IsAbs(c.Dir) {
		c.Env = c.Env.With("PWD", c.Dir) // It keeps the links that the person went through.
	}
	return &exec.Cmd{Path: c.Path, Args: c.Args, Dir: c.Dir, Env: c.Env, SysProcAttr: &syscall.SysProcAttr{Setsid: true}}
}

func isScript(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, 256))
	return !slices.Contains(head, 0)
}

func explainExec(path string, err error) error {
	kind := localFiles{}.Kind(path)
	switch {
	case kind == Folder:
		return errors.New("it is a folder")
	case kind == Document:
		return errors.New("it is not executable")
	case kind == Program && errors.Is(err, unix.ENOENT):
		return errors.New("its interpreter does not exist")
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}

func exitStatus(state *os.ProcessState) int {
	if state != nil {
		if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
			return 128 + int(status.Signal())
		}
	}
	return state.ExitCode()
}

func (p *Process) end(grace time.Duration) {
	// The list comes first: once parents die, nothing ties their detached children to the pane.
	members := p.session.members()
	p.hangUp()
	signalAll(members, unix.SIGHUP, unix.SIGCONT)
	gone := func() bool {
		members = p.session.members()
		return len(members) == 0 && p.hasExited()
	}
	if await(grace/2, gone) {
		return
	}
	signalAll(members, unix.SIGTERM) // Servers take a hang-up to mean "reload".
	if !await(grace/2, gone) {
		p.session.kill()
		await(killPatience, p.hasExited)
	}
}
