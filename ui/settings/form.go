package settings

import (
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"berth/config"
	"berth/ui/kit"
	"berth/ui/native"
)

const (
	pageMargin   = 22
	controlWidth = 210
)

// control is the widget for one setting, and how it shows that setting's value.
type control struct {
	object fyne.CanvasObject
	show   func(config.Settings)
}

type field struct {
	title, hint string
	control
}

func form(icon kit.Icon, title string, fields ...field) page {
	var rows []fyne.CanvasObject
	for _, f := range fields {
		if f.title == "" {
			rows = append(rows, kit.Rule(), f.object)
			continue
		}
		words := kit.Column(0, kit.NewLabel(f.title, kit.Face{}))
		if f.hint != "" {
			words.Objects = append(words.Objects, kit.NewParagraph(f.hint, kit.Face{Tone: kit.Muted, Small: true}))
		}
		rows = append(rows, kit.Rule(), kit.Line(16, words, words, f.object))
	}
	column := kit.Column(10, rows...)
	scroll := container.NewVScroll(kit.Inset(pageMargin, 0, column))
	relayout := func() {
		column.Refresh()
		scroll.Refresh()
	}
	return page{icon: icon, title: title, content: scroll, relayout: relayout, show: func(s config.Settings) {
		for _, f := range fields {
			f.show(s)
		}
	}}
}

func fixedWidth(width float32, object fyne.CanvasObject) fyne.CanvasObject {
	return kit.Draw(
		func() fyne.Size { return fyne.NewSize(kit.Px(width), object.MinSize().Height) },
		func(room fyne.Size) { object.Resize(room) }, object)
}

func toggle(w *Window, setting config.Setting[bool]) control {
	s := kit.NewSwitch(func(on bool) { w.saved(setting.Save(w.owner.File, on)) })
	return control{s, func(now config.Settings) {
		s.On = setting.Get(now)
		s.Refresh()
	}}
}

// choice offers values in a menu, or in a picker when there are too many for one. They are
// listed off the UI thread.
func choice[T comparable](w *Window, setting config.Setting[T], label func(T) string, values func() []T) control {
	const mostInMenu = 12
	button := kit.NewButton("", kit.Outlined, nil)
	button.Opens = true
	offer := func(all []T) {
		current := setting.Get(w.owner.File.Current().Settings)
		options := make([]kit.Option, len(all))
		for i, v := range all {
			options[i] = kit.Option{Item: kit.Item{Title: label(v), Selected: v == current}, Run: func() { w.saved(setting.Save(w.owner.File, v)) }}
		}
		if len(options) > mostInMenu {
			kit.ShowPicker(w.canvas(), "Search", "", kit.Fuzzy(options))
		} else {
			kit.ShowMenu(w.canvas(), kit.Below(button), options...)
		}
	}
	button.OnPressed = func() {
		go func() {
			all := values()
			native.Do(func() { offer(all) })
		}()
	}
	return control{fixedWidth(controlWidth, button), func(now config.Settings) {
		button.Text = label(setting.Get(now))
		button.Refresh()
	}}
}

func stepper[T int | float32](w *Window, setting config.Setting[T], least, most, step T, unit string) control {
	by := func(icon kit.Icon, amount T) *kit.Button {
		button := kit.NewIconButton(icon, func() {
			w.saved(setting.Save(w.owner.File, min(max(setting.Get(w.owner.File.Current().Settings)+amount, least), most)))
		})
		button.Emphasis = kit.Outlined
		return button
	}
	label := kit.NewLabel("", kit.Face{})
	middle := kit.Draw(func() fyne.Size { return fyne.NewSize(kit.Px(56), kit.Px(18)) }, func(room fyne.Size) {
		width := label.MinSize().Width
		kit.Place(label, float32(int(room.Width-width)/2), 0, width, room.Height)
		label.Refresh()
	}, label)
	return control{kit.Line(0, nil, by(kit.IconMinus, -step), middle, by(kit.IconPlus, step)), func(now config.Settings) {
		label.Text = fmt.Sprint(setting.Get(now)) + unit
		middle.Refresh()
	}}
}

// text saves on Enter and when the keyboard moves on.
func text(w *Window, placeholder string, value func(config.Settings) string, save func(string) error) control {
	f := kit.NewField(placeholder)
	commit := func() {
		if f.Text != value(w.owner.File.Current().Settings) {
			w.saved(save(f.Text))
		}
	}
	f.OnSubmitted, f.OnFocusLost = func(string) { commit() }, commit
	return control{f.Framed(controlWidth), func(now config.Settings) {
		if w.canvas().Focused() != f {
			f.SetText(value(now))
		}
	}}
}
