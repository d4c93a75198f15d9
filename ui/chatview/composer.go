package chatview

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"berth/agents/chat"
	"berth/config/keys"
	"berth/document/textfile"
	"berth/protocol"
	"berth/term"
	"berth/ui/kit"
	"berth/ui/link"
	"berth/ui/native"
	"berth/ui/textview"
)

const (
	composerRows = 10
	// listedRows is how many attachments, queued messages or commands show at once.
	listedRows = 4
	// draftPause is how long after an edit the host is given the draft.
	draftPause = 250 * time.Millisecond

	iconLatest   kit.Icon = "M8 3v10M4 9l4 4l4-4"
	iconSend     kit.Icon = "M8 13v-10M4 7l4-4l4 4"
	iconTerminal kit.Icon = "M3.5 2.5h9a2 2 0 0 1 2 2v7a2 2 0 0 1-2 2h-9a2 2 0 0 1-2-2v-7a2 2 0 0 1 2-2zM4.5 6l2 2l-2 2M8.5 10.5h3"
	iconQueued   kit.Icon = "M8 2.5a5.5 5.5 0 0 1 0 11a5.5 5.5 0 0 1 0-11zM8 5v3.2l2 1.3"
)

// composer is where the person writes.
type composer struct {
	kit.Drawing
	view   *View
	editor *textview.Editor
	// list has the slash commands that match, or else the attachments.
	list               *kit.List
	listed             int
	problem            *kit.Paragraph
	state              *kit.Label
	terminal, stop, do *kit.Button
	bar                *kit.Drawing

	attachments []chat.Attachment
	uploads     []upload
	// sendsAfter is set by an Enter that came before the uploads were done.
	sendsAfter  bool
	completions []string
	completing  int
	// unsaved runs while the host lacks the latest draft.
	unsaved *time.Timer
}

func newComposer(v *View) *composer {
	c := &composer{
		view: v, editor: textview.NewEditor(textview.EditorOptions{MaxRows: composerRows}), list: kit.NewList(),
		problem: kit.NewParagraph("", kit.Face{Tone: kit.Danger}), state: kit.NewLabel("", kit.Face{Tone: kit.Muted, Small: true}),
	}
	c.editor.Margin = fyne.NewSize(12, 4)
	c.editor.OnEdit, c.editor.OnResized = func(textview.Edit) { c.edited() }, v.Refresh
	c.editor.OnPressed = func() {
		v.pressed()
		v.transcript.Deselect()
		v.transcript.LeaveFind()
		v.keyComposer()
	}
	c.list.OnButton = c.detach
	c.list.OnPressed = func(index int) {
		if len(c.completions) > 0 {
			c.complete(index)
		}
	}
	focusing := func(run func()) func() {
		return func() {
			v.pressed()
			run()
		}
	}
	c.terminal = kit.NewIconButton(iconTerminal, focusing(func() { v.window.Do(keys.TerminalPanel) })).For(keys.TerminalPanel)
	c.stop, c.do = kit.NewButton("Stop", kit.Outlined, focusing(v.stop)), kit.NewButton("", kit.Primary, focusing(c.submit))
	state := kit.Inset(6, 0, c.state)
	c.bar = kit.Line(2, state, kit.NewIconButton(kit.IconPlus, focusing(c.pickFile)).Named("Attach a file"), c.terminal, state, c.stop, c.do)
	surface := kit.NewBox()
	c.Init(c, nil, func(room fyne.Size) {
		outline, pad := kit.Hairline, kit.Px(cardPad)
		if c.isCommand() {
			outline = kit.Accent
		}
		surface.Paint(kit.Raised, outline, kit.Px(cornerRadius)).At(0, 0, room.Width, room.Height)
		list, problem, bar := c.heights(room.Width)
		kit.Place(c.list, pad, pad, room.Width-2*pad, list)
		kit.Place(c.editor, 0, pad+list, room.Width, room.Height-2*pad-list-problem-bar)
		kit.Place(c.problem, 2*pad, room.Height-pad-bar-problem, room.Width-4*pad, problem)
		kit.Place(c.bar, pad, room.Height-pad-bar, room.Width-2*pad, bar)
	}, surface.Rectangle, c.list, c.editor, c.problem, c.bar)
	return c
}

