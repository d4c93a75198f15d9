package textview

import (
	"image"
	"image/color"
	"slices"
	"sort"
	"strconv"

	"fyne.io/fyne/v2"

	"berth/ui/kit"
	"berth/ui/textview/highlight"
)

// Before zoom.
const (
	panelRadius = 6
	iconSide    = 16
	markerGap   = 6
	quoteBar    = 3
)

// sighted is a block in sight, with its place in the text and its area in the view.
type sighted struct {
	*laid
	at   position
	area image.Rectangle
}

// origin is what the block's rows are placed from.
func (s sighted) origin() image.Point { return image.Pt(s.area.Min.X-s.left, s.area.Min.Y) }

func (r *Rich) inSight() (blocks []sighted) {
	for part, y := r.top.part, -r.top.y; part < len(r.entries) && y < r.tall; part, y = part+1, y+r.entries[part].height {
		for i, l := range r.laidOut(part).laid {
			if y+l.y+l.height > 0 && y+l.y-l.px(l.Above) < r.tall {
				area := image.Rect(l.left, l.y, l.right, l.y+l.height).Add(image.Pt(r.left-r.sideways, y))
				blocks = append(blocks, sighted{l, position{part: part, block: i}, area})
			}
		}
	}
	return blocks
}

func faded(tone kit.Tone, alpha uint8) color.NRGBA {
	c := tone.Color()
	c.A = alpha
	return c
}

func (r *Rich) paint() {
	p := &r.page
	p.begin(r.canvas(), r.scale)
	if r.mouse.buttons = nil; r.tall > 0 {
		blocks := r.inSight()
		r.paintPanels(blocks)
		for i, s := range blocks {
			r.paintQuotes(s, blocks[max(i-1, 0)])
			r.paintBlock(s)
		}
		r.paintCopyButtons()
		r.paintAddress()
		p.thumb(r.thumb(), vertical, r.Size(), r.mouse.overBar || r.mouse.onThumb)
	}
	r.clipped.Objects = p.drawn
	kit.Repaint(r.self)
}

func (r *Rich) thumb() thumb {
	at, farthest := r.extent()
	return newThumb(r.Size().Height, at, float64(r.tall), farthest)
}

// paintPanels draws each box whole, however many blocks it holds.
func (r *Rich) paintPanels(blocks []sighted) {
	beyond := r.px(2 * panelRadius)
	for i := 0; i < len(blocks); i++ {
		first := blocks[i]
		if !first.Panel.shown() {
			continue
		}
		for !blocks[i].Panel.Closes && i+1 < len(blocks) {
			i++
		}
		area := first.area.Union(blocks[i].area)
		if area.Min.Y = max(area.Min.Y, -beyond); !first.Panel.Opens {
			area.Min.Y = -beyond
		}
		if area.Max.Y = min(area.Max.Y, r.tall+beyond); !blocks[i].Panel.Closes {
			area.Max.Y = r.tall + beyond
		}
		r.page.fill(first.Panel.Fill.Color(), area, panelRadius)
		if side, inset := r.px(copyButton), r.px(5); first.Panel.Copies {
			corner := image.Pt(area.Max.X-inset-side, min(max(area.Min.Y, 0)+inset, area.Max.Y-inset-side))
			r.mouse.buttons = append(r.mouse.buttons, button{first.at, image.Rect(0, 0, side, side).Add(corner)})
		}
	}
}

func (r *Rich) paintCopyButtons() {
	for _, b := range r.mouse.buttons {
		icon, tone := kit.IconCopy, kit.Muted
		if r.mouse.at.In(b.area) {
			r.page.fill(kit.Selected.Color(), b.area, panelRadius)
			if tone = kit.Text; r.mouse.copied {
				icon, tone = kit.IconCheck, kit.Accent
			}
		}
		r.page.icon(icon, tone, b.area.Inset(r.px((copyButton-iconSide)/2)))
	}
}

// paintAddress shows where the link under the pointer leads, which its text need not say.
func (r *Rich) paintAddress() {
	if r.mouse.link == "" {
		return
	}
	pad := r.px(markerGap)
	all, height := r.layOut([]*Block{{Text: r.mouse.link, Style: Style{Tone: kit.Muted}, Brief: true}})
	l := all[0]
	area := image.Rect(0, r.tall-height, l.xOf(l.rows[0], len(l.Text))+2*pad, r.tall)
	r.page.fill(kit.Hairline.Color(), area.Inset(-1), 0)
	r.page.fill(kit.Raised.Color(), area, 0)
	r.paintText(l, l.rows[0], area.Min.Add(image.Pt(pad, 0)))
}

