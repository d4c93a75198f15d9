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
	// quiet is what the reader waits on. It is nil during a flood.
	quiet *waiter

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

// waiter is a copy of the master that blocks as a socket does.
type waiter struct {
	*os.File
	detach func() bool
}

// newWaiter's copy closes when ctx ends. After that it returns nil.
func (t *terminal) newWaiter(ctx context.Context) *waiter {
	for ; ctx.Err() == nil; time.Sleep(descriptorPause) {
		var copied *os.File
		_ = t.raw.Control(func(fd uintptr) { copied, _ = duplicate(fd) })
		if copied != nil {
			return &waiter{copied, context.AfterFunc(ctx, func() { copied.Close() })}
		}
	}
	return nil
}

func (w *waiter) release() {
	w.detach()
	w.Close()
}

// Read returns the program's output, and io.EOF after the last of what it wrote before it exited.
func (t *terminal) Read(buffer []byte) (n int, err error) {
	if len(buffer) == 0 {
		return 0, nil
	}
	if t.reading.Err() == nil {
		n = t.awaitOutput(buffer)
	}
	if n == 0 && t.drained < maxDrain {
		n = t.readNow(buffer)
		t.drained += n
	}
	if n == 0 {
		t.drained = maxDrain
		return 0, io.EOF
	}
	return n, nil
}

func (t *terminal) readNow(buffer []byte) (n int) {
	_ = t.raw.Control(func(fd uintptr) { n = readAvailable(int(fd), buffer) })
	return n
}

// awaitOutput returns nothing once the program has exited.
func (t *terminal) awaitOutput(buffer []byte) (n int) {
	if t.quiet == nil {
		if n = t.readNow(buffer); n > 0 {
			return n
		}
		if t.quiet = t.newWaiter(t.reading); t.quiet == nil {
			return 0
		}
	}
	raw, _ := t.quiet.SyscallConn()
	_ = raw.Read(func(fd uintptr) bool {
		n = readAvailable(int(fd), buffer)
		return n > 0
	})
	if n == len(buffer) {
		t.quiet.release()
		t.quiet = nil
	}
	return n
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
	if n, err = t.master.Write(input); !errors.Is(err, unix.EAGAIN) {
		return n, err
	}
	blocking := t.newWaiter(t.writing)
	if blocking == nil {
		return n, os.ErrClosed
	}
	defer blocking.release()
	rest, err := blocking.Write(input[n:])
	return n + rest, err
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
