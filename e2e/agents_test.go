//go:build linux

package e2e

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"berth/agents"
	"berth/e2e/agentkit"
	"berth/e2e/harness"
	"berth/protocol"
)

// withRealAgents returns a Berth whose agents are the pinned CLIs, talking to a scripted model.
func withRealAgents(t *testing.T) (*harness.Berth, *agentkit.Model, agentkit.Home) {
	model := agentkit.NewModel(t)
	home := agentkit.NewHome(t, model)
	b := start(t)
	home.Write(t, ".bashrc", b.ReadFile(".bashrc"))
	b.Env = append(b.Env, home.Env...)
	b.WriteFile(b.ConfigFile(), "[appearance]\ntheme = 'dark'\n[terminal]\nfont_size = 12\n")
	return b, model, home
}

func waitState(b *harness.Berth, target string, state protocol.PaneState) {
	b.T.Helper()
	if _, stderr, status := b.Try("wait", target, "--state", string(state), "--timeout", agentkit.Patience.String()); status != 0 {
		b.T.Fatalf("%s%s", stderr, b.Run("read", target))
	}
}

func tabNamed(b *harness.Berth, name string) protocol.TabInfo {
	tabs := b.Tabs()
	return tabs[slices.IndexFunc(tabs, named(name))]
}

// promptWithTwoLines types a prompt with Shift+Enter in it, once an agent's tab is in view. It ends in "second line".
func promptWithTwoLines(t *testing.T, w *harness.Window, model *agentkit.Model, name string) {
	t.Helper()
	w.WaitTab(name+" is in view", named(name))
	w.Type("first line of " + name)
	w.Key("shift+Return")
	w.Type("second line")
	w.WaitText("second line")
	steadyShot(t, w)
	w.Key("Return")
	model.Await(t, "first line of "+name+"\nsecond line", 0)
}

func TestClaudeDelegatesToCodex(t *testing.T) {
	b, model, home := withRealAgents(t)
	w := b.OpenWindow(home.Project)
	reporting, release := agentkit.Stall(agentkit.Call("clave_send_to_session", `{"sessionId":"parent","message":"The answer is 42."}`))
	model.When("Delegate the sum",
		agentkit.Call("clave_open_session", fmt.Sprintf(`{"cwd":%q,"mode":"codex","name":"helper","prompt":"Work out the sum"}`, home.Project)),
		agentkit.Call("clave_wait", `{"sessionIds":["helper"],"timeoutSeconds":120}`),
		agentkit.Call("clave_read_session", `{"sessionId":"helper"}`),
		agentkit.Say("Codex has finished."))
	model.When("Work out the sum", reporting, agentkit.Say("Reported to the parent."))
	model.When("The answer is 42.", agentkit.Call("clave_read_session", `{"sessionId":"helper"}`), agentkit.Say("Codex says 42."))

	b.Run("open", "--agent", "claude", "--name", "lead", "--cwd", home.Project, "--focus", "--prompt", "Delegate the sum")
	model.Await(t, "Work out the sum", 0)
	waitState(b, "helper", protocol.StateWorking)
	waitState(b, "lead", protocol.StateWorking)
	w.Keep("claude-working", w.Shot())
	release()
	holds(t, model.Await(t, "Work out the sum", 1).Results[0], `delivered`, `true`)
	waitState(b, "helper", protocol.StateDone)
	harness.Eventually(t, "Claude has the report and has read Codex", func() bool {
		return slices.ContainsFunc(model.Requests(), func(r agentkit.Request) bool {
			return r.Agent == "claude" && strings.Contains(r.Body, `Message from Clave tab \"helper\"`) && strings.Contains(strings.Join(r.Results, ""), "Reported to the parent.")
		})
	})
	waitState(b, "lead", protocol.StateDone)
	same(t, "whether the unseen helper waits", tabNamed(b, "helper").Panes[0].Agent.Waiting, true)
	w.Keep("claude-done", steadyShot(t, w))

	model.When("second line", agentkit.Run("touch made"), agentkit.Say("Made."))
	for i, name := range []string{"lead", "helper"} {
		w.Key(fmt.Sprint("alt+", i+2))
		promptWithTwoLines(t, w, model, name)
		waitState(b, name, protocol.StateBlocked)
	}
	holds(t, tabNamed(b, "lead").Panes[0].Agent.Question, "touch made")
	w.Keep("codex-blocked", w.Shot())
	w.Key("alt+2", "ctrl+shift+f")
	w.Type("sum")
	w.WaitTab("the lead is in view", named("lead"))
	const raised, barHeight = 0x1e2227, 40
	harness.Eventually(t, "the transcript's matches are listed", func() bool { return w.Find(raised).Dy() > 2*barHeight })
	w.Keep("transcript-search", w.Shot())
}

// Left to itself, Codex starts a shared server that outlives it.
func TestCodexLeavesNoProcess(t *testing.T) {
	b, _, home := withRealAgents(t)
	b.Shell("--name", "keeps the host")
	others := len(home.Running())
	for _, end := range []string{"close", "quit"} {
		for _, name := range []string{"tab", "chat"} {
			b.Run("call", "clave_open_session", fmt.Sprintf(`{"cwd":%q,"mode":"codex","name":%q,"chat":%t,"prompt":"hello"}`, home.Project, name, name == "chat"))
		}
		for _, name := range []string{"tab", "chat"} {
			if waitState(b, name, protocol.StateDone); end == "close" {
				b.Run("close", name, "--force")
			}
		}
		if end == "quit" {
			b.Quit()
			others = 0
		}
		if running := home.Running(); len(running) > others {
			t.Fatalf("after %s these run: %v", end, running)
		}
	}
}

