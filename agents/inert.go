package agents

import (
	"regexp"
	"strings"
)

const unseen = `[\s\p{Z}\p{C}]*`

var (
	commandLike = regexp.MustCompile(`^` + unseen + `[/!]`)
	// mention is an @ that starts a word.
	mention = regexp.MustCompile("(?:^|[^\\w\\\\\"'`@])@")
	// farPath starts a path, quoted or not, that could lead out of an agent's folder, or an MCP server's resource.
	farPath = regexp.MustCompile(`^(?:(?:"` + unseen + `|\p{Cf}*)(?:[/\\~]|[\w.-]+:\S)|(?:"[^"]*|\S*)\.\.)`)
)

// withoutFarMentions puts a backslash before each @path outside an agent's folder. Claude Code
// takes one for the person's, and attaches the file without asking. Any other @ is as likely to be code.
func withoutFarMentions(text string) string {
	var escaped strings.Builder
	copied := 0
	for _, found := range mention.FindAllStringIndex(text, -1) {
		if at := found[1] - 1; isFar(text[at+1:]) {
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
// no /command or !command, and attaches no file from elsewhere.
func Inert(prompt string) string {
	if commandLike.MatchString(prompt) {
		prompt = "Request: " + prompt
	}
	return withoutFarMentions(prompt)
}
