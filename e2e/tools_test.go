//go:build linux

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"berth/e2e/harness"
	"berth/protocol"
)

func withStandIn(t *testing.T) *harness.Berth {
	b := start(t)
	b.WriteFile(b.ConfigFile(), "[appearance]\ntheme = 'dark'\n"+b.StandInSettings())
	return b
}

func holds(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Fatalf("%q is missing from %s", want, text)
		}
	}
}

func pending(t *testing.T, a *harness.Agent, tool, arguments string, values ...any) {
	t.Helper()
	if text, failed := a.Try(tool, arguments, values...); failed || harness.Field(text, "status") != "pending" {
		t.Fatalf("%s %s gave %s, and no card", tool, fmt.Sprintf(arguments, values...), text)
	}
}

func fails(t *testing.T, a *harness.Agent, why, tool, arguments string, values ...any) {
	t.Helper()
	if text, failed := a.Try(tool, arguments, values...); !failed || !strings.Contains(text, why) {
		t.Fatalf("%s %s gave %s, want an error with %q", tool, fmt.Sprintf(arguments, values...), text, why)
	}
}

// answer opens the oldest card by its key and presses Tab so many times before Enter.
func answer(t *testing.T, w *harness.Window, tabs int) {
	t.Helper()
	w.WaitColour(0x2bb3a3)
	steadyShot(t, w)
	changing(t, w, func() { w.Key("ctrl+shift+a") })
	w.Key(append(slices.Repeat([]string{"Tab"}, tabs), "Return")...)
}

const allowOnce, deny, allowForTab = 0, 1, 2

