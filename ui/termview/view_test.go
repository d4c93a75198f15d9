package termview

import (
	"image"
	"image/color"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"github.com/google/go-cmp/cmp"

	"berth/term"
	"berth/ui/glyph"
)

var (
	testSize = term.Size{Cols: 40, Rows: 5}
	testLook = Look{Palette: term.NewPalette(0xffffff, 0x102030, 0x00ff00, [16]term.RGB{}), Selection: 0x0000ff, Padding: 4}
)

// rig is a view in a window, the pane behind it, and its UI thread's queue.
type rig struct {
	*View
	t       *testing.T
	window  fyne.Window
	queue   chan func()
	mice    []term.Mouse
	scrolls []term.Scrolling
	sizes   []term.Size
	// modifier is held during clicks.
	modifier fyne.KeyModifier
}

type rigPane rig

func (p *rigPane) Mouse(e term.Mouse)              { p.mice = append(p.mice, e) }
func (p *rigPane) Scroll(s term.Scrolling)         { p.scrolls = append(p.scrolls, s) }
func (p *rigPane) Resize(size term.Size, _, _ int) { p.sizes = append(p.sizes, size) }

func newRig(t *testing.T, scale float32) *rig {
	r := &rig{t: t, queue: make(chan func(), 16)}
	r.window = test.NewTempApp(t).NewWindow("")
	r.window.SetPadded(false)
	r.window.Canvas().(test.WindowlessCanvas).SetScale(scale)
	r.View = New((*rigPane)(r), testLook)
	r.do = func(work func()) { r.queue <- work }
	r.window.SetContent(r.View)
	r.window.Resize(SizeFor(testSize, testLook, scale))
	t.Cleanup(r.Release)
	return r
}

func (r *rig) runQueued() {
	r.t.Helper()
	select {
	case work := <-r.queue:
		work()
	case <-time.After(time.Minute):
		r.t.Fatal("nothing was queued for the UI thread")
	}
}

func frameOf(lines ...string) term.Frame {
	frame := term.Frame{Size: testSize}
	for y, text := range lines {
		frame.Rows = append(frame.Rows, term.Row{Y: y, Runs: []term.Run{{Text: text}}})
	}
	return frame
}

func (r *rig) colourOf(col, row int) color.NRGBA {
	g := r.grid
	pixel := r.window.Canvas().Capture().At(g.padding+col*g.cell.X+g.cell.X/2, g.padding+row*g.cell.Y+g.cell.Y/2)
	return color.NRGBAModel.Convert(pixel).(color.NRGBA)
}

func (r *rig) wantColour(col, row int, want term.RGB) {
	r.t.Helper()
	if got := r.colourOf(col, row); got != opaque(want) {
		r.t.Errorf("cell %d,%d is %v, want %06x", col, row, got, want)
	}
}

func TestSizeForHoldsExactlyThatGrid(t *testing.T) {
	for _, scale := range []float32{1, 1.2, 1.5, 2} {
		r := newRig(t, scale)
		r.Apply(term.Frame{Size: testSize, Scroll: term.Scroll{Above: 9, Below: 9}})
		r.Hide()
		r.Show()
		r.Resize(r.Size().AddWidthHeight(1, 1))
		if diff := cmp.Diff([]term.Size{testSize}, r.sizes); diff != "" {
			t.Errorf("at %vx: %s", scale, diff)
		}
	}
}

func TestFontAndScaleChangesResizeThePane(t *testing.T) {
	r := newRig(t, 1)
	look := testLook
	look.Font.Size = 22
	r.SetLook(look)
	r.window.Canvas().(test.WindowlessCanvas).SetScale(2)
	r.MinSize()
	if len(r.sizes) != 3 || r.sizes[1].Cols >= testSize.Cols || r.grid.cell != glyph.Open(look.Font, 2).Cell() {
		t.Errorf("sizes %v, cell %v", r.sizes, r.grid.cell)
	}
}

func TestStripsShowExactlyThePaintedRows(t *testing.T) {
	r := newRig(t, 1)
	frame := frameOf("a"+strings.Repeat(" ", 30)+"é b", "", "  ┌─┐")
	frame.Rows[0].Runs[0].Style.Attrs = term.Italic | term.Bold
	frame.Rows[1].Marks = []term.Mark{{Kind: term.MarkSelection, From: 20, To: 25}}
	r.Apply(frame)
	g, screen := r.grid, r.window.Canvas().Capture()
	for _, row := range frame.Rows {
		want := image.NewRGBA(g.area(span{0, testSize.Cols}))
		g.face.Paint(want, row, r.ink())
		for i := range want.Rect.Dx() * want.Rect.Dy() {
			x, y := i%want.Rect.Dx(), i/want.Rect.Dx()
			if got := color.RGBAModel.Convert(screen.At(g.padding+x, g.padding+row.Y*g.cell.Y+y)); got != want.At(x, y) {
				t.Fatalf("row %d at %d,%d is %v, want %v", row.Y, x, y, got, want.At(x, y))
			}
		}
	}
}

