package clave

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

const (
	rootFileName  = "workspace" + Extension
	hiddenDirName = ".clave"
	sharedDirName = "workspaces"
	defaultID     = "default"

	// scanWorkers overlaps the waits of a cold disk or a network share.
	scanWorkers = 8
)

// AutoDiscover is a profile's rules for finding files below its workspace.
type AutoDiscover struct {
	Enabled bool `json:"enabled"`
	// Patterns are literal relative paths, tried in each directory.
	Patterns []string `json:"patterns"`
	// Exclude names directories that are not entered.
	Exclude []string `json:"exclude"`
	// MaxDepth is the deepest level looked at; the root is 0.
	MaxDepth int `json:"maxDepth"`
}

func defaultRules() AutoDiscover {
	return AutoDiscover{
		Patterns: []string{rootFileName, hiddenDirName + "/" + rootFileName},
		Exclude:  []string{"node_modules", ".git", "references", "build", "dist", ".next", ".turbo"},
		MaxDepth: 6,
	}
}

// Options say how a workspace finds its files.
type Options struct {
	// Profile is the path of the workspace's own file, if it has one.
	Profile string `json:"profile,omitempty"`
	// WorkspaceID names personal files when there is no profile.
	WorkspaceID string `json:"workspaceId,omitempty"`
}

// ID returns the name of the personal files that are preferred. It is a
// profile's own name, so a workspace whose profile is default.clave has none.
func (o Options) ID() string {
	id := o.WorkspaceID
	if o.Profile != "" {
		id = stem(o.Profile)
	}
	if !isValidID(id) {
		return ""
	}
	return id
}

// SharedDir returns the folder for a project's default and personal files.
func SharedDir(project string) string { return filepath.Join(project, hiddenDirName, sharedDirName) }

// ProjectDir returns the folder that a file describes: the one that holds its
// .clave folder, if it is in one, else its own.
func ProjectDir(path string) string {
	dir := filepath.Dir(path)
	parent := filepath.Dir(dir)
	switch {
	case filepath.Base(dir) == hiddenDirName:
		return parent
	case dir == SharedDir(filepath.Dir(parent)):
		return filepath.Dir(parent)
	}
	return dir
}

// Profiles returns the files that can be the profile of a workspace at root.
func Profiles(root string) []string {
	shared := sharedFiles(root)
	if own := filepath.Join(root, rootFileName); isFile(own) {
		return slices.Insert(shared, 0, own)
	}
	return shared
}

func sharedFiles(project string) (paths []string) {
	dir := SharedDir(project)
	entries, _ := os.ReadDir(dir) // Most projects have none.
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); HasExtension(path) && isFile(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// Discover returns a workspace's files: the profile, then those found, by folder name.
// With a profile it scans only if that says so, and fails with its *Problem if it
// does not load. Folders that cannot be read are passed over.
func Discover(ctx context.Context, root string, options Options) ([]Source, error) {
	root, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	s := scan{rules: defaultRules(), id: options.ID(), workers: make(chan struct{}, scanWorkers)}
	var sources []Source
	var profilePath string
	if options.Profile != "" {
		profile, err := Load(resolve(root, options.Profile), root)
		if err != nil {
			return nil, err
		}
		s.rules, profilePath = profile.AutoDiscover, profile.Path
		if sources = []Source{{Path: profilePath, Root: root}}; !s.rules.Enabled {
			return sources, nil
		}
	}
	s.visit(ctx, root, 0)
	s.running.Wait()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	slices.SortFunc(s.found, func(a, b Source) int {
		return cmp.Or(cmp.Compare(strings.ToLower(filepath.Base(a.Root)), strings.ToLower(filepath.Base(b.Root))), cmp.Compare(a.Root, b.Root))
	})
	return append(sources, slices.DeleteFunc(s.found, func(found Source) bool { return found.Path == profilePath })...), nil
}

type scan struct {
	rules   AutoDiscover
	id      string
	workers chan struct{}
	running sync.WaitGroup

	mu    sync.Mutex
	found []Source
}

func (s *scan) visit(ctx context.Context, dir string, depth int) {
	if ctx.Err() != nil {
		return
	}
	entries, _ := os.ReadDir(dir)
	if path := s.pick(dir, entries); path != "" {
		s.mu.Lock()
		s.found = append(s.found, Source{Path: path, Root: dir})
		s.mu.Unlock()
		if depth > 0 {
			return
		}
	}
	if depth >= s.rules.MaxDepth {
		return
	}
	for _, entry := range entries {
		if !entry.IsDir() || strings.HasPrefix(entry.Name(), ".") || slices.Contains(s.rules.Exclude, entry.Name()) {
			continue
		}
		child := filepath.Join(dir, entry.Name())
		select {
		case s.workers <- struct{}{}:
			s.running.Go(func() {
				s.visit(ctx, child, depth+1)
				<-s.workers
			})
		default:
			s.visit(ctx, child, depth+1)
		}
	}
}

// pick returns a directory's one file, or "". The listing rules out most directories with no further call.
func (s *scan) pick(dir string, entries []fs.DirEntry) string {
	lists := func(name string) bool {
		return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return strings.EqualFold(entry.Name(), name) })
	}
	for _, pattern := range s.rules.Patterns {
		if first, _, _ := strings.Cut(pattern, "/"); lists(first) && isFile(filepath.Join(dir, pattern)) {
			return filepath.Join(dir, pattern)
		}
	}
	if !lists(hiddenDirName) {
		return ""
	}
	shared := sharedFiles(dir)
	if len(shared) == 0 {
		return ""
	}
	for _, id := range []string{s.id, defaultID} {
		if at := slices.IndexFunc(shared, func(path string) bool { return strings.EqualFold(stem(path), id) }); at >= 0 {
			return shared[at]
		}
	}
	return shared[0]
}
