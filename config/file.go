package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
)

const maxFileSize = 8 << 20

// Loaded is the outcome of reading the file.
type Loaded struct {
	// Settings are the last good ones, or the defaults, while Err is set.
	Settings Settings
	// Err is a *Problem.
	Err error
	// Warnings name unknown keys and key conflicts, each with its line.
	Warnings []string
}

// File is config.toml on disk. It is safe for concurrent use.
type File struct {
	path string

	// reading is held from a read until its outcome is published, so an older
	// reading never replaces a newer one.
	reading sync.Mutex

	mu      sync.Mutex
	current Loaded
	// updated is closed, and replaced, each time current is set.
	updated chan struct{}
}

// Open loads the file at path. A missing file gives the defaults.
func Open(path string) *File {
	f := &File{path: path, current: Loaded{Settings: Defaults()}, updated: make(chan struct{})}
	f.reload()
	return f
}

// Path returns the path that the file was opened with.
func (f *File) Path() string { return f.path }

// Current returns the latest reading. Edits on disk are seen only while a Watch runs.
func (f *File) Current() Loaded {
	loaded, _ := f.snapshot()
	return loaded
}

// Fresh returns the settings on disk this instant, or the last good ones. It tells no watcher,
// since the file may be half written.
func (f *File) Fresh() Settings {
	if data, err := f.read(); err == nil {
		if _, loaded := decode(f.path, data); loaded.Err == nil {
			return loaded.Settings
		}
	}
	return f.Current().Settings
}

func (f *File) snapshot() (Loaded, <-chan struct{}) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.current, f.updated
}

func (f *File) reload() {
	f.reading.Lock()
	defer f.reading.Unlock()
	data, err := f.read()
	loaded := Loaded{Err: err}
	if err == nil {
		_, loaded = decode(f.path, data)
	}

	f.mu.Lock()
	defer f.mu.Unlock()
	if loaded.Err != nil {
		loaded.Settings = f.current.Settings
	}
	f.current = loaded
	close(f.updated)
	f.updated = make(chan struct{})
}

// read returns the file's bytes; a missing file has none.
func (f *File) read() ([]byte, error) {
	data, err := readSmallFile(f.path)
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		return data, nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return nil, &Problem{File: f.path, Message: err.Error()}
}

func readSmallFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("not a regular file")
	case info.Size() > maxFileSize:
		return nil, fmt.Errorf("larger than %d MiB, which is too large for a settings file", maxFileSize>>20)
	}
	return os.ReadFile(path)
}
