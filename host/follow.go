package host

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"berth/workspace"
	"berth/workspace/clave"
	"berth/workspace/git"
)

// followed is what the host keeps current about a workspace's folder. The host's lock guards it.
type followed struct {
	ctx  context.Context
	stop context.CancelFunc

	checkout    string
	summary     *git.Summary
	diffVersion int

	// reading is taken before the host's lock, so that files are taken in in order.
	reading sync.Mutex
	watcher *clave.Watcher
	// read is closed once files has been filled for the first time.
	read           chan struct{}
	files          []*layoutFile
	problems       []clave.Problem
	layoutsVersion int
}

// layoutFile is a loaded .clave file and where trust in it is kept.
type layoutFile struct {
	*clave.File
	repository string
	// resolved is Path with symlinks followed.
	resolved string
}

func repositoryOf(dir string) (root string, inGit bool) {
	if checkout, inGit := workspace.Checkout(dir); inGit {
		return workspace.RepositoryRoot(checkout), true
	}
	return dir, false
}

func located(file *clave.File) *layoutFile {
	repository, _ := repositoryOf(filepath.Dir(file.Path))
	resolved, _ := filepath.EvalSymlinks(file.Path) // An empty path is in no trusted folder.
	return &layoutFile{File: file, repository: repository, resolved: resolved}
}

// followLocked starts watching a workspace's checkout and layouts. The home folder is too large
// to scan, and a dotfiles repository is not what its workspace is about.
func (h *Host) followLocked(c *caller, w *workspace.Workspace) {
	f := &followed{read: make(chan struct{})}
	f.ctx, f.stop = context.WithCancel(context.Background())
	h.followed[w.ID] = f
	dir, command := w.Dir, git.New(c.env)
	if root, inGit := repositoryOf(dir); inGit && !isHome(dir) {
		w.Repository = root
		f.checkout, _ = workspace.Checkout(dir)
		go command.Watch(f.ctx, dir, func() { //nolint:errcheck // Without git there is no branch to show.
			if summary, err := command.Summary(f.ctx, dir); err == nil {
				h.locked(func() {
					f.summary = &summary
					f.diffVersion++
					h.snapshotsChangedSoonLocked()
				})
			}
		})
	} else {
		w.Repository = ""
	}
	go func() {
		watcher, err := clave.Watch(dir, func() { h.readLayouts(w, f) })
		if err != nil {
			log.Printf("the .clave files of %s will not reload by themselves: %v", dir, err)
		} else {
			context.AfterFunc(f.ctx, func() { _ = watcher.Close() })
		}
		f.reading.Lock()
		f.watcher = watcher
		f.reading.Unlock()
		h.readLayouts(w, f)
		close(f.read)
	}()
}

func (h *Host) layoutOptionsLocked(w *workspace.Workspace) clave.Options {
	options := clave.Options{WorkspaceID: h.settings.Current().Settings.Workspaces.PersonalID}
	if w.Profile != workspace.NoProfile {
		options.Profile = w.Profile
		if usual := filepath.Join(w.Dir, "workspace"+clave.Extension); w.Profile == "" && isFile(usual) {
			options.Profile = usual
		}
	}
	return options
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// readLayouts finds and loads a workspace's files. One that no longer parses keeps its templates.
func (h *Host) readLayouts(w *workspace.Workspace, f *followed) {
	f.reading.Lock()
	defer f.reading.Unlock()
	var options clave.Options
	var byHand []workspace.File
	var earlier []*layoutFile
	h.locked(func() { options, byHand, earlier = h.layoutOptionsLocked(w), slices.Clone(w.Files), f.files })

	var problems []clave.Problem
	note := func(path string, err error) {
		if problem, ok := errors.AsType[*clave.Problem](err); ok {
			problems = append(problems, *problem)
		} else if err != nil {
			problems = append(problems, clave.Problem{File: path, Message: err.Error()})
		}
	}
	var sources []clave.Source
	if options.Profile != "" || !isHome(w.Dir) {
		var err error
		if sources, err = clave.Discover(f.ctx, w.Dir, options); err != nil && options.Profile != "" {
			sources = []clave.Source{{Path: options.Profile, Root: w.Dir}} // Loading it names the problem.
			for _, file := range earlier {
				byHand = append(byHand, workspace.File{Path: file.Path, Root: file.Root})
			}
		}
	}
	for _, file := range byHand {
		if !slices.ContainsFunc(sources, func(s clave.Source) bool { return s.Path == file.Path }) {
			sources = append(sources, clave.Source(file))
		}
	}
	if f.watcher != nil {
		if err := f.watcher.Follow(sources...); err != nil && f.ctx.Err() == nil {
			note(w.Dir, fmt.Errorf("its .clave files will not reload by themselves: %w", err))
		}
	}
	var files []*layoutFile
	for _, source := range sources {
		file, err := clave.Load(source.Path, source.Root)
		switch before := slices.IndexFunc(earlier, func(e *layoutFile) bool { return e.Path == source.Path }); {
		case err == nil:
			files, problems = append(files, located(file)), append(problems, file.Warnings...)
		case errors.Is(err, fs.ErrNotExist):
		default:
			if note(source.Path, err); before >= 0 {
				files = append(files, earlier[before])
			}
		}
	}
	h.locked(func() {
		f.files, f.problems = files, problems
		if f.ctx.Err() == nil && !h.stopping {
			h.takeInLayoutsLocked()
			h.changedLocked()
		}
	})
}

// rereadLayouts takes in a change that Berth made itself, without waiting for the watcher.
func (h *Host) rereadLayouts(w *workspace.Workspace) {
	var f *followed
	if h.locked(func() { f = h.followed[w.ID] }); f != nil {
		h.readLayouts(w, f)
	}
}

// awaitLayouts waits until the files of these workspaces, or of all, have been read once.
func (h *Host) awaitLayouts(c *caller, only ...workspace.ID) {
	var reads []chan struct{}
	h.locked(func() {
		for id, f := range h.followed {
			if len(only) == 0 || slices.Contains(only, id) {
				reads = append(reads, f.read)
			}
		}
	})
	for _, read := range reads {
		select {
		case <-read:
		case <-c.ctx.Done():
		}
	}
}
