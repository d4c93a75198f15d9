package chatview

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"berth/agents/chat"
	"berth/term"
	"berth/ui/kit"
	"berth/ui/textview"
	"berth/ui/textview/markdown"
	"berth/workspace/clave"
)

const (
	// answerPause keeps a press that was meant for what was there before from answering.
	answerPause = 400 * time.Millisecond
	noChoice    = -1

	iconOption kit.Icon = "M8 4a4 4 0 0 1 0 8a4 4 0 0 1 0-8z"
)

// choice is one way to answer.
type choice struct {
	icon          kit.Icon
	label, remark string
	run           func()
}

// choiceRow is a choice as a part.
type choiceRow struct {
	line
	current bool
}

func (c choiceRow) Blocks() []*textview.Block {
	b := c.line.Blocks()[0]
	b.Runs[0].Bold = false
	if b.Indent += detailGap; c.current {
		b.Style.Tone, b.IconTone, b.Runs[0].Tone, b.Runs[0].Bold, b.Icon = kit.Accent, kit.Accent, kit.Accent, true, currentIcon(c.icon)
	}
	return []*textview.Block{b}
}

// currentIcon marks the current choice by shape as well as colour, unless its icon says whether it is ticked.
func currentIcon(icon kit.Icon) kit.Icon {
	if icon == markdown.IconTicked || icon == markdown.IconUnticked {
		return icon
	}
	return kit.IconChevron
}

// cardOwner is what a card needs of its chat.
type cardOwner struct {
	reply func(chat.Reply)
	// typed returns the composer's text, and takeTyped empties it.
	typed     func() string
	takeTyped func()
	// changed is called when the card's height, or whether it has the keyboard, may have.
	changed func()
}

// requestCard asks what the agent waits for. It has the keyboard only after Tab.
type requestCard struct {
	kit.Drawing
	cardOwner
	request chat.Request

	body, list *textview.Rich
	hint       *kit.Label
	choices    []choice
	keyed      bool
	current    int
	shown      time.Time
	// answers are those to the questions before the one being asked, and ticked is its own so far.
	answers [][]string
	ticked  []string
}

const cardPad = 6

func newRequestCard(request chat.Request, owner cardOwner) *requestCard {
	c := &requestCard{cardOwner: owner, request: request, body: textview.NewRich(), list: textview.NewRich(), hint: kit.NewLabel("", kit.Face{Small: true})}
	c.body.Margin, c.list.Margin, c.body.OnScrolled = fyne.NewSize(12, 4), fyne.NewSize(8, 4), c.showHint
	surface, rule := kit.NewBox(), kit.Rule()
	c.Init(c, nil, func(room fyne.Size) {
		outline, pad := kit.Warning, kit.Px(cardPad)
		if c.keyed {
			outline = kit.Accent
		}
		surface.Paint(kit.Raised, outline, kit.Px(cornerRadius)).At(0, 0, room.Width, room.Height)
		body, list, hint := c.heights(room.Width, room.Height)
		kit.Place(c.body, 0, pad, room.Width, body)
		kit.Place(rule, 1, 2*pad+body, room.Width-2, 1)
		kit.Place(c.list, 0, 2*pad+body+1, room.Width, list)
		kit.Place(c.hint, 2*pad, 2*pad+body+1+list, room.Width-4*pad, hint)
		c.showHint()
	}, surface.Rectangle, c.body, rule, c.list, c.hint)
	c.ask()
	return c
}

// heights shares out at most some height. The choices get up to half, or what the body leaves.
func (c *requestCard) heights(width, most float32) (body, list, hint float32) {
	hint = kit.Px(18)
	most -= 3*kit.Px(cardPad) + 1 + hint
	body = c.body.HeightAt(width, most)
	list = c.list.HeightAt(width, max(most/2, most-body))
	return max(0, min(body, most-list)), list, hint
}

func (c *requestCard) heightAt(width, most float32) float32 {
	body, list, hint := c.heights(width, most)
	return body + list + hint + 3*kit.Px(cardPad) + 1
}

func (c *requestCard) showHint() {
	text, tone := "Tab to answer with the keyboard", kit.Muted
	if c.keyed {
		text = "Arrows choose, Enter answers, Esc leaves it waiting"
	}
	if c.body.HasMore() {
		text, tone = "There is more to read: scroll, or Page Down", kit.Warning
	}
	c.hint.Text, c.hint.Face.Tone = text, tone
	c.hint.Refresh()
}

var unbroken = regexp.MustCompile(`[^\n\t]+`)

// visible spells out what could hide or reorder text, but for line breaks and tabs.
func visible(text string) string {
	return unbroken.ReplaceAllStringFunc(text, clave.Visible)
}

func (c *requestCard) question() (question chat.Question, asking bool) {
	if len(c.answers) < len(c.request.Questions) {
		return c.request.Questions[len(c.answers)], true
	}
	return question, false
}

