package textview

import (
	"cmp"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"fyne.io/fyne/v2"
)

// position is a gap between two characters of a rich view.
type position struct{ part, block, offset int }

func (p position) compare(other position) int {
	return cmp.Or(p.part-other.part, p.block-other.block, p.offset-other.offset)
}

// within returns the nearest position that exists, for one that the text has changed under.
func (r *Rich) within(p position) position {
	blocks := r.blocks(p.part)
	p.block = min(p.block, len(blocks)-1)
	text := blocks[p.block].Text
	p.offset = runeStart(text, min(p.offset, len(text)))
	return p
}

func (r *Rich) lastPosition() position {
	const far = 1 << 30
	return r.within(position{len(r.entries) - 1, far, far})
}

func (r *Rich) laidAt(p position) *laid { return r.laidOut(p.part).laid[p.block] }

// spotOf returns the top of a position's row.
func (r *Rich) spotOf(p position) spot {
	l := r.laidAt(p)
	return spot{p.part, l.y + l.rowOf(p.offset).y}
}

// blockAt returns the block at a spot, or the one after the gap that it is in.
func (r *Rich) blockAt(s spot) (p position, y int) {
	s = r.moved(s, 0)
	all := r.laidOut(s.part).laid
	index := sort.Search(len(all)-1, func(i int) bool { return all[i].y+all[i].height > s.y })
	return position{part: s.part, block: index}, s.y - all[index].y
}

func (r *Rich) positionAt(x int, s spot) position {
	p, y := r.blockAt(s)
	l := r.laidAt(p)
	p.offset, _ = l.offsetAt(l.rowAt(x, y), x)
	return p
}

// caretAt is positionAt that stays on its row, though the end of a wrapped one is the start of the next.
func (r *Rich) caretAt(x int, s spot) position {
	p := r.positionAt(x, s)
	_, y := r.blockAt(s)
	if l := r.laidAt(p); l.rowOf(p.offset) != l.rowAt(x, y) {
		p.offset -= lastCluster(l.Text[:p.offset])
	}
	return p
}

// unit is what a click selects: a gap, or with two or three clicks a word or a line.
type unit int

const (
	byCharacter unit = iota
	byWord
	byLine
	unitCount
)

// class sorts characters into those of words, spaces and the rest.
type class int

const (
	blank class = iota
	letter
	symbol
)

func classOf(r rune) class {
	switch {
	case unicode.IsSpace(r):
		return blank
	case r == '_' || unicode.In(r, unicode.L, unicode.N, unicode.M):
		return letter
	}
	return symbol
}

func (r *Rich) around(p position, by unit) (from, to position) {
	text := r.blocks(p.part)[p.block].Text
	inside := func(c rune) bool { return c != '\n' && c != '\r' }
	switch by {
	case byCharacter:
		return p, p
	case byWord:
		next, size := utf8.DecodeRuneInString(text[p.offset:])
		if previous, _ := utf8.DecodeLastRuneInString(text[:p.offset]); size == 0 || classOf(next) != letter && classOf(previous) == letter {
			next = previous
		}
		inLine := inside
		inside = func(c rune) bool { return inLine(c) && classOf(c) == classOf(next) }
	}
	from, to = p, p
	from.offset = len(strings.TrimRightFunc(text[:p.offset], inside))
	to.offset = len(text) - len(strings.TrimLeftFunc(text[p.offset:], inside))
	return from, to
}

func (r *Rich) selection() (from, to position) {
	if len(r.entries) == 0 {
		return from, to
	}
	if from, to = r.anchor, r.head; from == to {
		return from, to
	}
	if from, to = r.within(from), r.within(to); from.compare(to) > 0 {
		return to, from
	}
	return from, to
}

// Selected returns the selected text.
func (r *Rich) Selected() string { return r.textBetween(r.selection()) }

func (r *Rich) textBetween(from, to position) string {
	var text strings.Builder
	for p := from; p.compare(to) <= 0 && from != to; p = r.nextBlock(p) {
		b := r.blocks(p.part)[p.block]
		switch {
		case p == from || b.Joined || b.blank || text.Len() == 0 && r.blocks(from.part)[from.block].blank:
		case b.Above >= Gap:
			text.WriteString("\n\n")
		default:
			text.WriteString("\n")
		}
		end := len(b.Text)
		if p.part == to.part && p.block == to.block {
			end = to.offset
		}
		if b.Marker != "" && p.offset == 0 && (p != from || p.part != to.part || p.block != to.block) {
			text.WriteString(b.Marker + " ")
		}
		text.WriteString(b.Text[p.offset:end])
	}
	return text.String()
}

func (r *Rich) nextBlock(p position) position {
	if p.block+1 < len(r.blocks(p.part)) {
		return position{part: p.part, block: p.block + 1}
	}
	return position{part: p.part + 1}
}

// panelText returns all the text of the box that a block is in.
func (r *Rich) panelText(in position) string {
	from, to := position{in.part, in.block, 0}, in
	for !r.blocks(from.part)[from.block].Panel.Opens && from != (position{}) {
		if from.block--; from.block < 0 {
			from = position{part: from.part - 1, block: len(r.blocks(from.part-1)) - 1}
		}
	}
	for !r.blocks(to.part)[to.block].Panel.Closes && r.nextBlock(to).part < len(r.entries) {
		to = r.nextBlock(to)
	}
	to.offset = len(r.blocks(to.part)[to.block].Text)
	return r.textBetween(from, to)
}

// SelectAll selects the whole text.
func (r *Rich) SelectAll() {
	if len(r.entries) > 0 {
		r.anchor, r.head = position{}, r.lastPosition()
		r.Refresh()
	}
}

// Deselect selects nothing.
func (r *Rich) Deselect() {
	if r.anchor != r.head {
		r.anchor = r.head
		r.Refresh()
	}
}

func setClipboard(text string) {
	if text != "" {
		fyne.CurrentApp().Clipboard().SetContent(text)
	}
}
