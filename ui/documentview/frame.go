// Package documentview draws file tabs and the side panel.
package documentview

import (
	"path/filepath"

	"fyne.io/fyne/v2"

	"berth/config/keys"
	"berth/protocol"
	"berth/term"
	"berth/ui/kit"
	"berth/ui/link"
	"berth/ui/panes"
	"berth/ui/textview"
	"berth/workspace"
)

const (
	barHeight = 36
	// proseWidth keeps lines short enough to read.
	proseWidth = 780
)

// Window is what the views need of their window.
type Window struct {
	Link     *link.Link
	Canvas   fyne.Canvas
	OpenLink func(address string)
	// NewPage returns the view of the page that a pane holds.
	NewPage func(protocol.PaneInfo) panes.Content
	// ShowDiff opens a dialog on a unified diff.
	ShowDiff func(title, introduction, diff string, choices ...kit.Choice)
	// PickFile asks for a file on the pane's machine.
	PickFile func(placeholder string, picked func(path string))
	Places   Places
}

// Places holds how the panes that are out of view were left.
type Places map[workspace.PaneID]place

type place struct {
	scrolled   float64
	previewing bool
}

// body is what fills a pane below its bar.
type body interface {
	fyne.CanvasObject
	Key(term.Key) bool
	Action(keys.Action) func()
}

// frame is what a file tab and a side panel share: a bar, a banner when there is something to say,
// and a body that may be a web page.
type frame struct {
	kit.Drawing
	window Window
	info   protocol.PaneInfo
	active bool

	title, detail *kit.Label
	// source and rendered switch between a text's two forms, if it has two.
	source, rendered *kit.Button
	switches         bool
	bar              *kit.Drawing
	banner           banner
	body             body
	page             panes.Content
}

func (f *frame) init(self fyne.Widget, window Window, showSource func(bool), buttons ...fyne.CanvasObject) {
	f.window = window
	f.title, f.detail = kit.NewLabel("", kit.Face{}), kit.NewLabel("", kit.Face{Tone: kit.Muted, Small: true})
	f.source = kit.NewButton("Source", kit.Quiet, f.pressing(func() { showSource(true) }))
	f.rendered = kit.NewButton("Preview", kit.Quiet, f.pressing(func() { showSource(false) }))
	names := kit.Draw(nil, func(room fyne.Size) {
		gap := kit.Px(10)
		width := min(f.title.MinSize().Width, max(room.Width/2, room.Width-f.detail.MinSize().Width-gap))
		if room.Width < kit.Px(160) { // Half of this would say nothing of either.
			width = min(f.title.MinSize().Width, room.Width)
		}
		kit.Place(f.title, 0, 0, width, room.Height)
		kit.Place(f.detail, width+gap, 0, room.Width-width-gap, room.Height)
		f.title.Refresh()
		f.detail.Refresh()
	}, f.title, f.detail)
	controls := kit.Line(4, nil, append([]fyne.CanvasObject{f.source, f.rendered}, buttons...)...)
	f.bar = kit.Draw(nil, func(room fyne.Size) {
		left, right := kit.Px(12), kit.Px(6)
		// A narrow pane offers only the form that it does not show, or leaves that to the palette.
		f.source.Hidden, f.rendered.Hidden = !f.switches, !f.switches
		if f.switches && controls.MinSize().Width+kit.Px(60) > room.Width {
			f.source.Hidden, f.rendered.Hidden = f.source.Emphasis == kit.Engaged, f.rendered.Emphasis == kit.Engaged
		}
		if controls.MinSize().Width+right > room.Width {
			f.source.Hidden, f.rendered.Hidden = true, true
		}
		width := controls.MinSize().Width
		kit.Place(names, left, 0, room.Width-width-left-2*right, room.Height)
		kit.Place(controls, room.Width-width-right, 0, width, room.Height)
		names.Hidden = names.Size().Width < kit.Px(20)
		names.Refresh()
		controls.Refresh()
	}, names, controls)
	surface, rule := kit.NewBox(), kit.NewBox()
	f.Init(self, nil, func(room fyne.Size) {
		top := kit.Px(barHeight)
		surface.Fill(kit.Background).At(0, 0, room.Width, room.Height)
		kit.Place(f.bar, 0, 0, room.Width, top-1)
		rule.Fill(kit.Hairline).At(0, top-1, room.Width, 1)
		f.Objects = []fyne.CanvasObject{surface.Rectangle, f.bar, rule.Rectangle}
		if f.banner.view != nil {
			height := min(kit.HeightAt(f.banner.view, room.Width), room.Height-top)
			kit.Place(f.banner.view, 0, top, room.Width, height)
			top, f.Objects = top+height, append(f.Objects, f.banner.view)
		}
		if f.body != nil {
			kit.Place(f.body, 0, top, room.Width, room.Height-top)
			f.Objects = append(f.Objects, f.body)
		}
	})
}

