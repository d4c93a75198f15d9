package kit

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

const (
	// ItemHeight is the height of a list's item before zoom.
	ItemHeight = 28

	crowdedTabWidth, maxTabWidth = 110, 190
	// dragSlack keeps a shaky click from starting a drag.
	dragSlack = 6
	nowhere   = -1
)

// List shows items in a column or a row. Only those in view are drawn, so its cost does not
// grow with its length. Callbacks get an item's index, and any may be nil.
type List struct {
	Drawing
	OnPressed, OnDoublePressed, OnMiddlePressed, OnButton, OnHover func(index int)
	OnMenu                                                         func(index int, at fyne.Position)
	// OnDropped says that an item was dragged to the gap before index before.
	OnDropped func(index, before int)

	horizontal  bool
	items       []Item
	views       []*itemView
	clipped     *fyne.Container
	marker, bar Box
	offset      float32
	// revealing is kept in view until the person scrolls.
	revealing int

	pointer     fyne.Position
	hovering    bool
	pressed     int
	pressedAt   fyne.Position
	pressedWhen time.Time
	dragging    bool
}

// NewList returns a column.
func NewList() *List {
	l := &List{clipped: &fyne.Container{}, marker: NewBox(), bar: NewBox(), revealing: nowhere, pressed: nowhere}
	clip := Clip(l.clipped)
	l.Init(l, nil, func(room fyne.Size) {
		place(clip, 0, 0, room.Width, room.Height)
		l.arrange(room)
	}, clip)
	return l
}

// NewTabList returns a row of tabs.
func NewTabList() *List {
	l := NewList()
	l.horizontal = true
	return l
}

// SetItems replaces the items.
func (l *List) SetItems(items []Item) {
	l.items = items
	l.Refresh()
}

// Reveal scrolls an item into view.
func (l *List) Reveal(index int) {
	l.revealing = index
	l.Refresh()
}

// Revealing reports whether the person has not scrolled since the last Reveal.
func (l *List) Revealing() bool { return l.revealing != nowhere }

// Length returns the room that all the items take when room is on offer.
func (l *List) Length(room float32) float32 { return l.extentIn(room) * float32(len(l.items)) }

func (l *List) along(v fyne.Vector2) float32 {
	x, y := v.Components()
	return pick(l.horizontal, x, y)
}

func (l *List) extent() float32 { return l.extentIn(l.along(l.Size())) }

func (l *List) extentIn(room float32) float32 {
	if !l.horizontal {
		return Px(ItemHeight)
	}
	// Those in sight share the room, so that revealing one cuts no other in half.
	inSight := max(1, min(len(l.items), int(room/Px(crowdedTabWidth)+0.5)))
	return min(float32(max(1, int(room)/inSight)), Px(maxTabWidth))
}

// across places an object from start along the list, over its whole breadth.
func (l *List) across(object fyne.CanvasObject, start, length float32) {
	if l.horizontal {
		place(object, start, 0, length, l.Size().Height)
	} else {
		place(object, 0, start, l.Size().Width, length)
	}
}

func (l *List) arrange(size fyne.Size) {
	room, extent := l.along(size), l.extent()
	if room <= 0 {
		return
	}
	if l.revealing != nowhere {
		start := float32(l.revealing) * extent
		l.offset = min(max(l.offset, start+extent-room), start)
	}
	length := l.Length(room)
	l.offset = max(0, min(l.offset, length-room))

	first, last := int(l.offset/extent), min(int((l.offset+room)/extent), len(l.items)-1)
	for len(l.views) <= last-first {
		l.views = append(l.views, newItemView())
	}
	hovered := pick(l.hovering && !l.dragging, l.indexAt(l.pointer), nowhere)
	var objects []fyne.CanvasObject
	for i := first; i <= last; i++ {
		view := l.views[i%len(l.views)] // An item keeps its view, and its textures, while it scrolls.
		l.across(view.group, float32(i)*extent-l.offset, extent)
		over := i == hovered && !l.items[i].Disabled
		view.draw(itemState{Item: l.items[i], size: view.group.Size(), hovered: over, buttonHovered: over && l.overButton(l.pointer), style: style})
		objects = append(objects, view.group)
	}
	if l.dragging {
		l.across(l.marker.Fill(Accent).Rectangle, min(max(float32(l.gapAt(l.pointer))*extent-l.offset-1, 0), room-2), 2)
		objects = append(objects, l.marker.Rectangle)
	}
	if length > room && !l.horizontal {
		thumb := max(room*room/length, Px(20))
		l.bar.Paint(Outline, Clear, 1).At(size.Width-Px(3), (room-thumb)*l.offset/(length-room), Px(3), thumb)
		objects = append(objects, l.bar.Rectangle)
	}
	changed := len(objects) != len(l.clipped.Objects)
	if l.clipped.Objects = objects; changed {
		Repaint(l)
	}
}

