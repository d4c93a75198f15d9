// Package textfile reads files within a limit, and writes text back the way its file was saved.
package textfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// ErrRelinked is returned when a pinned path has come to lead somewhere else.
var ErrRelinked = errors.New("has been replaced by a link to another file")

// TooLarge is the error for a file past a limit.
type TooLarge struct {
	Path        string
	Size, Limit int64
}

func (e *TooLarge) Error() string {
	return fmt.Sprintf("%s is too large: it has %s, and the limit is %s", e.Path, Size(e.Size), Size(e.Limit))
}

// Size spells a number of bytes for people.
func Size(bytes int64) string {
	switch size := float64(bytes); {
	case bytes == 1:
		return "1 byte"
	case bytes < 1000:
		return fmt.Sprintf("%d bytes", bytes)
	case bytes < 1000<<10:
		return fmt.Sprintf("%.3g KB", size/(1<<10))
	case bytes < 1000<<20:
		return fmt.Sprintf("%.3g MB", size/(1<<20))
	default:
		return fmt.Sprintf("%.1f GB", size/(1<<30))
	}
}

// Stat describes a regular file, and says what is wrong with any other path.
func Stat(path string) (fs.FileInfo, error) {
	if !filepath.IsAbs(path) {
		return nil, fmt.Errorf("%q is not a full path", path)
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s: %w", path, fs.ErrNotExist)
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, fmt.Errorf("%s is a folder, not a file", path)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is a pipe or a device, not a file", path)
	}
	return info, nil
}

// Pinned is a path, and where its links led when its use was allowed.
type Pinned struct {
	Path string `json:"path"`
	Real string `json:"real,omitempty"`
}

// Pin follows the links of a file's path.
func Pin(path string) (Pinned, error) {
	if _, err := Stat(path); err != nil {
		return Pinned{}, err
	}
	target, err := filepath.EvalSymlinks(path)
	return Pinned{Path: filepath.Clean(path), Real: target}, err
}

// Read returns the file's bytes.
func (p Pinned) Read(limit int64) ([]byte, error) {
	file, err := p.open(os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return ReadAll(file, limit)
}

// ReadText returns the file's bytes and their text.
func (p Pinned) ReadText(limit int64) (data []byte, text string, err error) {
	if data, err = p.Read(limit); err == nil {
		text, err = p.Decode(data)
	}
	return data, text, err
}

// Decode is the package's Decode with the file's name in its error.
func (p Pinned) Decode(data []byte) (string, error) {
	text, err := Decode(data)
	if err != nil {
		err = fmt.Errorf("%s %w", p.Path, err)
	}
	return text, err
}

func (p Pinned) open(flags int) (*os.File, error) {
	if _, err := Stat(p.Real); err != nil { // Opening a pipe would wait for its writer.
		return nil, err
	}
	file, err := os.OpenFile(p.Real, flags, 0)
	if err != nil {
		return nil, err
	}
	// Checked once it is open, so that no link can be put in between.
	now, _ := filepath.EvalSymlinks(p.Real)
	named, _ := os.Lstat(p.Real)
	if opened, _ := file.Stat(); now != p.Real || !os.SameFile(opened, named) {
		file.Close()
		return nil, fmt.Errorf("%s %w", p.Real, ErrRelinked)
	}
	return file, nil
}

// ReadAll reads an open file, and refuses a large one without reading it.
func ReadAll(file *os.File, limit int64) ([]byte, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	var data []byte
	if info.Size() <= limit {
		data, err = io.ReadAll(io.LimitReader(file, limit+1))
	}
	if size := max(info.Size(), int64(len(data))); size > limit {
		return nil, &TooLarge{Path: file.Name(), Size: size, Limit: limit}
	}
	return data, err
}
