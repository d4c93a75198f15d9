package chat

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"berth/agents"
)

const (
	maxQueued = 200
	// MaxTextBytes is the longest message, and is about what a large model can take in at once.
	MaxTextBytes = 1 << 20
)

// input is a message as the CLI gets it.
type input struct {
	text   string
	images []image
}

type queued struct {
	Queued
	input
}

func (c *Conversation) newQueued(message Message) queued {
	c.lastID++
	return queued{Queued{ID: c.lastID, Message: message}, input{text: message.Text}}
}

// Send starts a turn with the person's message, or queues it for the end of this one. It clears the
// draft, as SetDraft would.
func (c *Conversation) Send(message Message, by *View) error {
	in, err := c.load(message)
	if err != nil {
		return err
	}
	c.change(func() {
		q := c.newQueued(message)
		q.input = in
		if err = c.enqueue(q); err == nil {
			c.setDraft(Message{}, by)
		}
	})
	return err
}

// Relay is Send for a message that starts with a header line, from another agent or from Berth.
func (c *Conversation) Relay(message *agents.Message) (err error) {
	c.change(func() {
		q := c.newQueued(Message{Text: message.Text()})
		q.From, q.Text = agents.SplitHeader(q.Text)
		err = c.enqueue(q)
	})
	return err
}

func (c *Conversation) enqueue(q queued) error {
	switch {
	case c.ended:
		return errEnded
	case len(c.queue) >= maxQueued:
		return fmt.Errorf("%d messages already wait for the agent", maxQueued)
	}
	c.queue = append(c.queue, q)
	c.advance()
	return nil
}

// advance starts the next turn, if it is time to.
func (c *Conversation) advance() {
	if c.statusChanged(); !c.ready || c.inTurn || len(c.queue) == 0 {
		return
	}
	next := c.queue[0]
	c.queue, c.inTurn = slices.Delete(c.queue, 0, 1), true
	c.show(next.From, next.Message)
	c.dialect.startTurn(next.input)
}

func (c *Conversation) show(from string, message Message) {
	c.recallCommands(c.messages)
	c.messages++
	item := Item{Kind: Relayed, Title: from, Text: message.Text, Attachments: message.Attachments}
	switch from {
	case "":
		if item.Kind = Prompt; c.name == "" && !strings.HasPrefix(item.Text, "/") {
			c.name = Headline(item.Text)
		}
	case agents.BerthName:
		item.Kind, item.Title = Event, ""
	}
	c.add(item)
}

// recall shows a message of an earlier run, from what the CLI was given.
func (c *Conversation) recall(text string, images int) {
	from, text := agents.SplitHeader(text)
	message := withoutFileList(text)
	for range images {
		message.Attachments = append(message.Attachments, Attachment{Name: "Image", Image: true})
	}
	if message.Text != "" || message.Attachments != nil {
		c.show(from, message)
	}
}

// Headline returns the first words of text, short enough to name a tab. It may be empty.
func Headline(text string) string { return firstWords(text, 48) }

// firstWords cuts no word, as part of one could be part of a secret, which no mask would know.
func firstWords(text string, mostRunes int) (line string) {
	for word := range strings.FieldsSeq(text) {
		longer := strings.TrimSpace(line + " " + plain(word))
		if utf8.RuneCountInString(longer) > mostRunes {
			return strings.TrimPrefix(line+"…", "…")
		}
		line = longer
	}
	return line
}

func (c *Conversation) becomeReady() {
	c.recallCommands(math.MaxInt)
	c.ready = !c.explained
	c.advance()
}

// noticeTurn is for a turn that the CLI may have begun by itself.
func (c *Conversation) noticeTurn() {
	if !c.inTurn {
		c.inTurn = true
		c.statusChanged()
	}
}

const (
	interruptedText = "Interrupted."
	compactedText   = "The conversation was summarised to make room."
	retryKey        = "\x00retry"
)

// noteRetry keeps one item up to date while the CLI tries to reach its model.
func (c *Conversation) noteRetry(text string) {
	if c.open[retryKey] == nil {
		c.begin(retryKey, Item{Kind: Event})
	}
	c.rewrite(retryKey, text)
}

// endTurn takes agents.Idle for a turn that was interrupted.
func (c *Conversation) endTurn(outcome agents.State) {
	if c.finish(retryKey, ""); outcome == agents.Idle {
		c.note(Event, interruptedText)
	}
	c.inTurn, c.interrupting, c.outcome = false, false, outcome
	c.advance()
}

// Interrupt stops the turn. With takeBack the person's queued messages return to the draft; any
// others start the next turn.
func (c *Conversation) Interrupt(takeBack bool) {
	c.change(func() {
		if takeBack {
			c.takeBack()
		}
		if c.inTurn {
			c.interrupting = true
			c.dialect.interrupt()
		}
	})
}

func (c *Conversation) takeBack() {
	if own := func(q queued) bool { return q.From == "" }; slices.ContainsFunc(c.queue, own) {
		c.setDraft(c.unsent(), nil)
		c.queue = slices.DeleteFunc(c.queue, own)
		c.statusChanged()
	}
}

// Unsent returns the person's queued messages and their draft, as one.
func (c *Conversation) Unsent() Message {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.unsent()
}

func (c *Conversation) unsent() (all Message) {
	var texts []string
	for _, q := range append(slices.Clone(c.queue), queued{Queued: Queued{Message: c.draft}}) {
		if q.From == "" {
			texts, all.Attachments = append(texts, q.Text), append(all.Attachments, q.Attachments...)
		}
	}
	all.Text = strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n\n")
	return all
}

// Withdraw takes a message out of the queue.
func (c *Conversation) Withdraw(id int) (message Message, err error) {
	c.change(func() {
		i := slices.IndexFunc(c.queue, func(q queued) bool { return q.ID == id })
		if i < 0 {
			err = errors.New("that message has already gone to the agent")
			return
		}
		message = c.queue[i].Message
		c.queue = slices.Delete(c.queue, i, i+1)
		c.statusChanged()
	})
	return message, err
}
