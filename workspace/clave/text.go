package clave

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// isHidden reports a character that draws nothing, or changes how its neighbours are drawn.
func isHidden(r rune) bool {
	return !unicode.IsPrint(r) || unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
}

// Visible spells out control, direction and invisible characters, line breaks included.
func Visible(text string) string {
	var shown strings.Builder
	for _, r := range text {
		switch {
		case r == '\n':
			shown.WriteRune('¶')
		case r == '\t':
			shown.WriteRune('→')
		case r < ' ' || isHidden(r):
			fmt.Fprintf(&shown, "<U+%04X>", r)
		default:
			shown.WriteRune(r)
		}
	}
	return shown.String()
}

// Prefill returns text as one line with no control characters, so that typing it
// into a shell cannot run it. Its lines are joined as a shell would read them.
func Prefill(text string) string {
	var typed strings.Builder
	separator := ""
	lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
	for i, line := range lines {
		line = strings.Map(typeable, line)
		// On one line, a comment would swallow the commands after it.
		if bare := strings.TrimSpace(line); bare == "" || (bare[0] == '#' && i < len(lines)-1) {
			continue
		}
		line, continued := strings.CutSuffix(line, ` \`)
		typed.WriteString(separator + line)
		if separator = "; "; continued || takesNoSemicolon(line) {
			separator = " "
		}
	}
	return typed.String()
}

func takesNoSemicolon(line string) bool {
	line = strings.TrimRight(line, " ")
	statement := strings.TrimSpace(line[strings.LastIndexAny(line, "&|;({")+1:])
	return slices.Contains([]string{"", "do", "then", "else"}, statement)
}

func typeable(r rune) rune {
	switch {
	case r == '\t':
		return ' '
	case unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
		return -1
	}
	return r
}