func (r *Rich) paintQuotes(s, previous sighted) {
	for _, indent := range s.Quotes {
		x, top := s.origin().X+r.px(indent), s.area.Min.Y
		if slices.Contains(previous.Quotes, indent) && previous.at.part == s.at.part {
			top -= r.px(s.Above)
		}
		if x < s.area.Min.X {
			r.page.fill(kit.Hairline.Color(), image.Rect(x, max(top, 0), x+r.px(quoteBar), min(s.area.Max.Y, r.tall)), 0)
		}
	}
}

func (r *Rich) paintBlock(s sighted) {
	p, origin, line := &r.page, s.origin(), max(1, int(r.scale))
	switch {
	case s.picture != nil:
		r.paintPicture(s)
		return
	case s.Rule:
		middle := s.area.Min.Y + s.height/2
		p.fill(kit.Hairline.Color(), image.Rect(s.area.Min.X, middle, s.area.Max.X, middle+line), 0)
	case s.Table != nil:
		area := s.area
		if area.Max.X = origin.X + s.columns[len(s.columns)-1]; s.Style.Bold {
			p.fill(kit.Hover.Color(), area, 0)
		}
		area.Min.Y = area.Max.Y - line
		p.fill(kit.Hairline.Color(), area, 0)
	}
	r.paintMarker(s)
	var matches []int
	if r.find != nil {
		matches = occurrences(s.Text, r.find.query)
	}
	number := s.FirstLine
	for i, row := range s.rows {
		at := origin.Add(image.Pt(row.x, row.y))
		starts := i == 0 && !s.Joined || i > 0 && !s.rows[i-1].soft
		if starts && i > 0 {
			number++
		}
		if at.Y+s.rowHeight <= 0 || at.Y >= r.tall {
			continue
		}
		if s.Tint != kit.Text {
			p.fill(faded(s.Tint, 0x28), image.Rect(s.area.Min.X, at.Y, s.area.Max.X, at.Y+s.rowHeight), 0)
		}
		if s.FirstLine > 0 && starts {
			r.paintBefore(s.laid, strconv.Itoa(number), at, r.px(gutterGap), faded(kit.Muted, 0xb0))
		}
		r.paintSelection(s, row, matches)
		r.paintText(s.laid, row, at)
	}
	if at := origin.Add(image.Pt(s.rows[0].x, s.rows[0].y)); r.placeholder != "" && len(r.entries) == 1 && s.Text == "" {
		all, _ := r.layOut([]*Block{{Text: r.placeholder, Style: Style{Tone: kit.Muted}, Monospace: s.Monospace, Brief: true}})
		r.paintText(all[0], all[0].rows[0], at)
	}
	if r.caret && r.head.part == s.at.part && r.head.block == s.at.block {
		row := s.rowOf(r.head.offset)
		x, inset := s.xOf(row, r.head.offset), r.px(2)
		p.fill(kit.Accent.Color(), image.Rect(x-line, row.y+inset, x+line, row.y+s.rowHeight-inset).Add(origin), 0)
	}
}

func (r *Rich) paintPicture(s sighted) {
	if s.picture.object == nil {
		s.picture.load(func() bool { return slices.Contains(r.page.drawn, fyne.CanvasObject(s.picture.object)) }, func() { kit.Repaint(r.self) })
	}
	r.page.put(s.picture.object, image.Rectangle{Max: s.picture.size}.Add(s.area.Min))
}

func (r *Rich) paintMarker(s sighted) {
	at := s.area.Min.Add(image.Pt(0, s.rows[0].y))
	if s.Icon != kit.IconNone {
		r.page.icon(s.Icon, s.IconTone, image.Rect(at.X-r.px(iconSide+markerGap), at.Y, at.X-r.px(markerGap), at.Y+s.rowHeight))
	} else if s.Marker != "" {
		r.paintBefore(s.laid, s.Marker, at, r.px(markerGap+1), kit.Muted.Color())
	}
}

// paintBefore draws a word that ends some way left of a row.
func (r *Rich) paintBefore(l *laid, word string, at image.Point, gap int, ink color.NRGBA) {
	face := l.face(Style{})
	at.X -= gap + int(advance(face, word))
	r.page.text(spell(nil, word, 0, face, ink), at, l.rowHeight, l.baseline())
}

func (l *laid) baseline() int {
	const capHeight = 0.72
	size := headingSizes[l.Heading]
	if l.Monospace {
		size = textSize
	}
	return (l.rowHeight + l.px(size*capHeight) + 1) / 2
}

