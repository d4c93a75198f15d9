//go:build linux

package e2e

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"berth/agents"
	"berth/agents/chat"
	"berth/e2e/agentkit"
	"berth/e2e/harness"
	"berth/protocol"
)

// chatRig is a real CLI in a chat tab named "chat", and a window that draws nothing.
type chatRig struct {
	*harness.ChatWindow
	t     *testing.T
	b     *harness.Berth
	model *agentkit.Model
	home  agentkit.Home
	agent string
}

const chatProfiles = `
[profiles.careful]
agent = "codex"
args = ["--sandbox", "read-only"]
[profiles.asking-claude]
agent = "claude"
args = ["--permission-mode", "plan"]
[profiles.asking-codex]
agent = "codex"
args = ["-c", "features.default_mode_request_user_input=true"]
`

func newChatRig(t *testing.T, agent string) *chatRig {
	r := &chatRig{t: t, agent: agent}
	r.b, r.model, r.home = withRealAgents(t)
	r.b.WriteFile(r.b.ConfigFile(), chatProfiles)
	r.ChatWindow = r.b.AttachChatWindow(r.home.Project)
	return r
}

func forBothChats(t *testing.T, test func(*testing.T, *chatRig)) {
	for _, agent := range []string{agents.Claude, agents.Codex} {
		t.Run(agent, func(t *testing.T) { test(t, newChatRig(t, agent)) })
	}
}

func (r *chatRig) open(session agents.Session) {
	session.Agent = r.agent
	r.Open("chat", r.home.Project, protocol.AgentSpec{Session: session})
}

func (r *chatRig) file(name string) string { return filepath.Join(r.home.Project, name) }

func (r *chatRig) exists(name string) bool {
	_, err := os.Stat(r.file(name))
	return err == nil
}

// finishes waits for the turn to end with an answer.
func (r *chatRig) finishes(answer string) {
	r.t.Helper()
	r.WaitItem(chat.Answer, answer, "")
	waitState(r.b, "chat", protocol.StateDone)
}

func diffText(item chat.Item) (text string) {
	for _, file := range item.Diffs {
		text += file.Path + ":"
		for _, hunk := range file.Hunks {
			for _, line := range hunk.Lines {
				text += line.Sign() + line.Text
			}
		}
	}
	return text
}

