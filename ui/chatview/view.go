// Package chatview is a chat pane: its transcript, what the agent asks, and the composer. All of
// it is for the UI thread.
package chatview

import (
	"fyne.io/fyne/v2"

	"berth/agents/chat"
	"berth/config/keys"
	"berth/protocol"
	"berth/term"
	"berth/ui/kit"
	"berth/ui/link"
	"berth/ui/textview"
	"berth/workspace"
)

// Before zoom.
const (
	columnWidth  = 760
	cornerRadius = 8
	margin       = 10
	// leastTranscript is what a request leaves of the transcript, and leastSearched what a search takes.
	leastTranscript, leastSearched = 48, 120
)

// Window is what a chat needs of the window that it is in.
type Window struct {
	Link     *link.Link
	Do       func(keys.Action)
	OpenLink func(address string)
	// PickFile asks for a file on the chat's machine.
	PickFile func(then func(path string))
	// Plain leaves out the terminal button and shell commands.
	Plain  bool
	Places Places
}

// View implements panes.Content.
type View struct {
	kit.Drawing
	window Window
	pane   workspace.PaneID
	pid    int
	agent  string
	status chat.Status
	active bool

	transcript *transcript
	latest     *kit.Card
	queue      *kit.List
	card       *requestCard
	composer   *composer
	arranging  bool
	// finding is whether it was arranged for a search.
	finding bool
}

// New returns the view of a chat, which its first frame fills.
func New(window Window, info protocol.PaneInfo) *View {
	v := &View{window: window, pane: info.ID, queue: kit.NewList()}
	v.transcript = newTranscript(
		func(items protocol.ChatRange) { post(v, protocol.FetchChat, items) },
		func(index int) { post(v, protocol.CancelChatCommand, index) })
	if left, known := window.Places[info.ID]; known && left.pid == info.PID {
		v.transcript.returnTo(left)
	}
	delete(window.Places, info.ID)
	v.transcript.OnPressed, v.transcript.OnLink = v.pressed, window.OpenLink
	v.transcript.OnScrolled = func() {
		v.transcript.returning = nil
		v.transcript.fetchIfNeeded()
		if v.latest.Hidden != v.transcript.Following() {
			v.Refresh()
		}
	}
	v.latest = kit.NewCard(kit.Inset(1, 1, kit.NewIconButton(iconLatest, v.transcript.Action(keys.ScrollBottom)).For(keys.ScrollBottom)))
	v.composer = newComposer(v)
	v.queue.OnButton = func(index int) { v.composer.withdraw(v.status.Queue[index]) }
	v.Init(v, nil, v.arrange)
	return v
}

func post[T any](v *View, command protocol.Command[protocol.For[T], protocol.None], value T) {
	command.Post(v.window.Link.Client, protocol.For[T]{Pane: v.pane, Value: value})
}

func try[T, Result any](v *View, command protocol.Command[protocol.For[T], Result], value T, done func(Result, error)) {
	link.Try(v.window.Link, command, protocol.For[T]{Pane: v.pane, Value: value}, done)
}

func (v *View) pressed() { protocol.Focus.Post(v.window.Link.Client, protocol.Target(v.pane)) }

