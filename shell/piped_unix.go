//go:build unix

package shell

import (
	"os/exec"
	"time"

	"golang.org/x/sys/unix"
)

type family struct{ session *session }

func (c Command) withoutTerminal() (*exec.Cmd, error) { return c.prepare(), nil }

func (p *Piped) start() error {
	if err := p.child.Start(); err != nil {
		return explainExec(p.child.Path, err)
	}
	p.session = &session{id: p.PID()}
	return nil
}

func (p *Piped) reaped() int {
	p.session.leaderReaped()
	return exitStatus(p.child.ProcessState)
}

func (p *Piped) end(grace time.Duration) {
	signalAll(p.session.members(), unix.SIGTERM, unix.SIGCONT)
	p.Input.Close()
	if !await(grace, func() bool { return len(p.session.members()) == 0 }) {
		p.session.kill()
	}
}
