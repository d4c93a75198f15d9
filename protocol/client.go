package protocol

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"berth/agents"
)

// ErrDisconnected is returned once the connection to the host has ended.
var ErrDisconnected = errors.New("the connection to the Berth host ended")

// ErrPending answers an agent's request that has been put to the person on a card.
var ErrPending = errors.New("pending: this needs the person's approval and has been put to them in Berth. It is done as soon as they allow it; make the same request again to wait for the outcome")

// Listener receives what the host sends unasked, in order, on the client's own goroutine.
type Listener struct {
	Update func(*Update)
	Notice func(string)
}

// Outgoing is a command on its way to a host.
type Outgoing struct {
	Name string
	Args any
	// Result points to where the reply is decoded before Done is called, on the client's own
	// goroutine. Both are nil when no reply is wanted.
	Result any
	Done   func(error)
}

// Client is a connection to a host. It is safe for concurrent use.
type Client struct {
	// Host is the host's answer to Hello.
	Host HostInfo

	stream   io.ReadWriteCloser
	listener Listener
	queued   chan struct{}
	ended    chan struct{}
	// route, if set, is given every command in place of the stream.
	route func(Outgoing) error

	mu     sync.Mutex
	outbox []byte
	lastID uint64
	// waiting is nil once the connection has ended.
	waiting map[uint64]Outgoing
}

// ThisProcess describes the running program as a caller.
func ThisProcess() Caller {
	dir, _ := os.Getwd() // Without one, the host uses the workspace's folder.
	return Caller{Revision: Revision, Env: os.Environ(), Dir: dir, Token: os.Getenv(agents.TokenVariable)}
}

// NewClient speaks on a stream whose hello is still to come, or was said by someone else.
func NewClient(stream io.ReadWriteCloser, listener Listener) *Client {
	c := &Client{
		stream:   stream,
		listener: listener,
		queued:   make(chan struct{}, 1),
		ended:    make(chan struct{}),
		waiting:  map[uint64]Outgoing{},
	}
	go c.receive()
	go c.transmit()
	return c
}

// Greet introduces a caller to the host at the other end of stream.
func Greet(stream io.ReadWriteCloser, caller Caller, listener Listener) (*Client, error) {
	c := NewClient(stream, listener)
	var err error
	if c.Host, err = Hello.Call(c, caller); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// Through returns a client that ends with c, and whose commands are handed to route.
func (c *Client) Through(route func(Outgoing) error) *Client {
	return &Client{Host: c.Host, stream: c.stream, listener: c.listener, ended: c.ended, route: route}
}

// Close ends the connection.
func (c *Client) Close() { _ = c.stream.Close() }

// Ended is closed once the connection has ended and every message has been delivered.
func (c *Client) Ended() <-chan struct{} { return c.ended }

func (c *Client) receive() {
	defer c.end()
	lines := bufio.NewReaderSize(c.stream, 32<<10)
	for {
		var response Response
		if line, err := lines.ReadBytes('\n'); err != nil || json.Unmarshal(line, &response) != nil {
			return
		}
		if response.Update != nil && c.listener.Update != nil {
			c.listener.Update(response.Update)
		}
		for _, notice := range response.Notices {
			if c.listener.Notice != nil {
				c.listener.Notice(notice)
			}
		}
		c.mu.Lock()
		asked, found := c.waiting[response.ID]
		delete(c.waiting, response.ID)
		c.mu.Unlock()
		switch {
		case !found:
		case response.Pending:
			asked.Done(ErrPending)
		case response.Error != "":
			asked.Done(errors.New(response.Error))
		default:
			asked.Done(json.Unmarshal(response.Result, asked.Result))
		}
	}
}

func (c *Client) end() {
	c.Close()
	c.mu.Lock()
	unanswered := c.waiting
	c.waiting = nil
	c.mu.Unlock()
	close(c.ended)
	for _, asked := range unanswered {
		asked.Done(ErrDisconnected)
	}
}

// transmit writes on its own goroutine, so a stalled host never blocks a window's UI thread.
func (c *Client) transmit() {
	for {
		select {
		case <-c.ended:
			return
		case <-c.queued:
		}
		c.mu.Lock()
		lines := c.outbox
		c.outbox = nil
		c.mu.Unlock()
		if _, err := c.stream.Write(lines); err != nil {
			return // receive sees the same end, after the host's last words.
		}
	}
}

// Send queues a command. If it fails, Done is never called.
func (c *Client) Send(out Outgoing) error {
	if c.route != nil {
		return c.route(out)
	}
	encoded, err := json.Marshal(out.Args)
	if err != nil {
		return err
	}
	if len(encoded) > MaxRequestBytes-1024 {
		return fmt.Errorf("that is more than the %d MiB the host takes at once", MaxRequestBytes>>20)
	}
	request := Request{Command: out.Name, Args: encoded}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.waiting == nil {
		return ErrDisconnected
	}
	if out.Done != nil {
		c.lastID++
		request.ID = c.lastID
		c.waiting[request.ID] = Outgoing{Result: out.Result, Done: out.Done}
	}
	line, _ := json.Marshal(request) // Its arguments are JSON already.
	c.outbox = append(append(c.outbox, line...), '\n')
	select {
	case c.queued <- struct{}{}:
	default:
	}
	return nil
}

// Post sends the command without waiting. A failure reaches the listener as a notice.
func (command Command[Args, Result]) Post(c *Client, args Args) {
	err := c.Send(Outgoing{Name: command.Name, Args: args})
	if err != nil && !errors.Is(err, ErrDisconnected) && c.listener.Notice != nil {
		c.listener.Notice(err.Error())
	}
}

// Start sends the command and returns a function that waits for its result.
func (command Command[Args, Result]) Start(c *Client, args Args) func() (Result, error) {
	var result Result
	outcome := make(chan error, 1)
	if err := c.Send(Outgoing{Name: command.Name, Args: args, Result: &result, Done: func(err error) { outcome <- err }}); err != nil {
		outcome <- err
	}
	return func() (Result, error) {
		err := <-outcome
		return result, err
	}
}

// Call runs the command and waits for its result.
func (command Command[Args, Result]) Call(c *Client, args Args) (Result, error) {
	return command.Start(c, args)()
}
