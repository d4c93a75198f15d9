package markup

import (
	"cmp"
	"image"
	"image/color"
	"image/draw"
	"math"
	"strings"

	"github.com/clipperhouse/displaywidth"
	"github.com/clipperhouse/uax29/v2/graphemes"
	"github.com/srwiley/rasterx"
	"golang.org/x/image/math/fixed"

	"berth/ui/glyph"
)

type tool int

const (
	arrow tool = iota
	marker
	text
	note
)

// Lengths are in the page's own pixels.
const (
	lineWidth, headLength = 4, 18
	textSize, noteSize    = 20, 15
	noteWidth, notePad    = 190, 11
)

var (
	white   = color.NRGBA{R: 0xff, G: 0xff, B: 0xff, A: 0xff}
	darkInk = color.NRGBA{R: 0x1c, G: 0x1e, B: 0x22, A: 0xff}
	shadow  = color.NRGBA{A: 0x38}
)

// point is in the picture's pixels.
type point struct{ x, y float64 }

// mark is one thing drawn. An arrow has two points, a marker's line many, and text and notes one.
type mark struct {
	tool   tool
	colour color.NRGBA
	points []point
	text   string
}

func (m *mark) isWritten() bool { return m.tool == text || m.tool == note }

func (m *mark) isEmpty() bool {
	if m.isWritten() {
		return strings.TrimSpace(m.text) == ""
	}
	return m.tool == arrow && m.points[0] == m.points[len(m.points)-1]
}

// sheet is a picture being drawn on, with scale pixels to one of the page's.
type sheet struct {
	*image.RGBA
	scale float64
	// unfinished is set when a glyph was not ready.
	unfinished bool
}

func (s *sheet) draw(m *mark, withCaret bool) {
	switch m.tool {
	case arrow:
		if !m.isEmpty() {
			s.arrow(m.points[0], m.points[len(m.points)-1], m.colour)
		}
	case marker:
		s.stroke(m.colour, m.points)
	case text:
		s.caption(m, withCaret)
	case note:
		s.note(m, withCaret)
	}
}

func (s *sheet) arrow(tail, tip point, colour color.NRGBA) {
	angle := math.Atan2(tail.y-tip.y, tail.x-tip.x)
	length := min(headLength*s.scale, math.Hypot(tail.x-tip.x, tail.y-tip.y))
	barb := func(turn float64) point {
		return point{tip.x + length*math.Cos(angle+turn), tip.y + length*math.Sin(angle+turn)}
	}
	s.stroke(colour, []point{tail, tip}, []point{barb(-0.5), tip, barb(0.5)})
}

func (s *sheet) stroke(colour color.NRGBA, lines ...[]point) {
	// The rasteriser's cost is that of its area, so it gets no more than the lines need.
	var area image.Rectangle
	for _, line := range lines {
		for _, p := range line {
			area = area.Union(image.Rect(0, 0, 1, 1).Add(image.Pt(int(p.x), int(p.y))))
		}
	}
	area = area.Inset(-s.pixels(lineWidth))
	coverage := image.NewAlpha(image.Rectangle{Max: area.Size()})
	pen := rasterx.NewStroker(area.Dx(), area.Dy(), rasterx.NewScannerGV(area.Dx(), area.Dy(), coverage, coverage.Rect))
	pen.SetColor(color.Opaque)
	pen.SetStroke(fixed.Int26_6(lineWidth*s.scale*64), 0, rasterx.RoundCap, rasterx.RoundCap, rasterx.RoundGap, rasterx.Round)
	for _, line := range lines {
		at := func(p point) fixed.Point26_6 {
			return rasterx.ToFixedP(p.x-float64(area.Min.X), p.y-float64(area.Min.Y))
		}
		pen.Start(at(point{line[0].x - 0.1, line[0].y})) // So that a click leaves a dot.
		for _, p := range line {
			pen.Line(at(p))
		}
		pen.Stop(false)
	}
	pen.Draw()
	draw.DrawMask(s, area, image.NewUniform(colour), image.Point{}, coverage, image.Point{}, draw.Over)
}

func (s *sheet) pixels(length float64) int { return int(math.Round(length * s.scale)) }

func (s *sheet) fill(area image.Rectangle, colour color.NRGBA) {
	draw.Draw(s, area, image.NewUniform(colour), image.Point{}, draw.Over)
}

