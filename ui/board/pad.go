package board

import (
	"strings"

	"fyne.io/fyne/v2"

	"berth/config/keys"
	"berth/protocol"
	"berth/term"
	"berth/ui/kit"
	"berth/ui/textview"
	"berth/workspace/pad"
)

// PadKeeper takes a pad's text to the host.
type PadKeeper interface {
	Client() *protocol.Client
	SavePad(protocol.PadText)
	// LatestText is a frame's text, unless the window holds newer text that no host has.
	LatestText(protocol.PadText) string
	Say(notice string)
}

// Pad is a pad's editor, as a pane's content.
type Pad struct {
	kit.Drawing
	keeper PadKeeper
	editor *textview.Editor
	id     pad.ID
}

// NewPad returns a pad that takes no typing until its text has come.
func NewPad(keeper PadKeeper, info protocol.PaneInfo) *Pad {
	p := &Pad{keeper: keeper, editor: textview.NewEditor(textview.EditorOptions{Placeholder: "Write here. It is saved as you type."})}
	p.editor.ReadOnly, p.editor.MaxBytes = true, pad.MaxBytes
	p.editor.OnTooLong = func() { keeper.Say(pad.ErrTooLong.Error() + ", so that was not added.") }
	p.editor.OnPressed = func() { protocol.Focus.Post(keeper.Client(), protocol.Target(info.ID)) }
	p.editor.OnEdit = func(textview.Edit) { keeper.SavePad(protocol.PadText{Pad: p.id, Text: p.editor.Text()}) }
	p.Init(p, nil, func(room fyne.Size) { kit.Place(p.Objects[0], 0, 0, room.Width, room.Height) }, p.editor)
	return p
}

// Apply implements panes.Content.
func (p *Pad) Apply(frame protocol.PaneFrame) {
	switch {
	case frame.Pad == nil || p.id != "":
	case frame.Pad.Problem != "":
		p.Objects[0] = kit.Inset(12, 10, kit.NewParagraph("This pad cannot be opened, and is left as it is: "+frame.Pad.Problem, kit.Face{Tone: kit.Danger}))
		p.Refresh()
	default:
		p.editor.SetText(p.keeper.LatestText(frame.Pad.PadText))
		p.id, p.editor.ReadOnly = frame.Pad.Pad, false
	}
}

// Key hands the keyboard back to the board on Escape.
func (p *Pad) Key(key term.Key) bool {
	if p.editor.Key(key) {
		return true
	}
	if key.Code == term.KeyEscape {
		protocol.KeyBoard.Post(p.keeper.Client(), protocol.None{})
	}
	return key.Code == term.KeyEscape
}

// Action implements panes.Content.
func (p *Pad) Action(name keys.Action) func() { return p.editor.Action(name) }

// Dropped types the paths.
func (p *Pad) Dropped(paths []string) { p.editor.Insert(strings.Join(paths, "\n")) }

// SetActive implements panes.Content.
func (p *Pad) SetActive(active bool) { p.editor.SetActive(active) }

// Present implements panes.Content.
func (p *Pad) Present(protocol.PaneInfo) {}

// Release has nothing to save, as every edit has been sent.
func (p *Pad) Release() {}
