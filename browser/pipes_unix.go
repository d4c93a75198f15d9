//go:build unix

package browser

import (
	"os"
	"os/exec"
	"syscall"
)

// handOver gives the browser its ends of the pipes, and a process group for kill to end.
func handOver(command *exec.Cmd, reads, writes *os.File) {
	command.ExtraFiles = []*os.File{reads, writes}
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
}

func kill(browser *os.Process) { _ = syscall.Kill(-browser.Pid, syscall.SIGKILL) } // It may have gone.
