package ui

import (
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"berth/config/keys"
	"berth/protocol"
	"berth/term"
	"berth/ui/kit"
	"berth/ui/panes"
)

// key routes every key of the window: to what is open over it, to a search bar, to a shortcut,
// and otherwise untouched to the program. What it does not take goes to Fyne's focused widget.
func (w *window) key(key term.Key) (taken bool) {
	w.tips.Dismiss()
	if key.Action == term.KeyRelease && w.typedKeys[key.Code] {
		delete(w.typedKeys, key.Code)
		if pane := w.focused(); pane != nil && pane.Frame().KeyReleases {
			w.link.Type(key)
		}
		return true
	}
	if open, taken := kit.OverlayKey(w.Canvas(), key); open || key.Action == term.KeyRelease {
		return taken
	}
	pane := w.focused()
	switch {
	case w.cutOff():
		w.shortcut(key)
		return true
	case pane != nil && pane.Content() != nil:
		return w.contentKey(pane.Content(), key)
	case pane == nil && w.boards.up():
		return w.shortcut(key) || w.typeAhead(key) || w.boards.key(key)
	case pane == nil && w.changes != nil:
		return w.changesKey(key)
	}
	searching := pane != nil && pane.Searching()
	if searching && pane.SearchKey(key) {
		return true
	}
	name, _ := w.settings.Keys.Lookup(chordOf(key))
	if a := w.actions[name]; w.offered(name) && (!searching || !a.editsText) && (searching || a.yields == nil || !a.yields(key)) {
		return w.shortcut(key)
	}
	switch {
	case searching:
		return false
	case pane == nil && kit.IsEnter(key) && key.Action == term.KeyPress && !w.awaitsPane():
		w.empty.Enter()
	case pane != nil && pane.Info().ExitCode != nil && pane.Info().Agent != nil && !pane.Info().Agent.Dormant && kit.IsEnter(key) && key.Action == term.KeyPress:
		w.ResumeAgent(pane.Info())
	case w.attached:
		w.typedKeys[key.Code] = true
		w.link.Type(key)
	}
	return true
}

func chordOf(key term.Key) keys.Chord { return keys.Chord{Code: key.Code, Mods: key.Mods} }

// shortcut runs the action that a key has anywhere, if it makes sense now.
func (w *window) shortcut(key term.Key) (taken bool) {
	name, _ := w.settings.Keys.Lookup(chordOf(key))
	run := w.doing(name)
	switch a := w.actions[name]; {
	case run == nil || (key.Action != term.KeyPress && !a.repeats):
	case a.local:
		run()
	default:
		w.link.Promptly(run)
	}
	return run != nil
}

// typingNews is how often the host hears that the person is typing in a pane's content.
const typingNews = 300 * time.Millisecond

func (w *window) contentKey(content panes.Content, key term.Key) (taken bool) {
	for _, scope := range []keys.Scope{keys.InPage, keys.InText} {
		if name, bound := w.settings.Keys.LookupIn(scope, chordOf(key)); bound && w.offered(name) {
			if key.Action == term.KeyPress {
				w.Do(name)
			}
			return true
		}
	}
	if time.Since(w.toldTyping) > typingNews && w.attached {
		w.toldTyping = time.Now()
		protocol.Typing.Post(w.Client(), protocol.None{})
	}
	if isEditingChord(key) {
		return content.Key(key) || (w.Canvas().Focused() == nil && w.shortcut(key))
	}
	return w.shortcut(key) || w.typeAhead(key) || content.Key(key)
}

// isEditingChord is true of the keys that select or redo in text, but are shortcuts over a terminal.
func isEditingChord(key term.Key) bool {
	moves := slices.Contains([]term.KeyCode{term.KeyLeft, term.KeyRight, term.KeyUp, term.KeyDown, term.KeyHome, term.KeyEnd}, key.Code)
	return (moves || key.Code == 'z') && (key.Mods == term.Ctrl|term.Shift || key.Mods == term.Super|term.Shift)
}

// changesKey keeps every key from the terminal that the Changes view hides.
func (w *window) changesKey(key term.Key) (taken bool) {
	name, _ := w.settings.Keys.Lookup(chordOf(key))
	switch {
	case name == keys.Copy:
		w.changes.Copy()
	case name == keys.ClosePane:
		w.closeChanges()
	case name == keys.Paste && w.changes.Typing():
		w.Canvas().Focused().(fyne.Shortcutable).TypedShortcut(&fyne.ShortcutPaste{Clipboard: w.app.Clipboard()})
	case w.offered(name):
		w.Do(name)
	default:
		return w.changes.Key(key)
	}
	return true
}

// awaitsPane reports whether a window that shows no pane may be about to.
func (w *window) awaitsPane() bool {
	return w.empty.Title() == "" || (w.attached && !w.linkDown() && w.link.Router.Behind())
}
