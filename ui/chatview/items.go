package chatview

import (
	"fmt"
	"strings"

	"berth/agents/chat"
	"berth/ui/kit"
	"berth/ui/textview"
	"berth/ui/textview/markdown"
	"berth/workspace/git"
)

// Before zoom.
const (
	// hang is the indent in which an icon hangs.
	hang      = 22
	turnGap   = 20
	detailGap = 4
	// shortDiff is the most changed lines of an edit that starts unfolded.
	shortDiff = 40
)

const (
	iconImage  kit.Icon = "M3.5 2.5h9a1 1 0 0 1 1 1v9a1 1 0 0 1-1 1h-9a1 1 0 0 1-1-1v-9a1 1 0 0 1 1-1zM2.5 11l3.2-3.2l5.5 5.7M10.3 5.6h0.2"
	iconDenied kit.Icon = "M8 2.5a5.5 5.5 0 0 1 0 11a5.5 5.5 0 0 1 0-11zM4.2 4.2l7.6 7.6"
)

// line is a part of one block: a heading in bold, then a state, a subject and a remark.
type line struct {
	icon                         kit.Icon
	iconTone, tone, stateTone    kit.Tone
	heading, state, code, remark string
	above, indent                float32
	brief                        bool
	// pressed is a pointer so that lines can be compared.
	pressed *func()
}

func (l line) Len() int { return 0 }

func (l line) Blocks() []*textview.Block {
	b := &textview.Block{Icon: l.icon, IconTone: l.iconTone, Above: l.above, Indent: l.indent, Brief: l.brief}
	if l.icon != kit.IconNone {
		b.Indent += hang
	}
	if l.pressed != nil {
		b.OnPressed = *l.pressed
	}
	add := func(text string, style textview.Style) {
		if text != "" && b.Text != "" {
			b.Add("  ", textview.Style{})
		}
		b.Add(text, style)
	}
	add(l.heading, textview.Style{Tone: l.tone, Bold: l.tone != kit.Muted})
	add(l.state, textview.Style{Tone: l.stateTone})
	add(l.code, textview.Style{Tone: kit.Muted, Code: true})
	add(l.remark, textview.Style{Tone: kit.Muted})
	return []*textview.Block{b}
}

// setting is how a text is placed in the transcript.
type setting struct {
	above, indent float32
	// tone and fill, unless they are the zero Tone, colour the text and a box behind it.
	tone, fill kit.Tone
	icon       kit.Icon
}

// placed is one part of a text that has a setting.
type placed struct {
	textview.Part
	setting
	first, last bool
}

func (s setting) of(parts []textview.Part) []textview.Part {
	for i, part := range parts {
		// Only a box cares where it ends. Any other part must stay the same when one is added after it.
		parts[i] = placed{part, s, i == 0, s.fill != kit.Text && i == len(parts)-1}
	}
	return parts
}

func (p placed) Blocks() []*textview.Block {
	blocks := p.Part.Blocks()
	for i, b := range blocks {
		b.Indent += p.indent
		quotes := b.Quotes
		b.Quotes = nil
		for _, quote := range quotes {
			b.Quotes = append(b.Quotes, quote+p.indent)
		}
		if p.tone != kit.Text {
			b.Style.Tone = p.tone
			for run := range b.Runs {
				b.Runs[run].Tone = p.tone
			}
		}
		if p.fill != kit.Text {
			b.Panel = textview.Panel{Fill: p.fill, Opens: p.first, Closes: p.last}
		}
		if i == 0 && p.first {
			if b.Above = p.above; p.icon != kit.IconNone {
				b.Icon, b.IconTone = p.icon, p.tone
			}
		}
	}
	return blocks
}

// parts shows an item. Dir is where its images are, or empty.
func (e *entry) parts(dir string) (parts []textview.Part) {
	switch e.Kind {
	case chat.Prompt:
		if e.Text != "" {
			parts = setting{above: turnGap, fill: kit.Selected}.of(textview.Plain(e.Text))
		}
	case chat.Relayed:
		parts = append([]textview.Part{line{icon: kit.IconAgent, iconTone: kit.Muted, remark: "From " + e.Title, above: turnGap, brief: true}},
			setting{above: detailGap, fill: kit.Hover}.of(textview.Plain(e.Text))...)
	case chat.Answer:
		parts = setting{above: textview.Gap + detailGap}.of(markdown.Message(e.Text, dir))
	case chat.Thinking:
		header := e.header()
		if header.remark = "Thought"; e.Progress == chat.Running {
			header.remark = "Thinking…"
		}
		if parts = []textview.Part{header}; e.open() {
			parts = append(parts, setting{above: detailGap, indent: hang, tone: kit.Muted}.of(markdown.Message(e.Text, ""))...)
		}
	case chat.Tool:
		parts = e.toolParts()
	case chat.Shell:
		parts = e.shellParts()
	case chat.Problem:
		parts = setting{above: textview.Gap, indent: hang, tone: kit.Danger, icon: kit.IconAlert}.of(textview.Plain(e.Text))
	case chat.Event:
		parts = setting{above: textview.Gap, indent: hang, tone: kit.Muted, icon: kit.IconInfo}.of(textview.Plain(e.Text))
	}
	for _, attachment := range e.Attachments {
		parts = append(parts, line{icon: attachmentIcon(attachment), iconTone: kit.Muted, remark: attachment.Name, above: detailGap, brief: true})
	}
	return parts
}

