package settings

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"berth/config"
	"berth/config/keys"
	"berth/term"
	"berth/ui/kit"
)

// keyList is the keyboard page: every action with its shortcuts.
type keyList struct {
	window *Window
	filter *kit.Field
	list   *kit.List
	// actions has one entry for each row; a section's heading has none.
	actions []keys.Action
	current keys.Action
}

func (w *Window) keyboardPage() page {
	k := &keyList{window: w, filter: kit.NewField("Search commands and shortcuts"), list: kit.NewList()}
	k.filter.OnChanged = func(string) {
		k.current = ""
		k.step(1)
	}
	k.list.OnPressed = func(index int) { k.record(k.actions[index]) }
	k.list.OnButton = func(index int) { w.saved(w.owner.File.ResetKeys(k.actions[index])) }
	search := k.filter.Framed(0)
	content := kit.Draw(nil, func(room fyne.Size) {
		margin, top := kit.Px(pageMargin), search.MinSize().Height
		kit.Place(search, margin, 0, room.Width-2*margin, top)
		top += kit.Px(8)
		kit.Place(k.list, margin-kit.Px(8), top, room.Width-2*margin+kit.Px(16), room.Height-top)
	}, search, k.list)
	return page{icon: kit.IconKeyboard, title: "Keyboard", content: content, show: k.show, key: k.key}
}

func shortcuts(bound keys.Map, action keys.Action) string {
	var labels []string
	for _, chord := range bound.Chords(action) {
		labels = append(labels, chord.Label())
	}
	return strings.Join(labels, "   ")
}

func (k *keyList) show(settings config.Settings) {
	k.actions = nil
	var items []kit.Item
	var section string
	for _, action := range keys.Actions() {
		item := kit.Item{Title: action.Title(), Trailing: shortcuts(settings.Keys, action), Selected: action == k.current}
		if !strings.Contains(strings.ToLower(item.Title+"\n"+item.Trailing), strings.ToLower(strings.TrimSpace(k.filter.Text))) {
			continue
		}
		if !settings.Keys.IsDefault(action) {
			item.Detail, item.Button = "changed", kit.IconUndo
		}
		if action.Section() != section {
			section = action.Section()
			k.actions, items = append(k.actions, ""), append(items, kit.Item{Title: section, Heading: true, Disabled: true})
		}
		k.actions, items = append(k.actions, action), append(items, item)
	}
	k.list.SetItems(items)
}

func (k *keyList) step(by int) {
	k.window.Update()
	at := -1
	if k.current != "" {
		at = slices.Index(k.actions, k.current)
	}
	for at += by; at >= 0 && at < len(k.actions); at += by {
		if k.actions[at] != "" {
			k.current = k.actions[at]
			k.window.Update()
			k.list.Reveal(at)
			return
		}
	}
}

func (k *keyList) key(key term.Key) bool {
	switch {
	case key.Code == term.KeyDown:
		k.step(1)
	case key.Code == term.KeyUp:
		k.step(-1)
	case kit.IsEnter(key) && k.current != "":
		k.record(k.current)
	default:
		if key.Text != "" && k.window.canvas().Focused() == nil {
			k.window.canvas().Focus(k.filter)
		}
		return false
	}
	return true
}

// record asks for an action's new shortcut, and names a conflict before anything is saved.
func (k *keyList) record(action keys.Action) {
	w, file := k.window, k.window.owner.File
	k.current = action
	w.Update()
	var chord *keys.Chord
	pressed := kit.NewLabel("Press the new shortcut", kit.Face{Tone: kit.Accent, Bold: true})
	remark := kit.NewParagraph("Backspace leaves it without one, and Delete brings back the default.", kit.Face{Tone: kit.Muted})
	dialog := kit.ShowDialog(w.canvas(), action.Title(), kit.Column(6, pressed, remark), kit.Choice{Text: "Save", Emphasis: kit.Primary, Run: func() {
		if chord != nil {
			w.saved(k.bind(action, *chord))
		}
	}})
	dialogKey := dialog.OnKey
	dialog.OnKey = func(key term.Key) bool {
		switch bare := key.Mods == 0; {
		case bare && (key.Code == term.KeyEscape || kit.IsEnter(key)):
			return dialogKey(key)
		case bare && key.Code == term.KeyBackspace:
			dialog.Close()
			w.saved(file.SaveKeys(action, nil))
		case bare && key.Code == term.KeyDelete:
			dialog.Close()
			w.saved(file.ResetKeys(action))
		case key.Code != 0:
			chord = &keys.Chord{Code: key.Code, Mods: key.Mods}
			pressed.Text, remark.Text, remark.Face.Tone = chord.Label(), "Enter saves it.", kit.Muted
			if err := chord.Bindable(); err != nil {
				chord, remark.Text, remark.Face.Tone = nil, err.Error(), kit.Danger
			} else if other, taken := file.Current().Settings.Keys.LookupIn(action.Scope(), *chord); taken && other != action {
				remark.Text, remark.Face.Tone = fmt.Sprintf("It belongs to “%s”. Saving takes it from there.", other.Title()), kit.Warning
			}
			pressed.Refresh()
			remark.Refresh()
			dialog.Refresh()
		}
		return true
	}
}

func (k *keyList) bind(action keys.Action, chord keys.Chord) error {
	file := k.window.owner.File
	bound := file.Current().Settings.Keys
	if other, taken := bound.LookupIn(action.Scope(), chord); taken && other != action {
		rest := slices.DeleteFunc(slices.Clone(bound.Chords(other)), func(c keys.Chord) bool { return c == chord })
		if err := file.SaveKeys(other, rest); err != nil {
			return err
		}
	}
	return file.SaveKeys(action, []keys.Chord{chord})
}
