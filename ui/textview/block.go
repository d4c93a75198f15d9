package textview

import (
	"berth/ui/kit"
	"berth/ui/textview/highlight"
)

// Part is a stretch of a rich view's text, some kilobytes at most. It is asked for its blocks
// when it comes into sight or is searched. Parts are compared with ==.
type Part interface {
	Blocks() []*Block
	// Len is about how many bytes it shows, for the scrollbar.
	Len() int
}

// Style is how a run of text is set. The zero Style is body text.
type Style struct {
	Tone                       kit.Tone
	Bold, Italic, Strike, Code bool
	// Link is opened by a click, if it is http, https or mailto.
	Link string
}

// Run styles the text from the end of the run before it up to a byte offset.
type Run struct {
	End int
	Style
}

// Block is text that starts on a new line and wraps. Its lengths are before zoom.
type Block struct {
	Text string
	// Runs style Text, and Style what they leave.
	Runs  []Run
	Style Style
	// Syntax, if set, colours Text. It is called only to draw it.
	Syntax    func() []highlight.Token
	Monospace bool
	// Heading is a level from 1 to 6, or 0.
	Heading int
	// Brief cuts Text off after one row.
	Brief bool
	// Joined means that the block goes on with the last line of the one before it.
	Joined bool

	Above, Indent float32
	// Quotes are where the bars of the quotations that it is in stand.
	Quotes []float32
	// Marker or Icon hangs in the indent.
	Marker   string
	Icon     kit.Icon
	IconTone kit.Tone
	// FirstLine, if not 0, numbers the lines in a gutter that is Digits wide.
	FirstLine, Digits int
	Panel             Panel
	// Tint, if not the zero Tone, shades the block's rows.
	Tint kit.Tone

	// Rule makes it a horizontal line, and Picture the image in a local file, with Text shown if that cannot be read.
	Rule    bool
	Picture string
	// Table makes it a row, whose cells are separated by tabs.
	Table *Table
	// OnPressed, if set, takes a click.
	OnPressed func()

	// blank takes no room. It stands in for a part that has no blocks.
	blank bool
}

// Panel is a box behind one block or several in a row.
type Panel struct {
	// Fill is the zero Tone for a block that is in none.
	Fill          kit.Tone
	Opens, Closes bool
	// Copies gives it a button that copies its text.
	Copies bool
}

func (p Panel) shown() bool { return p.Fill != kit.Text }

// Table is shared by its rows, which are in one part.
type Table struct {
	// Align has, for each column, the share of its spare room that is left of the text.
	Align []float32
}

// Add appends text in a style.
func (b *Block) Add(text string, style Style) *Block {
	b.Text += text
	b.Runs = append(b.Runs, Run{len(b.Text), style})
	return b
}
