package textfile

import (
	"context"
	"io/fs"
	"os"
	"time"
)

// followInterval is how often a file in view is looked at. Looking, unlike a watch, also follows
// links, folders that come and go, and network disks.
const followInterval = 200 * time.Millisecond

// Follow calls changed at once, and then whenever the file has changed, until ctx ends.
func Follow(ctx context.Context, path string, changed func()) {
	ticks := time.NewTicker(followInterval)
	defer ticks.Stop()
	last, _ := os.Stat(path)
	changed()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticks.C:
		}
		if now, _ := os.Stat(path); !unchanged(last, now) {
			last = now
			changed()
		}
	}
}

func unchanged(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return os.SameFile(a, b) && a.Size() == b.Size() && a.Mode() == b.Mode() && a.ModTime().Equal(b.ModTime())
}
