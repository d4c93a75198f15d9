package workspace

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/natefinch/atomic"
)

// stateVersion rises when a Berth that reads the previous version would lose something.
const stateVersion = 2

type stateFile struct {
	Version int `json:"version"`
	State
}

// Store is the state file. One goroutine uses it at a time.
type Store struct {
	path    string
	written []byte
}

// Open reads the state in dir. A damaged or newer file is moved aside, and notice says so.
func Open(dir string) (store *Store, state *State, notice string, err error) {
	store = &Store{path: filepath.Join(dir, "state.json")}
	// What a host that was killed mid-write left of its temporary file.
	halfWritten, _ := fs.Glob(os.DirFS(dir), "state.json[0-9][0-9][0-9][0-9]*")
	for _, name := range halfWritten {
		_ = os.Remove(filepath.Join(dir, name))
	}
	data, err := os.ReadFile(store.path)
	if errors.Is(err, fs.ErrNotExist) {
		return store, &State{}, "", nil
	}
	if err != nil {
		return nil, nil, "", err
	}
	state, problem := decode(data)
	if problem == nil {
		store.written = data
		return store, state, "", nil
	}
	aside := filepath.Join(dir, "state-kept-"+time.Now().Format("20060102-150405.000000")+".json")
	if err := os.Rename(store.path, aside); err != nil {
		return nil, nil, "", fmt.Errorf("%s %w, and cannot be moved aside: %w", store.path, problem, err)
	}
	return store, &State{}, fmt.Sprintf("The saved tabs were not restored: the state file %v. It is kept as %s.", problem, aside), nil
}

func decode(data []byte) (*State, error) {
	var file stateFile
	err := json.Unmarshal(data, &file)
	switch {
	case file.Version > stateVersion:
		return nil, fmt.Errorf("was written by a newer Berth (format %d)", file.Version)
	case err != nil:
		return nil, fmt.Errorf("is damaged (%w)", err)
	case file.Version < 1:
		return nil, errors.New("is damaged (it has no version)")
	case !file.valid():
		return nil, errors.New("is damaged (its tabs and panes do not fit together)")
	}
	return &file.State, nil
}

func (s *State) valid() bool {
	if slices.Contains(s.Workspaces, nil) || slices.Contains(s.Windows, nil) || slices.Contains(s.Repositories, nil) {
		return false
	}
	seen := map[string]bool{"": true}
	fresh := func(id string) bool {
		defer func() { seen[id] = true }()
		return !seen[id]
	}
	for _, w := range s.Workspaces {
		unfit := func(g *Group) bool { return g == nil || !fresh(string(g.ID)) || slices.Contains(g.Terminals, nil) }
		if !fresh(string(w.ID)) || slices.ContainsFunc(w.Groups, unfit) {
			return false
		}
		for _, t := range w.Tabs {
			if t == nil || !fresh(string(t.ID)) || slices.Contains(t.Panes, nil) || !t.Layout.Valid() {
				return false
			}
			placed := t.Layout.Panes()
			misplaced := func(id PaneID) bool { return !fresh(string(id)) || t.Pane(id) == nil }
			if len(placed) != len(t.Panes) || slices.ContainsFunc(placed, misplaced) {
				return false
			}
		}
	}
	return true
}

// Encode returns what Write stores: s without its solo workspaces and their windows.
func (s *State) Encode() ([]byte, error) {
	file := stateFile{Version: stateVersion, State: *s}
	file.Workspaces = slices.DeleteFunc(slices.Clone(s.Workspaces), func(w *Workspace) bool { return w.Solo })
	file.Windows = slices.DeleteFunc(slices.Clone(s.Windows), func(w *Window) bool {
		shown := s.Workspace(w.Workspace)
		return shown != nil && shown.Solo
	})
	return json.MarshalIndent(file, "", "  ")
}

// Write replaces the file with an encoded state, whole or not at all.
func (s *Store) Write(encoded []byte) error {
	if bytes.Equal(encoded, s.written) {
		return nil
	}
	if err := atomic.WriteFile(s.path, bytes.NewReader(encoded)); err != nil {
		return fmt.Errorf("cannot save %s: %w", s.path, err)
	}
	s.written = encoded
	return nil
}
