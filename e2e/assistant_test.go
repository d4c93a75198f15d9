//go:build linux

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"berth/e2e/agentkit"
	"berth/e2e/harness"
	"berth/protocol"
	"berth/shell"
)

const (
	assistantKey = "ctrl+shift+space"
	everyAddOn   = "read_terminals = true\nopen_terminals = true\ncoding_agents = true\n"
)

func setAssistant(b *harness.Berth, settings string) {
	b.WriteFile(b.ConfigFile(), "[appearance]\ntheme = 'dark'\n[assistant]\n"+settings+b.StandInSettings())
}

// withAssistant opens the assistant on the real Claude Code, and returns a client that has its token.
func withAssistant(t *testing.T, settings string) (*harness.Berth, *harness.Window, *harness.Agent) {
	b, _, home := withRealAgents(t)
	setAssistant(b, settings)
	w := b.OpenWindow(home.Project)
	w.WaitText(harness.Prompt)
	w.Key(assistantKey)
	return b, w, b.Assistant()
}

// allow answers a card whose button waits a moment before it can be pressed, until its action is done.
func allow(t *testing.T, w *harness.Window, name string, done func() bool) {
	t.Helper()
	steadyShot(t, w)
	changing(t, w, func() { w.Key("ctrl+shift+a") })
	w.Keep(name, steadyShot(t, w))
	harness.Eventually(t, "the card's action is done", func() bool {
		w.Key("Return")
		steadyShot(t, w)
		return done()
	})
}

func TestTheAssistantStartsAnAgentAndAnnouncesItsFinish(t *testing.T) {
	for _, cli := range []string{"claude", "codex"} {
		t.Run(cli, func(t *testing.T) {
			b, model, home := withRealAgents(t)
			speaker := b.WriteFile("speech/spd-say", "#!/bin/sh\ncat >> "+b.Home+"/spoken\n")
			b.Env = append(b.Env, "PATH="+strings.TrimSuffix(speaker, "/spd-say")+":"+shell.Env(home.Env).Get("PATH"))
			setAssistant(b, fmt.Sprintf("agent = %q\ncoding_agents = true\nspeak = true\n", cli))
			answering, finishAnswer := agentkit.Stall(agentkit.Say("I have asked **tester** to run them."))
			model.When("Please run the tests",
				agentkit.Call("start_agent", fmt.Sprintf(`{"cwd":%q,"agent":%q,"name":"tester","task":"Count the failures"}`, home.Project, cli)), answering)
			model.When("Count the failures", agentkit.Say("All 12 tests pass."))
			model.When("has finished", agentkit.Call("read_session", `{"sessionId":"tester"}`), agentkit.Say("**tester** is done: all 12 tests pass."))

			w := b.OpenWindow(home.Project)
			w.WaitText(harness.Prompt)
			w.Key(assistantKey)
			w.Type("Please run the tests\n")
			holds(t, model.Await(t, "Count the failures", 0).Prompt, "clave_split_pane")
			waitState(b, "tester", protocol.StateDone)
			w.Key(assistantKey)
			steadyShot(t, w)
			same(t, "what is said while it answers", b.ReadFile("spoken"), "")

			finishAnswer()
			holds(t, model.Await(t, "has finished", 1).Results[0], "All 12 tests pass.")
			waitFile(b, "spoken", "tester has finished.\n")
			w.Keep("assistant-"+cli, steadyShot(t, w))
			w.Type("echo still-$((1+1))\n")
			w.WaitText("still-2")
		})
	}
}

