package nav

import (
	"fmt"

	"fyne.io/fyne/v2"

	"berth/protocol"
	"berth/ui/kit"
)

// toolbar is the buttons of a workspace's toolbar groups.
type toolbar struct {
	*kit.Drawing
	// drawn sums up the buttons, so that they are not made again under the pointer.
	drawn string
}

func newToolbar(window Window, in *protocol.WorkspaceInfo, templates []protocol.Template, before *toolbar) *toolbar {
	var objects []fyne.CanvasObject
	var drawn string
	for _, template := range templates {
		if !template.Group.Toolbar || len(template.Group.Terminals) == 0 {
			continue
		}
		for i, terminal := range template.Group.Terminals {
			state := serverState(in, template.ID, i)
			drawn += fmt.Sprint(template.ID, terminal, state)
			button := kit.NewIconButton(kit.ClaveIcon(string(terminal.Icon)), func() { window.PressToolbar(template, i, false) }).Named(terminal.Command)
			button.Tint, button.OnOtherPressed = Tint(string(terminal.Color)), func() { window.PressToolbar(template, i, true) }
			if terminal.ServerURL == "" {
				objects = append(objects, button)
			} else {
				objects = append(objects, withDot(button, state))
			}
		}
		objects = append(objects, divider())
	}
	if before != nil && before.drawn == drawn {
		return before
	}
	return &toolbar{kit.Line(2, nil, objects...), drawn}
}

func serverState(in *protocol.WorkspaceInfo, template protocol.TemplateID, terminal int) protocol.ServerState {
	for _, group := range in.Groups {
		if group.Template == template && terminal < len(group.Terminals) {
			return group.Terminals[terminal].Server
		}
	}
	return protocol.ServerDown
}

// withDot shows a server as an outline when down, a square while starting and a disc when up.
func withDot(button *kit.Button, state protocol.ServerState) fyne.CanvasObject {
	dot := kit.NewBox()
	return kit.Draw(button.MinSize, func(room fyne.Size) {
		side := kit.Px(7)
		switch state {
		case protocol.ServerUp:
			dot.Paint(kit.Accent, kit.Clear, side/2)
		case protocol.ServerStarting:
			dot.Fill(kit.Warning)
		default:
			dot.Paint(kit.Background, kit.Muted, side/2)
		}
		kit.Place(button, 0, 0, room.Width, room.Height)
		dot.At(room.Width-side-1, room.Height-side-1, side, side)
	}, button, dot.Rectangle)
}

func divider() fyne.CanvasObject {
	line := kit.NewBox()
	return kit.Draw(func() fyne.Size { return fyne.NewSize(kit.Px(9), kit.Px(16)) }, func(room fyne.Size) {
		line.Fill(kit.Hairline).At(kit.Px(4), 0, 1, room.Height)
	}, line.Rectangle)
}