func (f *frame) redraw() {
	f.bar.Refresh()
	f.Refresh()
	kit.Repaint(f.bar)
}

func (f *frame) showSwitch(offered, source bool) {
	f.switches = offered
	if f.source.Emphasis, f.rendered.Emphasis = kit.Quiet, kit.Engaged; source {
		f.source.Emphasis, f.rendered.Emphasis = kit.Engaged, kit.Quiet
	}
	f.source.Refresh()
	f.rendered.Refresh()
}

func (f *frame) focus() { protocol.Focus.Post(f.window.Link.Client, protocol.Target(f.info.ID)) }

// pressing returns a button's function that also gives the pane the keyboard.
func (f *frame) pressing(run func()) func() {
	return func() {
		f.focus()
		run()
	}
}

// Tapped implements fyne.Tappable.
func (f *frame) Tapped(*fyne.PointEvent) { f.focus() }

func (f *frame) newRich() *textview.Rich {
	rich := textview.NewRich()
	rich.OnPressed, rich.OnLink = f.focus, f.window.OpenLink
	return rich
}

// imagesBeside returns the folder that a file's images are read from, which a remote one has not.
func (f *frame) imagesBeside(path string) string {
	if protocol.HostOf(f.info.ID) != "" {
		return ""
	}
	return filepath.Dir(path)
}

// holdPage makes or releases the view of the pane's web page.
func (f *frame) holdPage(wanted bool) {
	if wanted && f.page == nil {
		f.page = f.window.NewPage(f.info)
		f.page.Present(f.info)
		f.page.SetActive(f.active)
	} else if !wanted && f.page != nil {
		f.page.Release()
		f.page = nil
	}
}

func post[T any](f *frame, command protocol.Command[protocol.For[T], protocol.None], value T) {
	command.Post(f.window.Link.Client, protocol.For[T]{Pane: f.info.ID, Value: value})
}

// banner is a message under the bar.
type banner struct {
	text string
	view fyne.CanvasObject
	// choices are its buttons.
	choices []kit.Choice
}

func (b *banner) show(icon kit.Icon, tone kit.Tone, text string, choices ...kit.Choice) {
	if b.choices = choices; text == b.text {
		return
	}
	if b.text, b.view = text, nil; text == "" {
		return
	}
	words, mark, surface, rule := kit.Column(8, kit.NewParagraph(text, kit.Face{})), kit.NewIcon(icon, tone), kit.NewBox(), kit.NewBox()
	var buttons []fyne.CanvasObject
	for _, choice := range choices {
		buttons = append(buttons, kit.NewButton(choice.Text, choice.Emphasis, choice.Run))
	}
	if len(buttons) > 0 {
		words.Objects = append(words.Objects, kit.Flow(8, buttons...))
	}
	b.view = kit.Draw(func() fyne.Size { return words.MinSize().AddWidthHeight(0, 2*kit.Px(10)) }, func(room fyne.Size) {
		surface.Fill(kit.Hover).At(0, 0, room.Width, room.Height)
		rule.Fill(kit.Hairline).At(0, room.Height-1, room.Width, 1)
		kit.Place(mark, kit.Px(12), kit.Px(10), kit.Px(16), kit.Px(18))
		kit.Place(words, kit.Px(35), kit.Px(10), room.Width-kit.Px(47), room.Height-2*kit.Px(10))
	}, surface.Rectangle, rule.Rectangle, mark, words)
}

// inert is for a body that takes no keys.
type inert struct{}

func (inert) Key(term.Key) bool         { return false }
func (inert) Action(keys.Action) func() { return nil }

// message stands in the middle of a pane that has nothing else to show.
type message struct {
	kit.Drawing
	inert
}

func newMessage(text string) *message {
	m, mark, words := &message{}, kit.NewIcon(kit.IconInfo, kit.Muted), kit.NewParagraph(text, kit.Face{Tone: kit.Muted})
	m.Init(m, nil, func(room fyne.Size) {
		lead := kit.Px(24)
		width := min(words.Face.Measure(text).Width+1, kit.Px(440), room.Width-3*lead)
		height := kit.HeightAt(words, width)
		x, y := float32(int(room.Width-width-lead)/2), float32(int(room.Height-height)*2/5)
		kit.Place(mark, x, y, lead, kit.Px(18))
		kit.Place(words, x+lead, y, width, height)
	}, mark, words)
	return m
}
