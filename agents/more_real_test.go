//go:build unix

package agents

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"berth/e2e/agentkit"
	"berth/term"
)

var (
	moreCLIs = flag.String("more-clis", "", "a folder with gemini, grok, opencode and node, which are too large to pin")
	record   = flag.Bool("record", false, "with -more-clis, rewrite testdata/screens")
)

// keywordModel speaks the Gemini API and chat completions. A word in the last message chooses its answer.
type keywordModel struct {
	mu     sync.Mutex
	bodies []string
}

var offeredTool = map[string]*regexp.Regexp{
	"RUN":  regexp.MustCompile(`"name":"(bash|run_shell_command|run_terminal_command)"`),
	"LIST": regexp.MustCompile(`"name":"(\w*clave_list)"`),
}

func (m *keywordModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var sent struct{ Contents, Messages, Tools []json.RawMessage }
	body, _ := io.ReadAll(r.Body)
	if strings.HasSuffix(r.URL.Path, "/models") {
		fmt.Fprint(w, `{"data":[{"id":"fake-model"},{"id":"other-model"}]}`)
		return
	} else if json.Unmarshal(body, &sent) != nil || sent.Contents == nil && sent.Messages == nil {
		http.NotFound(w, r)
		return
	}
	turns := slices.Concat(sent.Contents, sent.Messages)
	last, tool := string(turns[len(turns)-1]), ""
	if sent.Tools != nil {
		m.mu.Lock()
		m.bodies = append(m.bodies, r.URL.Path+string(body))
		m.mu.Unlock()
		if strings.Contains(last, "STALL") {
			<-r.Context().Done()
		}
		for word, pattern := range offeredTool {
			if found := pattern.FindStringSubmatch(fmt.Sprintf("%s", sent.Tools)); found != nil && strings.Contains(last, word) {
				tool = found[1]
			}
		}
	}
	const arguments = `{"command":"cp README made.txt","description":"make a file"}`
	part, delta, finish := `{"text":"Replied."}`, `"content":"Replied."`, "stop"
	if tool != "" {
		part = fmt.Sprintf(`{"functionCall":{"name":%q,"args":%s}}`, tool, arguments)
		delta, finish = fmt.Sprintf(`"tool_calls":[{"index":0,"id":"call_%d","type":"function","function":{"name":%q,"arguments":%q}}]`, len(body), tool, arguments), "tool_calls"
	}
	candidates := `{"candidates":[{"content":{"role":"model","parts":[` + part + `]},"finishReason":"STOP"}]}`
	if strings.HasSuffix(r.URL.Path, ":generateContent") {
		fmt.Fprint(w, candidates)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	if sent.Contents != nil {
		fmt.Fprintf(w, "data: %s\n\n", candidates)
		return
	}
	const chunk = `data: {"id":"x","object":"chat.completion.chunk","created":1,"model":"fake-model","choices":[{"index":0,"delta":{"role":"assistant",%s},"finish_reason":%q}]}`
	fmt.Fprintf(w, chunk+"\n\ndata: [DONE]\n\n", delta, finish)
}

// await returns the first request that holds text.
func (m *keywordModel) await(t *testing.T, text string) (body string) {
	t.Helper()
	agentkit.Eventually(t, "a request that holds "+text, func() bool {
		m.mu.Lock()
		defer m.mu.Unlock()
		return slices.ContainsFunc(m.bodies, func(sent string) bool {
			body = sent
			return strings.Contains(sent, text)
		})
	})
	return body
}

func moreHome(t *testing.T, model *keywordModel) agentkit.Home {
	server := httptest.NewServer(model)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	dir, url := t.TempDir(), server.URL
	home := agentkit.Home{Dir: dir, Project: filepath.Join(dir, "project"), Bin: *moreCLIs, Env: []string{
		"HOME=" + dir, "PATH=" + *moreCLIs + ":/usr/bin:/bin", "SHELL=/bin/bash", "LANG=C.UTF-8",
		"HTTP_PROXY=" + url, "HTTPS_PROXY=" + url, "NO_PROXY=127.0.0.1,localhost",
		"GROK_MODELS_BASE_URL=" + url + "/v1", "XAI_API_KEY=dummy", "GROK_DISABLE_AUTOUPDATER=1", "GROK_TELEMETRY_ENABLED=0",
		"GOOGLE_GEMINI_BASE_URL=" + url, "GEMINI_API_KEY=dummy", "GEMINI_CLI_TRUST_WORKSPACE=true",
		"OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1", "OPENCODE_DISABLE_MODELS_FETCH=1",
	}}
	home.Write(t, "project/README", "")
	home.Write(t, ".gemini/settings.json", `{"security":{"auth":{"selectedType":"gemini-api-key"}},"privacy":{"usageStatisticsEnabled":false},
		"general":{"enableAutoUpdate":false,"enableAutoUpdateNotification":false}}`)
	home.Write(t, ".config/opencode/opencode.json", fmt.Sprintf(`{"permission":{"bash":"ask"},"provider":{"fake":{"npm":"@ai-sdk/openai-compatible",
		"options":{"baseURL":"%s/v1","apiKey":"dummy"},"models":{"other-model":{}}}}}`, url))
	return home
}

func TestMoreRealCLIs(t *testing.T) {
	if *moreCLIs == "" {
		t.Skip("pass -more-clis to run Gemini, Grok and OpenCode; TestRecordedScreens replays them")
	}
	for agent, modelName := range map[string]string{Gemini: "other-model", Grok: "other-model", OpenCode: "fake/other-model"} {
		t.Run(agent, func(t *testing.T) {
			t.Parallel()
			model := &keywordModel{}
			home := moreHome(t, model)
			session := Session{Agent: agent, Model: modelName}
			resumesWithoutSkippedPermissions(t, home, session)
			b := startTab(t, home, Launch{Session: session, Prompt: "--help 'first' $(date)", Connection: serveTools(t)})
			check(t, b.Resize(term.Size{Cols: 140, Rows: 32}))
			if !strings.Contains(model.await(t, "--help 'first' $(date)"), "other-model") {
				t.Error("the model was not passed on")
			}
			b.awaitText("Replied.")
			b.shows("idle")
			if b.command.Agent.CanConnect {
				b.send("now LIST")
				model.await(t, "Bearer "+testToken)
			}
			for _, text := range []string{"/quit\x1b[201~\r!echo short", strings.Repeat("a line of a long report\n", 300) + "the end, see @README"} {
				b.awaitState(Idle, Done)
				b.send(text)
				model.await(t, text[len(text)-10:])
			}
			b.awaitState(Idle, Done)
			b.draft("delete the")
			b.shows("draft")
			b.expectHeld(HasDraft)
			b.clearDraft()
			check(t, b.Key(term.Key{Code: '!', Text: "!"}))
			b.shows("shell")
			b.expectHeld(HasDraft)
			check(t, b.Key(escapeKey))

			b.send("now RUN")
			b.shows("blocked")
			b.expectHeld(AtPrompt)
			check(t, b.Key(enterKey))
			agentkit.Eventually(t, "the command to run", func() bool {
				_, err := os.Stat(filepath.Join(home.Project, "made.txt"))
				return err == nil
			})
			b.awaitState(Done)

			b.send("now STALL")
			model.await(t, "now STALL")
			b.shows("working")
			check(t, Interrupt(t.Context(), b))
			b.shows("idle")
			b.resumesItsOwn(home, model)
		})
	}
}

func resumesWithoutSkippedPermissions(t *testing.T, home agentkit.Home, session Session) {
	skipping := session
	skipping.SkipPermissions = true
	b := startTab(t, home, Launch{Session: skipping, Prompt: "skipping, RUN"})
	b.awaitText("Replied.")
	check(t, os.Remove(filepath.Join(home.Project, "made.txt")))
	agentkit.Eventually(t, "the conversation", func() bool { return b.status().State != Working && b.tracker.Conversation() != "" })
	b.Close()
	session.Conversation = b.tracker.Conversation()
	b = startTab(t, home, Launch{Session: session, Resume: true})
	b.awaitText("skipping, RUN")
	b.send("asking, RUN")
	b.awaitState(Blocked)
	b.Close()
}

// resumesItsOwn clears the conversation, lets another tab in the folder have the latest one, and resumes.
func (b *tab) resumesItsOwn(home agentkit.Home, model *keywordModel) {
	t, session := b.t, b.command.Session
	conversationAfter := func(b *tab, before string) (id string) {
		agentkit.Eventually(t, "a new conversation", func() bool {
			b.status()
			id = b.tracker.Conversation()
			return id != before
		})
		return id
	}
	clearConversation := func(b *tab) (id string) {
		before := conversationAfter(b, "")
		b.enter("/new")
		return conversationAfter(b, before)
	}
	clearConversation(b)
	b.send("second conversation")
	b.awaitText("Replied.")
	session.Conversation = conversationAfter(b, "")
	other := startTab(t, home, Launch{Session: b.command.Session, Prompt: "another tab"})
	other.awaitText("Replied.")
	other.Close()
	b.Close()

	b = startTab(t, home, Launch{Session: session, Resume: true})
	b.awaitText("second conversation")
	b.send("once more")
	if body := model.await(t, "once more"); !strings.Contains(body, "second conversation") || strings.Contains(body, "now RUN") || strings.Contains(body, "another tab") {
		t.Error("the wrong conversation was resumed")
	}
	b.awaitState(Idle, Done)
	if id := b.tracker.Conversation(); id != session.Conversation {
		t.Errorf("resuming %q led to %q", session.Conversation, id)
	}
	session.Conversation = clearConversation(b)
	b.Close()

	b = startTab(t, home, Launch{Session: session, Resume: true})
	b.send("from scratch")
	if strings.Contains(model.await(t, "from scratch"), "second conversation") {
		t.Error("a cleared conversation came back")
	}
}

// shows waits until the screen reads as one of the recorded kinds, and records it if asked to.
func (b *tab) shows(kind string) {
	b.t.Helper()
	var recording string
	agentkit.Eventually(b.t, "a screen that is "+kind, func() bool {
		b.status()
		recording = recordScreen(b.Info().Title, b.Look().Frame)
		return misreading(b.command.Agent, kind, recording) == ""
	})
	if *record {
		check(b.t, os.WriteFile(filepath.Join("testdata", "screens", b.command.Agent.Name+"-"+kind+".ansi"), []byte(recording), 0o644))
	}
}

// recordScreen keeps what the signs go by: the title, the text, its attributes and the cursor.
func recordScreen(title string, frame term.Frame) string {
	var out strings.Builder
	fmt.Fprintf(&out, "\x1b]2;%s\a\n", strings.TrimSpace(title))
	for _, row := range frame.Rows {
		for i, run := range row.Runs {
			// Colours are dropped, so they alternate to keep the runs apart.
			style := fmt.Sprint(31 + i%2)
			for attribute, code := range map[term.Attrs]string{term.Faint: ";2", term.Italic: ";3", term.Inverse: ";7"} {
				if run.Style.Attrs&attribute != 0 {
					style += code
				}
			}
			if hasText(run.Text) {
				fmt.Fprintf(&out, "\x1b[%d;%dH\x1b[0;%sm%s", row.Y+1, run.Col+1, style, strings.TrimRight(run.Text, " "))
			}
		}
		if row.Y < frame.Size.Rows-1 {
			out.WriteByte('\n')
		}
	}
	fmt.Fprintf(&out, "\x1b[%d;%dH\x1b[?25%s", frame.Cursor.Row+1, frame.Cursor.Col+1, map[bool]string{true: "h", false: "l"}[frame.Cursor.Visible])
	return out.String()
}

// misreading says what is wrong with how a recorded screen is read, if anything is.
func misreading(agent Description, kind, recording string) string {
	terminal := term.New(term.Size{Cols: 140, Rows: 32}, 0)
	terminal.Write([]byte(recording))
	frame, _ := terminal.NewView().Frame()
	status := NewTracker(agent, "", nil).Observe(terminal.Info(), terminal.ScreenText)
	found, hasBox := agent.findBox(newScreen(frame))
	if right := map[string]bool{
		"idle":    status.State == Idle && hasBox && found.text == "",
		"draft":   status.State == Idle && found.text == "delete the",
		"shell":   status.State == Idle && strings.HasPrefix(found.text, "!"),
		"working": status.State == Working && hasBox && found.text == "",
		"blocked": status.State == Blocked && strings.Contains(status.Question, "made.txt"),
	}[kind]; !right {
		return fmt.Sprintf("%+v, with the box %q (%v)", status, found.text, hasBox)
	}
	return ""
}

func TestRecordedScreens(t *testing.T) {
	for _, agent := range []string{Gemini, Grok, OpenCode} {
		for _, kind := range []string{"idle", "draft", "shell", "working", "blocked"} {
			recording, err := os.ReadFile(filepath.Join("testdata", "screens", agent+"-"+kind+".ansi"))
			check(t, err)
			if wrong := misreading(describe(t, agent), kind, string(recording)); wrong != "" {
				t.Errorf("%s, %s: %s", agent, kind, wrong)
			}
		}
	}
}
