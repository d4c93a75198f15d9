//go:build linux

package e2e

import (
	"bytes"
	"fmt"
	"image"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"berth/e2e/harness"
	"berth/protocol"
	"berth/term"
)

// Places in a window of the default size and zoom.
var (
	terminalArea = image.Rect(260, 36, 1128, 700)
	sidebarRow   = func(index int) image.Point { return image.Pt(100, 50+28*index) }
	stripTab     = func(index int) image.Point { return image.Pt(260+36+190*index+60, 18) }
)

func openWindow(t *testing.T, settings string) (*harness.Berth, *harness.Window) {
	b := start(t)
	b.WriteFile(b.ConfigFile(), "[appearance]\ntheme = 'dark'\n"+settings)
	w := b.OpenWindow()
	w.WaitTab("a first tab opens", withPanes(1))
	w.WaitText(harness.Prompt)
	return b, w
}

func withPanes(count int) func(protocol.TabInfo) bool {
	return func(tab protocol.TabInfo) bool { return len(tab.Panes) == count }
}

func named(name string) func(protocol.TabInfo) bool {
	return func(tab protocol.TabInfo) bool { return tab.Name == name }
}

func focusedOn(index int) func(protocol.TabInfo) bool {
	return func(tab protocol.TabInfo) bool { return index < len(tab.Panes) && tab.Focused == tab.Panes[index].ID }
}

func waitNames(b *harness.Berth, want string) {
	b.T.Helper()
	harness.Eventually(b.T, "the tabs are "+want, func() bool {
		var names []string
		for _, tab := range b.Tabs() {
			names = append(names, tab.Name)
		}
		return strings.Join(names, " ") == want
	})
}

func palette(w *harness.Window, query string) {
	w.Key("ctrl+shift+p")
	w.Type(query + "\n")
}

// changing runs act and waits until the window looks different.
func changing(t *testing.T, w *harness.Window, act func()) {
	t.Helper()
	before := steadyShot(t, w)
	act()
	harness.Eventually(t, "the window changes", func() bool { return !bytes.Equal(before.Pix, w.Shot().Pix) })
}

// steadyShot returns the window once it has looked the same for a while.
func steadyShot(t *testing.T, w *harness.Window) (shot *image.RGBA) {
	t.Helper()
	var alike int
	var since time.Time
	harness.Eventually(t, "the window is at rest", func() bool {
		next := w.Shot()
		if alike++; shot == nil || !bytes.Equal(shot.Pix, next.Pix) {
			alike, since = 0, time.Now()
		}
		shot = next
		return alike >= 5 && time.Since(since) > 500*time.Millisecond
	})
	return shot
}