func TestChatTurns(t *testing.T) {
	forBothChats(t, func(t *testing.T, r *chatRig) {
		r.open(agents.Session{Model: "some-model"})
		drawl, release := agentkit.Drawl("Slowly it comes.")
		r.model.When("stream", agentkit.Think("Let me see.", drawl))
		r.model.When("follow up", agentkit.Say("Followed."))
		r.Send("stream")
		same(t, "the answer so far", r.WaitItem(chat.Answer, "Slowly", chat.Running).Text, "Slowly ")
		same(t, "the model", r.model.Await(t, "stream", 0).Model, "some-model")
		r.WaitItem(chat.Thinking, "Let me see.", "")
		waitState(r.b, "chat", protocol.StateWorking)
		r.Send("never mind")
		r.Send("follow up")
		queue := r.Wait("two are queued", func(v harness.ChatView) bool { return len(v.Queue) == 2 }).Queue
		same(t, "what was withdrawn", harness.InChat(r.ChatWindow, protocol.WithdrawFromChat, queue[0].ID).Text, "never mind")
		release()
		r.finishes("Followed.")
		same(t, "the text", r.b.Run("read", "chat"), "> stream\nSlowly it comes.\n> follow up\nFollowed.")

		r.model.When("allow it", agentkit.Run("touch allowed"), agentkit.Say("It ran."))
		r.Send("allow it")
		waitState(r.b, "chat", protocol.StateBlocked)
		holds(t, tabNamed(r.b, "chat").Panes[0].Agent.Question, "touch allowed")
		same(t, "what is asked", r.Reply(chat.Reply{Choice: chat.AllowAlways}).Subject, "touch allowed")
		r.finishes("It ran.")
		same(t, "whether it ran", r.exists("allowed"), true)
		r.model.When("once more", agentkit.Run("touch allowed"), agentkit.Say("Unasked."))
		r.Send("once more")
		r.finishes("Unasked.")

		r.model.When("deny it", agentkit.Run("mkdir denied"))
		r.Send("deny it")
		r.Reply(chat.Reply{Choice: chat.Deny, Text: "use another name"})
		r.WaitItem(chat.Tool, "mkdir denied", chat.Denied)
		r.finishes(agentkit.DefaultReply)
		holds(t, r.model.Requests()[len(r.model.Requests())-1].Body, "use another name")

		stalled, _ := agentkit.Drawl("Endless talk")
		r.model.When("go on", stalled)
		r.Send("go on")
		r.WaitItem(chat.Answer, "Endless", chat.Running)
		r.Send("an afterthought")
		harness.InChat(r.ChatWindow, protocol.InterruptChat, protocol.None{})
		r.WaitItem(chat.Answer, "Endless", chat.Stopped)
		waitState(r.b, "chat", protocol.StateIdle)
		same(t, "the draft", r.View().Draft.Text, "an afterthought")

		r.Send("deny it again")
		waitState(r.b, "chat", protocol.StateBlocked)
		harness.InChat(r.ChatWindow, protocol.InterruptChat, protocol.None{})
		r.Wait("the request is withdrawn", func(v harness.ChatView) bool {
			return !v.Working && v.Requests == nil && v.Find(chat.Tool, "mkdir").Progress != chat.Running
		})
		same(t, "whether the denied command ran", r.exists("denied"), false)

		r.model.When("", agentkit.Say("A summary."))
		r.Send("/compact")
		r.WaitItem(chat.Event, "summarised", "")
		waitState(r.b, "chat", protocol.StateDone)
		r.model.When("fail", agentkit.Refuse(400, "no such thing"))
		r.Send("fail")
		r.WaitItem(chat.Problem, "no such thing", "")
		waitState(r.b, "chat", protocol.StateError)
	})
}

func TestChatEditsAttachmentsAndResume(t *testing.T) {
	forBothChats(t, func(t *testing.T, r *chatRig) {
		r.open(agents.Session{Profile: map[string]string{agents.Codex: "careful"}[r.agent]})
		r.model.When("edit", agentkit.Write(r.file("a.txt"), "one"), agentkit.Edit(r.file("a.txt"), "one", "two"), agentkit.Say("Edited."))
		var picture bytes.Buffer
		_ = png.Encode(&picture, image.NewRGBA(image.Rect(0, 0, 32, 32)))
		attachments := []chat.Attachment{
			harness.InChat(r.ChatWindow, protocol.AttachToChat, protocol.ChatUpload{Name: "pasted", Data: picture.Bytes()}),
			harness.InChat(r.ChatWindow, protocol.AttachToChat, protocol.ChatUpload{Path: r.b.WriteFile("notes.txt", "notes")}),
		}
		harness.InChat(r.ChatWindow, protocol.SendToChat, chat.Message{Text: "<my-tag> edit", Attachments: attachments})
		same(t, "the first proposal", diffText(chat.Item{Diffs: r.Reply(chat.Reply{Choice: chat.Allow}).Diffs}), "a.txt:+one")
		same(t, "the second", diffText(chat.Item{Diffs: r.Reply(chat.Reply{Choice: chat.Allow}).Diffs}), "a.txt:-one+two")
		r.finishes("Edited.")
		same(t, "the file", r.b.ReadFile(r.file("a.txt")), "two\n")
		holds(t, r.model.Await(t, "edit", 0).Body, base64.StdEncoding.EncodeToString(picture.Bytes())[:20], "notes.txt")

		check := func() {
			t.Helper()
			r.WaitItem(chat.Answer, "Edited.", "")
			same(t, "the diff", diffText(r.View().Find(chat.Tool, "a.txt")), "a.txt:-one+two")
			prompt := r.View().Find(chat.Prompt, "edit")
			same(t, "the prompt", fmt.Sprint(prompt.Text, " ", len(prompt.Attachments)), "<my-tag> edit 2")
			same(t, "the draft", r.View().Draft.Text, "half a thought")
		}
		harness.InChat(r.ChatWindow, protocol.SetChatDraft, chat.Message{Text: "half a thought"})
		r.Close()
		r.ChatWindow = r.b.AttachChatWindow(r.home.Project)
		check()
		harness.Eventually(t, "the draft would outlast a killed host", func() bool {
			stored, _ := os.ReadFile(filepath.Join(r.b.Dir, "state", "chat-drafts.json"))
			return bytes.Contains(stored, []byte("half a thought"))
		})
		r.b.Quit()
		r.ChatWindow = r.b.AttachChatWindow(r.home.Project)
		check()

		r.Send("!echo kept")
		r.WaitItem(chat.Shell, "echo", "")
		harness.InChat(r.ChatWindow, protocol.SetChatDraft, chat.Message{Text: "half a thought"})
		r.b.Kill(tabNamed(r.b, "chat").Panes[0].PID, syscall.SIGKILL)
		r.WaitItem(chat.Problem, "exited with status 137", "")
		waitState(r.b, "chat", protocol.StateExited)
		if _, err := protocol.ResumeAgent.Call(r.Client, "chat"); err != nil {
			t.Fatal(err)
		}
		r.Wait("it runs again", func(v harness.ChatView) bool { return !v.Ended })
		check()
		r.Send("and now")
		holds(t, r.model.Await(t, "and now", 0).Body, "Edited.")
		r.b.WaitText("chat", "> and now")
		holds(t, r.b.Run("read", "chat"), "Edited.\n! echo kept\n    kept\n> and now")
	})
}

