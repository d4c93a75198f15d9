//go:build unix

package chat

import (
	"errors"
	"slices"
	"syscall"
	"time"
)

// stopWriters returns a way to end the process groups whose leaders have a file as their output.
// Claude Code gives each background command a group of its own.
func stopWriters(path string) func() error {
	signal := func(number syscall.Signal) bool {
		leaders := slices.DeleteFunc(writersOf(path), func(pid int) bool { return pid <= 1 || syscall.Kill(-pid, number) != nil })
		return len(leaders) > 0
	}
	return func() error {
		if !signal(syscall.SIGTERM) {
			return errors.New("that command's process was not found; ask the agent to stop it")
		}
		time.AfterFunc(stopGrace, func() { signal(syscall.SIGKILL) })
		return nil
	}
}
