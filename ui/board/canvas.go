// Package board draws a board: its toolbar, its canvas, and the frames of the panes on it.
package board

import (
	"image"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"berth/protocol"
	"berth/term"
	"berth/ui/kit"
	"berth/ui/panes"
	"berth/workspace"
)

// Owner is what a canvas needs of the window around it.
type Owner interface {
	Client() *protocol.Client
	NewArea() *panes.Area
	// Arrange calls done once the host has answered.
	Arrange(args protocol.ArrangeArgs, done func())
	ClosePane(workspace.TabID)
	ShowPaneMenu(pane protocol.BoardPane, at fyne.Position)
	// ClientChoices are the buttons of a terminal's strip.
	ClientChoices(protocol.BoardPane) []kit.Choice
}

const (
	keyStep = 2 * workspace.FrameStep
	keyHint = "Enter: type in the front pane     Tab: next pane     Arrows: move     Shift+arrows: resize     Esc: hide"
)

// Canvas holds a board's panes.
type Canvas struct {
	kit.Drawing
	owner Owner
	// frames are from the bottom up.
	frames []*frame
	// hasKeyboard is set while no pane has it.
	hasKeyboard bool
	// zoomed fills the canvas until it is moved, or another comes in front of it.
	zoomed   *frame
	toldRoom workspace.Extent
}

// NewCanvas returns a canvas with no panes.
func NewCanvas(owner Owner) *Canvas {
	c, surface, hint := &Canvas{owner: owner}, kit.NewBox(), kit.NewLabel(keyHint, kit.Face{Tone: kit.Muted, Small: true})
	c.Init(c, nil, func(size fyne.Size) {
		surface.Fill(kit.Sidebar).At(0, 0, size.Width, size.Height)
		c.Objects = []fyne.CanvasObject{surface.Rectangle}
		if c.hasKeyboard && len(c.frames) > 0 {
			kit.Place(hint, kit.Px(16), size.Height-kit.Px(28), size.Width-kit.Px(32), kit.Px(20))
			hint.Refresh()
			c.Objects = append(c.Objects, hint)
		}
		room := c.room()
		stack := make([]image.Rectangle, len(c.frames))
		for i, f := range c.frames {
			at := f.place.Within(room)
			if f == c.zoomed {
				at = workspace.Frame{Extent: room}
			}
			stack[i] = image.Rect(at.X, at.Y, at.X+at.Width, at.Y+at.Height)
		}
		for i, f := range c.frames {
			f.put(stack[i], exposed(stack[i:]))
			c.Objects = append(c.Objects, f)
		}
		if room != c.toldRoom && room.Width > 0 {
			c.toldRoom = room
			protocol.FitBoard.Post(owner.Client(), room)
		}
	})
	return c
}

func pixels(units int) float32 { return kit.Px(float32(units)) }

func units(length float32) int { return int(length * 1000 / kit.Px(1000)) }

func (c *Canvas) room() workspace.Extent {
	return workspace.Extent{Width: units(c.Size().Width), Height: units(c.Size().Height)}
}

// Present shows a board, or nothing for the zero one. keyed is the tab that has the keyboard.
func (c *Canvas) Present(board protocol.BoardInfo, keyed workspace.TabID) {
	before, hadKeyboard := c.frames, c.hasKeyboard
	c.frames, c.hasKeyboard = nil, keyed == ""
	for i, pane := range board.Panes {
		var f *frame
		if at := slices.IndexFunc(before, func(f *frame) bool { return f.pane.Tab.ID == pane.Tab.ID }); at >= 0 {
			f = before[at]
		} else {
			f = newFrame(c, pane.Kind)
		}
		outline := kit.Outline
		if pane.Tab.ID == keyed {
			outline = kit.Accent
		} else if c.hasKeyboard && i == len(board.Panes)-1 {
			outline = kit.Muted
		}
		f.present(pane, outline, board.Explained)
		c.frames = append(c.frames, f)
	}
	for _, f := range before {
		if !slices.Contains(c.frames, f) {
			f.area.Present(nil)
		}
	}
	if c.zoomed != c.front() {
		c.zoomed = nil
	}
	if board.ID == "" {
		c.Objects, c.toldRoom = nil, workspace.Extent{} // Another window may tell the host its own meanwhile.
	} else if c.Refresh(); !slices.Equal(before, c.frames) || hadKeyboard != c.hasKeyboard {
		kit.Repaint(c)
	}
}

func (c *Canvas) front() *frame {
	if len(c.frames) == 0 {
		return nil
	}
	return c.frames[len(c.frames)-1]
}

// Zoom makes the front pane fill the canvas, or puts it back.
func (c *Canvas) Zoom() {
	if c.zoomed == nil {
		c.zoomed = c.front()
	} else {
		c.zoomed = nil
	}
	c.Refresh()
}

// Areas returns the panes' areas, the topmost first.
func (c *Canvas) Areas() (areas []*panes.Area) {
	for _, f := range slices.Backward(c.frames) {
		areas = append(areas, f.area)
	}
	return areas
}

// FocusNext gives the keyboard to the pane at the back, which brings it to the front.
func (c *Canvas) FocusNext() {
	if len(c.frames) > 0 {
		c.frames[0].focus()
	}
}

// Key acts on the front pane, while no pane has the keyboard.
func (c *Canvas) Key(key term.Key) (taken bool) {
	front, shift := c.front(), key.Mods == term.Shift
	if front == nil || key.Mods&^term.Shift != 0 {
		return false
	}
	step, isArrow := map[term.KeyCode][2]int{
		term.KeyLeft: {-keyStep, 0}, term.KeyRight: {keyStep, 0}, term.KeyUp: {0, -keyStep}, term.KeyDown: {0, keyStep},
	}[key.Code]
	switch {
	case isArrow:
		edges := workspace.AllEdges
		if shift {
			edges = workspace.RightEdge | workspace.BottomEdge
		}
		front.show(front.place.Dragged(edges, step[0], step[1], c.room()))
		front.store()
	case kit.IsEnter(key):
		front.focus()
	case key.Code == term.KeyTab && shift:
		front.stack(protocol.ToBack)
	case key.Code == term.KeyTab:
		c.frames[0].stack(protocol.ToFront)
	default:
		return false
	}
	return true
}

// MouseDown takes the keyboard from the panes.
func (c *Canvas) MouseDown(*desktop.MouseEvent) {
	protocol.KeyBoard.Post(c.owner.Client(), protocol.None{})
}

// MouseUp implements desktop.Mouseable.
func (c *Canvas) MouseUp(*desktop.MouseEvent) {}
