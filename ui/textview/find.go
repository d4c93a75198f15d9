package textview

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"fyne.io/fyne/v2"

	"berth/term"
	"berth/ui/kit"
)

const findWidth = 340

// findBar looks for text in a rich view, ignoring case. The current match is the selection.
type findBar struct {
	view   *Rich
	card   *kit.Card
	corner kit.Corner
	row    *kit.Drawing
	field  *Editor
	status *kit.Label
	// spare is what a narrow bar goes without, to leave room for typing.
	spare []*bool
	// query is in lower case.
	query string
	keyed bool
}

// lower keeps every character's length, so that offsets into it are offsets into text.
func lower(text string) string {
	folded := []byte(text)
	for at, r := range text {
		if small := unicode.ToLower(r); small != r && utf8.RuneLen(small) == utf8.RuneLen(r) {
			utf8.EncodeRune(folded[at:], small)
		}
	}
	return string(folded)
}

func occurrences(text, query string) (offsets []int) {
	if query == "" {
		return nil
	}
	text = lower(text)
	for at := 0; ; at += len(query) {
		next := strings.Index(text[at:], query)
		if next < 0 {
			return offsets
		}
		at += next
		offsets = append(offsets, at)
	}
}

// Finding reports whether the find bar has the keyboard.
func (r *Rich) Finding() bool { return r.find != nil && r.find.keyed }

// LeaveFind takes the keyboard from the find bar, which stays open.
func (r *Rich) LeaveFind() { r.focusFind(false) }

func (r *Rich) focusFind(keyed bool) {
	if r.find != nil {
		r.find.keyed = keyed
		r.find.field.SetActive(keyed)
	}
}

func (r *Rich) openFind() {
	if r.find == nil {
		r.find = newFindBar(r)
		r.Objects = append(r.Objects, r.find.card)
	}
	const longestSeed = 200
	if selected := r.Selected(); selected != "" && len(selected) < longestSeed && !strings.Contains(selected, "\n") {
		r.find.field.SetText(selected)
		r.find.read()
	}
	r.focusFind(true)
	r.find.field.SelectAll()
	r.Refresh()
}

func (f *findBar) read() {
	if f.query = lower(f.field.Text()); f.view.OnFind != nil {
		f.view.OnFind(f.query)
	}
}

// FindAgain selects the nearest match, if the find bar is open.
func (r *Rich) FindAgain() {
	if r.find != nil {
		r.find.step(r.follows, true)
	}
}

func (r *Rich) closeFind() {
	r.Objects, r.find = r.Objects[:len(r.Objects)-1], nil
	r.Refresh()
}

func newFindBar(r *Rich) *findBar {
	f := &findBar{view: r, field: NewEditor(EditorOptions{Placeholder: "Find", OneLine: true}), status: kit.NewLabel("", kit.Face{Tone: kit.Muted, Small: true})}
	f.field.Margin.Width = 2
	f.field.OnEdit = func(Edit) {
		f.read()
		r.FindAgain()
	}
	f.field.OnPressed = func() {
		notify(r.OnPressed)
		r.focusFind(true)
	}
	icon, status := kit.Inset(4, 0, kit.NewIcon(kit.IconSearch, kit.Muted)), kit.Inset(4, 0, f.status)
	steps := kit.Line(2, nil,
		kit.NewIconButton(kit.IconUp, func() { f.step(true, false) }).Named("Previous match"),
		kit.NewIconButton(kit.IconDown, func() { f.step(false, false) }).Named("Next match"))
	f.row = kit.Line(2, f.field, icon, f.field, status, steps, kit.NewIconButton(kit.IconClose, r.closeFind).Named("Close"))
	f.spare = []*bool{&icon.Hidden, &steps.Hidden, &status.Hidden}
	f.card = kit.NewCard(kit.Inset(5, 2, f.row))
	return f
}

