package glyph

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"github.com/go-text/typesetting/font"
)

const (
	// phases is how many positions within a pixel a proportional glyph is drawn at.
	phases = 4
	// keptProse is more faces than one zoom needs, and keptShapes more clusters than an alphabet has.
	keptProse, keptShapes = 64, 4096
)

// ProseSpec chooses one of the interface's own fonts, at Em device pixels.
type ProseSpec struct {
	Em                      float32
	Monospace, Bold, Italic bool
}

// Prose draws text that is not on a grid, a grapheme at a time. What its font lacks is drawn as in
// a terminal, so a width never waits for a font file. It is for the UI thread.
type Prose struct {
	style style
	cells *Face
	// proportional is nil for monospace.
	proportional *typeface
	shapes       map[string]*proseShape
}

// proseShape is a cluster that the proportional font has.
type proseShape struct {
	glyphs   []placed
	advance  float32
	pictures [phases]*picture
}

var prose struct {
	faces        map[ProseSpec]*Prose
	monospace    *family
	proportional family
}

// OpenProse returns the face for spec.
func OpenProse(spec ProseSpec) *Prose {
	if p := prose.faces[spec]; p != nil {
		return p
	}
	if prose.faces == nil || len(prose.faces) > keptProse {
		prose.faces, prose.monospace = map[ProseSpec]*Prose{}, loadFamily("")
	}
	p := &Prose{cells: &Face{metrics: measure(prose.monospace[regular], spec.Em), styles: prose.monospace}, shapes: map[string]*proseShape{}}
	if spec.Bold {
		p.style |= bold
	}
	if spec.Italic {
		p.style |= italic
	}
	if !spec.Monospace {
		if prose.proportional[p.style] == nil {
			face, err := font.ParseTTF(bytes.NewReader(theme.DefaultTheme().Font(fyne.TextStyle{Bold: spec.Bold, Italic: spec.Italic}).Content()))
			if err != nil {
				panic(fmt.Errorf("built-in font: %w", err))
			}
			prose.proportional[p.style] = newTypeface(face, p.style)
		}
		p.proportional = prose.proportional[p.style]
	}
	prose.faces[spec] = p
	return p
}

func (p *Prose) unit() float32 { return p.cells.em / float32(p.proportional.Upem()) }

// shape returns nil for a cluster that is drawn in cells.
func (p *Prose) shape(cluster string, wide bool) *proseShape {
	if p.proportional == nil || wide {
		return nil
	}
	s, known := p.shapes[cluster]
	if !known {
		text := []rune(cluster)
		if p.proportional.covers(text) && !isEmoji(text, wide) {
			glyphs, advance := p.proportional.shape(text)
			s = &proseShape{glyphs: glyphs, advance: advance * p.unit()}
		}
		if len(p.shapes) > keptShapes {
			clear(p.shapes)
		}
		p.shapes[string(text)] = s
	}
	return s
}

// Advance returns a cluster's width in pixels. Wide says that it takes two columns of a terminal.
func (p *Prose) Advance(cluster string, wide bool) float32 {
	if s := p.shape(cluster, wide); s != nil {
		return s.advance
	}
	return float32(p.cells.span(key{wide: wide}))
}

// Draw blends a cluster into dst, which may be transparent. It reports false if the glyph is not
// ready; see AfterPending.
func (p *Prose) Draw(dst *image.RGBA, x float32, baseline int, cluster string, wide bool, ink color.NRGBA) (complete bool) {
	if s := p.shape(cluster, wide); s != nil {
		at := int(round(x * phases))
		phase := (at%phases + phases) % phases // A glyph may start left of dst.
		if s.pictures[phase] == nil {
			s.pictures[phase] = p.rasterise(s.glyphs, float32(phase)/phases)
		}
		s.pictures[phase].blend(dst, image.Pt((at-phase)/phases, baseline), ink)
		return true
	}
	char, size := utf8.DecodeRuneInString(cluster)
	k := key{char: char, style: p.style, wide: wide}
	if size < len(cluster) {
		k.char, k.cluster = 0, string([]rune(cluster))
	}
	found := p.cells.lookup(k)
	if found != nil {
		found.blend(dst, image.Pt(int(round(x)), baseline-p.cells.baseline), ink)
	}
	return found != nil
}

func (p *Prose) rasterise(glyphs []placed, shift float32) *picture {
	var o outline
	for _, g := range glyphs {
		if data, ok := p.proportional.GlyphDataOutline(g.id); ok {
			o.add(data.Segments, g.at)
		}
	}
	if len(o.points) == 0 {
		return &picture{}
	}
	unit, em := p.unit(), p.cells.em
	o.transform(func(x, y float32) (float32, float32) { return x*unit + shift, y * unit })
	o.hint(yAxis, em, p.proportional.zones(em))
	o.transform(func(x, y float32) (float32, float32) { return x, -y })
	reach := int(math.Ceil(float64(4 * em)))
	return &picture{mask: o.fill(image.Rect(-reach, -reach, reach, reach))}
}

// blend is stamp for a dst that may be transparent.
func (p *picture) blend(dst *image.RGBA, at image.Point, ink color.NRGBA) {
	if p.colour != nil {
		draw.Draw(dst, p.colour.Rect.Add(at), p.colour, p.colour.Rect.Min, draw.Over)
	}
	if p.mask == nil {
		return
	}
	weights := darkTextCurve
	if int(ink.R)+int(ink.G)+int(ink.B) > 3*opaque/2 {
		weights = lightTextCurve
	}
	area := p.mask.Rect.Add(at).Intersect(dst.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		row := dst.Pix[dst.PixOffset(area.Min.X, y):]
		for i, coverage := range p.mask.Pix[p.mask.PixOffset(area.Min.X-at.X, y-at.Y):][:area.Dx()] {
			if weight := uint32(weights[coverage]) * uint32(ink.A) / opaque; weight != 0 {
				for channel, value := range [...]uint8{ink.R, ink.G, ink.B, opaque} {
					under := &row[4*i+channel]
					*under = uint8((uint32(*under)*(256-weight) + uint32(value)*weight) >> 8)
				}
			}
		}
	}
}
