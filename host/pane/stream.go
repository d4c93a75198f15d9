package pane

import (
	"io"
	"sync"
	"time"

	"berth/shell"
)

// Stream stands where a pane has no PTY of its own. The pane shows what it reads, writes what is
// typed, and has exited, with Wait's status, once Read fails.
type Stream interface {
	io.ReadWriter
	Resize(shell.Size) error
	// PID is zero if there is no process.
	PID() int
	Wait() int
	// Terminate makes Read fail, and returns once whatever ran is gone.
	Terminate(grace time.Duration)
}

// streamed is a Stream as a process that runs no jobs.
type streamed struct{ Stream }

func (streamed) ForegroundID() int  { return 0 }
func (streamed) Foreground() string { return "" }
func (streamed) AloneInFront() bool { return false }
func (streamed) Running() []string  { return nil }
func (streamed) Dir() string        { return "" }

// Attach returns a pane on a stream.
func Attach(stream Stream, options Options) *Pane {
	p := newPane(options)
	p.run(streamed{stream})
	return p
}

// Output is a Stream that only shows what it is given, and ignores what is typed.
type Output struct {
	io.Reader
	// Source takes what is to be shown. A write waits until the pane has taken it.
	Source *io.PipeWriter
	end    sync.Once
	status int
}

// NewOutput returns an output that runs until End.
func NewOutput() *Output {
	reader, writer := io.Pipe()
	return &Output{Reader: reader, Source: writer}
}

// End makes the pane exit with a status. Only the first counts.
func (o *Output) End(status int) {
	o.end.Do(func() {
		o.status = status
		_ = o.Source.Close()
	})
}

func (o *Output) Write(typed []byte) (int, error) { return len(typed), nil }
func (o *Output) Resize(shell.Size) error         { return nil }
func (o *Output) PID() int                        { return 0 }
func (o *Output) Wait() int                       { return o.status }
func (o *Output) Terminate(time.Duration)         { o.End(0) }
