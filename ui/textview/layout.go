package textview

import (
	"iter"
	"math"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"

	"berth/ui/glyph"
	"berth/ui/textview/highlight"
)

// Before zoom.
const (
	proseSize, proseRow = 13.5, 21
	codeRow             = 19
	panelPadX           = 12
	panelPadY           = 8
	cellPadX, cellPadY  = 10, 4
	copyButton          = 24
	codePad             = 2
	gutterGap           = 16
	// narrowest is the room that text keeps however deep it is nested.
	narrowest = 60
)

var headingSizes = [...]float32{proseSize, 21, 17.5, 15, proseSize, proseSize, proseSize}

// measures is all that a layout depends on. Layouts are in device pixels.
type measures struct {
	scale, zoom float32
	width       int
	unwrapped   bool
}

func (m measures) px(length float32) int { return int(length*m.zoom*m.scale + 0.5) }

// row is a line on the screen, or a table cell's share of one. It ends before any line break.
type row struct {
	from, to int
	x, y     int
	// soft means that the next row starts where this one ends.
	soft bool
}

// laid is a block with its layout. Its y is within its part, and its rows' within itself.
type laid struct {
	*Block
	measures
	y, height   int
	left, right int
	rowHeight   int
	rows        []row
	// columns are the left edges of a table's cells, and then its right edge.
	columns []int
	picture *picture
	tokens  []highlight.Token
	// coloured is set once Syntax has been asked.
	coloured bool
}

func (m measures) layOut(blocks []*Block) (all []*laid, height int) {
	for _, b := range blocks {
		l := &laid{Block: b, measures: m, right: m.width, rowHeight: m.px(headingSizes[b.Heading] * proseRow / proseSize)}
		if l.left = max(0, min(m.px(b.Indent), m.width-m.px(narrowest))); b.Monospace {
			l.rowHeight = m.px(codeRow)
		}
		all = append(all, l)
	}
	for i, l := range all {
		if l.Table != nil && l.columns == nil {
			end := i + 1
			for end < len(all) && all[end].Table == l.Table {
				end++
			}
			shareColumns(all[i:end])
		}
		l.y = height + m.px(l.Above)
		l.fill()
		height = l.y + l.height
	}
	return all, height
}

// fill works out the block's rows and height.
func (l *laid) fill() {
	if l.Picture != "" {
		l.picture = openPicture(l.Picture, l.scale*l.zoom, l.right-l.left)
	}
	switch {
	case l.blank:
		l.rows = []row{{}}
	case l.picture != nil:
		l.rows, l.rowHeight, l.height = []row{{x: l.left}}, l.picture.size.Y, l.picture.size.Y
	case l.Table != nil:
		pad := l.px(cellPadX)
		for column, cell := range l.cells() {
			first, width := len(l.rows), l.columns[column+1]-l.columns[column]-2*pad
			l.height = max(l.height, l.wrap(cell.from, cell.to, l.columns[column]+pad, l.px(cellPadY), width)+l.px(cellPadY))
			for i := first; i < len(l.rows); i++ {
				l.rows[i].x += int(l.Table.Align[column] * max(0, float32(width)-l.widthOf(l.rows[i].from, l.rows[i].to)))
			}
		}
	default:
		left, right, top := l.left+l.gutter(), l.right, 0
		if l.Panel.shown() {
			left, right = left+l.px(panelPadX), right-l.px(panelPadX)
		}
		if l.Panel.Copies {
			right -= l.px(copyButton - panelPadX/2)
		}
		if l.Panel.Opens {
			top = l.px(panelPadY)
		}
		if l.height = l.wrap(0, len(l.Text), left, top, right-left); l.Panel.Closes {
			l.height += l.px(panelPadY)
		}
	}
}

func (l *laid) gutter() int {
	if l.FirstLine == 0 {
		return 0
	}
	return l.Digits*int(l.face(Style{}).Advance("0", false)) + l.px(gutterGap)
}

func (l *laid) cells() (cells []row) {
	at := 0
	for _, cell := range strings.SplitN(l.Text, "\t", len(l.Table.Align)) {
		cells = append(cells, row{from: at, to: at + len(cell)})
		at += len(cell) + 1
	}
	return cells
}

// shareColumns gives each column the width that it needs. When they do not fit, the widest give way.
func shareColumns(table []*laid) {
	first := table[0]
	needs := make([]int, len(first.Table.Align))
	for _, l := range table {
		for column, cell := range l.cells() {
			needs[column] = max(needs[column], int(l.widthOf(cell.from, cell.to))+1+2*l.px(cellPadX))
		}
	}
	room, widest := first.right-first.left, math.MaxInt
	for i, need := range slices.Sorted(slices.Values(needs)) {
		if share := room / (len(needs) - i); need > share {
			widest = share
			break
		}
		room -= need
	}
	columns := []int{first.left}
	for i, need := range needs {
		columns = append(columns, columns[i]+min(need, widest))
	}
	for _, l := range table {
		l.columns = columns
	}
}

