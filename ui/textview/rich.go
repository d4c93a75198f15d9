package textview

import (
	"math"
	"slices"
	"sort"

	"fyne.io/fyne/v2"

	"berth/ui/kit"
	"berth/ui/termview"
)

// entry is a part and what has been worked out about it.
type entry struct {
	part   Part
	blocks []*Block
	laid   []*laid
	// height is a guess until the part has been laid out.
	height int
	// matches is how often counted occurs in it.
	counted string
	matches int
}

// spot is a height in the text: some pixels below the top of a part.
type spot struct{ part, y int }

// Rich shows wrapped, styled text of any length. Only the parts in sight are laid out.
type Rich struct {
	kit.Drawing
	// OnPressed, OnScrolled and OnLink, if set, hear of a mouse press, of the person's scrolling, and
	// of a click on a link, which is http, https or mailto.
	OnPressed, OnScrolled func()
	OnLink                func(address string)
	// OnFind, if set, gets each text that is about to be searched for, in lower case.
	OnFind func(query string)
	// Widest, if not 0, makes the text a centred column, and Margin is the least room around it. Both are before zoom.
	Widest float32
	Margin fyne.Size

	self    fyne.Widget
	entries []*entry
	// tops holds the y of the first few entries, as far as it is known.
	tops []int
	measures
	// left is where the text starts, and tall the view's height.
	left, tall int

	top spot
	// follows keeps the end in sight for as long as following.
	follows, following bool
	anchor, head       position
	// caret and placeholder are for an editor, as is sideways, which scrolls unwrapped text.
	caret       bool
	placeholder string
	sideways    int

	page    page
	clipped *fyne.Container
	mouse   mouse
	find    *findBar
	// held puts off drawing during a change of several steps.
	held bool
}

// NewRich returns an empty view.
func NewRich() *Rich {
	r := &Rich{}
	r.init(r, nil, nil)
	return r
}

func (r *Rich) init(self fyne.Widget, measure func() fyne.Size, arranged func()) {
	r.self, r.clipped, r.Margin = self, &fyne.Container{}, fyne.NewSize(18, 14)
	clip := kit.Clip(r.clipped)
	r.Init(self, measure, func(room fyne.Size) {
		if r.held {
			return
		}
		kit.Place(clip, 0, 0, room.Width, room.Height)
		r.settle()
		r.paint()
		if r.find != nil {
			r.find.place(room)
		}
		notify(arranged)
	}, clip)
}

// Follow shows the end of the text as it grows, except while the person has scrolled away from it.
func (r *Rich) Follow() {
	r.follows, r.following = true, true
	r.Refresh()
}

// Following reports whether the view is keeping the end in sight.
func (r *Rich) Following() bool { return r.following }

// Batch draws once after several changes.
func (r *Rich) Batch(change func()) {
	held := r.held
	r.held = true
	change()
	r.held = held
	r.Refresh()
}

// Parts returns how many there are.
func (r *Rich) Parts() int { return len(r.entries) }

// Top returns the index of the first part in sight, and how many pixels of it are scrolled away.
func (r *Rich) Top() (part, pixels int) { return r.top.part, r.top.y }

// ScrollTo undoes Top, without calling OnScrolled.
func (r *Rich) ScrollTo(part, pixels int) {
	r.scrollTo(spot{max(0, min(part, len(r.entries)-1)), pixels})
}

// HasMore reports whether there is text below what is in sight.
func (r *Rich) HasMore() bool {
	if len(r.entries) == 0 {
		return false
	}
	bottom := r.moved(r.top, r.tall)
	return bottom.part < len(r.entries)-1 || bottom.y < r.laidOut(bottom.part).height
}

// RevealPart scrolls the start of a part into sight.
func (r *Rich) RevealPart(part int) { r.reveal(position{part: part}, 0) }

// HeightAt returns the height that the text takes at a width, up to most.
func (r *Rich) HeightAt(width, most float32) float32 {
	r.Resize(fyne.NewSize(width, r.Size().Height))
	return r.heightUpTo(most)
}

