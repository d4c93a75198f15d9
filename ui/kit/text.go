package kit

import (
	"runtime/debug"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
)

const (
	bodySize  = 12.5
	smallSize = 11.5
	// maxLabelRunes is more than any window fits on a line.
	maxLabelRunes = 400
	// maxParagraphLines is more than any window is tall.
	maxParagraphLines = 500
)

// Face is how a piece of text is set. The zero Face is body text.
type Face struct {
	Tone  Tone
	Bold  bool
	Small bool
}

// Naming the font spares Fyne its scan of the system's fonts before the first frame.
func (f Face) font() fyne.Resource { return theme.DefaultTheme().Font(fyne.TextStyle{Bold: f.Bold}) }

func (f Face) size() float32 {
	if f.Small {
		return smallSize * style.zoom
	}
	return bodySize * style.zoom
}

// LoadFonts parses the interface's fonts ahead of their first use. It may run on another
// goroutine while the UI thread draws no text.
func LoadFonts() {
	Face{}.Measure("a")
	Face{Bold: true}.Measure("a")
}

// ScanFonts has Fyne find the system's fonts, which it would otherwise do as the first field opens.
func ScanFonts() {
	fyne.MeasureText("", bodySize, fyne.TextStyle{})
	go debug.FreeOSMemory()
}

// Measure returns the room that one line of text takes.
func (f Face) Measure(text string) fyne.Size {
	size, _ := fyne.CurrentApp().Driver().RenderedTextSize(head(text), f.size(), fyne.TextStyle{Bold: f.Bold}, f.font())
	return fyne.NewSize(float32(int(size.Width+0.999)), Px(18))
}

// head is more of text than a line shows, and spares measuring megabytes.
func head(text string) string { return text[:min(len(text), utf8.UTFMax*(maxLabelRunes+2))] }

// fitting returns how many of runes fit in width when followed by suffix.
func (f Face) fitting(runes []rune, suffix string, width float32) int {
	return sort.Search(min(len(runes), maxLabelRunes), func(n int) bool { return f.Measure(string(runes[:n+1])+suffix).Width > width })
}

// Visible replaces control and direction characters, which could make text read as something else.
func Visible(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '\t' {
			return ' '
		}
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// textLine is one line on a canvas. It gets a new texture only when it changes.
type textLine struct{ *canvas.Text }

func newTextLine() textLine {
	return textLine{&canvas.Text{FontSource: Face{}.font(), TextSize: bodySize}}
}

// show cuts text to width with an ellipsis, centres it in height and returns the width it took.
func (t textLine) show(text string, face Face, x, y, width, height float32) float32 {
	runes := []rune(Visible(head(text)))
	if text = string(runes); len(runes) > maxLabelRunes || face.Measure(text).Width > width {
		text = ""
		if n := face.fitting(runes, "…", width); n > 0 {
			text = strings.TrimRight(string(runes[:n]), " ") + "…"
		}
	}
	if text == "" {
		t.Hide()
		return 0
	}
	if t.Text.Text != text || t.Color != face.Tone.Color() || t.TextSize != face.size() || t.TextStyle.Bold != face.Bold {
		t.Text.Text, t.Color, t.TextSize, t.TextStyle.Bold, t.FontSource = text, face.Tone.Color(), face.size(), face.Bold, face.font()
		t.Refresh()
	}
	size := t.MinSize()
	place(t.Text, x, y+centred(size.Height, height+1), size.Width, size.Height)
	return face.Measure(text).Width
}

// Label is one line of text, with an optional icon before it.
type Label struct {
	Drawing
	Icon Icon
	Text string
	Face Face
}

// NewLabel returns a label. Call Refresh after changing its fields.
func NewLabel(text string, face Face) *Label {
	l, icon, line := &Label{Text: text, Face: face}, newIconImage(), newTextLine()
	l.Init(l, func() fyne.Size {
		return l.Face.Measure(l.Text).AddWidthHeight(leadWidth(l.Icon, l.Text), 0)
	}, func(room fyne.Size) {
		icon.show(l.Icon, l.Face.Tone, 0, room.Height)
		left := leadWidth(l.Icon, l.Text)
		line.show(l.Text, l.Face, left, 0, room.Width-left, room.Height)
	}, icon.Image, line.Text)
	return l
}

// NewIcon returns a label of an icon alone.
func NewIcon(icon Icon, tone Tone) *Label {
	l := NewLabel("", Face{Tone: tone})
	l.Icon = icon
	return l
}

// leadWidth is the room that an icon takes before text.
func leadWidth(icon Icon, text string) float32 {
	switch {
	case icon == IconNone:
		return 0
	case text == "":
		return Px(iconSize)
	}
	return Px(iconSize + 7)
}

// Paragraph is text wrapped to its width.
type Paragraph struct {
	Drawing
	Text string
	Face Face
}

// NewParagraph returns a paragraph. Call Refresh after changing its fields.
func NewParagraph(text string, face Face) *Paragraph {
	p := &Paragraph{Text: text, Face: face}
	var lines []textLine
	var wrapped []string
	type wrapping struct {
		text        string
		width, size float32
	}
	var last wrapping
	wrap := func() []string {
		if now := (wrapping{p.Text, p.Size().Width, p.Face.size()}); now != last {
			last, wrapped = now, p.Face.wrap(now.text, now.width)
		}
		return wrapped
	}
	p.Init(p, func() fyne.Size { return fyne.NewSize(0, float32(len(wrap()))*Px(18)) }, func(room fyne.Size) {
		p.Objects = nil
		for i, text := range wrap() {
			if i == len(lines) {
				lines = append(lines, newTextLine())
			}
			lines[i].show(text, p.Face, 0, float32(i)*Px(18), room.Width, Px(18))
			p.Objects = append(p.Objects, lines[i].Text)
		}
	})
	return p
}

func (f Face) wrap(text string, width float32) (lines []string) {
	if width <= 0 || text == "" {
		return nil
	}
	for paragraph := range strings.SplitSeq(text, "\n") {
		rest := []rune(Visible(paragraph))
		for len(lines) < maxParagraphLines && (len(rest) > maxLabelRunes || f.Measure(string(rest)).Width > width) {
			cut := max(1, f.fitting(rest, "", width))
			for at := min(cut, len(rest)-1); at > 0; at-- {
				if rest[at] == ' ' {
					cut = at + 1
					break
				}
			}
			lines, rest = append(lines, strings.TrimRight(string(rest[:cut]), " ")), rest[cut:]
		}
		if len(lines) == maxParagraphLines {
			return append(lines, "…")
		}
		lines = append(lines, string(rest))
	}
	return lines
}
