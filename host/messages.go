package host

import (
	"errors"
	"fmt"
	"time"

	"berth/agents"
	"berth/protocol"
	"berth/term"
)

const (
	maxWaitingMessages = 200
	// heldRetry is how often a held message is tried again.
	heldRetry = 250 * time.Millisecond
	// turnPatience is how long after a delivery an agent's old "done" does not end a wait.
	turnPatience = 5 * time.Second
)

// envelope is a message in an agent's inbox. One goroutine delivers an inbox, in order.
type envelope struct {
	*agents.Message
	from *caller
	// outcome gets the first news: nil, an agents.NotNow or a failure. After that told is set.
	outcome chan error
	told    bool
	held    agents.NotNow
}

func (e *envelope) tellLocked(outcome error) {
	if !e.told {
		e.told = true
		e.outcome <- outcome
	}
}

func (at place) takesMessagesLocked() error {
	if at.namesTab && at.pane.id != at.tab.Main {
		return errors.New("that tab's own pane has closed; clave_list has the ids of its others")
	}
	return at.pane.takesMessagesLocked()
}

func (p *livePane) takesMessagesLocked() error {
	switch a := p.agent; {
	case p.dormant:
		return errors.New("that agent has not been resumed since Berth started; the person can open its tab")
	case a == nil && p.content != nil:
		return fmt.Errorf("that is a %s, and no agent", p.program)
	case a == nil && p.Info().ExitCode == nil:
		return errors.New("that is a plain terminal, and nothing is ever typed into one")
	case a == nil || !a.running():
		return errors.New("that tab's program has exited")
	case !a.TakesMessages:
		return fmt.Errorf("%s takes no messages", a.Title)
	}
	return nil
}

func (h *Host) message(c *caller, args protocol.MessageArgs) (sent protocol.Messaged, _ error) {
	c.addressesAgents = true
	var at place
	var e *envelope
	err := h.look(func() (err error) {
		if at, err = h.findLocked(c, args.Target); err != nil {
			return err
		}
		if sent.Checkpoint = at.pane.id == c.parent(); sent.Checkpoint {
			return nil
		}
		if err = at.takesMessagesLocked(); err == nil {
			e, err = h.postLocked(c, at.pane, args.Text)
		}
		return err
	})
	if err == nil && e != nil {
		err = <-e.outcome
	}
	if held, isHeld := errors.AsType[agents.NotNow](err); isHeld {
		sent.Held, err = string(held), nil
	}
	if err == nil {
		h.locked(func() { sent.SessionInfo = h.sessionInfoLocked(at) })
	}
	return sent, err
}

func (h *Host) postLocked(c *caller, to *livePane, text string) (*envelope, error) {
	if err := to.takesMessagesLocked(); err != nil {
		return nil, err
	}
	a := to.agent
	if len(a.inbox) >= maxWaitingMessages {
		return nil, fmt.Errorf("%d messages already wait for that agent", maxWaitingMessages)
	}
	message, err := h.composeLocked(c, text)
	if err != nil {
		return nil, err
	}
	e := &envelope{Message: message, from: c, outcome: make(chan error, 1)}
	if a.inbox = append(a.inbox, e); len(a.inbox) == 1 {
		go h.deliver(to, a)
	} else if held := a.inbox[0].held; held != "" {
		e.tellLocked(held)
	}
	return e, nil
}

func (h *Host) composeLocked(c *caller, text string) (*agents.Message, error) {
	text = h.masker.Mask(text)
	switch own, open := h.placeOfLocked(c.parent()); {
	case open:
		return agents.NewMessage(agents.Sender{ID: string(sessionID(own)), Name: h.masker.Mask(h.tabNameLocked(own.tab))}, text)
	case c.window != nil:
		return agents.NewNote("About these changes:", text)
	case c.connection == nil:
		return agents.NewNote("[Message from Berth]", text)
	}
	return agents.NewMessage(agents.Sender{}, text)
}

func (h *Host) deliver(p *livePane, a *liveAgent) {
	var e *envelope
	h.locked(func() { e = a.inbox[0] })
	for e != nil {
		var err error
		if e.from.assistant { // The grant may have been revoked while the message was held.
			err = h.needs(codingAgents)
		}
		if err == nil {
			a.typing.Lock()
			err = p.lineTo(a).deliver(e.Message)
			a.typing.Unlock()
		}
		held, isHeld := errors.AsType[agents.NotNow](err)
		h.locked(func() {
			if isHeld && a.running() {
				e.held = held
				for _, waiting := range a.inbox {
					waiting.tellLocked(held)
				}
				return
			} else if isHeld {
				err = errors.New("the agent exited first")
			}
			if err == nil && protocol.PaneState(a.status.State) != protocol.StateWorking {
				a.turnDue = time.Now().Add(turnPatience)
				time.AfterFunc(turnPatience, func() { h.locked(h.announceStatesLocked) })
			} else if err != nil && e.told {
				h.reportLostLocked(e, p, err)
			}
			e.tellLocked(err)
			if a.inbox, e = a.inbox[1:], nil; len(a.inbox) > 0 {
				e = a.inbox[0]
			}
			h.announceStatesLocked()
		})
		if isHeld {
			time.Sleep(heldRetry)
		}
	}
}

// reportLostLocked tells a sender, who last heard that its message was held, that it never arrived.
func (h *Host) reportLostLocked(e *envelope, to *livePane, cause error) {
	news := fmt.Sprintf("A message that was held for %q was not delivered: %v.", h.paneNameLocked(to), cause)
	h.logLocked(e.from, "Send this message:\n"+e.Text(), errors.New(news))
	if sender := h.panes[e.from.parent()]; sender == nil {
		h.reportLocked(news)
	} else if _, err := h.postLocked(&caller{}, sender, news); err != nil {
		h.reportLocked(news)
	}
}

// interruptGap keeps a second call from pressing the key twice, which means something else to agents.
const interruptGap = 2 * time.Second

func (h *Host) interrupt(c *caller, target protocol.Target) (result protocol.Interrupted, _ error) {
	c.addressesAgents = true
	at, err := h.find(c, target)
	if err != nil {
		return result, err
	}
	at.pane.observe()
	var a *liveAgent
	err = h.look(func() error {
		if a = at.pane.agent; a == nil || !a.running() || a.Interrupt == (term.Key{}) {
			return errors.New("no agent that can be interrupted runs there")
		}
		result.SessionInfo = h.sessionInfoLocked(at)
		if result.Pressed = result.Pane.State == protocol.StateWorking && time.Since(at.pane.interruptedAt) > interruptGap; result.Pressed {
			at.pane.interruptedAt = time.Now()
		}
		return nil
	})
	if err != nil || !result.Pressed {
		return result, err
	}
	a.typing.Lock()
	defer a.typing.Unlock()
	return result, at.pane.lineTo(a).interrupt(c.ctx)
}
