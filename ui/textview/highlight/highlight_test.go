package highlight

import (
	"strings"
	"testing"
)

func kindAt(tokens []Token, offset int) Kind {
	for _, token := range tokens {
		if token.End > offset {
			return token.Kind
		}
	}
	return Plain
}

func TestKinds(t *testing.T) {
	for _, c := range []struct {
		language, source, word string
		want                   Kind
	}{
		{"go", "func main() {}", "func", Keyword},
		{"main.go", "x := `raw`", "raw", String},
		{"py", "x = '\xff日本'\r\n# note\r\ny = 12", "12", Number},
		{"Makefile", "# note\n", "note", Comment},
		{"index.html", "<script>var x</script>", "var", Keyword},
		{"README.md", "# Title\n", "Title", Keyword},
		{"diff", "-old\n+new\n", "new", Inserted},
		{"no such language", "func", "func", Plain},
	} {
		if got := kindAt(New(c.language, c.source).Tokens(0, len(c.source)), strings.Index(c.source, c.word)); got != c.want {
			t.Errorf("%s: %q is kind %d, want %d", c.language, c.word, got, c.want)
		}
	}
}

func TestAPieceIsReadInItsContextUnlessFarAhead(t *testing.T) {
	source := "/*\nfunc\n*/\n" + strings.Repeat("var x = 1\n", 20_000)
	text := New("go", source)
	if got := kindAt(text.Tokens(3, 8), 0); got != Comment {
		t.Errorf("inside a comment: kind %d", got)
	}
	if got := kindAt(text.Tokens(len(source)-10, len(source)), 0); got != Keyword || text.read > reach {
		t.Errorf("at the end: kind %d, having read %d bytes", got, text.read)
	}
}
