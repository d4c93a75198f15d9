//go:build unix

package shell

import (
	"context"
	"errors"
	"io"
	"os"
	"sync"
	"syscall"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

const (
	// maxDrain is far more than a PTY holds. It ends the output when a background job keeps writing.
	maxDrain = 1 << 20
	// descriptorPause is the wait for a free descriptor. Giving up would lose the program's output.
	descriptorPause = 20 * time.Millisecond
)

// terminal is a PTY. Neither end is in Go's poller, which would be woken for every 4 KiB of a flood
// whether or not anything waits on it. A read or write that must wait does so on a copy.
type terminal struct {
	master *os.File
	// slave stays open, because macOS discards unread output when the last one closes.
	slave   *os.File
	raw     syscall.RawConn
	session *session
	drained int

	// reading ends when the program exits, and both end at the hang-up.
	reading, writing         context.Context
	stopReading, stopWriting context.CancelFunc
	oneWriter                sync.Mutex
}

func (t *terminal) open(size Size) (err error) {
	master, slave, err := pty.Open()
	if err != nil {
		return err
	}
	defer master.Close()
	defer slave.Close()
	t.writing, t.stopWriting = context.WithCancel(context.Background())
	t.reading, t.stopReading = context.WithCancel(t.writing)
	// Fd makes each blocking, which keeps its copy out of the poller.
	if t.master, err = duplicate(master.Fd()); err == nil {
		t.slave, err = duplicate(slave.Fd())
	}
	if err == nil {
		t.raw, _ = t.master.SyscallConn()
		err = errors.Join(unix.SetNonblock(int(t.master.Fd()), true), t.Resize(size), eraseWholeCharacters(t.slave))
	}
	if err != nil {
		t.hangUp()
	}
	return err
}

// duplicate's copy is in Go's poller if fd is non-blocking.
func duplicate(fd uintptr) (*os.File, error) {
	copied, err := unix.FcntlInt(fd, unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(copied), "pty"), nil
}

func (t *terminal) hangUp() {
	t.stopWriting()
	t.master.Close()
	t.slave.Close()
}

func eraseWholeCharacters(slave *os.File) error {
	modes, err := unix.IoctlGetTermios(int(slave.Fd()), getModes)
	if err != nil {
		return err
	}
	modes.Iflag |= unix.IUTF8
	return unix.IoctlSetTermios(int(slave.Fd()), setModes, modes)
}

// waitOnCopy lends wait a copy of the master that blocks as a socket does, until ctx ends.
func (t *terminal) waitOnCopy(ctx context.Context, wait func(master *os.File)) {
	for ; ctx.Err() == nil; time.Sleep(descriptorPause) {
		var copied *os.File
		_ = t.raw.Control(func(fd uintptr) { copied, _ = duplicate(fd) })
		if copied != nil {
			stop := context.AfterFunc(ctx, func() { copied.Close() })
			wait(copied)
			stop()
			copied.Close()
			return
		}
	}
}

// Read returns the program's output, and io.EOF after the last of what it wrote before it exited.
func (t *terminal) Read(buffer []byte) (n int, err error) {
	if len(buffer) == 0 {
		return 0, nil
	}
	gather := func(fd uintptr) { n = readAvailable(int(fd), buffer) }
	if t.reading.Err() == nil && t.raw.Control(gather) == nil && n == 0 {
		t.waitOnCopy(t.reading, func(master *os.File) {
			raw, _ := master.SyscallConn()
			_ = raw.Read(func(fd uintptr) bool {
				gather(fd)
				return n > 0
			})
		})
	}
	if n == 0 && t.drained < maxDrain {
		_ = t.raw.Control(gather)
		t.drained += n
	}
	if n == 0 {
		t.drained = maxDrain
		return 0, io.EOF
	}
	return n, nil
}

// readAvailable gathers what is waiting, which the kernel hands over a few KiB at a time.
func readAvailable(fd int, buffer []byte) (total int) {
	for start := time.Now(); total < len(buffer); {
		n, err := unix.Read(fd, buffer[total:])
		total += max(n, 0)
		if !errors.Is(err, unix.EINTR) && !awaitMore(fd, n > 0, total, start) {
			break
		}
	}
	return total
}

// Write blocks while the program is not reading.
func (t *terminal) Write(input []byte) (n int, err error) {
	t.oneWriter.Lock()
	defer t.oneWriter.Unlock()
	if n, err = t.master.Write(input); errors.Is(err, unix.EAGAIN) {
		err = os.ErrClosed
		t.waitOnCopy(t.writing, func(master *os.File) {
			var rest int
			rest, err = master.Write(input[n:])
			n += rest
		})
	}
	return n, err
}

// Resize tells the program its terminal's size.
func (t *terminal) Resize(size Size) (err error) {
	window := &unix.Winsize{
		Col: uint16(dimension(size.Cols)), Row: uint16(dimension(size.Rows)),
		Xpixel: uint16(dimension(size.Width)), Ypixel: uint16(dimension(size.Height)),
	}
	closed := t.raw.Control(func(fd uintptr) { err = unix.IoctlSetWinsize(int(fd), unix.TIOCSWINSZ, window) })
	return errors.Join(closed, err)
}
