// Package link carries a window's updates from the host to the UI thread, at the pace it draws.
package link

import (
	"log"
	"runtime/debug"
	"sync"
	"time"

	"fyne.io/fyne/v2"

	"berth/config"
	"berth/protocol"
	"berth/remote"
	"berth/term"
	"berth/ui/native"
)

const (
	// echoPatience is how long a key handler waits for the key's echo, to paint both as one frame.
	echoPatience = 2 * time.Millisecond
	// keyWake is how long after a key a flood is drawn at full pace, so that its end shows at once.
	keyWake  = 150 * time.Millisecond
	lateEcho = 50 * time.Millisecond
)

// Link is a window's connection to the host, and through Router to remote ones. Its methods are for the UI thread.
type Link struct {
	*protocol.Client
	Router *remote.Router
	local  *protocol.Client
	apply  func(*protocol.Update)
	pace   pacer
	// pressed is when a key last went to the host, and asked when its handler gave up waiting.
	pressed, asked time.Time
	// arrived wakes the dispatcher, and echoed a key handler.
	arrived, echoed chan struct{}

	mu    sync.Mutex
	inbox []*protocol.Update
}

// Connect reaches the host, starting it if need be. Updates wait until Deliver is called.
func Connect(paths config.Paths) (*Link, error) {
	l := &Link{arrived: make(chan struct{}, 1), echoed: make(chan struct{}, 1)}
	l.Router = remote.NewRouter(l.receive)
	var err error
	if l.local, err = protocol.Connect(paths, protocol.ThisProcess(), l.Router.Listener()); err == nil {
		l.Client = l.Router.Join(l.local)
	}
	return l, err
}

// Local returns a link for Try, Ask and Post whose commands never go to a remote host.
func (l *Link) Local() *Link {
	return &Link{Client: l.local, Router: l.Router, local: l.local, apply: l.apply}
}

func (l *Link) receive(update *protocol.Update) {
	l.mu.Lock()
	l.inbox = append(l.inbox, update)
	l.mu.Unlock()
	for _, waiter := range []chan struct{}{l.echoed, l.arrived} {
		select {
		case waiter <- struct{}{}:
		default:
		}
	}
}

// Deliver calls apply for every update from now on, and ended after the last, on the UI thread.
func (l *Link) Deliver(apply func(*protocol.Update), ended func()) {
	l.apply, l.asked = apply, time.Now() // The first prompt is painted as promptly as an echo.
	l.drain()
	l.askForUpdate()
	go func() {
		for {
			select {
			case <-l.arrived:
				native.Rouse()
				fyne.DoAndWait(l.catchUp)
			case <-l.Ended():
				native.Do(func() {
					l.drain()
					ended()
				})
				return
			}
		}
	}()
}

func (l *Link) drain() (applied bool) {
	l.mu.Lock()
	updates := l.inbox
	l.inbox = nil
	l.mu.Unlock()
	for _, update := range updates {
		l.guarded(func() { l.apply(update) })
	}
	if len(updates) > 0 {
		l.pace.after(updates[len(updates)-1].Flooding && time.Since(l.pressed) > keyWake, l.askForUpdate)
	}
	return len(updates) > 0
}

// guarded lets a fault over a remote workspace cost that link and not the window, which would
// come back only to connect and fail again.
func (l *Link) guarded(draw func()) {
	if host := l.Router.InView(); host != "" {
		defer func() {
			if fault := recover(); fault != nil {
				log.Printf("showing %s: %v\n%s", host, fault, debug.Stack())
				l.Router.Refuse(host)
			}
		}()
	}
	draw()
}

// catchUp paints at once when the update may be an echo that outlasted its key handler's wait.
func (l *Link) catchUp() {
	if l.drain() && time.Since(l.asked) < lateEcho {
		l.asked = time.Time{}
		native.Present()
	}
}

func (l *Link) askForUpdate() { protocol.NextUpdate.Post(l.Client, protocol.None{}) }

// Type sends a key to the focused pane and shows its echo in this same frame.
func (l *Link) Type(key term.Key) {
	if key.Action == term.KeyRelease {
		protocol.Key.Post(l.Client, key)
		return
	}
	l.Promptly(func() { protocol.Key.Post(l.Client, key) })
}

// Promptly runs send and applies the update that it causes, if that comes at once.
func (l *Link) Promptly(send func()) {
	select {
	case <-l.echoed:
	default:
	}
	l.pressed = time.Now()
	send()
	l.askForUpdate()
	select {
	case <-l.echoed:
		l.drain()
	case <-time.After(echoPatience):
		l.asked = time.Now()
	}
}

// AtFirstPause runs slow work on the UI thread once no key has been pressed for a while.
func (l *Link) AtFirstPause(work func()) {
	const pause = 2 * time.Second
	time.AfterFunc(pause, func() {
		native.Do(func() {
			if time.Since(l.pressed) < pause {
				l.AtFirstPause(work)
			} else {
				work()
			}
		})
	})
}

// Try runs a command off the UI thread and hands its outcome to done on it.
func Try[Args, Result any](l *Link, command protocol.Command[Args, Result], args Args, done func(Result, error)) {
	wait := command.Start(l.Client, args)
	go func() {
		result, err := wait()
		native.Do(func() { l.guarded(func() { done(result, err) }) })
	}()
}

// Ask is Try with a failure shown as a notice.
func Ask[Args, Result any](l *Link, command protocol.Command[Args, Result], args Args, done func(Result)) {
	Try(l, command, args, func(result Result, err error) {
		if err == nil {
			done(result)
		} else {
			l.apply(&protocol.Update{Notices: []string{err.Error()}})
		}
	})
}
