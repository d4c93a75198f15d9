package pane

import (
	"fmt"
	"io"
	"sync"
)

const (
	maxUnreadInput = 64 << 20
	// maxUnreadReplies drops the answers to a program that asks and never reads.
	maxUnreadReplies = 1 << 20
)

// inputQueue writes to the PTY in order and off the pane's lock, because a program
// that is not reading blocks the write.
type inputQueue struct {
	destination io.Writer

	mu            sync.Mutex
	pending       []byte
	unread        int
	unreadReplies int
	draining      bool
}

func (q *inputQueue) send(input []byte) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.unread+len(input) > maxUnreadInput {
		return fmt.Errorf("its program has not read the earlier input, and at most %d MiB can wait", maxUnreadInput>>20)
	}
	q.addLocked(input)
	return nil
}

func (q *inputQueue) reply(replies []byte) {
	if len(replies) == 0 {
		return
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.unreadReplies < maxUnreadReplies {
		q.unreadReplies += len(replies)
		q.addLocked(replies)
	}
}

func (q *inputQueue) addLocked(input []byte) {
	q.pending = append(q.pending, input...)
	q.unread += len(input)
	if !q.draining {
		q.draining = true
		go q.drain()
	}
}

func (q *inputQueue) drain() {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.pending) > 0 {
		batch := q.pending
		q.pending, q.unreadReplies = nil, 0
		q.mu.Unlock()
		_, _ = q.destination.Write(batch) // It fails only once the program is gone.
		q.mu.Lock()
		q.unread -= len(batch)
	}
	q.draining = false
}
