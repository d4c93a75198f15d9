package pane

import (
	"sync"
	"time"
)

const (
	// courteousRate, in bytes a second, is far beyond any build's output and leaves most of a core free.
	courteousRate = 24e6
	courtesySpan  = time.Second
	// smallOutput never waits its turn.
	smallOutput = 2 << 10
)

// Courtesy makes hidden panes share a modest rate while somebody is waiting on the host, so that
// their floods leave it the processor. The zero Courtesy is ready for use.
type Courtesy struct {
	mu          sync.Mutex
	until, next time.Time
}

// Ask says that somebody has just typed or called.
func (c *Courtesy) Ask() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.until = time.Now().Add(courtesySpan)
}

func (c *Courtesy) pause(read int) {
	if read < smallOutput {
		return
	}
	var wait time.Duration
	c.mu.Lock()
	if now := time.Now(); now.Before(c.until) {
		wait = max(0, c.next.Sub(now)) + time.Duration(float64(read)/courteousRate*float64(time.Second))
		c.next = now.Add(wait)
	}
	c.mu.Unlock()
	time.Sleep(wait)
}
