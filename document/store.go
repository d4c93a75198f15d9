package document

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/natefinch/atomic"

	"berth/document/mail"
	"berth/document/textfile"
)

const (
	recordName = "document.json"
	// unusedLife is how long a document that no side panel has can still be opened again.
	unusedLife = 30 * 24 * time.Hour
)

// Store keeps each document in a folder of its own, and copies of displaced text beside them.
// Its caller opens a document once at a time.
type Store struct {
	Dir string
	// SignatureDir holds the default signature.
	SignatureDir string
	// Changed, if set, is called after a document may have changed, with no lock held.
	Changed func(*Document)
}

func (s *Store) changed(d *Document) {
	if s.Changed != nil {
		s.Changed(d)
	}
}

func (s *Store) dirOf(id ID) string { return filepath.Join(s.Dir, "open", filepath.Base(string(id))) }

// IDOf returns the id of a file in one owner's side panel, so that opening it again finds its edits.
func IDOf(owner string, file textfile.Pinned) ID {
	return ID(uuid.NewSHA1(uuid.NameSpaceURL, []byte(owner+"\x00"+file.Real)).String())
}

// OpenFile opens a file that has a Kind, as it was left if id has been open before.
func (s *Store) OpenFile(id ID, file textfile.Pinned, title string) (*Document, error) {
	data, text, err := file.ReadText(MaxBytes)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(file.Real)
	if err != nil {
		return nil, err
	}
	d, err := s.read(id)
	if err != nil {
		d = &Document{store: s}
		d.ID, d.Revision, d.Written, d.Path, d.File, d.Content = id, 1, 1, file.Real, file, text
		d.baseOnLocked(data)
	}
	d.Kind, d.Title, d.Mode = KindOf(file.Path), cmp.Or(title, filepath.Base(file.Path)), info.Mode().Perm()
	_ = d.syncLocked() // A failure is in SaveError.
	return d, nil
}

// NewEmail starts a draft.
func (s *Store) NewEmail(title string, u Update) (*Document, error) {
	d := &Document{store: s}
	d.ID, d.Kind, d.Email.BodyHTML = ID(uuid.NewString()), Email, mail.EmptyBody
	err := d.updateEmailLocked(u)
	if d.Revision, d.Written, d.Title = 1, 1, cmp.Or(title, "Email"); err == nil {
		err = d.storeLocked()
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(s.dirOf(d.ID)))
	}
	return d, nil
}

// Load opens a stored document.
func (s *Store) Load(id ID) (*Document, error) {
	d, err := s.read(id)
	if err != nil {
		return nil, fmt.Errorf("the side panel's document cannot be read (%w); open it again", err)
	}
	_ = d.syncLocked() // A failure is in SaveError.
	return d, nil
}

func (s *Store) read(id ID) (d *Document, err error) {
	d = &Document{store: s}
	if d.stored, err = os.ReadFile(filepath.Join(s.dirOf(id), recordName)); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(d.stored, &d.record); err != nil {
		return nil, err
	}
	if d.Delivery != nil && d.Delivery.Status == Sending {
		d.Delivery.Status, d.Delivery.Error = Unknown, "Berth stopped while it was being sent"
	}
	return d, nil
}

func (d *Document) storeLocked() error {
	stored := d.record
	if stored.SaveError = ""; !d.Unsaved && d.Conflict == "" && !d.Personal {
		stored.Content = "" // The file has it.
	}
	data, err := json.Marshal(stored)
	if err != nil || bytes.Equal(data, d.stored) {
		return err
	}
	dir := d.store.dirOf(d.ID)
	if err := cmp.Or(os.MkdirAll(dir, 0o700), atomic.WriteFile(filepath.Join(dir, recordName), bytes.NewReader(data))); err != nil {
		return fmt.Errorf("cannot store the document: %w", err)
	}
	d.stored = data
	return nil
}

// keep saves a copy that Berth never deletes, and returns its path.
func (s *Store) keep(name string, data []byte) (string, error) {
	dir := filepath.Join(s.Dir, "kept", time.Now().Format("2006-01-02")+"-"+digest(data)[:8])
	path := filepath.Join(dir, name)
	if err := cmp.Or(os.MkdirAll(dir, 0o700), atomic.WriteFile(path, bytes.NewReader(data))); err != nil {
		return "", fmt.Errorf("cannot keep a copy of the other version: %w", err)
	}
	return path, nil
}

// Prune deletes the documents that have long been out of use.
func (s *Store) Prune(inUse []ID) {
	entries, _ := os.ReadDir(filepath.Join(s.Dir, "open")) // There may be none yet.
	for _, entry := range entries {
		id := ID(entry.Name())
		if info, err := entry.Info(); err != nil || time.Since(info.ModTime()) < unusedLife || slices.Contains(inUse, id) {
			continue
		}
		if d, err := s.read(id); err == nil {
			if _, err := d.keepPersonalLocked(); err != nil {
				continue
			}
		}
		_ = os.RemoveAll(s.dirOf(id)) // The next host tries again.
	}
}
