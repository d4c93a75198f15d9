package chat

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"berth/agents"
	"berth/shell"
)

// stopGrace is how long a program has between being asked to end and being killed.
const stopGrace = 2 * time.Second

// Options describe a conversation to start.
type Options struct {
	// Command is what agents.Catalog.Prepare made for Session.
	Command shell.Command
	Session agents.Session
	// Title names the CLI to the person.
	Title   string
	Resumed bool
	// Project is the repository that the command's folder belongs to.
	Project string
	// Scratch is an owner-only folder that lasts as long as the CLI runs.
	Scratch string
	// Role, if set, replaces the CLI's system prompt and leaves it no tools but Berth's.
	Role  string
	Draft Message
	// Earlier are the person's commands from the run that this one replaces.
	Earlier []Ran
	// Changed is called when Summary has changed, and Background for each command that the agent
	// leaves running. Neither is called before Run, or with the conversation's lock.
	Changed    func()
	Background func(Job)
}

// dialect speaks to one CLI. Its methods are called with the conversation's lock.
type dialect interface {
	// prepare completes the command before it starts.
	prepare() error
	// greet leads to the conversation's becomeReady.
	greet()
	// hear takes a line of the CLI's output, and skips one that it does not understand.
	hear(line []byte)
	startTurn(input)
	interrupt()
}

// Conversation is one run of a CLI. It is safe for concurrent use.
type Conversation struct {
	Options
	process *shell.Piped
	output  *io.PipeReader
	toCLI   *spool
	// complaints is the end of the CLI's standard error.
	complaints tail

	mu sync.Mutex
	log
	dialect       dialect
	id, name      string
	model         string
	slashCommands []string
	draft         Message
	queue         []queued
	requests      []pending
	lastID        int
	// outcome is the state between turns.
	outcome                     agents.State
	ready, inTurn, interrupting bool
	// explained is set once the person knows why the CLI is ending.
	explained, ended bool
	newJobs          []Job
	commands         map[int]*command
	// messages counts those of the conversation so far, and ran has the person's commands among them.
	messages int
	ran      []Ran
}

func newConversation(options Options) *Conversation {
	c := &Conversation{
		Options: options, toCLI: newSpool(), log: log{open: map[string]*entry{}, mirror: newSpool()},
		id: options.Session.Conversation, model: options.Session.Model, draft: options.Draft, outcome: agents.Idle, commands: map[int]*command{},
	}
	if c.dialect = newClaude(c); options.Session.Agent == agents.Codex {
		c.dialect = newCodex(c)
	}
	return c
}

// Start starts the CLI. Run must follow.
func Start(options Options) (_ *Conversation, err error) {
	c := newConversation(options)
	if err = c.dialect.prepare(); err != nil {
		return nil, err
	}
	var lines *io.PipeWriter
	c.output, lines = io.Pipe()
	if c.process, err = shell.StartPiped(c.Command, lines, &c.complaints); err != nil {
		return nil, err
	}
	go io.Copy(c.process.Input, c.toCLI) //nolint:errcheck // Run tells of a CLI that has gone.
	go func() {
		c.process.Wait()
		lines.Close()
	}()
	return c, nil
}

// Run sends the first prompt, if there is one, and follows the CLI until it exits.
func (c *Conversation) Run(prompt string) {
	c.change(func() {
		if strings.TrimSpace(prompt) != "" {
			c.queue = slices.Insert(c.queue, 0, c.newQueued(Message{Text: prompt}))
			c.statusChanged()
		}
		c.dialect.greet()
	})
	lines := bufio.NewScanner(c.output)
	for lines.Buffer(nil, math.MaxInt32); lines.Scan(); {
		c.change(func() { c.dialect.hear(lines.Bytes()) })
	}
	c.output.Close()
	status := c.process.Wait()
	c.change(func() { c.end(status) })
	c.process.Terminate(stopGrace)
}

// change does work under the lock, and then tells the owner what it must know.
func (c *Conversation) change(work func()) {
	c.mu.Lock()
	before := c.summary()
	work()
	changed, jobs := c.summary() != before, c.newJobs
	c.newJobs = nil
	c.mu.Unlock()
	if changed {
		c.Changed()
	}
	for _, job := range jobs {
		c.Background(job)
	}
}