func TestPiIsConnected(t *testing.T) {
	b, model, home := withRealAgents(t)
	model.When("List the tabs", agentkit.Call("clave_list", `{}`), agentkit.Say("Listed."))
	tab := b.Run("open", "--agent", "pi", "--cwd", home.Project, "--prompt", "List the tabs")
	holds(t, model.Await(t, "List the tabs", 1).Results[0], `"callerSessionId":"`+tab)
	waitState(b, tab, protocol.StateDone)
}

func TestConversationsAreResumedReconnectedAndRecovered(t *testing.T) {
	b, model, home := withRealAgents(t)
	say := func(target, text string) agentkit.Request {
		t.Helper()
		b.Run("call", "clave_send_to_session", fmt.Sprintf(`{"sessionId":%q,"message":%q}`, target, text))
		request := model.Await(t, text, 0)
		waitState(b, target, protocol.StateDone)
		return request
	}
	conversation := func(name string) string { return tabNamed(b, name).Panes[0].Agent.Conversation }
	b.Run("open", "--agent", "claude", "--name", "claude", "--cwd", home.Project, "--model", "some-model", "--prompt", "forgotten words")
	b.Run("open", "--agent", "codex", "--name", "codex", "--cwd", home.Project, "--prompt", "codex remembers")
	waitState(b, "claude", protocol.StateDone)
	waitState(b, "codex", protocol.StateDone)
	first := conversation("claude")
	b.Run("send", "claude", "/clear")
	b.Run("send", "codex", strings.Repeat("typed from a script ", 60))
	model.Await(t, "typed from a script", 0)
	harness.Eventually(t, "the conversation changes", func() bool { return conversation("claude") != first && conversation("codex") != "" })
	say("claude", "claude remembers")

	b.Quit()
	w := b.OpenWindow()
	palette(w, "resume all")
	harness.Eventually(t, "both run", func() bool { return !strings.Contains(b.Run("list"), "not resumed") })
	resumed := say("claude", "after the restart")
	holds(t, resumed.Body, "claude remembers", "some-model")
	same(t, "whether the cleared conversation is back", strings.Contains(resumed.Body, "forgotten words"), false)
	holds(t, say("codex", "codex again").Body, "codex remembers")
	holds(t, b.Run("call", "clave_read_session", `{"sessionId":"codex"}`), "> codex remembers", "the transcript")
	b.Run("close", "codex", "--force")
	b.Run("close", "claude", "--force")

	b.Run("send", b.Shell("--name", "by hand", "--cwd", home.Project, "--focus"), "claude 'typed by hand'")
	same(t, "whether it has Berth's tools", model.Await(t, "typed by hand", 0).Offers("clave_list"), false)
	waitState(b, "by hand", protocol.StateDone)
	steadyShot(t, w)
	changing(t, w, func() { palette(w, "reconnect agent") })
	w.Key("Return")
	w.WaitTab("it is reconnected", func(tab protocol.TabInfo) bool { return tab.Panes[0].Agent != nil && !tab.Panes[0].Agent.ByHand })
	reconnected := say("by hand", "now connected")
	holds(t, reconnected.Body, "typed by hand")
	same(t, "whether it has Berth's tools", reconnected.Offers("clave_list"), true)

	holds(t, b.Run("recover"), "forgotten words", "codex remembers")
	same(t, "the number of tabs", len(b.Tabs()), 4)
	refused(b, "no conversation without a tab", "recover")
	palette(w, "forgotten words")
	recovered := w.WaitTab("the recovered agent resumes", func(tab protocol.TabInfo) bool { return tab.Name == "forgotten words" && tab.Panes[0].ExitCode == nil })
	holds(t, say(string(recovered.ID), "recovered now").Body, "forgotten words")
}

const workToken = "dummy-work-token"

// withWorkAccount is withRealAgents with a second account of Claude Code. Its keyring keeps the test from being parallel.
func withWorkAccount(t *testing.T) (*harness.Berth, *agentkit.Model, agentkit.Home) {
	keyring := agentkit.NewKeyring(t)
	model := agentkit.NewModel(t)
	home := agentkit.NewHome(t, model)
	b := harness.New(t)
	b.Env = append(append(b.Env, home.Env...), keyring.Env)
	if _, err := (agents.Accounts{Dir: filepath.Join(b.Dir, "state", "accounts")}).Add(agents.Claude, "Work", workToken); err != nil {
		t.Fatal(err)
	}
	return b, model, home
}

func TestSwitchingAccountsKeepsTheConversation(t *testing.T) {
	b, model, home := withWorkAccount(t)
	b.Run("open", "--agent", "claude", "--name", "claude", "--cwd", home.Project, "--prompt", "before the switch")
	same(t, "the first token", model.Await(t, "before the switch", 0).Token, agentkit.DummyKey)
	waitState(b, "claude", protocol.StateDone)

	holds(t, b.Run("call", "clave_switch_account", `{"sessionId":"claude","account":"any"}`), `"switched":true`, `"resumed":true`, "Work")
	b.Run("call", "clave_send_to_session", `{"sessionId":"claude","message":"after the switch"}`)
	request := model.Await(t, "after the switch", 0)
	same(t, "the second token", request.Token, workToken)
	holds(t, request.Body, "before the switch")
}
