package agents

import (
	"regexp"
	"slices"
	"strings"
)

// signs are how a CLI shows its state and its input box.
type signs struct {
	// app is its name in status reports.
	app                                   string
	workingTitle, blockedTitle, idleTitle *regexp.Regexp
	// workingText and blockedText are lower-case phrases near the bottom of its screen.
	workingText, blockedText []string
	// findBox is nil where the look of the input box is not known.
	findBox func(screen) (box, bool)
	// returnsPrompt is set if an early interrupt puts the prompt back in the box.
	returnsPrompt bool
	// confirmsInterrupt is the text by which it asks for the interrupt key again.
	confirmsInterrupt string
	// isOwn marks a program of which nothing is known, not even that it shows what is typed.
	isOwn bool
}

var (
	spinnerTitle = regexp.MustCompile(`^[\x{2801}-\x{28ff}◐-◓] `)
	actionTitle  = regexp.MustCompile(`Action Required`)

	claudeSigns = signs{
		app: "claude-code", workingTitle: spinnerTitle, idleTitle: regexp.MustCompile(`^✳`),
		workingText: []string{"esc to interrupt"},
		blockedText: []string{"do you want to proceed?", "esc to cancel", "esc to decline"},
		findBox:     claudeBox, returnsPrompt: true,
	}
	codexSigns = signs{
		app: "codex", workingTitle: spinnerTitle, blockedTitle: actionTitle,
		workingText: []string{"esc to interrupt"},
		blockedText: []string{"press enter to confirm", "allow command?", "press enter to continue"},
		findBox:     codexBox,
	}
	piSigns          = signs{app: "pi", workingText: []string{"working...", "working ──"}, findBox: piBox}
	antigravitySigns = signs{workingText: []string{"esc to cancel", "ing..."}, blockedText: []string{"requesting permission for:", "do you trust"}}
	grokSigns        = signs{
		workingTitle: spinnerTitle, blockedTitle: actionTitle,
		workingText: []string{"[stop]"}, blockedText: []string{"(○)", "(●)"},
		findBox: grokBox, returnsPrompt: true,
	}
	geminiSigns = signs{
		workingTitle: regexp.MustCompile(`^[✦⏲]`), blockedTitle: regexp.MustCompile(`^✋`), idleTitle: regexp.MustCompile(`^◇`),
		workingText: []string{"esc to cancel"}, blockedText: []string{"allow execution", "apply this change", "don't trust"},
		findBox: geminiBox,
	}
	openCodeSigns = signs{
		app: "opencode", workingText: []string{"esc to interrupt", "esc interrupt", "again to interrupt"},
		blockedText: []string{"permission required", "allow always", "esc dismiss"},
		findBox:     openCodeBox, confirmsInterrupt: "again to interrupt",
	}
	ownSigns = signs{
		workingTitle: spinnerTitle, blockedTitle: actionTitle, isOwn: true,
		workingText: []string{"esc to interrupt"}, blockedText: []string{"do you want to proceed?"},
	}
)

// isAnothers reports whether a status report was left by a different agent in the same shell.
func (s signs) isAnothers(app string) bool {
	return !s.isOwn && app != "" && app != s.app && slices.ContainsFunc(builtIn, func(d Description) bool { return d.app == app })
}

func (s signs) titleState(title string) State {
	matches := func(pattern *regexp.Regexp) bool { return pattern != nil && pattern.MatchString(title) }
	switch {
	case matches(s.blockedTitle):
		return Blocked
	case matches(s.workingTitle):
		return Working
	case matches(s.idleTitle):
		return Idle
	}
	return Unknown
}

// bottomRows keeps most of what an agent merely quotes from counting as a sign.
const bottomRows = 12

var (
	yesOrNo = regexp.MustCompile(`(?i)[(\[]y(es)?/no?[)\]]\W*$|\(y\)es/\(n\)o.*: *$`)
	// chosenOption is the highlighted row of a menu.
	chosenOption = regexp.MustCompile(`^[\s│┃]*(?:[›❯>→]|●|(?:\d )?\(●\)|Allow once ) `)
	// promptUnderRule is an input box, which no dialog leaves on screen.
	promptUnderRule = regexp.MustCompile(`(?m)^──.*\n[❯>].*\n──`)
)

func (s signs) screenState(rows []string) State {
	rows = slices.DeleteFunc(slices.Clone(rows), isBlank)
	if len(rows) == 0 {
		return Unknown
	}
	bottom := strings.ToLower(strings.Join(rows[max(0, len(rows)-bottomRows):], "\n"))
	if at := promptUnderRule.FindStringIndex(bottom); at != nil && s.findBox != nil {
		bottom = bottom[at[0]:]
	}
	shows := func(phrase string) bool { return strings.Contains(bottom, phrase) }
	switch {
	case slices.ContainsFunc(s.blockedText, shows), s.findBox == nil && yesOrNo.MatchString(rows[len(rows)-1]):
		return Blocked
	case slices.ContainsFunc(s.workingText, shows):
		return Working
	case s.isOwn:
		return Unknown
	}
	return Idle
}

const maxQuestionRunes = 300

// questionOn returns the text above a menu's options, or else the last row that asks something.
func questionOn(rows []string) string {
	menu := lastIndexFunc(rows, chosenOption.MatchString)
	if menu < 0 || len(rows) > 0 && yesOrNo.MatchString(rows[max(0, lastIndexFunc(rows, hasText))]) {
		if i := lastIndexFunc(rows, func(row string) bool { return strings.Contains(row, "?") }); i >= 0 {
			return oneLine(rows[i])
		}
		return ""
	}
	above := rows[:lastIndexFunc(rows[:menu], hasText)+1]
	top := len(above)
	if hasBar(rows[menu]) {
		return oneLine(strings.Join(above[lastIndexFunc(above, func(row string) bool { return !hasBar(row) })+1:], " "))
	}
	for top > 0 && !isRule(above[top-1]) && (top < 2 || hasText(above[top-1]) || hasText(above[top-2])) {
		top--
	}
	return oneLine(strings.Join(above[top:], " "))
}

func oneLine(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return r <= ' ' || r >= '─' && r <= '╿' })
	runes := []rune(strings.Join(words, " "))
	if len(runes) > maxQuestionRunes {
		return string(runes[:maxQuestionRunes-1]) + "…"
	}
	return string(runes)
}

func isBlank(row string) bool { return strings.TrimSpace(row) == "" }
func hasText(row string) bool { return !isBlank(row) }
func hasBar(row string) bool  { return strings.HasPrefix(strings.TrimSpace(row), "┃") }
func isRule(row string) bool {
	return strings.HasPrefix(row, "──") || strings.HasPrefix(row, "╭─") || strings.HasPrefix(row, "▔▔")
}

func lastIndexFunc[T any](items []T, matches func(T) bool) int {
	for i, item := range slices.Backward(items) {
		if matches(item) {
			return i
		}
	}
	return -1
}
