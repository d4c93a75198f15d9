package shell

import (
	"cmp"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/windows"
)

type family struct{ job *job }

func (c Command) withoutTerminal() (*exec.Cmd, error) {
	sys := Local(c.Env)
	launch, err := windowsLaunch(sys, c)
	if last := len(c.Args) - 1; sys.programName(c.Path) == "cmd" && slices.Index(c.Args, "/c") == last-1 {
		// With /s, cmd.exe takes all between the outer quotes as it is.
		launch.line = windows.EscapeArg(c.Path) + " " + strings.Join(c.Args[1:last], " ") + ` "` + c.Args[last] + `"`
	}
	return &exec.Cmd{
		Path: launch.path, Args: launch.args, Dir: c.Dir, Env: c.Env,
		SysProcAttr: &syscall.SysProcAttr{CmdLine: launch.line, CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_SUSPENDED},
	}, err
}

func (p *Piped) start() error {
	err := p.child.Start()
	if err != nil {
		return err
	}
	unavailable := p.child.Process.WithHandle(func(handle uintptr) {
		p.job, err = newJob(windows.Handle(handle), windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE)
	})
	if err = cmp.Or(unavailable, err); err != nil {
		_ = p.child.Process.Kill()
		_ = p.child.Wait()
	}
	return err
}

func (p *Piped) reaped() int { return p.child.ProcessState.ExitCode() }

// end can only ask by closing the input, as a program without a console gets no signal.
func (p *Piped) end(grace time.Duration) {
	p.Input.Close()
	await(grace, p.job.isEmpty)
	p.job.kill()
}
