//go:build linux

package bench

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"berth/e2e/harness"
)

const sweepRounds = 5

// sweep holds each feature's times, for the usual size and then for ten times that.
type sweep struct {
	names []string
	times map[string]map[int][]time.Duration
	world
}

func (s *sweep) add(name string, took time.Duration) {
	if s.times[name] == nil {
		s.names, s.times[name] = append(s.names, name), map[int][]time.Duration{}
	}
	s.times[name][s.scale] = append(s.times[name][s.scale], took)
}

func (s *sweep) time(name string, work func()) {
	start := time.Now()
	work()
	s.add(name, time.Since(start))
}

// repeat times work in every round.
func (s *sweep) repeat(name string, work func(round int)) {
	for i := range sweepRounds {
		s.time(name, func() { work(i) })
	}
}

// tool times one call of the lead agent's, and returns its result.
func (s *sweep) tool(name, arguments string, values ...any) (result string) {
	tool, _, _ := strings.Cut(name, ",")
	sent := fmt.Sprintf(arguments, values...)
	s.time("clave_"+name, func() { result = s.lead.Call(tool, "%s", sent) })
	return result
}

func BenchmarkSweep(b *testing.B) {
	s := &sweep{times: map[string]map[int][]time.Duration{}}
	scales := []int{1, 10}
	for _, scale := range scales {
		b.Run(fmt.Sprintf("%dx", scale), func(b *testing.B) {
			s.world = newWorld(b, scale)
			time.Sleep(settling)
			for _, part := range []func(){s.keys, s.summons, s.settings, s.cards, s.secrets, s.email, s.worktrees, s.commandLine, s.tools, s.restart} {
				part()
			}
		})
	}
	report("%-46s %9s %9s", fmt.Sprint(len(s.names), " features, in milliseconds"), "usual", "ten times")
	for _, name := range s.names {
		line := fmt.Sprintf("%-46s", name)
		for _, scale := range scales {
			if took := s.times[name][scale]; took != nil {
				line += fmt.Sprintf(" %9.1f", milliseconds(median(took)))
			} else {
				line += fmt.Sprintf(" %9s", "-")
			}
		}
		report("%s", line)
	}
}

func (s *sweep) commandLine() {
	for _, args := range [][]string{
		{"--version"}, {"status"}, {"list"}, {"list", "--json"}, {"doctor"}, {"check", "app/workspace.clave"}, {"recover", "--dry-run"}, {"secrets"},
		{"read", "logs"}, {"read", "logs", "--screen"}, {"read", "logs", "--all"}, {"wait", "logs", "--text", "the end"},
		{"send", "logs", "true"}, {"call", "clave_list"},
	} {
		s.repeat("berth "+strings.Join(args, " "), func(int) { s.Run(args...) })
	}
	s.repeat("berth mcp, to its list of tools", func(int) {
		server := s.Command("mcp")
		server.Stdin = strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}` + "\n")
		if listed, err := server.Output(); !strings.Contains(string(listed), "clave_list") {
			s.b.Fatalf("%v: %s", err, listed)
		}
	})
	var tabs []string
	s.repeat("berth open", func(int) { tabs = append(tabs, s.Run("open")) })
	s.repeat("berth resize", func(i int) { s.Run("resize", tabs[i], "90x50") })
	s.repeat("berth split", func(i int) { s.Run("split", tabs[i]) })
	s.repeat("berth close", func(i int) { s.Run("close", tabs[i], "--force") })
	s.repeat("berth open --agent", func(i int) { tabs[i] = s.Run("open", "--agent", "standin") })
	for _, tab := range tabs {
		s.Run("close", tab, "--force")
	}
	s.repeat("berth call clave_launch_group", func(i int) { s.Run("call", "clave_launch_group", fmt.Sprintf(`{"group":"Team %d"}`, i)) })
	s.repeat("berth call clave_add_group_terminal", func(i int) {
		s.Run("call", "clave_add_group_terminal", fmt.Sprintf(`{"groupId":"Team %d","command":"true"}`, i))
	})
}

func (s *sweep) tools() {
	for i := range sweepRounds {
		s.tool("list", `{}`)
		s.tool("read_session", `{"sessionId":"logs","lines":500}`)
		s.tool("wait", `{"sessionIds":["logs"],"text":"the end"}`)
		s.tool("history", `{"query":"Task 4","cwd":%q}`, s.lead.Dir)
		s.tool("send_to_session", `{"sessionId":"helper","message":%q}`, source(0, 8*s.scale)+"work")
		s.Run("wait", "helper", "--state", "working")
		s.tool("interrupt", `{"sessionId":"helper"}`)
		s.tool("offer_copy", `{"label":"Code","value":%q}`, source(0, 8*s.scale))
		s.tool("notify", `{"title":"Built","body":"It works."}`)
		s.tool("rename", `{"target":"session","id":"mine","name":"lead %d"}`, i)
	}
	for i := range sweepRounds {
		group := harness.Field(s.tool("create_group", `{"name":"group %d"}`, i), "groupId")
		tab := harness.Field(s.tool("open_session", `{"cwd":%q,"mode":"terminal"}`, s.lead.Dir), "sessionId")
		s.tool("split_pane", `{"sessionId":%q,"mode":"terminal"}`, tab)
		s.WaitText(tab, harness.Prompt)
		s.tool("move_session", `{"sessionId":%q,"groupId":%q}`, tab, group)
		s.tool("set_session_view", `{"sessionId":%q,"url":"http://127.0.0.1:1"}`, tab)
		s.tool("set_group_view", `{"groupId":%q,"url":"http://127.0.0.1:1"}`, group)
		s.tool("focus", `{"sessionId":%q}`, tab)
		s.tool("close_session", `{"sessionId":%q}`, tab)
	}
	for i := range sweepRounds {
		s.tool("switch_workspace", `{"workspace":%q}`, []string{"app", "site"}[i%2])
		s.tool("open_file", `{"path":%q}`, s.path("app/long.go"))
		s.tool("open_side_panel", `{"path":%q}`, s.path("app/notes.md"))
		draft := s.tool("side_panel, read", `{"action":"read"}`)
		s.tool("side_panel, update", `{"action":"update","revision":%d,"update":{"content":%q}}`, revisionOf(draft), harness.Field(draft, "content")+"More.\n")
	}
}

// restart comes last, as it ends the window and every program.
func (s *sweep) restart() {
	for range sweepRounds {
		s.time("berth quit, to the host's end", s.Quit)
		s.time("berth list, with every tab to bring back", func() { s.Run("list") })
	}
}
