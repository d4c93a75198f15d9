package textview

import (
	"image"
	"runtime"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"berth/config/keys"
	"berth/term"
	"berth/ui/kit"
)

// onMac chooses the keys of macOS over those of Linux and Windows.
var onMac = runtime.GOOS == "darwin"

// command is the modifier of Copy and its like.
func command() term.Mods {
	if onMac {
		return term.Super
	}
	return term.Ctrl
}

// IsCommand reports whether a key is a letter with Ctrl, or on macOS with Cmd.
func IsCommand(key term.Key, letter term.KeyCode) bool {
	return key.Code == letter && key.Mods == command()
}

// opens reports whether an address is of a kind that is safe to hand to the system.
func opens(address string) bool {
	scheme, _, found := strings.Cut(address, ":")
	return found && (strings.EqualFold(scheme, "http") || strings.EqualFold(scheme, "https") || strings.EqualFold(scheme, "mailto"))
}

// button copies the box that a block is in.
type button struct {
	in   position
	area image.Rectangle
}

// mouse is what the pointer is doing in a rich view.
type mouse struct {
	at      image.Point
	buttons []button
	// link and press are what a click would open or run.
	link   string
	press  func()
	copied bool

	overBar, onThumb bool
	grip             float32

	selecting, dragged bool
	by                 unit
	// from and to are what the press selected, which a drag always includes.
	from, to    position
	pressedAt   image.Point
	pressedWhen time.Time
	// rest is the part of a pixel that the wheel has yet to move.
	rest float32
}

// Key scrolls, copies and selects all, and works the find bar while that has the keyboard.
func (r *Rich) Key(key term.Key) (taken bool) {
	if r.FindKey(key) {
		return true
	}
	page := max(r.tall-2*r.px(proseRow), r.px(proseRow))
	switch {
	case IsCommand(key, 'c'):
		setClipboard(r.Selected())
	case IsCommand(key, 'a'):
		r.SelectAll()
	case key.Code == term.KeyHome, key.Code == term.KeyUp && key.Mods == term.Super:
		r.scroll(textStart)
	case key.Code == term.KeyEnd, key.Code == term.KeyDown && key.Mods == term.Super:
		r.scroll(r.textEnd())
	case key.Mods&^term.Shift != 0:
		return false
	case key.Code == term.KeyUp:
		r.scrollBy(-2 * r.px(proseRow))
	case key.Code == term.KeyDown:
		r.scrollBy(2 * r.px(proseRow))
	case key.Code == term.KeyPageUp:
		r.scrollBy(-page)
	case key.Code == term.KeyPageDown:
		r.scrollBy(page)
	default:
		return false
	}
	return true
}

// Action returns what one of the window's actions does here, or nil.
func (r *Rich) Action(action keys.Action) func() {
	if r.Finding() && (action == keys.Paste || action == keys.SelectAll) {
		return r.find.field.Action(action)
	}
	switch action {
	case keys.Copy:
		return func() { setClipboard(r.Selected()) }
	case keys.SelectAll:
		return r.SelectAll
	case keys.SearchText:
		return r.openFind
	case keys.ScrollTop:
		return func() { r.scroll(textStart) }
	case keys.ScrollBottom:
		return func() { r.scroll(r.textEnd()) }
	case keys.ScrollPageUp:
		return func() { r.scrollBy(-r.tall * 9 / 10) }
	case keys.ScrollPageDown:
		return func() { r.scrollBy(r.tall * 9 / 10) }
	}
	return nil
}

func (r *Rich) pixel(at fyne.Position) image.Point {
	return image.Pt(int(at.X*r.scale), int(at.Y*r.scale))
}

func (r *Rich) positionUnder(at image.Point) position {
	x, s := at.X-r.left+r.sideways, spot{r.top.part, r.top.y + at.Y}
	if r.mouse.dragged {
		return r.positionAt(x, s)
	}
	return r.caretAt(x, s)
}

// hover works out what is under the pointer, and draws again if that shows.
func (r *Rich) hover(at image.Point) {
	m, before := &r.mouse, r.mouse
	m.at, m.link, m.press = at, "", nil
	m.overBar = at.X >= 2*r.left+r.width-r.px(scrollbarReach) && r.thumb().travel > 0
	for _, s := range r.inSight() {
		if at.In(s.area) && !m.overBar {
			into := at.Sub(s.origin())
			row := s.rowAt(into.X, into.Y)
			if _, style := s.offsetAt(row, into.X); style != nil && opens(style.Link) && into.Y < row.y+s.rowHeight {
				m.link = style.Link
			}
			m.press = s.OnPressed
		}
	}
	changed := m.link != before.link || m.overBar != before.overBar
	for _, b := range m.buttons {
		if at.In(b.area) != before.at.In(b.area) {
			changed, m.copied = true, false
		}
		if at.In(b.area) {
			m.press = func() {
				setClipboard(r.panelText(b.in))
				m.copied = true
			}
		}
	}
	if changed {
		r.Refresh()
	}
}

