package agents

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"berth/term"
)

// screen is a whole frame, by row.
type screen struct {
	rows   []term.Row
	cols   int
	cursor term.Cursor
}

func newScreen(frame term.Frame) screen {
	s := screen{make([]term.Row, frame.Size.Rows), frame.Size.Cols, frame.Cursor}
	for _, row := range frame.Rows {
		if row.Y >= 0 && row.Y < len(s.rows) {
			s.rows[row.Y] = row
		}
	}
	return s
}

// textOf returns the runs that keep accepts, with a space for each gap.
func textOf(row term.Row, keep func(term.Run) bool) string {
	var text strings.Builder
	next := 0
	for _, run := range row.Runs {
		if keep(run) {
			if run.Col > next {
				text.WriteByte(' ')
			}
			text.WriteString(run.Text)
			next = run.Col + utf8.RuneCountInString(run.Text)
		}
	}
	return text.String()
}

func rowText(row term.Row) string { return textOf(row, func(term.Run) bool { return true }) }
func isDim(run term.Run) bool     { return run.Style.Attrs&term.Faint != 0 }

func (s screen) text() string {
	var text strings.Builder
	for _, row := range s.rows {
		text.WriteString(rowText(row) + "\n")
	}
	return text.String()
}

// box is an agent's input box.
type box struct {
	// text leaves out the prompt and any placeholder.
	text string
}

// boxIn reads the rows of a box. Placeholders are dim, but for a first letter under a drawn cursor.
func boxIn(rows []term.Row, prompts ...string) box {
	var text strings.Builder
	for _, row := range rows {
		hasPlaceholder := hasText(textOf(row, isDim))
		text.WriteString(textOf(row, func(run term.Run) bool {
			return !isDim(run) && (!hasPlaceholder || run.Style.Attrs&term.Inverse == 0)
		}) + "\n")
	}
	typed := text.String()
	for _, prompt := range prompts {
		if rest, ok := strings.CutPrefix(typed, prompt); ok {
			typed = rest
			break
		}
	}
	return box{strings.TrimSpace(typed)}
}

// betweenRules returns the range of rows between the last two horizontal rules.
func (s screen) betweenRules(isRuleRow func(term.Row) bool) (from, to int, ok bool) {
	to = lastIndexFunc(s.rows, isRuleRow)
	from = lastIndexFunc(s.rows[:max(to, 0)], isRuleRow) + 1
	return from, to, from > 0 && from < to
}

// claudeBox takes the "!" of shell mode for a draft, so that no message is run as a command.
func claudeBox(s screen) (box, bool) {
	from, to, ok := s.betweenRules(func(row term.Row) bool { return isRule(rowText(row)) })
	if !ok || strings.IndexAny(rowText(s.rows[from]), "❯>!") != 0 {
		return box{}, false
	}
	return boxIn(s.rows[from:to], "❯", ">"), true
}

// piBox goes by a rule's width too, as Pi does not indent a typed one.
func piBox(s screen) (box, bool) {
	widest := 0
	for _, row := range s.rows {
		widest = max(widest, utf8.RuneCountInString(strings.TrimSpace(rowText(row))))
	}
	from, to, ok := s.betweenRules(func(row term.Row) bool {
		text := strings.TrimSpace(rowText(row))
		return isRule(text) && utf8.RuneCountInString(text) == widest
	})
	if !ok || s.cursor.Row < from || s.cursor.Row >= to {
		return box{}, false
	}
	return boxIn(s.rows[from:to]), true
}

// codexBox relies on Codex showing the cursor only where text can be typed. It rules the box off
// where it has not learnt the background colour, as in tmux.
func codexBox(s screen) (box, bool) {
	if !s.cursor.Visible || s.cursor.Row >= len(s.rows) {
		return box{}, false
	}
	from := lastIndexFunc(s.rows[:s.cursor.Row+1], func(row term.Row) bool {
		first, _ := utf8.DecodeRuneInString(rowText(row))
		return first != utf8.RuneError && first != ' '
	})
	if from < 0 || strings.IndexAny(rowText(s.rows[from]), "›»!") != 0 {
		return box{}, false
	}
	to := s.cursor.Row + 1
	for to < len(s.rows) && hasText(rowText(s.rows[to])) && !isRule(rowText(s.rows[to])) {
		to++
	}
	return boxIn(s.rows[from:to], "›", "»"), true
}

// aroundCursor returns the rows between the nearest two borders above and below the cursor.
func (s screen) aroundCursor(borders ...string) (rows []term.Row, ok bool) {
	isBorder := func(row term.Row) bool {
		text := strings.TrimSpace(rowText(row))
		return slices.ContainsFunc(borders, func(border string) bool { return strings.HasPrefix(text, border) })
	}
	y := min(s.cursor.Row, len(s.rows))
	from, below := lastIndexFunc(s.rows[:y], isBorder)+1, slices.IndexFunc(s.rows[y:], isBorder)
	if from == 0 || below <= 0 {
		return nil, false
	}
	return s.rows[from : y+below], true
}

