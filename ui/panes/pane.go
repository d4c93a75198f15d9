package panes

import (
	"fmt"

	"fyne.io/fyne/v2"

	"berth/protocol"
	"berth/term"
	"berth/ui/kit"
	"berth/ui/termview"
	"berth/workspace"
)

// Pane is one terminal or other content, and what floats over it.
type Pane struct {
	kit.Drawing
	window Window
	id     workspace.PaneID
	info   protocol.PaneInfo
	// One of view and content is set.
	view       *termview.View
	content    Content
	active     bool
	search     *searchBar
	exited     *kit.Card
	exitedText string
}

func newPane(window Window, info protocol.PaneInfo, look termview.Look) *Pane {
	id := info.ID
	p := &Pane{window: window, id: id, info: info}
	if p.Init(p, nil, p.arrange); info.Kind != workspace.KindTerminal {
		p.content = window.NewContent(info)
		p.Objects = []fyne.CanvasObject{kit.Clip(p.content)}
		return p
	}
	p.view = termview.New((*hostSide)(p), look)
	p.view.OnPressed = func() {
		if p.Searching() {
			p.window.Canvas().Unfocus()
		}
		protocol.Focus.Post(window.Client(), protocol.Target(id))
	}
	p.view.OnMenu = window.ShowPaneMenu
	p.view.OnLink = func(link term.Link) { window.OpenLink(link, p.info.Dir) }
	p.view.OnMiddleClick = func() { window.PasteSelection(id) }
	return p
}

// ID returns the pane's id.
func (p *Pane) ID() workspace.PaneID { return p.id }

// Info returns what the host last said of the pane.
func (p *Pane) Info() protocol.PaneInfo { return p.info }

// Content returns what the pane shows, or nil for a terminal.
func (p *Pane) Content() Content { return p.content }

// Frame returns the state of the pane's screen, which is zero if it has none.
func (p *Pane) Frame() (frame term.Frame) {
	if p.view != nil {
		frame = p.view.Frame()
	}
	return frame
}

func (p *Pane) setActive(active bool) {
	if p.view != nil {
		p.view.SetActive(active)
	} else if active != p.active {
		p.content.SetActive(active)
	}
	p.active = active
}

func (p *Pane) arrange(room fyne.Size) {
	if p.content != nil {
		kit.Place(p.Objects[0], 0, 0, room.Width, room.Height)
		return
	}
	kit.Place(p.view, 0, 0, room.Width, room.Height)
	p.Objects = []fyne.CanvasObject{p.view}
	margin := kit.Px(8)
	if p.exited != nil {
		size := p.exited.MinSize().Min(room)
		kit.Place(p.exited, max(0, room.Width-size.Width-margin), max(0, room.Height-size.Height-margin), size.Width, size.Height)
		p.Objects = append(p.Objects, p.exited)
	}
	if p.search != nil {
		size := fyne.NewSize(min(kit.Px(400), room.Width-2*margin), min(p.search.card.MinSize().Height, room.Height-2*margin))
		kit.Shed(p.search.row, size.Width-kit.Px(50), p.search.spare...)
		var match kit.Area
		match.Position, match.Size = p.view.CurrentMatch()
		p.search.corner.Float(p.search.card, size, room, fyne.NewSquareSize(margin), match)
		p.Objects = append(p.Objects, p.search.card)
	}
}

func (p *Pane) setInfo(info protocol.PaneInfo) {
	if p.info = info; p.content != nil {
		p.content.Present(info)
		return
	}
	label := kit.NewLabel("", kit.Face{Tone: kit.Muted})
	name, actions := info.Program, []fyne.CanvasObject{kit.NewButton("Close", kit.Outlined, func() { p.window.ClosePane(p.id) })}
	if info.Agent != nil {
		name, actions = info.Agent.Title, append(actions, kit.NewButton("Resume", kit.Primary, func() { p.window.ResumeAgent(p.info) }))
	}
	switch {
	case info.Stoppable:
		stop := kit.NewButton("Stop", kit.Outlined, func() { protocol.StopCommand.Post(p.window.Client(), protocol.Target(p.id)) })
		label.Text, label.Icon, actions = "Read-only: an agent's command", kit.IconRunning, []fyne.CanvasObject{stop}
	case info.ExitCode == nil:
	case info.Agent != nil && info.Agent.Dormant:
		label.Text, label.Icon, actions = "Resuming "+name+"…", kit.IconWorking, nil
	case info.Unstarted:
		label.Text, label.Icon, label.Face.Tone = name+" could not start", kit.IconFailed, kit.Danger
	case *info.ExitCode != 0:
		label.Text, label.Icon, label.Face.Tone = fmt.Sprintf("%s exited with status %d", name, *info.ExitCode), kit.IconFailed, kit.Danger
	default:
		label.Text, label.Icon = name+" exited", kit.IconExited
	}
	if label.Text == p.exitedText {
		return
	}
	if p.exitedText, p.exited = label.Text, nil; label.Text != "" {
		p.exited = kit.NewCard(kit.Inset(10, 6, kit.Line(8, label, append([]fyne.CanvasObject{label}, actions...)...)))
	}
	p.Refresh()
	kit.Repaint(p)
}

func (p *Pane) apply(frame protocol.PaneFrame) {
	if p.content != nil {
		p.content.Apply(frame)
		for _, key := range frame.TypedAhead {
			p.replay(key)
		}
		return
	}
	if p.view.Apply(frame.Frame); p.search != nil {
		p.search.showStatus(frame.Frame.Search)
		p.Refresh()
	}
}

// replay gives the content a key that the host has sent back. Text that it leaves is for its own field.
func (p *Pane) replay(key term.Key) {
	if !Replayable(key) || p.content.Key(key) {
		return
	}
	if canvas := p.window.Canvas(); p.active && canvas.Overlays().Top() == nil && canvas.Focused() != nil {
		for _, r := range key.Text {
			canvas.Focused().TypedRune(r)
		}
	}
}

// Replayable is true of typing and editing keys. With any more, another machine's host could press Paste.
func Replayable(key term.Key) bool {
	edits := key.Code >= term.KeyEscape && key.Code < term.KeyF1
	return key.Action != term.KeyRelease && key.Mods&^term.Shift == 0 && key.Code != term.KeyInsert && (key.Text != "" || edits)
}

func (p *Pane) release() {
	if p.content != nil {
		p.content.Release()
		return
	}
	if p.Searching() {
		p.window.Canvas().Unfocus()
	}
	p.view.Release()
}

func post[T any](p *Pane, command protocol.Command[protocol.For[T], protocol.None], value T) {
	command.Post(p.window.Client(), protocol.For[T]{Pane: p.id, Value: value})
}

// hostSide is a Pane as its terminal widget sees it.
type hostSide Pane

func (h *hostSide) Scroll(scrolling term.Scrolling) { post((*Pane)(h), protocol.Scroll, scrolling) }

func (h *hostSide) Mouse(event term.Mouse) {
	post((*Pane)(h), protocol.Mouse, event)
	if event.Action == term.MouseRelease && event.Button == term.LeftButton {
		post((*Pane)(h), protocol.Copy, protocol.ToSelection)
	}
}

func (h *hostSide) Resize(size term.Size, cellWidth, cellHeight int) {
	h.window.Fitted(cellWidth, cellHeight)
	post((*Pane)(h), protocol.Fit, size)
}
