package chat

import (
	"errors"
	"fmt"
	"strconv"

	"berth/shell"
)

const maxRunningCommands = 16

// command is one that the person ran. What it leaves running lasts until the chat closes.
type command struct {
	of        *Conversation
	key       string
	process   *shell.Piped
	cancelled bool
}

func (r *command) Write(output []byte) (int, error) {
	r.of.mu.Lock()
	defer r.of.mu.Unlock()
	r.of.write(r.key, string(output))
	return len(output), nil
}

// RunCommand shows a command line with the output of the program that runs it, and clears the draft.
// The agent is not told.
func (c *Conversation) RunCommand(line string, program shell.Command, by *View) (err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	running := 0
	for _, e := range c.open {
		if e.Kind == Shell {
			running++
		}
	}
	switch {
	case c.Role != "":
		return errors.New("this chat runs no commands; use a terminal")
	case c.explained && !c.ended:
		return errEnded
	case running >= maxRunningCommands:
		return fmt.Errorf("%d commands are still running here; cancel one first", running)
	}
	r := &command{of: c, key: "\x00command" + strconv.Itoa(len(c.entries))}
	if r.process, err = shell.StartPiped(program, r, r); err != nil {
		return err
	}
	r.process.Input.Close()
	e := c.begin(r.key, Item{Kind: Shell, Subject: line})
	c.commands[e.index], c.ran = r, append(c.ran, Ran{c.messages, e})
	c.setDraft(Message{}, by)
	go func() {
		status := r.process.Wait()
		c.mu.Lock()
		defer c.mu.Unlock()
		var outcome Progress
		if e.ExitCode = &status; r.cancelled {
			outcome = Stopped
		} else if status != 0 {
			outcome = Failed
		}
		c.finish(r.key, outcome)
	}()
	return nil
}

// Ran is one of the person's commands, which no CLI's transcript has, and how many messages came before it.
type Ran struct {
	after int
	*entry
}

// Commands returns the person's commands, for the run that replaces this one.
func (c *Conversation) Commands() (all []Ran) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, r := range c.ran {
		all = append(all, Ran{r.after, &entry{Item: *r.item()}})
	}
	return append(all, c.Earlier...)
}

// recallCommands shows the earlier commands that came after at most so many messages.
func (c *Conversation) recallCommands(messages int) {
	for ; len(c.Earlier) > 0 && c.Earlier[0].after <= messages; c.Earlier = c.Earlier[1:] {
		item := c.Earlier[0].Item
		if item.Progress == Running {
			item.Progress = Stopped
		}
		c.add(item)
		c.ran = append(c.ran, Ran{c.messages, c.entries[len(c.entries)-1]})
	}
}

// CancelCommand ends the command of the item at an index, with all that it started.
func (c *Conversation) CancelCommand(index int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if r := c.commands[index]; r != nil {
		r.cancelled = true
		go r.process.Terminate(stopGrace)
	}
}