func TestSixProgramsOutliveTheWindow(t *testing.T) {
	b, w := openWindow(t, "")
	b.WriteFile("notes.txt", strings.Repeat("a line of the notes\n", 200))
	w.Key("ctrl+shift+d", "ctrl+shift+d", "ctrl+shift+alt+d", "ctrl+shift+Left", "ctrl+shift+alt+d", "ctrl+alt+Left", "ctrl+shift+alt+d")
	w.WaitTab("there are six panes", withPanes(6))
	changing(t, w, func() { w.Key("ctrl+shift+d") })
	w.Keep("seventh-pane", w.Shot())

	for _, step := range []struct{ typed, shown string }{
		{"less notes.txt\n", "notes\nnotes.txt"},
		{"vim -u NONE -N -n notes.txt\nOunsaved words", "-- INSERT --"},
		{"seq 1000; echo coun''ted\n", "counted"},
		{"htop -d 100 -p $$\n", "F1Help"},
		{"until [ -e go ]; do sleep 0.05; done; echo mean''while\n", "until"},
		{"ls --color=always /\n", "usr"},
	} {
		w.WaitText(harness.Prompt)
		w.Type(step.typed)
		w.WaitText(step.shown)
		from := w.Tab().Focused
		w.Key("ctrl+shift+bracketright")
		w.WaitTab("the focus moves on", func(tab protocol.TabInfo) bool { return tab.Focused != from })
	}
	before := w.Tab()
	pane := func(index int) string { return string(before.Panes[index].ID) }
	same(t, "the commands", fmt.Sprintf("%.4s %.3s %.4s", before.Panes[1].Command, before.Panes[2].Command, before.Panes[4].Command), "less vim htop")
	screens := func() (all []string) {
		for _, index := range []int{0, 1, 2, 3} {
			all = append(all, b.Run("read", pane(index), "--screen"))
		}
		return all
	}
	screensBefore, pixelsBefore := screens(), steadyShot(t, w)
	w.Keep("six-panes", pixelsBefore)

	b.Kill(w.PID, syscall.SIGKILL)
	second := b.NextWindow(w)
	second.Close()
	harness.Eventually(t, "no window is left", func() bool { return len(b.Status().WindowPIDs) == 0 && !harness.Alive(second.PID) })
	b.WriteFile("go", "")
	b.WaitText(pane(5), "meanwhile")
	third := b.OpenWindow()

	after := third.WaitTab("the tab is back", withPanes(6))
	for i, was := range before.Panes {
		same(t, "a process id", after.Panes[i].PID, was.PID)
		same(t, "a size", after.Panes[i].Size, was.Size)
	}
	if !slices.Equal(screens(), screensBefore) {
		t.Errorf("the screens were %q and are %q", screensBefore, screens())
	}
	// Half the tab holds nothing that moves by itself, nor the notice of the seventh pane.
	still := image.Rect(terminalArea.Min.X, terminalArea.Min.Y, terminalArea.Min.X+terminalArea.Dx()/2, terminalArea.Max.Y)
	harness.Eventually(t, "the same pixels are drawn", func() bool { return samePixels(pixelsBefore, third.Shot(), still) })
	third.Keep("six-panes-again", third.Shot())
	if history := b.Run("read", pane(3), "--all"); !strings.Contains(history, "\n1\n2\n3\n") {
		t.Errorf("the scrollback is %q", history)
	}
	third.Click(terminalArea.Min.Add(image.Pt(430, 100)))
	third.Key("Escape")
	third.Type(":wq\n")
	harness.Eventually(t, "vim saves", func() bool { return strings.HasPrefix(b.ReadFile("notes.txt"), "unsaved words\n") })
}

func samePixels(a, b *image.RGBA, area image.Rectangle) bool {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		if !bytes.Equal(a.Pix[a.PixOffset(area.Min.X, y):a.PixOffset(area.Max.X, y)], b.Pix[b.PixOffset(area.Min.X, y):b.PixOffset(area.Max.X, y)]) {
			return false
		}
	}
	return true
}

func TestTabsByKeyboard(t *testing.T) {
	b, w := openWindow(t, "")
	w.Type("printf '\\e]2;one\\a'\n")
	w.WaitTab("the program names the tab", named("one"))
	for _, name := range []string{"two", "three"} {
		w.Key("ctrl+shift+t")
		w.WaitTab("a tab opens", named("bash"))
		w.Key("ctrl+shift+i")
		w.Type(name + "\n")
		w.WaitTab("it is renamed", named(name))
	}
	w.Type("printf '\\e]2;ignored\\a'; cd /usr; echo th''ere\n")
	w.WaitText("there")
	for _, step := range [][2]string{{"alt+1", "one"}, {"ctrl+Tab", "two"}, {"ctrl+shift+l", "one"}, {"ctrl+shift+Tab", "three"}, {"alt+2", "two"}, {"alt+9", "three"}} {
		w.Key(step[0])
		w.WaitTab(step[0]+" shows "+step[1], named(step[1]))
	}
	w.Key("ctrl+shift+Prior")
	waitNames(b, "one three two")
	w.Key("ctrl+shift+w")
	waitNames(b, "one two")
	w.Key("ctrl+shift+r")
	waitNames(b, "one three two")
	same(t, "the reopened tab's folder", w.Tab().Panes[0].Dir, "/usr")
	palette(w, "one")
	w.WaitTab("the palette finds a tab", named("one"))
	palette(w, "splt dwn")
	w.WaitTab("the palette finds a command", withPanes(2))
}

func TestTypingNeverOutrunsANewTab(t *testing.T) {
	b, w := openWindow(t, "")
	w.Run("xdotool", "key", "--delay", "0", "ctrl+shift+t", "e", "c", "h", "o", "space", "q", "Return")
	waitNames(b, "bash bash")
	w.WaitText("\nq\n")
	same(t, "the first tab", b.Run("read", string(b.Tabs()[0].ID)), harness.Prompt)
}

