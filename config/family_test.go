package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"berth/term"
)

func TestAgentsAndProfiles(t *testing.T) {
	home := throwawayHome(t)
	got := load(t, `
[agents.claude]
command = "~/my tools/claude"
[agents.mine]
prompt_args = ["--ask={prompt}"]
interrupt = "Ctrl+C"
messages = false
[profiles]
quick = { agent = "mine", model = "small", args = ["-q"] }
`)
	want := []Agent{
		{Name: "claude", Command: []string{home + "/my tools/claude"}},
		{Name: "mine", PromptArgs: []string{"--ask={prompt}"}, Interrupt: term.Key{Code: 'c', Mods: term.Ctrl}, Messages: new(false)},
	}
	if diff := cmp.Diff(want, got.Agents) + cmp.Diff([]Profile{{"quick", "mine", []string{"-q"}, "small"}}, got.Profiles); diff != "" {
		t.Error(diff)
	}
}

func TestMistakesInNamedTables(t *testing.T) {
	for text, want := range map[string]string{
		"agents = 1":                                       "expected a table",
		"[agents]\nmine = 'x'":                             "line 2: agents.mine: expected a table",
		"[agents.mine]\nprompt_args = ['-p']":              "must hold {prompt}",
		"[agents.a]\ntitle = 'x'\n[agents.A]\ntitle = 'y'": "already set on line 2",
		"[repositories.'/a']\nstrategy = 'branch'":         `expected "worktree" or "trunk"`,
		"[profiles.p]\nmodle = 'x'":                        "the nearest is model",
	} {
		loaded := openText(t, text).Current()
		got := strings.Join(loaded.Warnings, "\n")
		if loaded.Err != nil {
			got = loaded.Err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s\ngave %q, want %q", text, got, want)
		}
	}
}

func TestRepositoryOverridesWorkspaces(t *testing.T) {
	home := throwawayHome(t)
	check(t, os.Mkdir(filepath.Join(home, "disk"), 0o700))
	check(t, os.Symlink("disk", filepath.Join(home, "src")))
	settings := load(t, `
[repositories."~/src/cloned-later"]
strategy = "trunk"
[workspaces]
setup_command = "make"
personal_id = ""
[repositories."~/my-app/"]
copy_files = []
setup_command = ""
[repositories."~/my_app"]
strategy = "trunk"
`)
	check(t, os.Mkdir(filepath.Join(home, "disk", "cloned-later"), 0o700))
	usual := CopyFilesSetting.Default()
	for dir, want := range map[string]Repository{
		"disk/cloned-later": {StrategyTrunk, usual, "make"},
		"my-app":            {StrategyWorktree, nil, ""},
		"my_app":            {StrategyTrunk, usual, "make"},
		"other":             {StrategyWorktree, usual, "make"},
	} {
		if diff := cmp.Diff(want, settings.Repository(filepath.Join(home, dir))); diff != "" {
			t.Errorf("%s: %s", dir, diff)
		}
	}
	if id := settings.Workspaces.PersonalID; id == "" || id != Defaults().Workspaces.PersonalID {
		t.Errorf("personal id %q", id)
	}
}

func TestSaveStrategy(t *testing.T) {
	for before, want := range map[string]string{
		"": "[repositories.\"/a-b\"]\nstrategy = \"trunk\"\n",
		"[repositories.'/a-b/']\nstrategy = 'worktree' # why\n": "[repositories.'/a-b/']\nstrategy = \"trunk\" # why\n",
		"[repositories.'/a_b']\ncopy_files = []\n":              "[repositories.'/a_b']\ncopy_files = []\n\n[repositories.\"/a-b\"]\nstrategy = \"trunk\"\n",
		"[repositories]\n'/a-b'.copy_files = []\n":              "[repositories]\n'/a-b'.copy_files = []\n\"/a-b\".strategy = \"trunk\"\n",
		"[repositories]\n'/a-b' = { copy_files = [] }\n":        "[repositories]\n'/a-b' = { copy_files = [], strategy = \"trunk\" }\n",
	} {
		file := openText(t, before)
		check(t, file.SaveStrategy("/a-b", StrategyTrunk))
		if got := readText(t, file.Path()); got != want || file.Current().Settings.Repository("/a-b").Strategy != StrategyTrunk {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}
