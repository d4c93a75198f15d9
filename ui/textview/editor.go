package textview

import (
	"strings"
	"unicode/utf8"

	"fyne.io/fyne/v2"

	"berth/ui/kit"
)

// EditorOptions are what an editor is for.
type EditorOptions struct {
	Monospace   bool
	Placeholder string
	// OneLine makes it a field, which scrolls sideways and takes no line breaks.
	OneLine bool
	// MaxRows, if not 0, makes it ask for the height of its text, up to that many rows.
	MaxRows int
}

// Edit replaces the bytes from one offset up to another.
type Edit struct {
	From, To int
	Text     string
}

// Editor is a rich view of plain text that can be changed. The text is held in pieces, so an edit
// costs the same whatever its length.
type Editor struct {
	Rich
	// OnEdit, if set, gets every change but those of SetText.
	OnEdit func(Edit)
	// OnResized, if set, is called when an editor with MaxRows asks for another height.
	OnResized func()
	ReadOnly  bool
	// MaxBytes, if not 0, refuses an edit that would make the text longer, and calls OnTooLong.
	MaxBytes  int
	OnTooLong func()

	options EditorOptions
	// bom is the byte order mark that the text starts with, if any. It is in no piece, and
	// offsets leave it out until they are reported.
	bom     string
	newline string
	history history
	filled  bool
	// goal is the x that Up and Down keep to, for as long as the caret is at goalOf.
	goal   int
	goalOf position
	asked  float32
	// fitted is the width that it was last arranged at.
	fitted int
}

// editorPiece ends with a line, unless it is the last or a line is too long for one.
type editorPiece struct {
	text            string
	last, monospace bool
}

func (p editorPiece) Len() int { return len(p.text) }

func (p editorPiece) Blocks() []*Block {
	if !p.last {
		p.text = withoutLineEnd(p.text)
	}
	return []*Block{{Text: p.text, Monospace: p.monospace}}
}

// NewEditor returns an empty editor.
func NewEditor(options EditorOptions) *Editor {
	e := &Editor{options: options, newline: "\n", goalOf: position{part: -1}}
	e.init(e, func() fyne.Size { return fyne.NewSize(0, e.wantedHeight()) }, func() {
		if e.unwrapped && e.caret && e.width != e.fitted {
			e.followCaret()
			e.paint()
		}
		e.fitted = e.width
		if height := e.wantedHeight(); height != e.asked {
			e.asked = height
			notify(e.OnResized)
		}
	})
	if e.placeholder, e.unwrapped = options.Placeholder, options.OneLine; options.OneLine || options.MaxRows > 0 {
		e.Margin = fyne.NewSize(8, 4)
	}
	e.SetParts([]Part{editorPiece{last: true, monospace: options.Monospace}})
	return e
}

func (e *Editor) wantedHeight() float32 {
	if !e.options.OneLine && e.options.MaxRows == 0 {
		return 0
	}
	rows, row := max(e.options.MaxRows, 1), float32(proseRow)
	if e.options.Monospace {
		row = codeRow
	}
	if e.Size().Width == 0 {
		rows = 1
	}
	return e.heightUpTo(float32(rows)*kit.Px(row) + 2*kit.Px(e.Margin.Height))
}

// SetActive shows or hides the caret.
func (e *Editor) SetActive(active bool) {
	if active != e.caret {
		e.caret = active
		e.Refresh()
	}
}

// SetPlaceholder changes what an empty editor says.
func (e *Editor) SetPlaceholder(text string) {
	if text != e.placeholder {
		e.placeholder = text
		e.Refresh()
	}
}

func (e *Editor) piece(part int) string { return e.entries[part].part.(editorPiece).text }

// Text returns the whole text.
func (e *Editor) Text() string { return e.bom + e.slice(0, e.end()) }

// Start returns up to some bytes from the start of the text.
func (e *Editor) Start(bytes int) string { return e.slice(0, bytes) }

// MoveToEnd puts the caret after the text.
func (e *Editor) MoveToEnd() { e.moveTo(e.end(), false) }

// Len returns the text's length in bytes.
func (e *Editor) Len() int { return len(e.bom) + e.end() }

func (e *Editor) end() int { return e.offsetOf(position{part: len(e.entries)}) }

func (e *Editor) offsetOf(p position) int {
	for part := range p.part {
		p.offset += len(e.piece(part))
	}
	return p.offset
}

func (e *Editor) positionOf(offset int) (p position) {
	for ; p.part < len(e.entries)-1 && offset >= len(e.piece(p.part)); p.part++ {
		offset -= len(e.piece(p.part))
	}
	p.offset = offset
	return p
}

// slice takes offsets that may lie outside the text.
func (e *Editor) slice(from, to int) string {
	var pieces []string
	for part := 0; part < len(e.entries) && to > 0; part++ {
		text := e.piece(part)
		if from < len(text) {
			pieces = append(pieces, text[max(from, 0):min(to, len(text))])
		}
		from, to = from-len(text), to-len(text)
	}
	return strings.Join(pieces, "")
}

