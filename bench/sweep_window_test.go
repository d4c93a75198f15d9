//go:build linux

package bench

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"time"

	"berth/e2e/harness"
	"berth/protocol"
)

// X key codes that only the sweep presses.
const (
	keyEnter, keyMinus, keyEquals, keyComma, keyGrave = 36, 20, 21, 59, 49
	keyA, keyN, keyO, keyR                            = 38, 57, 32, 27
)

// shown times act until the screen has stopped changing. With no name it only waits for that.
func (s *sweep) shown(name string, act func(), done ...func() bool) {
	const rest = 200 * time.Millisecond
	if name == "" {
		s.screen.timeToRest(s.b, rest/2, act, done...)
		return
	}
	time.Sleep(rand.N(17 * time.Millisecond)) // Or the presses would lock on to the frame clock.
	s.add("window: "+name, s.screen.timeToRest(s.b, rest, act, done...))
}

func (w world) chord(codes ...byte) func() {
	return w.press(append([]byte{keyControl, keyShift}, codes...)...)
}

func (w world) focus(name string) {
	w.Run("call", "clave_focus", fmt.Sprintf(`{"sessionId":%q}`, name))
	w.window.WaitTab(name+" is in view", func(tab protocol.TabInfo) bool { return tab.Name == name })
	time.Sleep(200 * time.Millisecond)
}

// keys times each key, and the one that undoes it if that has a name.
func (s *sweep) keys() {
	escape := s.press(keyEscape)
	both := func(name string, do func(), undoing string, undo func()) {
		for range sweepRounds {
			s.shown(name, do)
			s.shown(undoing, undo)
		}
	}
	s.focus("lead")
	both("terminal panel", s.press(keyControl, keyGrave), "", s.press(keyControl, keyGrave))
	s.focus("logs")
	both("switch tab", s.press(keyControl, keyTab), "", s.chord(keyTab))
	both("switch workspace", s.press(keyShift, keyAlt, keyPageDown), "", s.press(keyShift, keyAlt, keyPageUp))
	both("palette", s.chord(keyP), "", escape)
	both("agent picker", s.chord(keyS), "", escape)
	both("template picker", s.chord(keyM), "", escape)
	both("folder picker", s.chord(keyO), "", escape)
	both("scroll a page", s.press(keyShift, keyPageUp), "", s.press(keyShift, keyPageDown))
	both("sidebar", s.chord(keyB), "", s.chord(keyB))
	both("changes", s.chord(keyG), "", s.chord(keyG))
	both("boards", s.chord(keyAlt, keyB), "", s.chord(keyAlt, keyB))
	both("new tab, to its prompt", s.chord(keyT), "close tab", s.chord(keyW))
	both("reopen tab, to its prompt", s.chord(keyR), "", s.chord(keyW))
	s.focus("logs")
	both("split, to its prompt", s.chord(keyD), "close pane", s.chord(keyW))
}

// summons times what a script or an agent puts on the screen.
func (s *sweep) summons() {
	for range sweepRounds {
		s.shown("berth board", func() { s.Run("board") })
		s.shown("", func() { s.Run("board") })
	}
	for range sweepRounds {
		s.shown("clave_open_window", func() { s.lead.Call("open_window", `{}`) })
		s.NextWindow(s.window).Close()
		harness.Eventually(s.b, "one window is left", func() bool { return len(s.Status().WindowPIDs) == 1 })
		s.window.Activate()
		humanPause()
	}
}

func (s *sweep) settings() {
	for range sweepRounds {
		s.shown("open the settings", s.press(keyControl, keyComma))
		s.shown("", s.press(keyEscape))
		s.window.Activate()
	}
	for i := range sweepRounds + 1 {
		s.shown("font size, saved and applied", s.chord([]byte{keyEquals, keyMinus}[i%2]))
	}
	dark := s.ReadFile(s.ConfigFile())
	for i := range sweepRounds + 1 {
		text := strings.Replace(dark, "'dark'", []string{"'light'", "'dark'"}[i%2], 1)
		s.shown("a theme written to config.toml", func() { s.WriteFile(s.ConfigFile(), text) })
	}
}

// dimmed reports whether a dialog lies over a shell's prompt.
func (w world) dimmed() bool { return !w.screen.shows(promptColour)() }

// worktrees makes them from the window, over MCP and from the command line, and removes the first kind.
func (s *sweep) worktrees() {
	s.focus("logs")
	for i := range sweepRounds {
		branch := fmt.Sprint("task", i)
		s.shown("", s.chord(keyAlt, keyN))
		s.Display.Type(branch)
		s.shown("new worktree, to its prompt and counts", s.press(keyEnter), func() bool {
			return slices.ContainsFunc(s.List().Workspaces, func(in protocol.WorkspaceInfo) bool { return in.Name == branch && in.Git != nil })
		})
		s.shown("", s.chord(keyP))
		s.Display.Type("remove workspace")
		s.shown("what removing a worktree would lose", s.press(keyEnter), s.dimmed)
		s.shown("delete a worktree", s.press(keyEnter), func() bool {
			_, err := os.Stat(s.path("app.worktrees/" + branch))
			return err != nil && len(s.List().Workspaces) == 2
		})
	}
	for i := range sweepRounds {
		s.tool("open_session, in a new worktree", `{"cwd":%q,"mode":"terminal","worktree":"agent%d"}`, s.lead.Dir, i)
	}
}
