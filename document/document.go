// Package document is what a side panel holds: a Markdown or HTML file, or an email draft, that the
// person and an agent both edit. It loses nobody's text.
package document

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"berth/document/mail"
	"berth/document/textfile"
)

const (
	// MaxBytes is the largest file that opens, and MaxContent the most characters that an agent writes.
	MaxBytes   = 2 << 20
	MaxContent = 2_000_000
	// MaxGrownBytes is how large an open document may become.
	MaxGrownBytes = 8 << 20
	// maxFileBytes holds such a document in UTF-16 with CRLF line endings.
	maxFileBytes = 4 * MaxGrownBytes
	// saveDelay lets one write serve a burst of typing.
	saveDelay       = 300 * time.Millisecond
	saveDelayPerKiB = 500 * time.Microsecond
	saveRetry       = 5 * time.Second
)

// ID identifies a document.
type ID string

// Kind is what a document is.
type Kind string

// The kinds.
const (
	Markdown Kind = "markdown"
	HTML     Kind = "html"
	Email    Kind = "email"
)

// KindOf returns the kind of a file, or nothing if it can be no document.
func KindOf(path string) Kind {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".md", ".markdown":
		return Markdown
	case ".html", ".htm":
		return HTML
	}
	return ""
}

// Text is the part of a document that people type.
type Text struct {
	// Content has LF line endings, whatever its file has.
	Content string     `json:"content"`
	Email   mail.Draft `json:"email,omitzero"`
}

// Status is the rest of a document, under Clave's names where it has them.
type Status struct {
	ID       ID     `json:"id"`
	Kind     Kind   `json:"kind"`
	Title    string `json:"title"`
	Revision int    `json:"revision"`
	Path     string `json:"path,omitempty"`
	// SourceHash is the SHA-256 of the file as it was last read or written.
	SourceHash string `json:"sourceHash,omitempty"`
	// Conflict says why the file is left alone.
	Conflict string `json:"conflict,omitempty"`
	// Unsaved is set while the file lacks some of Content, and SaveError if writing it failed.
	Unsaved   bool   `json:"unsaved,omitzero"`
	SaveError string `json:"saveError,omitempty"`
	// Kept is a copy of the version that last gave way to another.
	Kept          string        `json:"keptCopy,omitempty"`
	SignatureMode SignatureMode `json:"signatureMode,omitempty"`
	Attachments   []Attachment  `json:"attachments"`
	Delivery      *Delivery     `json:"delivery,omitempty"`
}

// State is a document at one revision.
type State struct {
	Status
	Text
}

// record is what is stored of a document.
type record struct {
	State
	File textfile.Pinned `json:"file,omitzero"`
	// Mode is for a file that has to be made again.
	Mode fs.FileMode `json:"mode,omitzero"`
	// Personal is set while the text holds something that the person typed.
	Personal bool `json:"personal,omitzero"`
	// Written is the last revision that did not come from the disk.
	Written int `json:"written"`
	// Custom is the signature that the custom mode brings back.
	Custom signature `json:"custom,omitzero"`
}

// Document is an open document. It is safe for concurrent use.
type Document struct {
	store *Store

	mu sync.Mutex
	record
	// source is the file's bytes that SourceHash is of, and stored what the store last got.
	source, stored []byte
	// editor made the latest revision from the one before, and so has its text.
	editor   Editor
	editedAt time.Time
	prepared *Package
	due      *time.Timer
}

