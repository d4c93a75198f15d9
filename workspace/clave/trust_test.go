package clave

import (
	"slices"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"
)

func TestDigestFollowsWhatRunsAndNothingElse(t *testing.T) {
	root := project(t)
	trusted := loadText(t, root, shop(t)).Digest
	same(t, "another checkout", loadText(t, t.TempDir(), shop(t)).Digest, trusted)
	for asksAgain, edits := range map[bool][][2]string{
		false: {
			{`"Shop"`, `"Store"`}, {`"API"`, `"Back"`}, {"teal", "red"}, {"bolt", "fire"}, {"Products", "Work"}, {"UE5H", "UE5I"},
			{"0.75", "0.5"}, {"stacked", "side-by-side"}, {`"api"`, `"./api/"`}, {"nightly", "daily"}, {`"toolbar"`, `"sessions": [{"cwd": "api"}], "toolbar"`},
		},
		true: {
			{`dev"`, `evil"`}, {"dev:mac", "evil"}, {"gc -Wait", "evil"}, {"tail -f", "evil"}, {"make watch", "evil"}, {"make docs", "evil"},
			{"Work in", "Delete"}, {"Read @", "Delete @"}, {`"dangerousMode": true`, `"dangerousMode": false`}, {"claudeMode", "codexMode"},
			{`"work"`, `"home"`}, {"opus", "haiku"}, {"status.html", "evil.html"}, {"localhost:3000", "example.com"},
			{`"auto"`, `"prefill"`}, {`"api"`, `"web"`}, {`"web",`, `"api",`}, {"web/src", "api"}, {`"windows"`, `"linux"`},
			{`"rootSession": true`, `"rootSession": false`}, {`"groupView": true`, `"groupView": false`}, {`Localhost": true`, `Localhost": false`},
		},
	} {
		for _, edit := range edits {
			same(t, "the fixture has "+edit[0], strings.Contains(shop(t), edit[0]), true)
			edited := loadText(t, root, strings.Replace(shop(t), edit[0], edit[1], 1))
			same(t, edit[0]+" to "+edit[1]+" asks again", edited.Digest != trusted, asksAgain)
		}
	}
}

func TestDigestOfPathsOutsideTheRootIsTheSameInEveryWorktree(t *testing.T) {
	digest := func(root, dir string) Digest {
		return loadText(t, root, `{"cwd": "`+dir+`", "terminals": [{"command": "make"}]}`).Digest
	}
	near, far := t.TempDir(), t.TempDir()+"/a/b"
	var seen []Digest
	for _, dir := range []string{"/opt/app", "~/app", "./~/app", "../app", "~", "."} {
		same(t, dir, digest(near, dir), digest(far, dir))
		same(t, dir+" is taken for another", slices.Contains(seen, digest(near, dir)), false)
		seen = append(seen, digest(near, dir))
	}
}

func TestReviewShowsEverythingWholeAndVisible(t *testing.T) {
	root := project(t)
	var got []string
	for _, item := range loadText(t, root, shop(t)).Review() {
		got = append(got, strings.Join([]string{item.Group, item.Session, string(item.Kind), item.System, strings.ReplaceAll(item.Text, root, "")}, "|"))
	}
	same(t, "the review", strings.ReplaceAll(strings.Join(got, "\n"), `\`, "/"), `Shop|API|agent||claude
Shop|API|permissions||Skips the agent's permission prompts
Shop|API|model||opus
Shop|API|account||work
Shop|API|prompt||Read @project_abs
Shop|Logs|command||tail -f log
Shop|Logs|command|Windows|gc -Wait log
Shop|Logs|command||make watch
Shop||command on click||npm run dev
Shop||command on click|macOS|npm run dev:mac
Shop||server||http://localhost:3000
Shop||server||Its command starts when the group's page finds the server down
Shop||server||Opens the localhost address that the terminal prints
Shop||prompt for new tabs||Work in @project_path
Shop||page||/web/status.html
Shop||page||http://localhost:3000
Group 2||prefilled command||make docs`)

	long := strings.Repeat("x", 5000)
	sly := loadText(t, root, `{"terminals": [{"command": "a\r\u001b[2K\u202eb\u200b\n`+long+`"}]}`)
	same(t, "hidden characters", sly.Review()[0].Text, "a<U+000D><U+001B>[2K<U+202E>b<U+200B>¶\n"+long)

	plain := loadText(t, root, `{"sessions": [{"cwd": "api", "berth": {"layout": {"children": [{}, {}]}}}], "terminals": [{}]}`)
	same(t, "plain shells' review", plain.Review(), nil)
	same(t, "plain shells' digest", plain.Digest, "")
}

func TestSafelyLeavesOnlyBareAgentsAndPrefilledCommands(t *testing.T) {
	root := project(t)
	group := loadText(t, root, shop(t)).Groups[0]
	var got []string
	for _, item := range group.Safely().Review() {
		got = append(got, string(item.Kind)+": "+item.Text)
	}
	same(t, "what is left", got, []string{
		"agent: claude", "prefilled command: npm run dev", "prefilled command: npm run dev:mac",
		"prefilled command: tail -f log", "prefilled command: gc -Wait log", "prefilled command: make watch",
	})
	same(t, "the original", group, loadText(t, root, shop(t)).Groups[0])
}

func TestPrefillCannotRunItself(t *testing.T) {
	for text, want := range map[string]string{
		"make\n":                   "make",
		"rm a\r\n\r\ncat b\r":      "rm a; cat b",
		"make &&\ntest \\\n-v":     "make && test -v",
		"a\tb\x0f\x1b[201~\u009bc": "a b[201~c",
		"git commit -m ":           "git commit -m ",
		"# build\nmake\n# done":    "make; # done",

		"for f in *; do\necho do\ndone":          "for f in *; do echo do; done",
		"if [ -e a ]\nthen\nls\nelse\npwd\nfi\n": "if [ -e a ]; then ls; else pwd; fi",
	} {
		same(t, text, Prefill(text), want)
	}
	rapid.Check(t, func(t *rapid.T) {
		same(t, "a control character is left", strings.ContainsFunc(Prefill(rapid.String().Draw(t, "text")), unicode.IsControl), false)
	})
}