// ask shows the request, or its next question.
func (c *requestCard) ask() {
	r, text := c.request, setting{above: detailGap}
	title := line{icon: kit.IconShield, iconTone: kit.Warning, heading: visible(r.Title)}
	var parts []textview.Part
	switch question, asking := c.question(); {
	case asking:
		if title.icon, title.heading, title.remark = kit.IconAgent, visible(question.Text), visible(question.Header); len(r.Questions) > 1 {
			title.state, title.stateTone = fmt.Sprintf("%d of %d", len(c.answers)+1, len(r.Questions)), kit.Muted
		}
	case r.Kind == chat.Plan:
		parts = text.of(markdown.Message(visible(r.Subject), ""))
	default:
		// A diff names its own file.
		if len(r.Diffs) != 1 || r.Diffs[0].Path != r.Subject {
			parts = text.code("", visible(r.Subject))
		}
		parts = slices.Concat(parts, text.diffs(r.Diffs, true), text.code("json", visible(r.Input)))
	}
	// Last, or an agent could push what it asks for out of sight with its own words.
	if r.Reason != "" {
		parts = append(parts, setting{above: detailGap, tone: kit.Muted}.of(textview.Plain(visible(r.Reason)))...)
	}
	c.body.SetParts(append([]textview.Part{title}, parts...))
	c.body.ScrollToFraction(0)
	c.pause()
	c.ticked = nil
	c.offer()
}

func (c *requestCard) pause() { c.shown = time.Now() }

// offer lists the choices, which depend on whether anything has been typed.
func (c *requestCard) offer() {
	answer := func(as chat.Choice, text string) func() {
		return func() {
			if text != "" {
				c.takeTyped()
			}
			c.reply(chat.Reply{Request: c.request.ID, Choice: as, Text: text})
		}
	}
	typed := strings.TrimSpace(c.typed())
	allow, deny := "Allow", "Deny"
	if c.request.Kind == chat.Plan {
		allow, deny = "Approve the plan", "Keep planning"
	}
	if question, asking := c.question(); asking {
		c.choices = append(c.answersTo(question, typed), choice{kit.IconClose, "Dismiss", "", answer(chat.Deny, "")})
	} else {
		c.choices = []choice{{kit.IconCheck, allow, "", answer(chat.Allow, "")}}
		if c.request.Always != "" {
			c.choices = append(c.choices, choice{kit.IconDone, "Always allow", visible(c.request.Always), answer(chat.AllowAlways, "")})
		}
		if c.choices = append(c.choices, choice{kit.IconClose, deny, "", answer(chat.Deny, "")}); typed != "" {
			c.choices = append(c.choices, choice{kit.IconUndo, deny + ", with what I typed", "", answer(chat.Deny, typed)})
		}
	}
	c.mark(min(c.current, len(c.choices)-1))
}

func (c *requestCard) answersTo(question chat.Question, typed string) (choices []choice) {
	answer := func(labels ...string) func() {
		return func() {
			if len(c.answers)+1 == len(c.request.Questions) {
				c.reply(chat.Reply{Request: c.request.ID, Choice: chat.Allow, Answers: append(slices.Clip(c.answers), labels)})
				return
			}
			c.answers, c.current = append(c.answers, labels), 0
			c.ask()
		}
	}
	for _, option := range question.Options {
		one := choice{iconOption, visible(option.Label), visible(option.Description), answer(option.Label)}
		if at := slices.Index(c.ticked, option.Label); question.Multiple {
			if one.icon = markdown.IconUnticked; at >= 0 {
				one.icon = markdown.IconTicked
			}
			one.run = func() {
				if at >= 0 {
					c.ticked = slices.Delete(c.ticked, at, at+1)
				} else {
					c.ticked = append(c.ticked, option.Label)
				}
				c.offer()
			}
		}
		choices = append(choices, one)
	}
	if len(c.ticked) > 0 {
		choices = append(choices, choice{kit.IconCheck, "Answer with those ticked", "", answer(slices.Clone(c.ticked)...)})
	}
	own := choice{kit.IconUser, "Something else", "type it below, then choose this", func() { c.setKeyed(false) }}
	if typed != "" {
		own.label, own.remark, own.run = "Answer with what I typed", "", func() {
			labels := append(slices.Clone(c.ticked), typed)
			c.takeTyped()
			answer(labels...)()
		}
	}
	return append(choices, own)
}

func (c *requestCard) mark(current int) {
	c.current = current
	parts := make([]textview.Part, len(c.choices))
	for i, choice := range c.choices {
		choose := func() { c.choose(i) }
		parts[i] = choiceRow{line{icon: choice.icon, iconTone: kit.Muted, heading: choice.label, remark: choice.remark, above: 3, pressed: &choose}, c.keyed && i == current}
	}
	if c.list.SetParts(parts); c.keyed && current != noChoice {
		c.list.RevealPart(current)
	}
	c.changed()
}

func (c *requestCard) choose(index int) {
	if index != noChoice && time.Since(c.shown) >= answerPause {
		c.choices[index].run()
	}
}

// setKeyed starts on no choice while something is typed, so that a stray Tab and the Enter that
// was to send it answer nothing.
func (c *requestCard) setKeyed(keyed bool) {
	if c.keyed = keyed; c.typed() != "" {
		c.mark(noChoice)
	} else {
		c.mark(0)
	}
}

// key is for while the card has the keyboard. Any key that it leaves goes back to the composer.
func (c *requestCard) key(key term.Key) (taken bool) {
	count := len(c.choices)
	switch {
	case key.Code == term.KeyEscape:
		c.setKeyed(false)
	case key.Code == term.KeyDown, key.Code == term.KeyTab && key.Mods == 0:
		c.mark((c.current + 1) % count)
	case key.Code == term.KeyUp, key.Code == term.KeyTab && key.Mods == term.Shift:
		c.mark((max(c.current, 0) + count - 1) % count)
	case kit.IsEnter(key):
		if key.Action == term.KeyPress && key.Mods == 0 {
			c.choose(c.current)
		}
	default:
		return false
	}
	return true
}
