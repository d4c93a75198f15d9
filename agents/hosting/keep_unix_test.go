//go:build unix

package hosting

import "testing"

func TestOnlyThePersonsInputCountsAsTyping(t *testing.T) {
	for input, isTyped := range map[string]bool{
		"a": true, "\r": true, "\x1b": true, "\x1b[A": true, "\x1b[13;2u": true, "\x1b[200~text\x1b[201~": true, "\x1b[Ix": true,
		"\x1b[I": false, "\x1b[<35;10;4M\x1b[<0;1;1m": false, "\x1b[?1;2c\x1b[12;1R": false, "\x1b[?0u": false, "\x1b[?2026;2$y": false,
		"\x1b]11;rgb:0000/0000/0000\x1b\\": false, "\x1bP>|tmux 3.3a\x1b\\": false, "\x1b[?997;1n": false,
	} {
		if got := typedByPerson([]byte(input)); got != isTyped {
			t.Errorf("%q: got %v", input, got)
		}
	}
}
