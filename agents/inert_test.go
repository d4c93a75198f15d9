package agents

import (
	"strings"
	"testing"
)

func TestAnAgentsWordsAreInert(t *testing.T) {
	const code = "npm i @types/node a@/b\n@property\n@@ -1 +1 @@\nimport '@/lib' \"$@\" @\"a b\" @src/a.go"
	for text, want := range map[string]string{
		code:                         code,
		"!ls":                        "Request: !ls",
		"\n\u200b/clear":             "Request: \n\u200b/clear",
		"@/a @~/b。@C:\\c @a/../../d": `\@/a \@~/b。\@C:\c \@a/../../d`,
		"@docs:file://a @sam: hi":    `\@docs:file://a @sam: hi`,
		`see @" /a b" @"a b/../.."`:  `see \@" /a b" \@"a b/../.."`,
		"@" + strings.Repeat("./", 2000) + "../a": `\@` + strings.Repeat("./", 2000) + "../a",
	} {
		if got := Inert(text); got != want || Inert(got) != got {
			t.Errorf("%.80q became %.80q, and then %.80q", text, got, Inert(got))
		}
	}
}
