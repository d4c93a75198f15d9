package kit

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2/test"
)

func TestEndlessTextIsLaidOutOnlyAsFarAsCanShow(t *testing.T) {
	test.NewTempApp(t)
	for _, piece := range []string{"a\n", "word "} {
		text := strings.Repeat(piece, 1<<20)
		if lines := (Face{}).wrap(text, 40); len(lines) != maxParagraphLines+1 || lines[maxParagraphLines] != "…" {
			t.Errorf("%q makes %d lines", piece, len(lines))
		}
		if (Face{}).Measure(text) != (Face{}).Measure(text[:1<<12]) {
			t.Errorf("all of %q is measured", piece)
		}
	}
}
