// Package keyboard turns a window's raw key and character events into whole
// term.Keys. Fyne's own events drop repeats, modifiers and the layout, so it
// listens to GLFW ahead of Fyne. All of it is for the UI thread.
package keyboard

import (
	"runtime"
	"sync"
	"time"

	"fyne.io/fyne/v2"
	"github.com/go-gl/glfw/v3.3/glfw"

	"berth/term"
	"berth/ui/native"
)

// Options are the person's keyboard settings.
type Options struct {
	// OptionAsAlt makes Option on macOS a modifier, instead of a way to type symbols.
	OptionAsAlt bool
}

// Keyboard is the keyboard of one window.
type Keyboard struct {
	translator translator
}

var (
	pollOnInput sync.Once
	// typed is set from a key press until its effect has been painted.
	typed bool
)

// Attach offers handle every key of a shown window, whatever has the focus.
// Fyne gets the keys that handle does not take. On X11 keys arrive at once,
// and what handle changes is painted as soon as it returns.
func Attach(w fyne.Window, handle func(term.Key) (taken bool)) *Keyboard {
	k := &Keyboard{}
	window := native.Window(w)
	if window == nil {
		return k
	}
	t := &k.translator
	var fyneKey glfw.KeyCallback
	var fyneChar glfw.CharCallback
	var fyneFocus glfw.FocusCallback
	*t = translator{
		system: system(runtime.GOOS),
		handle: func(key term.Key) bool {
			typed = typed || key.Action != term.KeyRelease
			return handle(key)
		},
		symbol:   native.KeySymbol,
		after:    func(wait time.Duration, run func()) { time.AfterFunc(wait, func() { native.Do(run) }) },
		passKey:  func(e event) { fyneKey(window, e.key, e.scancode, e.action, e.mods) },
		passChar: func(char rune) { fyneChar(window, char) },
	}

	// Num Lock decides whether the keypad types or moves.
	window.SetInputMode(glfw.LockKeyMods, glfw.True)
	fyneKey = window.SetKeyCallback(func(_ *glfw.Window, key glfw.Key, scancode int, action glfw.Action, mods glfw.ModifierKey) {
		e := event{key: key, scancode: scancode, action: action, mods: mods, at: time.Now()}
		if isTypingKey(key) && key != glfw.KeySpace {
			e.label = glfw.GetKeyName(key, scancode)
		}
		t.key(e)
		setHeld(e.modsAfter())
		if t.undecided() {
			fyne.Do(t.settle)
		}
	})
	fyneChar = window.SetCharCallback(func(_ *glfw.Window, char rune) { t.char(char) })
	fyneFocus = window.SetFocusCallback(func(window *glfw.Window, focused bool) {
		t.endComposition()
		fyneFocus(window, focused)
	})
	pollOnInput.Do(func() {
		native.PollOnInput(func() {
			if typed {
				typed = false
				native.Present()
			}
		})
	})
	return k
}

// SetOptions applies from the next key on.
func (k *Keyboard) SetOptions(options Options) { k.translator.options = options }
