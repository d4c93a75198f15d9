// Package pad keeps the text of boards' pads, each in a plain file that outlives its pane.
package pad

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	atomicfile "github.com/natefinch/atomic"
)

const (
	// MaxBytes is how much text a pad holds.
	MaxBytes  = 1 << 20
	extension = ".txt"
	// openingBytes is as much of a pad as a list of them needs.
	openingBytes = 512
)

// ErrTooLong refuses text beyond MaxBytes.
var ErrTooLong = fmt.Errorf("a pad holds up to %d MiB of text", MaxBytes>>20)

// ID names a pad's file.
type ID string

// Store is a folder of pads. It is safe for concurrent use.
type Store struct {
	dir string
	// writing is taken before mu, so texts reach the disk in order.
	writing sync.Mutex

	mu      sync.Mutex
	unsaved map[ID]string
	failing atomic.Bool
}

// NewStore returns the pads in dir, which is made when the first is saved.
func NewStore(dir string) *Store { return &Store{dir: dir, unsaved: map[ID]string{}} }

func (s *Store) path(id ID) (string, error) {
	name := string(id) + extension
	if id == "" || filepath.Base(name) != name || !filepath.IsLocal(name) {
		return "", fmt.Errorf("%q is not a pad's id", id)
	}
	return filepath.Join(s.dir, name), nil
}

// Text returns a pad's latest text, saved or not. A pad with no file is empty.
func (s *Store) Text(id ID) (string, error) {
	text, err := s.read(id, 2*MaxBytes+8) // Still too long once a BOM and every CR have gone.
	if len(text) > MaxBytes {
		path, _ := s.path(id)
		return "", fmt.Errorf("%w, and %s is longer", ErrTooLong, path)
	}
	return text, err
}

func (s *Store) read(id ID, most int64) (string, error) {
	if text, waiting := s.waiting(id); waiting {
		return text, nil
	}
	path, err := s.path(id)
	if err != nil {
		return "", err
	}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, most))
	// Another editor may have saved it.
	return strings.ToValidUTF8(strings.ReplaceAll(strings.TrimPrefix(string(data), "\uFEFF"), "\r\n", "\n"), "\uFFFD"), err
}

func (s *Store) waiting(id ID) (text string, waiting bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	text, waiting = s.unsaved[id]
	return text, waiting
}

// Set replaces a pad's text, which is held in memory until a Save succeeds.
func (s *Store) Set(id ID, text string) error {
	if _, err := s.path(id); err != nil {
		return err
	} else if len(text) > MaxBytes {
		return ErrTooLong
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unsaved[id] = text
	return nil
}

// Save returns once every text that was set before it is on disk, whole.
func (s *Store) Save() (failure error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	s.mu.Lock()
	texts := maps.Clone(s.unsaved)
	s.mu.Unlock()
	for id, text := range texts {
		if err := s.write(id, text); err != nil {
			failure = fmt.Errorf("cannot save a pad: %w", err)
			continue
		}
		s.mu.Lock()
		if s.unsaved[id] == text {
			delete(s.unsaved, id)
		}
		s.mu.Unlock()
	}
	s.failing.Store(failure != nil)
	return failure
}

// Failing reports whether the last Save left text that is only in memory.
func (s *Store) Failing() bool { return s.failing.Load() }

func (s *Store) write(id ID, text string) error {
	path, _ := s.path(id) // Set has checked it.
	if text == "" {
		if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	return atomicfile.WriteFile(path, strings.NewReader(text))
}

// Summary is enough to tell a pad by.
type Summary struct {
	ID        ID        `json:"id"`
	FirstLine string    `json:"first_line"`
	Changed   time.Time `json:"changed"`
}

// List returns every pad that has text, the last changed first.
func (s *Store) List() (pads []Summary, _ error) {
	changed := map[ID]time.Time{}
	s.mu.Lock()
	for id := range s.unsaved {
		changed[id] = time.Now()
	}
	s.mu.Unlock()
	entries, err := os.ReadDir(s.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		name, isPad := strings.CutSuffix(entry.Name(), extension)
		if info, err := entry.Info(); isPad && err == nil && info.Mode().IsRegular() && changed[ID(name)].IsZero() {
			changed[ID(name)] = info.ModTime()
		}
	}
	for id, at := range changed {
		// One that cannot be read is listed all the same; its pane says why.
		if text, err := s.read(id, openingBytes); text != "" || err != nil {
			line, _, _ := strings.Cut(strings.TrimSpace(text[:min(len(text), openingBytes)]), "\n")
			pads = append(pads, Summary{ID: id, FirstLine: strings.ToValidUTF8(line, ""), Changed: at})
		}
	}
	slices.SortFunc(pads, func(a, b Summary) int { return b.Changed.Compare(a.Changed) })
	return pads, nil
}
