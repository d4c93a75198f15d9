package ui

import (
	"fmt"
	"strings"

	"fyne.io/fyne/v2"
	"github.com/clipperhouse/displaywidth"

	"berth/term"
	"berth/ui/kit"
	"berth/ui/textview"
	"berth/workspace/clave"
)

const readingWidth = 700

// reading is text that the person must be able to see whole, however long, before they decide.
type reading []passage

// passage is a heading, or text beside a label that is labelWidth wide.
type passage struct {
	heading     bool
	label, text string
	labelWidth  int
	tone        kit.Tone
}

func (r *reading) heading(text string) { *r = append(*r, passage{heading: true, text: text}) }

func (r *reading) add(label string, labelWidth int, text string, tone kit.Tone) {
	for line := range strings.SplitSeq(text, "\n") {
		*r, label = append(*r, passage{label: label, labelWidth: labelWidth, text: line, tone: tone}), ""
	}
}

// wrapped is a reading at one width.
type wrapped []textview.Line

func (w wrapped) Len() int                     { return len(w) }
func (w wrapped) Line(index int) textview.Line { return w[index] }

func (r reading) wrap(columns int) (lines wrapped) {
	const fewestColumns = 8
	for _, p := range r {
		for _, piece := range wrapColumns(clave.Visible(p.text), max(columns-p.labelWidth-1, fewestColumns)) {
			spans := []textview.Span{{Text: fmt.Sprintf(" %-*s", p.labelWidth, p.label), Tone: kit.Muted}, {Text: piece, Tone: p.tone}}
			if p.label = ""; p.heading {
				spans = spans[1:]
			}
			lines = append(lines, textview.Line{Heading: p.heading, Spans: spans})
		}
	}
	return lines
}

// wrapColumns breaks after a space where it can, and drops nothing.
func wrapColumns(text string, columns int) (pieces []string) {
	var start, afterSpace, width, widthAtSpace int
	for at, r := range text {
		if width += displaywidth.Rune(r); width > columns {
			if afterSpace <= start {
				afterSpace, widthAtSpace = at, width-displaywidth.Rune(r)
			}
			pieces, start, width = append(pieces, text[start:afterSpace]), afterSpace, width-widthAtSpace
		}
		if r == ' ' {
			afterSpace, widthAtSpace = at+1, width
		}
	}
	return append(pieces, text[start:])
}

// showReading opens a dialog in which the arrows and the wheel scroll text. Enter makes the last choice.
func (w *window) showReading(title, introduction string, text reading, choices ...kit.Choice) *kit.Modal {
	return w.showReadingOver(nil, title, introduction, text, choices...)
}

// showReadingOver is showReading with controls under the text.
func (w *window) showReadingOver(controls []fyne.CanvasObject, title, introduction string, text reading, choices ...kit.Choice) *kit.Modal {
	var lines wrapped
	var columns int
	view, frame := textview.New(lines), kit.NewBox()
	more := kit.NewLabel("", kit.Face{Tone: kit.Warning, Small: true})
	rowsInSight := func() int {
		room := w.Canvas().Size().Height - kit.Px(float32(230+36*len(controls)))
		return max(min(len(lines)+1, int(room/textview.RowHeight())), 2)
	}
	view.OnScrolled = func() {
		if more.Text = ""; len(lines)-view.Top() > rowsInSight() {
			more.Text = fmt.Sprintf("Scroll for the rest: %d of %d lines are in view", rowsInSight(), len(lines))
		}
		more.Hidden = len(lines) <= rowsInSight()
		more.Refresh()
	}
	box := kit.Draw(func() fyne.Size { return fyne.NewSize(0, float32(rowsInSight())*textview.RowHeight()+2) }, func(room fyne.Size) {
		if fit := textview.Columns(room.Width - 2); fit != columns && fit > 0 {
			columns, lines = fit, text.wrap(fit)
			view.Replace(lines, min(view.Top(), len(lines)), textview.Selection{})
		}
		frame.Paint(kit.Background, kit.Hairline, 0).At(0, 0, room.Width, room.Height)
		kit.Place(view, 1, 1, room.Width-2, room.Height-2)
		view.OnScrolled()
	}, frame.Rectangle, view)
	body := kit.Column(8, append([]fyne.CanvasObject{kit.NewParagraph(introduction, kit.Face{Tone: kit.Muted}), box, more}, controls...)...)
	dialog := kit.ShowWideDialog(w.Canvas(), readingWidth, title, body, choices...)
	dialogKey := dialog.OnKey
	dialog.OnKey = func(key term.Key) bool { return dialogKey(key) || view.Key(key) }
	return dialog
}

var (
	cancel  = kit.Choice{Text: "Cancel", Emphasis: kit.Outlined}
	dismiss = kit.Choice{Text: "Close", Emphasis: kit.Outlined}
)
