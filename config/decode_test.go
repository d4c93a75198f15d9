package config

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"berth/config/keys"
	"berth/term"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readText(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return string(data)
}

func writeText(t *testing.T, path, text string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(t, os.WriteFile(path, []byte(text), 0o600))
}

func openText(t *testing.T, text string) *File {
	t.Helper()
	path := filepath.Join(t.TempDir(), fileName)
	writeText(t, path, text)
	return Open(path)
}

func load(t *testing.T, text string) Settings {
	t.Helper()
	_, loaded := decode(fileName, []byte(text))
	if loaded.Err != nil || len(loaded.Warnings) > 0 {
		t.Fatalf("%v, warnings %q, in:\n%s", loaded.Err, loaded.Warnings, text)
	}
	return loaded.Settings
}

func throwawayHome(t *testing.T) string {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	return home
}

func TestMissingFileGivesDefaults(t *testing.T) {
	loaded := Open(filepath.Join(t.TempDir(), "absent", fileName)).Current()
	if !reflect.DeepEqual(loaded, Loaded{Settings: Defaults()}) || loaded.Settings.Terminal.FontSize != 11 {
		t.Errorf("got %+v, %v", loaded.Settings.Terminal, loaded.Err)
	}
}

func TestSample(t *testing.T) {
	got := load(t, readText(t, "testdata/config.toml"))
	want := Settings{
		Appearance: Appearance{ThemeDark, 110},
		Terminal: Terminal{
			FontFamily: "Fira Code", FontSize: 13.5, CursorShape: CursorBar, CursorBlink: true, ScrollbackLines: 50000,
			DarkScheme: "Mine", LightScheme: "Berth Light", Editor: []string{"code", "-g", "{file}:{line}"},
		},
		Shell:      Shell{Program: "/usr/bin/fish", Args: []string{"--login"}},
		Workspaces: Defaults().Workspaces, Notifications: Notifications{Enabled: true},
		Mail: Mail{Security: MailStartTLS}, Assistant: Assistant{Agent: "claude", Announce: true}, Hosting: Hosting{HostBerth},
	}
	if action, _ := got.Keys.Lookup(keys.Chord{Code: term.KeyF1 + 8}); action != keys.SplitRight || got.Keys.Label(keys.Quit) != "" {
		t.Errorf("F9 runs %q and quit is %q", action, got.Keys.Label(keys.Quit))
	}
	got.Keys, got.ownSchemes = keys.Map{}, nil
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := readText(t, "testdata/config.toml")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	check(t, err)
	for name, text := range map[string]string{
		"BOM":            "\ufeff" + clean,
		"UTF-16":         utf16,
		"CRLF":           strings.ReplaceAll(clean, "\n", "\r\n"),
		"no-break space": strings.ReplaceAll(clean, "Fira Code", "Fira\u00a0Code"),
		"trailing comma": strings.ReplaceAll(clean, `"]`, `",]`),
		"numbers":        strings.NewReplacer("110", "110.0", "50000", "50_000").Replace(clean),
		"letter case": strings.NewReplacer("[terminal]", "[Terminal]", "font_size", "fontSize", "split_right", "Split-Right",
			`"dark"`, `"Dark"`, `"Mine"`, `"mine"`, "Driftwood", "driftwood", "ctrl", "CTRL", "ff0000", "F00").Replace(clean),
	} {
		if !reflect.DeepEqual(load(t, text), load(t, clean)) {
			t.Errorf("%s gives other settings", name)
		}
	}
}

