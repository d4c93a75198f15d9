//go:build linux

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shirou/gopsutil/v4/process"

	"berth/agents"
	"berth/agents/herdr/herdrtest"
	"berth/e2e/agentkit"
	"berth/e2e/harness"
	"berth/protocol"
)

// multiplexer is tmux or Herdr as the person sees it from outside Berth.
type multiplexer struct {
	// screens has one entry for each pane.
	screens func() []string
	typeIn  func(text string)
	detach  func()
	stop    func()
}

func hostInTmux(b *harness.Berth) multiplexer {
	sockets, err := os.MkdirTemp("", "tmux") //nolint:usetesting // A test's own folder is too long for a socket.
	if err != nil {
		b.T.Fatal(err)
	}
	b.Env = append(b.Env, "TMUX_TMPDIR="+sockets)
	tmux := func(args ...string) string {
		command := exec.Command("tmux", append([]string{"-u", "-L", "berth"}, args...)...)
		command.Env = b.Env
		output, _ := command.Output() // With no server there is nothing to list.
		return string(output)
	}
	b.T.Cleanup(func() {
		b.Quit()
		tmux("kill-server")
		harness.Eventually(b.T, "the keepers have gone", func() bool { return len(keepers(b)) == 0 })
		_ = os.RemoveAll(sockets)
	})
	return multiplexer{
		screens: func() (screens []string) {
			for id := range strings.FieldsSeq(tmux("list-panes", "-a", "-F", "#{pane_id}")) {
				screens = append(screens, tmux("capture-pane", "-p", "-t", id))
			}
			return screens
		},
		typeIn: func(text string) { tmux("send-keys", "-l", text) },
		detach: func() { tmux("detach-client") },
		stop:   func() { tmux("kill-server") },
	}
}

func hostInHerdr(b *harness.Berth) multiplexer {
	stand := herdrtest.New(b.T)
	b.Env = stand.Environ(b.Env)
	return multiplexer{
		screens: func() (screens []string) {
			for _, pane := range stand.Panes() {
				screens = append(screens, pane.Screen())
			}
			return screens
		},
		typeIn: func(text string) { stand.Panes()[0].Type(text) },
		detach: func() {
			other := exec.Command(filepath.Join(stand.Bin, "herdr"), "terminal", "session", "control", stand.Panes()[0].Terminal, "--takeover")
			other.Env = b.Env
			if err := other.Start(); err != nil {
				b.T.Fatal(err)
			}
			go other.Wait() //nolint:errcheck // It ends when Berth takes the terminal back.
		},
		stop: stand.Stop,
	}
}

func keepers(b *harness.Berth) []os.DirEntry {
	entries, _ := os.ReadDir(filepath.Join(b.Dir, "state", "hosted"))
	return entries
}

func (m multiplexer) waitText(t *testing.T, text string) {
	t.Helper()
	harness.Eventually(t, "the multiplexer shows "+text, func() bool { return strings.Contains(strings.Join(m.screens(), ""), text) })
}

func forEachMultiplexer(t *testing.T, test func(*testing.T, *harness.Berth, multiplexer)) {
	for name, host := range map[string]func(*harness.Berth) multiplexer{"tmux": hostInTmux, "herdr": hostInHerdr} {
		t.Run(name, func(t *testing.T) {
			b := start(t)
			// The agent "launcher" reads keys, and then puts a shell in front.
			launcher := b.WriteFile("bin/launcher", "#!/bin/sh\nprintf '\\033[?2004hready'; read -r _; bash --norc -i; :\n")
			b.WriteFile(b.ConfigFile(), fmt.Sprintf("[hosting]\nagents = %q\n[agents.launcher]\ncommand = [%q]\n%s", name, launcher, b.StandInSettings()))
			test(t, b, host(b))
		})
	}
}

func messageArgs(target, text string) []string {
	return []string{"call", "clave_send_to_session", fmt.Sprintf(`{"sessionId":%q,"message":%q}`, target, text)}
}

