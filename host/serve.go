package host

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net"
	"runtime/debug"
	"sync"
	"time"

	"berth/protocol"
)

const (
	// maxNotices bounds what waits for a caller that is not reading.
	maxNotices = 16
	// farewellPatience is how long a stopping host lets callers read their last messages.
	farewellPatience = time.Second
)

// connection is the line to one client.
type connection struct {
	conn    net.Conn
	writing sync.Mutex
}

func (c *connection) write(response protocol.Response) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	encoder := json.NewEncoder(c.conn)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(response)
}

func (h *Host) accept() {
	for {
		conn, err := h.listener.Accept()
		if err == nil {
			h.serving.Go(func() { h.serve(conn) })
			continue
		}
		select {
		case <-h.stopped:
			return
		case <-time.After(100 * time.Millisecond): // Out of descriptors, most likely.
			log.Print(err)
		}
	}
}

func (h *Host) serve(conn net.Conn) {
	defer conn.Close()
	ctx, hangUp := context.WithCancelCause(context.Background())
	c := &caller{connection: &connection{conn: conn}, ctx: ctx}
	var admitted bool
	h.locked(func() {
		if admitted = !h.stopping; admitted {
			h.callers[c] = struct{}{}
		}
	})
	if !admitted {
		hangUp(nil)
		return
	}

	// Reading goes on during a long command, to notice a hang-up.
	requests := make(chan protocol.Request, 64)
	go func() {
		defer close(requests)
		defer hangUp(protocol.ErrDisconnected)
		lines := bufio.NewScanner(conn)
		lines.Buffer(nil, protocol.MaxRequestBytes)
		for lines.Scan() {
			var request protocol.Request
			if json.Unmarshal(lines.Bytes(), &request) != nil {
				return
			}
			requests <- request
		}
	}()
	var slowOnes sync.WaitGroup
	for request := range requests {
		if h.commands[request.Command].is(slow) || c.self != nil {
			own := *c
			slowOnes.Go(func() { h.answer(&own, request) })
		} else {
			h.answer(c, request)
		}
	}
	defer slowOnes.Wait()
	h.locked(func() {
		delete(h.callers, c)
		if c.window != nil {
			h.detachLocked(c.window)
		}
		if c.self != nil && c.agent == nil {
			h.withdrawLocked(c.self.ID)
			h.changedLocked()
		}
		h.stopIfIdleLocked()
	})
}

func (h *Host) answer(c *caller, request protocol.Request) {
	result, err := h.guarded(request.Command, func() (json.RawMessage, error) { return h.run(c, request) })
	response := protocol.Response{ID: request.ID, Result: result}
	switch {
	case err != nil && request.ID == 0:
		c.notify(err.Error())
	case err != nil:
		response.Error, response.Pending = err.Error(), errors.Is(err, protocol.ErrPending)
	}
	response.Notices, c.notices = c.notices, nil
	if h.masksFor(c) {
		h.maskResponse(&response)
	}
	if request.ID != 0 || len(response.Notices) > 0 {
		_ = c.write(response) // The reader sees a broken connection too.
	}
}

// guarded makes an error of a panic in a command, which would otherwise end every pane.
func (h *Host) guarded(name string, work func() (json.RawMessage, error)) (_ json.RawMessage, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			log.Printf("%s: %v\n%s", name, fault, debug.Stack())
			err = fmt.Errorf("%s hit a fault in Berth; see %s", name, protocol.LogFile(h.paths))
		}
	}()
	return work()
}

func (h *Host) run(c *caller, request protocol.Request) (json.RawMessage, error) {
	command, known := h.commands[request.Command]
	switch {
	case !known:
		return nil, fmt.Errorf("the running host (%s) has no command %q; `berth quit` and start Berth again", protocol.Version, request.Command)
	case !c.greeted && request.Command != protocol.Hello.Name:
		return nil, errors.New("a connection starts with hello")
	case command.is(windowsOnly) && c.window == nil:
		return nil, fmt.Errorf("only a window can run %s", request.Command)
	case command.is(assistantOnly) && !c.assistant:
		return nil, fmt.Errorf("only the assistant can run %s", request.Command)
	case c.assistant && !command.is(assistantOnly):
		return nil, fmt.Errorf("the assistant cannot run %s", request.Command)
	}
	if c.self != nil || (c.window != nil && request.Command != protocol.NextUpdate.Name) {
		h.courtesy.Ask()
	}
	if !command.is(early) && c.window == nil {
		h.restoreTabs(c)
		// A script may rely on what it did being stored by the time the command returns.
		defer h.catchUp(c)
	}
	return command.run(h, c, request.Args)
}

func (h *Host) catchUp(c *caller) {
	h.save()
	if c.self != nil {
		return
	}
	h.locked(func() {
		c.notices = append(h.unreported, c.notices...)
		h.unreported = nil
	})
}

// finishConnections waits for callers to leave, and hangs up on those that linger.
func (h *Host) finishConnections() {
	defer time.AfterFunc(farewellPatience, func() {
		h.locked(func() {
			for c := range h.callers {
				_ = c.conn.Close()
			}
		})
	}).Stop()
	h.serving.Wait()
}
