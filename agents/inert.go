package agents

import (
	"regexp"
	"strings"
)

const unseen = `[\s\p{Z}\p{C}]*`

var (
	commandLike = regexp.MustCompile(`^` + unseen + `[/!]`)
	// mention is an @ that starts a word, with what comes before it.
	mention = regexp.MustCompile("(^|[^\\w\\\\\"'`@])@")
	// gap is what Claude Code wants before a mention: a space of any kind, or a CJK stop.
	gap = regexp.MustCompile(`^[\s\p{Z}\p{C}。、？！]?$`)
	// nameless follows an @ that mentions nothing, as in a diff's @@.
	nameless = regexp.MustCompile(`^@?(?:\s|$)`)
	// farPath starts a path, quoted or not, that plainly leads out of an agent's folder.
	farPath = regexp.MustCompile(`^(?:(?:"` + unseen + `|\p{Cf}*)(?:[/\\~]|[a-zA-Z]:)|(?:"[^"]*|\S*)\.\.)`)
)

// withoutMentions puts a backslash before each @file and @server:resource. Claude Code takes one
// for the person's, and attaches it without asking. No name is spared: any can be a link, or be
// made one while the message waits. After punctuation, as in node_modules/@types, only a far path is escaped.
func withoutMentions(text string) string {
	var escaped strings.Builder
	copied := 0
	for _, found := range mention.FindAllStringSubmatchIndex(text, -1) {
		at := found[3]
		if before, after := text[found[2]:at], text[at+1:]; gap.MatchString(before) && !nameless.MatchString(after) || isFar(after) {
			escaped.WriteString(text[copied:at] + `\`)
			copied = at
		}
	}
	return escaped.String() + text[copied:]
}

// isFar reads a bounded part of text, and takes a path that goes on past that for a far one.
func isFar(text string) bool {
	const longest = 1 << 10
	if len(text) > longest {
		text = text[:longest] + ".."
	}
	return farPath.MatchString(text)
}

// Inert returns a first prompt that an agent wrote in a form that no CLI acts on by itself: it runs
// no /command or !command, and attaches no file or resource.
func Inert(prompt string) string {
	if commandLike.MatchString(prompt) {
		prompt = "Request: " + prompt
	}
	return withoutMentions(prompt)
}