func (l *List) indexAt(at fyne.Position) int {
	if index := int((l.along(at) + l.offset) / l.extent()); l.along(at) >= 0 && index < len(l.items) {
		return index
	}
	return nowhere
}

func (l *List) gapAt(at fyne.Position) int {
	return min(max(int((l.along(at)+l.offset)/l.extent()+0.5), 0), len(l.items))
}

func (l *List) overButton(at fyne.Position) bool {
	index := l.indexAt(at)
	end := pick(l.horizontal, float32(index+1)*l.extent()-l.offset, l.Size().Width)
	return index != nowhere && l.items[index].Button != IconNone && at.X >= end-Px(buttonWidth)
}

func notify(callback func(int), index int) {
	if callback != nil {
		callback(index)
	}
}

// MouseDown implements desktop.Mouseable.
func (l *List) MouseDown(event *desktop.MouseEvent) {
	index := l.indexAt(event.Position)
	again := index == l.pressed && time.Since(l.pressedWhen) < fyne.CurrentApp().Driver().DoubleTapDelay()
	l.pressed, l.pressedAt, l.pressedWhen = index, event.Position, time.Now()
	switch {
	case index == nowhere || l.items[index].Disabled:
		l.pressed = nowhere
	case event.Button == desktop.MouseButtonSecondary && l.OnMenu != nil:
		l.pressed = nowhere
		l.OnMenu(index, event.AbsolutePosition)
	case event.Button == desktop.MouseButtonPrimary && again && l.OnDoublePressed != nil && !l.overButton(event.Position):
		l.pressed = nowhere
		l.OnDoublePressed(index)
	}
}

// MouseUp implements desktop.Mouseable.
func (l *List) MouseUp(event *desktop.MouseEvent) {
	switch index := l.indexAt(event.Position); {
	case index == nowhere || index != l.pressed || l.dragging:
	case event.Button == desktop.MouseButtonTertiary:
		notify(l.OnMiddlePressed, index)
	case event.Button != desktop.MouseButtonPrimary:
	case l.overButton(event.Position):
		notify(l.OnButton, index)
	default:
		notify(l.OnPressed, index)
	}
}

// Dragged implements fyne.Draggable.
func (l *List) Dragged(event *fyne.DragEvent) {
	moved := l.along(event.Position.Subtract(l.pressedAt))
	if l.OnDropped == nil || l.pressed == nowhere || (!l.dragging && max(moved, -moved) < Px(dragSlack)) {
		return
	}
	l.dragging, l.pointer, l.revealing = true, event.Position, nowhere
	at := l.along(event.Position)
	l.offset += float32(int(min(at, 0)+max(at-l.along(l.Size()), 0)) / 2)
	l.Refresh()
}

// DragEnd implements fyne.Draggable.
func (l *List) DragEnd() {
	if l.dragging && l.pressed < len(l.items) {
		l.OnDropped(l.pressed, l.gapAt(l.pointer))
	}
	l.dragging, l.pressed = false, nowhere
	l.Refresh()
}

// Scrolled implements fyne.Scrollable.
func (l *List) Scrolled(event *fyne.ScrollEvent) {
	l.revealing = nowhere
	l.offset -= float32(int(2 * (event.Scrolled.DY + pick(l.horizontal, event.Scrolled.DX, 0))))
	l.Refresh()
}

// MouseIn implements desktop.Hoverable. A list that opens under a resting pointer selects nothing.
func (l *List) MouseIn(event *desktop.MouseEvent) {
	l.hovering, l.pointer = true, event.Position
	l.Refresh()
}

// MouseMoved implements desktop.Hoverable.
func (l *List) MouseMoved(event *desktop.MouseEvent) {
	l.MouseIn(event)
	if index := l.indexAt(event.Position); index != nowhere && !l.items[index].Disabled {
		notify(l.OnHover, index)
	}
}

// MouseOut implements desktop.Hoverable.
func (l *List) MouseOut() {
	l.hovering = false
	l.Refresh()
}
