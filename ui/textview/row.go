package textview

import (
	"image/color"
	"math"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"berth/ui/kit"
)

// Before zoom.
const (
	rowHeight = 20
	textSize  = 12
	margin    = 10
)

// grid is the size of the text at the current zoom.
type grid struct{ textSize, columnWidth, textHeight, rowHeight float32 }

func currentGrid() grid {
	const sample = 64
	g := grid{textSize: kit.Px(textSize), rowHeight: RowHeight()}
	size, _ := fyne.CurrentApp().Driver().RenderedTextSize(strings.Repeat("0", sample), g.textSize, monospace, font())
	g.columnWidth, g.textHeight = size.Width/sample, size.Height
	return g
}

func (g grid) x(column int) float32 { return kit.Px(margin) + round(float32(column)*g.columnWidth) }

func (g grid) columns(width float32) int { return int((width - 2*kit.Px(margin)) / g.columnWidth) }

// Columns returns how many characters fit across a View of some width.
func Columns(width float32) int { return currentGrid().columns(width) }

func round(length float32) float32 { return float32(math.Round(float64(length))) }

// sheet collects the objects of a frame, and reuses its rectangles in the next.
type sheet struct {
	// drawn are the objects of this frame, in order.
	drawn     []fyne.CanvasObject
	boxes     []*canvas.Rectangle
	boxesUsed int
}

func (p *sheet) clear() { p.drawn, p.boxesUsed = nil, 0 }

// painter reuses texts too. Fyne keeps the texture of a text by its content, so it costs nothing
// to hand a text to another object.
type painter struct {
	sheet
	grid
	texts     []*canvas.Text
	textsUsed int
}

func (p *painter) begin() {
	p.clear()
	p.grid, p.textsUsed = currentGrid(), 0
}

func (p *sheet) box(fill color.NRGBA, x, y, width, height, radius float32) {
	if fill.A == 0 {
		return
	}
	if p.boxesUsed == len(p.boxes) {
		p.boxes = append(p.boxes, &canvas.Rectangle{})
	}
	box := p.boxes[p.boxesUsed]
	box.FillColor, box.CornerRadius = fill, radius
	kit.Place(box, x, y, width, height)
	p.drawn, p.boxesUsed = append(p.drawn, box), p.boxesUsed+1
}

// pieces draws them at a height, moved to the right by shift columns.
func (p *painter) pieces(pieces []piece, shift int, y float32) {
	for _, piece := range pieces {
		left, right := p.x(piece.column+shift), p.x(piece.column+shift+piece.width)
		p.box(piece.mark, left, y+1, right-left, p.rowHeight-2, 0)
		if strings.TrimSpace(piece.text) == "" {
			continue
		}
		if p.textsUsed == len(p.texts) {
			p.texts = append(p.texts, &canvas.Text{TextStyle: monospace, FontSource: font()})
		}
		text := p.texts[p.textsUsed]
		text.Text, text.Color, text.TextSize = piece.text, piece.ink, p.textSize
		kit.Place(text, left, y+round((p.rowHeight-p.textHeight)/2), right-left, p.textHeight)
		p.drawn, p.textsUsed = append(p.drawn, text), p.textsUsed+1
	}
}

// row draws a line scrolled sideways by scrolled columns, and returns how far it could scroll.
func (p *painter) row(line Line, selected bool, scrolled int, y, width float32) (overflow int) {
	p.box(line.Tint, 0, y, width, p.rowHeight, 0)
	if selected {
		p.box(kit.Selected.Color(), 0, y, width, p.rowHeight, 0)
		p.box(kit.Accent.Color(), 0, y, kit.Px(3), p.rowHeight, 0)
	}
	columns := p.columns(width)
	if line.Heading {
		p.box(kit.Hairline.Color(), 0, y, width, 1, 0)
		p.box(kit.Hairline.Color(), 0, y+p.rowHeight-1, width, 1, 0)
		scrolled = 0
	}
	gutter, indent := typeset(line.Gutter, 0, columns)
	text, length := typeset(line.Spans, scrolled, scrolled+columns-indent+2)
	p.pieces(gutter, 0, y)
	p.pieces(text, indent-scrolled, y)
	if line.Heading {
		return 0
	}
	return indent + length - columns
}

// RowHeight returns the height of one line.
func RowHeight() float32 { return kit.Px(rowHeight) }
