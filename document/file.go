package document

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"berth/document/textfile"
)

// The usual conflicts.
const (
	ChangedOnDisk = "The file changed on disk, and has been left as it is there."
	GoneFromDisk  = "The file has been deleted or moved."
)

func (d *Document) baseOnLocked(data []byte) {
	d.source, d.SourceHash, d.Conflict = data, digest(data), ""
}

func (d *Document) syncFileLocked() error {
	data, err := d.File.Read(maxFileBytes)
	if err == nil && d.source != nil && d.Conflict == "" && bytes.Equal(data, d.source) {
		return d.writeLocked()
	}
	var text string
	if err == nil {
		text, err = d.File.Decode(data)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		d.Conflict = GoneFromDisk
	case err != nil:
		d.Conflict = fmt.Sprintf("The file has been left as it is: %v.", err)
	case text == d.Content:
		d.baseOnLocked(data)
		d.Unsaved = false
	case !d.Unsaved:
		// Whoever wrote the file may have started from a version without the person's edits.
		if d.Personal {
			if err := d.keepLocked(textfile.Encode(d.Content, data)); err != nil {
				return err
			}
		}
		d.adoptLocked(data, text)
	case digest(data) != d.SourceHash:
		d.Conflict = ChangedOnDisk
	default:
		d.baseOnLocked(data)
		return d.writeLocked()
	}
	return nil
}

func (d *Document) adoptLocked(data []byte, text string) {
	// A stored document is read from its file, which is no change unless the file has had one.
	if digest(data) != d.SourceHash || d.Unsaved {
		d.Revision++
		d.Personal = false
	}
	d.baseOnLocked(data)
	d.Content, d.Unsaved, d.editor = text, false, 0
}

func (d *Document) writeLocked() error {
	if !d.Unsaved {
		return nil
	}
	// The store has the text first, so that a write cut short loses nothing.
	if err := d.storeLocked(); err != nil {
		return err
	}
	data := textfile.Encode(d.Content, d.source)
	switch err := d.File.Replace(d.source, data); {
	case errors.Is(err, textfile.ErrChanged):
		d.Conflict = ChangedOnDisk
	case err != nil:
		return err
	default:
		d.baseOnLocked(data)
		d.Unsaved = false
	}
	return nil
}

func (d *Document) keepLocked(data []byte) error {
	path, err := d.store.keep(filepath.Base(d.Path), data)
	if err == nil {
		d.Kept = path
	}
	return err
}

// overtakeLocked readies the document for text whose writer has not seen the latest revision.
func (d *Document) overtakeLocked() error {
	if d.Unsaved {
		return d.keepLocked(textfile.Encode(d.Content, d.source))
	}
	d.SourceHash, d.Conflict = "", ChangedOnDisk
	return nil
}

func (d *Document) updateFileLocked(revision int, u Update) error {
	switch {
	case u.ForEmail():
		return errors.New("this document is a file; email, attachments and signatures are for an email")
	case u.ReloadExternal && u.Content != nil:
		return errors.New("give content or reloadExternal, not both")
	case u.ReloadExternal && d.Unsaved && d.Personal:
		return errors.New("reloading would drop edits of the person's; they choose between the two versions in the side panel")
	case u.ReloadExternal:
		return d.takeFileLocked()
	case u.Content == nil:
		return nil
	case utf8.RuneCountInString(*u.Content) > MaxContent:
		return fmt.Errorf("content holds up to %d characters", MaxContent)
	case strings.Contains(*u.Content, "\x00"):
		return errors.New("content holds a NUL character, which is not text")
	}
	text := textfile.Normal(strings.TrimPrefix(*u.Content, "\uFEFF"))
	if text == d.Content {
		return nil
	}
	if revision != d.Revision {
		if err := d.overtakeLocked(); err != nil {
			return err
		}
	}
	d.Content, d.Unsaved = text, true
	d.reviseLocked()
	return nil
}

func (d *Document) takeFileLocked() error {
	data, text, err := d.File.ReadText(maxFileBytes)
	if err == nil && d.Unsaved {
		err = d.keepLocked(textfile.Encode(d.Content, data))
	}
	if err == nil {
		d.adoptLocked(data, text)
	}
	return err
}

// Choice is the person's answer to a conflict.
type Choice string

// The choices. Either side is kept in a copy when the other is chosen.
const (
	UseMine Choice = "mine"
	UseFile Choice = "file"
	// ForgetCopy stops telling of that copy.
	ForgetCopy Choice = "forget"
)

// Resolve settles a conflict.
func (d *Document) Resolve(choice Choice) error {
	return d.change(func() (err error) {
		switch {
		case choice == ForgetCopy:
			d.Kept = ""
		case d.Conflict == "":
		case choice == UseFile:
			err = d.takeFileLocked()
		default:
			err = d.overruleFileLocked()
		}
		_ = d.syncLocked() // A failure is in SaveError.
		return err
	})
}

func (d *Document) overruleFileLocked() error {
	data, err := d.File.Read(maxFileBytes)
	encoded := textfile.Encode(d.Content, d.source)
	if errors.Is(err, fs.ErrNotExist) {
		err = d.File.Create(d.Mode)
	} else if err == nil {
		if _, problem := textfile.Decode(data); problem == nil {
			encoded = textfile.Encode(d.Content, data)
		}
		err = d.keepLocked(data)
	}
	if err != nil {
		return err
	}
	return d.File.Replace(data, encoded)
}

// OnDisk returns the file's own text, to compare with.
func (d *Document) OnDisk() (string, error) {
	_, text, err := d.File.ReadText(maxFileBytes)
	return text, err
}
