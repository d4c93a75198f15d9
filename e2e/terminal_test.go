//go:build linux

package e2e

import (
	"fmt"
	"image"
	"strconv"
	"strings"
	"testing"

	"berth/e2e/harness"
	"berth/protocol"
)

// record has a raw program write setup and then keep its input in a file, which it waits on.
func record(t *testing.T, b *harness.Berth, w *harness.Window, setup string) (expect func(want string)) {
	script := b.WriteFile("record", `stty raw -echo; printf '`+setup+`\033[48;2;9;9;9mrecording\033[m'; exec cat > input`)
	w.Type("clear; sh " + script + "\n")
	w.WaitColour(0x090909)
	var seen int
	return func(want string) {
		t.Helper()
		harness.Eventually(t, fmt.Sprintf("the program has read %.60q", want), func() bool {
			got := b.ReadFile("input")[seen:]
			if !strings.HasPrefix(want, got) {
				t.Fatalf("the program read %.200q, want %.200q", got, want)
			}
			return got == want
		})
		seen += len(want)
	}
}

// cells returns a function that gives the middle of a cell, by way of a painted one.
func cells(painted image.Rectangle, paintedCols int) func(col, row int) image.Point {
	return func(col, row int) image.Point {
		width := painted.Dx() / paintedCols
		return painted.Min.Add(image.Pt(col*width+1, row*painted.Dy()+painted.Dy()/2))
	}
}

// show clears the screen, prints text under a painted first row and returns where its cells are.
func show(b *harness.Berth, w *harness.Window, text string) func(col, row int) image.Point {
	w.Type("clear; cat " + b.WriteFile("shown", "\x1b[48;2;7;7;7m          \x1b[m\n"+text) + "\n")
	return cells(w.WaitColour(0x070707), 10)
}

func waitClipboard(t *testing.T, w *harness.Window, want string) {
	t.Helper()
	var got string
	defer func() {
		if t.Failed() {
			t.Logf("the clipboard holds %q", got)
		}
	}()
	harness.Eventually(t, fmt.Sprintf("the clipboard holds %q", want), func() bool {
		got = w.Selection("clipboard")
		return got == want
	})
}

func TestKeysReachTheProgramUntouched(t *testing.T) {
	b, w := openWindow(t, "")
	expect := record(t, b, w, "")
	for _, c := range [][2]string{
		{"ctrl+c", "\x03"}, {"ctrl+d", "\x04"}, {"ctrl+z", "\x1a"}, {"ctrl+r", "\x12"}, {"ctrl+a", "\x01"}, {"ctrl+v", "\x16"},
		{"ctrl+x", "\x18"}, {"ctrl+y", "\x19"}, {"ctrl+space", "\x00"}, {"Tab", "\t"}, {"shift+Tab", "\x1b[Z"},
		{"alt+b", "\x1bb"}, {"alt+shift+f", "\x1bF"}, {"alt+period", "\x1b."}, {"F1", "\x1bOP"}, {"F10", "\x1b[21~"}, {"ctrl+F5", "\x1b[15;5~"},
		{"Up", "\x1b[A"}, {"shift+Left", "\x1b[1;2D"}, {"ctrl+Right", "\x1b[1;5C"}, {"shift+Delete", "\x1b[3;2~"},
		{"Escape", "\x1b"}, {"BackSpace", "\x7f"}, {"Return", "\r"}, {"KP_Enter", "\r"}, {"ctrl+Insert", "\x1b[2;5~"},
	} {
		w.Key(c[0])
		expect(c[1])
	}
}

func TestAFullScreenProgramGetsKittyKeysMouseAndFocus(t *testing.T) {
	b, w := openWindow(t, "")
	expect := record(t, b, w, `\033[?1049h\033[H\033[>1u\033[?1000h\033[?1006h\033[?1004h`)
	w.Key("shift+Return", "Return", "ctrl+f")
	expect("\x1b[13;2u\r\x1b[102;5u")
	cell := cells(w.WaitColour(0x090909), len("recording"))
	w.Mouse(cell(4, 2), "click 1", "click 4", "click 3")
	expect("\x1b[<0;5;3M\x1b[<0;5;3m\x1b[<64;5;3M\x1b[<2;5;3M\x1b[<2;5;3m")

	w.Mouse("keydown shift")
	w.Drag(cell(0, 0), cell(6, 0))
	w.Mouse("keyup shift")
	steadyShot(t, w)
	w.Key("ctrl+shift+c")
	waitClipboard(t, w, "record")
	w.Key("ctrl+shift+t", "ctrl+shift+w")
	expect("\x1b[O\x1b[I")
}

