//go:build linux

package e2e

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"berth/e2e/harness"
	"berth/protocol"
)

const teamLayout = `{
  // Shared by the team.
  "$schema": "clave/1.0",
  "name": "Shop",
  "color": "purple",
  "futureKey": [1, 2],
  "sessions": [
    {"name": "coder", "prompt": "Work on @project_path with \"care\" $(date)", "cwd": "web", "berth": {"agent": "standin"}, "dangerousMode": true},
    {"name": "tests", "berth": {"command": "echo tests >> ~/ran"}},
    {"name": "lost", "cwd": "no-such-folder"}
  ],
  "terminals": [{"command": "echo typed\necho never >> ~/ran", "icon": "bolt", "color": "green"}]
}
`

// cloned returns a Berth whose home holds shop, a clone of a repository with a layout.
func cloned(t *testing.T, settings string) *harness.Berth {
	b := withStandIn(t)
	b.WriteFile(b.ConfigFile(), b.ReadFile(b.ConfigFile())+"[workspaces]\npersonal_id = 'me'\n"+settings)
	b.WriteFile("origin/.clave/workspaces/default.clave", teamLayout)
	b.WriteFile("origin/web/page.txt", "one\ntwo\nthree\n")
	b.WriteFile("origin/.gitignore", ".env\nme.clave\n")
	b.Git("origin", "init")
	b.Git("origin", "add", ".")
	b.Git("origin", "commit", "-m", "first")
	b.Git("", "clone", "origin", "shop")
	return b
}

// choose waits for a dialog and presses the button that is so many Tabs in; zero is its default.
func choose(t *testing.T, w *harness.Window, open func(), shot string, tabs int) {
	t.Helper()
	steadyShot(t, w)
	open()
	harness.Eventually(t, "a dialog opens", func() bool {
		return w.Find(darkBackground).Dx() < terminalArea.Dx() && !w.Find(0x2bb3a3).Empty() && len(steadyShot(t, w).Pix) > 0
	})
	w.Keep(shot, w.Shot())
	time.Sleep(600 * time.Millisecond) // Trust ignores a press that comes at once.
	for range tabs {
		w.Key("Tab")
	}
	w.Key("Return")
}

const openSafely, cancelReview, trust = 0, 1, 3

func pickTemplate(t *testing.T, w *harness.Window, name string) func() {
	return func() {
		w.Key("ctrl+shift+m")
		w.Type(name)
		w.Keep("templates", steadyShot(t, w))
		changing(t, w, func() { w.Key("Return") })
	}
}

func groups(b *harness.Berth) (all []protocol.GroupInfo) {
	for _, in := range b.List().Workspaces {
		all = append(all, in.Groups...)
	}
	return all
}

func waitFile(b *harness.Berth, name, want string) {
	b.T.Helper()
	harness.Eventually(b.T, fmt.Sprintf("%s holds %q", name, want), func() bool { return b.ReadFile(name) == want })
}

func TestALayoutIsReviewedLaunchedAndOverridden(t *testing.T) {
	b := cloned(t, "")
	w := b.OpenWindow("shop/.clave/workspaces/default.clave")
	choose(t, w, func() {}, "review", cancelReview)
	waitNames(b, "")

	choose(t, w, pickTemplate(t, w, "shop"), "review", openSafely)
	waitNames(b, "coder tests")
	same(t, "a safe agent's arguments", len(b.Agent(string(b.Tabs()[0].ID)).Args), 0)
	b.Run("close", "coder", "--force")
	b.Run("close", "tests", "--force")

	choose(t, w, pickTemplate(t, w, "shop"), "review", trust)
	waitNames(b, "coder tests")
	coder := b.Agent(string(b.Tabs()[0].ID))
	same(t, "the agent's arguments", strings.Join(coder.Args, "|"), `--yolo|--|Work on web with "care" $(date)`)
	same(t, "the agent's folder", coder.Dir, b.Home+"/shop/web")
	waitFile(b, "ran", "tests\n")
	w.Keep("layout", steadyShot(t, w))
	w.Click(sidebarRow(5))
	w.WaitTab("the saved terminal opens", named("echo typed"))
	w.WaitText("echo never")

	// A pull that changes a command asks again, and disturbs nothing until then.
	b.WriteFile("origin/.clave/workspaces/default.clave", strings.NewReplacer("echo typed", "echo changed", "purple", "teal").Replace(teamLayout))
	b.Git("origin", "commit", "-am", "second")
	b.Git("shop", "pull")
	harness.Eventually(t, "the change is noticed", func() bool { return groups(b)[0].Unreviewed && groups(b)[0].Color == "teal" })
	holds(t, groups(b)[0].Terminals[0].Command, "echo typed")
	choose(t, w, pickTemplate(t, w, "shop"), "review", cancelReview)
	same(t, "what ran", b.ReadFile("ran"), "tests\n")

	palette(w, "make my copy")
	w.Type("shop\n")
	mine := "shop/.clave/workspaces/me.clave"
	waitFile(b, mine, b.ReadFile("shop/.clave/workspaces/default.clave"))
	b.WriteFile(mine, `{"name": "Mine", "sessions": [{"name": "my shell"}]}`)
	harness.Eventually(t, "the personal file replaces the shared one", func() bool {
		listed := b.Run("call", "clave_list")
		return strings.Contains(listed, `"name":"my shell"`) && !strings.Contains(listed, "default.clave")
	})
	pickTemplate(t, w, "mine")()
	w.WaitTab("plain shells need no review", named("my shell"))
}

