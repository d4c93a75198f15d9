package textview

import (
	"hash/maphash"
	"image"
	"image/color"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"berth/ui/glyph"
	"berth/ui/kit"
	"berth/ui/native"
)

const (
	// tieBreak keeps Fyne from rounding an object's two ends apart when they fall on half a pixel.
	tieBreak = 0.037
	// overhang is the room on each side of a strip for glyphs that lean out.
	overhang = 3
)

var (
	stripSeed = maphash.MakeSeed()
	// stripPixels serves every strip in turn, since Fyne uploads an image as soon as it has asked for it.
	stripPixels []uint8
)

// mark is a cluster to draw.
type mark struct {
	text string
	x    float32
	wide bool
	face *glyph.Prose
	ink  color.NRGBA
}

// strip is a row of text, which exists only as a texture.
type strip struct {
	raster   *canvas.Raster
	marks    []mark
	size     image.Point
	baseline int
}

// page is what a rich view draws on, in device pixels. A row that looks as it did in the last
// frame keeps its texture, wherever it has moved.
type page struct {
	sheet
	scale  float32
	canvas fyne.Canvas
	// strips are this frame's and earlier are what is left of the last one's, by a hash of their marks.
	strips, earlier map[uint64][]*strip
	spare           []*strip
	icons           []*kit.Label
	iconsUsed       int
}

func (p *page) begin(c fyne.Canvas, scale float32) {
	p.clear()
	p.canvas, p.scale, p.iconsUsed = c, scale, 0
	for _, unused := range p.earlier {
		p.spare = append(p.spare, unused...)
	}
	p.earlier, p.strips = p.strips, map[uint64][]*strip{}
}

func (p *page) units(area image.Rectangle) (x, y, width, height float32) {
	return (float32(area.Min.X) - tieBreak) / p.scale, (float32(area.Min.Y) - tieBreak) / p.scale, float32(area.Dx()) / p.scale, float32(area.Dy()) / p.scale
}

func (p *page) fill(colour color.NRGBA, area image.Rectangle, radius float32) {
	x, y, width, height := p.units(area)
	p.box(colour, x, y, width, height, kit.Px(radius))
}

func (p *page) put(object fyne.CanvasObject, area image.Rectangle) {
	x, y, width, height := p.units(area)
	kit.Place(object, x, y, width, height)
	p.drawn = append(p.drawn, object)
}

func (p *page) icon(icon kit.Icon, tone kit.Tone, area image.Rectangle) {
	if p.iconsUsed == len(p.icons) {
		p.icons = append(p.icons, kit.NewIcon(icon, tone))
	}
	label := p.icons[p.iconsUsed]
	p.iconsUsed++
	p.put(label, area)
	label.Icon, label.Face.Tone = icon, tone
	label.Refresh()
}

// spell adds the marks of a word that has no wide or combining characters.
func spell(marks []mark, word string, x float32, face *glyph.Prose, ink color.NRGBA) []mark {
	for _, r := range word {
		marks = append(marks, mark{text: string(r), x: x, face: face, ink: ink})
		x += face.Advance(string(r), false)
	}
	return marks
}

// text draws marks, which are in order, with their x counted from at.
func (p *page) text(marks []mark, at image.Point, height, baseline int) {
	if len(marks) == 0 {
		return
	}
	shift, last := int(marks[0].x)-overhang, marks[len(marks)-1]
	size := image.Pt(int(last.x+last.face.Advance(last.text, last.wide))+overhang-shift, height)
	var hash maphash.Hash
	hash.SetSeed(stripSeed)
	maphash.WriteComparable(&hash, [...]int{height, baseline})
	for i := range marks {
		marks[i].x -= float32(shift)
		maphash.WriteComparable(&hash, marks[i])
	}
	key := hash.Sum64()
	var s *strip
	if same := p.earlier[key]; len(same) > 0 {
		s, p.earlier[key] = same[0], same[1:]
	} else {
		s = p.blankStrip()
		s.marks, s.size, s.baseline = append(s.marks[:0], marks...), size, baseline
		p.redraw(s)
	}
	p.strips[key] = append(p.strips[key], s)
	p.put(s.raster, image.Rectangle{Max: size}.Add(at.Add(image.Pt(shift, 0))))
}

func (p *page) redraw(s *strip) {
	if p.canvas != nil {
		p.canvas.Refresh(s.raster)
	}
}

func (p *page) blankStrip() *strip {
	if last := len(p.spare) - 1; last >= 0 {
		s := p.spare[last]
		p.spare = p.spare[:last]
		return s
	}
	s := &strip{}
	s.raster = canvas.NewRaster(func(int, int) image.Image {
		bytes := 4 * s.size.X * s.size.Y
		stripPixels = slices.Grow(stripPixels[:0], bytes)[:bytes]
		clear(stripPixels)
		pixels, complete := &image.RGBA{Pix: stripPixels, Stride: 4 * s.size.X, Rect: image.Rectangle{Max: s.size}}, true
		for _, m := range s.marks {
			complete = m.face.Draw(pixels, m.x, s.baseline, m.text, m.wide, m.ink) && complete
		}
		if !complete {
			glyph.AfterPending(func() { native.Do(func() { p.redraw(s) }) })
		}
		return pixels
	})
	s.raster.ScaleMode = canvas.ImageScalePixels
	return s
}
