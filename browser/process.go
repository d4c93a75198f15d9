package browser

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

const (
	// startPatience is how long a program may take to show that it is a browser.
	startPatience = 30 * time.Second
	// quitPatience is how long a browser may take to store its cookies and leave.
	quitPatience = 3 * time.Second
)

// process is one run of the browser. It speaks over chromedp's pipe but keeps its own sessions:
// chromedp's mirror each page's DOM, wait for every reply, and cannot hold a new pop-up or frame
// until it is set up. Replies and events are handled in order, under the Browser's lock.
type process struct {
	*Browser
	command *exec.Cmd
	// scale is that of the screen on which the first page was shown.
	scale  float64
	pipe   *chromedp.PipeConn
	queued chan struct{}
	ended  chan struct{}

	outbox   []*cdproto.Message
	lastID   int64
	waiting  map[int64]awaited
	root     *session
	sessions map[target.SessionID]*session
	// expecting holds the takers of the blank windows that have been asked for.
	expecting []expected
	// contexts holds, for each proxy, the cookies and storage of the pages behind it.
	contexts  map[string]cdp.BrowserContextID
	userAgent string
	clipboard clipboard
	downloads map[string]download
}

type awaited struct {
	by   *session
	done func(*cdproto.Message)
}

// session is the line to the browser, to one of its windows, or to a frame from another site.
type session struct {
	process *process
	id      target.SessionID
	target  target.ID
	// tab is nil for the browser and the clipboard.
	tab *tab
}

func (b *Browser) startLocked(scale float64) (*process, error) {
	setting, env := b.options.Program()
	program, err := Find(setting, env)
	if err != nil {
		return nil, err
	}
	if err := prepareProfile(b.options); err != nil {
		return nil, err
	}
	log, err := os.Create(b.logFile())
	if err != nil {
		return nil, err
	}
	defer log.Close()
	itReads, weWrite, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer itReads.Close()
	weRead, itWrites, err := os.Pipe()
	if err != nil {
		weWrite.Close()
		return nil, err
	}
	defer itWrites.Close()

	p := &process{
		Browser: b, command: exec.Command(program, flags(b.options.Profile, scale, os.Geteuid() == 0)...), pipe: chromedp.NewPipeConn(weRead, weWrite),
		scale: scale, queued: make(chan struct{}, 1), ended: make(chan struct{}),
		waiting: map[int64]awaited{}, contexts: map[string]cdp.BrowserContextID{}, downloads: map[string]download{},
	}
	p.root = &session{process: p}
	p.sessions = map[target.SessionID]*session{"": p.root}
	p.command.Env, p.command.Dir, p.command.Stderr = env, b.options.Profile, log
	handOver(p.command, itReads, itWrites)
	if err := p.command.Start(); err != nil {
		p.pipe.Close()
		return nil, err
	}
	go p.transmit()
	go p.receive()

	silence := time.AfterFunc(startPatience, func() { p.pipe.Close() })
	call(p.root, browser.GetVersion, cdp.Empty{}, func(version browser.GetVersionResult) {
		silence.Stop()
		p.userAgent = strings.Replace(version.UserAgent, "HeadlessChrome", "Chrome", 1)
	})
	p.takeDownloads("")
	p.root.holdNew(target.Filter{{Type: "page"}})
	return p, nil
}

func (b *Browser) logFile() string { return filepath.Join(b.options.Profile, "berth.log") }

// transmit writes on its own goroutine, so that a frozen browser blocks nobody.
func (p *process) transmit() {
	for {
		select {
		case <-p.ended:
			return
		case <-p.queued:
		}
		var messages []*cdproto.Message
		p.locked(func() { messages, p.outbox = p.outbox, nil })
		for _, message := range messages {
			_ = p.pipe.Write(context.Background(), message) // receive sees a broken pipe too.
		}
	}
}

func (p *process) receive() {
	for {
		var message cdproto.Message
		if p.pipe.Read(context.Background(), &message) != nil {
			break
		}
		p.locked(func() {
			if waiter, found := p.waiting[message.ID]; found {
				delete(p.waiting, message.ID)
				waiter.done(&message)
			} else if s, handle := p.sessions[message.SessionID], p.events[string(message.Method)]; s != nil && handle != nil {
				handle(s, message.Params)
			}
		})
	}
	p.pipe.Close()
	impatience := time.AfterFunc(quitPatience, func() { kill(p.command.Process) })
	_ = p.command.Wait() // ProcessState says how it ended.
	impatience.Stop()
	kill(p.command.Process) // Its helpers, if it crashed.
	close(p.ended)
	p.locked(func() {
		p.endedLocked(p, fmt.Sprintf("%s ended (%v). See %s.", p.command.Path, p.command.ProcessState, p.logFile()))
	})
}

// quit returns once the browser has gone.
func (p *process) quit() {
	p.locked(func() { send(p.root, browser.Close, cdp.Empty{}) })
	select {
	case <-p.ended:
	case <-time.After(quitPatience):
		kill(p.command.Process)
		p.pipe.Close()
		<-p.ended
	}
}

// try sends a command. Unless its session ends first, done gets the outcome.
func try[Params, Result any](s *session, command cdp.Command[Params, Result], params Params, done func(Result, error)) {
	p := s.process
	encoded, err := jsonv2.Marshal(params, chromedp.DefaultMarshalOptions)
	if err != nil || p.sessions[s.id] != s {
		return
	}
	p.lastID++
	p.outbox = append(p.outbox, &cdproto.Message{ID: p.lastID, SessionID: s.id, Method: cdproto.MethodType(command.Method), Params: encoded})
	if done != nil {
		p.waiting[p.lastID] = awaited{s, func(reply *cdproto.Message) {
			var result Result
			if reply.Error != nil {
				done(result, reply.Error)
				return
			}
			err := jsonv2.Unmarshal(reply.Result, &result, chromedp.DefaultUnmarshalOptions)
			done(result, err)
		}}
	}
	select {
	case p.queued <- struct{}{}:
	default:
	}
}

// call is try for a command that fails only when its page has moved on, leaving nothing to do.
func call[Params, Result any](s *session, command cdp.Command[Params, Result], params Params, done func(Result)) {
	try(s, command, params, func(result Result, err error) {
		if err == nil {
			done(result)
		}
	})
}

func send[Params, Result any](s *session, command cdp.Command[Params, Result], params Params) {
	try(s, command, params, nil)
}