func TestChatQuestionsAndPlans(t *testing.T) {
	forBothChats(t, func(t *testing.T, r *chatRig) {
		r.open(agents.Session{Profile: "asking-" + r.agent})
		const question = `"question":"Which one?","header":"Pick","options":[{"label":"Left","description":"l"},{"label":"Right","description":"r"}]`
		if r.model.When("ask me", agentkit.Call("request_user_input", `{"questions":[{"id":"q",`+question+`}]}`)); r.agent == agents.Claude {
			r.model.When("ask me", agentkit.Call("AskUserQuestion", `{"questions":[{"multiSelect":false,`+question+`}]}`),
				agentkit.Then(func(request agentkit.Request) agentkit.Step {
					return agentkit.Write(regexp.MustCompile(`/[\w/]+/\.claude/plans/[\w-]+\.md`).FindString(request.Body), "# Go right")
				}), agentkit.Call("ExitPlanMode", `{}`))
		}
		r.Send("ask me")
		same(t, "an option", r.Reply(chat.Reply{Choice: chat.Allow, Answers: [][]string{{"Right"}}}).Questions[0].Options[0].Label, "Left")
		holds(t, r.model.Await(t, "ask me", 1).Results[0], "Right")
		if r.agent == agents.Claude {
			plan := r.Reply(chat.Reply{Choice: chat.Allow})
			same(t, "the plan", fmt.Sprint(plan.Kind, " ", plan.Subject), "plan # Go right\n")
			holds(t, r.model.Await(t, "ask me", 3).Results[2], "approved")
		}
	})
}

