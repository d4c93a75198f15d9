package document

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/uuid"
	"github.com/natefinch/atomic"

	"berth/document/mail"
	"berth/document/textfile"
)

const (
	maxAttachments     = 30
	maxAttachmentBytes = 18 << 20
)

// Attachment is a file as it was when it was attached.
type Attachment struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
	// Origin is the file that it is a copy of.
	Origin string `json:"origin"`
}

// SignatureMode says where an email's signature is from.
type SignatureMode string

// The modes.
const (
	DefaultSignature SignatureMode = "default"
	CustomSignature  SignatureMode = "custom"
	NoSignature      SignatureMode = "none"
)

type signature struct {
	HTML string `json:"html,omitempty"`
	Text string `json:"text,omitempty"`
}

func signatureOf(draft mail.Draft) signature {
	return signature{HTML: draft.SignatureHTML, Text: draft.SignatureText}
}

// read replaces the parts of a signature for which a file is given.
func (s *signature) read(markup, text *textfile.Pinned) (err error) {
	if markup != nil {
		s.Text = ""
		s.HTML, err = mail.ReadSignature(*markup)
	}
	if text != nil && err == nil {
		s.Text, err = mail.ReadText(*text)
	}
	return err
}

func (s *Store) defaultSignature() (found signature, _ error) {
	var files [2]*textfile.Pinned
	for i, name := range []string{"signature.html", "signature.txt"} {
		if file, err := textfile.Pin(filepath.Join(s.SignatureDir, name)); err == nil {
			files[i] = &file
		} else if !errors.Is(err, fs.ErrNotExist) {
			return found, err
		}
	}
	err := found.read(files[0], files[1])
	return found, err
}

func (d *Document) updateEmailLocked(u Update) (err error) {
	switch {
	case u.Content != nil || u.ReloadExternal:
		return errors.New("this document is an email; change it through email, not content or reloadExternal")
	case u.SignatureMode != "" && u.Signature != nil:
		return errors.New("give signatureMode or signaturePath, not both")
	}
	draft, mode, custom := d.Email, d.SignatureMode, d.Custom
	if u.Email != nil {
		if draft, err = mail.Apply(draft, *u.Email); err != nil {
			return err
		}
	}
	signed := signatureOf(draft)
	if err := signed.read(u.Signature, u.SignatureText); err != nil {
		return err
	}
	if signed != signatureOf(d.Email) {
		mode, custom = CustomSignature, signed
	}
	switch cmp.Or(u.SignatureMode, mode) {
	case "", DefaultSignature:
		if u.SignatureMode != "" || mode == "" {
			signed, err = d.store.defaultSignature()
		}
	case CustomSignature:
		signed = custom
	case NoSignature:
		signed = signature{}
	default:
		err = fmt.Errorf("signatureMode is default, none or custom, not %q", u.SignatureMode)
	}
	if err != nil {
		return err
	}
	if draft, err = mail.Apply(draft, mail.Patch{SignatureHTML: &signed.HTML, SignatureText: &signed.Text}); err != nil {
		return err
	}
	attachments, err := d.attachLocked(u)
	if err != nil {
		return err
	}
	if draft != d.Email || !slices.Equal(attachments, d.Attachments) {
		d.reviseLocked()
	}
	for _, old := range d.Attachments {
		if !slices.ContainsFunc(attachments, func(a Attachment) bool { return d.copyOf(a) == d.copyOf(old) }) {
			_ = os.Remove(d.copyOf(old)) // Or it goes with the document.
		}
	}
	d.Email, d.Attachments, d.SignatureMode, d.Custom = draft, attachments, cmp.Or(u.SignatureMode, mode, DefaultSignature), custom
	return nil
}

// attachLocked copies new attachments into the store, and returns what the list becomes.
func (d *Document) attachLocked(u Update) ([]Attachment, error) {
	attachments := slices.Clone(d.Attachments)
	for _, id := range u.RemoveAttachments {
		i := slices.IndexFunc(attachments, func(a Attachment) bool { return a.ID == id })
		if i < 0 {
			return nil, fmt.Errorf("the email has no attachment with the id %q", id)
		}
		attachments = slices.Delete(attachments, i, i+1)
	}
	if len(attachments)+len(u.AddAttachments) > maxAttachments {
		return nil, fmt.Errorf("an email has up to %d attachments", maxAttachments)
	}
	var total int64
	for _, a := range attachments {
		total += a.Size
	}
	for _, file := range u.AddAttachments {
		data, err := file.Read(maxAttachmentBytes - total)
		if _, large := errors.AsType[*textfile.TooLarge](err); large {
			err = fmt.Errorf("%s takes the attachments past %s in all", file.Path, textfile.Size(maxAttachmentBytes))
		}
		if err != nil {
			return nil, err
		}
		a := Attachment{ID: uuid.NewString(), Name: filepath.Base(file.Path), Size: int64(len(data)), SHA256: digest(data), Origin: file.Real}
		if err := cmp.Or(os.MkdirAll(filepath.Dir(d.copyOf(a)), 0o700), atomic.WriteFile(d.copyOf(a), bytes.NewReader(data))); err != nil {
			return nil, err
		}
		attachments, total = append(attachments, a), total+a.Size
	}
	return attachments, nil
}

func (d *Document) copyOf(a Attachment) string {
	return filepath.Join(d.store.dirOf(d.ID), a.SHA256[:16], a.Name)
}

// AttachmentPath returns the copy that will be sent.
func (d *Document) AttachmentPath(id string) (string, error) {
	state, _ := d.State()
	if i := slices.IndexFunc(state.Attachments, func(a Attachment) bool { return a.ID == id }); i >= 0 {
		return d.copyOf(state.Attachments[i]), nil
	}
	return "", errors.New("that attachment has been removed")
}

// Amend is the person's change to an email's attachments or signature, at whatever revision.
func (d *Document) Amend(u Update) error {
	return d.change(func() error {
		if d.Kind != Email {
			return errors.New("only an email has attachments and a signature")
		}
		return cmp.Or(d.updateEmailLocked(u), d.syncLocked())
	})
}
