// Package changes is the Changes view: a checkout's live diff, from which lines go to an agent
// with a comment. All of it is for the UI thread.
package changes

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"berth/ui/kit"
	"berth/ui/textview"
	"berth/workspace/git"
)

// Before zoom.
const (
	barHeight = 40
	listWidth = 270
	// narrowest is the width below which the diff gets the file list's room.
	narrowest = 620
)

// Agent is a tab that can be sent a message.
type Agent struct {
	ID, Name string
	// Detail follows the name in the menu, such as the agent's state.
	Detail string
}

// Actions is what the view asks of its window. All must be set.
type Actions struct {
	// Agents is called each time the menu opens.
	Agents func() []Agent
	// Send gets text of several lines, with no control character but newline and tab.
	Send                      func(agentID, message string)
	Merge, PullRequest, Close func()
	// OpenFile gets a git.File's path and a line counted from one.
	OpenFile func(path string, line int)
	Copy     func(text string)
}

// View is the widget. It says that it is loading until Present or PresentError is called.
type View struct {
	kit.Drawing
	actions Actions
	doc     *document
	// lost is set from when the selected lines changed until the person selects again.
	lost      bool
	lastAgent string

	header *header
	files  *fileList
	text   *textview.View
	footer *footer
	// notice stands in for the diff while it has a title.
	notice *kit.Message
}

// New returns the view.
func New(actions Actions) *View {
	v := &View{
		actions: actions, doc: newDocument(git.Diff{}), header: newHeader(actions), files: &fileList{List: kit.NewList()},
		notice: kit.NewMessage(),
	}
	v.text, v.footer = textview.New(v.doc), newFooter(v.chooseAgent)
	v.text.OnSelected, v.text.OnDoublePressed = v.selected, v.open
	v.text.OnScrolled = func() { v.markFileAt(v.text.Top()) }
	v.files.OnPressed = v.showFile
	v.files.OnDoublePressed = func(file int) { v.open(v.doc.starts[file]) }

	background, rules := kit.NewBox(), [...]kit.Box{kit.NewBox(), kit.NewBox(), kit.NewBox()}
	body := kit.Draw(nil, func(room fyne.Size) {
		var left float32
		if v.files.Hide(); room.Width >= kit.Px(narrowest) {
			left = min(kit.Px(listWidth), float32(int(room.Width*0.3)))
			kit.Place(v.files.List, kit.Px(4), kit.Px(4), left-kit.Px(8), room.Height-kit.Px(8))
		}
		rules[0].Fill(kit.Hairline).At(left-min(left, 1), 0, min(left, 1), room.Height)
		kit.Place(v.text, left, 0, room.Width-left, room.Height)
	}, v.files.List, v.text, rules[0].Rectangle)
	v.notice.Say("Reading changes…", "")
	v.Init(v, nil, func(room fyne.Size) {
		bar := kit.Px(barHeight)
		background.Fill(kit.Background).At(0, 0, room.Width, room.Height)
		kit.Place(v.header.Drawing, 0, 0, room.Width, bar)
		rules[1].Fill(kit.Hairline).At(0, bar, room.Width, 1)
		rules[2].Fill(kit.Hairline).At(0, room.Height-bar-1, room.Width, 1)
		kit.Place(v.footer.Drawing, 0, room.Height-bar, room.Width, bar)
		if v.showsDiff() {
			v.notice.Hide()
			kit.Place(body, 0, bar, room.Width, room.Height-2*bar-1) // A heading's top edge falls on the header's.
			return
		}
		body.Hide()
		kit.Place(v.notice, 0, 0, room.Width, room.Height)
	}, background.Rectangle, rules[1].Rectangle, body, v.notice, v.header.Drawing, v.footer.Drawing, rules[2].Rectangle)
	v.presentFooter()
	return v
}

