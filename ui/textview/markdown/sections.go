// Package markdown turns GitHub-flavoured Markdown into the parts of a rich view. A text is only
// cut into sections at first, and each is parsed when it is needed.
package markdown

import (
	"regexp"
	"strings"

	"berth/ui/textview"
)

// A section is ended at the next block after usualSection bytes, and at the next line after longSection.
const usualSection, longSection = 512, 16 << 10

var (
	frontMatter = regexp.MustCompile(`^---\r?\n([\w-]+:(?s:.*?\n))---\r?(\n|$)`)
	listItem    = regexp.MustCompile(`^([-*+]|\d{1,9}[.)])[ \t]`)
	definition  = regexp.MustCompile(`^\[([^\[\]]+)\]:[ \t]*\S+([ \t]+["'(].*)?\s*$`)
	label       = regexp.MustCompile(`\[[^\[\]]+\]`)
	tableRule   = regexp.MustCompile(`^[ :-]*\|[ |:-]*-[ |:-]*\s*$`)
)

type options struct {
	dir        string
	keepsLines bool
}

// section is Markdown that can be parsed alone.
type section struct {
	options
	text string
	// definitions are those of the links that it refers to.
	definitions string
	// header is the first two lines of the table that it goes on with.
	header string
}

func (s section) Len() int { return len(s.text) }

// Parts shows text. Images are found from dir; if that is empty, none is loaded.
func Parts(text, dir string) []textview.Part { return options{dir: dir}.parts(text) }

// Message is Parts for a chat, where every line break is meant.
func Message(text, dir string) []textview.Part {
	return options{dir: dir, keepsLines: true}.parts(text)
}

func (o options) parts(text string) []textview.Part {
	c := cutter{text: strings.TrimPrefix(text, "\ufeff"), options: o, definitions: map[string]string{}}
	if strings.HasPrefix(c.text, "---") {
		if found := frontMatter.FindStringSubmatch(c.text[:min(len(c.text), longSection)]); found != nil {
			c.parts, c.text = textview.Code("yaml", found[1]), c.text[len(found[0]):]
		}
	}
	c.cut()
	if len(c.definitions) > 0 {
		for i, part := range c.parts {
			if s, ok := part.(section); ok {
				c.parts[i] = c.defined(s)
			}
		}
	}
	return c.parts
}

type cutter struct {
	options
	text        string
	parts       []textview.Part
	definitions map[string]string
	// The open section starts at start, and goes on with the table that has header, if any.
	start  int
	header string
	// shows is set once it has more than definitions.
	shows bool
}

func (c *cutter) lineAt(at int) string {
	if end := strings.IndexByte(c.text[at:], '\n'); end >= 0 {
		return c.text[at : at+end+1]
	}
	return c.text[at:]
}

func (c *cutter) cut() {
	var previous, table, inner string
	for at := 0; at < len(c.text); {
		line := c.lineAt(at)
		fence, size, blank, afterBlank := fenceOf(line), at-c.start, isBlank(line), isBlank(previous)
		if blank {
			table = ""
		}
		switch {
		case inner != "":
			if closes(line, inner) {
				inner = ""
			}
		case fence != "" && line[0] != ' ':
			c.end(at, "")
			at = c.code(at+len(line), fence, line[len(fence):])
			c.start, previous, table = at, "", ""
			continue
		case fence != "":
			inner = fence
		case line[0] == '[' && (afterBlank || previous[0] == '[') && definition.MatchString(line):
			if name := labelKey(line[:strings.IndexByte(line, ']')+1]); c.definitions[name] == "" {
				c.definitions[name] = strings.TrimSpace(line) + "\n"
			}
			at, previous = at+len(line), line
			continue
		case size > longSection/2 && line[0] > ' ', size > usualSection && afterBlank && line[0] > ' ' && !listItem.MatchString(line):
			c.end(at, table)
		case table == "" && strings.Contains(previous, "|") && len(previous) < longSection && tableRule.MatchString(line):
			table = previous + line
		}
		if at-c.start > longSection {
			c.end(at, table)
		}
		at, previous, c.shows = at+len(line), line, c.shows || !blank
	}
	c.end(len(c.text), "")
}

// end closes the open section, and opens one that goes on with a table's header.
func (c *cutter) end(at int, header string) {
	switch text := c.text[c.start:at]; {
	case !c.shows:
	case len(text) <= textview.LongestPiece:
		c.parts = append(c.parts, section{text: text, options: c.options, header: c.header})
	default:
		for _, piece := range textview.Pieces(text) {
			c.parts = append(c.parts, section{text: piece, options: c.options})
		}
	}
	c.start, c.header, c.shows = at, header, false
}

// code adds the block whose first line is at start, and returns where the text goes on.
func (c *cutter) code(start int, fence, info string) int {
	end, closing := start, ""
	for ; end < len(c.text); end += len(closing) {
		if closing = c.lineAt(end); closes(closing, fence) {
			break
		}
	}
	c.parts = append(c.parts, textview.Code(language(info), c.text[start:end])...)
	return min(end+len(closing), len(c.text))
}

func language(info string) string {
	for word := range strings.FieldsFuncSeq(info, func(r rune) bool { return r <= ' ' || r == ',' || r == '{' }) {
		return word
	}
	return ""
}

func isBlank(line string) bool { return line == "" || line[0] <= ' ' && strings.TrimSpace(line) == "" }

// fenceOf returns the backticks or tildes with which a line opens a code block, if it does.
func fenceOf(line string) string {
	rest := strings.TrimLeft(line, " ")
	if len(line)-len(rest) > 3 || !strings.HasPrefix(rest, "```") && !strings.HasPrefix(rest, "~~~") {
		return ""
	}
	info := strings.TrimLeft(rest, rest[:1])
	if rest[0] == '`' && strings.Contains(info, "`") {
		return ""
	}
	return rest[:len(rest)-len(info)]
}

func closes(line, fence string) bool {
	own := fenceOf(line)
	return strings.HasPrefix(own, fence) && strings.TrimSpace(line) == own
}

func labelKey(label string) string { return strings.ToLower(strings.Join(strings.Fields(label), " ")) }

// defined gives a section the definitions of the links that it refers to.
func (c *cutter) defined(s section) section {
	if !strings.Contains(s.text, "[") {
		return s
	}
	var definitions strings.Builder
	given := map[string]bool{}
	for _, name := range label.FindAllString(s.text, -1) {
		if name = labelKey(name); !given[name] && definitions.Len() < longSection {
			given[name] = true
			definitions.WriteString(c.definitions[name])
		}
	}
	s.definitions = definitions.String()
	return s
}