func TestADamagedLogoCostsOnlyItself(t *testing.T) {
	b := start(t)
	b.WriteFile("shop/.clave/workspaces/a.clave", `{"name": "Damaged", "logo": "data:image/x-icon;base64,AAABAAEAEBAAAAEAIAACAAAAFgAAACgA", "sessions": [], "terminals": []}`)
	b.WriteFile("shop/web/.clave/workspaces/b.clave", `{"name": "Whole", "logo": "data:image/svg+xml,<svg viewBox='0 0 8 8'><path d='M0 0h8v8h-8z' fill='rgb(1,243,2)'/></svg>", "sessions": [], "terminals": []}`)
	w := b.OpenWindow("shop")
	steadyShot(t, w)
	w.Key("ctrl+shift+m")
	w.WaitColour(0x01f302)
}

func TestSavingChangesOnlyWhatChangedAndGrantsNoTrust(t *testing.T) {
	b := cloned(t, "")
	const file = "shop/.clave/workspaces/default.clave"
	save := func(w *harness.Window) {
		changing(t, w, func() { palette(w, "save group") })
		changing(t, w, func() { w.Key("Return") })
	}
	w := b.OpenWindow(file)
	choose(t, w, func() {}, "review", openSafely)
	waitNames(b, "coder tests")
	save(w)
	w.Keep("save-refused", steadyShot(t, w))
	same(t, "the file", b.ReadFile(file), teamLayout)
	b.Run("close", "coder", "--force")
	b.Run("close", "tests", "--force")

	choose(t, w, pickTemplate(t, w, "shop"), "review", trust)
	waitNames(b, "coder tests")
	b.Run("call", "clave_rename", `{"target":"group","id":"Shop","name":"Store"}`)
	same(t, "the file after a rename", b.ReadFile(file), teamLayout)
	save(w)
	waitFile(b, file, strings.Replace(teamLayout, `"Shop"`, `"Store"`, 1))

	b.Run("split", "tests", "--down")
	save(w)
	harness.Eventually(t, "the split is saved", func() bool { return strings.Contains(b.ReadFile(file), `"stacked"`) })
	holds(t, b.ReadFile(file), "// Shared by the team.", `"futureKey": [1, 2]`, "no-such-folder", "echo tests")
	pickTemplate(t, w, "store")()
	waitNames(b, "coder tests coder tests")
	same(t, "the panes", len(b.Tabs()[3].Panes), 2)

	// What a teammate has changed since the launch survives a save.
	theirs := strings.Replace(b.ReadFile(file), `"name": "tests"`, `"name": "checks"`, 1)
	b.WriteFile(file, theirs)
	b.Run("call", "clave_rename", fmt.Sprintf(`{"target":"group","id":%q,"name":"Last"}`, groups(b)[1].ID))
	save(w)
	waitFile(b, file, strings.Replace(theirs, `"Store"`, `"Last"`, 1))
}