// FindKey is the part of Key that works the find bar.
func (r *Rich) FindKey(key term.Key) (taken bool) {
	switch f := r.find; {
	case f == nil:
		return false
	case key.Code == term.KeyEscape:
		r.closeFind()
	case !f.keyed:
		return false
	case kit.IsEnter(key):
		f.step(r.follows != (key.Mods == term.Shift), false)
	case key.Code == term.KeyUp || key.Code == term.KeyDown:
		f.step(key.Code == term.KeyUp, false)
	default:
		// No key may reach the text underneath.
		return f.field.Key(key) || key.Code == term.KeyTab
	}
	return true
}

func (f *findBar) covers(at image.Point) bool {
	corner := f.card.Position()
	return at.In(image.Rectangle{Min: f.view.pixel(corner), Max: f.view.pixel(corner.Add(f.card.Size()))})
}

func (f *findBar) matchesIn(part int) (matches []position) {
	for i, b := range f.view.blocks(part) {
		for _, offset := range occurrences(b.Text, f.query) {
			matches = append(matches, position{part, i, offset})
		}
	}
	return matches
}

func (f *findBar) countIn(part int) int {
	e := f.view.entries[part]
	if e.counted != f.query {
		e.counted, e.matches = f.query, len(f.matchesIn(part))
	}
	return e.matches
}

// step selects the next match, going round at the ends. With orStay, that may be where the selection starts.
func (f *findBar) step(backward, orStay bool) {
	r := f.view
	defer r.Refresh()
	if len(r.entries) == 0 {
		return
	}
	here, end := r.selection()
	direction, edge := 1, 0
	if backward {
		direction, edge = -1, r.tall
	}
	if here == end {
		here, orStay = r.positionAt(edge, spot{r.top.part, r.top.y + edge}), true
	}
	for passed := range len(r.entries) + 1 {
		part := (here.part + direction*passed + len(r.entries)) % len(r.entries)
		if f.countIn(part) == 0 {
			continue
		}
		matches := f.matchesIn(part)
		if backward {
			slices.Reverse(matches)
		}
		for _, match := range matches {
			if passed > 0 || direction*match.compare(here) > 0 || orStay && match == here {
				r.anchor, r.head = match, position{part, match.block, match.offset + len(f.query)}
				r.reveal(match, r.tall/3)
				return
			}
		}
	}
	r.head = r.anchor
}

// place also brings the count up to date, since the text may have changed.
func (f *findBar) place(room fyne.Size) {
	from, to := f.view.selection()
	var count, current int
	for part := range f.view.entries {
		if part == from.part && from != to {
			if index := slices.Index(f.matchesIn(part), from); index >= 0 {
				current = count + index + 1
			}
		}
		count += f.countIn(part)
	}
	text, tone := fmt.Sprintf("%d of %d", current, count), kit.Muted
	switch {
	case f.query == "":
		text = ""
	case count == 0:
		text, tone = "No matches", kit.Danger
	case current == 0:
		text = fmt.Sprintf("%d found", count)
	}
	if text != f.status.Text {
		f.status.Text, f.status.Face.Tone = text, tone
		f.row.Refresh()
		f.status.Refresh()
	}
	var match kit.Area
	if current > 0 {
		match = f.view.areaOf(from, to.offset)
	}
	margin := fyne.NewSize(kit.Px(14), kit.Px(6))
	size := fyne.NewSize(min(kit.Px(findWidth), room.Width-2*margin.Width), f.card.MinSize().Height)
	kit.Shed(f.row, size.Width-kit.Px(80), f.spare...)
	f.corner.Float(f.card, size, room, margin, match)
}

// areaOf returns where a position's row shows the text from there up to an offset, if it is in sight.
func (r *Rich) areaOf(from position, to int) kit.Area {
	for _, s := range r.inSight() {
		if s.at.part == from.part && s.at.block == from.block {
			row := s.rowOf(from.offset)
			left, right := s.xOf(row, from.offset), s.xOf(row, min(to, row.to))
			corner := s.origin().Add(image.Pt(left, row.y))
			units := func(pixels int) float32 { return float32(pixels) / r.scale }
			return kit.Area{Position: fyne.NewPos(units(corner.X), units(corner.Y)), Size: fyne.NewSize(units(right-left), units(s.rowHeight))}
		}
	}
	return kit.Area{}
}
