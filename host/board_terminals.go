package host

import (
	"errors"
	"fmt"
	"slices"

	"berth/protocol"
	"berth/workspace"
)

func (h *Host) terminalsOfLocked(tabs []*workspace.Tab) []*livePane {
	return h.panesOfLocked(slices.DeleteFunc(slices.Clone(tabs), func(t *workspace.Tab) bool { return !t.IsTerminal() })...)
}

// boardJobs names what ending a board's terminal would lose. A client's sessions outlive it.
func (p *livePane) boardJobs() []string {
	if !p.isShell {
		return nil
	}
	return p.Jobs()
}

// endingTerminals ends the terminals among some of a board's panes and then makes a change, unless
// the person must first be asked about commands that run there.
func (h *Host) endingTerminals(c *caller, fate protocol.Fate, amongLocked func() ([]*workspace.Tab, error), changeLocked func()) (refusal protocol.Refusal, _ error) {
	var terminals, busy []*livePane
	findLocked := func() error {
		tabs, err := amongLocked()
		if err == nil {
			terminals = h.terminalsOfLocked(tabs)
		}
		return err
	}
	if err := h.look(findLocked); err != nil {
		return refusal, err
	}
	for _, p := range terminals {
		p.Refresh() // For the directory that it comes back in.
		for _, job := range p.boardJobs() {
			h.locked(func() {
				refusal.Running = append(refusal.Running, protocol.Running{Tab: h.paneNameLocked(p), Command: job})
			})
			busy = append(busy, p)
		}
	}
	if len(busy) > 0 && fate == protocol.AskFirst {
		return refusal, nil
	}
	return protocol.Refusal{}, h.edit(func() error {
		if err := findLocked(); err != nil {
			return err
		}
		for _, p := range terminals {
			if fate == protocol.KeepIt && slices.Contains(busy, p) {
				h.keepAsTabLocked(c, p)
			} else {
				h.endTerminalLocked(p)
			}
		}
		changeLocked()
		return nil
	})
}

func (h *Host) endTerminalLocked(p *livePane) {
	h.recordLocked(p.id).Dir = p.Info().WorkDir
	delete(h.boards.controlled, p.id)
	h.endLocked(p)
}

// keepAsTabLocked moves a running terminal to a new tab. Its place on the board stays, for a fresh one.
func (h *Host) keepAsTabLocked(c *caller, p *livePane) {
	_, slot := h.state.TabHolding(p.id)
	record := *slot.Panes[0]
	kept, fresh := workspace.NewTab(slot.Name, record), workspace.NewTab(slot.Name, workspace.Pane{ID: workspace.NewPaneID(), Dir: record.Dir})
	fresh.ID, fresh.Item = slot.ID, slot.Item
	*slot = *fresh
	in := h.stillOpenLocked(c, h.activeWorkspaceLocked(c))
	in.Place(kept, len(in.Tabs))
	if c.window != nil {
		h.state.Show(c.window.record, in, kept) // Under the overlay, if that stays up.
	}
}

func (h *Host) keepBoardPaneLocked(c *caller, id workspace.TabID) error {
	board, tab, err := h.findBoardPaneLocked(id)
	if err != nil {
		return err
	}
	p := h.panes[tab.Main]
	if p == nil || !tab.IsTerminal() || tab.Item.Client == workspace.ClientHerdrPane {
		return errors.New("only a terminal of the board's own can be kept as a tab")
	}
	h.keepAsTabLocked(c, p)
	board.Remove(tab)
	c.notify("The terminal is now a tab, under the boards.")
	return nil
}

// abandonTerminalsLocked ends the terminals of a board that left view with nobody to ask, as when
// its window closed. One that runs a command is kept as a tab.
func (h *Host) abandonTerminalsLocked(board *workspace.Workspace) {
	for _, p := range h.terminalsOfLocked(board.Tabs) {
		jobs := p.boardJobs()
		if len(jobs) == 0 {
			h.endTerminalLocked(p)
			continue
		}
		h.keepAsTabLocked(personIn(p.opener), p)
		h.reportLocked(fmt.Sprintf("%s was running on the board %q, so its terminal is now a tab.", jobs[0], board.Name))
		for _, w := range h.windows {
			w.workspace, w.tab = h.state.Settle(w.record)
		}
	}
}