// Present shows a newer diff. The scroll position, the selection and the comment stay with their
// lines; if the selected lines themselves changed, the selection is dropped and the view says so.
func (v *View) Present(diff git.Diff) {
	next, selection := newDocument(diff), v.text.Selection()
	if !selection.Empty() {
		start, found := v.doc.follow(selection, next)
		selection.Start, selection.End = start, start+selection.End-selection.Start
		if !found {
			selection, v.lost = textview.Selection{}, true
		}
	}
	top, current := v.doc.followTop(v.text.Top(), next), 0
	if v.doc.Len() > 0 {
		current, _ = next.find(&v.doc.Files[v.files.current])
	}
	v.doc = next
	v.text.Replace(next, top, selection)
	v.files.present(diff.Files, max(0, min(current, len(diff.Files)-1)))
	v.header.present(diff)
	if len(diff.Files) == 0 {
		v.say("No changes against "+baseName(diff.Summary), "Edit a file, or ask an agent to. Changes show here as they happen, new files included.")
	} else {
		v.say("", "")
	}
}

// PresentError shows why there is no diff. The next Present picks up where the person was.
func (v *View) PresentError(text string) { v.say("Cannot show the changes", text) }

func (v *View) showsDiff() bool { return v.notice.Title() == "" }

func (v *View) say(title, advice string) {
	v.notice.Say(title, advice)
	v.presentFooter()
	v.Refresh()
}

func (v *View) presentFooter() {
	var hints []string
	if v.showsDiff() {
		hints = append(hints, "Select lines to send them to an agent", "Tab next file", "Ctrl+O open")
	}
	if v.header.mergeable {
		hints = append(hints, "Ctrl+M merge", "Ctrl+P pull request")
	}
	v.footer.hints.Text = strings.Join(append(hints, "Esc close"), "   ·   ")
	v.footer.present(v.excerpts(), v.lost)
}

func (v *View) excerpts() []excerpt {
	if !v.showsDiff() {
		return nil
	}
	return v.doc.excerpts(v.text.Selection())
}

func (v *View) selected() {
	v.lost = false
	v.footer.stopTyping()
	v.presentFooter()
	if selection := v.text.Selection(); !selection.Empty() {
		v.markFileAt(selection.Start)
	}
}

func (v *View) markFileAt(index int) {
	if index < v.doc.Len() {
		v.files.mark(int(v.doc.rows[index].file))
	}
}

func (v *View) showFile(file int) {
	v.text.Select(textview.Selection{})
	v.text.ScrollTo(v.doc.starts[file])
	v.files.mark(file) // The last files cannot reach the top.
}

func (v *View) open(index int) {
	if path, line, exists := v.doc.location(index); exists {
		v.actions.OpenFile(path, line)
	}
}

// Copy copies the selected lines, or the comment's selected text while it is being typed.
func (v *View) Copy() {
	text := plainText(v.excerpts())
	if v.footer.typing() && v.footer.field.SelectedText() != "" {
		text = v.footer.field.SelectedText()
	}
	if text != "" {
		v.actions.Copy(text)
	}
}

// chooseAgent fixes the message as the menu opens, so what is sent is what the person saw.
func (v *View) chooseAgent() {
	excerpts, canvas := v.excerpts(), v.footer.canvas()
	if len(excerpts) == 0 || canvas == nil {
		return
	}
	text, agents := message(excerpts, v.footer.field.Text), v.actions.Agents()
	usual := max(0, slices.IndexFunc(agents, func(agent Agent) bool { return agent.ID == v.lastAgent }))
	var options []kit.Option
	for i, agent := range agents {
		item := kit.Item{Icon: kit.IconPrompt, IconTone: kit.Muted, Title: agent.Name, Detail: agent.Detail, Selected: i == usual}
		options = append(options, kit.Option{Item: item, Run: func() {
			v.lastAgent = agent.ID
			v.footer.field.SetText("")
			v.text.Select(textview.Selection{})
			v.selected()
			v.actions.Send(agent.ID, text)
		}})
	}
	if len(options) == 0 {
		options = []kit.Option{
			{Item: kit.Item{Title: "No agent is running in this workspace.", Disabled: true}},
			{Item: kit.Item{Title: "Run one in a tab, such as claude or codex, and come back.", Disabled: true}},
		}
	}
	v.footer.stopTyping()
	above := kit.Px(kit.ItemHeight)*float32(len(options)) + v.footer.send.Size().Height + kit.Px(22)
	kit.ShowMenu(canvas, kit.Below(v.footer.send).SubtractXY(0, above), options...)
}
