package host

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"berth/protocol"
	"berth/workspace"
	"berth/workspace/git"
)

func (h *Host) sharedWorkspaceLocked(id workspace.ID) (*workspace.Workspace, error) {
	if w := h.state.Workspace(id); w != nil && w.IsShared() {
		return w, nil
	}
	return nil, fmt.Errorf("there is no workspace %q", id)
}

// workspaceCopy returns a workspace whose names and folders can be read without the lock.
func (h *Host) workspaceCopy(id workspace.ID) (copied workspace.Workspace, _ error) {
	err := h.look(func() error {
		w, err := h.sharedWorkspaceLocked(id)
		if err == nil {
			copied = *w
		}
		return err
	})
	return copied, err
}

func isHome(dir string) bool {
	home, _ := os.UserHomeDir()
	return dir == home
}

// workspaceOnLocked returns the workspace on dir, adding it if there is none.
func (h *Host) workspaceOnLocked(c *caller, dir string) *workspace.Workspace {
	if w := h.state.WorkspaceHolding(dir); w != nil && w.Dir == dir {
		return w
	}
	w := h.state.AddWorkspace(dir)
	if isHome(dir) {
		w.Name = "Home"
	}
	h.followLocked(c, w)
	return w
}

func (h *Host) addWorkspace(c *caller, dir string) (none, error) {
	if !filepath.IsAbs(dir) {
		return none{}, fmt.Errorf("%s is not a full path", dir)
	}
	if err := checkDir(dir); err != nil {
		return none{}, err
	}
	if err := h.edit(func() error { return h.showWorkspaceLocked(c, h.workspaceOnLocked(c, filepath.Clean(dir))) }); err != nil {
		return none{}, err
	}
	h.fillEmptyWindow(c)
	return none{}, nil
}

// fillEmptyWindow opens a shell in a window that has no tab to show.
func (h *Host) fillEmptyWindow(c *caller) {
	h.keepRepoTerminals(c)
	var empty bool
	h.locked(func() { empty = c.window.tab == nil })
	if !empty {
		return
	}
	if _, err := h.openTab(c, protocol.OpenTabArgs{Focus: true}); err != nil {
		c.notify(err.Error())
	}
}

func (h *Host) showWorkspace(c *caller, target protocol.WorkspaceTarget) (shown protocol.WorkspaceInfo, _ error) {
	var in *workspace.Workspace
	err := h.edit(func() (err error) {
		if in, err = h.findWorkspaceLocked(c, target); err == nil {
			shown = protocol.WorkspaceInfo{ID: in.ID, Name: in.Name, Dir: in.Dir}
			h.whenNotTypingLocked(c, func() { _ = h.showWorkspaceLocked(c, in) }) // A solo window stays as it is.
		}
		return err
	})
	h.keepRepoTerminals(c)
	return shown, err
}

func (h *Host) showWorkspaceLocked(c *caller, in *workspace.Workspace) error {
	if c.window != nil && c.window.solo != nil {
		return errSolo
	}
	if w := h.windowOfLocked(c); w != nil {
		w.board, w.keyed = nil, nil
		w.summon()
	}
	h.windowRecordLocked(c).Workspace = in.ID
	return nil
}

func (h *Host) stepWorkspaceLocked(c *caller, step int) error {
	if next := stepped(h.state.Shared(), c.window.workspace, step); next != nil {
		return h.showWorkspaceLocked(c, next)
	}
	return nil
}

// stepped returns the item step places after from, going round the ends; nil if there is none.
func stepped[T any](items []*T, from *T, step int) *T {
	if len(items) == 0 {
		return nil
	}
	return items[(slices.Index(items, from)+step%len(items)+2*len(items))%len(items)]
}

func (h *Host) renameWorkspaceLocked(_ *caller, args protocol.RenameWorkspaceArgs) error {
	w, missing := h.sharedWorkspaceLocked(args.Workspace)
	name, unfit := cleanName(args.Name)
	if err := cmp.Or(missing, unfit); err != nil {
		return err
	}
	w.Name = cmp.Or(name, filepath.Base(w.Dir))
	return nil
}

func (h *Host) removeWorkspace(c *caller, args protocol.RemoveWorkspaceArgs) (protocol.Refusal, error) {
	var w *workspace.Workspace
	var panes []*livePane
	err := h.look(func() (err error) {
		if w, err = h.sharedWorkspaceLocked(args.Workspace); err == nil {
			panes = h.panesOfLocked(w.Tabs...)
		}
		return err
	})
	if err != nil {
		return protocol.Refusal{}, err
	}
	if !args.Force {
		if running := h.running(c, panes); len(running) > 0 {
			return protocol.Refusal{Running: running}, nil
		}
	}
	if args.DeleteWorktree {
		if err := h.deleteWorktree(c, w, args.Seen); err != nil {
			return protocol.Refusal{}, err
		}
	}
	err = h.edit(func() error {
		h.removeWorkspaceLocked(w)
		return nil
	})
	h.keepRepoTerminals(c)
	return protocol.Refusal{}, err
}

func (h *Host) closeTabsLocked(tabs []*workspace.Tab) {
	for _, tab := range slices.Clone(tabs) {
		h.closeTabLocked(tab)
	}
}

func (h *Host) removeWorkspaceLocked(w *workspace.Workspace) {
	h.closeTabsLocked(w.Tabs)
	h.state.RemoveWorkspace(w)
	if f := h.followed[w.ID]; f != nil {
		f.stop()
		delete(h.followed, w.ID)
	}
}

func (h *Host) diff(c *caller, id workspace.ID) (git.Diff, error) {
	in, err := h.workspaceCopy(id)
	if err != nil {
		return git.Diff{}, err
	}
	return git.New(c.env).Diff(c.ctx, in.Dir)
}
