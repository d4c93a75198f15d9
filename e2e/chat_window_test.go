//go:build linux

package e2e

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"berth/e2e/agentkit"
	"berth/e2e/harness"
	"berth/protocol"
)

const richAnswer = "## What I found\n\nThe **parser** drops the last line of `input.txt`; see [the notes](https://example.test/notes).\n\n" +
	"1. Read the file *once*\n2. Keep what follows the last newline\n\n" +
	"```go\nfunc lines(text string) []string {\n\treturn strings.Split(text, \"\\n\") // 日本語\n}\n```\n\n" +
	"| Case | Lines |\n|---|--:|\n| empty | 0 |\n| no newline | 1 |\n\nThat is all."

// chatWindow is a window on a chat with a real CLI.
type chatWindow struct {
	*harness.Window
	t     *testing.T
	berth *harness.Berth
	model *agentkit.Model
	home  agentkit.Home
	pane  string
}

func openChatWindow(t *testing.T, title, theme string) *chatWindow {
	b, model, home := withRealAgents(t)
	b.WriteFile(b.ConfigFile(), "[appearance]\ntheme = '"+theme+"'\n")
	w := b.OpenWindow(home.Project)
	w.WaitTab("a first tab opens", withPanes(1))
	w.Key("ctrl+shift+h")
	w.Type(title + "\n")
	tab := w.WaitTab("the chat opens", func(tab protocol.TabInfo) bool { return len(tab.Panes) == 1 && tab.Panes[0].Agent != nil })
	c := &chatWindow{w, t, b, model, home, string(tab.Focused)}
	waitState(b, c.pane, protocol.StateIdle)
	return c
}

// shows waits until the transcript, copied as a person would with nothing typed, holds a text.
func (c *chatWindow) shows(text string) {
	c.t.Helper()
	harness.Eventually(c.t, "the transcript shows "+text, func() bool {
		c.Key("ctrl+a", "ctrl+c")
		return strings.Contains(c.Selection("clipboard"), text)
	})
}

func (c *chatWindow) keep(name string) {
	size := c.Size()
	c.Click(image.Pt(size.X*2/3, size.Y-58))
	c.Keep(name, steadyShot(c.t, c.Window))
}

// answer makes a choice by keyboard. Enter is repeated, since a new card ignores it for a moment.
func (c *chatWindow) answer(shot string, keys ...string) {
	c.t.Helper()
	waitState(c.berth, c.pane, protocol.StateBlocked)
	steadyShot(c.t, c.Window)
	c.Key(keys...)
	c.Keep(shot, steadyShot(c.t, c.Window))
	harness.Eventually(c.t, "the request is answered", func() bool {
		c.Key("Return")
		return c.Tab().Panes[0].State != protocol.StateBlocked
	})
}

func TestKeysFollowTheKeyboardInOrder(t *testing.T) {
	b, model, home := withRealAgents(t)
	w := b.OpenWindow(home.Project)
	w.WaitText(harness.Prompt)
	// The host is held up over the first words, and typing goes on until well after the pane has appeared.
	typeAfter := func(key, start, end string) string {
		host := *b.Status().HostPID
		b.Kill(host, syscall.SIGSTOP)
		func() {
			defer b.Kill(host, syscall.SIGCONT)
			w.Key(key)
			w.Type(start)
		}()
		var rest string
		for i := range 100 {
			rest += fmt.Sprint(" ", i)
		}
		w.Type(rest + end + "\n")
		return start + rest
	}
	asks := func(key, start string, theAssistant bool) {
		t.Helper()
		want := typeAfter(key, start, "")
		request := model.Await(t, start, 0)
		holds(t, request.Prompt, want)
		same(t, "whether the assistant got it", request.Offers("list_sessions"), theAssistant)
	}
	w.Key("ctrl+shift+h")
	w.Type("Claude")
	asks("Return", "from a shell to a new chat", false)
	asks(assistantKey, "from that chat to the assistant", true)
	command := typeAfter("ctrl+shift+t", "echo from the assistant to a shell", " >"+b.Home+"/typed")
	waitFile(b, "typed", strings.TrimPrefix(command, "echo ")+"\n")

	b.Quit()
	w = b.OpenWindow()
	w.WaitText(harness.Prompt)
	asks(assistantKey, "while the assistant is resumed", true)
}

func TestChatWindow(t *testing.T) {
	for name, look := range map[string][2]string{"claude": {"Claude", "dark"}, "codex": {"Codex", "light"}} {
		t.Run(name, func(t *testing.T) {
			c := openChatWindow(t, look[0], look[1])
			c.keep(name + "-chat-empty")
			c.streamsAndQueues(name)
			c.asksPermission(name)
			c.runsCommands(name)
		})
	}
}

func (c *chatWindow) streamsAndQueues(name string) {
	slow, release := agentkit.Drawl(richAnswer)
	endless, _ := agentkit.Drawl("Never finishing")
	c.model.When("second line", agentkit.Think("Where does it go wrong?", slow))
	c.model.When("And then", endless)
	c.Type("Find the bug")
	c.Key("shift+Return")
	c.Type("second line\n")
	c.model.Await(c.t, "Find the bug\nsecond line", 0)
	c.Type("And then?\n")
	c.keep(name + "-chat-queued")
	release()
	c.shows("Keep what follows the last newline")
	c.shows("Never")
	c.Key("Escape")
	waitState(c.berth, c.pane, protocol.StateIdle)
	c.keep(name + "-chat-answer")
}

