package termview

import (
	"cmp"
	"image"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"berth/term"
	"berth/ui/glyph"
)

// minGap is the blank columns worth splitting a strip for. Software OpenGL
// pays for every pixel of a texture on every paint, and a little for each texture.
const minGap = 12

// line is one row's content and the strips that show it. It keeps them when it moves to another row.
type line struct {
	row    term.Row
	strips []*strip
	placed bool
}

// span is the columns from from up to, but not including, to.
type span struct{ from, to int }

func (l *line) shows(row term.Row) bool {
	return l != nil && slices.Equal(l.row.Runs, row.Runs) && slices.Equal(l.row.Marks, row.Marks)
}

func (l *line) blinks() bool {
	return slices.ContainsFunc(l.row.Runs, func(run term.Run) bool { return run.Style.Attrs&term.Blink != 0 })
}

// replaceLines takes in the latest frame's rows, and reports whether any new one blinks.
func (v *View) replaceLines(rows []term.Row) (blinks bool) {
	height := max(v.frame.Size.Rows, 0)
	kept := min(height, len(v.lines))
	displaced := slices.Clone(v.lines[kept:])
	v.lines = append(slices.Delete(v.lines, kept, len(v.lines)), make([]*line, height-kept)...)

	var changed []term.Row
	for _, row := range rows {
		if row.Y >= 0 && row.Y < height && !v.lines[row.Y].shows(row) {
			changed = append(changed, row)
			displaced, v.lines[row.Y] = append(displaced, v.lines[row.Y]), nil
		}
	}
	for _, row := range changed {
		if i := slices.IndexFunc(displaced, func(l *line) bool { return l.shows(row) }); i >= 0 {
			v.lines[row.Y], displaced[i] = displaced[i], nil
		} else {
			v.lines[row.Y] = &line{row: row}
			blinks = blinks || v.lines[row.Y].blinks()
		}
	}
	for _, l := range displaced {
		if l != nil {
			v.unplace(l)
		}
	}
	for y, l := range v.lines {
		if l == nil {
			v.lines[y] = &line{}
		}
	}
	return blinks
}

// CurrentMatch returns the box around what is in sight of a search's current match.
func (v *View) CurrentMatch() (at fyne.Position, size fyne.Size) {
	var box image.Rectangle
	for y, l := range v.lines {
		for _, mark := range l.row.Marks {
			if mark.Kind == term.MarkCurrentMatch {
				box = box.Union(v.grid.area(span{mark.From, mark.To}).Add(image.Pt(v.grid.padding, v.grid.padding+y*v.grid.cell.Y)))
			}
		}
	}
	if box.Empty() {
		return at, size
	}
	units := func(pixels int) float32 { return float32(pixels) / v.grid.scale }
	return fyne.NewPos(units(box.Min.X), units(box.Min.Y)), fyne.NewSize(units(box.Dx()), units(box.Dy()))
}

func (v *View) unplace(l *line) {
	for _, s := range l.strips {
		s.line, s.area = nil, image.Rectangle{}
		v.redraw(s.raster)
	}
	v.strips.spare = append(v.strips.spare, l.strips...)
	l.strips, l.placed = nil, false
}

func (v *View) placeLines() {
	for y, l := range v.lines {
		if y >= v.grid.size.Rows {
			v.unplace(l)
			continue
		}
		if !l.placed {
			l.placed = true
			for _, columns := range inked(l.row, v.grid.size.Cols) {
				s := v.takeStrip()
				s.line, s.area = l, v.grid.area(columns)
				l.strips = append(l.strips, s)
				v.redraw(s.raster)
			}
		}
		for _, s := range l.strips {
			v.grid.position(s, y)
		}
	}
}

// inked returns the stretches of a row's first cols columns that are not plain background.
func inked(row term.Row, cols int) []span {
	var spans []span
	for _, run := range row.Runs {
		spans = appendInked(spans, run)
	}
	for _, mark := range row.Marks {
		spans = append(spans, span{mark.From, mark.To})
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.from, b.from) })

	merged := spans[:0]
	for _, s := range spans {
		// One more column on each side holds what leans out of a cell.
		s = span{max(s.from-1, 0), min(s.to+1, cols)}
		switch last := len(merged) - 1; {
		case s.from >= s.to:
		case last >= 0 && s.from < merged[last].to+minGap-2:
			merged[last].to = max(merged[last].to, s.to)
		default:
			merged = append(merged, s)
		}
	}
	return merged
}

var gap = strings.Repeat(" ", minGap)

func appendInked(spans []span, run term.Run) []span {
	const showsOnBlanks = term.Inverse | term.Strikethrough | term.Overline
	style := run.Style
	if run.Cluster || run.Wide || style.Background != 0 || style.Underline != term.NoUnderline || style.Attrs&showsOnBlanks != 0 {
		_, end := glyph.Columns(run)
		return append(spans, span{run.Col, end})
	}
	for rest := run.Text; ; {
		trimmed := strings.TrimLeft(rest, " ")
		if trimmed == "" {
			return spans
		}
		run.Col += len(rest) - len(trimmed)
		run.Text, _, _ = strings.Cut(trimmed, gap)
		run.Text = strings.TrimRight(run.Text, " ")
		_, end := glyph.Columns(run)
		spans = append(spans, span{run.Col, end})
		run.Col, rest = end, trimmed[len(run.Text):]
	}
}
