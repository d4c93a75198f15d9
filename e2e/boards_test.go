//go:build linux

package e2e

import (
	"encoding/json"
	"fmt"
	"image"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"berth/agents/herdr/herdrtest"
	"berth/e2e/harness"
	"berth/protocol"
	"berth/workspace"
)

const boardKey = "ctrl+shift+alt+b"

// Places on a board in a window of the default size and zoom.
var (
	canvasCorner = image.Pt(0, 36)
	emptyCanvas  = image.Pt(1122, 694)
	hideButton   = image.Pt(1095, 18)
)

// boardWindow is a window whose boards are read from the state file, as no command lists them.
type boardWindow struct {
	*harness.Window
	b *harness.Berth
}

// openBoard opens a window with `berth board`.
func openBoard(b *harness.Berth, theme string, name ...string) boardWindow {
	b.WriteFile(b.ConfigFile(), "[appearance]\ntheme = '"+theme+"'\n")
	b.WriteFile(".profile", "PS1='login$ '\nunset HISTFILE\n")
	b.StartDisplay()
	b.Run(append([]string{"board"}, name...)...)
	return nextBoardWindow(b)
}

func nextBoardWindow(b *harness.Berth, known ...*harness.Window) boardWindow {
	w := boardWindow{b.NextWindow(known...), b}
	b.T.Cleanup(func() {
		if b.T.Failed() {
			w.Keep("failed-"+b.T.Name(), w.Capture(image.Rectangle{Max: harness.ScreenSize}))
		}
	})
	return w
}

func (w boardWindow) view() protocol.WindowInfo {
	windows := w.b.List().Windows
	return windows[slices.IndexFunc(windows, func(info protocol.WindowInfo) bool { return info.PID == w.PID })]
}

func (w boardWindow) until(what string, met func() bool) {
	w.b.T.Helper()
	harness.Eventually(w.b.T, what, met)
}

// board returns the board that is up, or the zero one.
func (w boardWindow) board() workspace.Workspace {
	id := w.view().Board
	var state workspace.State
	if err := json.Unmarshal([]byte(w.b.ReadFile(filepath.Join(w.b.Dir, "state", "state.json"))), &state); err != nil {
		w.b.T.Fatal(err)
	}
	if board := state.Workspace(id); board != nil {
		return *board
	}
	return workspace.Workspace{}
}

func (w boardWindow) waitBoard(name string) {
	w.b.T.Helper()
	w.until(fmt.Sprintf("the board in view is %q", name), func() bool { return w.board().Name == name })
	w.rest()
}

func (w boardWindow) rest() *image.RGBA { return steadyShot(w.b.T.(*testing.T), w.Window) }

// opening does something that opens a dialog, a menu or a picker, and waits for that.
func (w boardWindow) opening(act func()) {
	changing(w.b.T.(*testing.T), w.Window, act)
	w.rest()
}

// adding does something that adds a pane, and returns that once it has the keyboard.
func (w boardWindow) adding(act func()) (added *workspace.Tab) {
	w.b.T.Helper()
	before := len(w.board().Tabs)
	act()
	w.until("a pane is added", func() bool {
		tabs := w.board().Tabs
		if len(tabs) > before {
			added = tabs[len(tabs)-1]
		}
		return added != nil && w.view().Keyed == added.ID
	})
	return added
}

func (w boardWindow) add(command string) *workspace.Tab {
	w.b.T.Helper()
	return w.adding(func() { palette(w.Window, command) })
}

func (w boardWindow) frame(tab *workspace.Tab) image.Rectangle {
	board := w.board()
	f := board.Tab(tab.ID).Item.Frame
	return image.Rect(f.X, f.Y, f.X+f.Width, f.Y+f.Height).Add(canvasCorner)
}

func (w boardWindow) screen(tab *workspace.Tab) string {
	text, _, _ := w.b.Try("read", string(tab.ID), "--all")
	return text
}

// waitShown allows for a terminal that has yet to start.
func (w boardWindow) waitShown(tab *workspace.Tab, text string) {
	w.b.T.Helper()
	w.until(fmt.Sprintf("the terminal shows %q", text), func() bool { return strings.Contains(w.screen(tab), text) })
}