func (c *Conversation) end(status int) {
	c.stopAll(func(_ string, e *entry) bool { return e.Kind == Shell })
	if c.takeBack(); len(c.queue) > 0 {
		c.note(Problem, "%d messages from other agents were not delivered.", len(c.queue))
	}
	if !c.explained {
		c.note(Problem, "%s exited with status %d. Resume it to go on.%s", c.Title, status, strings.TrimRight("\n\n"+c.complaints.String(), "\n"))
	}
	if c.inTurn || !c.ready {
		c.outcome = agents.Failed
	}
	c.ended, c.inTurn, c.queue, c.requests = true, false, nil, nil
	c.statusChanged()
	c.toCLI.close()
	c.mirror.close()
}

// giveUp ends a CLI that is of no use until the person has done something.
func (c *Conversation) giveUp(format string, values ...any) {
	if !c.explained {
		c.note(Problem, format, values...)
	}
	if c.explained, c.ready = true, false; c.process != nil {
		go c.process.Terminate(stopGrace)
	}
}

func (c *Conversation) notLoggedIn(command, detail string) {
	remedy := fmt.Sprintf("Run `%s` in a terminal", command)
	if c.Session.Account != "" && c.Session.Agent == agents.Claude {
		remedy = "Add its account again in Settings with a new token"
	} else if c.Session.Account != "" {
		remedy = "Open a terminal tab of " + c.Title + " with this account and log in there"
	}
	c.giveUp("%s is not logged in. %s, then resume this chat.%s", c.Title, remedy, strings.TrimRight("\n\n"+detail, "\n"))
}

// tell sends the CLI a line of JSON.
func tell[T any](c *Conversation, message T) {
	line, _ := json.Marshal(message) // Its raw parts have been parsed before.
	c.toCLI.put(string(line) + "\n")
}

// decode fills in what fits a T, as the CLIs give one name to things of different types.
func decode[T any](data []byte) (decoded T) {
	_ = json.Unmarshal(data, &decoded)
	return decoded
}

func raw[T any](value T) json.RawMessage {
	data, _ := json.Marshal(value)
	return data
}

// Summary is what a conversation's tab shows of it.
type Summary struct {
	agents.Status
	// ID is the CLI's for the conversation, and Name the start of its first prompt. Either may be empty.
	ID, Name string
}

// Summary returns the conversation's state now.
func (c *Conversation) Summary() Summary {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.summary()
}

func (c *Conversation) summary() Summary {
	s := Summary{Status: agents.Status{State: c.outcome}, ID: c.id, Name: c.name}
	if len(c.requests) > 0 {
		s.State, s.Question = agents.Blocked, c.requests[0].question
	} else if c.working() {
		s.State = agents.Working
	}
	return s
}

func (c *Conversation) working() bool { return c.inTurn || len(c.queue) > 0 }

func (c *Conversation) status() Status {
	s := Status{Working: c.working(), Ended: c.ended, Model: c.model, Commands: c.slashCommands}
	for _, r := range c.requests {
		s.Requests = append(s.Requests, r.Request)
	}
	for _, q := range c.queue {
		s.Queue = append(s.Queue, q.Queued)
	}
	return s
}

func (c *Conversation) setModel(model string) {
	c.model = cmp.Or(plain(model), c.model)
	c.statusChanged()
}

// Text is the conversation as plain text for a terminal. It ends when the CLI does, and must be read.
func (c *Conversation) Text() io.Reader { return c.mirror }

// PID returns the id of the CLI's process.
func (c *Conversation) PID() int { return c.process.PID() }

// Wait returns the CLI's exit status.
func (c *Conversation) Wait() int { return c.process.Wait() }

// Terminate ends the CLI and the person's commands, and returns once they are gone.
func (c *Conversation) Terminate(grace time.Duration) {
	var ending sync.WaitGroup
	c.mu.Lock()
	c.explained = true
	for _, started := range c.commands {
		ending.Go(func() { started.process.Terminate(grace) })
	}
	c.mu.Unlock()
	c.process.Terminate(grace)
	ending.Wait()
}

// AtRisk names what Terminate would cut short.
func (c *Conversation) AtRisk() (risks []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.ended {
		risks = append(risks, c.Session.Agent)
	}
	for index := range c.commands {
		if e := c.entries[index]; e.Progress == Running {
			risks = append(risks, cmp.Or(Headline(e.Subject), "a command"))
		}
	}
	return risks
}

var errEnded = errors.New("the agent has exited; resume it first")

// tail keeps the end of what is written to it. It is read once the writer is done.
type tail struct{ kept []byte }

func (t *tail) Write(piece []byte) (int, error) {
	const limit = 2 << 10
	t.kept = lastLines(append(t.kept, piece...), limit)
	return len(piece), nil
}

func (t *tail) String() string { return plain(string(t.kept)) }