func TestLayoutsTypeCorrectly(t *testing.T) {
	b, w := openWindow(t, "")
	expect := record(t, b, w, "")
	const altGr, acute, e, eight, o, c, grave, slash = "108", "48", "26", "17", "32", "54", "49", "61"
	for _, step := range []struct{ layout, xdotool, want string }{
		{"de", "keydown " + altGr + " key " + e + " " + eight + " keyup " + altGr, "€["},
		{"es", "key " + acute + " " + o, "ó"},
		{"ru", "key " + c + " keydown 37 key " + c + " keyup 37", "с\x03"},
		{"us -variant intl", "keydown 50 key " + grave + " keyup 50 key 65 " + slash, "~/"},
	} {
		w.Run("setxkbmap", strings.Fields(step.layout)...)
		steadyShot(t, w)
		w.Run("xdotool", strings.Fields(step.xdotool)...)
		expect(step.want)
	}
}

func TestModesLeftOnByADeadProgramAreReset(t *testing.T) {
	b, w := openWindow(t, "")
	w.Type(`sh -c 'printf "\033[?1003h\033[?1006h\033[>1u"; kill -9 $$'` + "\n")
	w.WaitText("Killed")
	steadyShot(t, w)
	w.Mouse(image.Pt(500, 300), image.Pt(600, 400))
	w.Type("dropped")
	w.Key("ctrl+c")
	w.WaitText(harness.Prompt + " dropped^C")
	if screen := b.Run("read", string(w.Tab().ID)); strings.Contains(screen, "35;") {
		t.Errorf("the mouse typed into the shell: %s", screen)
	}
}

func TestSelectAndCopy(t *testing.T) {
	b, w := openWindow(t, "")
	long := strings.Repeat("wrapped ", 20) + "end"
	cell := show(b, w, "alpha beta/gamma.go   \ndelta 漢字 epsilon\n"+long+"\n")
	for _, c := range []struct {
		want      string
		selecting func()
	}{
		{"beta/gamma.go\ndelta 漢字", func() { w.Drag(cell(6, 1), cell(10, 2)) }},
		{"epsilon", func() { w.Mouse(cell(13, 2), "click --repeat 2 --delay 10 1") }},
		{"lph\nelt", func() { w.Mouse("keydown alt", cell(1, 1), "mousedown 1", cell(4, 2), "mouseup 1", "keyup alt") }},
		{long, func() { w.Mouse(cell(3, 4), "click --repeat 3 --delay 10 1") }},
	} {
		c.selecting()
		harness.Eventually(t, "the selection is "+c.want, func() bool { return w.Selection("primary") == c.want })
		w.Key("ctrl+shift+c")
		waitClipboard(t, w, c.want)
	}
	w.Drag(cell(0, 1), cell(5, 1))
	harness.Eventually(t, "a word is selected", func() bool { return w.Selection("primary") == "alpha" })
	changing(t, w, func() { w.Mouse(cell(30, 10), "click 3") })
	w.Keep("pane-menu", steadyShot(t, w))
	w.Key("Down", "Return")
	waitClipboard(t, w, "alpha")
	w.Mouse("click 2")
	w.WaitText(harness.Prompt + " alpha")
}

func TestDraggingAboveThePaneScrollsTheSelection(t *testing.T) {
	_, w := openWindow(t, "")
	w.Type("seq 100; echo do''ne\n")
	w.WaitText("done\n" + harness.Prompt)
	w.Mouse(image.Pt(600, 400), "mousedown 1", image.Pt(600, 200), image.Pt(264, 2))
	steadyShot(t, w)
	w.Mouse("mouseup 1")
	harness.Eventually(t, "the selection reaches into history", func() bool { return strings.Contains(w.Selection("primary"), "\n1\n2\n3\n") })
}

func TestPaste(t *testing.T) {
	b, w := openWindow(t, "")
	w.Mouse(image.Pt(600, 400), "click 2") // Nobody has a selection yet.
	expect := record(t, b, w, `\033[?2004h`)
	var large strings.Builder
	for i := 0; large.Len() < 1<<20; i++ {
		fmt.Fprintf(&large, "line %d 漢\n", i)
	}
	w.SetClipboard(large.String(), "")
	w.Key("ctrl+shift+v")
	expect("\x1b[200~" + strings.ReplaceAll(large.String(), "\n", "\r") + "\x1b[201~")
	w.SetClipboard("a\x1b[201~b", "")
	w.Key("shift+Insert")
	expect("\x1b[200~a[201~b\x1b[201~")
	w.SetClipboard("\x89PNG", "image/png")
	w.Key("ctrl+shift+v")
	expect("\x16") // On Ctrl+V an agent fetches the image itself.
}

