package workspace

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

// grid returns a | b over c | d, with a focused.
func grid(t *testing.T) *Tab {
	tab := NewTab("", Pane{ID: "a"})
	if err := errors.Join(tab.Split("a", Stacked, Pane{ID: "c"}), tab.Split("a", SideBySide, Pane{ID: "b"}), tab.Split("c", SideBySide, Pane{ID: "d"})); err != nil {
		t.Fatal(err)
	}
	return tab
}

func TestRepeatedSplitsStayEvenAndStopAtSix(t *testing.T) {
	tab := NewTab("", Pane{ID: "0"})
	for i := range MaxPanes - 1 {
		if err := tab.Split(PaneID(fmt.Sprint(i)), SideBySide, Pane{ID: PaneID(fmt.Sprint(i + 1))}); err != nil {
			t.Fatal(err)
		}
	}
	for id, r := range tab.Layout.Arrange().Panes {
		if math.Abs(r.Right-r.Left-1.0/MaxPanes) > 1e-9 {
			t.Errorf("pane %s lies at %v", id, r)
		}
	}
	if err := tab.Split("0", Stacked, Pane{ID: "6"}); !errors.Is(err, ErrTabFull) {
		t.Errorf("a seventh pane gave %v", err)
	}
}

func TestNeighbour(t *testing.T) {
	for _, c := range []struct {
		from      PaneID
		direction Direction
		want      PaneID
	}{
		{"a", Right, "b"}, {"a", Down, "c"}, {"a", Left, "a"}, {"a", Up, "a"},
		{"d", Up, "b"}, {"d", Left, "c"}, {"b", Next, "c"}, {"d", Next, "a"},
	} {
		tab := grid(t)
		tab.Focus(c.from)
		if got := tab.Neighbour(c.direction); got != c.want {
			t.Errorf("%s of %s is %s, want %s", c.direction, c.from, got, c.want)
		}
	}
}

func TestFocusReturnsToTheLastUsedOfSeveralNeighbours(t *testing.T) {
	tab := grid(t)
	tab.RemovePane("b")
	tab.Focus("d")
	tab.Focus("a")
	if got := tab.Neighbour(Down); got != "d" {
		t.Errorf("down leads to %s", got)
	}
	if tab.RemovePane("a"); tab.Focused() != "d" {
		t.Errorf("closing the focused pane focused %s", tab.Focused())
	}
}

func TestAnyEditsTileTheTabAndSurviveTheStore(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		state := &State{}
		tab := NewTab("näme", Pane{ID: NewPaneID(), Dir: "/a b"})
		state.AddWorkspace("/a b").Place(tab, 0)
		anyPane := func(t *rapid.T) PaneID { return tab.Panes[rapid.IntRange(0, len(tab.Panes)-1).Draw(t, "pane")].ID }
		t.Repeat(map[string]func(*rapid.T){
			"split": func(t *rapid.T) {
				full := len(tab.Panes) == MaxPanes
				if err := tab.Split(anyPane(t), rapid.SampledFrom([]Axis{SideBySide, Stacked}).Draw(t, "axis"), Pane{ID: NewPaneID()}); (err != nil) != full {
					t.Fatalf("split gave %v", err)
				}
			},
			"close": func(t *rapid.T) {
				if len(tab.Panes) > 1 {
					tab.RemovePane(anyPane(t))
				}
			},
			"focus": func(t *rapid.T) { tab.Focus(anyPane(t)) },
			"drag": func(t *rapid.T) {
				for _, divider := range tab.Layout.Arrange().Dividers {
					if err := tab.Layout.MoveDivider(divider.Path, rapid.Float64Range(-1, 2).Draw(t, "position")); err != nil {
						t.Fatal(err)
					}
				}
			},
			"": func(t *rapid.T) {
				var area float64
				for _, r := range tab.Layout.Arrange().Panes {
					area += (r.Right - r.Left) * (r.Bottom - r.Top)
				}
				if math.Abs(area-1) > 1e-9 {
					t.Fatalf("the panes cover %v of the tab", area)
				}
				encoded, _ := state.Encode()
				decoded, err := decode(encoded)
				if diff := cmp.Diff(state, decoded); err != nil || diff != "" {
					t.Fatal(err, diff)
				}
			},
		})
	})
}

