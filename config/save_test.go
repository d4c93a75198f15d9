package config

import (
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"berth/config/keys"
	"berth/term"
)

func symlink(t *testing.T, destination, link string) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("symbolic links need a privilege")
	}
	check(t, os.Symlink(destination, link))
}

func TestSaveCreatesTheFile(t *testing.T) {
	f := Open(filepath.Join(t.TempDir(), "new", fileName))
	check(t, FontSizeSetting.Save(f, 12.1))
	if got := readText(t, f.Path()); got != "[terminal]\nfont_size = 12.1\n" || FontSizeSetting.Get(f.Current().Settings) != 12.1 {
		t.Errorf("file %q, size %v", got, f.Current().Settings.Terminal.FontSize)
	}
}

func TestCreate(t *testing.T) {
	f := Open(filepath.Join(t.TempDir(), "new", fileName))
	check(t, f.Create())
	uncommented := regexp.MustCompile(`(?m)^# (\w+ = )`).ReplaceAllString(readText(t, f.Path()), "$1")
	got := load(t, uncommented)
	if got.Keys.IsDefault(keys.EqualizePanes) {
		t.Error("the example binding has no effect")
	}
	if got.Keys = Defaults().Keys; !reflect.DeepEqual(got, Defaults()) {
		t.Errorf("the listed values are not the defaults:\n%s", uncommented)
	}

	f = openText(t, "broken [")
	check(t, f.Create())
	if got := readText(t, f.Path()); got != "broken [" {
		t.Errorf("an existing file became %q", got)
	}
}

func TestRefusedSavesLeaveTheFileAlone(t *testing.T) {
	const text = "# mine\n"
	f := openText(t, text)
	for want, err := range map[string]error{
		"terminal.font_size: expected a number from 8 to 32, found 99": FontSizeSetting.Save(f, 99),
		"found nan":          FontSizeSetting.Save(f, float32(math.NaN())),
		`found "sepia"`:      ThemeSetting.Save(f, "sepia"),
		"there is no scheme": DarkSchemeSetting.Save(f, "absent"),
		"needed for typing":  f.SaveKeys(keys.Copy, []keys.Chord{{Code: 'c'}}),
		"there is no action": f.SaveKeys("absent", nil),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %q", err, want)
		}
	}
	check(t, os.Chmod(f.Path(), 0o400))
	if err := NixSetting.Save(f, false); err == nil || !strings.Contains(err.Error(), "read-only") {
		t.Errorf("saving a read-only file: %v", err)
	}
	if got := readText(t, f.Path()); got != text {
		t.Errorf("file became %q", got)
	}
}

func TestSaveRefusesABadFile(t *testing.T) {
	f := openText(t, "appearance.zoom = 90")
	const bad = "appearance.zoom = 900"
	writeText(t, f.Path(), bad)
	if err := ZoomSetting.Save(f, 120); err == nil || !strings.Contains(err.Error(), "line 1") {
		t.Errorf("error %v", err)
	}
	if loaded := f.Current(); readText(t, f.Path()) != bad || loaded.Err == nil || loaded.Settings.Appearance.Zoom != 90 {
		t.Errorf("file %q, error %v, zoom %d", readText(t, f.Path()), loaded.Err, loaded.Settings.Appearance.Zoom)
	}
}

func TestSaveGoesThroughLinksAndKeepsMode(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "dotfiles", "berth.toml"), filepath.Join(dir, fileName)
	symlink(t, filepath.Join("dotfiles", "berth.toml"), link)
	f := Open(link)
	check(t, NixSetting.Save(f, true))
	check(t, os.Chmod(target, 0o640))
	check(t, NixSetting.Save(f, false))
	info, err := os.Stat(target)
	check(t, err)
	if got := readText(t, target); got != "[shell]\nnix = false\n" || info.Mode().Perm() != 0o640 {
		t.Errorf("target holds %q with mode %v", got, info.Mode())
	}
}

func TestSaveAndResetKeys(t *testing.T) {
	const text = "[keys] # mine\nquit = []\n"
	f := openText(t, text)
	chords := []keys.Chord{{Code: '\\', Mods: term.Ctrl}, {Code: '+', Mods: term.Alt}}
	for count := range len(chords) + 1 {
		check(t, f.SaveKeys(keys.SplitRight, chords[:count]))
		if got := f.Current().Settings.Keys.Chords(keys.SplitRight); !slices.Equal(got, chords[:count]) {
			t.Errorf("got %v, want %v", got, chords[:count])
		}
	}
	check(t, f.ResetKeys(keys.SplitRight))
	if got := readText(t, f.Path()); got != text || !f.Current().Settings.Keys.IsDefault(keys.SplitRight) {
		t.Errorf("after a reset the file is %q", got)
	}
}

// Each File has its own handle on the lock, as separate processes do.
func TestSimultaneousSavesLoseNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), fileName)
	actions := keys.Actions()[:12]
	var saving sync.WaitGroup
	for _, action := range actions {
		saving.Go(func() {
			if err := Open(path).SaveKeys(action, nil); err != nil {
				t.Error(err)
			}
		})
	}
	saving.Wait()
	if slices.ContainsFunc(actions, Open(path).Current().Settings.Keys.IsDefault) {
		t.Errorf("a save is missing from:\n%s", readText(t, path))
	}
}

