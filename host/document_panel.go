package host

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"time"

	"berth/document"
	"berth/protocol"
	"berth/workspace"
)

const (
	minSplit, maxSplit = 0.25, 0.75
	// pausePatience is how long an agent waits for the person to stop typing in what it would take away.
	pausePatience = 10 * time.Second
)

var (
	errNoPanelOwner = errors.New("the side panel belongs to a tab, and the caller runs in none of Berth's")
	errNoDocument   = errors.New("this tab has no side panel yet; open one with clave_open_side_panel")
)

// ownDocument returns the caller's document, with all that the person has typed.
func (h *Host) ownDocument(c *caller) (*document.Document, error) {
	var id document.ID
	if err := h.look(func() (err error) { id, err = h.ownDocumentLocked(c); return err }); err != nil {
		return nil, err
	}
	d, err := h.document(id)
	if err == nil {
		h.flush(d)
	}
	return d, err
}

func (h *Host) ownDocumentLocked(c *caller) (document.ID, error) {
	switch owner := h.recordLocked(c.ownPane()); {
	case owner == nil:
		return "", errNoPanelOwner
	case owner.SidePanel == nil:
		return "", errNoDocument
	default:
		return document.ID(owner.SidePanel.ID), nil
	}
}

// awaitPause keeps the person's next keys from landing in whatever takes a document's place.
func awaitPause(d *document.Document) error {
	for began := time.Now(); time.Since(d.EditedAt()) < typingPause; time.Sleep(time.Until(d.EditedAt().Add(typingPause))) {
		if time.Since(began) > pausePatience {
			return errors.New("the person is typing in the side panel; try again later")
		}
	}
	return nil
}

func (h *Host) openSidePanel(c *caller, args protocol.OpenSidePanelArgs) (panel protocol.SidePanel, _ error) {
	title, err := cleanName(args.Title)
	if err = cmp.Or(err, checkOpening(args), pinForPerson(c, filesToOpen(&args))); err != nil {
		return panel, err
	}
	var id document.ID
	open := func(s *document.Store, _ document.ID) (*document.Document, error) {
		return s.NewEmail(title, args.Draft)
	}
	if args.File != nil {
		id = document.IDOf(string(c.ownPane()), *args.File)
		open = func(s *document.Store, id document.ID) (*document.Document, error) {
			return s.OpenFile(id, *args.File, title)
		}
	}
	if earlier, err := h.ownDocument(c); errors.Is(err, errNoPanelOwner) {
		return panel, err
	} else if err == nil && earlier.ID != id {
		if err := awaitPause(earlier); err != nil {
			return panel, err
		}
	}
	defer h.retireDocuments()
	h.documents.arranging.Lock()
	defer h.documents.arranging.Unlock()
	d, err := h.documentArranging(id, open)
	if err != nil {
		return panel, err
	}
	if title != "" {
		d.Retitle(title)
	}
	if err := h.putInPanelArranging(c, d); err != nil {
		return panel, err
	}
	return h.describePanel(c, d)
}

// putInPanelArranging makes a document the caller's current one, and brings it into view.
func (h *Host) putInPanelArranging(c *caller, d *document.Document) error {
	state, _ := d.State()
	var hadKeyboard bool
	err := h.edit(func() error {
		owner := h.recordLocked(c.ownPane())
		if owner == nil {
			return errNoPanelOwner
		}
		if owner.SidePanel == nil {
			owner.SidePanel = &workspace.SidePanel{Split: 0.5}
		}
		if owner.SidePanel.ID != string(d.ID) {
			hadKeyboard = h.hidePanelLocked(owner)
			*owner.SidePanel = workspace.SidePanel{ID: string(d.ID), Split: owner.SidePanel.Split}
		}
		owner.SidePanel.Title = state.Title
		if shown := h.panelPaneLocked(owner.ID); shown != nil {
			shown.Document.Title = state.Title
		}
		return nil
	})
	if err == nil {
		err = h.showPanelArranging(c, c.ownPane(), hadKeyboard)
	}
	if err != nil {
		return err
	}
	return h.edit(func() error {
		h.whenNotTypingLocked(c, func() {
			if shown := h.panelPaneLocked(c.ownPane()); shown != nil {
				in, tab := h.state.TabHolding(shown.ID)
				tab.Zoomed = tab.Zoomed && tab.Focused() == shown.ID
				h.showInLocked(h.windowRecordLocked(c), in, tab)
			}
		})
		return nil
	})
}

// showPanelArranging gives a side panel its pane: beside its owner, or in a tab where there is no room.
func (h *Host) showPanelArranging(c *caller, id workspace.PaneID, focus bool) error {
	var program protocol.Program
	h.locked(func() {
		if owner := h.recordLocked(id); owner != nil && h.panelPaneLocked(id) == nil {
			program.Document = &workspace.Document{ID: owner.SidePanel.ID, Owner: id, Title: owner.SidePanel.Title}
		}
	})
	if program.Document == nil {
		return nil
	}
	_, err := h.split(c, protocol.SplitArgs{Target: protocol.Target(id), Axis: workspace.SideBySide, Program: program, Focus: focus})
	if errors.Is(err, errAside) || errors.Is(err, workspace.ErrTabFull) {
		_, err = h.openTab(c, protocol.OpenTabArgs{Program: program, Focus: focus})
	}
	if err != nil {
		return err
	}
	return h.edit(func() error {
		if owner := h.recordLocked(id); owner != nil {
			h.setSplitLocked(owner, owner.SidePanel.Split)
		}
		return nil
	})
}