func (e *Editor) selected() (from, to int) {
	start, end := e.selection()
	return e.offsetOf(start), e.offsetOf(end)
}

func (e *Editor) place(anchor, head int) {
	e.anchor, e.head = e.within(e.positionOf(anchor)), e.within(e.positionOf(head))
}

// apply changes the text, and returns the edit that undoes it.
func (e *Editor) apply(edit Edit) (undo Edit) {
	undo = Edit{edit.From, edit.From + len(edit.Text), strings.Clone(e.slice(edit.From, edit.To))}
	from, to := e.positionOf(edit.From), e.positionOf(edit.To)
	text := e.piece(from.part)[:from.offset] + edit.Text + e.piece(to.part)[to.offset:]
	var parts []Part
	for at, piece := range Pieces(text) {
		parts = append(parts, editorPiece{strings.Clone(piece), to.part == len(e.entries)-1 && at+len(piece) == len(text), e.options.Monospace})
	}
	e.Splice(from.part, to.part+1, parts)
	return undo
}

// SetText replaces the text from outside. The caret and the view stay with the text around them.
func (e *Editor) SetText(text string) {
	rest := strings.TrimPrefix(text, byteOrderMark)
	e.bom, e.newline = text[:len(text)-len(rest)], "\n"
	if end := strings.IndexByte(rest, '\n'); end > 0 && rest[end-1] == '\r' {
		e.newline = "\r\n"
	}
	edit, filled := difference(e.slice(0, e.end()), rest), e.filled
	if e.filled = true; edit.From == edit.To && edit.Text == "" {
		return
	}
	moved := func(p position) int {
		offset := e.offsetOf(p)
		if offset >= edit.To && offset > edit.From {
			return offset + len(edit.Text) - (edit.To - edit.From)
		}
		return min(offset, edit.From+len(edit.Text))
	}
	e.Batch(func() {
		anchor, head := moved(e.anchor), moved(e.head)
		scrolled, top, into := e.tall > 0 && (spot{}).above(e.top), 0, 0
		if scrolled {
			first := e.positionAt(0, e.top)
			top, into = moved(first), e.top.y-e.spotOf(first).y
		}
		if undo := e.apply(edit); filled {
			e.history.record(undo, false)
		}
		if e.place(anchor, head); scrolled {
			e.top = e.spotOf(e.within(e.positionOf(top)))
			e.top.y += into
		}
		e.sideways = 0
	})
}

// difference returns the one edit of whole characters that makes before into after.
func difference(before, after string) Edit {
	var start, end int
	shorter := min(len(before), len(after))
	for start < shorter && before[start] == after[start] {
		start++
	}
	start = min(runeStart(before, start), runeStart(after, start))
	for end < shorter-start && before[len(before)-1-end] == after[len(after)-1-end] {
		end++
	}
	for end > 0 && !utf8.RuneStart(before[len(before)-end]) {
		end--
	}
	return Edit{start, len(before) - end, after[start : len(after)-end]}
}

// Insert replaces the selection as a paste does.
func (e *Editor) Insert(text string) {
	newline := e.newline
	if e.options.OneLine {
		text, newline = strings.TrimRight(text, "\r\n"), " "
	}
	from, to := e.selected()
	e.change(Edit{from, to, strings.NewReplacer("\r\n", newline, "\n", newline).Replace(text)}, false)
}

// change makes an edit of the person's. One that is typed is undone with those before it.
func (e *Editor) change(edit Edit, typed bool) {
	switch growth := len(edit.Text) - (edit.To - edit.From); {
	case e.ReadOnly || edit.From == edit.To && edit.Text == "":
	case e.MaxBytes > 0 && growth > 0 && e.Len()+growth > e.MaxBytes:
		notify(e.OnTooLong)
	default:
		e.perform(edit, func(undo Edit) { e.history.record(undo, typed) })
	}
}

func (e *Editor) perform(edit Edit, keep func(undo Edit)) {
	e.filled = true
	e.Batch(func() {
		undo := e.apply(edit)
		keep(undo)
		e.moveTo(undo.To, false)
	})
	if e.OnEdit != nil {
		e.OnEdit(Edit{edit.From + len(e.bom), edit.To + len(e.bom), edit.Text})
	}
}

// moveTo puts the caret at an offset and brings it into sight.
func (e *Editor) moveTo(offset int, selecting bool) {
	if e.head = e.within(e.positionOf(offset)); !selecting {
		e.anchor = e.head
	}
	if e.measure(); e.unwrapped {
		e.followCaret()
	}
	e.reveal(e.head, 0)
}

// followCaret scrolls a field sideways.
func (e *Editor) followCaret() {
	l := e.laidAt(e.head)
	row := l.rowOf(e.head.offset)
	x := l.xOf(row, e.head.offset)
	e.sideways = max(0, min(max(e.sideways, x-e.width), x, l.xOf(row, row.to)-e.width))
}