// caption is text with a halo, so that it can be read over anything.
func (s *sheet) caption(m *mark, withCaret bool) {
	halo := s.pixels(2)
	at := image.Pt(int(m.points[0].x), int(m.points[0].y)-s.pixels(textSize*0.7))
	block := s.set(m.text, textSize, true, min(max(s.Rect.Max.X-at.X, s.pixels(noteWidth)), s.Rect.Dx())-2*halo)
	at = s.within(at, block.size.Add(image.Pt(halo, halo)))
	at.X = max(at.X, halo)
	ink := white
	if int(m.colour.R)+int(m.colour.G) > 400 {
		ink = darkInk
	}
	for turn := 0.0; turn < 2*math.Pi; turn += math.Pi / 6 {
		s.write(block, at.Add(image.Pt(s.pixels(1.7*math.Cos(turn)), s.pixels(1.7*math.Sin(turn)))), ink, false)
	}
	s.write(block, at, m.colour, withCaret)
}

func (s *sheet) note(m *mark, withCaret bool) {
	pad, width := s.pixels(notePad), min(s.pixels(noteWidth), s.Rect.Dx())
	block := s.set(m.text, noteSize, false, width-2*pad)
	size := image.Pt(width, max(block.size.Y+2*pad, s.pixels(72)))
	paper := image.Rectangle{Max: size}.Add(s.within(image.Pt(int(m.points[0].x), int(m.points[0].y)), size))
	s.fill(paper.Add(image.Pt(s.pixels(1), s.pixels(2))), shadow)
	s.fill(paper, m.colour)
	paper.Min.Y += s.pixels(3)
	s.fill(paper, color.NRGBA{R: 0xff, G: 0xff, B: 0xff, A: 0xb0})
	s.write(block, paper.Min.Add(image.Pt(pad, pad-s.pixels(2))), darkInk, withCaret)
}

// within moves something as far as it takes to stay on the picture.
func (s *sheet) within(at, size image.Point) image.Point {
	return image.Pt(max(0, min(at.X, s.Rect.Max.X-size.X)), max(0, min(at.Y, s.Rect.Max.Y-size.Y)))
}

// block is text broken into lines of graphemes.
type block struct {
	face       *glyph.Prose
	lines      [][]string
	lineHeight int
	size       image.Point
}

func (b *block) width(clusters ...string) (width float32) {
	for _, cluster := range clusters {
		width += b.face.Advance(cluster, isWide(cluster))
	}
	return width
}

func (s *sheet) set(text string, size float64, bold bool, room int) *block {
	b := &block{face: glyph.OpenProse(glyph.ProseSpec{Em: float32(size * s.scale), Bold: bold}), lineHeight: s.pixels(size * 1.35)}
	for paragraph := range strings.SplitSeq(text, "\n") {
		var line []string
		var afterSpace int
		for clusters := graphemes.FromString(paragraph); clusters.Next(); {
			if clusters.Value() == " " {
				afterSpace = len(line) + 1
			} else if len(line) > 0 && b.width(line...)+b.width(clusters.Value()) > float32(room) {
				end := cmp.Or(afterSpace, len(line))
				b.lines, line, afterSpace = append(b.lines, line[:end]), line[end:], 0
			}
			line = append(line, clusters.Value())
		}
		b.lines = append(b.lines, line)
	}
	for _, line := range b.lines {
		b.size = image.Pt(max(b.size.X, int(b.width(line...))), b.size.Y+b.lineHeight)
	}
	return b
}

func (s *sheet) write(b *block, at image.Point, ink color.NRGBA, withCaret bool) {
	var x float32
	for i, line := range b.lines {
		x = float32(max(at.X, 0))
		for _, cluster := range line {
			s.unfinished = !b.face.Draw(s.RGBA, x, at.Y+i*b.lineHeight+b.lineHeight*3/4, cluster, isWide(cluster), ink) || s.unfinished
			x += b.width(cluster)
		}
	}
	if withCaret {
		bottom := at.Y + b.size.Y
		s.fill(image.Rect(int(x)+1, bottom-b.lineHeight, int(x)+1+s.pixels(2), bottom), ink)
	}
}

func isWide(cluster string) bool { return displaywidth.String(cluster) > 1 }
