// Package tomltext reads a TOML file as entries with line numbers, and changes
// single entries while leaving the rest of the text as the person wrote it.
package tomltext

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding"

	"berth/config/bom"
)

// Far beyond any real file, and low enough that checking one stays instant.
const (
	maxDepth  = 32
	maxValues = 20_000
)

// Document is a valid TOML file.
type Document struct {
	// Entries holds every table and key in the order written.
	Entries []Entry

	text     string
	encoding encoding.Encoding
}

// Entry is a table's header or a key with its value.
type Entry struct {
	// Path is the whole key from the root, as spelled in the file.
	Path  []string
	Line  int
	Value Value

	form form
	// inherited counts the parts of Path that come from the enclosing table.
	inherited int
	// Offsets in the text. For a header all three are where its name starts.
	start, valueStart, end int
	// comments are those inside a value of several lines.
	comments []string
}

type form uint8

const (
	header form = iota
	ownLine
	inline
)

// Error is a mistake in a file's text.
type Error struct {
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// noBreakSpace comes with text copied from a web page.
const noBreakSpace = "\u00a0"

var separators = strings.NewReplacer("_", "", "-", "", " ", "", noBreakSpace, "")

// Fold returns the form in which names are compared, so that font_size,
// Font-Size and fontSize are one name.
func Fold(name string) string { return separators.Replace(strings.ToLower(name)) }

// Parse reads a file's bytes. Mistakes in the text are of type *Error.
func Parse(data []byte) (*Document, error) {
	saved := bom.Encoding(data)
	decoded, err := saved.NewDecoder().Bytes(data)
	if err != nil {
		return nil, err
	}
	s := scanner{text: string(decoded), line: 1}
	if err := s.scan(decoded); err != nil {
		return nil, err
	}
	// Scanning checks the grammar only; decoding finds repeated keys and bad numbers.
	var tables map[string]any
	if err := toml.Unmarshal(decoded, &tables); err != nil {
		return nil, s.explain(err)
	}
	return &Document{Entries: s.entries, text: s.text, encoding: saved}, nil
}

type scanner struct {
	text    string
	entries []Entry
	values  int
	// line is the number of the line that holds offset, which only moves forward.
	offset, line int
}

// scan collects entries up to the first grammar mistake, which decoding reports.
func (s *scanner) scan(text []byte) error {
	parser := unstable.Parser{KeepComments: true}
	parser.Reset(text)
	var table []string
	for parser.NextExpression() {
		switch node := parser.Expression(); node.Kind {
		case unstable.Table, unstable.ArrayTable:
			entry := s.begin(node, nil)
			entry.Value.Kind = Table
			if node.Kind == unstable.ArrayTable {
				entry.Value.Kind = TableList
			}
			entry.valueStart, entry.end = entry.start, entry.start
			if err := s.count(len(entry.Path)); err != nil {
				return err
			}
			table = entry.Path
			s.entries = append(s.entries, entry)
		case unstable.KeyValue:
			if err := s.keyValue(node, table, ownLine); err != nil {
				return err
			}
		}
	}
	return nil
}

// begin reads a node's key. It leaves valueStart at the key's end.
func (s *scanner) begin(node *unstable.Node, table []string) Entry {
	entry := Entry{Path: slices.Clone(table), inherited: len(table)}
	for parts := node.Key(); parts.Next(); {
		part := parts.Node()
		if len(entry.Path) == len(table) {
			entry.start = int(part.Raw.Offset)
		}
		entry.Path = append(entry.Path, string(part.Data))
		entry.valueStart = int(part.Raw.Offset + part.Raw.Length)
	}
	s.line += strings.Count(s.text[s.offset:entry.start], "\n")
	s.offset = entry.start
	entry.Line = s.line
	return entry
}

func (s *scanner) keyValue(node *unstable.Node, table []string, form form) error {
	entry := s.begin(node, table)
	entry.form = form
	entry.end = int(node.Raw.Offset + node.Raw.Length)
	entry.valueStart = len(s.text) - len(strings.TrimLeft(s.text[entry.valueStart:], " \t="))
	var err error
	if entry.Value, err = s.value(node.Value(), len(entry.Path), &entry.comments); err != nil {
		return err
	}
	s.entries = append(s.entries, entry)
	if entry.Value.Kind != Table {
		return nil
	}
	for children := node.Value().Children(); children.Next(); {
		if child := children.Node(); child.Kind == unstable.KeyValue {
			if err := s.keyValue(child, entry.Path, inline); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *scanner) value(node *unstable.Node, depth int, comments *[]string) (Value, error) {
	if err := s.count(depth); err != nil {
		return Value{}, err
	}
	value := Value{Kind: kinds[node.Kind], Text: string(node.Data)}
	if value.Kind != List {
		return value, nil
	}
	for children := node.Children(); children.Next(); {
		child := children.Node()
		if child.Kind == unstable.Comment {
			*comments = append(*comments, commentText(child))
			for following := child.Children(); following.Next(); {
				*comments = append(*comments, commentText(following.Node()))
			}
			continue
		}
		item, err := s.value(child, depth+1, comments)
		if err != nil {
			return Value{}, err
		}
		value.Items = append(value.Items, item)
	}
	return value, nil
}

func commentText(node *unstable.Node) string { return strings.TrimSuffix(string(node.Data), "\r") }

func (s *scanner) count(depth int) error {
	s.values++
	switch {
	case depth > maxDepth:
		return &Error{s.line, fmt.Sprintf("nested more than %d levels deep", maxDepth)}
	case s.values > maxValues:
		return &Error{s.line, fmt.Sprintf("more than %d values", maxValues)}
	}
	return nil
}

// explain quotes the line at fault and adds the fix for the usual mistakes.
func (s *scanner) explain(err error) error {
	decodeErr, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return err
	}
	line, _ := decodeErr.Position()
	source := strings.Trim(strings.SplitN(s.text, "\n", line+1)[line-1], blanks+"\r")
	message := strings.TrimPrefix(decodeErr.Error(), "toml: ")
	switch {
	case strings.Contains(message, "UTF-8") || strings.Contains(s.text, "\x00"):
		return &Error{line, message + "; save the file as UTF-8"}
	case strings.Contains(source, "\r"):
		message = "lines must end in LF or CRLF, not in CR alone"
	case strings.Contains(source, noBreakSpace) && strings.Contains(message, "character"):
		message = "the line holds a no-break space; type a plain one"
	case strings.Contains(source, `\`) && (strings.Contains(message, "escape") || strings.Contains(message, "hex")):
		message += "; " + BackslashAdvice
	case strings.Contains(message, "start of value") || strings.Contains(message, "expected keyword"):
		message = `expected a value: text in straight "quotes", a number, true, false or a [list]`
	}
	return &Error{line, fmt.Sprintf("%.80s: %s", printable(source), message)}
}

// BackslashAdvice is the fix for a Windows path that TOML reads as escapes.
const BackslashAdvice = `put a path with backslashes in single quotes, as in 'C:\tools\nu.exe'`

func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' {
			return ' '
		}
		return r
	}, text)
}