func (h *Host) hidePanelLocked(owner *workspace.Pane) (hadKeyboard bool) {
	shown := h.panelPaneLocked(owner.ID)
	if shown == nil || h.panes[shown.ID] == nil {
		return false
	}
	_, tab := h.state.TabHolding(shown.ID)
	hadKeyboard, owner.SidePanel.Split = tab.Focused() == shown.ID, h.splitLocked(owner)
	h.closePaneLocked(h.panes[shown.ID])
	return hadKeyboard
}

// panelNodesLocked returns an owner's node and its panel's, if they are side by side.
func (h *Host) panelNodesLocked(owner *workspace.Pane) (own, panel *workspace.Node) {
	shown := h.panelPaneLocked(owner.ID)
	if shown == nil {
		return nil, nil
	}
	_, tab := h.state.TabHolding(shown.ID)
	return tab.Layout.Siblings(owner.ID, shown.ID)
}

func (h *Host) splitLocked(owner *workspace.Pane) float64 {
	own, panel := h.panelNodesLocked(owner)
	if own == nil {
		return owner.SidePanel.Split
	}
	return min(max(math.Round(1000*own.Share/(own.Share+panel.Share))/1000, minSplit), maxSplit)
}

func (h *Host) setSplitLocked(owner *workspace.Pane, split float64) {
	owner.SidePanel.Split = split
	if own, panel := h.panelNodesLocked(owner); own != nil {
		both := own.Share + panel.Share
		own.Share, panel.Share = both*split, both*(1-split)
	}
}

func (h *Host) describePanel(c *caller, d *document.Document) (panel protocol.SidePanel, _ error) {
	panel.State, _ = d.State()
	err := h.look(func() error {
		at, open := h.placeOfLocked(c.ownPane())
		if !open {
			return errNoPanelOwner
		}
		owner := at.tab.Pane(at.pane.id)
		panel.Session, panel.Hidden = sessionID(at), h.panelPaneLocked(owner.ID) == nil
		panel.Split, panel.Scroll = h.splitLocked(owner), owner.SidePanel.Scroll
		return nil
	})
	return panel, err
}

func (h *Host) readSidePanel(c *caller, _ none) (protocol.SidePanel, error) {
	d, err := h.ownDocument(c)
	if err != nil {
		return protocol.SidePanel{}, err
	}
	return h.describePanel(c, d)
}

func (h *Host) updateSidePanel(c *caller, args protocol.UpdateSidePanelArgs) (panel protocol.SidePanel, _ error) {
	switch {
	case args.Split != nil && (*args.Split < minSplit || *args.Split > maxSplit):
		return panel, fmt.Errorf("split runs from %v to %v", minSplit, maxSplit)
	case args.Scroll != nil && *args.Scroll < 0:
		return panel, errors.New("scroll is a line's number, from 0")
	}
	d, err := h.ownDocument(c)
	if err == nil {
		err = cmp.Or(pinForPerson(c, args.Update.Files()), h.checkNotMasked(c, d, args.Update))
	}
	if err == nil && args.Hidden != nil && *args.Hidden {
		err = awaitPause(d)
	}
	if err == nil {
		err = d.Update(args.Revision, args.Update)
	}
	if err == nil {
		err = h.arrangePanel(c, d.ID, args)
	}
	if err != nil {
		return panel, err
	}
	return h.describePanel(c, d)
}

// checkNotMasked keeps an agent from writing a mask over the secret that it stands for.
func (h *Host) checkNotMasked(c *caller, d *document.Document, u document.Update) error {
	if state, _ := d.State(); h.masksFor(c) && u.Content != nil && h.masker.Mask(state.Content) != state.Content {
		return errors.New("the document holds a secret that was masked for you, which replacing its content would destroy")
	}
	return nil
}

func (h *Host) arrangePanel(c *caller, id document.ID, args protocol.UpdateSidePanelArgs) error {
	h.documents.arranging.Lock()
	defer h.documents.arranging.Unlock()
	err := h.edit(func() error {
		owner := h.recordLocked(c.ownPane())
		if owner == nil {
			return errNoPanelOwner
		}
		if args.Split != nil {
			h.setSplitLocked(owner, *args.Split)
		}
		if args.Scroll != nil {
			owner.SidePanel.Scroll = *args.Scroll
			for _, watcher := range h.watchersOfLocked(id) {
				watcher.scrollTo(*args.Scroll)
			}
		}
		if args.Hidden != nil && *args.Hidden {
			h.hidePanelLocked(owner)
		}
		return nil
	})
	if err == nil && args.Hidden != nil && !*args.Hidden {
		err = h.showPanelArranging(c, c.ownPane(), false)
	}
	return err
}

func (h *Host) toggleSidePanel(c *caller, _ none) (none, error) {
	h.documents.arranging.Lock()
	defer h.documents.arranging.Unlock()
	var hidden workspace.PaneID
	err := h.edit(func() error {
		var owner *workspace.Pane
		if tab := c.window.tab; tab != nil {
			owner = panelOwner(tab)
		}
		switch {
		case owner == nil:
			return errors.New("this tab has no side panel; ask its agent to open a Markdown file or an email beside it")
		case h.panelPaneLocked(owner.ID) == nil:
			hidden = owner.ID
		default:
			h.hidePanelLocked(owner)
		}
		return nil
	})
	if hidden != "" {
		err = h.showPanelArranging(c, hidden, true)
	}
	return none{}, err
}