func (r *Rich) heightUpTo(most float32) float32 {
	r.measure()
	height := 2 * r.px(r.Margin.Height)
	for part := 0; part < len(r.entries) && float32(height) < most*r.scale; part++ {
		if height += r.laidOut(part).height; part == 0 {
			height -= r.entries[0].laid[0].y
		}
	}
	return min(most, float32(math.Ceil(float64(float32(height)/r.scale))))
}

// SetParts replaces the text. Parts that stay the same keep their layout, and their place on the screen.
func (r *Rich) SetParts(parts []Part) { r.Splice(0, len(r.entries), parts) }

// Splice is SetParts for the parts from one index up to another.
func (r *Rich) Splice(from, to int, parts []Part) {
	// An equal part is taken all the same, since the old one may hold on to an old text.
	for ; from < to && len(parts) > 0 && r.entries[from].part == parts[0]; from, parts = from+1, parts[1:] {
		r.entries[from].part = parts[0]
	}
	for ; from < to && len(parts) > 0 && r.entries[to-1].part == parts[len(parts)-1]; to, parts = to-1, parts[:len(parts)-1] {
		r.entries[to-1].part = parts[len(parts)-1]
	}
	if from == to && len(parts) == 0 {
		return
	}
	const bytesPerRow = 40
	fresh := make([]*entry, len(parts))
	for i, part := range parts {
		fresh[i] = &entry{part: part, height: proseRow + part.Len()*proseRow/bytesPerRow}
	}
	wasEmpty := len(r.entries) == 0
	r.entries, r.tops = slices.Replace(r.entries, from, to, fresh...), r.tops[:min(len(r.tops), from)]
	for _, part := range []*int{&r.top.part, &r.anchor.part, &r.head.part, &r.mouse.from.part, &r.mouse.to.part} {
		if *part >= to && !wasEmpty {
			*part += len(parts) - (to - from)
		} else if *part >= from {
			*part = max(0, min(*part, from+len(parts)-1))
		}
	}
	if wasEmpty {
		r.top = textStart
	}
	r.Refresh()
}

// textStart is above any text.
var textStart = spot{0, -1 << 20}

func (r *Rich) blocks(part int) []*Block {
	e := r.entries[part]
	if e.blocks == nil {
		if e.blocks = e.part.Blocks(); len(e.blocks) == 0 {
			e.blocks = []*Block{{blank: true}}
		}
	}
	return e.blocks
}

func (r *Rich) laidOut(part int) *entry {
	e := r.entries[part]
	if e.laid == nil || e.laid[0].measures != r.measures {
		e.laid, e.height = r.layOut(r.blocks(part))
		r.tops = r.tops[:min(len(r.tops), part+1)]
	}
	return e
}

// topOf returns about how far down a part starts. The part after the last gives the whole height.
func (r *Rich) topOf(part int) int {
	if len(r.tops) == 0 {
		r.tops = append(r.tops, 0)
	}
	for i := len(r.tops) - 1; i < part; i++ {
		r.tops = append(r.tops, r.tops[i]+r.entries[i].height)
	}
	return r.tops[part]
}

func (r *Rich) canvas() fyne.Canvas {
	driver := fyne.CurrentApp().Driver()
	if c := driver.CanvasForObject(r.self); c != nil {
		return c
	}
	if windows := driver.AllWindows(); len(windows) > 0 {
		return windows[0].Canvas()
	}
	return nil
}

// measure follows the view's size, zoom and screen, keeping the same text at the top.
func (r *Rich) measure() {
	const sample = 1000
	next := measures{scale: 1, zoom: kit.Px(sample) / sample, unwrapped: r.unwrapped}
	if c := r.canvas(); c != nil {
		next.scale = termview.Scale(c)
	}
	whole := int(r.Size().Width * next.scale)
	if next.width = whole - 2*next.px(r.Margin.Width); r.Widest > 0 {
		next.width = min(next.width, next.px(r.Widest))
	}
	next.width = max(next.width, 1)
	r.left, r.tall = (whole-next.width)/2, int(r.Size().Height*next.scale)
	if next == r.measures {
		return
	}
	if r.width <= 1 || len(r.entries) == 0 || r.following || r.top.part == 0 && r.top.y <= 0 {
		r.measures = next
		return
	}
	first := r.positionAt(0, r.top)
	r.measures = next
	r.top = r.spotOf(first)
}

