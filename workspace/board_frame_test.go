package workspace

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func drawExtent(t *rapid.T, name string) Extent {
	return Extent{rapid.IntRange(minFrameWidth, 3000).Draw(t, name+" width"), rapid.IntRange(minFrameHeight, 2000).Draw(t, name+" height")}
}

func drawFrame(t *rapid.T) Frame {
	return Frame{rapid.IntRange(0, 3000).Draw(t, "x"), rapid.IntRange(0, 2000).Draw(t, "y"), drawExtent(t, "frame")}
}

func inside(f Frame, room Extent) bool {
	return f.Check() == nil && f.X+f.Width <= room.Width && f.Y+f.Height <= room.Height
}

func TestADraggedFrameStaysInReachAndKeepsItsOtherEdges(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		room, stored := drawExtent(t, "room"), drawFrame(t)
		edges := rapid.SampledFrom([]Edges{AllEdges, LeftEdge, TopEdge, RightEdge, BottomEdge, RightEdge | BottomEdge}).Draw(t, "edges")
		from, to := stored.Within(room), stored.Dragged(edges, rapid.IntRange(-4000, 4000).Draw(t, "right"), rapid.IntRange(-4000, 4000).Draw(t, "down"), room)
		if !inside(from, room) || !inside(to, room) || (edges == AllEdges && to.Extent != from.Extent) {
			t.Fatalf("%v became %v", from, to)
		}
		for edge, moved := range map[Edges]bool{
			LeftEdge: to.X != from.X, RightEdge: to.X+to.Width != from.X+from.Width,
			TopEdge: to.Y != from.Y, BottomEdge: to.Y+to.Height != from.Y+from.Height,
		} {
			if moved && edges&edge == 0 {
				t.Fatalf("edge %d moved: %v became %v", edge, from, to)
			}
		}
	})
}

func TestANewFrameIsInReach(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		room := drawExtent(t, "room")
		if f := FreeFrame(drawExtent(t, "new"), room, rapid.SliceOfN(rapid.Custom(drawFrame), 0, 8).Draw(t, "taken")); !inside(f, room) {
			t.Fatalf("got %v", f)
		}
	})
}

func TestNewFramesFillTheRoomAndThenStagger(t *testing.T) {
	size := Extent{400, 280}
	var taken []Frame
	for range 6 {
		taken = append(taken, FreeFrame(size, Extent{900, 664}, taken))
	}
	if want := []Frame{{16, 16, size}, {432, 16, size}, {16, 312, size}, {432, 312, size}, {56, 56, size}, {96, 96, size}}; !slices.Equal(taken, want) {
		t.Errorf("got %v, want %v", taken, want)
	}
	for range 30 {
		next := FreeFrame(size, Extent{900, 664}, taken)
		if slices.Contains(taken, next) {
			t.Fatalf("pane %d hides another at %v", len(taken)+1, next)
		}
		taken = append(taken, next)
	}
}
