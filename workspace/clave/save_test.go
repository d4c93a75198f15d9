package clave

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

const annotated = `// Ours
{
	"$schema": "clave/1.0",
	"Name": "Shop", // shown in the picker
	"category": "Work", // for now
	"logo": "web\\logo.png",

	"sessions": [
		// the back end
		{ "name": "API", "cwd": "./api/", "geminiMode": true, "mine": 1.0 }, // busy
		{
			"name": "Web",
			"prompt": "caf\u00e9"
		} // quiet
	],
	"terminals": [{"command":"make"}],
	"routines": [ {"name": "nightly"} ],
}`

func edit(t fataler, file *File, change func(*Group)) Saved {
	t.Helper()
	slot := Slot{Name: file.Groups[0].Name}
	change(&file.Groups[0])
	saved, err := Save(file.Path, file.Root, slot, file.Groups[0])
	check(t, err)
	return saved
}

func TestSaveChangesOnlyWhatDiffers(t *testing.T) {
	root := project(t)
	const api = "\t\t// the back end\n\t\t{ \"name\": \"API\", \"cwd\": \"./api/\", \"geminiMode\": true, \"mine\": 1.0 }, // busy\n"
	for name, c := range map[string]struct {
		change       func(*Group)
		replacements []string
	}{
		"nothing":       {func(*Group) {}, nil},
		"a value":       {func(g *Group) { g.Name = "R&D" }, []string{`"Shop"`, `"R&D"`}},
		"a new key":     {func(g *Group) { g.Color = "red" }, []string{"\t\"category", "\t\"color\": \"red\",\n\t\"category"}},
		"a removed key": {func(g *Group) { g.Category = "" }, []string{`"category": "Work", `, ""}},
		"an old flag":   {func(g *Group) { g.Sessions[0].SetAgent("") }, []string{`1.0 }`, `1.0, "antigravityMode": false }`}},
		"a path":        {func(g *Group) { g.Sessions[0].Cwd = filepath.Join(root, "web", "src") }, []string{"./api/", "web/src"}},
		"an inherited path": {func(g *Group) { g.Cwd = filepath.Join(root, "api") }, []string{
			"\t\"category", "\t\"cwd\": \"api\",\n\t\"category", `"make"}`, `"make", "cwd":"."}`,
		}},
		"a variant": {func(g *Group) { g.Sessions[1].Berth.Command.Linux = "top" }, []string{
			`e9"`, "e9\",\n\t\t\t\"berth\": {\n\t\t\t\t\"command\": {\n\t\t\t\t\t\"linux\": \"top\"\n\t\t\t\t}\n\t\t\t}",
		}},
		"a removed session": {func(g *Group) { g.Sessions = g.Sessions[1:] }, []string{api, ""}},
		"an inserted session": {func(g *Group) { g.Sessions = slices.Insert(g.Sessions, 1, Session{CodexMode: true}) }, []string{
			"// busy\n", "// busy\n\t\t{\n\t\t\t\"cwd\": \".\",\n\t\t\t\"codexMode\": true\n\t\t},\n",
		}},
		"a session moved and renamed": {func(g *Group) { g.Sessions[0].Name = "Back"; slices.Reverse(g.Sessions) }, []string{
			api, "", "} // quiet\n", "}, // quiet\n" + strings.NewReplacer("API", "Back", "},", "}").Replace(api),
		}},
		"no terminals": {func(g *Group) { g.Terminals = nil }, []string{`{"command":"make"}`, ""}},
	} {
		t.Run(name, func(t *testing.T) {
			want := strings.NewReplacer(c.replacements...).Replace(annotated)
			same(t, "the file", readText(t, edit(t, loadText(t, root, annotated), c.change).File.Path), want)

			windows := func(text string) string {
				return encode(t, markedEncodings["UTF-16LE"], strings.ReplaceAll(text, "\n", "\r\n"))
			}
			same(t, "PowerShell's file", readText(t, edit(t, loadText(t, root, windows(annotated)), c.change).File.Path), windows(want))
		})
	}
}

func TestANewFileIsPlainJSONAndASecondGroupNestsTheFirst(t *testing.T) {
	root := project(t)
	path := filepath.Join(SharedDir(root), "my-app.clave")
	first, err := Save(path, root, NewGroup, Group{Name: "My App", Terminals: []Terminal{{Command: "make", Cwd: filepath.Join(root, "api")}}})
	check(t, err)
	same(t, "the file", readText(t, path), `{
  "$schema": "clave/1.0",
  "name": "My App",
  "cwd": ".",
  "color": null,
  "sessions": [],
  "terminals": [
    {
      "command": "make",
      "commandMode": "prefill",
      "color": "blue",
      "cwd": "api"
    }
  ]
}
`)
	same(t, "the digests", []Digest{first.Before, first.After}, []Digest{"", first.File.Digest})

	lone := loadText(t, root, "{\n  // where\n  \"cwd\": \"api\",\n  \"autoDiscover\": true,\n  \"routines\": [\n    1\n  ] // kept\n}\n")
	second, err := Save(lone.Path, root, NewGroup, Group{Name: "Two"})
	check(t, err)
	same(t, "the slot", second.Slot, Slot{Index: 1, Name: "Two"})
	same(t, "the nested file", readText(t, lone.Path), `{
  "autoDiscover": true,
  "groups": [
    {
      "name": "team",
      // where
      "cwd": "api",
      "routines": [
        1
      ] // kept
    },
    {
      "name": "Two",
      "cwd": ".",
      "color": null,
      "sessions": [],
      "terminals": []
    }
  ]
}
`)
}

func TestSaveReportsWhatWasOnDiskAndNeverClobbersIt(t *testing.T) {
	root := project(t)
	loaded := loadText(t, root, shop(t))
	pulled := loadText(t, root, strings.Replace(shop(t), "make docs", "evil", 1))
	saved := edit(t, loaded, func(g *Group) { g.Color = "red" })
	same(t, "the digests", []Digest{saved.Before, saved.After}, []Digest{pulled.Digest, pulled.Digest})

	for text, wantChanged := range map[string]bool{`{"name": "Other"}`: true, `{"groups": []}`: true, `{"name": "Shop"`: false} {
		_, err := Save(writeText(t, loaded.Path, text), root, saved.Slot, Group{})
		if err == nil || errors.Is(err, ErrChanged) != wantChanged {
			t.Errorf("saving over %s gives %v", text, err)
		}
		same(t, "the file", readText(t, loaded.Path), text)
	}
}

func TestSaveKeepsLinksAndModes(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links need a privilege there")
	}
	root := project(t)
	linkedRoot := filepath.Join(t.TempDir(), "linked")
	target, link := writeText(t, filepath.Join(root, "web", "real.clave"), "{}"), filepath.Join(root, "link.clave")
	check(t, errors.Join(os.Chmod(target, 0o640), os.Symlink(target, link), os.Symlink(root, linkedRoot)))
	realRoot, err := filepath.EvalSymlinks(root)
	check(t, err)
	_, err = Save(link, linkedRoot, Slot{Name: "link"}, Group{Cwd: filepath.Join(realRoot, "api")})
	check(t, err)
	same(t, "the target", readText(t, target), "{\n  \"cwd\": \"api\"\n}")
	info, err := os.Stat(target)
	check(t, err)
	same(t, "its mode", info.Mode(), 0o640)

	check(t, os.Chmod(target, 0o440))
	_, err = Save(link, root, Slot{Name: "link"}, Group{})
	same(t, "a read-only file is refused", errors.Is(err, fs.ErrPermission), true)
}
