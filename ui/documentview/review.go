package documentview

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"berth/term"
	"berth/ui/kit"
	"berth/ui/textview"
	"berth/workspace/clave"
)

// ShowReview opens the dialog that sends an email, on the text of a protocol.EmailReview. While
// recipients or attachments are out of sight below, the last choice scrolls to them instead.
func ShowReview(c fyne.Canvas, title, review string, choices ...kit.Choice) *kit.Modal {
	introduction, rest, _ := strings.Cut(review, "\n\n")
	envelope, words, _ := strings.Cut(rest, "\n\n")
	rows := kit.Column(3)
	for line := range strings.SplitSeq(envelope, "\n") {
		name, value, _ := strings.Cut(line, " ")
		label, text := kit.NewLabel(name, kit.Face{Tone: kit.Muted}), kit.NewParagraph(clave.Visible(strings.TrimSpace(value)), kit.Face{})
		rows.Objects = append(rows.Objects, kit.Draw(func() fyne.Size { return text.MinSize().Max(fyne.NewSize(0, kit.Px(18))) }, func(room fyne.Size) {
			kit.Place(label, 0, 0, kit.Px(labelWidth), kit.Px(18))
			kit.Place(text, kit.Px(labelWidth), 0, room.Width-kit.Px(labelWidth), room.Height)
		}, label, text))
	}
	scroll, letter, box := container.NewVScroll(rows), textview.NewRich(), kit.NewBox()
	more := kit.NewLabel("", kit.Face{Tone: kit.Warning, Small: true})
	unseen := func() bool { return scroll.Offset.Y+scroll.Size().Height+1 < rows.MinSize().Height }
	scroll.OnScrolled = func(fyne.Position) {
		if more.Text = ""; unseen() {
			more.Text = "There is more to this list. Scroll to its end before you send."
		}
		more.Refresh()
	}
	letter.Margin = fyne.NewSize(12, 10)
	lines := strings.Split(words, "\n")
	for i, line := range lines {
		lines[i] = kit.Visible(line)
	}
	letter.SetParts(textview.Plain(strings.Join(lines, "\n")))
	room := func() float32 { return max(c.Size().Height-kit.Px(190), kit.Px(120)) }
	listHeight := func() float32 { return min(rows.MinSize().Height, float32(int(room()*0.6))) }
	var middle *kit.Drawing
	middle = kit.Draw(func() fyne.Size {
		kit.HeightAt(rows, middle.Size().Width)
		return fyne.NewSize(0, min(room(), listHeight()+kit.Px(240)))
	}, func(size fyne.Size) {
		kit.HeightAt(rows, size.Width)
		top := listHeight() + kit.Px(20)
		kit.Place(scroll, 0, 0, size.Width, listHeight())
		kit.Place(more, 0, listHeight(), size.Width, kit.Px(20))
		box.Paint(kit.Background, kit.Hairline, kit.Px(6)).At(0, top, size.Width, size.Height-top)
		kit.Place(letter, 1, top+1, size.Width-2, size.Height-top-2)
		scroll.OnScrolled(scroll.Offset)
	}, scroll, more, box.Rectangle, letter)

	turn := func(pages float32) {
		scroll.ScrollToOffset(fyne.NewPos(0, max(0, min(scroll.Offset.Y+pages*(listHeight()-kit.Px(18)), rows.MinSize().Height-listHeight()))))
		scroll.OnScrolled(scroll.Offset)
	}
	choices = slices.Clone(choices)
	choices[len(choices)-1].Ready = func() bool {
		seen := !unseen()
		turn(1)
		return seen
	}
	dialog := kit.ShowWideDialog(c, 640, title, kit.Column(12, kit.NewParagraph(introduction, kit.Face{Tone: kit.Muted}), middle), choices...)
	dialogKey := dialog.OnKey
	dialog.OnKey = func(key term.Key) bool {
		switch {
		case (key.Code == term.KeyDown || key.Code == term.KeyPageDown) && unseen():
			turn(1)
		case (key.Code == term.KeyUp || key.Code == term.KeyPageUp) && letter.Fraction() == 0:
			turn(-1)
		default:
			return dialogKey(key) || letter.Key(key)
		}
		return true
	}
	return dialog
}