// drawFile writes some settings among comments and unknown keys, each table in one of TOML's three forms.
func drawFile(t *rapid.T) string {
	var top, sections []string
	for _, table := range []string{"appearance", "terminal", "shell"} {
		pairs := []string{`unknown = "# [not] a = comment"`}
		for _, setting := range declarations {
			if about := setting.about(); about.table == table {
				key := rapid.SampledFrom([]string{about.key, strings.ToUpper(about.key), `"` + about.key + `"`}).Draw(t, "key")
				pairs = append(pairs, key+" = "+about.defaultText)
			}
		}
		pairs = rapid.Permutation(pairs).Draw(t, "order")[:rapid.IntRange(0, len(pairs)).Draw(t, "count")]
		switch rapid.SampledFrom([]string{"header", "dotted", "inline"}).Draw(t, "form") {
		case "header":
			sections = append(append(sections, "["+table+"]"), pairs...)
		case "dotted":
			for _, pair := range pairs {
				top = append(top, table+"."+pair)
			}
		case "inline":
			top = append(top, table+" = {"+strings.Join(pairs, ", ")+"}")
		}
	}
	lines := slices.Concat([]string{"# top"}, top, sections)
	for i := range lines {
		lines[i] = rapid.SampledFrom([]string{"", "\t"}).Draw(t, "indent") + lines[i] + fmt.Sprintf(" # note %d", i)
	}
	return rapid.SampledFrom([]string{"", "\ufeff"}).Draw(t, "mark") +
		strings.Join(lines, rapid.SampledFrom([]string{"\n", "\r\n", "\n\n"}).Draw(t, "newline"))
}

// change saves a drawn value and makes the same change to want.
type change func(t *rapid.T, f *File, want *Settings) error

func changeOf[T any](setting Setting[T], values *rapid.Generator[T]) change {
	return func(t *rapid.T, f *File, want *Settings) error {
		value := values.Draw(t, setting.Key())
		*setting.field(want) = value
		return setting.Save(f, value)
	}
}

func TestSavingChangesNothingElse(t *testing.T) {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == seed.DefValue {
		check(t, seed.Value.Set("1"))
	}
	word := rapid.StringMatching(`[a-zé"'\\#=,\]]{1,8}`)
	words := rapid.SliceOfN(word, 1, 3)
	schemes := rapid.SampledFrom(Defaults().SchemeNames())
	changes := []change{
		changeOf(ThemeSetting, rapid.SampledFrom([]Theme{ThemeSystem, ThemeDark, ThemeLight})),
		changeOf(ZoomSetting, rapid.IntRange(MinZoom, MaxZoom)),
		changeOf(FontFamilySetting, word),
		changeOf(FontSizeSetting, rapid.Float32Range(MinFontSize, MaxFontSize)),
		changeOf(CursorShapeSetting, rapid.SampledFrom([]CursorShape{CursorBlock, CursorUnderline, CursorBar})),
		changeOf(CursorBlinkSetting, rapid.Bool()),
		changeOf(ScrollbackSetting, rapid.IntRange(0, MaxScrollbackLines)),
		changeOf(DarkSchemeSetting, schemes),
		changeOf(LightSchemeSetting, schemes),
		changeOf(OptionAsAltSetting, rapid.Bool()),
		changeOf(CopyOnSelectSetting, rapid.Bool()),
		changeOf(EditorSetting, words),
		changeOf(ShellProgramSetting, word),
		changeOf(ShellArgsSetting, words),
		changeOf(NixSetting, rapid.Bool()),
		changeOf(PersonalIDSetting, word),
		changeOf(WorktreeDirSetting, word),
		changeOf(CopyFilesSetting, words),
		changeOf(SetupCommandSetting, word),
		changeOf(NotificationsSetting, rapid.Bool()),
		changeOf(AgentHostSetting, rapid.SampledFrom([]AgentHost{HostBerth, HostTmux, HostHerdr})),
		changeOf(BrowserSetting, word),
		changeOf(MailHostSetting, word),
		changeOf(MailPortSetting, rapid.IntRange(0, 65535)),
		changeOf(MailSecuritySetting, rapid.SampledFrom([]MailSecurity{MailStartTLS, MailTLS})),
		changeOf(MailUserSetting, word),
		changeOf(MailFromSetting, word),
		changeOf(AssistantAgentSetting, rapid.SampledFrom([]string{"claude", "codex"})),
		changeOf(AssistantModelSetting, word),
		changeOf(AnnounceSetting, rapid.Bool()),
		changeOf(SpeakSetting, rapid.Bool()),
		changeOf(ReadTerminalsSetting, rapid.Bool()),
		changeOf(OpenTerminalsSetting, rapid.Bool()),
		changeOf(CodingAgentsSetting, rapid.Bool()),
	}
	if len(changes) != len(declarations) {
		t.Fatal("a setting is missing from this test")
	}
	path := filepath.Join(t.TempDir(), fileName)
	rapid.Check(t, func(r *rapid.T) {
		before := drawFile(r)
		writeText(t, path, before)
		f := Open(path)
		want := f.Current()
		if err := rapid.SampledFrom(changes).Draw(r, "change")(r, f, &want.Settings); err != nil {
			r.Fatal(err)
		}
		after, got := readText(t, path), f.Current()
		if !reflect.DeepEqual(got.Settings, want.Settings) || len(got.Warnings) != len(want.Warnings) {
			r.Fatalf("other settings changed:\n%s\nbecame\n%s", before, after)
		}
		removed := differingPart(before, after)
		if removed != "" && !slices.ContainsFunc(declarations, func(d declaration) bool {
			return strings.Contains(d.about().defaultText, removed)
		}) {
			r.Fatalf("%q is not part of a value:\n%s\nbecame\n%s", removed, before, after)
		}
	})
}

// differingPart returns what is left of a without the start and end that it shares with b.
func differingPart(a, b string) string {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return a
}