// moved returns a spot some way up or down, in the part that it then lies in.
func (r *Rich) moved(s spot, by int) spot {
	for s.y += by; s.y < 0 && s.part > 0; {
		s.part--
		s.y += r.laidOut(s.part).height
	}
	for s.part < len(r.entries)-1 && s.y >= r.laidOut(s.part).height {
		s.part, s.y = s.part+1, s.y-r.entries[s.part].height
	}
	return s
}

func (s spot) above(other spot) bool {
	return s.part < other.part || s.part == other.part && s.y < other.y
}

// settle keeps the view within the text, and reports whether it shows the end.
func (r *Rich) settle() (atEnd bool) {
	if r.measure(); len(r.entries) == 0 || r.tall == 0 {
		return true
	}
	last, margin := len(r.entries)-1, r.px(r.Margin.Height)
	if !r.following {
		r.top = r.moved(r.top, 0)
		r.stopAtStart()
	}
	if atEnd = r.following; !atEnd {
		bottom := r.moved(r.top, r.tall-margin)
		atEnd = bottom.part == last && bottom.y >= r.laidOut(last).height
	}
	if atEnd {
		r.top = r.moved(spot{last, r.laidOut(last).height}, margin-r.tall)
		r.stopAtStart()
	}
	return atEnd
}

func (r *Rich) stopAtStart() {
	if r.top.part == 0 {
		r.top.y = max(r.top.y, r.laidOut(0).laid[0].y-r.px(r.Margin.Height))
	}
}

func (r *Rich) scrollTo(top spot) {
	r.top, r.following = top, false
	r.following = r.settle() && r.follows && r.tall > 0
	r.Refresh()
}

// scroll is scrollTo by the person.
func (r *Rich) scroll(top spot) {
	r.scrollTo(top)
	notify(r.OnScrolled)
}

func (r *Rich) scrollBy(pixels int) { r.scroll(spot{r.top.part, r.top.y + pixels}) }

func (r *Rich) textEnd() spot { return spot{max(0, len(r.entries)-1), 1 << 30} }

// extent returns about how far the view is scrolled, and how far it can be.
func (r *Rich) extent() (at, farthest float64) {
	if len(r.entries) == 0 || r.tall == 0 {
		return 0, 0
	}
	start := r.px(r.blocks(0)[0].Above) - r.px(r.Margin.Height)
	farthest = float64(r.topOf(len(r.entries)) + r.px(r.Margin.Height) - r.tall - start)
	return max(0, min(float64(r.topOf(r.top.part)+r.top.y-start), farthest)), farthest
}

// Fraction returns how far the view is scrolled, from 0 to 1.
func (r *Rich) Fraction() float64 {
	at, farthest := r.extent()
	return at / max(farthest, 1)
}

// ScrollToFraction undoes Fraction, without calling OnScrolled.
func (r *Rich) ScrollToFraction(fraction float64) {
	_, farthest := r.extent()
	switch y := int(fraction * farthest); {
	case y <= 0:
		r.scrollTo(textStart)
	case fraction >= 1:
		r.scrollTo(r.textEnd())
	default:
		part := sort.SearchInts(r.tops[:len(r.entries)], y+1) - 1
		into := float64(y-r.tops[part]) / float64(r.entries[part].height)
		r.scrollTo(spot{part, int(into*float64(r.laidOut(part).height)) - r.px(r.Margin.Height)})
	}
}

// reveal scrolls a position into sight if it is not, with some room between it and the edge.
func (r *Rich) reveal(p position, room int) {
	r.settle()
	at, height := r.spotOf(p), r.laidAt(p).rowHeight
	edge := min(r.px(r.Margin.Height), max(0, r.tall-height)/2)
	switch room = max(room, edge); {
	case r.tall == 0 || at.above(r.moved(r.top, edge)):
		r.scroll(spot{at.part, at.y - room})
	case r.moved(r.top, r.tall-height-edge).above(at):
		r.scroll(spot{at.part, at.y + height + room - r.tall})
	default:
		r.Refresh()
	}
}