func (r *Rich) paintSelection(s sighted, row row, matches []int) {
	shade := func(colour color.NRGBA, from, to, extra int) {
		if area := image.Rect(s.xOf(row, from), row.y, s.xOf(row, to)+extra, row.y+s.rowHeight); !area.Empty() {
			r.page.fill(colour, area.Add(s.origin()), 0)
		}
	}
	if len(matches) > 0 {
		length := len(r.find.query)
		for _, at := range matches[sort.SearchInts(matches, row.from-length+1):sort.SearchInts(matches, row.to)] {
			shade(faded(kit.Warning, 0x48), at, at+length, 0)
		}
	}
	from, to := r.selection()
	start, end := s.at, s.at
	start.offset, end.offset = row.from, row.to
	if from == to || from.compare(end) > 0 || to.compare(start) <= 0 {
		return
	}
	if from.compare(start) > 0 {
		start = from
	}
	lineBreak := 0
	if to.compare(end) <= 0 {
		end = to
	} else if !row.soft {
		lineBreak = r.px(markerGap)
	}
	shade(faded(kit.Accent, 0x58), start.offset, end.offset, lineBreak)
}

// paintText draws a row's glyphs, and what its styles put behind and through them.
func (r *Rich) paintText(l *laid, row row, at image.Point) {
	if l.Syntax != nil && !l.coloured {
		l.tokens, l.coloured = l.Syntax(), true
	}
	tokens := l.tokens[sort.Search(len(l.tokens), func(i int) bool { return l.tokens[i].End > row.from }):]
	var marks []mark
	var open cluster
	var end float32
	// A field that is not being typed in marks the ends at which its text goes on.
	resting, right := r.unwrapped && !r.caret, l.right+r.sideways
	cutOff := l.Brief && row.to < len(l.Text) || resting && l.xOf(row, row.to) > right
	var start float32
	if face := l.face(Style{}); resting && r.sideways > 0 {
		marks, start = spell(marks, "…", float32(r.sideways), face, kit.Muted.Color()), float32(r.sideways)+advance(face, "…")
	}
	for c := range l.clusters(row.from, row.to) {
		if x := at.X + int(c.x); x+int(c.width) < 0 || c.x < start {
			continue
		} else if x > 2*r.left+r.width || cutOff && row.x+int(c.x+c.width+advance(c.face, "…")) > right {
			break
		}
		if c.style != open.style {
			r.decorate(l, open.style, at, open.x, end)
			open = c
		}
		for len(tokens) > 0 && tokens[0].End <= c.at {
			tokens = tokens[1:]
		}
		ink := c.style.ink()
		if len(tokens) > 0 && tokens[0].Kind != highlight.Plain {
			ink = syntaxColour(tokens[0].Kind)
		}
		if end = c.x + c.width; c.standIn != "" {
			marks = spell(marks, c.standIn, c.x, c.face, kit.Warning.Color())
		} else if c.text != " " && c.text != "\t" {
			marks = append(marks, mark{c.text, c.x, c.wide, c.face, ink})
		}
	}
	if r.decorate(l, open.style, at, open.x, end); cutOff {
		marks = spell(marks, "…", end, l.face(Style{}), kit.Muted.Color())
	}
	r.page.text(marks, at, l.rowHeight, l.baseline())
}

func (r *Rich) decorate(l *laid, style *Style, at image.Point, from, to float32) {
	if style == nil {
		return
	}
	left, right, baseline, line := at.X+int(from), at.X+int(to+0.5), at.Y+l.baseline(), max(1, int(r.scale))
	if pad := r.px(codePad); style.Code && !l.Brief {
		r.page.fill(kit.Selected.Color(), image.Rect(left-pad, at.Y+pad, right+pad, at.Y+l.rowHeight-pad+line), panelRadius/2)
	}
	if y := baseline + r.px(2); opens(style.Link) {
		r.page.fill(faded(kit.Accent, 0x80), image.Rect(left, y, right, y+line), 0)
	}
	if y := baseline - r.px(4); style.Strike {
		r.page.fill(style.ink(), image.Rect(left, y, right, y+line), 0)
	}
}

func (s *Style) ink() color.NRGBA {
	if opens(s.Link) {
		return kit.Accent.Color()
	}
	return s.Tone.Color()
}

func syntaxColour(kind highlight.Kind) color.NRGBA {
	background := kit.Background.Color()
	purple, blue, rust := kit.RGBA(0x8a3fb8), kit.RGBA(0x1f5fbf), kit.RGBA(0xb04a1c)
	if int(background.R)+int(background.G)+int(background.B) < 3*128 {
		purple, blue, rust = kit.RGBA(0xc49bf0), kit.RGBA(0x79b4f5), kit.RGBA(0xf0a27a)
	}
	return [...]color.NRGBA{
		highlight.Comment: kit.Muted.Color(), highlight.Keyword: purple, highlight.String: kit.Accent.Color(), highlight.Number: rust,
		highlight.Function: blue, highlight.Type: kit.Warning.Color(), highlight.Inserted: kit.Accent.Color(), highlight.Deleted: kit.Danger.Color(),
	}[kind]
}