// boxAfter reads rows that start with one of prompts. The "!" of a shell mode counts as a draft.
func boxAfter(rows []term.Row, prompts string, keep func(term.Run) bool) (box, bool) {
	var lines []string
	for _, row := range rows {
		lines = append(lines, strings.Trim(textOf(row, keep), " │"))
	}
	text := strings.Join(lines, "\n")
	prompt, size := utf8.DecodeRuneInString(text)
	if strings.ContainsRune(prompts, prompt) {
		return box{strings.TrimSpace(text[size:])}, true
	}
	return box{text}, prompt == '!'
}

// grokBox leaves out the next prompt that Grok suggests, in italics.
func grokBox(s screen) (box, bool) {
	rows, ok := s.aroundCursor("╭─", "╰─")
	if !ok || !s.cursor.Visible {
		return box{}, false
	}
	return boxAfter(rows, "❯", func(run term.Run) bool { return run.Style.Attrs&term.Italic == 0 })
}

// geminiBox goes by the cursor, which Gemini hides but keeps in the box, as earlier prompts look the same.
func geminiBox(s screen) (box, bool) {
	rows, ok := s.aroundCursor("▄▄▄", "▀▀▀", "───")
	if !ok {
		return box{}, false
	}
	found, ok := boxAfter(rows, ">*", func(term.Run) bool { return true })
	if strings.HasPrefix(found.text, "Type your message or @") {
		found.text = ""
	}
	return found, ok
}

// openCodeBox is the last block of rows with a bar at its left. Its last row names the mode.
func openCodeBox(s screen) (box, bool) {
	last := lastIndexFunc(s.rows, func(row term.Row) bool { return hasBar(rowText(row)) })
	from := lastIndexFunc(s.rows[:max(last, 0)], func(row term.Row) bool { return !hasBar(rowText(row)) }) + 1
	if !s.cursor.Visible || s.cursor.Row < from || s.cursor.Row >= last {
		return box{}, false
	}
	// A wide window has a sidebar to the right of the box's lower edge.
	right := s.cols
	if last+1 < len(s.rows) {
		if edge := lastIndexFunc(s.rows[last+1].Runs, func(run term.Run) bool { return strings.Contains(run.Text, "▀") }); edge >= 0 {
			run := s.rows[last+1].Runs[edge]
			right = run.Col + utf8.RuneCountInString(run.Text)
		}
	}
	var lines []string
	for _, row := range s.rows[from : last+1] {
		lines = append(lines, strings.Trim(textOf(row, func(run term.Run) bool { return run.Col < right }), " ┃"))
	}
	mode, text := lines[len(lines)-1], strings.TrimSpace(strings.Join(lines[:len(lines)-1], "\n"))
	if mode == "Shell" {
		text = "!" + text
	} else if openCodePlaceholder.MatchString(text) {
		text = ""
	}
	return box{text}, true
}

var openCodePlaceholder = regexp.MustCompile(`^Ask anything(…|\.\.\.) "`)

var barePrompt = regexp.MustCompile(`^[\s│┃]*(\S*[>❯›»:*]|[│┃])[\s\x{a0}]*$`)

// caretAtPrompt reports, for a box of unknown look, whether only a prompt comes before the
// caret and no plain text after it. A program that hides the cursor draws one in reverse.
func (s screen) caretAtPrompt() bool {
	isCaret := func(run term.Run) bool {
		return run.Style.Attrs&term.Inverse != 0 && utf8.RuneCountInString(run.Text) == 1
	}
	y, col := s.cursor.Row, s.cursor.Col
	if !s.cursor.Visible {
		y = lastIndexFunc(s.rows, func(row term.Row) bool { return lastIndexFunc(row.Runs, isCaret) >= 0 })
	}
	if y < 0 || y >= len(s.rows) {
		return false
	}
	runs := s.rows[y].Runs
	if !s.cursor.Visible {
		col = runs[lastIndexFunc(runs, isCaret)].Col
	}
	var before, after string
	for _, run := range runs {
		glyphs := []rune(run.Text)
		split := min(max(col-run.Col, 0), len(glyphs))
		before += string(glyphs[:split])
		if run.Style == (term.Style{}) {
			after += string(glyphs[split:])
		}
	}
	return (barePrompt.MatchString(before) || col == 0) && alphanumerics(after) == ""
}

// alphanumerics is what survives a CLI's wrapping, indenting and borders.
func alphanumerics(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, text)
}