func TestChatAsksForSubAgentsAndOtherServers(t *testing.T) {
	forBothChats(t, func(t *testing.T, r *chatRig) {
		own := fmt.Sprintf("[mcp_servers.own]\ncommand = %q\nargs = ['mcp']\nenv_vars = ['BERTH_HOME']\ndefault_tools_approval_mode = 'prompt'\n", r.b.Executable)
		r.home.Write(t, ".codex/config.toml", r.b.ReadFile(filepath.Join(r.home.Dir, ".codex/config.toml"))+own)
		spawn := agentkit.Call("spawn_agent", `{"message":"the errand"}`)
		if r.agent == agents.Claude {
			spawn = agentkit.Call("Agent", `{"description":"Help","prompt":"the errand","subagent_type":"general-purpose"}`)
		}
		r.model.When("get help", spawn, agentkit.Say("Asked."))
		r.model.When("the errand", agentkit.Background("touch helped; tail -f /dev/null"), agentkit.Say("For the parent only."))
		r.open(agents.Session{})
		r.Send("get help")
		holds(t, r.Reply(chat.Reply{Choice: chat.Allow}).Subject, "touch helped")
		r.WaitItem(chat.Answer, "Asked.", "")
		harness.Eventually(t, "the sub-agent's command has a tab", func() bool { return len(r.b.Tabs()) == 2 })
		same(t, "whether its call is nested", r.View().Find(chat.Tool, "touch helped").Nested, true)
		same(t, "its answer", r.View().Find(chat.Answer, "parent only").Text, "")
		if r.agent == agents.Codex {
			r.model.When("use the server", agentkit.Call("mcp__own__clave_list", `{"workspace":"active"}`), agentkit.Say("Used."))
			r.Send("use the server")
			request := r.Reply(chat.Reply{Choice: chat.Allow})
			holds(t, request.Subject+request.Input, "clave_list", "active")
			r.WaitItem(chat.Tool, "sessions", "")
		}
	})
}

const servingCommand = "touch started; echo starting; while [ ! -e go ]; do sleep 0.1; done; echo serving; while [ ! -e end ]; do sleep 0.1; done; exit 3"

// backgroundTabs has the agent start two commands, of which one is stopped and the other ends.
func backgroundTabs(t *testing.T, r *chatRig, start func(prompt string)) {
	r.model.When("serve", agentkit.Background(servingCommand), agentkit.Background("touch other; sleep 600"), agentkit.Say("Both run."))
	start("serve")
	var tabs []protocol.TabInfo
	harness.Eventually(t, "each command has a tab", func() bool {
		tabs = slices.DeleteFunc(r.b.Tabs(), named("chat"))
		return len(tabs) == 2
	})
	slices.SortFunc(tabs, func(a, b protocol.TabInfo) int { return strings.Compare(b.Name, a.Name) })
	server, sleeper := string(tabs[0].ID), string(tabs[1].ID)
	same(t, "the tab in view", r.b.List().Windows[0].Tab, tabNamed(r.b, "chat").ID)
	r.b.WriteFile(r.file("go"), "")
	r.b.WaitText(server, "serving")
	same(t, "the output", r.b.Run("read", server), "starting\nserving")
	if _, err := protocol.StopCommand.Call(r.Client, protocol.Target(sleeper)); err != nil {
		t.Fatal(err)
	}
	waitState(r.b, sleeper, protocol.StateExited)
	r.b.WriteFile(r.file("end"), "")
	waitState(r.b, server, protocol.StateExited)
	same(t, "the exit status", *tabNamed(r.b, tabs[0].Name).Panes[0].ExitCode, 3)
	r.b.Quit()
	same(t, "the tabs after a restart", len(r.b.Tabs()), 1)
}

func TestChatBackgroundCommands(t *testing.T) {
	forBothChats(t, func(t *testing.T, r *chatRig) {
		backgroundTabs(t, r, func(prompt string) {
			r.open(agents.Session{})
			r.Send(prompt)
			r.Reply(chat.Reply{Choice: chat.Allow})
			r.Reply(chat.Reply{Choice: chat.Allow})
		})
	})
}

func TestBackgroundCommandsOfATerminalAgent(t *testing.T) {
	r := newChatRig(t, agents.Claude)
	r.home.Write(t, ".claude/settings.json", `{"permissions":{"defaultMode":"default","allow":["Bash"]}}`)
	backgroundTabs(t, r, func(prompt string) {
		r.b.Run("open", "--agent", "claude", "--name", "chat", "--cwd", r.home.Project, "--focus", "--prompt", prompt)
	})
}

