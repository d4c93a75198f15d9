package shell

import (
	"runtime"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	// Each byte read buys waitCredit of waiting, so only output above 25 MB/s is waited for at all.
	waitCredit = 40 * time.Nanosecond
	// waitLimit is many times the gap between two reads of a flood.
	waitLimit = 300 * time.Microsecond
	// spinStep spaces the questions, since each takes a lock that the kernel needs to deliver.
	spinStep = 1500 * time.Nanosecond
)

var spinning atomic.Bool

// awaitMore waits a moment for more of a flood, and reports whether it is worth reading again.
// Flowing means that the last read gave something.
func awaitMore(fd int, flowing bool, gathered int, since time.Time) bool {
	patience := min(time.Duration(gathered)*waitCredit-time.Since(since), waitLimit)
	if runtime.NumCPU() > 2 {
		return flowing && spinUntilReadable(fd, patience)
	}
	return flowing || patience > 0 && sleepUntilReadable(fd, patience)
}

// spinUntilReadable spares the read a sleep until a kernel worker has run. That sleep and wake for
// every 4 KiB costs two thirds of the throughput. Only one terminal spins at a time.
func spinUntilReadable(fd int, patience time.Duration) bool {
	if !spinning.CompareAndSwap(false, true) {
		return true
	}
	defer spinning.Store(false)
	for start := time.Now(); ; {
		var waiting int32
		if _, _, failed := unix.RawSyscall(unix.SYS_IOCTL, uintptr(fd), unix.TIOCINQ, uintptr(unsafe.Pointer(&waiting))); failed != 0 || waiting > 0 {
			return true
		}
		spent := time.Since(start)
		if spent > patience {
			return false
		}
		for time.Since(start) < spent+spinStep {
			continue
		}
	}
}

// sleepUntilReadable leaves the core to the program, where there is none to spare.
func sleepUntilReadable(fd int, patience time.Duration) bool {
	limit := unix.NsecToTimespec(int64(patience))
	ready, _ := unix.Ppoll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, &limit, nil)
	return ready != 0
}