// arrange stacks from the bottom. The transcript gets what is left.
func (v *View) arrange(room fyne.Size) {
	// Placing the composer may change the height that it asks for, which is known by then.
	if v.arranging || room.Width <= 0 {
		return
	}
	v.arranging = true
	defer func() { v.arranging = false }()
	gap := kit.Px(margin)
	width := min(kit.Px(columnWidth)+2*gap, room.Width-2*gap)
	left, y := float32(int((room.Width-width)/2)), room.Height-gap
	v.Objects = []fyne.CanvasObject{v.transcript.Rich}
	stack := func(object fyne.CanvasObject, height float32) {
		kit.Place(object, left, y-height, width, height)
		v.Objects, y = append(v.Objects, object), y-height-kit.Px(detailGap)
	}
	stack(v.composer, v.composer.heightAt(width, room.Height*0.4))
	if rows := min(float32(min(len(v.status.Queue), listedRows)), float32(int(y/4/kit.Px(kit.ItemHeight)))); rows > 0 {
		stack(v.queue, rows*kit.Px(kit.ItemHeight))
	}
	if v.finding = v.transcript.Finding(); v.card != nil {
		height := v.card.heightAt(width, cardRoom(y))
		if !v.finding || y-height >= kit.Px(leastSearched) {
			stack(v.card, height)
		}
	}
	kit.Place(v.transcript.Rich, 0, 0, room.Width, y)
	if v.latest.Hidden = v.transcript.Following(); !v.latest.Hidden {
		size := v.latest.MinSize()
		kit.Place(v.latest, float32(int((room.Width-size.Width)/2)), y-size.Height-kit.Px(cardPad), size.Width, size.Height)
		v.Objects = append(v.Objects, v.latest)
	}
	kit.Repaint(v)
}

// cardRoom is how much of a height a request may take. Where only one can be read, it is the request.
func cardRoom(height float32) float32 {
	least := min(height-kit.Px(margin), kit.Px(200))
	return max(height*0.7, least, min(height-kit.Px(leastTranscript), kit.Px(260)))
}

// Present implements panes.Content.
func (v *View) Present(info protocol.PaneInfo) {
	if v.pid = info.PID; protocol.HostOf(info.ID) == "" {
		v.transcript.dir = info.Dir
	}
	agent := info.Program
	if info.Agent != nil {
		agent = info.Agent.Title
	}
	if agent != v.agent {
		v.agent = agent
		v.transcript.welcome = greeting{agent, "Works in " + info.Dir + "\nEnter sends, and Shift+Enter starts a new line. Drop or paste files and images to attach them."}
		if v.window.Plain {
			v.transcript.welcome.advice = "Ask what your agents are doing, or have it start one. The shield above sets what it may do."
		}
		v.composer.show()
	}
}

// Apply implements panes.Content.
func (v *View) Apply(pane protocol.PaneFrame) {
	frame := pane.Chat
	if frame == nil {
		return
	}
	commands := len(v.transcript.commands)
	if v.transcript.apply(frame); v.latest.Hidden != v.transcript.Following() {
		v.Refresh()
	}
	switch {
	case frame.Draft == nil:
	case v.composer.unsaved != nil && (frame.Draft.Text != "" || len(frame.Draft.Attachments) > 0):
		// The host has not heard of what was typed meanwhile.
		v.composer.putBack(*frame.Draft)
	case v.composer.unsaved == nil:
		v.composer.replace(*frame.Draft)
	}
	if frame.Status != nil {
		v.showStatus(*frame.Status)
	} else if commands != len(v.transcript.commands) {
		v.composer.show()
	}
}

func (v *View) showStatus(status chat.Status) {
	v.status = status
	var queued []kit.Item
	for _, message := range status.Queue {
		queued = append(queued, queuedItem(message))
	}
	v.queue.SetItems(queued)
	switch {
	case len(status.Requests) == 0:
		v.card = nil
	case v.card == nil || v.card.request.ID != status.Requests[0].ID:
		v.card = newRequestCard(status.Requests[0], cardOwner{
			reply: v.reply, typed: v.composer.editor.Text, changed: v.cardChanged,
			takeTyped: func() {
				v.composer.replace(chat.Message{Attachments: v.composer.attachments})
				v.composer.edited()
			},
		})
		v.card.body.OnPressed, v.card.list.OnPressed, v.card.body.OnLink = v.pressed, v.pressed, v.window.OpenLink
	}
	v.composer.show()
	v.showCaret()
}

func (v *View) reply(reply chat.Reply) {
	// A second press must not answer again while the first is on its way.
	v.card.pause()
	try(v, protocol.ReplyInChat, reply, func(_ protocol.None, err error) {
		if err != nil {
			v.composer.putBack(chat.Message{Text: reply.Text})
			v.composer.say(err)
		}
	})
}