func TestTwoWorktreesAtOnce(t *testing.T) {
	b := cloned(t, "setup_command = 'echo \"$WORKBENCH_WORKSPACE_NAME $WORKBENCH_BRANCH_NAME $WORKBENCH_DEFAULT_BRANCH $WORKBENCH_ROOT_PATH $WORKBENCH_WORKSPACE_PATH\" >> ~/set-up'\n")
	b.WriteFile("shop/.env", "KEY=1\n")
	w := b.OpenWindow("shop/.clave/workspaces/default.clave")
	choose(t, w, func() {}, "review", trust)
	waitNames(b, "coder tests")
	var setUp string
	for _, branch := range []string{"red", "blue"} {
		harness.Eventually(t, "the branch is known", func() bool { all := b.List().Workspaces; return all[len(all)-1].Git != nil })
		steadyShot(t, w)
		w.Key("ctrl+shift+alt+n")
		w.Type(branch + "\n")
		setUp += fmt.Sprintf("%[1]s %[1]s main %[2]s/shop %[2]s/shop.worktrees/%[1]s\n", branch, b.Home)
		waitFile(b, "set-up", setUp)
		same(t, "the copied file", b.ReadFile("shop.worktrees/"+branch+"/.env"), "KEY=1\n")
		w.WaitTab("the set-up is in view", func(tab protocol.TabInfo) bool {
			return len(tab.Panes) > 0 && strings.HasSuffix(tab.Panes[0].Dir, branch)
		})
		w.Type("echo " + branch + " >> web/page.txt; echo new > " + branch + ".txt\n")
	}
	harness.Eventually(t, "both count their changes", func() bool {
		all := b.List().Workspaces
		return all[1].Git != nil && all[1].Git.Added == 2 && all[2].Git != nil && all[2].Git.Added == 2 && all[0].Git.Added == 0
	})

	// Trust holds in every worktree, and the Changes view sends lines to its agent.
	pickTemplate(t, w, "shop")()
	coder := b.Agent(string(w.WaitTab("the layout starts unasked", named("coder")).ID))
	same(t, "the agent's folder", coder.Dir, b.Home+"/shop.worktrees/blue/web")
	changing(t, w, func() { w.Key("ctrl+shift+g") })
	changing(t, w, func() { b.WriteFile("shop.worktrees/blue/blue.txt", "newer\n") })
	steadyShot(t, w)
	w.Key("Down")
	w.Type("why this?")
	w.Keep("changes", steadyShot(t, w))
	w.Key("Return", "Return")
	harness.Eventually(t, "the comment arrives", func() bool { return len(coder.Prompts()) == 2 })
	holds(t, coder.Prompts()[1], "why this?", ".txt")
	w.Key("ctrl+m")
	w.WaitTab("the merge is offered", named("Merge"))
	w.WaitText("git merge")
	holds(t, b.Git("shop", "log", "--oneline"), "first")

	// Removing names what would be lost, and Enter keeps it.
	b.WriteFile("shop.worktrees/blue/.env", "KEY=2\n")
	choose(t, w, func() { palette(w, "remove workspace") }, "remove-worktree", 0)
	w.WaitColour(0xf0787e)
	w.Key("Return")
	harness.Eventually(t, "the workspace goes", func() bool { return len(b.List().Workspaces) == 2 })
	same(t, "the kept file", b.ReadFile("shop.worktrees/blue/.env"), "KEY=2\n")
	b.Run("call", "clave_switch_workspace", `{"workspace":"red"}`)
	choose(t, w, func() { palette(w, "remove workspace") }, "remove-worktree", 2)
	harness.Eventually(t, "the worktree is deleted", func() bool {
		_, err := os.Stat(filepath.Join(b.Home, "shop.worktrees", "red"))
		return err != nil && len(b.List().Workspaces) == 1
	})

	refused(b, `no agent "nobody"`, "open", "--agent", "nobody", "--cwd", "shop", "--worktree", "green")
	scripted := b.OpenAgent("scripted", "--cwd", "shop", "--worktree", "green")
	same(t, "the folder of an agent opened on a worktree", scripted.Dir, b.Home+"/shop.worktrees/green")
	same(t, "its workspace", b.List().Workspaces[1].Name, "green")
	b.Run("open", "--name", "scripted", "--cwd", "shop")
	refused(b, scripted.ID+" (scripted in green)", "read", "scripted")
	changing(t, w, func() { w.Key("ctrl+shift+s") })
	w.Type("worktree\namber\nstand-in\n")
	w.WaitTab("the picked agent starts", func(tab protocol.TabInfo) bool {
		return len(tab.Panes) > 0 && tab.Panes[0].Agent != nil && strings.HasSuffix(tab.Panes[0].Dir, "amber")
	})
}

