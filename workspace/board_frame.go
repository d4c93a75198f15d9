package workspace

import (
	"fmt"
	"slices"
)

// Frame is a pane's place on a board, in the window's units at a zoom of 100%.
type Frame struct {
	X int `json:"x"`
	Y int `json:"y"`
	Extent
}

// Extent is a size in those units.
type Extent struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

// Edges are sides of a frame.
type Edges int

// The edges. Dragging all four moves a frame.
const (
	LeftEdge Edges = 1 << iota
	TopEdge
	RightEdge
	BottomEdge
	AllEdges = LeftEdge | TopEdge | RightEdge | BottomEdge
)

const (
	// FrameStep is the grid that dragged edges snap to.
	FrameStep = 8
	frameGap  = 2 * FrameStep

	minFrameWidth, minFrameHeight = 224, 128
	maxFrameSide                  = 20000
)

// Check says what is wrong with a frame that nobody could have dragged into shape.
func (f Frame) Check() error {
	if min(f.X, f.Y) < 0 || f.Width < minFrameWidth || f.Height < minFrameHeight || max(f.X, f.Y, f.Width, f.Height) > maxFrameSide {
		return fmt.Errorf("a pane is at least %d wide and %d high, and its x, y, width and height run from 0 to %d", minFrameWidth, minFrameHeight, maxFrameSide)
	}
	return nil
}

// Within returns f moved, and if need be shrunk, to lie in room.
func (f Frame) Within(room Extent) Frame {
	f.Width, f.Height = max(min(f.Width, room.Width), minFrameWidth), max(min(f.Height, room.Height), minFrameHeight)
	f.X, f.Y = max(min(f.X, room.Width-f.Width), 0), max(min(f.Y, room.Height-f.Height), 0)
	return f
}

// Dragged returns f, as room shows it, with some of its edges moved.
func (f Frame) Dragged(edges Edges, right, down int, room Extent) Frame {
	f = f.Within(room)
	f.X, f.Width = dragSpan(f.X, f.Width, edges&LeftEdge != 0, edges&RightEdge != 0, right, minFrameWidth, room.Width)
	f.Y, f.Height = dragSpan(f.Y, f.Height, edges&TopEdge != 0, edges&BottomEdge != 0, down, minFrameHeight, room.Height)
	return f
}

func dragSpan(start, length int, first, last bool, by, least, room int) (int, int) {
	snapped := func(at int) int { return (at + by + FrameStep/2) / FrameStep * FrameStep }
	end := start + length
	switch {
	case by == 0:
	case first && last:
		return max(min(snapped(start), room-length), 0), length
	case first:
		start = max(min(snapped(start), end-least), 0)
	case last:
		end = max(min(snapped(end), room), start+least)
	}
	return start, end - start
}

func (f Frame) overlaps(other Frame) bool {
	return f.X < other.X+other.Width && other.X < f.X+f.Width && f.Y < other.Y+other.Height && other.Y < f.Y+f.Height
}

// FreeFrame finds a new pane the first empty place in reading order, or else staggers it over the others.
func FreeFrame(size, room Extent, taken []Frame) Frame {
	shown, lefts, tops := make([]Frame, len(taken)), []int{frameGap}, []int{frameGap}
	for i, f := range taken {
		shown[i] = f.Within(room)
		lefts, tops = append(lefts, shown[i].X+shown[i].Width+frameGap), append(tops, shown[i].Y+shown[i].Height+frameGap)
	}
	slices.Sort(lefts)
	slices.Sort(tops)
	for _, y := range tops {
		for _, x := range lefts {
			if f := (Frame{x, y, size}); f.Within(room) == f && !slices.ContainsFunc(shown, f.overlaps) {
				return f
			}
		}
	}
	const stagger = 5 * FrameStep
	var f Frame
	for step := range len(taken) + 1 {
		// Each direction starts over at its own edge, so that later panes do not pile up in the corner.
		along := func(free int) int { return frameGap + step%max(1, (free-frameGap)/stagger+1)*stagger }
		f = Frame{along(room.Width - size.Width), along(room.Height - size.Height), size}.Within(room)
		if !slices.ContainsFunc(shown, func(other Frame) bool { return other.X == f.X && other.Y == f.Y }) {
			break
		}
	}
	return f
}