func TestProgramsWriteTheClipboardButNeverReadIt(t *testing.T) {
	b, w := openWindow(t, "")
	hidden := b.Shell()
	b.Run("send", hidden, `printf '\e]52;c;w6nkuK0=\a'`)
	waitClipboard(t, w, "é中")
	record(t, b, w, `\033]52;c;?\007\033[21t\033[5n`)("\x1b[0n")
}

func TestSearch(t *testing.T) {
	const match, current = 0x0000aa, 0x00aa00
	b, w := openWindow(t, "[terminal]\ndark_scheme = 'Marked'\n[schemes.Marked]\nbase = 'Berth Dark'\nmatch = '#0000aa'\ncurrent_match = '#00aa00'\n")
	w.Type("cat " + b.WriteFile("text", "\x1b[48;2;1;2;3m \x1b[m Needle\n"+strings.Repeat("hay\n", 200)+"needle one\n\nneedle two\n") + "\n")
	w.WaitText("needle two\n" + harness.Prompt)
	w.Key("ctrl+f")
	w.Type("needle")
	steadyShot(t, w)
	newest, older := w.WaitColour(current), w.WaitColour(match)
	w.Keep("search", w.Shot())
	w.Key("Return")
	harness.Eventually(t, "Enter steps up", func() bool { return w.Find(current) == older })
	w.Key("shift+Return")
	harness.Eventually(t, "Shift+Enter steps down", func() bool { return w.Find(current) == newest })
	w.Key("Return", "Return")
	w.WaitColour(0x010203)
	w.Key("alt+c")
	harness.Eventually(t, "case rules the first line out", func() bool { return w.Find(0x010203).Empty() || w.Find(current).Empty() })
	w.Key("alt+r")
	w.Type(" t.o")
	harness.Eventually(t, "the pattern matches", func() bool { return w.Find(current).Dx() > newest.Dx() })
	w.Key("Escape")
	harness.Eventually(t, "the marks go", func() bool { return w.Find(current).Empty() })
	w.Type(`clear; printf '%*s\n' $((COLUMNS-9)) cor''ner` + "\n")
	w.WaitText("corner")
	w.Key("ctrl+f")
	w.Type("corner")
	harness.Eventually(t, "the bar gives way to a match under it", func() bool { return w.Find(current).Size() == newest.Size() })
}

func TestScrollingStaysPutAndJumpsBetweenPrompts(t *testing.T) {
	b, w := openWindow(t, "")
	tab := string(w.Tab().ID)
	b.Run("send", tab, `printf '\e]133;A\a\e[48;2;1;2;3m  \e[m\n'; seq 300; echo pau''sed; read; seq 10; echo mo''re`)
	b.WaitText(tab, "paused")
	steadyShot(t, w)
	w.Key("ctrl+shift+k")
	mark := w.WaitColour(0x010203)
	b.Run("send", tab, "")
	b.WaitText(tab, "more")
	steadyShot(t, w)
	same(t, "the scrolled view", w.Find(0x010203), mark)
	w.Type("x")
	harness.Eventually(t, "typing returns to the bottom", func() bool { return w.Find(0x010203).Empty() })
	w.Mouse(image.Pt(600, 400), "click --repeat 120 --delay 2 4")
	w.WaitColour(0x010203)
}

func TestLinksOpenInTheEditorOrBrowserAndNeverRun(t *testing.T) {
	b := start(t)
	opener := b.WriteFile("bin/xdg-open", "#!/bin/sh\necho \"$@\" >> ~/opened\n")
	b.Env = append(b.Env, "PATH="+b.Home+"/bin:/usr/bin:/bin")
	b.WriteFile(b.ConfigFile(), "[terminal]\neditor = ['"+opener+"', 'edit', '{file}', '{line}']\n")
	script := b.WriteFile("run.sh", "#!/bin/sh\necho ran >> ~/opened\n")
	w := b.OpenWindow()
	w.WaitText(harness.Prompt)
	link := func(target string) string { return "\x1b]8;;" + target + "\x1b\\a link\x1b]8;;\x1b\\\n" }
	cell := show(b, w, "http://localhost:1/a?b=$(c)\n"+link("ssh://localhost")+"run.sh:2:5: oops\n"+link("file://"+script))
	opened := ""
	for row, want := range []string{"http://localhost:1/a?b=$(c)\n", "", "edit " + script + " 2\n", "edit " + script + " 1\n"} {
		changing(t, w, func() { w.Mouse("keydown ctrl", cell(3, row+1)) })
		w.Keep("link", steadyShot(t, w))
		w.Mouse("click 1", "keyup ctrl")
		opened += want
		harness.Eventually(t, "the link opens as "+want, func() bool { return b.ReadFile("opened") == opened })
		waitNames(b, "bash")
	}
}