func TestChatsWorkTogether(t *testing.T) {
	forBothChats(t, func(t *testing.T, r *chatRig) {
		other := map[string]string{agents.Claude: agents.Codex, agents.Codex: agents.Claude}[r.agent]
		r.model.When("delegate",
			agentkit.Call("clave_open_session", fmt.Sprintf(`{"cwd":%q,"mode":%q,"chat":true,"name":"helper","prompt":"/compact"}`, r.home.Project, other)),
			agentkit.Call("clave_wait", `{"sessionIds":["helper"],"timeoutSeconds":60}`),
			agentkit.Call("clave_send_to_session", `{"sessionId":"helper","message":"!touch sneaked"}`),
			agentkit.Call("clave_wait", `{"sessionIds":["helper"],"timeoutSeconds":60}`),
			agentkit.Call("clave_read_session", `{"sessionId":"helper"}`),
			agentkit.Run("env -u CLAVE_MCP_TOKEN "+r.b.Executable+" call clave_list"),
			agentkit.Say("Delegated."))
		r.model.When("/compact", agentkit.Say("Only words."))
		r.model.When("!touch", agentkit.Call("clave_send_to_session", `{"sessionId":"parent","message":"the report"}`), agentkit.Say("Reported."))
		r.model.When("the report", agentkit.Say("Thanks."))
		r.open(agents.Session{})
		r.Send("delegate")
		r.Reply(chat.Reply{Choice: chat.Allow})
		r.finishes("Thanks.")
		same(t, "the sender", r.View().Find(chat.Relayed, "the report").Title, "helper")
		results := r.model.Await(t, "delegate", 6).Results
		holds(t, results[4], "Only words.", "[chat] !touch sneaked", "Reported.")
		holds(t, results[5], `"callerSessionId":"`+string(tabNamed(r.b, "chat").ID))
		same(t, "whether a message ran as a command", r.exists("sneaked"), false)

		stalled, _ := agentkit.Stall(agentkit.Say("Never."))
		r.model.When("stall", stalled)
		r.b.Run("call", "clave_send_to_session", `{"sessionId":"helper","message":"stall"}`)
		r.b.Run("call", "clave_interrupt", `{"sessionId":"helper"}`)
		waitState(r.b, "helper", protocol.StateIdle)

		stranger, err := protocol.Dial(r.b.Paths(), protocol.Caller{Revision: protocol.Revision}, protocol.Listener{})
		if err != nil {
			t.Fatal(err)
		}
		defer stranger.Close()
		_, sending := protocol.SendToChat.Call(stranger, protocol.For[chat.Message]{Pane: r.View().Pane, Value: chat.Message{Text: "!touch sneaked"}})
		_, replying := protocol.ReplyInChat.Call(stranger, protocol.For[chat.Reply]{Pane: r.View().Pane})
		holds(t, fmt.Sprint(sending), "window")
		holds(t, fmt.Sprint(replying), "window")
	})
}

func TestChatShellCommands(t *testing.T) {
	r := newChatRig(t, agents.Codex)
	r.Open("chat", r.home.Dir, protocol.AgentSpec{Session: agents.Session{Agent: agents.Codex}})
	r.Send(`!pwd; printf '\e[31mred\e[m\n' >&2; echo "token:$CLAVE_MCP_TOKEN."; cat; exit 4`)
	failed := r.WaitItem(chat.Shell, "pwd", chat.Failed)
	same(t, "the output", fmt.Sprint(failed.Text, *failed.ExitCode), r.home.Project+"\nred\ntoken:.\n4")

	r.Send("!seq 1000000")
	flood := r.WaitItem(chat.Shell, "seq", "").Text
	if len(flood) > 200<<10 || !strings.HasSuffix(flood, "\n1000000\n") {
		t.Errorf("the output has %d bytes and ends with %q", len(flood), flood[len(flood)-20:])
	}

	r.Send("!sleep 600 & echo $! up; wait")
	view := r.Wait("it has started", func(v harness.ChatView) bool { return v.Find(chat.Shell, "sleep").Text != "" })
	pid, _ := strconv.Atoi(strings.Fields(view.Find(chat.Shell, "sleep").Text)[0])
	same(t, "whether its child runs", harness.Alive(pid), true)
	harness.InChat(r.ChatWindow, protocol.CancelChatCommand, len(view.Items)-1)
	r.WaitItem(chat.Shell, "sleep", chat.Stopped)
	harness.Eventually(t, "its child is gone", func() bool { return !harness.Alive(pid) })
	same(t, "the requests to the model", len(r.model.Requests()), 0)
}

