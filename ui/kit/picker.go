package kit

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"github.com/sahilm/fuzzy"

	"berth/term"
	"berth/ui/native"
)

// Option is an item that does something when picked.
type Option struct {
	Item
	Run func()
	// Completion, in a picker, is what Tab puts in the field.
	Completion string
}

// chooser is a list of options with one of them current, in a modal.
type chooser struct {
	modal   *Modal
	list    *List
	options []Option
	current int
}

func newChooser() *chooser {
	c := &chooser{list: NewList(), current: nowhere}
	c.list.OnPressed = c.choose
	c.list.OnHover = c.mark
	return c
}

func (c *chooser) mark(index int) {
	c.current = index
	items := make([]Item, len(c.options))
	for i, option := range c.options {
		items[i] = option.Item
		items[i].Selected = i == index
	}
	c.list.SetItems(items)
}

func (c *chooser) choose(index int) {
	if index != nowhere && !c.options[index].Disabled {
		c.modal.Close()
		c.options[index].Run()
	}
}

func (c *chooser) step(by int) {
	count := len(c.options)
	index := pick(c.current == nowhere && by < 0, 0, c.current)
	for range count {
		if index = (index + by + count) % count; !c.options[index].Disabled {
			c.mark(index)
			c.list.Reveal(index)
			return
		}
	}
}

func (c *chooser) key(key term.Key) bool {
	switch {
	case key.Code == term.KeyDown || (key.Mods == term.Ctrl && key.Code == 'n'):
		c.step(1)
	case key.Code == term.KeyUp || (key.Mods == term.Ctrl && key.Code == 'p'):
		c.step(-1)
	case IsEnter(key):
		c.choose(c.current)
	default:
		return false
	}
	return true
}

// sized gives the list the height of its options, up to most of them.
func (c *chooser) sized(most int) fyne.CanvasObject {
	return Inset(4, 4, Draw(
		func() fyne.Size { return fyne.NewSize(0, float32(min(len(c.options), most))*Px(ItemHeight)) },
		func(room fyne.Size) { place(c.list, 0, 0, room.Width, room.Height) }, c.list))
}

// ShowMenu opens a menu at a point.
func ShowMenu(canvas fyne.Canvas, at fyne.Position, options ...Option) {
	c := newChooser()
	c.options = options
	c.mark(slices.IndexFunc(options, func(o Option) bool { return o.Selected }))
	width := Px(170)
	for _, option := range options {
		width = max(width, option.naturalWidth()+Px(8))
	}
	c.modal = showPopup(canvas, at, width, c.sized(len(options)))
	c.modal.OnKey = c.key
}

// ShowPicker opens a field over the options that source gives for its text. Calling refresh asks again.
func ShowPicker(canvas fyne.Canvas, placeholder, text string, source func(query string) []Option) (refresh func()) {
	const mostShown = 11
	c, field := newChooser(), NewField(placeholder)
	list := c.sized(mostShown)
	input := field.Frameless()
	head := Inset(12, 5, Line(8, input, NewIcon(IconSearch, Muted), input))
	rule := Rule()
	content := Draw(func() fyne.Size { return head.MinSize().AddWidthHeight(0, 1+list.MinSize().Height) }, func(room fyne.Size) {
		top := head.MinSize().Height
		place(head, 0, 0, room.Width, top)
		place(rule, 0, top, room.Width, 1)
		place(list, 0, top+1, room.Width, room.Height-top-1)
	}, head, rule, list)
	c.modal = showNearTop(canvas, Clear, 560, content) // Dimming would cost half a frame without a GPU.
	c.modal.OnKey = func(key term.Key) bool {
		if key.Code != term.KeyTab {
			return c.key(key)
		}
		if c.current != nowhere && c.options[c.current].Completion != "" {
			field.Replace(c.options[c.current].Completion)
		}
		return true
	}
	update := func(query string) {
		if c.options = source(query); len(c.options) == 0 {
			c.options = []Option{{Item: Item{Title: "Nothing matches", Disabled: true}}}
		}
		c.mark(nowhere)
		c.step(1)
		c.modal.Refresh()
		native.Settle(canvas)
	}
	canvas.Focus(field)
	field.Replace(text)
	field.OnChanged = update
	update(text)
	return func() {
		current := c.current
		if update(field.Text); current != nowhere && current < len(c.options) && !c.options[current].Disabled {
			c.mark(current)
		}
	}
}

// Fuzzy returns a picker's source that ranks fixed options by title and detail.
func Fuzzy(options []Option) func(string) []Option {
	texts := make([]string, len(options))
	for i, option := range options {
		texts[i] = strings.TrimSpace(option.Title + " " + option.Detail)
	}
	return func(query string) []Option {
		if query = strings.TrimSpace(query); query == "" {
			return options
		}
		matches := slices.DeleteFunc(fuzzy.Find(query, texts), func(match fuzzy.Match) bool { return options[match.Index].Heading })
		// What was typed whole beats letters that only appear in order.
		closeness := func(match fuzzy.Match) int {
			at := strings.Index(strings.ToLower(match.Str), strings.ToLower(query))
			return pick(strings.EqualFold(options[match.Index].Title, query), 3, pick(at == 0, 2, pick(at > 0, 1, 0)))
		}
		slices.SortStableFunc(matches, func(a, b fuzzy.Match) int { return closeness(b) - closeness(a) })
		found := make([]Option, len(matches))
		for i, match := range matches {
			found[i] = options[match.Index]
			found[i].RuleAbove = false
		}
		return found
	}
}