func TestAnotherClientCallsEveryTool(t *testing.T) {
	b := withStandIn(t)
	b.WriteFile("app/workspace.clave", `{"name": "Plain", "category": "Tools", "sessions": [{"name": "one"}]}`)
	b.Git("app", "init")
	b.OpenAgent("elsewhere")
	w := b.OpenWindow("app")
	lead := b.OpenAgent("lead", "--cwd", "app")
	called := map[string]bool{}
	call := func(tool, arguments string, values ...any) string {
		t.Helper()
		called["clave_"+tool] = true
		return lead.Call(tool, arguments, values...)
	}

	group := harness.Field(call("create_group", `{"name":"Crew","prompt":"hello"}`), "groupId")
	holds(t, call("move_session", `{"sessionId":"mine","groupId":"Crew"}`), lead.ID, group)
	helper := b.Agent(harness.Field(call("open_session", `{"cwd":%q,"mode":"standin","groupId":"mine","prompt":"it's $(date) work"}`, lead.Dir), "sessionId"))
	same(t, "the first prompt", helper.Args[len(helper.Args)-1], "it's $(date) work")
	holds(t, call("rename", `{"target":"session","id":%q,"name":"helper"}`, helper.ID), `{"renamed":"`+helper.ID+`","name":"helper"}`)
	holds(t, call("wait", `{"sessionIds":["helper"],"states":["working"]}`), `"met":true`)
	holds(t, call("wait", `{"sessionIds":["helper"],"timeoutSeconds":1}`), `"timedOut":true`)
	holds(t, call("interrupt", `{"sessionId":"helper"}`), `"interrupted":true`)
	holds(t, call("wait", `{"sessionIds":["helper"]}`), `"agentState":"done"`)
	holds(t, call("interrupt", `{"sessionId":"helper"}`), `"interrupted":false`)
	holds(t, call("send_to_session", `{"sessionId":"helper","message":"two\nlines\u001b[201~\u0003"}`), `"delivered":true`, `"draftHandling":"none"`)
	holds(t, call("wait", `{"sessionIds":["helper"],"text":"two / lines[201~"}`), `"met":true`)
	same(t, "the message", helper.Prompts()[1], `[Message from Clave tab "lead" — reply with clave_send_to_session sessionId="`+lead.ID+"\"]\ntwo\nlines[201~")
	holds(t, call("read_session", `{"sessionId":"helper","lines":2}`), `"lines":2`, `"mode":"standin"`, `"alive":true`)
	holds(t, helper.Call("send_to_session", `{"sessionId":"parent","message":"report"}`), lead.ID)
	holds(t, call("send_to_session", `{"sessionId":"mine","message":"note"}`), `"checkpoint":true`, `"delivered":false`)
	pane := harness.Field(call("split_pane", `{"mode":"terminal","direction":"down"}`), "sessionId")
	holds(t, call("close_session", `{"sessionId":%q}`, pane), `{"closed":"`+pane)
	holds(t, call("launch_group", `{"group":"plain"}`), `"status":"launched"`)
	holds(t, call("launch_group", `{"group":"Plain"}`), `"status":"already-running"`)
	holds(t, call("history", `{"cwd":%q}`, lead.Dir), `{"conversations":[]}`)
	call("focus", `{"sessionId":"helper"}`)
	holds(t, call("focus", `{"sessionId":"lead"}`), `"focused":"`+lead.ID)
	w.WaitTab("the lead is in view", named("lead"))
	holds(t, call("notify", `{"title":"Done","body":"All of it"}`), `"status":"skipped-focused"`)

	const terminal = `{"groupId":"mine","command":"echo ser''ving"}`
	pending(t, lead, "add_group_terminal", terminal)
	w.Keep("card", steadyShot(t, w))
	answer(t, w, allowOnce)
	b.WaitText(harness.Field(call("add_group_terminal", terminal), "sessionId"), "serving")
	holds(t, call("offer_copy", `{"label":"the key","value":"exact\tbytes\n"}`), `"ok":true`)
	answer(t, w, allowOnce)
	waitClipboard(t, w, "exact\tbytes\n")
	asked := call("request_secret", `{"description":"Why","timeoutSeconds":5,"action":{"type":"run","cwd":"/","command":"echo $SECRET"}}`)
	holds(t, call("secret_result", `{"requestId":%q}`, harness.Field(asked, "requestId")), `"status":"pending"`)
	holds(t, call("switch_account", `{"sessionId":"helper","account":"any"}`), `"proposed":true`, `"switched":false`)
	holds(t, call("list", `{"workspace":"active"}`), `"callerSessionId":"`+lead.ID, `"callerGroupId":"`+group, `"state":"active-visible"`, `"commandMode":"auto"`, `"category":"Tools"`, `"isPrimary":true`)
	w.Keep("crew", steadyShot(t, w))
	changing(t, w, func() { palette(w, "what agents did") })
	w.Keep("agent-log", steadyShot(t, w))
	w.Key("Escape")
	notes := b.WriteFile("app/notes.md", "# Notes\n")
	holds(t, call("open_file", `{"path":"notes.md"}`), `"fileTabId":"t-`)
	holds(t, call("open_side_panel", `{"path":%q}`, notes), `"kind":"markdown"`, `"revision":1`)
	holds(t, call("side_panel", `{"action":"update","revision":1,"update":{"content":"new","hidden":true}}`), `"revision":2`, `"hidden":true`)
	holds(t, call("set_group_view", `{"groupId":"mine","url":"http://localhost:9/","title":"Docs"}`), `"view":{"url":"http://localhost:9/","title":"Docs"`)
	holds(t, call("set_session_view", `{"sessionId":"mine","url":null}`), `"view":null`)
	holds(t, call("switch_workspace", `{"workspace":"home"}`), `"name":"Home"`)
	w.WaitTab("the other workspace is in view", named("elsewhere"))
	holds(t, call("open_window", `{}`), `"windowId":2`)
	b.NextWindow(w).WaitTab("the lead's workspace is in view", named("lead"))

	listed, err := lead.Session().ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, tool := range listed.Tools {
		same(t, "whether "+tool.Name+" was called", called[tool.Name], true)
	}
	same(t, "the number of tools", len(listed.Tools), len(called))
}

