//go:build ignore

// Pack makes lexers.zip from the chroma module in use: its licence, and each of its lexers that
// is only data.
package main

import (
	"archive/zip"
	"bytes"
	"log"
	"os"
	"reflect"
	"strings"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
)

func main() {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	add := func(name string, data []byte) {
		file := must(archive.Create(name))
		must(file.Write(data))
	}
	add("COPYING", must(os.ReadFile(os.Args[1]+"/COPYING")))
	for _, file := range must(os.ReadDir(os.Args[1] + "/lexers/embedded")) {
		add(file.Name(), must(os.ReadFile(os.Args[1]+"/lexers/embedded/"+file.Name())))
	}
	// These two are written in Go. A rule that hands its text to another lexer cannot be stored, and gets one colour.
	for _, lexer := range []*chroma.RegexLexer{
		lexers.Go.(*chroma.RegexLexer),
		reflect.ValueOf(lexers.Markdown).Elem().FieldByName("Lexer").Interface().(*chroma.RegexLexer),
	} {
		rules := must(lexer.Rules()).Clone()
		for _, state := range rules {
			for i, rule := range state {
				alone := chroma.MustNewLexer(&chroma.Config{}, func() chroma.Rules { return chroma.Rules{"root": {rule}} })
				if _, err := chroma.Marshal(alone); err != nil {
					state[i].Type = chroma.LiteralString
				}
			}
		}
		add(strings.ToLower(lexer.Config().Name)+".xml", must(chroma.Marshal(chroma.MustNewLexer(lexer.Config(), func() chroma.Rules { return rules }))))
	}
	must(0, archive.Close())
	must(0, os.WriteFile("lexers.zip", packed.Bytes(), 0o644))
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
