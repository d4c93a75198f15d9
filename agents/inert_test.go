package agents

import (
	"strings"
	"testing"
)

func TestAnAgentsWordsAreInert(t *testing.T) {
	const code = "node_modules/@types a@/b a @ b\n@@ -1 +1 @@\nimport '@/lib' \"$@\" `@property`"
	for text, want := range map[string]string{
		code: code,
		"@link\u3000@src/link、@\"a b\" @docs:file://a @@a": "\\@link\u3000\\@src/link、\\@\"a b\" \\@docs:file://a \\@@a",
		"!ls":                        "Request: !ls",
		"\n\u200b/clear":             "Request: \n\u200b/clear",
		"@/a @~/b。@C:\\c @a/../../d": `\@/a \@~/b。\@C:\c \@a/../../d`,
		`see @" /a b" @"a b/../.."`:  `see \@" /a b" \@"a b/../.."`,
		"@" + strings.Repeat("./", 2000) + "../a": `\@` + strings.Repeat("./", 2000) + "../a",
	} {
		if got := Inert(text); got != want || Inert(got) != got {
			t.Errorf("%.80q became %.80q, and then %.80q", text, got, Inert(got))
		}
	}
}