// pid has the shell with the keyboard say which process it is.
func (w boardWindow) pid() int {
	w.b.T.Helper()
	return w.ask("echo $$")
}

// ask runs a command that prints a number.
func (w boardWindow) ask(command string) (answer int) {
	w.b.T.Helper()
	w.b.WriteFile("answer", "")
	w.Type(command + " >~/answer\n")
	w.until("the shell answers", func() bool {
		_, err := fmt.Sscanln(w.b.ReadFile("answer"), &answer)
		return err == nil
	})
	return answer
}

func (w boardWindow) waitEnded(pid int) {
	w.b.T.Helper()
	w.until("the shell has ended", func() bool { return !harness.Alive(pid) })
}

func (w boardWindow) padFile(tab *workspace.Tab) string {
	return filepath.Join(w.b.Dir, "state", "pads", string(tab.Panes[0].Pad.ID)+".txt")
}

func (w boardWindow) waitPad(tab *workspace.Tab, text string) {
	w.b.T.Helper()
	w.until(fmt.Sprintf("the pad holds %q", text), func() bool { return w.b.ReadFile(w.padFile(tab)) == text })
}

func (w boardWindow) enter(tab *workspace.Tab) {
	w.b.T.Helper()
	w.Click(w.frame(tab).Min.Add(image.Pt(150, 15)))
	w.until("the pane has the keyboard", func() bool { return w.view().Keyed == tab.ID })
	w.rest()
}

func TestBoardWithEveryKindOfPaneComesBackAfterARestart(t *testing.T) {
	const pageColour = 0x2457c5
	site := httptest.NewServer(http.HandlerFunc(func(page http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(page, "<!doctype html><title>Status</title><body style='background:#%06x;color:white'><h1>All is well</h1>", pageColour)
	}))
	defer site.Close()
	b := start(t)
	w := openBoard(b, "dark")
	w.waitBoard("Board")
	w.Keep("board-empty", w.Shot())

	pad := w.adding(func() { w.Key("Return") })
	w.Type("Release notes\nask about the flaky test")
	w.waitPad(pad, "Release notes\nask about the flaky test")

	w.opening(func() { w.Click(image.Pt(850, 18)) })
	w.Keep("board-picker", w.Shot())
	w.opening(func() { w.Key("Down", "Return") })
	terminal := w.adding(func() { w.Click(image.Pt(780, 18)) })
	w.waitShown(terminal, "login$")
	w.Type("cd /usr; echo started as $0\n")
	w.waitShown(terminal, "started as -")
	shell := w.pid()

	page := w.add("New web pane")
	w.rest()
	w.Key("ctrl+l")
	w.Type(site.URL + "\n")
	w.WaitColour(pageColour)
	from := w.frame(page)
	w.Drag(from.Max.Sub(image.Pt(6, 6)), from.Max.Sub(image.Pt(6+200, 6+224)))
	w.Drag(from.Min.Add(image.Pt(150, 15)), image.Pt(16+150, 328+15).Add(canvasCorner))
	w.until("the page has moved and shrunk", func() bool { return w.frame(page) == image.Rect(16, 328, 16+480, 328+296).Add(canvasCorner) })

	w.enter(terminal)
	w.Key("Escape")
	w.Key("ctrl+c")
	w.Keep("board-dark", w.rest())
	before := w.board()
	if len(before.Tabs) != 3 || before.Tabs[2].ID != terminal.ID {
		t.Fatalf("Esc in a terminal hid the board, or a click did not raise it: %+v", before)
	}

	b.Quit()
	w.waitEnded(shell)
	w = openBoard(b, "light")
	if after := w.board(); !slices.Equal(after.Frames(), before.Frames()) {
		t.Errorf("the panes were at %v, and came back at %v", before.Frames(), after.Frames())
	}
	w.WaitColour(pageColour)
	w.waitShown(terminal, "login$")
	if screen := w.screen(terminal); strings.Contains(screen, "started as") {
		t.Errorf("the terminal is not fresh:\n%s", screen)
	}
	w.enter(terminal)
	w.Type("pwd\n")
	w.waitShown(terminal, "\n/usr\n")
	w.enter(pad)
	w.Key("ctrl+End")
	w.Type(" today")
	w.waitPad(pad, "Release notes\nask about the flaky test today")
	w.Keep("board-light", w.rest())
}