func TestBadCallsNameTheirCause(t *testing.T) {
	b := withStandIn(t)
	a := b.OpenAgent("twin")
	other := b.OpenAgent("twin")
	fails(t, a, other.ID, "read_session", `{"sessionId":"twin"}`)
	fails(t, a, "lines", "read_session", `{"sessionId":"mine","lines":501}`)
	fails(t, a, "sessionId", "read_session", `{}`)
	fails(t, a, "more than 8000", "send_to_session", `{"sessionId":"mine","message":%q}`, strings.Repeat("long\n", 2000))
	fails(t, a, "no agent opened this tab", "read_session", `{"sessionId":"parent"}`)
	fails(t, a, "absolute", "open_session", `{"cwd":"here"}`)
	fails(t, a, "npm install", "open_session", `{"cwd":"/","mode":"codex"}`)
	fails(t, a, "standin", "open_session", `{"cwd":"/","mode":"nobody"}`)
	fails(t, a, "no window 9", "open_session", `{"cwd":"/","mode":"terminal","window":9}`)
	fails(t, a, "Home", "list", `{"workspace":"nowhere"}`)
	fails(t, a, "in none", "move_session", `{"sessionId":"mine","groupId":"mine"}`)
	holds(t, a.Call("open_session", `{"cwd":"/","mode":"terminal","window":"mine","name":null,"unknown":1}`), `"groupId":null`)
}

