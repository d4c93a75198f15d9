package host

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"berth/agents"
	"berth/agents/herdr"
	kept "berth/agents/hosting"
	"berth/protocol"
)

const (
	herdrPrefix = "herdr:"
	// herdrPatience is how long a message waits for an agent in Herdr, which has no inbox.
	herdrPatience = 2 * time.Second
)

// herdrAgent is an agent that the person started in Herdr. Its target names one process in one run
// of Herdr, so a consent ends with either.
type herdrAgent struct {
	herdr.Agent
	// typing is held while Berth types into the agent.
	typing sync.Mutex

	// The host's lock guards these.
	consented     bool
	interruptedAt time.Time
	// state is empty until the assistant has messaged it, and turnDue is as for a liveAgent.
	state   protocol.PaneState
	turnDue time.Time
}

func isInHerdr(target protocol.Target) bool { return strings.HasPrefix(string(target), herdrPrefix) }

func surveyedInHerdr(a herdr.Agent) protocol.SurveyedPane {
	return protocol.SurveyedPane{
		ID: protocol.Target(herdrPrefix + a.ID), Name: a.Name() + " (in Herdr)", Dir: a.Dir, Running: cmp.Or(a.Description.Title, a.Agent),
		State: cmp.Or(protocol.PaneState(a.State()), stateUnknown), StartedBy: protocol.StartedByPerson,
	}
}

// surveyHerdr lists none where there is no Herdr. Those that Berth hosts there are tabs.
func (h *Host) surveyHerdr(c *caller) (surveyed []protocol.SurveyedPane) {
	client, err := herdr.Find(h.profileEnv(c, firstDir(), c.env))
	if err != nil {
		return nil
	}
	found, err := client.Agents(c.ctx, h.catalog())
	if err != nil {
		return nil
	}
	h.locked(func() {
		known := h.hosting.inHerdr
		h.hosting.inHerdr = map[protocol.Target]*herdrAgent{}
		for _, a := range found {
			if !kept.IsKeeper(a.Args) {
				entry := surveyedInHerdr(a)
				h.hosting.inHerdr[entry.ID] = cmp.Or(known[entry.ID], &herdrAgent{Agent: a})
				surveyed = append(surveyed, entry)
			}
		}
	})
	return surveyed
}

var errNotInHerdr = errors.New("that agent is no longer in Herdr; use an id from list_sessions")

// mayUseInHerdrLocked rules on reading an agent, or on what takes the person's consent.
func (h *Host) mayUseInHerdrLocked(target protocol.Target, verb, detail string, controls bool) (ruling, error) {
	a := h.hosting.inHerdr[target]
	if a == nil {
		return ruling{}, errNotInHerdr
	}
	who := fmt.Sprintf("%s in the Herdr pane %q (%s)", cmp.Or(a.Description.Title, a.Agent.Agent), a.Name(), a.Dir)
	action := verb + " " + who + detail
	if controls && !a.consented {
		return askConsent(who, action), nil
	}
	return ruling{action: action}, nil
}

// findInHerdr also returns the agent as it is now.
func (h *Host) findInHerdr(c *caller, target protocol.Target) (a *herdrAgent, now herdr.Agent, err error) {
	if h.locked(func() { a = h.hosting.inHerdr[target] }); a == nil {
		return nil, now, errNotInHerdr
	}
	if now, err = a.Now(c.ctx); err == nil {
		h.locked(func() { a.consented = a.consented || c.approved })
	}
	return a, now, err
}

func (h *Host) inspectInHerdr(c *caller, args protocol.ReadArgs) (protocol.Inspected, error) {
	_, now, err := h.findInHerdr(c, args.Target)
	if err != nil {
		return protocol.Inspected{}, err
	}
	var screenOnly bool
	lines := h.linesFor(c, args.Lines, func(n int) []string {
		var text string
		text, screenOnly, err = now.Read(c.ctx, n)
		return strings.Split(strings.TrimRight(text, "\n"), "\n")
	})
	screenOnly = screenOnly && len(lines) < args.Lines // Masking asks for more than the caller did.
	return protocol.Inspected{SurveyedPane: surveyedInHerdr(now), Text: strings.Join(lines, "\n"), ScreenOnly: screenOnly}, err
}

func (h *Host) instructInHerdr(c *caller, args protocol.InstructArgs) (result protocol.Instructed, _ error) {
	a, now, err := h.findInHerdr(c, args.Target)
	if err != nil {
		return result, err
	}
	message, err := agents.NewNote("[Message from the person's assistant in Berth]", args.Text)
	if err != nil {
		return result, err
	}
	if state := now.State(); state == agents.Working || state == agents.Unknown {
		result.MidTurn = now.Description.MidTurn(false)
	}
	a.typing.Lock()
	defer a.typing.Unlock()
	return result, now.Use(c.ctx, func(terminal agents.Terminal) error {
		for deadline := time.Now().Add(herdrPatience); ; time.Sleep(heldRetry) {
			err := agents.Deliver(c.ctx, terminal, message)
			if err == nil {
				h.locked(func() { h.followInHerdrLocked(args.Target, a) })
			}
			if held, isHeld := errors.AsType[agents.NotNow](err); !isHeld {
				return err
			} else if time.Now().After(deadline) {
				return fmt.Errorf("the message was not sent, and is not kept: %s", string(held))
			}
		}
	})
}

func (h *Host) interruptInHerdr(c *caller, target protocol.Target) (pressed bool, _ error) {
	a, now, err := h.findInHerdr(c, target)
	if err != nil {
		return false, err
	}
	h.locked(func() {
		if pressed = now.State() == agents.Working && time.Since(a.interruptedAt) > interruptGap; pressed {
			a.interruptedAt = time.Now()
		}
	})
	if !pressed {
		return false, nil
	}
	a.typing.Lock()
	defer a.typing.Unlock()
	return true, now.Use(c.ctx, func(terminal agents.Terminal) error { return agents.Interrupt(c.ctx, terminal) })
}
