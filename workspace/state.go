// Package workspace holds workspaces, tabs, split trees and windows as plain data,
// and stores them.
package workspace

import (
	"crypto/rand"
	"iter"
	"path/filepath"
	"slices"
	"strings"
)

// Ids are random, so they stay distinct across restarts and across hosts.
type (
	// ID identifies a workspace.
	ID string
	// TabID identifies a tab.
	TabID string
	// PaneID identifies a pane.
	PaneID string
)

// WindowID identifies a window within one host.
type WindowID int

func newID(prefix string) string { return prefix + "-" + strings.ToLower(rand.Text()[:8]) }

// NewPaneID returns an id that no pane has had.
func NewPaneID() PaneID { return PaneID(newID("p")) }

// State is everything that comes back after a restart.
type State struct {
	Workspaces []*Workspace `json:"workspaces"`
	// Windows is ordered by last use, latest first.
	Windows      []*Window     `json:"windows"`
	Repositories []*Repository `json:"repositories,omitempty"`
	// TrustedFolders hold .clave files that are never reviewed.
	TrustedFolders []string `json:"trusted_folders,omitempty"`
}

// Workspace is a folder and the tabs open in it.
type Workspace struct {
	ID     ID       `json:"id"`
	Name   string   `json:"name"`
	Dir    string   `json:"dir"`
	Tabs   []*Tab   `json:"tabs"`
	Groups []*Group `json:"groups,omitempty"`
	// Repository is the main checkout of the git repository that Dir is in.
	Repository string `json:"repository,omitempty"`
	// Worktree is set when Berth made Dir as a worktree.
	Worktree *Worktree `json:"worktree,omitempty"`
	// Profile is the .clave file that says how others are found; empty picks workspace.clave.
	Profile string `json:"profile,omitempty"`
	// Files are .clave files that were opened by hand.
	Files []File `json:"files,omitempty"`
	// RepoOnly marks the holder of a Repo terminal, whose tab the repository's workspaces share.
	RepoOnly bool `json:"repo_only,omitzero"`
	// Solo marks a window's own unsaved workspace: that of `berth -e`, or with Guests the holder of
	// the remote pages that it shows.
	Solo   bool `json:"-"`
	Guests bool `json:"-"`
	// Board makes the workspace a board, whose tabs are its panes from the bottom up.
	Board *Board `json:"board,omitempty"`
	// Assistant marks the holder of the assistant's tab.
	Assistant bool `json:"assistant,omitzero"`
}

// Aside reports whether w is drawn over a window's workspace instead of being one.
func (w *Workspace) Aside() bool { return w.Board != nil || w.Assistant || w.Guests }

// IsShared reports whether any window may have w as its workspace.
func (w *Workspace) IsShared() bool { return !w.Solo && !w.RepoOnly && !w.Aside() }

// NoProfile is the Profile of a workspace that is always scanned by the usual rules.
const NoProfile = "none"

// Worktree is what Berth made for a workspace.
type Worktree struct {
	Branch string `json:"branch"`
	// Copied has the SHA-256 of each ignored file that it started with, by path.
	Copied map[string]string `json:"copied,omitempty"`
}

// File is a .clave file and the folder that its paths start from.
type File struct {
	Path string `json:"path"`
	Root string `json:"root"`
}

// AddWorkspace adds an empty workspace named after dir.
func (s *State) AddWorkspace(dir string) *Workspace {
	w := &Workspace{ID: ID(newID("w")), Name: filepath.Base(dir), Dir: dir}
	s.Workspaces = append(s.Workspaces, w)
	return w
}

// PlaceWithRepository moves w to just after the other workspaces of its repository.
func (s *State) PlaceWithRepository(w *Workspace) {
	others := without(s.Workspaces, w)
	at := len(others)
	for i, other := range others {
		if other.Repository == w.Repository && !other.RepoOnly {
			at = i + 1
		}
	}
	s.Workspaces = slices.Insert(others, at, w)
}

// RemoveWorkspace forgets w and its tabs.
func (s *State) RemoveWorkspace(w *Workspace) { s.Workspaces = without(s.Workspaces, w) }

// Workspace returns the workspace with this id, or nil.
func (s *State) Workspace(id ID) *Workspace {
	return find(s.Workspaces, func(w *Workspace) bool { return w.ID == id })
}

// Shared returns the workspaces that any window may show.
func (s *State) Shared() []*Workspace {
	return slices.DeleteFunc(slices.Clone(s.Workspaces), func(w *Workspace) bool { return !w.IsShared() })
}

// DropPassing takes out the panes of shared workspaces that cannot be started again.
func (s *State) DropPassing() {
	for _, w := range s.Shared() {
		for _, t := range slices.Clone(w.Tabs) {
			if t.Passing() {
				w.Remove(t)
				continue
			}
			for _, p := range slices.Clone(t.Panes) {
				if p.Passing {
					t.RemovePane(p.ID)
				}
			}
		}
	}
}

// RepoHolder returns the holder of a repository's Repo terminal, or nil.
func (s *State) RepoHolder(repository string) *Workspace {
	return find(s.Workspaces, func(w *Workspace) bool { return w.RepoOnly && w.Repository == repository })
}

// TabsIn returns the tabs that a window on w has: its repository's Repo terminal, then its own.
func (s *State) TabsIn(w *Workspace) []*Tab {
	if holder := s.RepoHolder(w.Repository); holder != nil && holder != w {
		return slices.Concat(holder.Tabs, w.Tabs)
	}
	return w.Tabs
}

// WorkspaceHolding returns the innermost shared workspace whose folder holds dir, or nil.
func (s *State) WorkspaceHolding(dir string) *Workspace {
	var innermost *Workspace
	for _, w := range s.Shared() {
		if Within(w.Dir, dir) && (innermost == nil || len(w.Dir) > len(innermost.Dir)) {
			innermost = w
		}
	}
	return innermost
}

// Within reports whether path is dir or lies below it.
func Within(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// Tabs yields every tab with its workspace.
func (s *State) Tabs() iter.Seq2[*Workspace, *Tab] {
	return func(yield func(*Workspace, *Tab) bool) {
		for _, w := range s.Workspaces {
			for _, t := range w.Tabs {
				if !yield(w, t) {
					return
				}
			}
		}
	}
}

// TabHolding returns the tab that holds a pane, or nils.
func (s *State) TabHolding(pane PaneID) (*Workspace, *Tab) {
	for w, t := range s.Tabs() {
		if t.Pane(pane) != nil {
			return w, t
		}
	}
	return nil, nil
}

// Tab returns w's tab with this id, or nil.
func (w *Workspace) Tab(id TabID) *Tab {
	return find(w.Tabs, func(t *Tab) bool { return t.ID == id })
}

// Place puts t at index, or as near as its group allows, moving it if w already holds it.
func (w *Workspace) Place(t *Tab, index int) {
	w.Remove(t)
	w.Tabs = slices.Insert(w.Tabs, min(max(index, 0), len(w.Tabs)), t)
	w.order()
}

// Remove takes t out of w.
func (w *Workspace) Remove(t *Tab) { w.Tabs = without(w.Tabs, t) }

func find[T any](items []*T, matches func(*T) bool) *T {
	if i := slices.IndexFunc(items, matches); i >= 0 {
		return items[i]
	}
	return nil
}

func without[T comparable](items []T, item T) []T {
	return slices.DeleteFunc(items, func(other T) bool { return other == item })
}
