// Package mail turns a draft into a MIME message, and sends it or hands it to a mail program.
package mail

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Clave's limits, in characters.
const (
	MaxHeader        = 2000
	maxBody          = 500_000
	maxSignatureHTML = 4_500_000
)

// EmptyBody is the body of a draft that was given none.
const EmptyBody = "<p></p>"

// Fields are an email's parts, under Clave's names.
type Fields[T any] struct {
	From          T `json:"from"`
	To            T `json:"to"`
	Cc            T `json:"cc"`
	Bcc           T `json:"bcc"`
	Subject       T `json:"subject"`
	BodyHTML      T `json:"bodyHtml"`
	SignatureHTML T `json:"signatureHtml"`
	SignatureText T `json:"signatureText"`
	ReplyTo       T `json:"replyTo,omitempty"`
	InReplyTo     T `json:"inReplyTo,omitempty"`
	References    T `json:"references,omitempty"`
	// ThreadID is Gmail's. It is kept, and not sent.
	ThreadID T `json:"threadId,omitempty"`
}

// Draft is an email being written.
type Draft = Fields[string]

// Patch changes the fields of a draft that it sets.
type Patch = Fields[*string]

type field[T any] struct {
	name  string
	value *T
	limit int
}

func (f *Fields[T]) each() []field[T] {
	return []field[T]{
		{"from", &f.From, MaxHeader}, {"to", &f.To, MaxHeader}, {"cc", &f.Cc, MaxHeader}, {"bcc", &f.Bcc, MaxHeader},
		{"subject", &f.Subject, MaxHeader}, {"replyTo", &f.ReplyTo, MaxHeader}, {"inReplyTo", &f.InReplyTo, MaxHeader},
		{"references", &f.References, MaxHeader}, {"threadId", &f.ThreadID, MaxHeader},
		{"bodyHtml", &f.BodyHTML, maxBody}, {"signatureHtml", &f.SignatureHTML, maxSignatureHTML}, {"signatureText", &f.SignatureText, maxBody},
	}
}

// Apply returns the patched draft, or why the patch cannot be in an email.
func Apply(draft Draft, patch Patch) (Draft, error) {
	targets := draft.each()
	for i, f := range patch.each() {
		if *f.value == nil {
			continue
		}
		value := **f.value
		if length := utf8.RuneCountInString(value); length > f.limit {
			return draft, fmt.Errorf("the email's %s has %d characters, and the limit is %d", f.name, length, f.limit)
		}
		if f.limit == MaxHeader && strings.ContainsFunc(value, breaksHeader) {
			return draft, fmt.Errorf("the email's %s must be one line, with no control characters", f.name)
		}
		*targets[i].value = value
	}
	return draft, nil
}

// Diff returns the patch that turns one draft into another.
func Diff(from, to Draft) (patch Patch) {
	before, changes := from.each(), patch.each()
	for i, f := range to.each() {
		if *f.value != *before[i].value {
			*changes[i].value = f.value
		}
	}
	return patch
}

// OneLine makes pasted text fit for a header.
func OneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if breaksHeader(r) {
			return ' '
		}
		return r
	}, text)
}

func breaksHeader(r rune) bool { return r != '\t' && unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) }
