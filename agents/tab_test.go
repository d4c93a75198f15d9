//go:build unix

package agents

import (
	"context"
	"errors"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"berth/config"
	"berth/e2e/agentkit"
	"berth/host/pane"
	"berth/shell"
	"berth/term"
)

const testToken = "token-of-this-tab"

// serveTools answers clave_list with the caller's credentials.
func serveTools(t *testing.T) Connection {
	tools := server.NewMCPServer(ServerName, "1")
	tools.AddTool(mcp.NewTool("clave_list"), func(_ context.Context, call mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return mcp.NewToolResultText("called with " + call.Header.Get("Authorization")), nil
	})
	listening := httptest.NewServer(server.NewStreamableHTTPServer(tools, server.WithStateLess(true)))
	t.Cleanup(listening.Close)
	return Connection{listening.URL, testToken}
}

// tab is a real CLI in a real pane, wired the way the host wires it.
type tab struct {
	t *testing.T
	*pane.Pane
	command   Command
	tracker   *Tracker
	hookLog   string
	hooksRead int
	lastTyped time.Time
}

type deaf struct{}

func (deaf) Changed(*pane.Pane)           {}
func (deaf) Event(*pane.Pane, term.Event) {}
func (deaf) Exited(*pane.Pane)            {}
func (deaf) Printed(*pane.Pane)           {}
func (deaf) Rested(*pane.Pane)            {}
func (deaf) Faulted(*pane.Pane)           {}

func startTab(t *testing.T, home agentkit.Home, launch Launch) *tab {
	t.Helper()
	launch.Dir, launch.Env, launch.Scratch = home.Project, home.Env, t.TempDir()
	b := &tab{t: t, hookLog: filepath.Join(launch.Scratch, "hooks")}
	launch.Hook = []string{"/bin/sh", "-c", `printf '%s\n' "${1:-$(cat)}" >>"$0"`, b.hookLog}
	var err error
	b.command, err = NewCatalog(config.Defaults()).Prepare(launch)
	check(t, err)
	b.tracker = NewTracker(b.command.Agent, b.command.Session.Conversation, home.Env)
	b.Pane, err = pane.Start(shell.Command{
		Path: filepath.Join(home.Bin, b.command.Args[0]), Args: b.command.Args, Dir: home.Project,
		Env: shell.PaneEnv(home.Env, shell.Pane{Extra: b.command.Env}),
	}, pane.Options{Size: term.Size{Cols: 100, Rows: 32}, Listener: deaf{}})
	check(t, err)
	t.Cleanup(func() {
		if t.Failed() {
			hooks, _ := os.ReadFile(b.hookLog)
			t.Logf("%+v %+v\n%s\n%s", b.status(), b.Info(), strings.Join(b.Screen(), "\n"), hooks)
		}
		b.Close()
	})
	return b
}

func (b *tab) status() Status {
	log, _ := os.ReadFile(b.hookLog)
	for event := range strings.Lines(string(log[b.hooksRead:])) {
		if strings.HasSuffix(event, "\n") {
			b.tracker.Hook([]byte(event))
			b.hooksRead += len(event)
		}
	}
	b.tracker.Follow(b.PID())
	return b.tracker.Observe(b.Info().Info, b.Screen)
}

func (b *tab) Snapshot() Snapshot {
	state, look := b.status().State, b.Look()
	return Snapshot{b.command.Agent, b.Info().ExitCode == nil, state, look.BracketedPaste, look.Frame, b.lastTyped}
}

func (b *tab) Paste(text string) error {
	return b.Inject(func(t *term.Terminal) []byte { return t.EncodePaste(text) })
}

func (b *tab) Key(key term.Key) error {
	return b.Inject(func(t *term.Terminal) []byte { return t.EncodeKey(key) })
}

func (b *tab) awaitState(states ...State) (status Status) {
	b.t.Helper()
	agentkit.Eventually(b.t, "the state "+string(states[0]), func() bool {
		status = b.status()
		return slices.Contains(states, status.State)
	})
	return status
}

func (b *tab) awaitText(text string) {
	b.t.Helper()
	agentkit.Eventually(b.t, "the text "+text, func() bool { return strings.Contains(strings.Join(b.Screen(), "\n"), text) })
}

func (b *tab) awaitBox(text string) {
	b.t.Helper()
	agentkit.Eventually(b.t, "an input box that holds "+text, func() bool {
		found, ok := b.command.Agent.findBox(newScreen(b.Snapshot().Frame))
		return ok && (found.text == text || strings.HasPrefix(text, "/") && strings.HasSuffix(found.text, text)) // Under completions.
	})
}

// draft leaves text in the box, as a person did a while ago.
func (b *tab) draft(text string) {
	b.t.Helper()
	b.awaitBox("")
	check(b.t, b.Paste(text))
	b.lastTyped = time.Now().Add(-time.Minute)
	b.awaitBox(text)
}

func (b *tab) clearDraft() {
	b.t.Helper()
	check(b.t, b.Key(term.Key{Code: 'c', Mods: term.Ctrl}))
	b.awaitBox("")
}

func (b *tab) enter(text string) {
	b.t.Helper()
	b.draft(text)
	time.Sleep(enterPause) // Gemini takes an Enter right after a paste for a part of it.
	check(b.t, b.Key(enterKey))
}

// send holds a message for as long as Deliver asks.
func (b *tab) send(text string) *Message {
	b.t.Helper()
	message := newMessage(b.t, text)
	var err error
	defer func() {
		if err != nil {
			b.t.Errorf("delivering %.40q: %v", text, err)
		}
	}()
	agentkit.Eventually(b.t, "a delivery", func() bool {
		err = Deliver(b.t.Context(), b, message)
		_, held := errors.AsType[NotNow](err)
		return !held
	})
	check(b.t, err)
	return message
}

// expectHeld allows another reason while the screen is half drawn, but never a delivery.
func (b *tab) expectHeld(want NotNow) {
	b.t.Helper()
	agentkit.Eventually(b.t, "a hold because "+want.Error(), func() bool {
		err := Deliver(b.t.Context(), b, newMessage(b.t, "must not arrive"))
		reason, held := errors.AsType[NotNow](err)
		if !held {
			b.t.Fatalf("got %v, want %v", err, want)
		}
		return reason == want
	})
}