func TestHostedAgentOutlivesQuit(t *testing.T) {
	forEachMultiplexer(t, func(t *testing.T, b *harness.Berth, m multiplexer) {
		dir := filepath.Dir(b.WriteFile("a #{pid} #(touch x) b;/file", ""))
		a := b.OpenAgent("worker", "--cwd", dir, "--prompt", "first; #{pid}")
		same(t, "its folder", a.Dir, dir)
		waitState(b, "worker", protocol.StateDone)
		m.waitText(t, "got: first; #{pid}")
		holds(t, a.Call("list", `{}`), `"callerSessionId":"`+a.ID)
		all, _ := process.Processes()
		for _, p := range all {
			if args, _ := p.Cmdline(); strings.Contains(args, a.Token) {
				t.Errorf("the token is in the arguments of %s", args)
			}
		}
		if found, _ := exec.Command("grep", "-rlF", "-D", "skip", "-f", b.WriteFile("token", a.Token), b.Dir).Output(); len(found) > 0 {
			t.Errorf("the token is in %s", found)
		}

		b.Run(messageArgs("worker", "two lines\nthen block")...)
		waitState(b, "worker", protocol.StateBlocked)
		holds(t, b.Run(messageArgs("worker", "held, then work")...), "waiting for the person")
		m.typeIn("y")
		m.waitText(t, "held, then work")
		waitState(b, "worker", protocol.StateWorking)

		pid := onlyPane(b).PID
		b.Run("quit") // It does not ask, as it ends nothing.
		b.Quit()
		if text, failed := a.Try("list", `{}`); !failed || !harness.Alive(pid) {
			t.Fatalf("after Quit its tools say %q, and whether it runs is %v", text, harness.Alive(pid))
		}
		waitState(b, "worker", protocol.StateWorking)
		same(t, "its process", onlyPane(b).PID, pid)
		same(t, "the number of panes", len(m.screens()), 1)
		holds(t, a.Call("list", `{}`), `"callerSessionId":"`+a.ID)
		b.WaitText("worker", "held, then work")

		m.detach()
		b.WaitText("worker", "Press Enter to show it again")
		b.Run("call", "clave_interrupt", `{"sessionId":"worker"}`)
		waitState(b, "worker", protocol.StateDone)
		b.Run("send", "worker", "")
		b.Run("resize", "worker", "70x20")
		b.Run(messageArgs("worker", "shown again")...)
		b.WaitText("worker", "shown again")
		m.typeIn("half typed")
		m.waitText(t, "half typed")
		holds(t, b.Run(messageArgs("worker", "must wait")...), "held")
		m.typeIn(", exit\r")

		b.Try("wait", "worker", "--exit")
		same(t, "its status", *onlyPane(b).ExitCode, 3)
		holds(t, b.Run("read", "worker"), "got: half typed, exit")
		refused(b, "exited", messageArgs("worker", "too late")...)
		m.typeIn("touch typed\r")
		m.waitText(t, "[Exited with status 3]")
		same(t, "whether a held message was sent", strings.Contains(strings.Join(a.Prompts(), ""), "must wait"), false)
		b.Run("close", "worker", "--force")
		harness.Eventually(t, "its pane has closed", func() bool { return len(m.screens()) == 0 && len(keepers(b)) == 0 })
		if _, err := os.Stat(filepath.Join(dir, "typed")); err == nil {
			t.Error("something ran what was typed after the exit")
		}
	})
}

func TestHostedAgentIsGuardedAndEnded(t *testing.T) {
	forEachMultiplexer(t, func(t *testing.T, b *harness.Berth, m multiplexer) {
		b.Run("open", "--agent", "launcher", "--name", "launcher")
		b.WaitText("launcher", "ready")
		same(t, "its state", onlyPane(b).State, "")
		m.typeIn("\r")
		m.waitText(t, "bash-")
		refused(b, "another program is in front", messageArgs("launcher", "touch ran")...)

		b.Quit()
		m.typeIn("env -u " + agents.TokenVariable + " berth send launcher x\r")
		m.waitText(t, "berth: ")
		holds(t, strings.ReplaceAll(m.screens()[0], "\n", ""), "clave_send_to_session")

		pid := onlyPane(b).PID
		refused(b, "launcher", "close", "launcher")
		b.Run("close", "launcher", "--force")
		harness.Eventually(t, "closing the tab has ended it", func() bool { return !harness.Alive(pid) && len(m.screens()) == 0 })

		refused(b, "not installed", "open", "--agent", "grok")
		harness.Eventually(t, "no pane is left of a failed start", func() bool { return len(m.screens()) == 0 && len(keepers(b)) == 0 })
		b.OpenAgent("worker")
		pid = onlyPane(b).PID
		m.stop()
		b.Try("wait", "worker", "--exit")
		harness.Eventually(t, "it has gone with the multiplexer", func() bool { return !harness.Alive(pid) && onlyPane(b).ExitCode != nil })
	})
}

func TestMissingMultiplexerNamesTheFix(t *testing.T) {
	b := start(t)
	b.WriteFile(b.ConfigFile(), "[hosting]\nagents = 'herdr'\n"+b.StandInSettings())
	refused(b, "install Herdr from", "open", "--agent", "standin")
	hostInHerdr(b).stop()
	refused(b, "start one with: herdr", "open", "--agent", "standin")
}

