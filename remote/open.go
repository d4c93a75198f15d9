package remote

import (
	"context"
	"os"
	"runtime"
	"sync/atomic"

	"golang.org/x/term"

	"berth/protocol"
)

// Opening is the host that a window was opened for. Conn is nil if the window has yet to reach it.
type Opening struct {
	protocol.RemoteRequest
	Conn *Conn
}

// Open reaches the host of `berth ssh` before there is a window, so that ssh's questions and any
// failure go to the terminal. Without a terminal, a question is left for the window to ask.
func Open(to protocol.RemoteRequest) (opening Opening, err error) {
	// On Windows the window's process has no console to fail to.
	if opening.RemoteRequest = to; to.Host == "" || runtime.GOOS == "windows" {
		return opening, nil
	}
	var asked atomic.Bool
	ask := func(question *protocol.Question) {
		if question != nil {
			asked.Store(true)
			question.Decline()
		}
	}
	if term.IsTerminal(int(os.Stdin.Fd())) {
		ask = nil
	}
	if opening.Conn, err = Dial(context.Background(), to, ask); asked.Load() {
		return Opening{RemoteRequest: to}, nil
	}
	return opening, err
}