// wrap adds the rows of Text[from:to], and returns the y below them.
func (l *laid) wrap(from, to, x, y, width int) int {
	if l.unwrapped {
		width = math.MaxInt32
	}
	for {
		r, next := row{from: from, to: to, x: x, y: y}, -1
		opening := from
		for c := range l.clusters(from, to) {
			if c.breaksLine() {
				r.to, next = c.at, c.at+len(c.text)
				break
			}
			if c.wide {
				opening = c.at
			}
			// One space may hang over the edge.
			if c.at > from && c.x+c.width > float32(width) && (c.text != " " || c.x > float32(width)) {
				if r.to = opening; opening == from || l.Brief {
					r.to = c.at
				}
				r.soft, next = true, r.to
				break
			}
			if c.wide || c.text == " " || c.text == "\t" || !l.Monospace && (c.text == "-" || c.text == "/") {
				opening = c.at + len(c.text)
			}
		}
		l.rows, y, from = append(l.rows, r), y+l.rowHeight, next
		if next < 0 || l.Brief {
			return y
		}
	}
}

// cluster is a grapheme at its place in a row.
type cluster struct {
	at       int
	text     string
	x, width float32
	wide     bool
	// standIn is shown in place of a character that could not be seen.
	standIn string
	style   *Style
	face    *glyph.Prose
}

func (c cluster) breaksLine() bool { return c.text[len(c.text)-1] == '\n' }

func (l *laid) face(style Style) *glyph.Prose {
	size := headingSizes[l.Heading]
	if l.Monospace || style.Code {
		size *= textSize / proseSize
	}
	return glyph.OpenProse(glyph.ProseSpec{Em: size * l.zoom * l.scale, Monospace: l.Monospace || style.Code, Bold: style.Bold || l.Heading > 0, Italic: style.Italic})
}

// clusters walks Text[from:to] as one row.
func (l *laid) clusters(from, to int) iter.Seq[cluster] {
	return func(yield func(cluster) bool) {
		c := cluster{at: from}
		styledTo := from
		for graphemes := displaywidth.StringGraphemes(l.Text[from:to]); graphemes.Next(); c.at, c.x = c.at+len(c.text), c.x+c.width {
			if c.at >= styledTo {
				run, before := l.runAt(c.at), c.style
				if c.style, styledTo = &l.Style, to; run < len(l.Runs) {
					c.style, styledTo = &l.Runs[run].Style, l.Runs[run].End
				}
				// Code has a box around it.
				if c.face = l.face(*c.style); before != nil && before.Code != c.style.Code {
					c.x += float32(l.px(codePad))
				}
			}
			c.text, c.wide, c.standIn, c.width = graphemes.Value(), graphemes.Width() > 1, "", 0
			switch {
			case c.breaksLine():
			case c.text == "\t":
				stop := tabColumns * c.face.Advance("0", false)
				c.width = float32(int(c.x/stop+0.01)+1)*stop - c.x
			case c.text[0] < ' ' || c.text[0] > '~':
				if c.standIn = standIn(c.text); c.standIn != "" {
					c.wide, c.width = false, advance(c.face, c.standIn)
					break
				}
				fallthrough
			default:
				c.width = c.face.Advance(c.text, c.wide)
			}
			if !yield(c) {
				return
			}
		}
	}
}

func (l *laid) runAt(offset int) int {
	return sort.Search(len(l.Runs), func(i int) bool { return l.Runs[i].End > offset })
}

// advance measures a word that has no wide or combining characters.
func advance(face *glyph.Prose, word string) (width float32) {
	for _, r := range word {
		width += face.Advance(string(r), false)
	}
	return width
}

func (l *laid) widthOf(from, to int) (width float32) {
	for c := range l.clusters(from, to) {
		width = c.x + c.width
	}
	return width
}

// rowOf returns the row that an offset is in. One between two rows is in the second.
func (l *laid) rowOf(offset int) row {
	return l.rows[max(0, sort.Search(len(l.rows), func(i int) bool { return l.rows[i].from > offset })-1)]
}

func (l *laid) xOf(r row, offset int) int {
	return r.x + int(l.widthOf(r.from, max(r.from, min(offset, r.to)))+0.5)
}

// rowAt returns the row nearest to a point in the block.
func (l *laid) rowAt(x, y int) (nearest row) {
	left := math.MinInt
	for _, edge := range l.columns[min(1, len(l.columns)):max(len(l.columns)-1, 0)] {
		if edge <= x {
			left = edge
		}
	}
	found := false
	for _, r := range l.rows {
		switch {
		case r.x < left:
		case !found || r.y <= y && r.y > nearest.y:
			nearest, found = r, true
		default:
			return nearest
		}
	}
	return nearest
}

// offsetAt returns the gap between clusters that is nearest to x, and the style under x if there is text.
func (l *laid) offsetAt(r row, x int) (offset int, under *Style) {
	offset = r.from
	for c := range l.clusters(r.from, r.to) {
		into := float32(x-r.x) - c.x
		if into >= 0 && into < c.width {
			under = c.style
		}
		if into < c.width/2 {
			break
		}
		offset = c.at + len(c.text)
	}
	return offset, under
}

// runeStart moves an offset back to where its character begins.
func runeStart(text string, offset int) int {
	for back := 0; back < utf8.UTFMax && back <= offset && offset < len(text); back++ {
		if utf8.RuneStart(text[offset-back]) {
			if _, size := utf8.DecodeRuneInString(text[offset-back:]); size > back {
				return offset - back
			}
			break
		}
	}
	return offset
}
