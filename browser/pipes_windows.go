package browser

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// handOver names the browser's ends of the pipes in a flag, since Windows has no descriptors 3 and 4.
func handOver(command *exec.Cmd, reads, writes *os.File) {
	command.Args = append(command.Args, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", reads.Fd(), writes.Fd()))
	command.SysProcAttr = &syscall.SysProcAttr{AdditionalInheritedHandles: []syscall.Handle{syscall.Handle(reads.Fd()), syscall.Handle(writes.Fd())}}
}

func kill(browser *os.Process) { _ = browser.Kill() } // It may have gone.
