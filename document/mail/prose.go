package mail

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/parser"
	markdownhtml "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// anyIndent makes a paragraph of what Markdown would take for code.
type anyIndent struct{ parser.BlockParser }

func (anyIndent) CanAcceptIndentedLine() bool { return true }

// prose is the Markdown that people type in a letter. It leaves out what would swallow or restyle
// ordinary text: raw HTML, link definitions, indented code and underlined headings.
var prose = sync.OnceValue(func() goldmark.Markdown {
	return goldmark.New(goldmark.WithParser(parser.NewParser(
		parser.WithBlockParsers(
			util.Prioritized(parser.NewListParser(), 1), util.Prioritized(parser.NewListItemParser(), 2), util.Prioritized(parser.NewATXHeadingParser(), 3),
			util.Prioritized(parser.NewBlockquoteParser(), 4), util.Prioritized(anyIndent{parser.NewParagraphParser()}, 5)),
		parser.WithInlineParsers(util.Prioritized(parser.NewCodeSpanParser(), 1), util.Prioritized(parser.NewLinkParser(), 2), util.Prioritized(parser.NewEmphasisParser(), 3)),
	)), goldmark.WithRendererOptions(markdownhtml.WithHardWraps()))
})

// FromProse returns the HTML of a body that the person typed as text.
func FromProse(text string) string {
	var markup strings.Builder
	_ = prose().Convert([]byte(text), &markup) // Only the writer can fail.
	return cmp.Or(strings.TrimSpace(markup.String()), EmptyBody)
}

// ToProse returns a body as text to edit, if FromProse would give all of it back.
func ToProse(markup string) (text string, lossless bool) {
	escaped, known := spell(markup, true)
	if !known {
		return "", false
	}
	plain, _ := spell(markup, false)
	for _, text := range []string{plain, escaped} {
		if again, _ := spell(FromProse(text), true); again == escaped {
			return text, true
		}
	}
	return "", false
}

// speller writes HTML as prose.
type speller struct {
	escape bool
	// unknown is set by anything that prose cannot say.
	unknown bool
}

func spell(markup string, escape bool) (text string, known bool) {
	body := &html.Node{Type: html.ElementNode, DataAtom: atom.Body, Data: "body"}
	nodes, err := html.ParseFragment(strings.NewReader(markup), body)
	for _, node := range nodes {
		body.AppendChild(node)
	}
	s := speller{escape: escape}
	text = s.blocks(body, "\n\n")
	return text, err == nil && !s.unknown
}

var (
	spaces      = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[ \t\r\n]+`) })
	punctuation = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("[][\\\\*_`&]|^ ?[-+#>]|\\b[.)] ") })
)

func (s *speller) blocks(parent *html.Node, gap string) string {
	var blocks []string
	var run strings.Builder
	add := func(block string) {
		lines := strings.Split(run.String(), "\n")
		for i, line := range lines {
			lines[i] = strings.Trim(line, " ")
		}
		blocks = append(blocks, strings.Trim(strings.Join(lines, "\n"), "\n"), block)
		run.Reset()
	}
	for node := range parent.ChildNodes() {
		s.unknown = s.unknown || (len(node.Attr) > 0 && node.DataAtom != atom.A)
		switch node.DataAtom {
		case atom.P:
			add(s.blocks(node, "\n\n"))
		case atom.H1, atom.H2, atom.H3, atom.H4:
			add(strings.Repeat("#", int(node.Data[1]-'0')) + " " + s.blocks(node, "\n"))
		case atom.Blockquote:
			add(indent(s.blocks(node, "\n\n"), "> ", "> "))
		case atom.Ul, atom.Ol:
			add(s.list(node))
		default:
			run.WriteString(s.inline(node))
		}
	}
	add("")
	return strings.Join(slices.DeleteFunc(blocks, func(block string) bool { return block == "" }), gap)
}

func (s *speller) list(list *html.Node) string {
	var items []string
	for node := range list.ChildNodes() {
		if node.Type == html.TextNode && strings.TrimSpace(node.Data) == "" {
			continue
		}
		s.unknown = s.unknown || node.DataAtom != atom.Li || len(node.Attr) > 0
		marker := "- "
		if list.DataAtom == atom.Ol {
			marker = fmt.Sprintf("%d. ", len(items)+1)
		}
		items = append(items, indent(s.blocks(node, "\n"), marker, strings.Repeat(" ", len(marker))))
	}
	return strings.Join(items, "\n")
}

func indent(text, first, rest string) string {
	return first + strings.ReplaceAll(text, "\n", "\n"+rest)
}

func (s *speller) inline(node *html.Node) string {
	if node.Type == html.TextNode {
		text := spaces().ReplaceAllString(node.Data, " ")
		if s.escape && node.Parent.DataAtom != atom.Code {
			text = punctuation().ReplaceAllStringFunc(text, func(mark string) string {
				rest := strings.TrimPrefix(mark, " ")
				return mark[:len(mark)-len(rest)] + `\` + rest
			})
		}
		return text
	}
	var inner strings.Builder
	for child := range node.ChildNodes() {
		inner.WriteString(s.inline(child))
	}
	switch tag := node.DataAtom; {
	case tag == atom.A && len(node.Attr) == 1 && node.Attr[0].Key == "href":
		return "[" + inner.String() + "](" + node.Attr[0].Val + ")"
	case len(node.Attr) > 0:
	case tag == atom.Br:
		return "\n"
	case tag == atom.Strong || tag == atom.B:
		return "**" + inner.String() + "**"
	case tag == atom.Em || tag == atom.I:
		return "*" + inner.String() + "*"
	case tag == atom.Code:
		return "`" + inner.String() + "`"
	}
	s.unknown = true
	return ""
}
