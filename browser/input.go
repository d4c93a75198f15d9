package browser

import (
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"

	"berth/term"
)

// deafPatience is how long a page may leave input untaken before it counts as hung.
const deafPatience = 8 * time.Second

var (
	mouseEvents = map[term.MouseAction]input.DispatchMouseEventType{
		term.MousePress: "mousePressed", term.MouseRelease: "mouseReleased", term.MouseMove: "mouseMoved", term.MouseWheel: "mouseWheel", term.MouseLeave: "mouseMoved",
	}
	buttonNames = map[term.MouseButton]input.MouseButton{term.NoButton: "none", term.LeftButton: "left", term.MiddleButton: "middle", term.RightButton: "right"}
	buttonBits  = map[term.MouseButton]int64{term.LeftButton: 1, term.RightButton: 2, term.MiddleButton: 4}
)

// mouseEvent keeps the zero deltas that cdproto would leave out, and a wheel event needs.
type mouseEvent struct {
	input.DispatchMouseEventParams
	DeltaX float64 `json:"deltaX"`
	DeltaY float64 `json:"deltaY"`
}

var dispatchMouseEvent = cdp.Command[mouseEvent, cdp.Empty]{Method: input.CommandDispatchMouseEvent}

func modifiers(mods term.Mods) (bits int64) {
	for i, mod := range []term.Mods{term.Alt, term.Ctrl, term.Super, term.Shift} {
		if mods&mod != 0 {
			bits |= 1 << i
		}
	}
	return bits
}

// Pointer passes on a mouse event.
func (v *View) Pointer(event Pointer) {
	if event.Action == term.MouseMove || event.Action == term.MouseLeave {
		v.page.browser.locked(func() {
			if t := v.page.top(); t != nil && v.page.driver == v {
				t.point(event)
			}
		})
		return
	}
	v.use(func(t *tab) { t.point(event) })
}

func (t *tab) point(event Pointer) {
	merges := event.Action == term.MouseMove || event.Action == term.MouseWheel
	if last := t.queued; merges && last != nil && last.Action == event.Action {
		event.Right, event.Down = event.Right+last.Right, event.Down+last.Down
		*last = event
		return
	}
	waiting := len(t.inputs)
	t.inTurn(func(next func()) {
		if t.queued == &event {
			t.queued = nil
		}
		if t.pointer = event; event.Action == term.MouseLeave {
			event.X, event.Y = -1, -1
		}
		params := input.DispatchMouseEventParams{
			Type: mouseEvents[event.Action], X: event.X * t.zoom(), Y: event.Y * t.zoom(), Modifiers: modifiers(event.Mods),
			Button: buttonNames[event.Button], Buttons: buttonBits[event.Button], ClickCount: int64(event.Clicks),
		}
		if event.Action == term.MouseRelease {
			params.Buttons = 0
		}
		dispatch(t, dispatchMouseEvent, mouseEvent{params, event.Right, event.Down}, func() {
			if event.Action == term.MouseRelease {
				t.process.expectCopy()
			}
			next()
		})
	})
	if waiting > 0 && len(t.inputs) > waiting { // It was neither sent nor dropped.
		t.queued = &event
	}
}

// Key passes on a key press, and its release with it.
func (v *View) Key(key term.Key) {
	v.use(func(t *tab) { t.inTurn(func(next func()) { t.press(key, editingCommands(key), next) }) })
}

func (t *tab) press(key term.Key, commands []string, next func()) {
	event, isKey := keyEvent(key)
	if !isKey {
		dispatch(t, input.InsertText, input.InsertTextParams{Text: key.Text}, next)
		return
	}
	event.Commands = commands
	dispatch(t, input.DispatchKeyEvent, event, func() {
		if key.Mods&^term.Shift != 0 || event.Key == " " || event.Key == "Enter" || event.Key == "Delete" {
			t.process.collectCopy()
			t.process.expectCopy()
		}
		event.Type, event.Text, event.Commands, event.AutoRepeat = "keyUp", "", nil, nil
		dispatch(t, input.DispatchKeyEvent, event, next)
	})
}

func (t *tab) edit(action Action, next func()) {
	letter := map[Action]term.KeyCode{Copy: 'c', Cut: 'x', SelectAll: 'a', paste: 'v'}[action]
	t.press(term.Key{Code: letter, Mods: primary}, []string{string(action)}, next)
}

// Drop lets go of files over the page.
func (v *View) Drop(drop Drop) {
	v.use(func(t *tab) {
		const copying = 1
		data := &input.DragData{Items: []*input.DragDataItem{}, Files: drop.Files, DragOperationsMask: copying}
		for _, step := range []input.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
			t.inTurn(func(next func()) {
				dispatch(t, input.DispatchDragEvent, input.DispatchDragEventParams{Type: step, X: drop.X, Y: drop.Y, Data: data}, next)
			})
		}
	})
}

func dispatch[Params any](t *tab, command cdp.Command[Params, cdp.Empty], params Params, next func()) {
	try(t.session, command, params, func(cdp.Empty, error) { next() })
}

// inTurn sends input once the page has taken what came before, since the browser would let a key
// overtake a click. That also shows when a page has stopped taking any.
func (t *tab) inTurn(give func(next func())) {
	if t.queued = nil; len(t.questions) > 0 || t.problem.Kind != "" {
		return
	}
	if t.inputs = append(t.inputs, give); len(t.inputs) == 1 {
		t.giveInput()
	}
}

func (t *tab) giveInput() {
	if t.deafness == nil {
		t.deafness = time.AfterFunc(deafPatience, func() { t.page.browser.locked(t.stoppedListening) })
	}
	t.deafness.Reset(deafPatience)
	t.inputs[0](func() {
		if t.problem.Kind == Stopped {
			t.problem = Problem{}
			t.page.publishLocked()
		}
		if t.inputs = t.inputs[1:]; len(t.inputs) > 0 {
			t.giveInput()
		} else {
			t.deafness.Stop()
		}
	})
}

func (t *tab) stoppedListening() {
	switch {
	case t.closed || len(t.inputs) == 0:
	case len(t.questions) > 0 || t.loading || !t.screen.shown:
		t.deafness.Reset(deafPatience)
	default:
		t.problem = Problem{Stopped, "The page is not responding", "Wait for it, or reload it."}
		t.page.publishLocked()
	}
}