func attachmentIcon(attachment chat.Attachment) kit.Icon {
	if attachment.Image {
		return iconImage
	}
	return kit.IconClip
}

// header is the line that folds and unfolds an item.
func (e *entry) header() line {
	l := line{icon: kit.IconChevron, iconTone: kit.Muted, above: textview.Gap - 2, brief: true, pressed: &e.toggle}
	if e.open() {
		l.icon = kit.IconDown
	}
	switch e.Progress {
	case chat.Running:
		l.icon, l.iconTone = kit.IconWorking, kit.Accent
	case chat.Failed:
		l.icon, l.iconTone, l.state, l.stateTone = kit.IconFailed, kit.Danger, "failed", kit.Danger
	case chat.Denied:
		l.icon, l.iconTone, l.state, l.stateTone = iconDenied, kit.Warning, "denied", kit.Warning
	case chat.Stopped:
		l.icon, l.state, l.stateTone = kit.IconExited, "stopped", kit.Muted
	}
	return l
}

// oneLine is the start of a text, with a ¶ where its lines break.
func oneLine(text string) string {
	const longest = 400
	return strings.Join(strings.FieldsFunc(fmt.Sprintf("%.*s", longest, text), func(r rune) bool { return r == '\n' }), " ¶ ")
}

func (e *entry) toolParts() []textview.Part {
	header := e.header()
	header.heading, header.code = e.Title, oneLine(e.Subject)
	if added, removed := changedLines(e.Diffs); added+removed > 0 {
		header.remark = fmt.Sprintf("+%d −%d", added, removed)
	}
	if e.Nested {
		header.indent = hang
	}
	parts, detail := []textview.Part{header}, setting{above: detailGap, indent: header.indent + hang}
	if !e.open() {
		return parts
	}
	parts = append(parts, detail.diffs(e.Diffs, len(e.Diffs) > 1)...)
	if len(e.Diffs) == 0 {
		parts = append(parts, detail.code(languageOf(e.Title), e.Subject)...)
	}
	parts = append(parts, detail.code("json", e.Input)...)
	// That an edit went well goes without saying.
	if len(e.Diffs) == 0 || e.Progress != "" {
		detail.tone = kit.Muted
		parts = append(parts, detail.code("", e.Text)...)
	}
	return parts
}

func languageOf(tool string) string {
	if strings.EqualFold(tool, "bash") || strings.EqualFold(tool, "shell") {
		return "bash"
	}
	return ""
}

func (e *entry) shellParts() []textview.Part {
	detail, end := setting{above: detailGap, indent: hang}, e.header()
	end.above, end.indent, end.state, end.pressed = detailGap, hang, "", nil
	switch {
	case e.Progress == chat.Running:
		end.remark, end.pressed = "Running. Esc or a click here cancels it.", &e.cancel
	case e.Progress == chat.Stopped:
		end.remark = "Cancelled"
	case e.ExitCode == nil:
		end.icon, end.iconTone, end.remark = kit.IconFailed, kit.Danger, "It did not run"
	case *e.ExitCode == 0:
		end.icon, end.iconTone, end.remark = kit.IconDone, kit.Accent, "Exit status 0"
	default:
		end.icon, end.iconTone, end.remark = kit.IconFailed, kit.Danger, fmt.Sprint("Exit status ", *e.ExitCode)
	}
	parts := setting{above: turnGap, indent: hang, icon: kit.IconPrompt}.code("bash", e.Subject)
	return append(append(parts, detail.code("", e.Text)...), end)
}

func (s setting) code(language, text string) []textview.Part {
	if text == "" {
		return nil
	}
	return s.of(textview.Code(language, text))
}

func changedLines(files []git.File) (added, removed int) {
	for _, file := range files {
		added, removed = added+file.Added, removed+file.Removed
	}
	return added, removed
}

func (s setting) diffs(files []git.File, named bool) (parts []textview.Part) {
	for _, file := range files {
		title := line{above: s.above, indent: s.indent, heading: visible(file.Path), tone: kit.Muted}
		switch {
		case file.OldPath != "":
			title.remark = "moved from " + visible(file.OldPath)
		case file.Status != git.Modified:
			title.remark = string(file.Status)
		}
		if file.Omitted != "" {
			title.state, title.stateTone = "not shown: "+strings.ReplaceAll(string(file.Omitted), "_", " "), kit.Warning
		}
		if named || len(file.Hunks) == 0 || file.OldPath != "" {
			parts = append(parts, title)
		}
		if len(file.Hunks) > 0 {
			parts = append(parts, s.of(textview.Diff(file.Path, visible(unified(file.Hunks))))...)
		}
	}
	return parts
}

func unified(hunks []git.Hunk) string {
	var text strings.Builder
	for i, hunk := range hunks {
		if i > 0 {
			text.WriteString("⋯\n")
		}
		for _, l := range hunk.Lines {
			if text.WriteString(l.Sign() + " " + l.Text); l.Cut {
				text.WriteString("\n(that line goes on, too long to show)")
			}
			text.WriteByte('\n')
		}
	}
	return text.String()
}