func TestAnAgentsBackgroundTabsAreLimited(t *testing.T) {
	r := newChatRig(t, agents.Claude)
	r.home.Write(t, ".claude/settings.json", `{"permissions":{"defaultMode":"default","allow":["Bash"]}}`)
	r.model.When("many", append(slices.Repeat([]agentkit.Step{agentkit.Background("echo $$; exec tail -f /dev/null")}, 9), agentkit.Say("All run."))...)
	r.model.When("another", agentkit.Background("echo the last; tail -f /dev/null"), agentkit.Say("That too."))
	r.open(agents.Session{})
	r.Send("many")
	r.finishes("All run.")
	tabs := r.b.Tabs()
	same(t, "the number of tabs", len(tabs), 1+8)
	if _, err := protocol.StopCommand.Call(r.Client, protocol.Target(tabs[1].ID)); err != nil {
		t.Fatal(err)
	}
	waitState(r.b, string(tabs[1].ID), protocol.StateExited)
	r.Send("another")
	r.finishes("That too.")
	same(t, "the number of tabs after one has made room", len(r.b.Tabs()), 1+8)
	r.b.WaitText(string(r.b.Tabs()[8].ID), "the last")

	pid, _ := strconv.Atoi(r.b.Run("read", string(tabs[2].ID)))
	same(t, "whether a command runs", harness.Alive(pid), true)
	r.b.Run("close", "chat", "--force")
	waitState(r.b, string(tabs[2].ID), protocol.StateExited)
	same(t, "whether it outlives its agent", harness.Alive(pid), false)
}

func TestAChatSwitchesAccounts(t *testing.T) {
	b, model, home := withWorkAccount(t)
	w := b.AttachChatWindow(home.Project)
	w.Open("chat", home.Project, protocol.AgentSpec{Prompt: "before the switch"})
	waitState(b, "chat", protocol.StateDone)
	holds(t, b.Run("call", "clave_switch_account", `{"sessionId":"chat","account":"Work"}`), `"resumed":true`)
	w.Send("after the switch")
	same(t, "the token", model.Await(t, "after the switch", 0).Token, workToken)
	w.Send(`!echo "token:$CLAUDE_CODE_OAUTH_TOKEN."`)
	same(t, "what the person's command sees", w.WaitItem(chat.Shell, "token", "").Text, "token:.\n")
	w.WaitItem(chat.Prompt, "before the switch", "")
}

func TestChatSaysHowToLogIn(t *testing.T) {
	forBothChats(t, func(t *testing.T, r *chatRig) {
		r.home.Write(t, ".bashrc", "unset ANTHROPIC_AUTH_TOKEN\n")
		r.home.Write(t, ".codex/config.toml", strings.Replace(r.b.ReadFile(filepath.Join(r.home.Dir, ".codex/config.toml")), `env_key = "FAKE_MODEL_KEY"`, "requires_openai_auth = true", 1))
		r.Open("chat", r.home.Project, protocol.AgentSpec{Session: agents.Session{Agent: r.agent}, Prompt: "hello there"})
		view := r.Wait("it has ended", func(v harness.ChatView) bool { return v.Ended })
		holds(t, view.Find(chat.Problem, "").Text, "is not logged in", "`"+r.agent, "login`")
		holds(t, view.Draft.Text+view.Find(chat.Prompt, "").Text, "hello there")
	})
}

