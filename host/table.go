package host

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"berth/protocol"
)

// manner is something unusual in how a command is run.
type manner int

const (
	// early leaves the saved tabs unstarted.
	early manner = iota
	// slow runs beside the connection's later requests, so that it holds up no typing.
	slow
	// needsLayouts waits for the .clave files to be read before its rule is applied.
	needsLayouts
	windowsOnly
	// assistantOnly marks the commands that the assistant can run, and only it.
	assistantOnly
)

type command struct {
	manners []manner
	run     func(*Host, *caller, json.RawMessage) (json.RawMessage, error)
}

func (c command) is(m manner) bool { return slices.Contains(c.manners, m) }

type commandTable map[string]command

// handler is a command's code.
type handler[Args, Result any] func(*Host, *caller, Args) (Result, error)

type none = protocol.None

var errStopping = errors.New("the host is quitting")

func add[Args, Result any](t commandTable, declared protocol.Command[Args, Result], handle handler[Args, Result], judge rule[Args], manners ...manner) {
	t[declared.Name] = command{manners: manners, run: func(h *Host, c *caller, encoded json.RawMessage) (json.RawMessage, error) {
		var args Args
		if len(encoded) > 0 {
			if err := json.Unmarshal(encoded, &args); err != nil {
				return nil, fmt.Errorf("%s: %w", declared.Name, err)
			}
		}
		act := func(c *caller) (json.RawMessage, error) {
			result, err := handle(h, c, args)
			if err != nil {
				return nil, err
			}
			return json.Marshal(result)
		}
		if c.self == nil {
			return act(c)
		}
		if slices.Contains(manners, needsLayouts) {
			h.awaitLayouts(c)
		}
		var r ruling
		var err error
		h.locked(func() {
			if err = h.stillAgentLocked(c); err == nil {
				r, err = judge(h, c, &args)
			}
		})
		exact, _ := json.Marshal(args)
		return h.enforce(c, r, err, declared.Name+string(exact), act)
	}}
}

func addForWindows[Args, Result any](t commandTable, declared protocol.Command[Args, Result], handle handler[Args, Result], manners ...manner) {
	add(t, declared, handle, nil, append(manners, windowsOnly)...)
}

// editing makes a command of a quick change to the state.
func editing[Args, Result any](editLocked handler[Args, Result]) handler[Args, Result] {
	return func(h *Host, c *caller, args Args) (result Result, err error) {
		err = h.edit(func() error {
			result, err = editLocked(h, c, args)
			return err
		})
		return result, err
	}
}

// changing is editing for a change that has no result.
func changing[Args any](changeLocked func(*Host, *caller, Args) error) handler[Args, none] {
	return editing(func(h *Host, c *caller, args Args) (none, error) { return none{}, changeLocked(h, c, args) })
}

func (h *Host) edit(editLocked func() error) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.stopping {
		return errStopping
	}
	defer h.changedLocked()
	return editLocked()
}

// look is edit for work that changes nothing.
func (h *Host) look(lookLocked func() error) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	return lookLocked()
}