func TestRealAgentsInTmux(t *testing.T) {
	b, model, home := withRealAgents(t)
	m := hostInTmux(b)
	b.WriteFile(b.ConfigFile(), "[appearance]\ntheme = 'dark'\n[hosting]\nagents = 'tmux'\n")
	names := []string{"claude", "codex"}
	model.When("list the tabs", agentkit.Call("clave_list", `{}`), agentkit.Say("Listed."))
	model.When("second line", agentkit.Run("touch made"), agentkit.Say("Made."))
	for _, name := range names {
		b.Run("open", "--agent", name, "--name", name, "--cwd", home.Project, "--prompt", name+" begins")
	}
	for _, name := range names {
		waitState(b, name, protocol.StateDone)
	}
	b.Quit()
	w := b.OpenWindow(home.Project)
	for _, name := range names {
		b.Run(messageArgs(name, name+", list the tabs")...)
		request := model.Await(t, name+", list the tabs", 1)
		holds(t, request.Body, name+" begins")
		holds(t, request.Results[0], `"callerSessionId":"`+string(tabNamed(b, name).ID))
		waitState(b, name, protocol.StateDone)

		b.Run("call", "clave_focus", fmt.Sprintf(`{"sessionId":%q}`, name))
		promptWithTwoLines(t, w, model, name)
		waitState(b, name, protocol.StateBlocked)
		w.WaitText("touch made")
		w.Keep("tmux-"+name, w.Shot())
	}
	same(t, "the number of panes", len(m.screens()), 2)

	// As after a reboot, the conversation is resumed in a new pane.
	b.Quit()
	m.stop()
	harness.Eventually(t, "the keepers have gone", func() bool { return len(keepers(b)) == 0 })
	b.OpenWindow()
	m.waitText(t, "codex begins")
}

func TestAssistantAndThePersonsHerdrAgents(t *testing.T) {
	b, model, home := withRealAgents(t)
	stand := herdrtest.New(t)
	b.Env = stand.Environ(b.Env)
	b.WriteFile(b.ConfigFile(), "[assistant]\ncoding_agents = true\n[hosting]\nagents = 'herdr'\n"+b.StandInSettings())
	theirs := stand.Start(t, home.Project, "/bin/bash", "--norc", "-i")
	startTheirs := func() {
		theirs.Type("clear; HOME=" + b.Home + " " + filepath.Join(b.Home, "bin", "standin") + "\r")
		harness.Eventually(t, "their agent has started", func() bool { return strings.TrimSpace(theirs.Screen()) == ">" })
		theirs.Detect("standin", "idle")
	}
	startTheirs()
	w := b.OpenWindow(home.Project)
	b.Run("open", "--agent", "standin", "--name", "a tab")
	w.Key("ctrl+shift+space")
	assistant := b.Assistant()
	find := func() string {
		_, after, _ := strings.Cut(assistant.Call("list_sessions", `{}`), `"id":"herdr:`)
		same(t, "whether a tab is listed twice", strings.Contains(after, `"id":"herdr:`), false)
		id, _, _ := strings.Cut(after, `"`)
		return "herdr:" + id
	}
	try := func(id, text, outcome string) {
		t.Helper()
		result, _ := assistant.Try("message_agent", `{"sessionId":%q,"message":%q}`, id, text)
		holds(t, result, outcome)
	}
	showing := func(text string) func() bool {
		return func() bool { return strings.Contains(theirs.Screen(), text) }
	}
	shows := func(text string) {
		t.Helper()
		harness.Eventually(t, "their pane shows "+text, showing(text))
	}

	id := find()
	try(id, "now work", "pending")
	allow(t, w, "herdr-consent", showing("/ now work"))
	theirs.Detect("standin", "working")
	holds(t, assistant.Call("read_session", `{"sessionId":%q}`, id), "now work", `"state":"working"`)
	holds(t, assistant.Call("interrupt_agent", `{"sessionId":%q}`, id), "true")
	theirs.Detect("standin", "blocked")
	try(id, "must not arrive", "waiting for the person")
	model.Await(t, "("+id+") is waiting for you", 0)
	theirs.Detect("standin", "idle")
	model.Await(t, "("+id+") has finished", 0)
	theirs.Type("a draft")
	shows("a draft")
	try(id, "must not arrive", "unsent text")
	theirs.Type("\r")
	shows("got: a draft")
	try(id, "now exit", `"delivered":true`)

	// Herdr still says that an agent is there.
	shows("bash-")
	try(id, "must not arrive", "no longer has its terminal")
	startTheirs()
	try(id, "must not arrive", "no longer has its terminal")
	id = find()
	try(id, "second run", "pending")
	allow(t, w, "herdr-consent-again", showing("/ second run"))
	stand.Restart(t)
	try(id, "must not arrive", "no longer has its terminal")
	try(find(), "after the restart", "pending")
	same(t, "whether anything else arrived", strings.Contains(b.ReadFile("standin/by-hand.prompts"), "must not arrive"), false)
}