func (v *View) cardChanged() {
	v.showCaret()
	if v.Refresh(); v.card != nil {
		v.card.Refresh()
	}
}

func (v *View) answering() bool { return v.card != nil && v.card.keyed }

func (v *View) showCaret() {
	v.composer.editor.SetActive(v.active && !v.answering() && !v.transcript.Finding())
	if v.card != nil && v.finding != v.transcript.Finding() {
		v.Refresh()
	}
}

func (v *View) keyComposer() {
	if v.answering() {
		v.card.setKeyed(false)
	}
	v.showCaret()
}

// SetActive implements panes.Content.
func (v *View) SetActive(active bool) {
	if v.active = active; !active {
		v.transcript.LeaveFind()
	}
	v.keyComposer()
}

// stop cancels the person's latest shell command, or else interrupts the agent.
func (v *View) stop() {
	if commands := v.transcript.commands; len(commands) > 0 {
		v.transcript.cancel(commands[len(commands)-1])
	} else if v.status.Working {
		v.composer.saveDraft()
		post(v, protocol.InterruptChat, protocol.None{})
	}
}

// Key implements panes.Content.
func (v *View) Key(key term.Key) (taken bool) {
	defer v.showCaret()
	paging := key.Code == term.KeyPageUp || key.Code == term.KeyPageDown
	switch {
	case v.transcript.FindKey(key), v.answering() && v.card.key(key):
	case paging && v.card != nil && (v.answering() || v.card.body.HasMore() && key.Code == term.KeyPageDown):
		v.card.body.Key(key)
	case paging, v.transcript.Finding():
		return v.transcript.Key(key)
	case textview.IsCommand(key, 'c'):
		v.copy()
	case textview.IsCommand(key, 'a'):
		v.selectAll()
	case key.Code == term.KeyEscape:
		if key.Action == term.KeyPress {
			v.stop()
		}
	case key.Code == term.KeyTab && len(v.composer.completions) == 0:
		if v.card != nil && key.Mods&^term.Shift == 0 && key.Action == term.KeyPress {
			v.card.setKeyed(true)
		}
	case v.composer.empty() && key.Mods != 0 && key.Mods != term.Shift && v.transcript.Key(key):
	case v.composer.key(key):
		v.keyComposer()
	default:
		return false
	}
	return true
}

// copy takes whichever text has a selection.
func (v *View) copy() {
	switch {
	case v.composer.editor.Selected() != "":
		v.composer.editor.Action(keys.Copy)()
	case v.card != nil && v.card.body.Selected() != "":
		v.card.body.Action(keys.Copy)()
	default:
		v.transcript.Action(keys.Copy)()
	}
}

func (v *View) selectAll() {
	if v.composer.editor.Len() > 0 {
		v.composer.editor.SelectAll()
	} else {
		v.transcript.selectAll()
	}
}

// Action implements panes.Content.
func (v *View) Action(action keys.Action) func() {
	switch finding := v.transcript.Finding(); {
	case action == keys.Copy:
		return v.copy
	case action == keys.Paste && !finding:
		return func() {
			v.keyComposer()
			v.composer.paste()
		}
	case action == keys.SelectAll && !finding:
		return v.selectAll
	case action == keys.AttachFile:
		return v.composer.pickFile
	case action == keys.UnfoldChat:
		return v.transcript.toggleAll
	case action == keys.SearchText:
		return func() {
			v.transcript.Action(action)()
			v.keyComposer()
		}
	}
	return v.transcript.Action(action)
}

// Dropped implements panes.Content.
func (v *View) Dropped(paths []string) {
	v.pressed()
	for _, path := range paths {
		if protocol.HostOf(v.pane) == "" {
			v.composer.attach(onHost(path))
		} else {
			v.composer.attach(carried(path))
		}
	}
}

// Release implements panes.Content.
func (v *View) Release() {
	v.composer.saveDraft()
	if left := v.transcript.place(); left.scrolled || left.folding != asUsual || len(left.folds) > 0 {
		left.pid = v.pid
		v.window.Places[v.pane] = left
	}
}