func (c *composer) heights(width float32) (list, problem, bar float32) {
	return float32(min(c.listed, listedRows)) * kit.Px(kit.ItemHeight), kit.HeightAt(c.problem, width-4*kit.Px(cardPad)), c.bar.MinSize().Height
}

func (c *composer) heightAt(width, most float32) float32 {
	list, problem, bar := c.heights(width)
	rest, oneRow := list+problem+bar+2*kit.Px(cardPad), kit.Px(29)
	return rest + max(oneRow, min(kit.HeightAt(c.editor, width), most-rest))
}

func (c *composer) message() chat.Message {
	return chat.Message{Text: c.editor.Text(), Attachments: c.attachments}
}

func (c *composer) empty() bool { return c.editor.Len() == 0 && len(c.attachments)+len(c.uploads) == 0 }

func (c *composer) isCommand() bool { return !c.view.window.Plain && c.editor.Start(1) == "!" }

// replace shows another message, with the caret at its end.
func (c *composer) replace(message chat.Message) {
	c.attachments = message.Attachments
	c.editor.SetText(message.Text)
	c.editor.MoveToEnd()
	c.show()
}

// putBack returns a message to the composer, before whatever has been written since.
func (c *composer) putBack(message chat.Message) {
	if c.editor.Len() > 0 && message.Text != "" {
		message.Text += "\n"
	}
	c.replace(chat.Message{Text: message.Text + c.editor.Text(), Attachments: slices.Concat(message.Attachments, c.attachments)})
	c.edited()
}

func (c *composer) edited() {
	if c.problem.Text, c.completing = "", 0; c.unsaved == nil {
		c.unsaved = time.AfterFunc(draftPause, func() { native.Do(c.saveDraft) })
	}
	c.show()
}

func (c *composer) saveDraft() {
	if c.unsaved != nil {
		c.unsaved.Stop()
		c.unsaved = nil
		post(c.view, protocol.SetChatDraft, c.message())
	}
}

func (c *composer) say(problem error) {
	c.problem.Text = problem.Error()
	c.show()
}

// show brings everything but the editor's text up to date.
func (c *composer) show() {
	v := c.view
	c.completions = nil
	const longestCommand = 80
	if typed, slash := strings.CutPrefix(c.editor.Start(longestCommand), "/"); slash {
		// Sorted, so that a name that is typed whole comes before those that start with it.
		c.completions = slices.DeleteFunc(slices.Sorted(slices.Values(v.status.Commands)), func(name string) bool { return !strings.HasPrefix(name, typed) })
	}
	var items []kit.Item
	for i, name := range c.completions {
		items = append(items, kit.Item{Title: "/" + name, Selected: i == c.completing})
	}
	if len(items) == 0 {
		for _, a := range c.attachments {
			items = append(items, kit.Item{Icon: attachmentIcon(a), IconTone: kit.Muted, Title: a.Name, Trailing: textfile.Size(a.Size), Button: kit.IconClose})
		}
	}
	c.listed = len(items)
	c.list.SetItems(items)

	busy := v.status.Working || len(v.transcript.commands) > 0
	c.state.Icon, c.state.Text, c.do.Icon, c.do.Text = kit.IconNone, v.status.Model, iconSend, ""
	placeholder := "Message " + v.agent
	switch {
	case c.isCommand():
		c.state.Icon, c.state.Text = kit.IconPrompt, "Enter runs this in a shell"
	case v.status.Ended:
		c.state.Icon, c.state.Text, c.do.Icon, c.do.Text = kit.IconExited, v.agent+" has ended", kit.IconNone, "Resume"
		placeholder = "Enter resumes this conversation"
	case v.card != nil:
		c.state.Text, placeholder = "Waiting for your answer", "Answer above, or queue a follow-up"
	case v.status.Working:
		c.state.Icon, c.state.Text, placeholder = kit.IconWorking, "Working. Esc interrupts", "Queue a follow-up"
	case v.window.Plain:
		placeholder = "Message the assistant"
	default:
		placeholder += ", or run a !command"
	}
	if c.do.Emphasis = kit.Primary; c.empty() && !v.status.Ended {
		c.do.Emphasis = kit.Quiet
	}
	c.editor.SetPlaceholder(placeholder)
	c.stop.Hidden, c.terminal.Hidden = !busy, v.window.Plain
	if v.card != nil {
		v.card.offer()
	}
	for _, changed := range []fyne.CanvasObject{v, c.bar, c.state, c.do, c.problem, c} {
		changed.Refresh()
	}
}

