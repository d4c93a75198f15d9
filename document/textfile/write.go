package textfile

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"path/filepath"
)

// ErrChanged is returned when a file does not hold what its writer expected.
var ErrChanged = errors.New("the file changed on disk")

// Replace writes data over a file that still holds expected. It writes in place, which keeps the
// file's mode, owner and links, so the caller must have data stored elsewhere in case it fails.
func (p Pinned) Replace(expected, data []byte) error {
	file, err := p.open(os.O_RDWR)
	if err != nil {
		return err
	}
	defer file.Close()
	if now, err := ReadAll(file, int64(len(expected))); err != nil || !bytes.Equal(now, expected) {
		return ErrChanged
	}
	// The new end goes first, so that a full disk fails before anything is overwritten.
	shared := min(len(expected), len(data))
	if _, err := file.WriteAt(data[shared:], int64(shared)); err != nil {
		return errors.Join(err, file.Truncate(int64(len(expected))))
	}
	if _, err := file.WriteAt(data[:shared], 0); err != nil {
		return err
	}
	if err := cmp.Or(file.Truncate(int64(len(data))), file.Sync()); err != nil {
		return err
	}
	if now, err := p.Read(int64(len(data))); err != nil || !bytes.Equal(now, data) {
		return ErrChanged // Another file was renamed over this one meanwhile.
	}
	return nil
}

// Create makes the file anew and empty, unless something has its name.
func (p Pinned) Create(mode os.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(p.Real), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(p.Real, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	return file.Close()
}
