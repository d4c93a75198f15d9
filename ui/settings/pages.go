package settings

import (
	"cmp"
	"fmt"
	"runtime"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"berth/config"
	"berth/ui/glyph"
	"berth/ui/kit"
)

func capitalised[T any](value T) string {
	text := fmt.Sprint(value)
	return strings.ToUpper(text[:1]) + text[1:]
}

func these[T any](values ...T) func() []T { return func() []T { return values } }

func (w *Window) appearancePage() page {
	scheme := func(setting config.Setting[string]) control {
		return choice(w, setting, func(name string) string { return name },
			func() []string { return w.owner.File.Current().Settings.SchemeNames() })
	}
	return form(kit.IconContrast, "Appearance",
		field{"Theme", "", choice(w, config.ThemeSetting,
			capitalised, these(config.ThemeSystem, config.ThemeDark, config.ThemeLight))},
		field{"Dark colours", "", scheme(config.DarkSchemeSetting)},
		field{"Light colours", "", scheme(config.LightSchemeSetting)},
		field{"Interface zoom", "The terminal's text keeps its own size", stepper(w, config.ZoomSetting, config.MinZoom, config.MaxZoom, 10, "%")},
		field{"Terminal font", "", choice(w, config.FontFamilySetting,
			func(family string) string { return cmp.Or(family, "Default") },
			func() []string { return append([]string{""}, glyph.Families()...) })},
		field{"Terminal font size", "", stepper(w, config.FontSizeSetting, config.MinFontSize, config.MaxFontSize, 1, " px")},
		field{"Cursor", "", choice(w, config.CursorShapeSetting,
			capitalised, these(config.CursorBlock, config.CursorUnderline, config.CursorBar))},
		field{"Blinking cursor", "", toggle(w, config.CursorBlinkSetting)},
	)
}

func (w *Window) terminalPage() page {
	file := w.owner.File
	fields := []field{
		{"Shell", "For new panes", plainText(w, "Automatic", config.ShellProgramSetting)},
		{"Nix devshells", "In repositories that you have trusted", toggle(w, config.NixSetting)},
		{"Scrollback", "Lines kept for each pane", text(w, "", func(s config.Settings) string { return strconv.Itoa(s.Terminal.ScrollbackLines) },
			func(typed string) error {
				lines, err := strconv.Atoi(strings.NewReplacer(",", "", " ", "", "_", "").Replace(typed))
				if err != nil {
					return fmt.Errorf("the scrollback is a number of lines, not %q", typed)
				}
				return config.ScrollbackSetting.Save(file, lines)
			})},
		{"Editor", "Opens file links; may use {file} {line} {column}", words(w, "Automatic", config.EditorSetting)},
		{"Browser", "Chrome, Edge, Chromium or Brave, for web panes", plainText(w, "Automatic", config.BrowserSetting)},
		{"Copy on select", "", toggle(w, config.CopyOnSelectSetting)},
	}
	if runtime.GOOS == "darwin" {
		fields = append(fields, field{"Option as Alt", "Instead of typing accented characters",
			toggle(w, config.OptionAsAltSetting)})
	}
	return form(kit.IconPrompt, "Terminal", fields...)
}

// splitWords takes quotes as a shell does, but a backslash as part of a Windows path.
func splitWords(command string) ([]string, error) {
	return shellquote.Split(strings.ReplaceAll(command, `\`, `\\`))
}

func joinWords(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; word == "" || strings.ContainsAny(word, " \t'") {
			quoted[i] = `"` + word + `"`
		}
	}
	return strings.Join(quoted, " ")
}