func (c *composer) complete(index int) {
	c.replace(chat.Message{Text: "/" + c.completions[index] + " ", Attachments: c.attachments})
	c.edited()
}

func (c *composer) key(key term.Key) (taken bool) {
	plain, count := key.Mods == 0, len(c.completions)
	switch {
	case count > 0 && plain && (key.Code == term.KeyUp || key.Code == term.KeyDown):
		if c.completing++; key.Code == term.KeyUp {
			c.completing += count - 2
		}
		c.completing %= count
		c.show()
		c.list.Reveal(c.completing)
	case count > 0 && plain && (key.Code == term.KeyTab || kit.IsEnter(key) && c.editor.Text() != "/"+c.completions[c.completing%count]):
		c.complete(c.completing % count)
	case kit.IsEnter(key) && key.Mods&(term.Shift|term.Alt) != 0:
		c.editor.Insert("\n")
	case kit.IsEnter(key):
		if key.Action == term.KeyPress {
			c.submit()
		}
	case plain && key.Code == term.KeyUp && c.empty():
		c.recall()
	case plain && key.Code == term.KeyBackspace && key.Action == term.KeyPress && c.editor.Len() == 0 && len(c.attachments) > 0:
		c.detach(len(c.attachments) - 1)
	case textview.IsCommand(key, 'v'):
		c.paste()
	default:
		return c.editor.Key(key)
	}
	return true
}

// recall takes back the person's last queued message, or else repeats the last one sent.
func (c *composer) recall() {
	for _, queued := range slices.Backward(c.view.status.Queue) {
		if queued.From == "" {
			c.withdraw(queued)
			return
		}
	}
	c.putBack(chat.Message{Text: c.view.transcript.lastPrompt()})
}

func (c *composer) withdraw(queued chat.Queued) {
	try(c.view, protocol.WithdrawFromChat, queued.ID, func(message chat.Message, err error) {
		if err != nil {
			c.say(err)
		} else if queued.From == "" {
			c.putBack(message)
		}
	})
}

// submit empties the composer at once, so that typing can go on, and fills it again if the host refuses.
func (c *composer) submit() {
	v, message := c.view, c.message()
	switch {
	case v.status.Ended && !c.isCommand():
		c.saveDraft()
		link.Try(v.window.Link, protocol.ResumeAgent, protocol.Target(v.pane), func(_ protocol.None, err error) { c.sayIf(err) })
	case len(c.uploads) > 0:
		c.sendsAfter = true
	case strings.TrimSpace(message.Text) != "" || len(message.Attachments) > 0:
		c.problem.Text = ""
		c.replace(chat.Message{})
		v.transcript.Deselect()
		v.transcript.returning = nil
		v.transcript.Follow()
		try(v, protocol.SendToChat, message, func(_ protocol.None, err error) {
			if err != nil {
				c.putBack(message)
				c.say(err)
			}
		})
	}
}

func (c *composer) sayIf(problem error) {
	if problem != nil {
		c.say(problem)
	}
}

func queuedItem(queued chat.Queued) kit.Item {
	item := kit.Item{Icon: iconQueued, IconTone: kit.Muted, Quiet: true, Trailing: "queued", Button: kit.IconClose}
	if item.Title = oneLine(queued.Text); len(queued.Attachments) > 0 {
		item.Title = cmp.Or(item.Title, queued.Attachments[0].Name)
	}
	if queued.From != "" {
		item.Trailing = "from " + queued.From
	}
	return item
}
