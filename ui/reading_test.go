package ui

import (
	"strings"
	"testing"

	"github.com/clipperhouse/displaywidth"
	"pgregory.net/rapid"

	"berth/ui/kit"
)

func TestAReadingIsWholeAtAnyWidth(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.SampledFrom([]rune("ab 漢;\n"))).Draw(t, "text")
		columns := rapid.IntRange(20, 120).Draw(t, "columns")
		var r reading
		r.add("Runs", 8, text, kit.Text)
		var shown string
		for _, line := range r.wrap(columns) {
			if shown += line.Spans[1].Text; displaywidth.String(line.Spans[0].Text+line.Spans[1].Text) > columns {
				t.Fatalf("%v is wider than its dialog", line.Spans)
			}
		}
		if shown != strings.ReplaceAll(text, "\n", "") {
			t.Fatalf("it shows %q", shown)
		}
	})
}
