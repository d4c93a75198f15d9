// Package jsonc reads JSON with comments and edits it in place, leaving every
// byte that an edit does not concern as it was.
package jsonc

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding"

	"berth/config/bom"
)

const (
	// maxDepth keeps the recursive parser from exhausting the stack.
	maxDepth = 100
	// A value takes a hundred times the memory of its shortest text, so size alone is no bound.
	maxContainers = 200_000
	maxValues     = 1_000_000
)

// Error is a mistake in the text.
type Error struct {
	// Line is zero for a mistake in the text as a whole.
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// Document is a parsed file and the way it was saved.
type Document struct {
	root     hujson.Value
	text     []byte
	encoding encoding.Encoding
	// newline and step are the file's line ending and one level of its indent.
	newline, step string
}

var (
	firstIndent   = regexp.MustCompile(`\n([ \t]+)"`)
	parserMessage = regexp.MustCompile(`(?s)^hujson: line (\d+), column \d+: (.*)`)
)

// Parse reads a file's bytes. Mistakes in the text are of type *Error.
func Parse(data []byte) (*Document, error) {
	d := &Document{encoding: bom.Encoding(data), newline: "\n", step: "  "}
	text, err := d.encoding.NewDecoder().Bytes(data)
	if err != nil {
		return nil, err
	}
	if bytes.Contains(text, []byte("\r\n")) {
		d.newline = "\r\n"
	}
	if match := firstIndent.FindSubmatch(text); match != nil {
		d.step = string(match[1])
	}
	// The parser refuses a comment on a last line that has no ending.
	d.text = slices.Concat(text, []byte("\n"))
	if err := d.screen(); err != nil {
		return nil, err
	}
	if d.root, err = hujson.Parse(d.text); err != nil {
		return nil, d.explain(err)
	}
	d.root.AfterExtra = bytes.TrimSuffix(d.root.AfterExtra, []byte("\n"))
	return d, nil
}

// screen refuses what the parser would misread or choke on.
func (d *Document) screen() error {
	if len(bytes.TrimSpace(d.text)) == 0 {
		return &Error{Line: 1, Message: "the file is empty; expected an object in braces"}
	}
	line := 0
	for text := range bytes.Lines(d.text) {
		if line++; !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
			return &Error{Line: line, Message: "this is not UTF-8 text; save the file as UTF-8"}
		}
	}
	var depth, containers, values int
	for at := 0; at < len(d.text); at += tokenLength(d.text[at:]) {
		switch d.text[at] {
		case ',':
			values++
		case '{', '[':
			containers++
			if depth++; depth > maxDepth {
				return &Error{Line: d.lineAt(at), Message: fmt.Sprintf("nested more than %d levels deep", maxDepth)}
			}
		case '}', ']':
			depth--
		}
	}
	if containers > maxContainers || values > maxValues {
		return &Error{Message: fmt.Sprintf("holds more than %d objects and lists, or %d values", maxContainers, maxValues)}
	}
	return nil
}

// tokenLength measures the string or comment that text starts with; anything else is one byte.
// A line comment stops short of its line ending.
func tokenLength(text []byte) int {
	switch {
	case text[0] == '"':
		for at := 1; at < len(text); at++ {
			switch text[at] {
			case '\\':
				at++
			case '"':
				return at + 1
			}
		}
		return len(text)
	case bytes.HasPrefix(text, []byte("//")):
		comment, _, _ := bytes.Cut(text, []byte("\n"))
		return len(bytes.TrimSuffix(comment, []byte("\r")))
	case bytes.HasPrefix(text, []byte("/*")):
		_, rest, _ := bytes.Cut(text[2:], []byte("*/"))
		return len(text) - len(rest)
	}
	return 1
}

func (d *Document) explain(err error) error {
	match := parserMessage.FindStringSubmatch(err.Error())
	if match == nil {
		return err
	}
	line, _ := strconv.Atoi(match[1])
	message := match[2]
	literal, invalid := strings.CutPrefix(message, "invalid literal: ")
	switch {
	case strings.HasSuffix(message, "unexpected EOF"):
		line = d.lineAt(len(bytes.TrimRight(d.text, " \t\r\n")))
		message = "the file ends before a quote, bracket or comment is closed"
	case invalid && strings.Contains(literal, "\n"):
		message = `a string must close on the line where it opens; write \n for a line break`
	case invalid && strings.Contains(literal, `\`):
		message = fmt.Sprintf(`%.80s has a lone backslash; write / or \\`, literal)
	case invalid:
		message = fmt.Sprintf("%.80s is not JSON; expected text in double quotes, a number, true, false or null", literal)
	}
	return &Error{Line: line, Message: message}
}

func (d *Document) lineAt(offset int) int { return 1 + bytes.Count(d.text[:offset], []byte("\n")) }

// Root returns the top-level value.
func (d *Document) Root() *Node { return &Node{document: d, value: &d.root} }

// Bytes returns the edited file in the encoding that it came in.
func (d *Document) Bytes() ([]byte, error) { return d.encoding.NewEncoder().Bytes(d.root.Pack()) }