func TestTheRepoTerminalStaysAcrossWorkspaces(t *testing.T) {
	b := cloned(t, "")
	w := b.OpenWindow("shop")
	harness.Eventually(t, "the branch is known", func() bool { return b.List().Workspaces[0].Git != nil })
	steadyShot(t, w)
	palette(w, "trunk")
	waitNames(b, "bash Repo")
	repo := b.Tabs()[1]
	steadyShot(t, w)
	w.Key("ctrl+shift+alt+n")
	w.Type("second\n")
	harness.Eventually(t, "a second workspace opens", func() bool { return len(b.List().Workspaces) == 3 })
	same(t, "its folder", b.List().Workspaces[1].Dir, b.Home+"/shop")
	w.WaitTab("it has the Repo terminal", named("Repo"))
	w.Key("shift+alt+Prior", "alt+1")
	same(t, "the shell", w.WaitTab("so has the first", named("Repo")).Panes[0].PID, repo.Panes[0].PID)
	b.Quit()
	waitNames(b, "bash Repo")
}

func TestToolbarAndServerButtons(t *testing.T) {
	b := start(t)
	b.ConfineBrowser()
	unused := b.UnusedAddress()
	b.WriteFile("app/index.html", `<body style="background:#d8f5df">`)
	b.WriteFile(b.ConfigFile(), "[appearance]\ntheme = 'dark'\n")
	b.WriteFile("app/workspace.clave", fmt.Sprintf(`{"groups": [{"name": "Tools", "toolbar": true, "terminals": [
		{"command": "python3 -u -m http.server 0 --bind 127.0.0.1", "commandMode": "auto", "icon": "globe", "color": "teal", "serverUrl": "http://%s"},
		{"command": "echo quick", "commandMode": "auto", "icon": "rocket", "color": "yellow"}]},
		{"name": 5}]}`, unused))
	w := b.OpenWindow("app")
	w.WaitText(harness.Prompt)
	w.Keep("layout-problem", steadyShot(t, w))
	changing(t, w, func() {
		b.WriteFile("app/workspace.clave", strings.Replace(b.ReadFile("app/workspace.clave"), "5}]", `"Other"}]`, 1))
	})

	server, quick := image.Pt(terminalArea.Max.X-137, 18), image.Pt(terminalArea.Max.X-111, 18)
	choose(t, w, func() { w.Click(server) }, "review-toolbar", trust)
	w.WaitColour(0xd8f5df) // The page opens where the server really is, which is not the expected port.
	w.Keep("toolbar", steadyShot(t, w))
	page := w.Tab()
	w.Key("alt+1")
	w.WaitTab("another tab is in view", func(tab protocol.TabInfo) bool { return tab.ID != page.ID })
	w.Click(server)
	w.WaitTab("the same page comes forward", func(tab protocol.TabInfo) bool { return tab.ID == page.ID })
	w.Mouse("click 3")
	w.WaitTab("a right click shows its terminal", func(tab protocol.TabInfo) bool { return strings.HasPrefix(tab.Name, "python3") })

	w.Click(quick)
	w.WaitTab("a plain button shows its terminal", named("echo quick"))
	w.WaitText("quick\n" + harness.Prompt)
	w.Key("alt+1")
	harness.Eventually(t, "it closes once left", func() bool { return len(b.Tabs()) == 3 })
}

func TestTabsAreDraggedBetweenGroups(t *testing.T) {
	b, w := openWindow(t, "")
	for _, name := range []string{"a", "b"} {
		palette(w, "new group")
		w.Type(name + "\n")
		before := w.Tab().ID
		w.Key("ctrl+shift+t")
		w.WaitTab("a new tab is in view", func(tab protocol.TabInfo) bool { return tab.ID != before })
		steadyShot(t, w)
	}
	harness.Eventually(t, "there are two groups", func() bool { return len(groups(b)) == 2 && len(b.Tabs()) == 3 })
	steadyShot(t, w)
	loose := b.Tabs()[0].ID
	w.Drag(sidebarRow(1), sidebarRow(4).Add(image.Pt(0, 10)))
	harness.Eventually(t, "the tab leads group b", func() bool { return b.Tabs()[1].ID == loose && b.Tabs()[1].Group == groups(b)[1].ID })
	steadyShot(t, w)
	w.Drag(sidebarRow(2), sidebarRow(5).Add(image.Pt(0, 10)))
	harness.Eventually(t, "the emptied group goes", func() bool { return len(groups(b)) == 1 && groups(b)[0].Name == "b" })
}
