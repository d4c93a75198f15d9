package workspace

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"berth/workspace/pad"
)

// MaxBoardPanes is how many panes a board holds.
const MaxBoardPanes = 64

// ErrBoardFull refuses a pane beyond MaxBoardPanes.
var ErrBoardFull = fmt.Errorf("a board holds up to %d panes; close one, or use another board", MaxBoardPanes)

// Board is a free canvas of panes.
type Board struct {
	// Shown is when it last came into view.
	Shown time.Time `json:"shown,omitzero"`
	// Deleted is set for a board that is kept only to be restored.
	Deleted time.Time `json:"deleted,omitzero"`
	// Explained is set once the person has put away the note on ephemeral terminals.
	Explained bool `json:"explained,omitzero"`
}

// BoardItem is a pane on a board.
type BoardItem struct {
	Frame  Frame  `json:"frame"`
	Client Client `json:"client,omitempty"`
	// HerdrTerminal is what a ClientHerdrPane shows.
	HerdrTerminal string `json:"herdr_terminal,omitempty"`
}

// Client is what a board's terminal starts each time it comes into view.
type Client string

// The clients.
const (
	ClientShell     Client = ""
	ClientTmux      Client = "tmux"
	ClientHerdr     Client = "herdr"
	ClientHerdrPane Client = "herdr-pane"
)

// Pad is a pane of text, which is stored apart from the state.
type Pad struct {
	ID pad.ID `json:"id"`
}

// NewPad returns a pad that has no text yet.
func NewPad() *Pad { return &Pad{ID: pad.ID(newID("pad"))} }

// Boards returns the boards that have not been deleted.
func (s *State) Boards() []*Workspace {
	return slices.DeleteFunc(slices.Clone(s.Workspaces), func(w *Workspace) bool { return w.Board == nil || !w.Board.Deleted.IsZero() })
}

// DeletedBoards returns those that have, the latest first.
func (s *State) DeletedBoards() []*Workspace {
	deleted := slices.DeleteFunc(slices.Clone(s.Workspaces), func(w *Workspace) bool { return w.Board == nil || w.Board.Deleted.IsZero() })
	slices.SortFunc(deleted, func(a, b *Workspace) int { return b.Board.Deleted.Compare(a.Board.Deleted) })
	return deleted
}

// BoardNamed returns the board with a name, whatever its case, or nil.
func (s *State) BoardNamed(name string) *Workspace {
	return find(s.Boards(), func(w *Workspace) bool { return strings.EqualFold(w.Name, name) })
}

// FreeBoardName returns name, numbered if a board has it already.
func (s *State) FreeBoardName(name string) string {
	free := name
	for number := 2; s.BoardNamed(free) != nil; number++ {
		free = fmt.Sprintf("%s %d", name, number)
	}
	return free
}

// AddBoard adds an empty board whose terminals start in dir.
func (s *State) AddBoard(name, dir string) *Workspace {
	explained := slices.ContainsFunc(s.Workspaces, func(w *Workspace) bool { return w.Board != nil && w.Board.Explained })
	w := s.AddWorkspace(dir)
	w.Name, w.Board = s.FreeBoardName(name), &Board{Explained: explained}
	return w
}

// LastBoard returns the board that was last in view, or nil if there is none.
func (s *State) LastBoard() *Workspace {
	boards := s.Boards()
	if len(boards) == 0 {
		return nil
	}
	return slices.MaxFunc(boards, func(a, b *Workspace) int { return a.Board.Shown.Compare(b.Board.Shown) })
}

// HoldsPad reports whether a pad is in any pane, a deleted board's included.
func (s *State) HoldsPad(id pad.ID) bool {
	for _, t := range s.Tabs() {
		if slices.ContainsFunc(t.Panes, func(p *Pane) bool { return p.Pad != nil && p.Pad.ID == id }) {
			return true
		}
	}
	return false
}

// Frames returns where a board's panes are.
func (w *Workspace) Frames() (frames []Frame) {
	for _, t := range w.Tabs {
		frames = append(frames, t.Item.Frame)
	}
	return frames
}
