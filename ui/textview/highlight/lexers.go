package highlight

import (
	"archive/zip"
	_ "embed"
	"path"
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v2"
)

// Chroma's lexers package takes 8 ms to initialise, which every command would pay. These are its
// lexers as data, read on first use.
//
//go:generate sh -c "go run pack.go $(go list -m -f {{.Dir}} github.com/alecthomas/chroma/v2)"
//go:embed lexers.zip
var packed string

var registry = sync.OnceValue(func() *chroma.LexerRegistry {
	archive, err := zip.NewReader(strings.NewReader(packed), int64(len(packed)))
	if err != nil {
		panic(err)
	}
	lexers := chroma.NewLexerRegistry()
	for _, file := range archive.File {
		if path.Ext(file.Name) == ".xml" {
			lexers.Register(chroma.MustNewXMLLexer(archive, file.Name))
		}
	}
	return lexers
})

// found remembers look-ups, since one that misses tries every pattern of every lexer.
var found sync.Map

// lexerFor takes a language's name or extension, or a file's name. It returns nil if it knows none.
func lexerFor(name string) chroma.Lexer {
	if name == "" {
		return nil
	}
	known, ok := found.Load(name)
	if !ok {
		known = registry().Get(name)
		found.Store(name, known)
	}
	lexer, _ := known.(chroma.Lexer)
	return lexer
}
