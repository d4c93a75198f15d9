package remote

import (
	"context"
	"errors"
	"sync"
	"time"

	"berth/protocol"
)

const (
	firstRetry, slowestRetry = 250 * time.Millisecond, 10 * time.Second
	// updateRate is the bytes a second that a host's updates may take on the link, and updateBurst
	// how much of that a quiet link saves up.
	updateRate  = 750_000
	updateBurst = 100 * time.Millisecond
)

// connectLocked starts a machine's link anew. expected is set when the person has just asked for it.
func (r *Router) connectLocked(m *machine, first Opening, expected bool) {
	r.hangUpLocked(m)
	var ctx context.Context
	ctx, m.hangUp = context.WithCancel(context.Background())
	m.State, m.Problem, m.Fix, first.Host = protocol.LinkConnecting, "", "", m.Host
	go r.keepLinked(ctx, m, first, expected)
}

func (r *Router) hangUpLocked(m *machine) {
	m.hangUp()
	m.State, m.client, m.session, m.Question = protocol.LinkStopped, nil, nil, nil
}

// stopLocked leaves a host listed, with none of its workspaces.
func (r *Router) stopLocked(m *machine, problem string) {
	r.hangUpLocked(m)
	m.take(protocol.Snapshot{})
	m.Problem = problem
	r.publishLocked(&protocol.Update{})
}

// during changes a machine, unless its link has been hung up.
func (r *Router) during(ctx context.Context, changeLocked func()) {
	r.locked(func() {
		if ctx.Err() == nil {
			changeLocked()
		}
	})
}

func (r *Router) keepLinked(ctx context.Context, m *machine, next Opening, expected bool) {
	for pause := firstRetry; ctx.Err() == nil; pause = min(2*pause, slowestRetry) {
		var err error
		if wasExpected := expected; next.Conn == nil {
			next.Conn, err = Dial(ctx, next.RemoteRequest, func(question *protocol.Question) {
				r.during(ctx, func() {
					if m.Question = question; question != nil {
						question.Expected = wasExpected
					}
					r.publishLocked(&protocol.Update{})
				})
			})
		}
		if began := time.Now(); err == nil {
			if err = r.serve(ctx, m, next.Conn); time.Since(began) > slowestRetry {
				pause = firstRetry
			}
			next.Dir = ""
		}
		next.Conn, expected = nil, false
		r.during(ctx, func() {
			if failure, hopeless := errors.AsType[lasting](err); hopeless || !m.known {
				m.Fix = failure.fix
				r.stopLocked(m, err.Error())
				return
			}
			m.State, m.Problem, m.client, m.session = protocol.LinkLost, err.Error(), nil, nil
			r.publishLocked(&protocol.Update{})
		})
		select {
		case <-ctx.Done():
		case <-time.After(pause):
		}
	}
}

// serve attaches to a host as a window, and returns why the connection ended.
func (r *Router) serve(ctx context.Context, m *machine, conn *Conn) error {
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	s := &session{conn: conn, drawn: make(chan struct{}, 1)}
	s.drawn <- struct{}{}
	take := func(update *protocol.Update) {
		// A host that sends without being asked is read no faster than the window draws.
		select {
		case <-s.drawn:
		case <-conn.stopped.Done():
			return
		}
		s.charge()
		vetPictures(update.Frames)
		r.during(ctx, func() {
			if m.session == s {
				r.takeRemoteLocked(m, update)
			}
		})
	}
	var attached func() (protocol.Attached, error)
	r.during(ctx, func() {
		s.client = protocol.NewClient(conn, protocol.Listener{Update: take, Notice: func(notice string) { take(&protocol.Update{Notices: []string{notice}}) }})
		m.client, m.session, m.away, m.Home = s.client, s, false, conn.Home
		attached = protocol.Attach.Start(s.client, protocol.AttachArgs{OverSSH: true, Dir: conn.Dir, Appearance: r.appearance})
		if in, tab := m.snapshot.InView(m.view.ID); tab != nil && conn.Dir == "" {
			// Either may have closed meanwhile, which is not worth a notice.
			protocol.Focus.Start(s.client, protocol.Target(protocol.OwnID(tab.ID)))
			if keyed := in.Tab(m.view.Keyed); keyed != nil && keyed != tab {
				protocol.Focus.Start(s.client, protocol.Target(protocol.OwnID(keyed.Focused)))
			}
		}
		if m.away = m != r.wanted; m.away {
			protocol.SetAway.Post(s.client, true)
		}
		protocol.SetFocused.Post(s.client, r.focused)
	})
	if attached == nil {
		return ctx.Err()
	}
	if _, err := attached(); err != nil && !errors.Is(err, protocol.ErrDisconnected) {
		return lastingf("%s", saidBy(m.Host, err.Error()))
	}
	<-s.client.Ended()
	return context.Cause(conn.stopped)
}

// session is one connection to a host. It asks for updates only as fast as updateRate allows, and
// the host skips the screens in between.
type session struct {
	conn   *Conn
	client *protocol.Client
	// drawn has a token once the window has drawn the last update.
	drawn chan struct{}
	// The router's lock guards these two.
	alerted time.Time
	input

	mu sync.Mutex
	// paid is when the updates so far will have been paid for.
	paid          time.Time
	owed, waiting bool
}

func (s *session) charge() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if earliest := time.Now().Add(-updateBurst); s.paid.Before(earliest) {
		s.paid = earliest
	}
	s.paid, s.owed = s.paid.Add(time.Duration(s.conn.received.Swap(0))*time.Second/updateRate), true
}

// send keeps a long reply, such as a diff or a page's script, from being charged to the terminals.
func (s *session) send(out protocol.Outgoing) error {
	if done := out.Done; done != nil {
		out.Done = func(err error) {
			s.conn.received.Store(0)
			done(err)
		}
	}
	return s.client.Send(out)
}

// askForUpdate passes over a host that has been asked already, unless it is eager: a key's echo
// should not wait for an update that is on its way.
func (s *session) askForUpdate(eager bool) {
	select {
	case s.drawn <- struct{}{}:
	default:
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.waiting || (!s.owed && !eager) {
		return
	}
	if debt := time.Until(s.paid); debt > 0 {
		s.waiting = true
		time.AfterFunc(debt, func() {
			s.mu.Lock()
			s.waiting = false
			s.mu.Unlock()
			s.askForUpdate(true)
		})
		return
	}
	s.owed = false
	protocol.NextUpdate.Post(s.client, protocol.None{})
}