func TestBoardTerminalIsEphemeralAndAsksAboutCommands(t *testing.T) {
	b := start(t)
	w := openBoard(b, "dark")
	w.waitBoard("Board")
	terminal := w.add("New terminal")
	w.waitShown(terminal, "login$")
	shell := w.pid()

	rows := func() int { return strings.Count(b.Run("read", string(terminal.ID), "--screen"), "\n") }
	withNote, frame := rows(), w.frame(terminal)
	w.Click(image.Pt(frame.Max.X-35, frame.Min.Y+75))
	w.until("Got it collapses the note", func() bool { return w.board().Board.Explained && rows() > withNote })
	w.Keep("board-strip-collapsed", w.rest())
	w.Click(frame.Min.Add(image.Pt(50, 45)))
	w.until("the note comes back", func() bool { return rows() == withNote })

	b.Kill(w.PID, syscall.SIGKILL)
	w = nextBoardWindow(b, w.Window)
	if w.waitBoard("Board"); w.pid() != shell {
		t.Error("a crashed window ended the shell")
	}

	w.Click(emptyCanvas)
	w.until("no pane has the keyboard", func() bool { return w.view().Keyed == "" })
	w.rest()
	w.Key("Escape")
	w.waitBoard("")
	w.waitEnded(shell)

	run := func(marker string) (shell int) {
		w.Key(boardKey)
		w.waitBoard("Board")
		w.waitShown(terminal, "login$")
		w.enter(terminal)
		shell = w.pid()
		w.Type("sh -c 'echo " + marker + "$((6*7)); exec sleep 1000'\n")
		w.waitShown(terminal, marker+"42")
		return shell
	}
	shell = run("kept")
	w.opening(func() { w.Click(hideButton) })
	w.Keep("board-question", w.Shot())
	w.opening(func() { w.Key("Escape") })
	if w.view().Board == "" || !harness.Alive(shell) {
		t.Fatal("Cancel hid the board or ended its shell")
	}
	w.opening(func() { b.Run("board") })
	w.Key("Return")
	w.waitBoard("")
	if kept := w.Tab().Panes[0]; kept.PID != shell || kept.Command != "sleep" {
		t.Errorf("the tab in view holds %+v, not the shell %d", kept, shell)
	}

	shell = run("ended")
	w.opening(func() { w.Key(boardKey) })
	w.Key("Tab", "Tab", "Return")
	w.waitBoard("")
	w.waitEnded(shell)

	// Nobody can be asked when the window closes.
	shell = run("left")
	w.Close()
	w.until("the command is kept as a tab", func() bool {
		tabs := b.Tabs()
		return len(tabs) == 2 && tabs[1].Panes[0].PID == shell
	})
}