// MouseIn implements desktop.Hoverable.
func (r *Rich) MouseIn(event *desktop.MouseEvent) { r.MouseMoved(event) }

// MouseMoved implements desktop.Hoverable.
func (r *Rich) MouseMoved(event *desktop.MouseEvent) { r.hover(r.pixel(event.Position)) }

// MouseOut implements desktop.Hoverable.
func (r *Rich) MouseOut() { r.hover(image.Pt(-1, -1)) }

// Cursor implements desktop.Cursorable.
func (r *Rich) Cursor() desktop.Cursor {
	switch {
	case r.mouse.link != "" || r.mouse.press != nil:
		return desktop.PointerCursor
	case r.mouse.overBar || r.find != nil && r.find.covers(r.mouse.at):
		return desktop.DefaultCursor
	}
	return desktop.TextCursor
}

// MouseDown implements desktop.Mouseable.
func (r *Rich) MouseDown(event *desktop.MouseEvent) {
	notify(r.OnPressed)
	m, at := &r.mouse, r.pixel(event.Position)
	r.hover(at)
	m.selecting, m.onThumb, m.dragged = false, false, false
	switch {
	case event.Button != desktop.MouseButtonPrimary || len(r.entries) == 0:
	case m.overBar:
		m.onThumb, m.grip = true, r.thumb().gripAt(event.Position.Y)
		r.Dragged(&fyne.DragEvent{PointEvent: event.PointEvent})
	default:
		r.focusFind(false)
		near := at.In(image.Rectangle{Min: m.pressedAt, Max: m.pressedAt}.Inset(-r.px(4)))
		if m.by = (m.by + 1) % unitCount; !near || m.press != nil || time.Since(m.pressedWhen) > fyne.CurrentApp().Driver().DoubleTapDelay()*3/2 {
			m.by = byCharacter
		}
		m.selecting, m.pressedAt, m.pressedWhen = true, at, time.Now()
		if m.from, m.to = r.anchor, r.anchor; event.Modifier&fyne.KeyModifierShift == 0 {
			m.from, m.to = r.around(r.positionUnder(at), m.by)
		}
		r.selectTo(at)
		r.Refresh()
	}
}

func (r *Rich) selectTo(at image.Point) {
	from, to := r.around(r.positionUnder(at), r.mouse.by)
	if r.anchor, r.head = r.mouse.from, to; from.compare(r.mouse.from) < 0 {
		r.anchor, r.head = r.mouse.to, from
	}
}

// MouseUp implements desktop.Mouseable.
func (r *Rich) MouseUp(*desktop.MouseEvent) {
	switch m := &r.mouse; {
	case !m.selecting || m.by != byCharacter || r.anchor != r.head:
	case m.link != "" && r.OnLink != nil:
		r.OnLink(m.link)
	case m.press != nil:
		// What unfolds stays under the pointer, even at the end of the text.
		r.following = false
		m.press()
		r.scroll(r.top)
	}
	r.DragEnd()
}

// TappedSecondary implements fyne.SecondaryTappable.
func (r *Rich) TappedSecondary(event *fyne.PointEvent) {
	options := []kit.Option{menuOption("Copy", r.anchor != r.head, r.Action(keys.Copy))}
	if link := r.mouse.link; link != "" {
		options = append(options, menuOption("Copy the link's address", true, func() { setClipboard(link) }))
	}
	kit.ShowMenu(r.canvas(), event.AbsolutePosition, append(options, menuOption("Select all", true, r.SelectAll), menuOption("Find", true, r.openFind))...)
}

func menuOption(title string, possible bool, run func()) kit.Option {
	return kit.Option{Item: kit.Item{Title: title, Disabled: !possible}, Run: run}
}

// Dragged implements fyne.Draggable. Past an edge, each move scrolls by how far past it is.
func (r *Rich) Dragged(event *fyne.DragEvent) {
	switch m, at := &r.mouse, r.pixel(event.Position); {
	case m.onThumb:
		r.ScrollToFraction(float64((event.Position.Y - m.grip) / max(r.thumb().travel, 1)))
		notify(r.OnScrolled)
	case m.selecting && len(r.entries) > 0:
		m.dragged = true
		r.selectTo(at)
		if past := min(at.Y, 0) + max(at.Y-r.tall, 0); past != 0 {
			r.scrollBy(past)
		} else {
			r.Refresh()
		}
	}
}

// DragEnd implements fyne.Draggable.
func (r *Rich) DragEnd() {
	r.mouse.selecting, r.mouse.onThumb, r.mouse.dragged = false, false, false
	r.Refresh()
}

// Scrolled implements fyne.Scrollable.
func (r *Rich) Scrolled(event *fyne.ScrollEvent) {
	pixels := r.mouse.rest - wheelGain*event.Scrolled.DY*r.scale
	r.mouse.rest = pixels - float32(int(pixels))
	r.scrollBy(int(pixels))
	r.hover(r.pixel(event.Position))
}
