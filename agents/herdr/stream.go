package herdr

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"berth/shell"
)

// Stream is a Herdr terminal as the output of a terminal program. It is a pane.Stream. When Herdr
// ends it, the reason is its last output and its status is 1.
type Stream struct {
	io.Reader
	output  *io.PipeWriter
	client  Client
	args    []string
	control bool
	sizes   chan shell.Size
	typed   chan []byte
	stop    context.CancelFunc
	ended   chan struct{}
	status  int
}

// Observe shows a terminal cropped to size, and drops what is written. The terminal is not disturbed.
func (c Client) Observe(terminal string, size shell.Size) *Stream {
	return c.stream(size, false, "observe", terminal)
}

// Control also types into the terminal and sets its size, taking it from any other controller.
func (c Client) Control(terminal string, size shell.Size) *Stream {
	return c.stream(size, true, "control", terminal, "--takeover")
}

func (c Client) stream(size shell.Size, control bool, args ...string) *Stream {
	s := &Stream{
		client: c, args: append([]string{"terminal", "session"}, args...), control: control,
		sizes: make(chan shell.Size, 1), typed: make(chan []byte), ended: make(chan struct{}),
	}
	reader, writer := io.Pipe()
	ctx, stop := context.WithCancel(context.Background())
	context.AfterFunc(ctx, func() { _ = writer.Close() })
	s.Reader, s.output, s.stop = reader, writer, stop
	go func() {
		defer stop()
		defer close(s.ended)
		for ctx.Err() == nil {
			var reason string
			if size, reason = s.follow(ctx, size); reason != "" && ctx.Err() == nil {
				s.status = 1
				fmt.Fprintf(writer, "\x1b[m\x1b[999H\r\n%s", strings.Trim(strconv.QuoteToGraphic(reason), `"`))
				return
			}
		}
	}()
	return s
}

// order is a line of a controller's input.
type order struct {
	Type  string `json:"type"`
	Bytes []byte `json:"bytes,omitempty"`
	Cols  int    `json:"cols,omitempty"`
	Rows  int    `json:"rows,omitempty"`
}

// follow runs Herdr's command until it ends, which gives a reason, or an observer needs another
// size, which only a new one can have.
func (s *Stream) follow(ctx context.Context, size shell.Size) (next shell.Size, reason string) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	command := exec.CommandContext(ctx, s.client.Program, s.args...)
	command.Args = append(command.Args, "--cols", strconv.Itoa(size.Cols), "--rows", strconv.Itoa(size.Rows))
	var complaint bytes.Buffer
	command.Env, command.Stderr, command.WaitDelay = s.client.env, &complaint, time.Second
	input, _ := command.StdinPipe() // A failure to make a pipe fails Start too.
	frames, _ := command.StdoutPipe()
	if err := command.Start(); err != nil {
		return size, err.Error()
	}
	closed := make(chan string, 1)
	go func() {
		reason := s.show(frames)
		stop()
		_ = command.Wait() // What it printed says more than its status.
		closed <- cmp.Or(reason, strings.TrimSpace(complaint.String()), ErrNoPane.Error())
	}()
	for orders := json.NewEncoder(input); ; {
		select {
		case reason := <-closed:
			return size, reason
		case typed := <-s.typed:
			_ = orders.Encode(order{Type: "terminal.input", Bytes: typed}) // It fails only once the command has ended.
		case size = <-s.sizes:
			if !s.control {
				stop()
				<-closed
				return size, ""
			}
			_ = orders.Encode(order{Type: "terminal.resize", Cols: size.Cols, Rows: size.Rows})
		}
	}
}

// show passes frames on, and returns the reason that Herdr gives for their end.
func (s *Stream) show(frames io.Reader) (reason string) {
	if s.control {
		// Frames carry no modes. Herdr takes a bracketed paste and passes it on as the program wants it.
		_, _ = io.WriteString(s.output, "\x1b[?2004h")
	}
	lines := bufio.NewScanner(frames)
	for lines.Buffer(nil, maxAnswerBytes); lines.Scan(); {
		var record struct {
			Type, Reason string
			Bytes        []byte
		}
		switch err := json.Unmarshal(lines.Bytes(), &record); {
		case err != nil:
		case record.Type == "terminal.frame":
			_, _ = s.output.Write(record.Bytes) // It fails only after Terminate, which ends the command too.
		case record.Type == "terminal.closed":
			return record.Reason
		}
	}
	return ""
}

func (s *Stream) Write(typed []byte) (int, error) {
	if s.control {
		select {
		case s.typed <- bytes.Clone(typed):
		case <-s.ended:
			return 0, io.ErrClosedPipe
		}
	}
	return len(typed), nil
}

// Resize does not wait. Calls must not overlap.
func (s *Stream) Resize(size shell.Size) error {
	select {
	case <-s.sizes:
	default:
	}
	s.sizes <- size
	return nil
}

// PID is zero, as the terminal's programs are Herdr's.
func (s *Stream) PID() int { return 0 }

// Wait returns once the stream has ended.
func (s *Stream) Wait() int {
	<-s.ended
	return s.status
}

// Terminate lets go of the terminal, which runs on.
func (s *Stream) Terminate(time.Duration) {
	s.stop()
	<-s.ended
}
