package host

import (
	"fmt"

	"berth/host/pane"
	"berth/protocol"
	"berth/term"
	"berth/workspace"
)

// content is what a pane shows in place of its terminal.
type content interface {
	// nameLocked names an unnamed tab, to agents too. It may be empty.
	nameLocked() string
	// describeLocked adds to what callers are told of the pane. For a window it is called again with
	// forWindow set, and may then add what is for the person alone; its Title names an unnamed tab.
	describeLocked(info *protocol.PaneInfo, forWindow bool)
	// watchLocked begins a window's view, which calls the window's wake when it may have a frame.
	watchLocked(*window) watcher
	// atRisk names what closing the pane would lose.
	atRisk() []string
	// close is called once the pane has closed or the host is stopping, and may be called again.
	close()
}

// watcher is one window's view of a pane's content.
type watcher interface {
	// fill puts in what has changed since the last frame, if anything, without the host's lock.
	fill(*protocol.PaneFrame) (changed bool)
	closeLocked()
}

// startContent fills a pane that runs no program.
func (h *Host) startContent(c *caller, l launch, p *livePane, options pane.Options) (_ *pane.Pane, err error) {
	switch p.program = string(l.Kind()); l.Kind() {
	case workspace.KindPage:
		p.content, err = h.newPage(c, l, p)
	case workspace.KindFile:
		p.content, err = h.newFileView(c, l, p)
	case workspace.KindDocument:
		p.content, err = h.newDocumentView(c, l, p)
	default:
		p.content, err = h.newPad(c, l, p)
	}
	if err != nil {
		p.content = nil
		return nil, err
	}
	options.Size, options.Scrollback = term.Size{Cols: 2, Rows: 1}, 0
	return pane.Attach(pane.NewOutput(), options), nil
}

// Close ends the pane's content and its program, and returns once they are gone.
func (p *livePane) Close() {
	if p.content != nil {
		p.content.close()
	}
	p.Pane.Close()
}

// contentOf returns the content of a pane, which must be a C.
func contentOf[C content](h *Host, id workspace.PaneID) (found C, err error) {
	var is bool
	h.locked(func() {
		if p := h.panes[id]; p != nil {
			found, is = p.content.(C)
		}
	})
	if !is {
		err = fmt.Errorf("pane %s has closed", id)
	}
	return found, err
}

// onContent makes a command of something done to a pane's content.
func onContent[C content, T, Result any](work func(C, *caller, T) (Result, error)) handler[protocol.For[T], Result] {
	return func(h *Host, c *caller, args protocol.For[T]) (result Result, _ error) {
		found, err := contentOf[C](h, args.Pane)
		if err != nil {
			return result, err
		}
		return work(found, c, args.Value)
	}
}

// onWatcher makes a command of something done to the calling window's view of a pane's content.
func onWatcher[W watcher, T any](work func(W, T) error) handler[protocol.For[T], none] {
	return inView(func(_ *Host, _ *window, v *viewer, value T) error {
		if watching, is := v.watcher.(W); is {
			return work(watching, value)
		}
		return nil
	})
}

// stopCommand ends the command that a read-only pane follows.
func (h *Host) stopCommand(c *caller, target protocol.Target) (none, error) {
	at, err := h.find(c, target)
	if err == nil && at.pane.stop != nil {
		err = at.pane.stop()
	}
	return none{}, err
}