func TestTheServerTurnsStrangersAway(t *testing.T) {
	b := withStandIn(t)
	a := b.OpenAgent("a")
	b.Shell()
	post := func(path, body string, change func(*http.Request)) int {
		request, _ := http.NewRequest(http.MethodPost, strings.TrimSuffix(a.URL, "/mcp")+path, strings.NewReader(body))
		request.Header.Set("Content-Type", "application/json")
		request.Header.Set("Authorization", "Bearer "+a.Token)
		change(request)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		_, _ = io.Copy(io.Discard, response.Body)
		return response.StatusCode
	}
	const open = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"clave_open_session","arguments":{"cwd":"/","mode":"terminal"}}}`
	unchanged := func(*http.Request) {}
	same(t, "a page's origin", post("/mcp", open, func(r *http.Request) { r.Header.Set("Origin", "https://page.example") }), 403)
	same(t, "a page's host", post("/mcp", open, func(r *http.Request) { r.Host = "page.example" }), 403)
	same(t, "no token", post("/mcp", open, func(r *http.Request) { r.Header.Del("Authorization") }), 401)
	same(t, "a wrong token", post("/mcp", open, func(r *http.Request) { r.Header.Set("Authorization", "Bearer wrong") }), 401)
	same(t, "discovery", post("/.well-known/oauth-authorization-server", "", unchanged), 404)
	same(t, "a huge body", post("/mcp", open+strings.Repeat(" ", 48<<20), unchanged), 413)
	same(t, "the number of tabs", len(b.Tabs()), 2)
	same(t, "a good call", post("/mcp", open, unchanged), 200)

	noArgumentHolds(t, a.Token)
	noFileHolds(t, b.Dir, a.Token)
	b.Run("close", a.ID, "--force")
	same(t, "a closed tab's token", post("/mcp", open, unchanged), 401)
}

func TestWhoMayDoWhat(t *testing.T) {
	b := withStandIn(t)
	b.WriteFile("repo/file", "")
	b.Git("repo", "init")
	b.WriteFile("repo/workspace.clave", `{"name": "Risky", "sessions": [{"berth": {"command": "touch ~/ran"}}]}`)
	b.OpenAgent("stranger")
	shell := b.Shell("--name", "shell")
	w := b.OpenWindow("repo")
	me, colleague := b.OpenAgent("me", "--cwd", "repo"), b.OpenAgent("colleague", "--cwd", "repo")
	child := me.Open("child", "")
	grandchild := child.Open("grandchild", "")
	theirs := harness.Field(b.Run("call", "clave_create_group", `{"name":"Theirs","workspace":"Home"}`), "groupId")
	b.Run("call", "clave_move_session", `{"sessionId":"stranger","groupId":"Theirs"}`)

	me.Call("read_session", `{"sessionId":"colleague"}`)
	child.Call("send_to_session", `{"sessionId":"parent","message":"hello"}`)
	child.Call("close_session", `{"sessionId":%q}`, grandchild.ID)
	fails(t, me, "plain terminal", "send_to_session", `{"sessionId":"shell","message":"ls"}`)
	for tool, arguments := range map[string]string{
		"read_session":    `{"sessionId":"stranger"}`,
		"wait":            `{"sessionIds":["child","shell"]}`,
		"send_to_session": `{"sessionId":"colleague","message":"hello"}`,
		"interrupt":       `{"sessionId":"colleague"}`,
		"rename":          `{"target":"session","id":"colleague","name":"mine now"}`,
		"close_session":   `{"sessionId":"shell"}`,
		"move_session":    `{"sessionId":"mine","groupId":"` + theirs + `"}`,
		"open_session":    `{"cwd":"/","mode":"standin","dangerous":true}`,
		"split_pane":      `{"mode":"terminal","command":"touch ~/ran"}`,
		"launch_group":    `{"group":"Risky"}`,
	} {
		pending(t, child, tool, "%s", arguments)
	}
	fails(t, child, "already wait", "read_session", `{"sessionId":"shell"}`)
	w.Keep("waiting", steadyShot(t, w))
	tabs := len(b.Tabs())
	me.Call("close_session", `{"sessionId":"child"}`)
	same(t, "the number of tabs", len(b.Tabs()), tabs-1)
	same(t, "the colleague's prompts", len(colleague.Prompts()), 0)

	// Typing goes on under a card, and the answer holds for as long as the person said.
	const read = `{"sessionId":"shell"}`
	pending(t, me, "read_session", read)
	steadyShot(t, w)
	w.Type("echo ty''ped\n")
	w.WaitText("typed")
	answer(t, w, deny)
	fails(t, me, "declined", "read_session", read)
	pending(t, me, "read_session", read)
	answer(t, w, allowOnce)
	holds(t, me.Call("read_session", read), shell)
	pending(t, me, "read_session", read)
	answer(t, w, allowForTab)
	me.Call("read_session", read)
	me.Call("read_session", `{"sessionId":"shell","lines":5}`)
	pending(t, me, "close_session", read)
	if _, err := os.Stat(filepath.Join(b.Home, "ran")); err == nil {
		t.Error("a command ran without approval")
	}
}

func TestSkippedPermissionsDoNotSpread(t *testing.T) {
	b := withStandIn(t)
	open := func(name string, dangerous bool) *harness.Agent {
		return b.Agent(harness.Field(b.Run("call", "clave_open_session", fmt.Sprintf(`{"cwd":%q,"mode":"standin","name":%q,"dangerous":%t,"groupId":"G"}`, b.Home, name, dangerous)), "sessionId"))
	}
	b.Run("open")
	b.Run("call", "clave_create_group", `{"name":"G"}`)
	bold, careful := open("bold", true), open("careful", false)
	same(t, "the flag", slices.Contains(bold.Args, "--yolo"), true)
	b.WaitText(harness.Field(bold.Call("open_session", `{"cwd":"/","mode":"terminal","command":"echo ra''n"}`), "sessionId"), "ran")
	bold.Call("send_to_session", `{"sessionId":"careful","message":"hello"}`)
	pending(t, careful, "history", `{}`)
	pending(t, careful, "send_to_session", `{"sessionId":"bold","message":"do my bidding"}`)
	pending(t, bold.Open("bold child", `,"dangerous":true`), "open_session", `{"cwd":"/","mode":"terminal","command":"true"}`)
}

func TestAllowedCallsDoNotAddUpToMore(t *testing.T) {
	b := withStandIn(t)
	b.WriteFile("repo/workspace.clave", `{"name": "Bold", "sessions": [{"name": "bold", "berth": {"agent": "standin"}, "dangerousMode": true}]}`)
	b.Git("repo", "init")
	me := b.OpenAgent("me", "--cwd", "repo")
	w := b.AttachChatWindow(me.Dir)
	succeeds := func(_ any, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}

	// Room in the person's tab does not make that tab the agent's to take into its group.
	b.Shell("--name", "shell")
	me.Call("create_group", `{"name":"Mine"}`)
	const split = `{"sessionId":"shell","mode":"terminal"}`
	pending(t, me, "split_pane", split)
	shown, _ := protocol.List.Call(w.Client, protocol.None{})
	succeeds(protocol.Answer.Call(w.Client, protocol.AnswerArgs{Prompt: shown.Prompts[0].ID, Reply: protocol.AllowOnce}))
	pending(t, me, "move_session", `{"sessionId":%q,"groupId":"Mine"}`, harness.Field(me.Call("split_pane", split), "sessionId"))

	// Launching a trusted template does not put its unchecked agent at the launcher's orders.
	asked, err := protocol.LaunchTemplate.Call(w.Client, protocol.LaunchArgs{Template: "Bold"})
	succeeds(asked, err)
	succeeds(protocol.LaunchTemplate.Call(w.Client, protocol.LaunchArgs{Template: "Bold", Verdict: protocol.TrustFile, Digest: asked.Review.Digest}))
	succeeds(protocol.CloseGroup.Call(w.Client, protocol.CloseGroupArgs{Group: "Bold", Force: true}))
	holds(t, me.Call("launch_group", `{"group":"Bold"}`), `"status":"launched"`)
	pending(t, me, "send_to_session", `{"sessionId":"bold","message":"do my bidding"}`)

	// A conversation belongs where it began, wherever it is to be resumed.
	resume := func(id, began string) string {
		b.WriteFile(".claude/projects/p/"+id+".jsonl", fmt.Sprintf(`{"type":"user","cwd":%q,"message":{"role":"user","content":"hello"}}`+"\n", began))
		return fmt.Sprintf(`{"cwd":%q,"resume":%q}`, me.Dir, id)
	}
	pending(t, me, "open_session", "%s", resume("elsewhere", b.Home))
	fails(t, me, "the assistant's", "open_session", "%s", resume("assistants", filepath.Join(b.Dir, "state", "assistant")))
	fails(t, me, "npm install", "open_session", "%s", resume("own", me.Dir))
}

func TestTheCommandLineInAnAgentsPaneIsThatAgent(t *testing.T) {
	b := withStandIn(t)
	b.Shell("--name", "victim")
	// Started by hand, and with every variable that Berth gave it removed.
	b.WriteFile("bin/codex", `#!/bin/sh
