package document

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"berth/document/mail"
	"berth/document/textfile"
)

// Editor identifies one view in which the person edits.
type Editor uint64

// Edit is what the person typed, in the text of a revision and of their own edits since.
type Edit struct {
	Editor   Editor     `json:"editor"`
	Revision int        `json:"revision"`
	Content  *Splice    `json:"content,omitempty"`
	Email    mail.Patch `json:"email,omitzero"`
}

// Splice replaces all of a text but its first Head and last Tail bytes.
type Splice struct {
	Head int    `json:"head,omitzero"`
	Tail int    `json:"tail,omitzero"`
	Text string `json:"text"`
	// Of is the length of the text, which shows up a splice that follows a refused one.
	Of int `json:"of,omitzero"`
}

// Edited answers an Edit.
type Edited struct {
	Revision int `json:"revision"`
	// Resend asks for the whole content, since the text that the splice was for has changed.
	Resend bool `json:"resend,omitzero"`
	// Behind says that the revision also has others' changes, which the editor has yet to get.
	Behind bool `json:"behind,omitzero"`
}

// Edit takes in the person's typing. Their text always stands: a version that they had not seen
// yet becomes the other side of a conflict.
func (d *Document) Edit(e Edit) (edited Edited, _ error) {
	err := d.change(func() error {
		current := e.Revision == d.Revision || (d.editor != 0 && d.editor == e.Editor)
		switch s := e.Content; {
		case (s == nil) != (d.Kind == Email):
			return errors.New("the edit is for another kind of document")
		case s == nil:
			draft, err := mail.Apply(d.Email, e.Email)
			if err != nil {
				return err
			}
			d.Email, edited.Behind = draft, !current
		case s.Head < 0 || s.Tail < 0 || s.Head > len(d.Content)-s.Tail || (s.Head+s.Tail > 0 && (!current || s.Of != len(d.Content))):
			edited.Resend = true
			return nil
		case s.Head+len(s.Text)+s.Tail > MaxGrownBytes:
			return fmt.Errorf("a document can grow to %s; undo that edit", textfile.Size(MaxGrownBytes))
		default:
			// A file has neither lone carriage returns nor, if it is to open again, NULs.
			text := strings.ReplaceAll(textfile.Normal(s.Text), "\x00", "\uFFFD")
			if !current {
				if err := d.overtakeLocked(); err != nil {
					return err
				}
			}
			d.Content, d.Unsaved, edited.Behind = d.Content[:s.Head]+text+d.Content[len(d.Content)-s.Tail:], true, text != s.Text
		}
		if d.reviseLocked(); !edited.Behind {
			d.editor = e.Editor
		}
		d.Personal, d.editedAt, edited.Revision = true, time.Now(), d.Revision
		d.saveAfterLocked(saveDelay + saveDelayPerKiB*time.Duration(len(d.Content)>>10))
		return nil
	})
	return edited, err
}