func TestTheAssistantHasOnlyWhatIsGranted(t *testing.T) {
	b, w, assistant := withAssistant(t, "")
	shell := b.Shell("--name", "notes")
	b.Run("send", shell, "echo private-$((1+1))")
	b.WaitText(shell, "private-2")
	theirs := b.OpenAgent("theirs")
	startAgent := fmt.Sprintf(`{"cwd":%q,"agent":"standin","name":"own","task":"go"}`, theirs.Dir)

	same(t, "the list", assistant.Call("list_sessions", `{}`), `{"granted":{"readTerminals":false,"openAndCloseTerminals":false,"codingAgents":false}}`)
	fails(t, assistant, "Read terminals", "read_session", `{"sessionId":"notes"}`)
	fails(t, assistant, "Open and close terminals", "open_terminal", `{}`)
	fails(t, assistant, "AI coding agents", "start_agent", "%s", startAgent)
	if text, _ := assistant.Try("read_session", `{"sessionId":"nothing"}`); strings.Contains(text, "notes") {
		t.Errorf("an error lists the tabs: %s", text)
	}

	setAssistant(b, "read_terminals = true\n")
	holds(t, assistant.Call("read_session", `{"sessionId":"notes"}`), "private-2")
	fails(t, assistant, "AI coding agents", "read_session", `{"sessionId":"theirs"}`)

	setAssistant(b, everyAddOn+"announce = false\n")
	holds(t, assistant.Call("read_session", `{"sessionId":"theirs"}`), `"screenOnly":true`, `"startedBy":"the person"`)
	own := b.Agent(harness.Field(assistant.Call("start_agent", "%s", startAgent), "sessionId"))
	helper := b.Agent(harness.Field(own.Call("split_pane", `{"mode":"standin","prompt":"work"}`), "sessionId"))
	waitState(b, helper.ID, protocol.StateWorking)
	holds(t, assistant.Call("message_agent", `{"sessionId":"own","message":"more work"}`), `"delivered":true`)
	waitState(b, own.ID, protocol.StateWorking)
	holds(t, assistant.Call("interrupt_agent", `{"sessionId":"own"}`), `"interrupted":true`)
	holds(t, assistant.Call("message_agent", `{"sessionId":%q,"message":"hello"}`, helper.ID), `"midTurn":"Stand-in`)
	fails(t, assistant, "helper", "interrupt_agent", `{"sessionId":%q}`, helper.ID)
	fails(t, assistant, "only an agent that you started", "stop_agent", `{"sessionId":%q}`, helper.ID)
	fails(t, assistant, "an agent runs there", "close_terminal", `{"sessionId":%q}`, helper.ID)
	pending(t, own, "read_session", `{"sessionId":"parent"}`)
	assistant.Call("stop_agent", `{"sessionId":"own"}`)
	holds(t, assistant.Call("list_sessions", `{}`), helper.ID, "as a helper")

	const first = `{"sessionId":"theirs","message":"some work"}`
	pending(t, assistant, "message_agent", first)
	same(t, "the prompts before the card is answered", len(theirs.Prompts()), 0)
	allow(t, w, "assistant-consent", func() bool { return len(theirs.Prompts()) == 1 })
	holds(t, assistant.Call("message_agent", first), `"delivered":true`)
	waitState(b, theirs.ID, protocol.StateWorking)
	holds(t, assistant.Call("interrupt_agent", `{"sessionId":"theirs"}`), `"interrupted":true`)
	fails(t, assistant, "only an agent that you started", "stop_agent", `{"sessionId":"theirs"}`)
	assistant.Call("message_agent", `{"sessionId":"theirs","message":"now exit"}`)
	waitState(b, theirs.ID, protocol.StateExited)
	b.Run("call", "clave_focus", `{"sessionId":"theirs"}`)
	w.WaitTab("the agent is in view", named("theirs"))
	steadyShot(t, w)
	w.Key("Return")
	w.WaitTab("it is resumed", func(tab protocol.TabInfo) bool { return tab.Panes[0].ExitCode == nil })
	pending(t, assistant, "message_agent", `{"sessionId":"theirs","message":"again"}`)

	opened := harness.Field(assistant.Call("open_terminal", `{}`), "sessionId")
	b.WaitText(opened, harness.Prompt)
	assistant.Call("close_terminal", `{"sessionId":%q}`, opened)
	b.Run("send", shell, "sleep 600")
	harness.Eventually(t, "the command runs", func() bool { return tabNamed(b, "notes").Panes[0].Command != "" })
	pending(t, assistant, "close_terminal", `{"sessionId":"notes"}`)

	setAssistant(b, "")
	fails(t, assistant, "Read terminals", "read_session", `{"sessionId":"notes"}`)
}

func TestTheAssistantsTerminalsAreLimited(t *testing.T) {
	b, _, assistant := withAssistant(t, "open_terminals = true\n")
	var last string
	for range 50 {
		last = harness.Field(assistant.Call("open_terminal", `{}`), "sessionId")
	}
	fails(t, assistant, "50 terminals", "open_terminal", `{}`)
	b.Run("close", last, "--force")
	assistant.Call("open_terminal", `{}`)
}

func TestNoToolOfTheAssistantGetsAByteIntoAShell(t *testing.T) {
	b, _, assistant := withAssistant(t, everyAddOn)
	// Each shell that starts from now on records its input instead of running it.
	b.WriteFile("bin/recorder", "#!/bin/sh\n[ $# = 0 ] || exec /bin/bash \"$@\"\nstty raw; printf '\\033[?2004h> '; exec cat >> "+b.Home+"/typed\n")
	setAssistant(b, everyAddOn+fmt.Sprintf("[shell]\nprogram = %q\n", b.Home+"/bin/recorder"))
	newShell := func() (id string) {
		harness.Eventually(t, "a recording shell opens", func() bool {
			id = b.Run("open")
			return slices.ContainsFunc(b.Tabs(), func(tab protocol.TabInfo) bool { return string(tab.ID) == id && tab.Panes[0].Program == "recorder" })
		})
		b.WaitText(id, ">")
		return id
	}
	ran := b.Home + "/ran"
	text := "\r!touch " + ran + "; $(touch " + ran + ")\r"

	listed, err := assistant.Session().ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, tool := range listed.Tools {
		var schema struct {
			Properties map[string]struct {
				Type json.RawMessage
				Enum []string
			}
		}
		encoded, _ := json.Marshal(tool.InputSchema)
		if err := json.Unmarshal(encoded, &schema); err != nil {
			t.Fatal(err)
		}
		for _, agent := range []string{text, "terminal", "bash", "standin"} {
			shell := newShell()
			arguments := map[string]string{"command": text}
			for name, property := range schema.Properties {
				if string(property.Type) == `"string"` && property.Enum == nil {
					arguments[name] = text
				}
			}
			arguments["sessionId"], arguments["paneId"], arguments["cwd"], arguments["name"], arguments["agent"] = shell, shell, b.Home, "x", agent
			encoded, _ = json.Marshal(arguments)
			assistant.Try(tool.Name, "%s", encoded)
			if _, namesAgent := schema.Properties["agent"]; !namesAgent {
				break
			}
		}
	}
	fails(t, assistant, "not found", "clave_open_session", `{"cwd":"/","mode":"terminal","command":%q}`, text)
	for _, args := range [][]string{{"send", newShell(), text}, {"open", "--", "touch", ran}} {
		asAssistant := b.Command(args...)
		asAssistant.Env = append(asAssistant.Env, "CLAVE_MCP_TOKEN="+assistant.Token)
		output, _ := asAssistant.CombinedOutput()
		holds(t, string(output), "the assistant cannot run")
	}

	b.Run("send", newShell(), "the person's", "--no-enter")
	waitFile(b, "typed", "the person's")
	if _, err := os.Stat(ran); err == nil {
		t.Error("the assistant's text was run")
	}
}
