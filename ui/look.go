package ui

import (
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"berth/config"
	"berth/protocol"
	"berth/term"
	"berth/ui/glyph"
	"berth/ui/keyboard"
	"berth/ui/kit"
	"berth/ui/native"
	"berth/ui/settings"
	"berth/ui/termview"
)

const panePadding = 6

func isDark(s config.Settings) bool {
	if s.Appearance.Theme == config.ThemeSystem {
		return fyne.CurrentApp().Settings().ThemeVariant() == theme.VariantDark
	}
	return s.Appearance.Theme == config.ThemeDark
}

// appearanceOf estimates the cell's size, which is known only once a pane has been laid out.
func appearanceOf(s config.Settings) term.Appearance {
	dark, size := isDark(s), s.Terminal.FontSize
	return term.Appearance{Palette: s.Scheme(dark).Palette, Dark: dark, CellWidth: int(size*0.6 + 0.5), CellHeight: int(size*1.25 + 0.5)}
}

func (w *window) look() termview.Look {
	scheme, t := w.settings.Scheme(isDark(w.settings)), w.settings.Terminal
	return termview.Look{
		Font:      glyph.Spec{Family: t.FontFamily, Size: t.FontSize},
		Palette:   scheme.Palette,
		Selection: scheme.Selection, Match: scheme.Match, CurrentMatch: scheme.CurrentMatch,
		CursorShape: t.CursorShape.Shape(), CursorBlink: t.CursorBlink,
		Padding: panePadding,
	}
}

// followSettings applies the file and the system's light or dark mode as they change.
func (w *window) followSettings() {
	reload := func() { w.useSettings(w.file.Current()) }
	w.reportSettings(w.file.Current())
	w.app.Settings().AddListener(func(fyne.Settings) { reload() })
	if _, err := w.file.Watch(func(config.Loaded) { native.Do(reload) }); err != nil {
		w.notices.Say(fmt.Sprintf("Edits to %s will apply when the window reloads: %v", w.paths.Config, err))
	}
}

func (w *window) useSettings(loaded config.Loaded) {
	w.settings = loaded.Settings
	next := appearanceOf(w.settings)
	next.CellWidth, next.CellHeight = w.appearance.CellWidth, w.appearance.CellHeight
	w.tellAppearance(next)
	w.useStyle()
	for _, area := range w.areas() {
		area.SetLook(w.look())
	}
	w.keyboard.SetOptions(keyboard.Options{OptionAsAlt: w.settings.Terminal.OptionAsAlt})
	w.reportSettings(loaded)
	if w.settingsWindow != nil {
		w.settingsWindow.Update()
	}
}

func (w *window) useStyle() {
	kit.UseStyle(w.appearance.Palette, w.settings.Appearance.Zoom, termview.Scale(w.Canvas()))
}

func (w *window) reportSettings(loaded config.Loaded) {
	w.notices.Keep("settings", settings.Problems(loaded, w.openConfigFile))
}

func (w *window) tellAppearance(appearance term.Appearance) {
	if appearance != w.appearance {
		w.appearance = appearance
		if w.attached {
			protocol.SetAppearance.Post(w.Client(), appearance)
		}
	}
}

// Fitted implements panes.Window.
func (w *window) Fitted(cellWidth, cellHeight int) {
	next := w.appearance
	if next.CellWidth, next.CellHeight = cellWidth, cellHeight; next != w.appearance {
		go native.Do(w.useStyle) // The screen's scale may have changed, and this may be the middle of a paint.
	}
	w.tellAppearance(next)
}

// save stores a setting and shows it at once, so that a held key steps from the new value.
func save[T any](w *window, setting config.Setting[T], value T) {
	if err := setting.Save(w.file, value); err != nil {
		w.notices.Say(err.Error())
	}
	w.useSettings(w.file.Current())
}
