package board

import (
	"slices"

	"fyne.io/fyne/v2"

	"berth/protocol"
	"berth/ui/kit"
	"berth/workspace"
)

const (
	stripHeight = 31

	aboutShell  = "This shell ends when you close it, hide or switch the board, or quit, and comes back fresh. To keep something running, run it in tmux or keep the pane as a tab."
	aboutClient = "Only this view ends when you close it, hide or switch the board, or quit. What it shows runs on, and the pane comes back to it."
)

// strip says that a terminal is ephemeral, and offers its other clients.
type strip struct {
	kit.Drawing
	owner   Owner
	resized func()
	toggle  *kit.Button
	note    *kit.Paragraph
	buttons []*kit.Button
	// explained is the board's word on it, and open whether this strip shows its note.
	explained, open bool
}

func newStrip(owner Owner, resized func()) *strip {
	s := &strip{owner: owner, resized: resized, open: true, note: kit.NewParagraph("", kit.Face{Tone: kit.Muted, Small: true})}
	s.toggle = kit.NewButton("", kit.Quiet, func() { s.setOpen(!s.open) })
	s.toggle.Icon = kit.IconInfo
	gotIt := kit.NewButton("Got it", kit.Outlined, func() {
		protocol.BoardExplained.Post(owner.Client(), protocol.None{})
		s.setOpen(false)
	})
	surface, rule := kit.NewBox(), kit.Rule()
	noteHeight := func(width float32) float32 {
		if !s.open {
			return 0
		}
		return max(kit.HeightAt(s.note, width-gotIt.MinSize().Width-kit.Px(30)), gotIt.MinSize().Height+kit.Px(2)) + kit.Px(8)
	}
	s.Init(s, func() fyne.Size { return fyne.NewSize(0, kit.Px(stripHeight)+noteHeight(s.Size().Width)) }, func(room fyne.Size) {
		surface.Fill(kit.Hover).At(0, 0, room.Width, room.Height)
		kit.Place(rule, 0, room.Height-1, room.Width, 1)
		s.Objects = []fyne.CanvasObject{surface.Rectangle, rule}
		show := func(button *kit.Button, x, y float32) {
			kit.Place(button, x, y, button.MinSize().Width, button.MinSize().Height)
			s.Objects = append(s.Objects, button)
		}
		margin, row := kit.Px(2), kit.Px(stripHeight)
		show(s.toggle, margin, margin)
		right := room.Width - margin
		for _, button := range slices.Backward(s.buttons) {
			// Those that do not fit are in the pane's menu.
			if right -= button.MinSize().Width + margin; right > s.toggle.Size().Width {
				show(button, right, margin)
			}
		}
		if height := noteHeight(room.Width); height > 0 {
			kit.Place(s.note, kit.Px(10), row, s.note.Size().Width, s.note.MinSize().Height)
			s.Objects = append(s.Objects, s.note)
			show(gotIt, room.Width-gotIt.MinSize().Width-2*margin, row+2*margin)
		}
	})
	return s
}

func (s *strip) setOpen(open bool) {
	s.open = open
	s.redraw()
}

func (s *strip) redraw() {
	s.resized()
	s.Refresh()
	for _, object := range s.Objects {
		object.Refresh()
	}
}

func (s *strip) present(pane protocol.BoardPane, explained bool) {
	label, note := "Ephemeral", aboutClient
	switch {
	case pane.Client == workspace.ClientShell:
		note = aboutShell
	case pane.Client == workspace.ClientHerdrPane && pane.Controlled:
		label = "In control"
	case pane.Client == workspace.ClientHerdrPane:
		label = "Read-only"
	}
	choices := s.owner.ClientChoices(pane)
	same := slices.EqualFunc(choices, s.buttons, func(choice kit.Choice, button *kit.Button) bool { return choice.Text == button.Text })
	if same && label == s.toggle.Text && note == s.note.Text && explained == s.explained {
		return
	}
	if explained != s.explained {
		s.explained, s.open = explained, !explained
	}
	s.toggle.Text, s.note.Text, s.buttons = label, note, nil
	for _, choice := range choices {
		s.buttons = append(s.buttons, kit.NewButton(choice.Text, choice.Emphasis, choice.Run))
	}
	s.redraw()
}