func TestTabsAndDividersByMouse(t *testing.T) {
	b, w := openWindow(t, "")
	b.Run("open", "--name", "b")
	changing(t, w, func() { b.Run("open", "--name", "c") })
	steadyShot(t, w)
	w.Drag(stripTab(0), stripTab(2).Add(image.Pt(100, 0)))
	waitNames(b, "b c bash")
	steadyShot(t, w)
	w.Drag(sidebarRow(2), sidebarRow(1).Sub(image.Pt(0, 10)))
	waitNames(b, "c b bash")
	steadyShot(t, w)
	w.Click(sidebarRow(2))
	w.WaitTab("a click shows a tab", named("b"))

	w.Key("ctrl+shift+d")
	even := w.WaitTab("the tab splits", withPanes(2))
	steadyShot(t, w)
	middle := terminalArea.Min.Add(terminalArea.Size().Div(2))
	w.Drag(middle, middle.Add(image.Pt(210, 0)))
	w.WaitTab("the left pane grows", func(tab protocol.TabInfo) bool { return tab.Panes[0].Size.Cols > 2*tab.Panes[1].Size.Cols })
	w.Click(middle)
	w.WaitTab("a click moves the focus", focusedOn(0))
	w.Key("ctrl+shift+z")
	w.WaitTab("the pane fills the tab", func(tab protocol.TabInfo) bool { return tab.Panes[0].Size.Cols >= 2*even.Panes[1].Size.Cols })
	w.Key("ctrl+shift+z")
	w.WaitTab("the zoom ends", func(tab protocol.TabInfo) bool { return !tab.Zoomed })

	changing(t, w, func() { w.Mouse(stripTab(0), "click 3") })
	w.Keep("tab-menu", steadyShot(t, w))
	w.Key("Up", "Return")
	waitNames(b, "b bash")
}

func TestClosingAndQuittingAskAboutRunningCommands(t *testing.T) {
	b, w := openWindow(t, "")
	running := func(tab protocol.TabInfo) bool { return tab.Pane(tab.Focused).Command != "" }
	ask := func(key string) {
		changing(t, w, func() { w.Key(key) })
		w.WaitColour(0xf0787e)
	}
	w.Key("ctrl+shift+d")
	w.Type("sleep 600\n")
	w.WaitTab("the command runs", running)
	ask("ctrl+shift+w")
	w.Keep("close-question", steadyShot(t, w))
	changing(t, w, func() { w.Key("Escape") })
	same(t, "the number of panes", len(w.Tab().Panes), 2)
	ask("ctrl+shift+w")
	w.Key("Return")
	w.WaitTab("the pane closes", withPanes(1))

	w.Type("sleep 600\n")
	shell, host := w.WaitTab("the command runs", running).Panes[0].PID, *b.Status().HostPID
	ask("ctrl+shift+q")
	w.Key("Return")
	harness.Eventually(t, "everything ends", func() bool { return !slices.ContainsFunc([]int{shell, host, w.PID}, harness.Alive) })
}

func TestReloadAndCrashesBringTheWindowBackWithoutALoop(t *testing.T) {
	b, w := openWindow(t, "")
	shell := onlyPane(b).PID
	palette(w, "reload window")
	w = b.NextWindow(w)
	for range 3 {
		b.Kill(w.PID, syscall.SIGKILL)
		w = b.NextWindow(w)
	}
	b.Kill(w.PID, syscall.SIGKILL)
	harness.Eventually(t, "the host gives up and says so", func() bool {
		_, stderr, _ := b.Try("list")
		return strings.Contains(stderr, "kept crashing")
	})
	same(t, "the number of windows", len(b.Status().WindowPIDs), 0)
	same(t, "the shell", onlyPane(b).PID, shell)
}

func TestAWindowRestartsAHostThatDied(t *testing.T) {
	b, w := openWindow(t, "")
	was := w.Tab()
	b.Kill(*b.Status().HostPID, syscall.SIGKILL)
	harness.Eventually(t, "the window has a new host", func() bool { return slices.Contains(b.Status().WindowPIDs, w.PID) })
	same(t, "the tab", w.Tab().ID, was.ID)
	w.Type("echo ba''ck\n")
	w.WaitText("back")
}

