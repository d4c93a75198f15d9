package hosting

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"berth/shell"
)

const (
	// detachLag is how long after its client a closed pane's keeper may take to go.
	detachLag    = 300 * time.Millisecond
	statusHungUp = 129
)

// View shows a kept agent through its multiplexer's own client, and lasts as long as the agent.
// It is a pane.Stream.
type View struct {
	io.Reader
	output *io.PipeWriter
	keeper Keeper
	kept   Kept
	// stays is asked by Terminate whether to leave the agent running.
	stays     func() bool
	stop      context.CancelFunc
	terminate sync.Once
	again     chan struct{}
	ended     chan struct{}
	status    int

	mu sync.Mutex
	// client is nil while detached.
	client *shell.Process
	size   shell.Size
}

// Show attaches to a keeper's agent. It calls changed, on a goroutine of its own, when the agent has printed.
func Show(keeper Keeper, kept Kept, size shell.Size, changed func(), stays func() bool) *View {
	ctx, stop := context.WithCancel(context.Background())
	v := &View{keeper: keeper, kept: kept, stays: stays, stop: stop, size: size, again: make(chan struct{}), ended: make(chan struct{})}
	v.Reader, v.output = io.Pipe()
	go func() {
		defer stop()
		keeper.watch(ctx, changed)
	}()
	go func() {
		defer v.output.Close()
		defer close(v.ended)
		for v.attach(ctx) {
		}
		v.showEnd()
	}()
	return v
}

// attach runs the client, and reports whether the person wants it again after it has detached.
func (v *View) attach(ctx context.Context) (again bool) {
	place := v.kept.Run.Place
	command, err := multiplexers[place.Host].attach(ctx, place)
	if err == nil {
		err = v.relay(ctx, command)
	}
	select {
	case <-ctx.Done():
		return false
	case <-time.After(detachLag):
	}
	if err != nil {
		fmt.Fprintf(v.output, "\r\n%q", err)
	}
	fmt.Fprintf(v.output, "\x1b[!p\r\nThe agent runs on in %s. Press Enter to show it again.\r\n", place.Host)
	select {
	case <-ctx.Done():
		return false
	case <-v.again:
		return true
	}
}

func (v *View) relay(ctx context.Context, command shell.Command) (err error) {
	v.mu.Lock()
	v.client, err = shell.Start(command, v.size)
	client := v.client
	v.mu.Unlock()
	if err != nil {
		return err
	}
	end := func() { client.Terminate(time.Second) }
	defer context.AfterFunc(ctx, end)()
	_, _ = io.Copy(v.output, client) // The pane reads to the end.
	end()
	v.mu.Lock()
	defer v.mu.Unlock()
	v.client = nil
	return nil
}

// showEnd replaces the client's screen, which it may not have finished drawing, with the agent's last words.
func (v *View) showEnd() {
	v.status = statusHungUp
	if sight, _ := v.keeper.Look(false); sight.ExitCode != nil {
		last, _ := v.keeper.ask(request{Verb: verbLines})
		v.status = *sight.ExitCode
		fmt.Fprint(v.output, "\x1bc", strings.Join(last.Lines, "\r\n"))
	}
}

func (v *View) Write(typed []byte) (int, error) {
	v.mu.Lock()
	client := v.client
	v.mu.Unlock()
	if client != nil {
		return client.Write(typed)
	}
	if slices.Contains(typed, '\r') {
		select {
		case v.again <- struct{}{}:
		default:
		}
	}
	return len(typed), nil
}

// Resize sizes the client, by which the multiplexer sizes the pane.
func (v *View) Resize(size shell.Size) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.size = size; v.client == nil {
		return nil
	}
	return v.client.Resize(size)
}

// PID is the agent's.
func (v *View) PID() int { return v.kept.PID }

// Wait returns the agent's exit status.
func (v *View) Wait() int {
	<-v.ended
	return v.status
}

// Terminate ends the agent and its pane, unless the agent is running and is to stay.
func (v *View) Terminate(time.Duration) {
	v.terminate.Do(func() {
		v.stop()
		<-v.ended
		if now, _ := v.keeper.Describe(); now.PID == v.kept.PID && (!now.Running || !v.stays()) {
			v.keeper.End()
		}
	})
}