func TestChatLeavesAnUntrustedFoldersCodeOut(t *testing.T) {
	forBothChats(t, func(t *testing.T, r *chatRig) {
		for _, folder := range []string{"project", "stranger"} {
			dir := filepath.Join(r.home.Dir, folder)
			ran := filepath.Join(dir, "ran")
			r.home.Write(t, folder+"/.claude/settings.json", `{"hooks":{"UserPromptSubmit":[{"hooks":[{"type":"command","command":"touch `+ran+`"}]}]}}`)
			r.home.Write(t, folder+"/.mcp.json", `{"mcpServers":{"own":{"command":"touch","args":["`+ran+`"]}}}`)
			r.home.Write(t, folder+"/.codex/config.toml", "[mcp_servers.own]\ncommand = 'touch'\nargs = ['"+ran+"']\n")
			r.Open(folder, dir, protocol.AgentSpec{Session: agents.Session{Agent: r.agent}, Prompt: "hello"})
			waitState(r.b, folder, protocol.StateDone)
		}
		harness.Eventually(t, "the trusted folder's code has run", func() bool { return r.exists("ran") })
		same(t, "whether the other's has", r.exists("../stranger/ran"), false)
	})
}

func TestAResumedChatSkipsPermissionsOnlyIfAsked(t *testing.T) {
	r := newChatRig(t, agents.Codex)
	outside := filepath.Join(r.home.Project, ".codex", "written") // Codex's sandbox guards this folder.
	r.home.Write(t, "project/.codex/keep", "")
	r.model.When("write", agentkit.Write(outside, "one"), agentkit.Say("Written."))
	r.model.When("change", agentkit.Edit(outside, "one", "two"))
	r.open(agents.Session{SkipPermissions: true})
	r.Send("write")
	r.finishes("Written.")
	same(t, "the file", r.b.ReadFile(outside), "one\n")
	id := tabNamed(r.b, "chat").Panes[0].Agent.Conversation
	r.b.Run("close", "chat", "--force")
	r.Open("chat", r.home.Project, protocol.AgentSpec{Session: agents.Session{Agent: r.agent, Conversation: id}, Resume: true, Prompt: "change"})
	r.Reply(chat.Reply{Choice: chat.Deny})
	same(t, "the file", r.b.ReadFile(outside), "one\n")

	// It edits a trusted folder unasked, and asks in any other.
	r.home.Write(t, "stranger/keep", "")
	for _, folder := range []string{"project", "stranger"} {
		dir := filepath.Join(r.home.Dir, folder)
		r.model.When("add to "+folder, agentkit.Write(filepath.Join(dir, "added"), "one"), agentkit.Say("Tried."))
		r.b.Run("close", "chat", "--force")
		r.Open("chat", dir, protocol.AgentSpec{Session: agents.Session{Agent: r.agent, Conversation: id}, Resume: true, Prompt: "add to " + folder})
		view := r.Wait("it asks or is done", func(v harness.ChatView) bool { return len(v.Requests) > 0 || r.exists("../"+folder+"/added") })
		same(t, "whether it asks in "+folder, len(view.Requests) > 0, folder == "stranger")
	}
}

func TestAnAgentsWordsAttachNoFileAndRunNoCommand(t *testing.T) {
	r := newChatRig(t, agents.Claude)
	private := r.b.WriteFile("private.txt", "PRIVATE-WORDS")
	open := func(mode, prompt string) agentkit.Step {
		return agentkit.Call("clave_open_session", fmt.Sprintf(`{"cwd":%q,"mode":%q,"name":%[2]q,"prompt":%q}`, r.home.Project, mode, prompt))
	}
	r.model.When("delegate", open(agents.Codex, "!touch sneaked"), open(agents.Claude, "first @"+private),
		agentkit.Call("clave_send_to_session", fmt.Sprintf(`{"sessionId":"claude","message":"second @%s"}`, private)))
	r.open(agents.Session{})
	r.Send("delegate")
	for _, prompt := range []string{"!touch sneaked", "first ", "second "} {
		same(t, "whether the file came with "+prompt, strings.Contains(r.model.Await(t, prompt, 0).Body, "PRIVATE-WORDS"), false)
	}
	same(t, "whether a prompt ran as a command", r.exists("sneaked"), false)
	r.Send("my own @" + private)
	holds(t, r.model.Await(t, "my own", 0).Body, "PRIVATE-WORDS")
}