func TestBlankSpaceHasNoTexture(t *testing.T) {
	for text, want := range map[string][]span{
		"     ":                               nil,
		"  é b  ":                             {{1, 6}},
		"é" + strings.Repeat(" ", 20) + "bc ": {{0, 2}, {20, 24}},
		strings.Repeat("x", 99):               {{0, 40}},
	} {
		if diff := cmp.Diff(want, inked(frameOf(text).Rows[0], 40), cmp.AllowUnexported(span{})); diff != "" {
			t.Errorf("%q: %s", text, diff)
		}
	}
}

func TestScrolledRowsKeepTheirStrips(t *testing.T) {
	r := newRig(t, 1)
	r.Apply(frameOf("a", "█", "c"))
	moved := r.lines[1]
	r.Apply(frameOf("█", "c", " "))
	if r.lines[0] != moved {
		t.Error("the row was painted again")
	}
	r.wantColour(0, 0, testLook.Palette.Foreground)
	r.wantColour(0, 2, testLook.Palette.Background)
}

func TestFramesOfAnotherSizeAreClippedOrPadded(t *testing.T) {
	r := newRig(t, 1)
	wide := strings.Repeat("█", 99)
	large := frameOf(wide, wide, wide, wide, wide, wide, wide)
	large.Size, large.Cursor = term.Size{Cols: 99, Rows: 7}, term.Cursor{Col: 98, Row: 6, Visible: true}
	r.Apply(large)
	r.wantColour(39, 4, testLook.Palette.Foreground)
	for _, object := range test.WidgetRenderer(r.View).Objects() {
		if end := object.Position().Add(object.Size()); object.Visible() && (end.X > r.Size().Width || end.Y > r.Size().Height) {
			t.Errorf("an object ends at %v", end)
		}
	}
	small := frameOf("█", "█", "█")
	small.Size, small.Cursor = term.Size{Cols: 1, Rows: 1}, term.Cursor{Row: 3, Visible: true}
	r.Apply(small)
	r.wantColour(0, 1, testLook.Palette.Background)
}

func TestAFramesPaletteLasts(t *testing.T) {
	r := newRig(t, 1)
	r.Apply(frameOf("█"))
	palette := term.NewPalette(0xff0000, 0x000040, 0, [16]term.RGB{})
	r.Apply(term.Frame{Size: testSize, Palette: &palette})
	r.Apply(term.Frame{Size: testSize})
	r.wantColour(0, 0, palette.Foreground)
	r.wantColour(9, 3, palette.Background)

	other := testLook
	other.Palette.Background = 0x004000
	r.SetLook(other)
	r.wantColour(9, 3, palette.Background)
}

func TestTheThemeChangesWithoutAFrame(t *testing.T) {
	r := newRig(t, 1)
	r.Apply(term.Frame{Size: testSize, Palette: new(testLook.Palette)})
	other := testLook
	other.Palette.Background = 0x004000
	r.SetLook(other)
	r.wantColour(9, 3, other.Palette.Background)
}

func TestCursorCoversAWideGlyphAndIsHollowWhenInactive(t *testing.T) {
	r := newRig(t, 1)
	frame := frameOf("\u3000")
	frame.Rows[0].Runs[0].Wide = true
	frame.Cursor = term.Cursor{Col: 1, Visible: true}
	r.Apply(frame)
	r.wantColour(0, 0, testLook.Palette.Cursor)
	r.wantColour(1, 0, testLook.Palette.Cursor)
	r.SetActive(false)
	r.wantColour(0, 0, testLook.Palette.Background)
}

func TestBlinkingEndsLit(t *testing.T) {
	r := newRig(t, 1)
	frame := frameOf("█")
	frame.Rows[0].Runs[0].Style.Attrs = term.Blink
	frame.Cursor = term.Cursor{Row: 1, Visible: true, Shape: term.CursorBlock, Blink: true}
	r.Apply(frame)
	r.blink.left = 2
	r.runQueued()
	r.wantColour(0, 0, testLook.Palette.Background)
	r.wantColour(0, 1, testLook.Palette.Background)
	r.runQueued()
	r.wantColour(0, 0, testLook.Palette.Foreground)
	r.wantColour(0, 1, testLook.Palette.Cursor)
	if r.blink.alarm.isSet() {
		t.Error("still blinking")
	}
}

func TestFallbackGlyphArrivesByItself(t *testing.T) {
	r := newRig(t, 1)
	frame := frameOf("🟥")
	frame.Rows[0].Runs[0].Wide = true
	r.Apply(frame)
	for r.colourOf(0, 0) == opaque(testLook.Palette.Background) {
		r.runQueued()
	}
	if got := r.colourOf(0, 0); got.R < 0x80 {
		t.Errorf("a red square is %v", got)
	}
}

func TestReleaseDropsStripsAndTimers(t *testing.T) {
	r := newRig(t, 1)
	frame := frameOf("█")
	frame.Cursor = term.Cursor{Visible: true, Shape: term.CursorBlock, Blink: true}
	r.Apply(frame)
	r.Release()
	r.Apply(frame)
	r.wantColour(0, 0, testLook.Palette.Background)
	if r.blink.alarm.isSet() {
		t.Error("still blinking")
	}
}
