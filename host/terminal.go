package host

import (
	"fmt"

	"berth/protocol"
)

func (h *Host) send(c *caller, args protocol.SendArgs) (none, error) {
	at, err := h.find(c, args.Target)
	if err != nil {
		return none{}, err
	}
	if at.pane.content != nil {
		return none{}, fmt.Errorf("cannot type into %s: it is not a terminal", args.Target)
	}
	var a *liveAgent
	h.locked(func() { a = at.pane.agent })
	if a != nil && args.Enter && len(args.Text) > 0 {
		a.typing.Lock()
		defer a.typing.Unlock()
		err = at.pane.Submit(args.Text)
	} else {
		err = at.pane.Send(args.Text, args.Enter)
	}
	if err != nil {
		return none{}, fmt.Errorf("cannot type into %s: %w", args.Target, err)
	}
	return none{}, nil
}

func (h *Host) read(c *caller, args protocol.ReadArgs) ([]string, error) {
	at, err := h.find(c, args.Target)
	switch {
	case err != nil:
		return nil, err
	case args.Screen && h.masksFor(c):
		// Rows would show the tail of a value that began above the screen.
		args.Lines = at.pane.Info().Size.Rows
	case args.Screen:
		return at.pane.Screen(), nil
	}
	return h.linesFor(c, args.Lines, at.pane.Lines), nil
}

func (h *Host) resize(c *caller, args protocol.ResizeArgs) (none, error) {
	at, err := h.find(c, args.Target)
	if err == nil {
		err = checkSize(args.Size)
	}
	if err != nil {
		return none{}, err
	}
	if err := at.pane.Resize(args.Size); err != nil {
		return none{}, fmt.Errorf("cannot resize %s: %w", args.Target, err)
	}
	return none{}, nil
}

// onPane makes a command of something done to its target's pane.
func onPane(work func(*livePane)) handler[protocol.Target, none] {
	return func(h *Host, c *caller, target protocol.Target) (none, error) {
		at, err := h.find(c, target)
		if err == nil {
			work(at.pane)
		}
		return none{}, err
	}
}