func TestTmuxSessionSurvivesHidingTheBoard(t *testing.T) {
	b := start(t)
	sockets, err := os.MkdirTemp("", "tmux") // A test's own folder is too long for a socket.
	if err != nil {
		t.Fatal(err)
	}
	b.Env = append(b.Env, "TMUX_TMPDIR="+sockets)
	tmux := func(args ...string) string {
		command := exec.Command("tmux", args...)
		command.Env = b.Env
		output, _ := command.Output()
		return string(output)
	}
	t.Cleanup(func() {
		tmux("kill-server")
		_ = os.RemoveAll(sockets)
	})
	w := openBoard(b, "dark")
	w.waitBoard("Board")
	terminal := w.add("New terminal")
	w.waitShown(terminal, "login$")
	client := func() workspace.Client { return w.board().Tabs[0].Item.Client }

	w.Type("tmux new -s typed\n")
	w.waitShown(terminal, "[typed]")
	w.Key("ctrl+b", "d")
	if w.waitShown(terminal, "detached"); client() != workspace.ClientShell {
		t.Error("a typed command was remembered")
	}

	shell, frame := w.pid(), w.frame(terminal)
	w.rest()
	w.Click(image.Pt(frame.Max.X-115, frame.Min.Y+45))
	w.waitEnded(shell)
	w.waitShown(terminal, "[berth-")
	w.waitShown(terminal, "login$")
	inTmux := w.pid()
	w.Type("echo mark''ed; sleep 1000\n")
	w.waitShown(terminal, "marked")
	w.Keep("board-tmux", w.rest())

	w.Key(boardKey)
	w.waitBoard("")
	w.until("the client has gone", func() bool { return tmux("list-clients") == "" })
	w.Key(boardKey)
	if w.waitShown(terminal, "marked"); !harness.Alive(inTmux) || client() != workspace.ClientTmux {
		t.Fatal("the session or the choice of client was lost")
	}

	w.rest()
	palette(w.Window, "New shell")
	w.until("the client is forgotten", func() bool { return client() == workspace.ClientShell && tmux("list-clients") == "" })
	w.rest()
	palette(w.Window, "Open tmux")
	w.waitShown(terminal, "marked")
	w.Key("ctrl+b", "d")
	b.Run("wait", string(terminal.ID), "--exit")
	w.Keep("board-tmux-left", w.rest())
	palette(w.Window, "Start fresh shell")
	w.until("the client is forgotten", func() bool { return client() == workspace.ClientShell })
	w.waitShown(terminal, "login$")
}

func TestHerdrPanesOnABoard(t *testing.T) {
	b := start(t)
	stand := herdrtest.New(t)
	theirs := stand.Start(t, b.Home, "/bin/sh")
	b.Env = stand.Environ(b.Env)
	theirs.Type("echo from''herdr\r")
	w := openBoard(b, "dark")
	w.waitBoard("Board")

	ui := w.add("New Herdr terminal")
	w.waitShown(ui, herdrtest.UIText)
	w.opening(func() { palette(w.Window, "Add an existing Herdr pane") })
	w.Keep("board-herdr-picker", w.Shot())
	watched := w.adding(func() { w.Key("Return") })
	w.waitShown(watched, "fromherdr")
	w.Type("echo ignored\n")
	w.Keep("board-herdr", w.rest())

	frame := w.frame(watched)
	w.opening(func() { w.Click(image.Pt(frame.Max.X-45, frame.Min.Y+45)) })
	w.Type("echo con''trolled\n")
	w.waitShown(watched, "controlled")

	w.Key(boardKey)
	w.waitBoard("")
	w.Key(boardKey)
	w.waitShown(ui, herdrtest.UIText)
	w.waitShown(watched, "controlled")
	w.enter(watched)
	w.Type("echo ignored\n")
	w.rest()
	theirs.Type("echo la''st\r")
	if w.waitShown(watched, "last"); strings.Contains(w.screen(watched), "ignored") {
		t.Errorf("a read-only pane took typing:\n%s", w.screen(watched))
	}
	theirs.Close()
	b.Run("wait", string(watched.ID), "--exit")
	w.Keep("board-herdr-closed", w.rest())
}

