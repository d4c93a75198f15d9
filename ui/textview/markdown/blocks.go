package markdown

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"berth/ui/kit"
	"berth/ui/textview"
)

// Before zoom.
const (
	listIndent  = 24
	digitWidth  = 8
	quoteIndent = 15
	itemGap     = 3
	headingGap  = 18
	// deepestQuote is how many bars are drawn.
	deepestQuote = 16
)

var markdownParser = sync.OnceValue(func() parser.Parser { return goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser() })

// writer turns a section's tree into blocks.
type writer struct {
	section
	source []byte
	blocks []*textview.Block
	// next is what the next block starts from: its indent and quotes, and for once its gap and marker.
	next textview.Block
	// open is the block that inline text goes to, and pending is its text.
	open    *textview.Block
	pending strings.Builder
	depth   int
}

func (s section) Blocks() []*textview.Block {
	if nestsTooDeep(s.text) {
		return []*textview.Block{{Text: strings.Clone(s.text), Above: textview.Gap}}
	}
	// Definitions go first, where no block of the text's can be left open around them.
	w := writer{section: s, source: []byte(s.definitions + "\n" + s.header + s.text)}
	w.children(markdownParser().Parse(text.NewReader(w.source)), textview.Gap)
	if s.header != "" && len(w.blocks) > 1 && w.blocks[0].Table != nil {
		return w.blocks[1:]
	}
	return w.blocks
}

// nestsTooDeep finds a line that opens so many quotes and lists that goldmark would take seconds.
func nestsTooDeep(text string) bool {
	const deepest = 64
	for line := range strings.Lines(text) {
		start := line[:len(line)-len(strings.TrimLeft(line, "> \t-*+.)0123456789"))]
		depth := strings.Count(start, ">")
		for word := range strings.FieldsSeq(start) {
			if strings.ContainsAny(word[len(word)-1:], "-*+.)") {
				depth++
			}
		}
		if depth > deepest {
			return true
		}
	}
	return false
}

func (w *writer) add() *textview.Block {
	b := w.next
	w.blocks, w.next = append(w.blocks, &b), textview.Block{Indent: b.Indent, Quotes: b.Quotes}
	return &b
}

func (w *writer) children(parent ast.Node, gap float32) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		w.next.Above = max(w.next.Above, gap)
		w.block(node)
	}
}

func (w *writer) block(node ast.Node) {
	switch node := node.(type) {
	case *ast.Heading:
		w.next.Above, w.next.Heading = headingGap, node.Level
		w.paragraph(node)
	case *ast.Paragraph, *ast.TextBlock:
		if node.HasChildren() {
			w.paragraph(node)
		}
	case *ast.ThematicBreak:
		w.add().Rule = true
	case *ast.FencedCodeBlock:
		w.code(language(string(node.Language(w.source))), node)
	case *ast.CodeBlock:
		w.code("", node)
	case *ast.HTMLBlock:
		markup := node.Lines().Value(w.source)
		if node.HasClosure() {
			markup = append(markup, node.ClosureLine.Value(w.source)...)
		}
		b := w.add()
		b.Text, b.Monospace, b.Style.Tone = strings.TrimRight(string(markup), "\r\n"), true, kit.Muted
	case *ast.Blockquote:
		indent, quotes := w.next.Indent, w.next.Quotes
		if w.next.Indent += quoteIndent; len(quotes) < deepestQuote {
			w.next.Quotes = append(slices.Clip(quotes), indent)
		}
		w.children(node, textview.Gap)
		w.next.Indent, w.next.Quotes = indent, quotes
	case *ast.List:
		w.list(node)
	case *gfm.Table:
		w.table(node)
	}
}

func (w *writer) code(language string, node ast.Node) {
	for _, part := range textview.Code(language, string(node.Lines().Value(w.source))) {
		code, b := part.Blocks()[0], w.add()
		code.Indent, code.Quotes, code.Marker = b.Indent, b.Quotes, b.Marker
		*b = *code
	}
}

func (w *writer) list(list *ast.List) {
	indent, gap, number := w.next.Indent, float32(textview.Gap), list.Start
	if list.IsTight {
		gap = itemGap
	}
	if w.next.Marker != "" {
		w.add()
	}
	if w.next.Indent += listIndent; list.IsOrdered() {
		w.next.Indent += digitWidth * float32(len(strconv.Itoa(number+list.ChildCount()-1))-1)
	}
	w.depth++
	for item := list.FirstChild(); item != nil; item, number = item.NextSibling(), number+1 {
		if w.next.Marker = [...]string{"–", "•"}[w.depth%2]; list.IsOrdered() {
			w.next.Marker = strconv.Itoa(number) + "."
		}
		if w.children(item, gap); w.next.Marker != "" {
			w.next.Above = gap
			w.add()
		}
	}
	w.next.Indent, w.depth = indent, w.depth-1
}

func (w *writer) table(node *gfm.Table) {
	table := &textview.Table{}
	for _, alignment := range node.Alignments {
		table.Align = append(table.Align, map[gfm.Alignment]float32{gfm.AlignCenter: 0.5, gfm.AlignRight: 1}[alignment])
	}
	for row := node.FirstChild(); row != nil; row = row.NextSibling() {
		w.open = w.add()
		w.open.Table, w.open.Style.Bold = table, row.Kind() == gfm.KindTableHeader
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			if w.inlines(cell, w.open.Style); cell.NextSibling() != nil {
				w.extend("\t", textview.Style{})
			}
		}
		w.close()
	}
}
