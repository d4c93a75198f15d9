// Package generated keeps the manual's references in step with the code. Tests use it, and
// rewrite those parts when run with -update.
package generated

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the generated parts of the manual")

// Check compares a marked part of a page with text. It runs in a top-level package's folder.
func Check(t *testing.T, page, part, text string) {
	t.Helper()
	path := filepath.Join("..", "docs", page)
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	opening := "<!-- " + part + ": make docs -->\n"
	before, rest, _ := strings.Cut(strings.ReplaceAll(string(content), "\r\n", "\n"), opening)
	switch listed, after, found := strings.Cut(rest, "<!-- end -->"); {
	case !found:
		t.Errorf("%s lacks %q", page, opening)
	case *update:
		if err := os.WriteFile(path, []byte(before+opening+text+"<!-- end -->"+after), 0o644); err != nil {
			t.Fatal(err)
		}
	case listed != text:
		t.Errorf("%s is out of date; run make docs", page)
	}
}

// Row is a line of a table.
func Row(cells ...string) string {
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(cell, "|", `\|`)
	}
	return "| " + strings.Join(cells, " | ") + " |\n"
}

// Heading starts a table.
func Heading(cells ...string) string {
	return Row(cells...) + strings.Repeat("|---", len(cells)) + "|\n"
}

// Code is a list of texts, each set as code.
func Code(texts ...string) string {
	if len(texts) == 0 {
		return ""
	}
	return "`" + strings.Join(texts, "`, `") + "`"
}