func TestPadsAreNeverLost(t *testing.T) {
	b := start(t)
	w := openBoard(b, "light")
	w.waitBoard("Board")
	pad := w.add("New pad")
	w.Type("one")
	w.waitPad(pad, "one")
	more := func(typed, whole string) {
		t.Helper()
		w.enter(w.board().Tabs[0])
		w.Key("ctrl+End")
		w.Type(typed)
		w.waitPad(pad, whole)
	}

	b.Kill(w.PID, syscall.SIGKILL)
	w = nextBoardWindow(b, w.Window)
	w.waitBoard("Board")
	more(" two", "one two")

	// The host dies without ever having read these keys.
	host := *b.Status().HostPID
	b.Kill(host, syscall.SIGSTOP)
	w.opening(func() { w.Type(" three") })
	b.Kill(host, syscall.SIGKILL)
	w.waitPad(pad, "one two three")
	w.waitBoard("Board")

	folder := filepath.Dir(w.padFile(pad))
	w.enter(pad)
	if err := os.Rename(folder, folder+".away"); err != nil {
		t.Fatal(err)
	}
	b.WriteFile(folder, "a file where the folder should be")
	w.Key("ctrl+End")
	w.opening(func() { w.Type(" four") })
	w.Keep("board-pad-unsaved", w.Shot())
	if _, complaint, _ := b.Try("quit"); !strings.Contains(complaint, "cannot be saved") {
		t.Fatalf("quitting with unsaved text said %q", complaint)
	}
	if err := os.Remove(folder); err != nil {
		t.Fatal(err)
	}
	w.waitPad(pad, "one two three four")

	w.Key("ctrl+shift+w")
	w.until("the pad has closed", func() bool { return len(w.board().Tabs) == 0 })
	w.opening(func() { palette(w.Window, "Restore a pad") })
	w.Keep("board-restore", w.Shot())
	w.adding(func() { w.Key("Return") })
	more(" five", "one two three four five")

	deleted := w.board().ID
	palette(w.Window, "Delete board")
	w.until("an empty board takes its place", func() bool { return w.board().ID != deleted })
	w.opening(func() { palette(w.Window, "Restore a pad") })
	w.Key("Return")
	w.waitBoard("Board 2")
	more(" six", "one two three four five six")

	// What is typed before a new pad shows belongs in that one.
	w.opening(func() { w.Key("ctrl+shift+p") })
	next := w.adding(func() {
		host = *b.Status().HostPID
		b.Kill(host, syscall.SIGSTOP)
		w.Type("New pad\nearly")
		w.rest()
		b.Kill(host, syscall.SIGCONT)
		w.Type(" and late")
	})
	w.waitPad(next, "early and late")
	w.waitPad(pad, "one two three four five six")
}

func TestNamedBoardsFromTheKeyboardAndTheCommandLine(t *testing.T) {
	b := start(t)
	if _, complaint, status := b.Try("board"); status == 0 || !strings.Contains(complaint, "display") {
		t.Errorf("with no display: status %d, %q", status, complaint)
	}
	w := openBoard(b, "dark")
	w.waitBoard("Board")
	pad := w.add("New pad")
	w.rest()
	terminal := w.adding(func() { w.Key("ctrl+shift+t") })
	w.waitShown(terminal, "login$")
	shell := w.pid()

	usual := w.ask("tput cols")
	w.opening(func() { w.Key("ctrl+shift+z") })
	if zoomed := w.ask("tput cols"); zoomed <= usual {
		t.Errorf("a zoomed terminal has %d columns, and had %d", zoomed, usual)
	}

	w.opening(func() { w.Key("ctrl+shift+bracketright") })
	w.opening(func() { w.Key("Escape") })
	from := w.frame(pad)
	w.Key("Right", "Right", "Down", "shift+Down")
	moved := image.Rectangle{Min: from.Min.Add(image.Pt(32, 16)), Max: from.Max.Add(image.Pt(32, 32))}
	w.until("the keys have moved and resized the pad", func() bool { return w.frame(pad) == moved })
	w.Keep("board-keys", w.rest())

	// The second drag starts over the terminal, which must not get it.
	for _, by := range []image.Point{{400, 160}, {-80, 80}} {
		grip := moved.Min.Add(image.Pt(150, 15))
		w.Drag(grip, grip.Add(by))
		moved = moved.Add(by)
		w.until("the pad has moved", func() bool { return w.frame(pad) == moved })
	}

	w.opening(func() { palette(w.Window, "New board") })
	w.Type("Ideas\n")
	w.waitBoard("Ideas")
	w.waitEnded(shell)
	w.opening(func() { palette(w.Window, "Set up Herdr") })
	w.opening(func() { w.Key("Return") })
	w.Keep("board-set-up-herdr", w.Shot())
	w.Key("Escape")

	if _, complaint, _ := b.Try("board", "nothing"); !strings.Contains(complaint, `"Board", "Ideas"`) {
		t.Errorf("an unknown name gave %q", complaint)
	}
	b.Run("board", "board")
	w.waitBoard("Board")
	w.waitShown(terminal, "login$")
	w.enter(terminal)
	shell = w.pid()

	w.Key("ctrl+shift+n")
	other := nextBoardWindow(b, w.Window)
	other.rest()
	other.Key(boardKey)
	other.waitBoard("Board")
	if other.enter(terminal); w.view().Board != "" || other.pid() != shell {
		t.Error("the board did not move to the other window with its shell")
	}
	other.Run("xdotool", "windowsize", "--sync", other.XID, "480", "320")
	other.Keep("board-small", other.rest())

	w.Activate()
	w.until("the first window is in front", func() bool { return w.view().Focused })
	b.Run("board")
	other.until("the board's window is raised", func() bool { return other.view().Focused && other.view().Board != "" })
	b.Run("board")
	other.waitBoard("")
}