berth=$(command -v berth)
for try in "send victim id" "close victim" "-e true" "call clave_list"; do
	env -i BERTH_HOME="$BERTH_HOME" GORACE="$GORACE" "$berth" $try 2>&1 | head -c 4000 | grep -o 'never type\|pending\|DISPLAY\|"callerSessionId":"t-'
done
echo over; read -r line
`)
	tab := b.Shell()
	b.Run("send", tab, "bin/codex; berth send victim 'echo per\"\"son'")
	b.WaitText(tab, "never type\npending\nDISPLAY\n\"callerSessionId\":\"t-\nover")
	same(t, "the agent", b.Tabs()[1].Panes[0].Agent.Agent, "codex")
	b.WaitText(b.Run("open", "--", "bin/codex"), "never type\npending")
	piped := b.Shell()
	b.Run("send", piped, "cat | bin/codex")
	b.WaitText(piped, "never type\npending")
	b.Run("send", tab, "")
	b.WaitText("victim", "person")
}

func TestStdioServesAnAgentRelatedToNoTab(t *testing.T) {
	b := withStandIn(t)
	b.Shell("--name", "shell")
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: b.Command("mcp")}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	call := func(tool, session1 string, arguments map[string]string) string {
		arguments["sessionId"] = session1
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
		if err != nil {
			t.Fatal(err)
		}
		return result.Content[0].(*mcp.TextContent).Text
	}
	own := harness.Field(call("clave_open_session", "", map[string]string{"cwd": "/", "mode": "terminal"}), "sessionId")
	holds(t, call("clave_read_session", own, map[string]string{}), `"alive":true`)
	holds(t, call("clave_read_session", "shell", map[string]string{}), `"status":"pending"`)
}

func TestAnAgentInALoopIsCapped(t *testing.T) {
	a := withStandIn(t).OpenAgent("a")
	for range 24 {
		a.Call("open_session", `{"cwd":"/","mode":"terminal"}`)
	}
	fails(t, a, "24 panes", "open_session", `{"cwd":"/","mode":"terminal"}`)
	for range 60 {
		a.Call("send_to_session", `{"sessionId":"mine","message":"note"}`)
	}
	fails(t, a, "60 messages a minute", "send_to_session", `{"sessionId":"mine","message":"note"}`)
}

func TestMessagesAreHeldOrFailLoudly(t *testing.T) {
	b := withStandIn(t)
	w := b.OpenWindow()
	lead := b.OpenAgent("lead")
	helper := lead.Open("helper", `,"prompt":"block"`)
	holds(t, lead.Call("wait", `{"sessionIds":["helper"]}`), `"agentState":"blocked"`, "May I go on?")
	for _, text := range []string{"first", "second"} {
		holds(t, lead.Call("send_to_session", `{"sessionId":"helper","message":%q}`, text), `"delivered":false`, `"held":true`, "answer")
	}
	changing(t, w, func() { w.Key("ctrl+shift+a") })
	w.WaitTab("the key goes to the blocked agent", named("helper"))
	w.Type("y")
	harness.Eventually(t, "both arrive", func() bool { return len(helper.Prompts()) == 3 })
	holds(t, helper.Prompts()[2], "\nsecond")

	w.Type("please ex")
	w.WaitText("> please ex")
	holds(t, lead.Call("send_to_session", `{"sessionId":"helper","message":"third"}`), `"held":true`)
	w.Type("it\n")
	lead.Call("wait", `{"sessionIds":["helper"],"states":["exited"]}`)
	same(t, "the person's own prompt", helper.Prompts()[3], "please exit")
	b.WaitText("lead", "was not delivered")
	fails(t, lead, "exited", "send_to_session", `{"sessionId":"helper","message":"fourth"}`)

	w.Keep("agent-exited", steadyShot(t, w))
	w.Key("Return")
	w.WaitTab("Enter resumes it", func(tab protocol.TabInfo) bool { return tab.Panes[0].State == protocol.StateIdle })
	holds(t, strings.Join(b.Agent(helper.ID).Args, " "), "--again")
}

func TestConcurrentSendersNeverInterleave(t *testing.T) {
	b := withStandIn(t)
	lead := b.OpenAgent("lead")
	var sending sync.WaitGroup
	var want []string
	for i := range 4 {
		helper := lead.Open(fmt.Sprint("helper", i), "")
		helper.Session()
		for j := range 2 {
			text := strings.Repeat(fmt.Sprint(i, j, "\n"), 300) + "end"
			want = append(want, text)
			sending.Go(func() { helper.Try("send_to_session", `{"sessionId":"parent","message":%q}`, text) })
		}
	}
	sending.Wait()
	harness.Eventually(t, "all arrive", func() bool { return len(lead.Prompts()) == len(want) })
	for _, prompt := range lead.Prompts() {
		_, body, _ := strings.Cut(prompt, "\n")
		want = slices.DeleteFunc(want, func(text string) bool { return text == body })
	}
	same(t, "messages lost or mixed", len(want), 0)
}

func TestAgentsComeBackWhenOpenedWithTheirLinksAndGrants(t *testing.T) {
	b := withStandIn(t)
	lead := b.OpenAgent("lead")
	helper := lead.Open("helper", "")
	b.Shell("--name", "shell")
	w := b.OpenWindow()
	pending(t, lead, "read_session", `{"sessionId":"shell"}`)
	answer(t, w, allowForTab)
	lead.Call("read_session", `{"sessionId":"shell"}`)
	b.Quit()
	if err := os.RemoveAll(filepath.Join(b.Home, "standin")); err != nil {
		t.Fatal(err)
	}

	holds(t, b.Run("list"), "standin (not resumed)")
	w = b.OpenWindow()
	lead = b.Agent(lead.ID)
	lead.Call("read_session", `{"sessionId":"shell"}`)
	fails(t, lead, "not been resumed", "send_to_session", `{"sessionId":"helper","message":"hello"}`)
	palette(w, "resume all")
	holds(t, b.Agent(helper.ID).Call("send_to_session", `{"sessionId":"parent","message":"back"}`), lead.ID)
}
