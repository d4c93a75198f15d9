package agents

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"berth/term"
)

// returnLimit is how long after an interrupt a prompt may take to come back into the box.
const returnLimit = 500 * time.Millisecond

// Interrupt presses a working agent's interrupt key, once, and again only if the agent asks for
// that. Claude Code and Grok put a prompt that they had not begun to answer back in their box;
// Interrupt clears that, or it would hold up every later message as a draft. It must not overlap with Deliver on the same terminal.
func Interrupt(ctx context.Context, terminal Terminal) error {
	before := see(terminal)
	switch {
	case !before.OwnsTerminal:
		return errNotInFront
	case before.Agent.Interrupt == term.Key{}:
		return fmt.Errorf("%s has no key that interrupts it", before.Agent.Title)
	case before.State != Working:
		return fmt.Errorf("%s is not working, so there is nothing to interrupt", before.Agent.Title)
	case before.Agent.Interrupt == cancelKey && before.box.text != "":
		return fmt.Errorf("%s has unsent text in its input box, which its interrupt key would erase", before.Agent.Title)
	}
	switch err := terminal.Key(before.Agent.Interrupt); {
	case err != nil:
		return err
	case before.Agent.confirmsInterrupt != "":
		return confirmInterrupt(ctx, terminal)
	case before.Agent.returnsPrompt && before.hasBox && before.box.text == "":
		return clearReturnedPrompt(ctx, terminal, before)
	}
	return nil
}

func confirmInterrupt(ctx context.Context, terminal Terminal) error {
	return poll(ctx, reactionLimit, func() (bool, error) {
		s := see(terminal)
		if !s.OwnsTerminal || s.State != Working {
			return true, nil
		} else if strings.Contains(s.screen.text(), s.Agent.confirmsInterrupt) {
			return true, terminal.Key(s.Agent.Interrupt)
		}
		return false, nil
	})
}

func clearReturnedPrompt(ctx context.Context, terminal Terminal, before sight) error {
	lastWorking := time.Now()
	err := poll(ctx, turnStartLimit+returnLimit, func() (bool, error) {
		s := see(terminal)
		switch {
		case !s.OwnsTerminal || !s.LastTyped.Equal(before.LastTyped):
			return true, nil
		case s.State == Working:
			lastWorking = time.Now()
		case s.State != Blocked && s.box.text != "":
			return true, terminal.Key(cancelKey)
		}
		return time.Since(lastWorking) > returnLimit, nil
	})
	if errors.Is(err, errNoReaction) {
		return nil // A queued message has begun the next turn.
	}
	return err
}