func digest(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// change does work under the lock, and then says that the document may have changed.
func (d *Document) change(work func() error) error {
	defer d.store.changed(d)
	d.mu.Lock()
	defer d.mu.Unlock()
	return work()
}

// State returns the document as it is, and the editor that already has its text, if any.
func (d *Document) State() (State, Editor) {
	d.mu.Lock()
	defer d.mu.Unlock()
	state := d.record.State
	state.Attachments = append([]Attachment{}, state.Attachments...)
	return state, d.editor
}

// EditedAt returns when the person last typed in the document.
func (d *Document) EditedAt() time.Time {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.editedAt
}

// Retitle changes the title, which makes no new revision.
func (d *Document) Retitle(title string) {
	_ = d.change(func() error {
		d.Title = title
		return d.syncLocked() // A failure is in SaveError.
	})
}

func (d *Document) reviseLocked() {
	d.Revision++
	d.Written, d.editor, d.prepared = d.Revision, 0, nil
}

func (d *Document) staleLocked(revision int) error {
	return fmt.Errorf("revision %d is stale: the document is at revision %d; read it again and keep what the person changed", revision, d.Revision)
}

// Sync takes in a change on disk and writes what is unsaved.
func (d *Document) Sync() {
	_ = d.change(d.syncLocked) // A failure is in SaveError.
}

func (d *Document) syncLocked() (err error) {
	if d.due != nil {
		d.due.Stop()
		d.due = nil
	}
	if d.SaveError = ""; d.Kind != Email {
		err = d.syncFileLocked()
	}
	if err = errors.Join(err, d.storeLocked()); err != nil {
		d.SaveError = err.Error()
		d.saveAfterLocked(saveRetry)
	}
	return err
}

func (d *Document) saveAfterLocked(delay time.Duration) {
	if d.due == nil {
		d.due = time.AfterFunc(delay, d.Sync)
	}
}

// Close saves the document for the last time.
func (d *Document) Close() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.syncLocked() != nil {
		d.due.Stop()
	}
}

// Retire closes a document that no side panel has any longer. If it holds text of the person's that
// is nowhere else, it returns the path of a copy.
func (d *Document) Retire() (kept string, _ error) {
	d.Close()
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.keepPersonalLocked()
}

func (d *Document) keepPersonalLocked() (kept string, _ error) {
	sent := d.Delivery != nil && d.Delivery.Revision == d.Revision && d.Delivery.Status == Sent
	switch {
	case !d.Personal || sent:
	case d.Kind == Email:
		return d.store.keep("email.html", []byte(mail.Page(d.Email)))
	case d.Unsaved || d.Conflict != "":
		return d.store.keep(filepath.Base(d.Path), textfile.Encode(d.Content, d.source))
	}
	return "", nil
}

// Update is an agent's change. Of the files that it names, the agent's right to read is settled.
type Update struct {
	Content           *string           `json:"content,omitempty"`
	Email             *mail.Patch       `json:"email,omitempty"`
	AddAttachments    []textfile.Pinned `json:"add_attachments,omitempty"`
	RemoveAttachments []string          `json:"remove_attachments,omitempty"`
	Signature         *textfile.Pinned  `json:"signature,omitempty"`
	SignatureText     *textfile.Pinned  `json:"signature_text,omitempty"`
	SignatureMode     SignatureMode     `json:"signature_mode,omitempty"`
	// ReloadExternal settles a conflict in favour of the file.
	ReloadExternal bool `json:"reload_external,omitzero"`
}

// Files returns the files that the update reads.
func (u *Update) Files() (files []*textfile.Pinned) {
	for i := range u.AddAttachments {
		files = append(files, &u.AddAttachments[i])
	}
	return slices.DeleteFunc(append(files, u.Signature, u.SignatureText), func(file *textfile.Pinned) bool { return file == nil })
}

// ForEmail reports whether the update changes anything that only an email has.
func (u *Update) ForEmail() bool {
	return u.Email != nil || len(u.Files())+len(u.RemoveAttachments) > 0 || u.SignatureMode != ""
}

// Update applies all of a change made to a revision, or none of it.
func (d *Document) Update(revision int, u Update) error {
	return d.change(func() (err error) {
		_ = d.syncLocked() // A failure is in SaveError, and the store has the text.
		switch {
		case revision < d.Written || revision > d.Revision:
			return d.staleLocked(revision)
		case d.Kind == Email:
			err = d.updateEmailLocked(u)
		default:
			err = d.updateFileLocked(revision, u)
		}
		_ = d.syncLocked()
		return err
	})
}
