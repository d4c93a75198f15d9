//go:build linux

package bench

import (
	"bytes"
	"hash/maphash"
	"image"
	"os"
	"syscall"
	"testing"
	"time"

	"berth/e2e/harness"
)

// region is a part of the X server's frame buffer, mapped so that looking costs almost nothing.
type region struct {
	pixels []byte
	area   image.Rectangle
}

var seed = maphash.MakeSeed()

func watch(b *testing.B, display *harness.Display, area image.Rectangle) region {
	file, err := os.Open(display.FrameBuffer)
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	info, _ := file.Stat()
	mapped, err := syscall.Mmap(int(file.Fd()), 0, int(info.Size()), syscall.PROT_READ, syscall.MAP_SHARED)
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = syscall.Munmap(mapped) })
	return region{mapped[len(mapped)-4*harness.ScreenSize.X*harness.ScreenSize.Y:], area.Intersect(image.Rectangle{Max: harness.ScreenSize})}
}

func (r region) row(y int) []byte {
	return r.pixels[4*(y*harness.ScreenSize.X+r.area.Min.X):][:4*r.area.Dx()]
}

func (r region) sum() (sum uint64) {
	for y := r.area.Min.Y; y < r.area.Max.Y; y += 3 {
		sum = sum*31 + maphash.Bytes(seed, r.row(y))
	}
	return sum
}

// find returns a point of a patch of colour at least a few pixels high.
func (r region) find(rgb uint32) (image.Point, bool) {
	pixel := []byte{byte(rgb), byte(rgb >> 8), byte(rgb >> 16)}
	for y := r.area.Min.Y; y < r.area.Max.Y; y += 8 {
		if at := bytes.Index(r.row(y), pixel); at >= 0 && at%4 == 0 {
			return image.Pt(r.area.Min.X+at/4, y), true
		}
	}
	return image.Point{}, false
}

func (r region) shows(rgb uint32) func() bool {
	return func() bool {
		_, found := r.find(rgb)
		return found
	}
}

// timeUntil returns how long after act began met held.
func timeUntil(b *testing.B, act func(), met func() bool) time.Duration {
	b.Helper()
	start := time.Now()
	act()
	for !met() {
		if time.Since(start) > harness.Patience {
			b.Fatal("it never showed")
		}
		_ = syscall.Nanosleep(&syscall.Timespec{Nsec: 300_000}, nil) // time.Sleep rounds up to a millisecond.
	}
	return time.Since(start)
}

func (r region) timeChange(b *testing.B, act func()) time.Duration {
	b.Helper()
	before := r.sum()
	return timeUntil(b, act, func() bool { return r.sum() != before })
}

// timeToRest returns how long after act began the region changed for the last time. Work that may
// leave it still for a while gives conditions, which are asked only once it is.
func (r region) timeToRest(b *testing.B, rest time.Duration, act func(), done ...func() bool) time.Duration {
	b.Helper()
	start := time.Now()
	last := r.timeChange(b, act)
	sum := r.sum()
	settle := func(from time.Duration) {
		for ; time.Since(start) < max(from, last)+rest; time.Sleep(time.Millisecond) {
			if now := r.sum(); now != sum {
				sum, last = now, time.Since(start)
			}
		}
	}
	settle(0)
	for _, met := range done {
		for finished := false; !finished; settle(time.Since(start)) {
			if finished = met(); time.Since(start) > harness.Patience {
				b.Fatal("it never finished")
			}
		}
	}
	return last
}