func TestAnUnusableStateFileIsKeptAside(t *testing.T) {
	const workspace = `{"version":1,"workspaces":[{"id":"w","tabs":[%s]}]}`
	for content, want := range map[string]string{
		"":                                  "damaged",
		`{"version":1,"workspaces":[{"id":`: "damaged",
		`{}`:                                "no version",
		`{"version":3,"workspaces":"new"}`:  "newer Berth",
		`{"version":1,"windows":[null]}`:    "damaged",
		fmt.Sprintf(workspace, `{"id":"t","layout":{"pane":"p"},"panes":[]}`):           "damaged",
		fmt.Sprintf(workspace, `{"id":"t","layout":{"pane":"p"},"panes":[{"id":"q"}]}`): "damaged",
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "state.json"), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		store, state, notice, err := Open(dir)
		if err != nil || !strings.Contains(notice, want) {
			t.Fatalf("%s: notice %q, error %v", content, notice, err)
		}
		encoded, _ := state.Encode()
		if err := store.Write(encoded); err != nil {
			t.Fatal(err)
		}
		kept, _ := filepath.Glob(filepath.Join(dir, "state-kept-*"))
		if saved, _ := os.ReadFile(kept[0]); string(saved) != content || !strings.Contains(notice, kept[0]) {
			t.Errorf("%s: kept %q and said %q", content, saved, notice)
		}
	}
}

// Every released format has a file in testdata, which must open whole for ever.
func TestReleasedStateOpens(t *testing.T) {
	data, err := os.ReadFile("testdata/state-1.json")
	if err != nil {
		t.Fatal(err)
	}
	state, err := decode(data)
	if err != nil {
		t.Fatal(err)
	}
	_, tab := state.Settle(state.Windows[0])
	if tab.Name != "server" || !slices.Equal(tab.Layout.Panes(), []PaneID{"p-1", "p-2", "p-3"}) || tab.Focused() != "p-3" ||
		tab.Pane("p-2").Shell != "fish" || state.Repository("/src/app").Devshell != Granted || !state.Windows[0].Shape.SidebarHidden {
		t.Errorf("opened as %+v", tab)
	}
}

func TestStateOfVersion2LosesNothing(t *testing.T) {
	stored, _ := os.ReadFile("testdata/state-2.json")
	state, err := decode(stored)
	if err != nil {
		t.Fatal(err)
	}
	saved, _ := state.Encode()
	var before, after map[string]any
	if err := errors.Join(json.Unmarshal(stored, &before), json.Unmarshal(saved, &after)); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(before, after); diff != "" {
		t.Error(diff)
	}
}

func FuzzStateFile(f *testing.F) {
	seed, _ := os.ReadFile("testdata/state-1.json")
	f.Add(seed)
	f.Fuzz(func(t *testing.T, data []byte) {
		state, err := decode(data)
		if err != nil {
			return
		}
		for _, tab := range state.Tabs() {
			if tab.Pane(tab.Neighbour(Right)) == nil {
				t.Fatal("the focus left the tab")
			}
		}
	})
}

func TestWorktreesShareARootThatCannotBeForged(t *testing.T) {
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	main, linked, forged := filepath.Join(dir, "main"), filepath.Join(dir, "linked"), filepath.Join(dir, "forged")
	for _, args := range [][]string{
		{"init", main},
		{"-C", main, "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--allow-empty", "-m", "first"},
		{"-C", main, "worktree", "add", linked},
	} {
		git := exec.Command("git", args...)
		git.Env = []string{"HOME=" + dir}
		if output, err := git.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
	}
	if err := os.CopyFS(forged, os.DirFS(linked)); err != nil {
		t.Fatal(err)
	}
	for checkout, want := range map[string]string{main: main, linked: main, forged: forged} {
		if got := RepositoryRoot(checkout); got != want {
			t.Errorf("the root of %s is %s", checkout, got)
		}
	}
	if got, _ := Checkout(filepath.Join(linked, "a", "b")); got != linked {
		t.Errorf("the checkout is %s", got)
	}
}
