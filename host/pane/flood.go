package pane

import (
	"runtime"
	"sync/atomic"
	"time"
)

// lingerTime is how long a large buffer takes to fill at 90 MB/s. Slower output gains nothing.
const lingerTime = 3 * time.Millisecond

// Linux passes each 4 KiB of output from the program to a kernel worker to the reader, and wakes
// each on an idle core if there is one, which takes longer than the work. With two cores, a parser
// that lingers on one keeps those three together on the other, at nearly twice the rate.
var lingers = runtime.GOOS == "linux" && runtime.NumCPU() == 2

// floods counts the panes that are reading a flood. Several keep the cores busy without help.
var floods atomic.Int32

// readFlood reads for as long as the output fills large buffers.
func (p *Pane) readFlood(chunks chan<- []byte) error {
	defer floods.Add(-1)
	if floods.Add(1) == 1 {
		runtime.LockOSThread() // A change of thread can be a change of core.
		defer runtime.UnlockOSThread()
	}
	for {
		buffer := largeBuffers.Get().(*[largeRead]byte)
		n, err := p.process.Read(buffer[:])
		p.handOver(chunks, buffer[:n])
		if err != nil || n < largeRead {
			return err
		}
	}
}

// parseFlood parses without sleeping, for as long as somebody watches the only flood.
func (p *Pane) parseFlood(chunks <-chan []byte) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	for filled := time.Now(); time.Since(filled) < lingerTime && floods.Load() <= 1 && p.viewed.Load() > 0; {
		if len(chunks) > 0 {
			chunk := <-chunks
			if p.parse(chunk); len(chunk) == largeRead {
				filled = time.Now()
			}
		}
	}
}