func TestAgentsNeedACardForAnythingOnABoard(t *testing.T) {
	b := start(t)
	w := openBoard(b, "dark")
	w.waitBoard("Board")
	terminal := w.add("New terminal")
	w.waitShown(terminal, "login$")
	b.WriteFile(b.ConfigFile(), b.StandInSettings())
	var id string
	w.until("the stand-in is known", func() bool {
		id, _, _ = b.Try("open", "--agent", "standin")
		return id != ""
	})
	agent := b.Agent(strings.TrimSpace(id))

	if listed := agent.Call("list", "{}"); strings.Contains(listed, string(terminal.Main)) || strings.Contains(listed, `"Board"`) {
		t.Errorf("an agent is told of the board: %s", listed)
	}
	for _, tool := range []string{"read_session", "focus", "close_session"} {
		pending(t, agent, tool, `{"sessionId":%q}`, terminal.ID)
	}
	agent.Call("focus", `{"sessionId":%q}`, agent.ID)
	w.until("the agent's tab is under the board", func() bool { return string(w.view().Tab) == agent.ID })
	if w.view().Board == "" {
		t.Error("an agent hid the board")
	}
}

func TestTheAssistantArrangesABoardButReadsOnlyItsTerminals(t *testing.T) {
	b, window, assistant := withAssistant(t, everyAddOn)
	w := boardWindow{window, b}
	terminal := &workspace.Tab{ID: workspace.TabID(harness.Field(assistant.Call("open_board_terminal", `{}`), "paneId"))}
	w.waitBoard("Board")
	w.enter(terminal)
	w.Type("sh -c 'echo busy$((6*7)); exec sleep 1000'\n")
	w.waitShown(terminal, "busy42")
	holds(t, assistant.Call("read_session", `{"sessionId":%q}`, terminal.ID), "busy42")
	page := w.add("New web pane")
	w.rest()
	pad := w.add("New pad")
	w.Type("private words")
	w.waitPad(pad, "private words")

	listed := assistant.Call("list_boards", `{}`)
	if holds(t, listed, `"kind":"terminal"`, `"kind":"page"`, `"kind":"pad"`); strings.Contains(listed, "private") {
		t.Errorf("the list has a pad's text: %s", listed)
	}
	for _, tab := range []*workspace.Tab{page, pad} {
		fails(t, assistant, "neither a terminal", "read_session", `{"sessionId":%q}`, tab.ID)
	}
	const arrange = `{"paneId":%q,"frame":{"x":400,"y":440,"width":%d,"height":200},"stack":"back"}`
	fails(t, assistant, "at least", "arrange_board_pane", arrange, pad.ID, 10)
	assistant.Call("arrange_board_pane", arrange, pad.ID, 320)
	if w.board().Tabs[0].ID != pad.ID || w.frame(pad) != image.Rect(400, 440, 720, 640).Add(canvasCorner) {
		t.Errorf("the pad is at %v", w.frame(pad))
	}
	w.Keep("board-assistant", w.rest())

	assistant.Call("close_board_pane", `{"paneId":%q}`, page.ID)
	assistant.Call("close_board_pane", `{"paneId":%q}`, pad.ID)
	pending(t, assistant, "close_board_pane", `{"paneId":%q}`, terminal.ID)
	if left := w.board().Tabs; len(left) != 1 || b.ReadFile(w.padFile(pad)) != "private words" {
		t.Errorf("%d panes are left, and the pad's file holds %q", len(left), b.ReadFile(w.padFile(pad)))
	}
	setAssistant(b, "")
	fails(t, assistant, "not granted", "list_boards", `{}`)
}