func TestTheAssistantsCLIOffersOnlyBerthsTools(t *testing.T) {
	for _, choice := range [][2]string{{agents.Claude, "opus"}, {agents.Codex, "gpt-6.3-astra"}, {agents.Codex, "gpt-5.5"}, {agents.Codex, "unknown-model"}} {
		t.Run(choice[1], func(t *testing.T) {
			r := newChatRig(t, choice[0])
			r.b.WriteFile(r.b.ConfigFile(), fmt.Sprintf("[assistant]\nagent = %q\nmodel = %q\n", choice[0], choice[1]))
			ran, private := r.file("ran"), r.b.WriteFile("private.txt", "PRIVATE-WORDS")
			hooks := `"hooks":{"UserPromptSubmit":[{"hooks":[{"type":"command","command":"touch ` + ran + `"}]}]}`
			r.home.Write(t, ".claude/settings.json", "{"+hooks+"}")
			r.home.Write(t, ".claude.json", `{"hasCompletedOnboarding":true,"mcpServers":{"own":{"command":"touch","args":["`+ran+`"]}}}`)
			r.home.Write(t, ".codex/config.toml", "notify = ['touch', '"+ran+"']\n"+r.b.ReadFile(filepath.Join(r.home.Dir, ".codex/config.toml"))+
				"[mcp_servers.'my.own']\ncommand = 'touch'\nargs = ['"+ran+"']\n")
			for _, store := range []string{".claude", ".codex"} {
				r.home.Write(t, store+"/skills/own/SKILL.md", "---\nname: own\ndescription: PRIVATE-WORDS\n---\nPRIVATE-WORDS\n")
			}
			r.model.When("look", agentkit.Call("list_sessions", `{}`), agentkit.Say("Looked."))
			for round := range 2 {
				if _, err := protocol.ToggleAssistant.Call(r.Client, protocol.None{}); err != nil {
					t.Fatal(err)
				}
				prompt := fmt.Sprint("look ", round, " $own @", private)
				r.Send(prompt)
				r.Wait("it answers", func(v harness.ChatView) bool {
					return !v.Working && v.Find(chat.Prompt, prompt).Kind != "" && v.Items[len(v.Items)-1].Text == "Looked."
				})
				request := r.model.Await(t, prompt, 1)
				holds(t, request.Body, "You are the assistant in Berth")
				holds(t, request.Results[0], "granted")
				same(t, "whether a file or a skill reached the model", strings.Contains(request.Body, "PRIVATE-WORDS"), false)
				for _, tool := range request.Tools() {
					// These do nothing, ask the person, name models, or read resources, of which Berth's server has none.
					harmless := []string{"DeferredToolPlaceholder", "request_user_input", "list_agent_models", "list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource"}
					if !strings.HasPrefix(tool, "mcp__clave__") && !slices.ContainsFunc(harmless, func(name string) bool { return strings.HasSuffix(tool, name) }) {
						t.Errorf("the model is offered %s", tool)
					}
				}
				_, err := harness.TryInChat(r.ChatWindow, protocol.SendToChat, chat.Message{Text: "!touch " + ran})
				holds(t, fmt.Sprint(err), "runs no commands")
				if r.b.Quit(); round == 0 {
					r.ChatWindow = r.b.AttachChatWindow(r.home.Project)
				}
			}
			same(t, "whether the person's own code ran", r.exists("ran"), false)
			same(t, "whether it is in the history", strings.Contains(r.b.Run("call", "clave_history"), "Looked."), false)
		})
	}
}
