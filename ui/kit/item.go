package kit

import (
	"cmp"
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
)

// Item is one entry of a List: a sidebar row, a tab, a command, a line of a menu.
type Item struct {
	Icon     Icon
	IconTone Tone
	// Tint, if not zero, colours the icon in place of IconTone, and Picture replaces it.
	Tint    color.NRGBA
	Picture fyne.Resource
	// Stripe, if not zero, runs down the edge to show which group the item is in.
	Stripe color.NRGBA
	Title  string
	// Detail follows the title, as far as there is room.
	Detail string
	// Trailing stands at the far end, such as a shortcut.
	Trailing string
	// Button takes the place of Trailing while the pointer is over the item.
	Button   Icon
	Indent   float32
	Heading  bool
	Selected bool
	// Quiet dims the title until the item is selected or hovered.
	Quiet    bool
	Disabled bool
	// RuleAbove starts a new section.
	RuleAbove bool
}

// itemView draws one item.
type itemView struct {
	surface, rule           Box
	stripe                  *canvas.Rectangle
	icon, button            *iconImage
	title, detail, trailing textLine
	group                   *fyne.Container
	drawn                   itemState
}

// itemState is all that an item's pixels depend on.
type itemState struct {
	Item
	size                   fyne.Size
	hovered, buttonHovered bool
	style                  *berthTheme
}

func newItemView() *itemView {
	v := &itemView{stripe: &canvas.Rectangle{}, surface: NewBox(), rule: NewBox(), icon: newIconImage(), button: newIconImage(), title: newTextLine(), detail: newTextLine(), trailing: newTextLine()}
	v.group = &fyne.Container{Objects: []fyne.CanvasObject{v.rule.Rectangle, v.surface.Rectangle, v.stripe, v.icon.Image, v.title.Text, v.detail.Text, v.trailing.Text, v.button.Image}}
	return v
}

const (
	itemPadding = 8
	itemGap     = 8
	buttonWidth = iconSize + itemPadding + 2
)

func (v *itemView) draw(s itemState) {
	if s == v.drawn {
		return
	}
	if v.drawn.Detail == "" && s.Detail != "" || v.drawn.Trailing == "" && s.Trailing != "" {
		Repaint(v.group) // Fyne ignores the refresh of a text that it has never drawn.
	}
	v.drawn = s
	width, height := s.size.Components()
	v.rule.Fill(pick(s.RuleAbove, Hairline, Clear)).At(0, 0, width, 1)
	v.surface.Paint(pick(s.Selected, Selected, pick(s.hovered, Hover, Clear)), Clear, Px(cornerRadius)).At(Px(1), Px(1), width-2*Px(1), height-2*Px(1))

	if stripe := ink(soften(s.Stripe)); v.stripe.FillColor != stripe {
		v.stripe.FillColor = stripe
		v.stripe.Refresh()
	}
	if s.Indent > 0 {
		place(v.stripe, Px(itemPadding), 0, Px(2), height)
	} else {
		place(v.stripe, Px(itemPadding), height-Px(2), width-2*Px(itemPadding), Px(2))
	}

	left, right := Px(itemPadding+s.Indent), width-Px(itemPadding)
	if s.Picture != nil {
		v.icon.showPicture(s.Picture, left, height)
	} else {
		v.icon.showTinted(s.Icon, cmp.Or(soften(s.Tint), s.IconTone.Color()), left, height)
	}
	left += leadWidth(s.Icon, s.Title)

	aside := Face{Tone: Muted, Small: true}
	trailing, button := s.Trailing, IconNone
	if s.hovered && s.Button != IconNone {
		trailing, button = "", s.Button
		right = width - Px(buttonWidth)
	}
	v.button.show(button, pick(s.buttonHovered, Text, Muted), width-Px(buttonWidth-4), height)
	trailingWidth := min(aside.Measure(trailing).Width, (right-left)/2)
	if v.trailing.show(trailing, aside, right-trailingWidth, 0, trailingWidth, height) > 0 {
		right -= trailingWidth + Px(itemGap)
	}

	face := Face{Tone: pick(s.Disabled || (s.Quiet && !s.Selected && !s.hovered), Muted, Text), Bold: s.Heading}
	// A long title leaves the detail up to two fifths of the room.
	reserved := pick(s.Detail == "", 0, min(aside.Measure(s.Detail).Width+Px(itemGap), (right-left)*0.4))
	left += v.title.show(s.Title, face, left, 0, right-left-reserved, height) + Px(itemGap)
	v.detail.show(s.Detail, aside, left, 0, right-left+1, height)
}

// naturalWidth is the width that shows an item whole.
func (item Item) naturalWidth() float32 {
	width := Px(2*itemPadding+item.Indent) + leadWidth(item.Icon, item.Title) + Face{Bold: item.Heading}.Measure(item.Title).Width
	for _, aside := range []string{item.Detail, item.Trailing} {
		if aside != "" {
			width += Px(3*itemGap) + Face{Small: true}.Measure(aside).Width
		}
	}
	return width
}