func TestADragSendsFewSignalsAndATabSwitchNone(t *testing.T) {
	b, w := openWindow(t, "")
	w.Type(`sh -c 'trap "stty size >> sizes" WINCH; echo wai""ting; while :; do sleep 0.01; done'` + "\n")
	w.WaitText("waiting")
	var drag []string
	for width := 1080; width >= 700; width -= 20 {
		drag = append(drag, "windowsize", w.XID, strconv.Itoa(width), "700", "sleep", "0.015")
	}
	w.Run("xdotool", drag...)
	steadyShot(t, w)
	final := w.WaitTab("the pane narrows", func(tab protocol.TabInfo) bool { return tab.Panes[0].Size.Cols < 70 }).Panes[0].Size
	harness.Eventually(t, "the last size arrives", func() bool {
		return strings.HasSuffix(b.ReadFile("sizes"), fmt.Sprintf("%d %d\n", final.Rows, final.Cols))
	})
	signals := b.ReadFile("sizes")
	if count := strings.Count(signals, "\n"); count > len(drag)/6/2 {
		t.Errorf("%d moves sent %d signals", len(drag)/6, count)
	}
	changing(t, w, func() { w.Key("ctrl+shift+t") })
	changing(t, w, func() { w.Key("alt+1") })
	steadyShot(t, w)
	same(t, "the signals", b.ReadFile("sizes"), signals)
}

func TestADevshellIsEnteredOnlyOnceTrusted(t *testing.T) {
	b := start(t)
	b.WriteFile("bin/nix", "#!/bin/sh\necho \"nix $*\" >> ~/ran\necho 'error: broken flake'\nexit 1\n")
	b.Env = append(b.Env, "PATH="+b.Home+"/bin:/usr/bin:/bin")
	b.WriteFile("app/flake.nix", "{}")
	w := b.OpenWindow("app")
	w.WaitText(harness.Prompt)
	w.Keep("devshell", steadyShot(t, w))
	same(t, "what ran", b.ReadFile("ran"), "")

	palette(w, "nix devshell")
	w.Key("Return")
	w.WaitTab("the failure stays in view", func(tab protocol.TabInfo) bool { return tab.Panes[0].ExitCode != nil })
	w.WaitText("error: broken flake")
	w.Keep("exited", steadyShot(t, w))
	const develop = "nix develop --extra-experimental-features nix-command flakes"
	b.Run("wait", b.Run("open", "--cwd", "app", "--", "make", "all"), "--exit")
	same(t, "what ran", b.ReadFile("ran"), develop+"\n"+develop+" --command make all\n")

	palette(w, "nix devshell")
	w.Key("ctrl+shift+t")
	w.WaitTab("a plain shell opens", named("bash"))
}

func TestDroppedFilesTypeTheirPathsAndALayoutOpens(t *testing.T) {
	b, w := openWindow(t, "")
	inPane := image.Pt(600, 400)
	w.Type("cat ")
	w.Drop(inPane, b.WriteFile("it's $(a) 100%20 #1?.txt", "first,"), b.WriteFile("漢 字", "second\n"))
	w.WaitText("漢 字")
	w.Key("Return")
	w.WaitText("first,second")

	w.Drop(inPane, b.WriteFile("app/a b.clave", `{"name":"Dropped","sessions":[{"cwd":".","name":"from the file"}]}`))
	w.WaitTab("the layout starts", named("from the file"))
}

func TestSearchOpensInAPaneThatIsNotYetPainted(t *testing.T) {
	b, w := openWindow(t, "")
	b.Shell("--name", "other")
	steadyShot(t, w)
	pid := b.Status().WindowPIDs
	for range 10 {
		w.Key("--delay", "0", "alt+2", "ctrl+shift+f", "alt+1", "ctrl+shift+f")
	}
	w.Key("ctrl+shift+t")
	harness.Eventually(t, "the window still takes keys", func() bool { return len(b.Tabs()) == 3 })
	same(t, "the window's process", fmt.Sprint(b.Status().WindowPIDs), fmt.Sprint(pid))
}
