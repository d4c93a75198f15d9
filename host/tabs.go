package host

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"berth/protocol"
	"berth/term"
	"berth/workspace"
)

const (
	maxNameLength = 200
	maxClosedTabs = 20
)

// closedTab is what Reopen closed tab brings back.
type closedTab struct {
	tab       *workspace.Tab
	workspace workspace.ID
	index     int
}

func cleanName(name string) (string, error) {
	name = strings.TrimSpace(name)
	if utf8.RuneCountInString(name) > maxNameLength {
		return "", fmt.Errorf("a name holds up to %d characters", maxNameLength)
	}
	if strings.ContainsFunc(name, unicode.IsControl) {
		return "", fmt.Errorf("the name %q holds a control character", name)
	}
	return name, nil
}

func checkSize(size term.Size) error {
	if size.Cols < 2 || size.Cols > term.MaxCols || size.Rows < 1 || size.Rows > term.MaxRows {
		return fmt.Errorf("a size runs from 2x1 to %dx%d, not %dx%d", term.MaxCols, term.MaxRows, size.Cols, size.Rows)
	}
	return nil
}

func (h *Host) openTab(c *caller, args protocol.OpenTabArgs) (protocol.Opened, error) {
	return h.openTabAs(c, args, func(*workspace.Tab) error { return nil })
}

// openTabAs is openTab with a last say on the tab, under the lock, before it is placed.
func (h *Host) openTabAs(c *caller, args protocol.OpenTabArgs, finishLocked func(*workspace.Tab) error) (protocol.Opened, error) {
	return h.openTabFrom(c, launch{}, args, finishLocked)
}

// openTabFrom is openTabAs with a launch that args complete.
func (h *Host) openTabFrom(c *caller, l launch, args protocol.OpenTabArgs, finishLocked func(*workspace.Tab) error) (opened protocol.Opened, _ error) {
	name, err := cleanName(args.Name)
	if err == nil && args.Size != (term.Size{}) {
		err = checkSize(args.Size)
	}
	if err == nil && args.Dir != "" {
		err = checkDir(args.Dir)
	}
	if err == nil && args.Agent != nil && args.Worktree != "" { // Or a mistyped name would leave a worktree behind.
		_, _, err = h.catalog().Resolve(args.Agent.Session)
	}
	if err != nil {
		return opened, err
	}
	if args.Dir == "" && c.window == nil {
		args.Dir = firstDir(c.dir)
	}
	if args.Worktree != "" {
		made, err := h.makeWorktree(c, args.Dir, args.Worktree)
		if err != nil {
			return opened, err
		}
		if args.Dir = made.Dir; args.Group == "" {
			args.Workspace = protocol.WorkspaceTarget(made.ID)
		}
	}

	l.Program, l.id, l.size = args.Program, workspace.NewPaneID(), args.Size
	tab := workspace.NewTab(name, workspace.Pane{ID: l.id})
	l.session = protocol.Target(tab.ID)
	var in *workspace.Workspace
	err = h.edit(func() (err error) {
		var group *workspace.Group
		if in, group, err = h.destinationLocked(c, args); err != nil {
			return err
		}
		l.in, l.dir = *in, args.Dir
		if group != nil {
			tab.Group = group.ID
			// The group's own "+": an agent gets its prompt.
			if l.Agent != nil && l.Agent.Prompt == "" && !l.Agent.Resume && c.window != nil {
				l.Agent.Prompt, l.dir = group.Prompt, cmp.Or(l.dir, group.AgentDir)
			}
			l.dir = cmp.Or(l.dir, group.Dir)
		}
		l.size = cmp.Or(l.size, h.wholeTabLocked(c))
		return nil
	})
	if err != nil {
		return opened, err
	}
	l.dir = firstDir(l.dir, l.in.Dir)
	p, err := h.start(c, l)
	if err != nil {
		return opened, err
	}
	*tab.Panes[0] = l.record(c, p)
	err = h.place([]*livePane{p}, func() error {
		if err := cmp.Or(h.roomForLocked(c, 1), finishLocked(tab)); err != nil {
			return err
		}
		in = h.stillOpenLocked(c, in)
		in.Place(tab, len(in.Tabs))
		if args.Focus {
			h.showLocked(c, in, tab)
		}
		opened = place{workspace: in, tab: tab, pane: p}.opened()
		return nil
	})
	return opened, err
}

// wholeTabLocked returns the grid that a caller's window gives a tab, or zero.
func (h *Host) wholeTabLocked(c *caller) term.Size {
	if w := h.windowOfLocked(c); w != nil {
		return w.wholeTab
	}
	return term.Size{}
}

// destinationLocked picks the workspace of a new tab, and its group if it has one.
func (h *Host) destinationLocked(c *caller, args protocol.OpenTabArgs) (*workspace.Workspace, *workspace.Group, error) {
	in, err := h.placedLocked(c, args.Placement)
	if err != nil {
		return nil, nil, err
	}
	if args.Group != "" {
		return h.findGroupLocked(c, args.Group)
	}
	if in == nil && c.window == nil && h.panes[c.ownPane()] == nil {
		in = h.state.WorkspaceHolding(args.Dir)
	}
	return h.stillOpenLocked(c, cmp.Or(in, h.ownWorkspaceLocked(c))), nil, nil
}

// stillOpenLocked returns w. If w is nil or has been removed, it returns the first workspace, or
// a new one on the home folder.
func (h *Host) stillOpenLocked(c *caller, w *workspace.Workspace) *workspace.Workspace {
	if w != nil && h.state.Workspace(w.ID) != nil {
		return w
	}
	if shared := h.state.Shared(); len(shared) > 0 {
		return shared[0]
	}
	return h.workspaceOnLocked(c, firstDir())
}

func (h *Host) reopenTab(c *caller, _ none) (none, error) {
	var closed closedTab
	var in *workspace.Workspace
	var launches []launch
	err := h.edit(func() error {
		if len(h.closedTabs) == 0 {
			return errors.New("there is no closed tab to reopen")
		}
		last := len(h.closedTabs) - 1
		closed, h.closedTabs = h.closedTabs[last], h.closedTabs[:last]
		in = h.stillOpenLocked(c, cmp.Or(h.state.Workspace(closed.workspace), h.ownWorkspaceLocked(c)))
		launches = relaunches(in, closed.tab)
		return nil
	})
	if err != nil {
		return none{}, err
	}
	return none{}, h.place(h.startAgain(c, launches), func() error {
		if in = h.stillOpenLocked(c, in); in.TabOf(closed.tab.Terminal) != nil {
			closed.tab.Terminal = ""
		}
		in.Place(closed.tab, closed.index)
		h.showLocked(c, in, closed.tab)
		return nil
	})
}

func (h *Host) renameTabLocked(c *caller, args protocol.RenameTabArgs) (protocol.Opened, error) {
	at, missing := h.findLocked(c, args.Target)
	name, unfit := cleanName(args.Name)
	if err := cmp.Or(missing, unfit); err != nil {
		return protocol.Opened{}, err
	}
	at.tab.Name = name
	return at.opened(), nil
}
