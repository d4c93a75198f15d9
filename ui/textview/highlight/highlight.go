// Package highlight says what kind of thing each piece of source code is.
package highlight

import (
	"sort"
	"time"
	"unicode/utf8"

	"github.com/alecthomas/chroma/v2"
)

const (
	// reach is how far ahead of what has been read a piece may start and still be read in its
	// context, and longest is where that ends. Any other piece is read as if it began the text.
	reach, longest = 32 << 10, 512 << 10
	// patience is how long one piece may take. What is left of it stays plain.
	patience = 400 * time.Millisecond
)

// Kind is what decides a token's colour.
type Kind uint8

// The kinds.
const (
	Plain Kind = iota
	Comment
	Keyword
	String
	Number
	Function
	Type
	Inserted
	Deleted
)

// Token runs from the end of the one before it up to a byte offset.
type Token struct {
	End  int
	Kind Kind
}

// Text is source code that is read as far as it is asked about.
type Text struct {
	language, source string
	next             chroma.Iterator
	tokens           []Token
	read             int
}

// New takes a language's name or a file's. It does no work yet.
func New(language, source string) *Text {
	return &Text{language: language, source: source}
}

// Tokens returns those of source[from:to], with offsets from there. Text after the last is plain.
func (t *Text) Tokens(from, to int) (tokens []Token) {
	if from > 0 && (from > t.read+reach || to > longest) {
		return New(t.language, t.source[from:to]).Tokens(0, to-from)
	}
	t.readTo(to)
	first := sort.Search(len(t.tokens), func(i int) bool { return t.tokens[i].End > from })
	for _, token := range t.tokens[first:] {
		if tokens = append(tokens, Token{min(token.End, to) - from, token.Kind}); token.End >= to {
			break
		}
	}
	return tokens
}

func (t *Text) readTo(end int) {
	// Chroma reports a lexer's faults by panicking.
	defer func() {
		if recover() != nil {
			t.next = chroma.Literator()
		}
	}()
	if t.next == nil {
		t.next = chroma.Literator()
		if lexer := lexerFor(t.language); lexer != nil {
			if next, err := lexer.Tokenise(&chroma.TokeniseOptions{State: "root"}, t.source[:min(len(t.source), longest)]); err == nil {
				t.next = next
			}
		}
	}
	for start := time.Now(); t.read < end && time.Since(start) < patience; {
		token := t.next()
		if token == chroma.EOF {
			return
		}
		// Counted in runes, because chroma replaces a byte that is not UTF-8.
		for range utf8.RuneCountInString(token.Value) {
			_, size := utf8.DecodeRuneInString(t.source[t.read:])
			t.read += size
		}
		if kind, last := kindOf(token.Type), len(t.tokens)-1; last >= 0 && t.tokens[last].Kind == kind {
			t.tokens[last].End = t.read
		} else {
			t.tokens = append(t.tokens, Token{t.read, kind})
		}
	}
}

var kinds = map[chroma.TokenType]Kind{
	chroma.Comment: Comment, chroma.GenericPrompt: Comment,
	chroma.Keyword: Keyword, chroma.OperatorWord: Keyword, chroma.CommentPreproc: Keyword, chroma.GenericHeading: Keyword, chroma.GenericSubheading: Keyword,
	chroma.LiteralString: String, chroma.Literal: String, chroma.CommentPreprocFile: String,
	chroma.LiteralNumber: Number, chroma.KeywordConstant: Number, chroma.NameConstant: Number, chroma.NameAttribute: Number,
	chroma.NameFunction: Function, chroma.NameBuiltin: Function, chroma.NameDecorator: Function, chroma.NameTag: Function,
	chroma.KeywordType: Type, chroma.NameClass: Type, chroma.NameException: Type, chroma.NameVariable: Type,
	chroma.GenericInserted: Inserted, chroma.GenericDeleted: Deleted,
}

func kindOf(token chroma.TokenType) Kind {
	for _, general := range []chroma.TokenType{token, token.SubCategory(), token.Category()} {
		if kind, ok := kinds[general]; ok {
			return kind
		}
	}
	return Plain
}