func TestHomeIsExpanded(t *testing.T) {
	home := throwawayHome(t)
	got := load(t, `shell = { program = '~\bin\sh', args = ["~", "~other"] }`).Shell
	if got.Program != filepath.Join(home, "bin", "sh") || !slices.Equal(got.Args, []string{home, "~other"}) {
		t.Errorf("got %+v", got)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"\n[terminal]\nfont_size = \"12\"":              `config.toml, line 3: terminal.font_size: expected a number from 8 to 32, found "12"`,
		"terminal.font_size = 33":                       "from 8 to 32, found 33",
		"terminal.font_size = nan":                      "from 8 to 32, found nan",
		"[terminal.font_size]":                          "line 1: terminal.font_size: expected a number from 8 to 32, found a table",
		"terminal.font_size.x = 9":                      "found a table",
		"appearance = {\nzoom = 99.5 }":                 "line 2: appearance.zoom: expected a whole number",
		"appearance.theme = 'blue'":                     `expected "system", "dark" or "light"`,
		"shell.nix = 'true'":                            "expected true or false",
		"shell.args = ['a', 1]":                         "expected a list",
		"terminal.editor = 'vim'":                       "expected a list",
		"terminal.editor = ['']":                        "expected a list",
		"shell = 'fish'":                                "expected a table, [shell]",
		"[[keys]]":                                      "expected a table, [keys]",
		"[shell]\nnix = true\nNix = true":               "line 3: shell.Nix: already set on line 2",
		"[shell]\nnix = true\nnix = true":               "line 3: nix = true: ",
		"[shell]\nprogram = fish":                       "line 2: program = fish: expected a value",
		"[shell]\n\n[shell]":                            "line 3",
		`shell.program = "C:\Users\sh.exe"`:             "single quotes",
		`shell.program = "C:\Program Files\sh.exe"`:     "single quotes",
		`shell.program = "C:\tools\nu.exe"`:             "single quotes",
		"\u00a0[shell]":                                 "no-break space",
		"# a\r[shell]\r":                                "CR alone",
		"# caf\xe9":                                     "save the file as UTF-8",
		"terminal.dark_scheme = 'Drift'":                `the nearest is "Driftwood"`,
		"keys.copy = 'c'":                               "keys.copy: C is needed for typing",
		"keys.copy = ['hyper+c']":                       "not a modifier",
		"keys.copy = false":                             "or [] for none",
		"schemes.a.red = 'crimson'":                     "schemes.a.red: expected a colour",
		"schemes.a = 1":                                 "expected a table",
		"schemes.a.base = 'b'\nschemes.b.base = 'a'":    "line 1: schemes.a.base: there is no scheme",
		"a = " + strings.Repeat("[", 1e6):               "nested more than",
		"[" + strings.Repeat("a.", 1e3) + "a]":          "nested more than",
		"a = [" + strings.Repeat("1,", 3e4) + "]":       "more than 20000 values",
		strings.Repeat("#", maxFileSize) + "\nzoom = 1": "larger than 8 MiB",
	} {
		loaded := openText(t, text).Current()
		if loaded.Err == nil || !strings.Contains(loaded.Err.Error(), want) {
			t.Errorf("%.60q: error %v, want %q", text, loaded.Err, want)
		}
		if !reflect.DeepEqual(loaded.Settings, Defaults()) {
			t.Errorf("%.60q: settings are not the defaults", text)
		}
	}
}

func TestWarnings(t *testing.T) {
	palette := Defaults().Keys.Chords(keys.Palette)[0]
	_, loaded := decode("f", []byte(`zoom = 90
[terminal]
font_sise = 12
[keys]
new_tab = "f9"
close_tab = "f9"
quit = "`+palette.String()+`"
split_rigth = "f8"
[schemes.a]
forground = "#fff"
`))
	want := []string{
		"f, line 1: zoom: unknown key, ignored; the nearest is appearance.zoom",
		"f, line 3: terminal.font_sise: unknown key, ignored; the nearest is terminal.font_size",
		"f, line 6: keys.close_tab: takes F9 from new_tab on line 5; change one of the two",
		"f, line 7: keys.quit: takes " + palette.Label() + " from palette; give palette other keys, or [] for none",
		"f, line 8: keys.split_rigth: unknown key, ignored; the nearest is keys.split_right",
		"f, line 10: schemes.a.forground: unknown key, ignored; the nearest is foreground",
	}
	if loaded.Err != nil || !slices.Equal(loaded.Warnings, want) {
		t.Errorf("error %v, warnings:\n%s", loaded.Err, strings.Join(loaded.Warnings, "\n"))
	}
}
