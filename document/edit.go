package document

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"berth/document/mail"
	"berth/document/textfile"
)

// Editor identifies one view in which the person edits.
type Editor uint64

// Edit is what the person typed since a revision.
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
}

// Between returns the one splice that turns from into to.
func Between(from, to string) Splice {
	const stride = 1024
	var head, tail int
	shorter := min(len(from), len(to))
	for _, step := range []int{stride, 1} {
		for head+step <= shorter && from[head:head+step] == to[head:head+step] {
			head += step
		}
	}
	for head > 0 && head < len(to) && !utf8.RuneStart(to[head]) {
		head--
	}
	for _, step := range []int{stride, 1} {
		for head+tail+step <= shorter && from[len(from)-tail-step:len(from)-tail] == to[len(to)-tail-step:len(to)-tail] {
			tail += step
		}
	}
	for tail > 0 && !utf8.RuneStart(to[len(to)-tail]) {
		tail--
	}
	return Splice{Head: head, Tail: tail, Text: to[head : len(to)-tail]}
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
		current := e.Revision == d.Revision
		switch s := e.Content; {
		case (s == nil) != (d.Kind == Email):
			return errors.New("the edit is for another kind of document")
		case s == nil:
			draft, err := mail.Apply(d.Email, e.Email)
			if err != nil {
				return err
			}
			d.Email, edited.Behind = draft, !current
		case s.Head < 0 || s.Tail < 0 || s.Head > len(d.Content)-s.Tail || (!current && s.Head+s.Tail > 0):
			edited.Resend = true
			return nil
		case s.Head+len(s.Text)+s.Tail > maxGrownBytes:
			return fmt.Errorf("a document can grow to %s; undo that edit", textfile.Size(maxGrownBytes))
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
		d.saveAfterLocked(saveDelay)
		return nil
	})
	return edited, err
}
