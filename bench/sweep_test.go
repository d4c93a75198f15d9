//go:build linux

package bench

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"berth/e2e/harness"
)

const sweepRounds = 7

// sweep holds each feature's median time, at the usual size and then at ten times that.
type sweep struct {
	names []string
	times map[string][]time.Duration
}

func (s *sweep) record(name string, round func(int) time.Duration) {
	var took []time.Duration
	for i := range sweepRounds {
		took = append(took, round(i))
	}
	if s.times[name] == nil {
		s.names = append(s.names, name)
	}
	s.times[name] = append(s.times[name], median(took))
}

func timed(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}

func BenchmarkSweep(b *testing.B) {
	s := &sweep{times: map[string][]time.Duration{}}
	for _, scale := range []int{1, 10} {
		b.Run(fmt.Sprintf("%dx", scale), func(b *testing.B) {
			w := newWorld(b, scale)
			time.Sleep(settling)
			s.window(b, w)
			s.commandLine(w)
			s.tools(w)
		})
	}
	report("%-34s %9s %9s", "milliseconds", "usual", "ten times")
	for _, name := range s.names {
		line := fmt.Sprintf("%-34s", name)
		for _, took := range s.times[name] {
			line += fmt.Sprintf(" %9.1f", milliseconds(took))
		}
		report("%s", line)
	}
}

// window times each key until the screen has stopped changing.
func (s *sweep) window(b *testing.B, w world) {
	press, screen := keyboard(b, w.Display), watch(b, w.Display, wholeScreen)
	w.Run("call", "clave_focus", `{"sessionId":"logs"}`)
	for _, key := range []struct {
		name     string
		do, undo []byte
	}{
		{"switch tab", []byte{keyControl, keyTab}, []byte{keyControl, keyShift, keyTab}},
		{"switch workspace", []byte{keyShift, keyAlt, keyPageDown}, []byte{keyShift, keyAlt, keyPageUp}},
		{"palette", []byte{keyControl, keyShift, keyP}, []byte{keyEscape}},
		{"agent picker", []byte{keyControl, keyShift, keyS}, []byte{keyEscape}},
		{"template picker", []byte{keyControl, keyShift, keyM}, []byte{keyEscape}},
		{"scroll a page", []byte{keyShift, keyPageUp}, []byte{keyShift, keyPageDown}},
		{"sidebar", []byte{keyControl, keyShift, keyB}, []byte{keyControl, keyShift, keyB}},
		{"changes", []byte{keyControl, keyShift, keyG}, []byte{keyControl, keyShift, keyG}},
		{"boards", []byte{keyControl, keyShift, keyAlt, keyB}, []byte{keyControl, keyShift, keyAlt, keyB}},
		{"split, to its prompt", []byte{keyControl, keyShift, keyD}, []byte{keyControl, keyShift, keyW}},
		{"new tab, to its prompt", []byte{keyControl, keyShift, keyT}, []byte{keyControl, keyShift, keyW}},
	} {
		s.record("window: "+key.name, func(int) time.Duration {
			humanPause()
			defer screen.timeToRest(b, press(key.undo...))
			return screen.timeToRest(b, press(key.do...))
		})
	}
}

func (s *sweep) commandLine(w world) {
	for _, args := range [][]string{
		{"status"}, {"list"}, {"list", "--json"}, {"doctor"}, {"check", "app/workspace.clave"}, {"recover", "--dry-run"},
		{"read", "logs"}, {"read", "logs", "--screen"}, {"read", "logs", "--all"}, {"wait", "logs", "--text", "the end"},
		{"send", "logs", "true"}, {"call", "clave_list"},
	} {
		s.record("berth "+strings.Join(args, " "), func(int) time.Duration { return timed(func() { w.Run(args...) }) })
	}
	var tabs []string
	s.record("berth open", func(int) time.Duration { return timed(func() { tabs = append(tabs, w.Run("open")) }) })
	s.record("berth resize", func(i int) time.Duration { return timed(func() { w.Run("resize", tabs[i], "90x50") }) })
	s.record("berth split", func(i int) time.Duration { return timed(func() { w.Run("split", tabs[i]) }) })
	s.record("berth close", func(i int) time.Duration { return timed(func() { w.Run("close", tabs[i], "--force") }) })
	s.record("berth call clave_launch_group", func(i int) time.Duration {
		return timed(func() { w.Run("call", "clave_launch_group", fmt.Sprintf(`{"group":"Team %d"}`, i%5)) })
	})
}

func (s *sweep) tools(w world) {
	// call formats each round's number into the arguments, and returns the results.
	call := func(tool string, arguments func(int) string) (results []string) {
		s.record("clave_"+tool, func(i int) time.Duration {
			sent := arguments(i)
			return timed(func() { results = append(results, w.lead.Call(tool, "%s", sent)) })
		})
		return results
	}
	same := func(format string, values ...any) func(int) string {
		return func(int) string { return fmt.Sprintf(format, values...) }
	}
	call("list", same(`{}`))
	call("read_session", same(`{"sessionId":"logs","lines":500}`))
	call("wait", same(`{"sessionIds":["logs"],"text":"the end"}`))
	call("history", same(`{"query":"Task 4","cwd":%q}`, w.lead.Dir))
	call("send_to_session", same(`{"sessionId":"helper","message":%q}`, source(0, 8*w.scale)))
	call("offer_copy", same(`{"label":"Code","value":%q}`, source(0, 8*w.scale)))
	call("notify", same(`{"title":"Built","body":"It works."}`))
	groups := call("create_group", func(i int) string { return fmt.Sprintf(`{"name":"group %d"}`, i) })
	opened := call("open_session", same(`{"cwd":%q,"mode":"terminal"}`, w.lead.Dir))
	each := func(more string) func(int) string {
		return func(i int) string {
			return fmt.Sprintf(`{"sessionId":%q%s}`, harness.Field(opened[i], "sessionId"), more)
		}
	}
	call("split_pane", each(`,"mode":"terminal"`))
	call("move_session", each(fmt.Sprintf(`,"groupId":%q`, harness.Field(groups[0], "groupId"))))
	call("rename", func(i int) string { return fmt.Sprintf(`{"target":"session","id":"mine","name":"lead %d"}`, i) })
	call("set_session_view", each(`,"url":"http://127.0.0.1:1"`))
	call("focus", each(""))
	call("close_session", each(""))
	call("switch_workspace", func(i int) string { return fmt.Sprintf(`{"workspace":%q}`, []string{"app", "site"}[i%2]) })
	call("open_file", same(`{"path":%q}`, w.path("app/long.go")))
	call("open_side_panel", same(`{"path":%q}`, w.path("app/notes.md")))
	call("side_panel", same(`{"action":"read"}`))
}