func TestAFrozenWindowStallsNoProgram(t *testing.T) {
	b, w := openWindow(t, "")
	tab := string(w.Tab().ID)
	b.Kill(w.PID, syscall.SIGSTOP)
	b.Run("send", tab, `seq 200000; printf '\e[48;2;1;2;3m    \e[m fini''shed\n'`)
	b.WaitText(tab, "finished")
	b.Kill(w.PID, syscall.SIGCONT)
	w.WaitColour(0x010203)
}

func TestTheWindowLastTypedInSetsTheSize(t *testing.T) {
	b, first := openWindow(t, "")
	first.Key("ctrl+shift+n")
	second := b.NextWindow(first)
	same(t, "the second window's tab", second.Tab().ID, first.Tab().ID)
	large := first.Tab().Panes[0].Size
	second.Run("xdotool", "windowsize", "--sync", second.XID, "700", "400")
	second.Type("a")
	second.WaitTab("the pane shrinks", func(tab protocol.TabInfo) bool { return tab.Panes[0].Size.Cols < large.Cols })
	first.Activate()
	first.Type("b")
	first.WaitTab("the pane grows", func(tab protocol.TabInfo) bool { return tab.Panes[0].Size == large })
	first.WaitText(harness.Prompt + " ab")
	refused(b, "a window shows it", "resize", string(first.Tab().ID), "80x24")
}

func TestAFolderOpensAsAWorkspace(t *testing.T) {
	b := start(t)
	b.WriteFile("app/file", "")
	b.WriteFile("library/file", "")
	w := b.OpenWindow("app")
	inFolder := func(name string) func(protocol.TabInfo) bool {
		return func(tab protocol.TabInfo) bool { return len(tab.Panes) > 0 && tab.Panes[0].Dir == b.Home+"/"+name }
	}
	w.WaitTab("a shell opens in the folder", inFolder("app"))
	plain := steadyShot(t, w)
	changing(t, w, func() { w.Mouse(image.Pt(240, 18)) })
	underButton := image.Rect(0, 36, 400, 56)
	harness.Eventually(t, "the button's tip shows", func() bool { return !samePixels(plain, w.Shot(), underButton) })
	w.Keep("tip", w.Shot())
	w.Mouse(image.Pt(240, -40))
	harness.Eventually(t, "it goes as the pointer leaves the window", func() bool { return samePixels(plain, w.Shot(), underButton) })
	w.Key("ctrl+shift+o")
	w.Type("~/libr\n")
	w.WaitTab("a second workspace opens", inFolder("library"))
	w.WaitText(harness.Prompt)
	hidden := string(b.Tabs()[0].ID)
	changing(t, w, func() { b.Run("send", hidden, "cat") }) // Its workspace's row names the command.
	w.Keep("hidden-command", steadyShot(t, w))
	changing(t, w, func() { b.Run("send", hidden, "\x04", "--no-enter") })
	w.Click(sidebarRow(0))
	w.WaitTab("a click goes back", inFolder("app"))
	palette(w, "remove workspace")
	w.Key("Return")
	w.WaitTab("the other workspace is left", inFolder("library"))
	changing(t, w, func() { w.Type("exit\n") })
	waitNames(b, "")
	w.Keep("empty", steadyShot(t, w))
	w.Key("Return")
	w.WaitTab("Enter opens a shell", inFolder("library"))
}

func TestSoloWindow(t *testing.T) {
	b := start(t)
	b.Run("open", "--name", "saved")
	b.Quit()
	w := b.OpenWindow("--size", "90x20", "-e", "sh", "-c", "read -r code; stty size > size; exit $code")
	host := *b.Status().HostPID
	steadyShot(t, w)
	w.Type("7\n")
	_ = w.Process.Wait()
	same(t, "the status", w.Process.ProcessState.ExitCode(), 7)
	same(t, "the size", b.ReadFile("size"), "20 90\n")
	harness.Eventually(t, "the host exits", func() bool { return !harness.Alive(host) })

	w = b.OpenWindow("-e", "sleep", "600")
	pane := w.Tab().Panes[0]
	same(t, "the default size", pane.Size, term.Size{Cols: 100, Rows: 30})
	w.Close()
	harness.Eventually(t, "the command is hung up", func() bool { return !harness.Alive(pane.PID) })
	waitNames(b, "saved")
	refused(b, "no-such-program", "-e", "no-such-program")
}
