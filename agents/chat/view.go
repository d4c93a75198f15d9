package chat

import (
	"maps"
	"slices"
)

// latestItems is how many of the last items a view gets without asking.
const latestItems = 100

// Frame is what has changed for a view. An item keeps its index, and a view is told of every
// change to an item that it has been sent. It fetches the others when it needs them.
type Frame struct {
	// Whole starts a view, with the last items only. Whatever the window had is void.
	Whole bool `json:"whole,omitzero"`
	// Count is the number of items.
	Count   int      `json:"count"`
	Changes []Change `json:"changes,omitempty"`
	Status  *Status  `json:"status,omitempty"`
	// Draft replaces what is in the composer. A view is not sent a draft that it set itself.
	Draft *Message `json:"draft,omitempty"`
}

// View is one window's knowledge of a conversation, whose lock guards it.
type View struct {
	of   *Conversation
	wake func()
	sent map[int]sentItem
	// due holds the items for the next frame, besides those added since count.
	due                        map[int]bool
	count                      int
	whole, statusDue, draftDue bool
}

type sentItem struct{ revision, length int }

// Watch begins a view. wake is called, and must not wait, when it may have a frame.
func (c *Conversation) Watch(wake func()) *View {
	c.mu.Lock()
	defer c.mu.Unlock()
	v := &View{of: c, wake: wake, sent: map[int]sentItem{}, due: map[int]bool{}, whole: true, statusDue: true, draftDue: true}
	c.views = append(c.views, v)
	return v
}

// Close ends the view.
func (v *View) Close() {
	v.of.mu.Lock()
	defer v.of.mu.Unlock()
	v.of.views = slices.DeleteFunc(v.of.views, func(other *View) bool { return other == v })
}

func (v *View) touch(index int) {
	if _, has := v.sent[index]; has {
		v.due[index] = true
	}
	v.wake()
}

// Fetch has the next frame bring the items from one index up to another.
func (v *View) Fetch(from, to int) {
	v.of.mu.Lock()
	defer v.of.mu.Unlock()
	for index := max(from, 0); index < min(to, len(v.of.entries)); index++ {
		v.due[index] = true
	}
	v.wake()
}

// Next returns what has changed since it was last called, or nil.
func (v *View) Next() *Frame {
	c := v.of
	c.mu.Lock()
	defer c.mu.Unlock()
	frame := Frame{Whole: v.whole, Count: len(c.entries)}
	for index := max(v.count, frame.Count-latestItems); index < frame.Count; index++ {
		v.due[index] = true
	}
	for _, index := range slices.Sorted(maps.Keys(v.due)) {
		e := c.entries[index]
		if had, has := v.sent[index]; !has || had.revision != e.revision {
			frame.Changes = append(frame.Changes, Change{Index: index, Item: e.item()})
		} else if had.length < len(e.text) {
			frame.Changes = append(frame.Changes, Change{Index: index, Append: string(e.text[had.length:])})
		}
		v.sent[index] = sentItem{e.revision, len(e.text)}
	}
	if v.statusDue {
		frame.Status = new(c.status())
	}
	if v.draftDue {
		frame.Draft = new(c.draft)
	}
	v.due, v.count, v.whole, v.statusDue, v.draftDue = map[int]bool{}, frame.Count, false, false, false
	if frame.Changes == nil && frame.Status == nil && frame.Draft == nil {
		return nil
	}
	return &frame
}

// SetDraft keeps what is in a view's composer, for the other views and for later ones. by may be nil.
func (c *Conversation) SetDraft(draft Message, by *View) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.setDraft(draft, by)
}

func (c *Conversation) setDraft(draft Message, by *View) {
	c.draft = draft
	for _, v := range c.views {
		if v.draftDue = v != by; v.draftDue {
			v.wake()
		}
	}
}

func (c *Conversation) statusChanged() {
	for _, v := range c.views {
		v.statusDue = true
		v.wake()
	}
}