func (c *chatWindow) asksPermission(name string) {
	made := filepath.Join(c.home.Project, "made.go")
	c.model.When("Make files", agentkit.Run("touch refused"), agentkit.Say("Not made."))
	c.model.When("Write code", agentkit.Write(made, `const greeting = "hello"`), agentkit.Say("Written."))
	c.model.When("meant for the composer", agentkit.Say("Noted."))
	c.Type("Make files\n")
	waitState(c.berth, c.pane, protocol.StateBlocked)
	steadyShot(c.t, c.Window)
	c.Type("y 1 meant for the composer\n")
	c.answer(name+"-chat-permission", "Tab", "Up")
	c.shows("Noted.")
	c.shows("denied")
	if _, err := os.Stat(filepath.Join(c.home.Project, "refused")); err == nil {
		c.t.Error("the denied command ran")
	}

	c.Type("Write code\n")
	// Codex edits its own folder unasked.
	if name == "claude" {
		c.answer(name+"-chat-edit", "Tab")
	}
	c.shows("Written.")
	c.shows(`+ const greeting = "hello"`)
	if _, err := os.Stat(made); err != nil {
		c.t.Error(err)
	}
}

func (c *chatWindow) runsCommands(name string) {
	c.Type("!echo $((6*7)) things; exit 3\n")
	c.shows("42 things\nExit status 3")
	c.Type("!echo $((8*8)) started; sleep 600\n")
	c.shows("64 started")
	c.Key("Escape")
	c.shows("Cancelled")
	c.keep(name + "-chat-commands")
}

func TestChatDraftAttachmentsSearchAndResume(t *testing.T) {
	c := openChatWindow(t, "Claude", "light")
	// Claude Code ends a prompt that has an image with words of its own.
	c.model.When("", agentkit.Say("A rare quokka."))
	c.model.When("Still there", agentkit.Call("AskUserQuestion", `{"questions":[{"header":"Storage","question":"Where should sessions be kept?","multiSelect":false,
		"options":[{"label":"SQLite","description":"One file, and queries when they are needed"},{"label":"JSON","description":"Easy to read by hand"}]}]}`), agentkit.Say("Resumed."))
	notes := c.berth.WriteFile("notes.txt", "notes")
	middle := c.Size().Div(2)
	changing(t, c.Window, func() { c.Drop(middle, notes, notes+".missing") })
	// Noise, so that it is too large to be handed over in one piece.
	noise, picture := image.NewRGBA(image.Rect(0, 0, 700, 700)), &bytes.Buffer{}
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	if err := png.Encode(picture, &image.NRGBA{Pix: noise.Pix, Stride: noise.Stride, Rect: noise.Rect}); err != nil {
		t.Fatal(err)
	}
	c.SetClipboard(picture.String(), "image/png")
	changing(t, c.Window, func() { c.Key("ctrl+v") })
	c.Type("half a thought")
	c.keep("chat-attachments")
	c.Key("alt+1")
	c.WaitTab("the shell is in view", func(tab protocol.TabInfo) bool { return tab.Panes[0].Agent == nil })
	c.Key("alt+2")
	c.WaitTab("the chat is in view", func(tab protocol.TabInfo) bool { return tab.Panes[0].Agent != nil })
	steadyShot(t, c.Window)
	c.Type(" finished\n")
	holds(t, c.model.Await(t, "", 0).Body, "half a thought finished", notes, `"media_type":"image/`)
	c.shows("quokka")

	c.Key("ctrl+f")
	c.Type("QUOK")
	c.Keep("chat-search", steadyShot(t, c.Window))
	c.Key("Escape", "ctrl+c")
	harness.Eventually(t, "the match is copied", func() bool { return c.Selection("clipboard") == "quok" })

	c.berth.Kill(c.Tab().Panes[0].PID, 9)
	c.WaitTab("the CLI has ended", func(tab protocol.TabInfo) bool { return tab.Panes[0].ExitCode != nil })
	c.keep("chat-ended")
	c.Key("Return")
	c.WaitTab("it is back", func(tab protocol.TabInfo) bool { return tab.Panes[0].ExitCode == nil })
	c.shows("A rare quokka.")

	c.Key("ctrl+shift+d")
	c.WaitTab("the chat is narrow", withPanes(2))
	c.Click(image.Pt(middle.X*3/4, middle.Y))
	c.WaitTab("a click gives it the keyboard", func(tab protocol.TabInfo) bool { return string(tab.Focused) == c.pane })
	steadyShot(t, c.Window)
	c.Type("Still there?\n")
	c.answer("chat-question", "Tab", "Down")
	holds(t, c.model.Await(t, "Still there", 1).Results[0], "JSON")

	terminalButton := image.Pt(316, c.Size().Y-29)
	c.Click(terminalButton)
	waitView(c.berth, "the terminal panel opens", func(view protocol.WindowInfo) bool { return view.Panel != "" })
	c.Keep("chat-panel", steadyShot(t, c.Window))
}
