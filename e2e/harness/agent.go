//go:build linux

package harness

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/shirou/gopsutil/v4/process"

	"berth/agents"
	"berth/shell"
)

//go:embed standin.py
var standIn string

// StandInSettings defines the agent "standin".
func (b *Berth) StandInSettings() string {
	script := b.WriteFile("bin/standin", "#!/usr/bin/python3\n"+standIn)
	return fmt.Sprintf(`
[agents.standin]
title = "Stand-in"
command = [%q]
prompt_args = ["--", "{prompt}"]
resume_args = ["--again"]
skip_permissions_args = ["--yolo"]
interrupt = "escape"
`, script)
}

// Agent is a stand-in agent in a tab, and an MCP client of another implementation with its token.
type Agent struct {
	berth           *Berth
	ID              string
	Args            []string
	Dir, URL, Token string
	session         *mcp.ClientSession
	// prefix is what the names of its tools start with.
	prefix string
}

// OpenAgent opens a stand-in's tab as the person.
func (b *Berth) OpenAgent(name string, args ...string) *Agent {
	b.T.Helper()
	return b.Agent(b.Run(append([]string{"open", "--agent", "standin", "--name", name}, args...)...))
}

// Agent waits for the stand-in with a session id to start.
func (b *Berth) Agent(id string) *Agent {
	b.T.Helper()
	a := &Agent{berth: b, ID: id, prefix: "clave_"}
	Eventually(b.T, "the agent "+id+" starts", func() bool { return json.Unmarshal([]byte(b.ReadFile("standin/"+id)), a) == nil })
	b.WaitText(id, ">")
	return a
}

// Assistant waits for the assistant's CLI, and returns a client with that CLI's own token.
func (b *Berth) Assistant() *Agent {
	b.T.Helper()
	a := &Agent{berth: b}
	Eventually(b.T, "the assistant starts", func() bool {
		children, _ := (&process.Process{Pid: int32(*b.Status().HostPID)}).Children()
		for _, child := range children {
			dir, _ := child.Cwd()
			if env, _ := child.Environ(); dir == filepath.Join(b.Dir, "state", "assistant") {
				a.URL, a.Token = shell.Env(env).Get(agents.URLVariable), shell.Env(env).Get(agents.TokenVariable)
			}
		}
		return a.Token != ""
	})
	return a
}

// Prompts returns what the agent has been told, in order.
func (a *Agent) Prompts() (prompts []string) {
	for line := range strings.Lines(a.berth.ReadFile("standin/" + a.ID + ".prompts")) {
		var prompt string
		if json.Unmarshal([]byte(line), &prompt) == nil {
			prompts = append(prompts, prompt)
		}
	}
	return prompts
}

// RoundTrip adds the agent's token to a request.
func (a *Agent) RoundTrip(request *http.Request) (*http.Response, error) {
	request.Header.Set("Authorization", "Bearer "+a.Token)
	return http.DefaultTransport.RoundTrip(request)
}

// Post sends one JSON-RPC request with no client library, for timing the server alone.
func (a *Agent) Post(body string) []byte {
	a.berth.T.Helper()
	response, err := (&http.Client{Transport: a}).Post(a.URL, "application/json", strings.NewReader(body))
	if err != nil {
		a.berth.T.Fatal(err)
	}
	defer response.Body.Close()
	reply, _ := io.ReadAll(response.Body)
	return reply
}

// Session returns the agent's MCP connection.
func (a *Agent) Session() *mcp.ClientSession {
	t := a.berth.T
	t.Helper()
	if a.session == nil {
		var err error
		client := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
		if a.session, err = client.Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: a.URL, HTTPClient: &http.Client{Transport: a}}, nil); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = a.session.Close() })
	}
	return a.session
}

// Try calls a tool with arguments in JSON, formatted with values, and returns its text.
func (a *Agent) Try(tool, arguments string, values ...any) (text string, failed bool) {
	a.berth.T.Helper()
	result, err := a.Session().CallTool(a.berth.T.Context(), &mcp.CallToolParams{Name: a.prefix + tool, Arguments: json.RawMessage(fmt.Sprintf(arguments, values...))})
	if err != nil {
		return err.Error(), true
	}
	return result.Content[0].(*mcp.TextContent).Text, result.IsError
}

// Call is Try for a call that must succeed and not be left pending.
func (a *Agent) Call(tool, arguments string, values ...any) string {
	a.berth.T.Helper()
	text, failed := a.Try(tool, arguments, values...)
	if failed || strings.HasPrefix(text, `{"status":"pending"`) {
		a.berth.T.Fatalf("%s %s: %s", tool, fmt.Sprintf(arguments, values...), text)
	}
	return text
}

// Field returns a string from the top of a tool's result.
func Field(result, name string) string {
	var fields map[string]json.RawMessage
	var value string
	_ = json.Unmarshal([]byte(result), &fields)
	_ = json.Unmarshal(fields[name], &value)
	return value
}

// Open has the agent open another stand-in, with further arguments such as `,"prompt":"x"`.
func (a *Agent) Open(name, more string) *Agent {
	a.berth.T.Helper()
	return a.berth.Agent(Field(a.Call("open_session", `{"cwd":%q,"mode":"standin","name":%q%s}`, a.Dir, name, more), "sessionId"))
}

// Git runs git in a folder, with Berth's environment, and returns its output.
func (b *Berth) Git(dir string, args ...string) string {
	b.T.Helper()
	git := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "init.defaultBranch=main"}, args...)...)
	git.Dir, git.Env = filepath.Join(b.Home, dir), b.Env
	output, err := git.CombinedOutput()
	if err != nil {
		b.T.Fatalf("git %q: %v: %s", args, err, output)
	}
	return string(output)
}
