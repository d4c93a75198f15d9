package textview

import (
	"iter"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/clipperhouse/uax29/v2/graphemes"

	"berth/ui/kit"
	"berth/ui/textview/highlight"
)

const (
	// Text is cut into pieces of about usualPiece bytes. Only a line over LongestPiece is cut within.
	usualPiece   = 2 << 10
	LongestPiece = 32 << 10
	// Gap is the room between paragraphs.
	Gap = 10

	byteOrderMark = "\ufeff"
)

// Pieces cuts text into at least one piece, and yields each with its offset.
func Pieces(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for at := 0; ; {
			end := at + firstPiece(text[at:])
			if !yield(at, text[at:end]) || end == len(text) {
				return
			}
			at = end
		}
	}
}

func firstPiece(text string) int {
	if len(text) <= 2*usualPiece {
		return len(text)
	}
	// A line that is not indented, after a blank one, is seldom inside a comment or a string.
	for at := usualPiece; at < 2*usualPiece; at++ {
		if text[at-1] == '\n' && text[at-2] == '\n' && text[at] > ' ' {
			return at
		}
	}
	if end := strings.IndexByte(text[usualPiece:min(len(text), LongestPiece)], '\n'); end >= 0 {
		return usualPiece + end + 1
	}
	if len(text) <= LongestPiece {
		return len(text)
	}
	if end := strings.LastIndexByte(text[:usualPiece], '\n'); end >= 0 {
		return end + 1
	}
	// Half, so that typing in it does not cut it again at once.
	const half, near = LongestPiece / 2, 64
	if space := strings.IndexByte(text[half:half+near], ' '); space >= 0 {
		return half + space + 1
	}
	clusters := graphemes.FromString(text[half-near : half+near])
	for clusters.Next() && clusters.End() < near {
	}
	return runeStart(text, half-near+clusters.End())
}

// withoutLineEnd takes off one LF or CRLF.
func withoutLineEnd(text string) string {
	if text, ended := strings.CutSuffix(text, "\n"); ended {
		return strings.TrimSuffix(text, "\r")
	}
	return text
}

// textPiece is a part of text that has no markup.
type textPiece struct {
	text                string
	first, last, joined bool
}

func (p textPiece) Len() int { return len(p.text) }

// Blocks copies the text, so that a view that keeps them does not keep every version of the whole.
func (p textPiece) Blocks() []*Block {
	return []*Block{{Text: strings.Clone(withoutLineEnd(p.text)), Joined: p.joined}}
}

func cut(text string, part func(at int, piece textPiece) Part) (parts []Part) {
	for at, piece := range Pieces(text) {
		parts = append(parts, part(at, textPiece{piece, at == 0, at+len(piece) == len(text), at > 0 && text[at-1] != '\n'}))
	}
	return parts
}

// Plain is proportional text without markup.
func Plain(text string) []Part {
	return cut(strings.TrimPrefix(text, byteOrderMark), func(_ int, piece textPiece) Part { return piece })
}

type sourcePiece struct {
	textPiece
	syntax           *highlight.Text
	at, line, digits int
}

// Source is the text of a file, highlighted by its name, with line numbers.
func Source(fileName, text string) []Part {
	text = strings.TrimPrefix(text, byteOrderMark)
	syntax, line, digits := highlight.New(filepath.Base(fileName), text), 1, len(strconv.Itoa(strings.Count(text, "\n")+1))
	return cut(text, func(at int, piece textPiece) Part {
		part := sourcePiece{piece, syntax, at, line, max(digits, 2)}
		line += strings.Count(piece.text, "\n")
		return part
	})
}

func (p sourcePiece) Blocks() []*Block {
	return []*Block{{
		Text: withoutLineEnd(p.text), Joined: p.joined, Monospace: true, FirstLine: p.line, Digits: p.digits,
		Syntax: func() []highlight.Token { return p.syntax.Tokens(p.at, p.at+len(p.text)) },
	}}
}

type codePiece struct {
	textPiece
	language string
}

// Code is highlighted text in a box with a copy button. The language may be empty or unknown.
func Code(language, text string) []Part {
	return cut(text, func(_ int, piece textPiece) Part { return codePiece{piece, language} })
}

func (p codePiece) Blocks() []*Block {
	b := p.textPiece.Blocks()[0]
	p.box(b, true, true)
	syntax := highlight.New(strings.Clone(p.language), b.Text+"\n")
	b.Syntax = func() []highlight.Token { return syntax.Tokens(0, len(b.Text)) }
	b.Panel.Copies = true
	return []*Block{b}
}

// box puts one of the piece's blocks in the box that all pieces share.
func (p textPiece) box(b *Block, first, last bool) {
	b.Monospace, b.Panel = true, Panel{Fill: kit.Hover, Opens: p.first && first, Closes: p.last && last}
	if b.Panel.Opens {
		b.Above = Gap
	}
}

type diffPiece struct {
	textPiece
	fileName string
}

// Diff is lines of a file that each start with +, - or a space, in a box. Any other line is a remark.
func Diff(fileName, text string) []Part {
	return cut(text, func(_ int, piece textPiece) Part { return diffPiece{piece, fileName} })
}

func (p diffPiece) Blocks() (blocks []*Block) {
	lines := strings.Split(withoutLineEnd(p.text), "\n")
	for i, line := range lines {
		b := &Block{Text: strings.Clone(line), Joined: i == 0 && p.joined}
		switch {
		case b.Joined:
		case strings.HasPrefix(line, "+"):
			b.Tint = kit.Accent
		case strings.HasPrefix(line, "-"):
			b.Tint = kit.Danger
		case !strings.HasPrefix(line, " "):
			b.Style.Tone = kit.Muted
		}
		// A line at a time, since the lines around it are of two versions.
		if b.Style.Tone != kit.Muted && line != "" && !b.Joined {
			b.Syntax = func() []highlight.Token {
				return highlight.New(filepath.Base(p.fileName), " "+b.Text[1:]+"\n").Tokens(0, len(b.Text))
			}
		}
		p.box(b, i == 0, i == len(lines)-1)
		blocks = append(blocks, b)
	}
	return blocks
}
