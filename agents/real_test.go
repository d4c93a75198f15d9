//go:build unix

package agents

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/shirou/gopsutil/v4/process"

	"berth/agents/transcript"
	"berth/config"
	"berth/e2e/agentkit"
	"berth/term"
)

// awkwardPrompt would suffer from a shell, an option parser or a line limit.
var awkwardPrompt = `--help "list" the 'tabs' $(date) ; %PATH% \n é` + "\n" + strings.Repeat("long ", 1000) + "end"

// trial is one CLI taken through the life of a tab.
type trial struct {
	*tab
	agent string
	model *agentkit.Model
	home  agentkit.Home
}

func forEachCLI(t *testing.T, run func(*testing.T, *trial), names ...string) {
	for _, agent := range names {
		t.Run(agent, func(t *testing.T) {
			t.Parallel()
			model := agentkit.NewModel(t)
			run(t, &trial{agent: agent, model: model, home: agentkit.NewHome(t, model)})
		})
	}
}

func TestRealCLIs(t *testing.T) {
	forEachCLI(t, func(t *testing.T, r *trial) {
		r.launches(t)
		r.isRecognised(t)
		r.takesMessages(t)
		r.keepsDraftsAndMenus(t)
		if r.agent != Pi {
			r.blocksOnPermission(t)
		}
		r.isInterrupted(t)
		r.leavesATranscript(t)
		r.resumesAfterClear(t)
		for _, request := range r.model.Requests() {
			if strings.Contains(request.Body, "must not arrive") || strings.Contains(request.Prompt, "delete the") {
				t.Fatalf("a held message or a draft was sent: %q", request.Prompt)
			}
		}
	}, Claude, Codex, Pi)
}

func (r *trial) launches(t *testing.T) {
	pluginDir := t.TempDir()
	check(t, InstallPlugin(pluginDir))
	ownHookLog := r.addOwnHook(t)
	r.model.When(`"list"`, agentkit.Call("clave_list", `{}`), agentkit.Say("Listed."))
	r.tab = startTab(t, r.home, Launch{
		Session: Session{Agent: r.agent, Model: "other-model"}, Prompt: awkwardPrompt, Connection: serveTools(t), PluginDir: pluginDir,
	})
	request := r.model.Await(t, `"list"`, 1)
	if strings.TrimSpace(request.Prompt) != awkwardPrompt || request.Model != "other-model" || !strings.Contains(request.Results[0], "Bearer "+testToken) {
		t.Fatalf("model %q got %.200q and then %q", request.Model, request.Prompt, request.Results)
	}
	for _, skill := range []string{"berth:create-workspace", "berth:recover-sessions"} {
		if r.agent == Claude && !strings.Contains(request.Body, skill) {
			t.Errorf("the skill %s was not offered", skill)
		}
	}
	r.awaitState(Done)
	agentkit.Eventually(t, "our hook and the person's own", func() bool {
		r.status()
		own, _ := os.ReadFile(ownHookLog)
		return r.tracker.Conversation() != "" && (r.agent == Pi || strings.Contains(string(own), "Listed."))
	})
}

func (r *trial) addOwnHook(t *testing.T) (log string) {
	log = filepath.Join(r.home.Dir, "own-hook")
	r.home.Write(t, ".claude/settings.json", fmt.Sprintf(
		`{"permissions":{"defaultMode":"default"},"hooks":{"Stop":[{"hooks":[{"type":"command","command":"cat >>%s"}]}]}}`, log))
	settings, err := os.ReadFile(filepath.Join(r.home.Dir, ".codex", "config.toml"))
	check(t, err)
	r.home.Write(t, ".codex/config.toml", fmt.Sprintf("notify = ['/bin/sh', '-c', 'echo \"$1\" >>$0', '%s']\n%s", log, settings))
	return log
}

func (r *trial) isRecognised(t *testing.T) {
	running, err := process.NewProcess(int32(r.PID()))
	check(t, err)
	argv, err := running.CmdlineSlice()
	check(t, err)
	if session, _ := NewCatalog(config.Defaults()).Recognise(argv); session.Agent != r.agent || session.SkipPermissions {
		t.Errorf("%.100q was recognised as %+v", argv, session)
	}
	if id, err := FindConversation(r.agent, r.PID(), r.home.Env); id != r.tracker.Conversation() {
		t.Errorf("found the conversation %q (%v), want %q", id, err, r.tracker.Conversation())
	}
}

func (r *trial) takesMessages(t *testing.T) {
	for i, text := range []string{"/quit\x1b[201~\r!echo 日本 \\", strings.Repeat("a line of a long report\n", 300) + "see @README"} {
		message := r.send(fmt.Sprintf("message-%d %s", i, text))
		if got := r.model.Await(t, fmt.Sprint("message-", i), 0).Prompt; !strings.Contains(got, message.Text()) {
			t.Fatalf("sent %.300q, and %.300q arrived", message.Text(), got)
		}
		r.awaitState(Done)
	}

	slow, release := agentkit.Stall(agentkit.Say("At last."))
	r.model.When("take your time", slow)
	r.send("take your time")
	r.model.Await(t, "take your time", 0)
	r.send("sent while working")
	if state := r.status().State; state != Working {
		t.Errorf("the state is %q", state)
	}
	release()
	r.model.Await(t, "sent while working", 0)
	r.awaitState(Done)
}

func (r *trial) keepsDraftsAndMenus(t *testing.T) {
	r.draft("delete the")
	r.expectHeld(HasDraft)
	r.awaitBox("delete the")
	r.clearDraft()

	r.enter("/model")
	r.awaitText(map[string]string{Claude: "Select model", Codex: "Select Model", Pi: "Enter to select"}[r.agent])
	r.expectHeld(map[string]NotNow{Claude: InDialog, Codex: InDialog, Pi: HasDraft}[r.agent])
	check(t, r.Key(escapeKey))
	r.awaitBox("")
}

func (r *trial) blocksOnPermission(t *testing.T) {
	r.model.When("make a file", agentkit.Run("touch made.txt"), agentkit.Say("Made."))
	r.send("make a file")
	agentkit.Eventually(t, "the question", func() bool { return strings.Contains(r.status().Question, "touch made.txt") })
	r.expectHeld(AtPrompt)
	// Without status reports, as in older versions, the screen must say the same.
	unaided := NewTracker(r.command.Agent, "", nil)
	agentkit.Eventually(t, "the question on screen", func() bool {
		status := unaided.Observe(term.Info{}, r.Screen)
		return status.State == Blocked && strings.Contains(status.Question, "touch made.txt")
	})
	agentkit.Eventually(t, "the prompt to take an answer", func() bool {
		return r.status().State != Blocked || r.Key(enterKey) != nil
	})
	r.awaitText("Made.")
	r.awaitState(Done)
	if _, err := os.Stat(filepath.Join(r.home.Project, "made.txt")); err != nil {
		t.Error(err)
	}
}

func (r *trial) isInterrupted(t *testing.T) {
	never, _ := agentkit.Stall(agentkit.Say("Too late."))
	r.model.When("go on for ever", never)
	r.send("go on for ever")
	r.model.Await(t, "go on for ever", 0)
	unaided := NewTracker(r.command.Agent, "", nil)
	agentkit.Eventually(t, "work on screen", func() bool { return unaided.Observe(term.Info{}, r.Screen).State == Working })
	check(t, Interrupt(t.Context(), r.tab))
	r.awaitState(Idle)
	r.model.When("after the interrupt", agentkit.Say("Carrying on."))
	r.send("after the interrupt")
	if got := r.model.Await(t, "after the interrupt", 0).Prompt; strings.Contains(got, "go on for ever") {
		t.Errorf("two messages were joined: %q", got)
	}
	r.awaitState(Done)
}

func (r *trial) leavesATranscript(t *testing.T) {
	stores := transcript.Locate(r.home.Env)
	var file transcript.File
	agentkit.Eventually(t, "the last reply in the transcript", func() bool {
		file, _ = stores.Find(r.agent, r.tracker.Conversation())
		lines, _ := file.Tail(2)
		return slices.Equal(lines, []string{"> after the interrupt", "Carrying on."})
	})
	for _, text := range []string{"sent while working", "called with Bearer", "clave_list {}"} {
		if matches, err := file.Search(t.Context(), term.Search{Text: text}, 5); len(matches) != 1 {
			t.Errorf("searching for %q gave %v, %v", text, matches, err)
		}
	}
	history, err := new(transcript.Index).History(t.Context(), stores, transcript.Filter{})
	check(t, err)
	if len(history) != 1 || history[0].ID != file.ID || history[0].Dir != r.home.Project ||
		!strings.HasPrefix(history[0].FirstRequest, `--help "list"`) || history[0].LastReply != "Carrying on." {
		t.Errorf("the history is %+v", history)
	}
}

func (r *trial) resumesAfterClear(t *testing.T) {
	first := r.tracker.Conversation()
	r.enter(map[string]string{Claude: "/clear", Codex: "/clear", Pi: "/new"}[r.agent])
	agentkit.Eventually(t, "a clear screen", func() bool { return !strings.Contains(strings.Join(r.Screen(), ""), "Carrying on.") })
	if r.agent != Pi {
		agentkit.Eventually(t, "the new conversation to be found", func() bool {
			id, err := FindConversation(r.agent, r.PID(), r.home.Env)
			return err == nil && id != first
		})
	}
	r.model.When("second conversation", agentkit.Say("Noted."))
	r.send("second conversation")
	session := r.command.Session
	agentkit.Eventually(t, "the new conversation to be saved", func() bool {
		r.status()
		session.Conversation = r.tracker.Conversation()
		file, _ := transcript.Locate(r.home.Env).Find(r.agent, session.Conversation)
		lines, _ := file.Tail(1)
		return slices.Equal(lines, []string{"Noted."})
	})
	r.Close()

	r.model.When("once more", agentkit.Call("clave_list", `{}`))
	r.tab = startTab(t, r.home, Launch{Session: session, Resume: true, Connection: serveTools(t)})
	r.send("once more")
	request := r.model.Await(t, "once more", 1)
	if !strings.Contains(request.Body, "second conversation") || strings.Contains(request.Body, "Carrying on.") ||
		request.Model != "other-model" || !strings.Contains(request.Results[0], testToken) {
		t.Errorf("the wrong conversation, model (%s) or connection (%q) was resumed", request.Model, request.Results)
	}
}

func TestRealCLIsWithoutColourOrFullScreen(t *testing.T) {
	forEachCLI(t, func(t *testing.T, r *trial) {
		r.home.Env = append(r.home.Env, "NO_COLOR=1", "CLAUDE_CODE_DISABLE_ALTERNATE_SCREEN=1")
		r.tab = startTab(t, r.home, Launch{Session: Session{Agent: r.agent}})
		check(t, r.Resize(term.Size{Cols: 40, Rows: 16}))
		r.takesMessages(t)
		r.send("first\n\n\tsecond é́ 👩‍👩‍👧\n──────────\n> third")
		r.model.Await(t, "> third", 0)
		r.awaitState(Done)
		r.draft("delete the")
		r.expectHeld(HasDraft)
	}, Claude, Codex, Pi)
}

func TestRealCLIsTakePromptsThatLookLikeSomethingElse(t *testing.T) {
	forEachCLI(t, func(t *testing.T, r *trial) {
		prompt := map[string]string{Claude: "doctor", Codex: "review", Pi: "@missing.md"}[r.agent]
		unsaved := Session{Agent: r.agent, Conversation: "0e8f7a52-1111-4222-8333-444455556666"}
		r.tab = startTab(t, r.home, Launch{Session: unsaved, Resume: true, Prompt: prompt})
		if got := r.model.Await(t, prompt, 0).Prompt; strings.TrimSpace(got) != prompt || r.command.Resumed {
			t.Errorf("got %q, resumed: %v", got, r.command.Resumed)
		}
	}, Claude, Codex, Pi)
}

// addAccount signs Codex in from its command line, where a person would use its first screen.
func addAccount(t *testing.T, home agentkit.Home, accounts Accounts, agent, token string) {
	if agent == Claude {
		_, err := accounts.Add(agent, "Work", token)
		check(t, err)
		return
	}
	account, err := accounts.Add(agent, "Work", "")
	check(t, err)
	command, err := NewCatalog(config.Defaults()).Prepare(Launch{Session: Session{Agent: agent, Account: account.ID}, Env: home.Env, Accounts: accounts})
	check(t, err)
	login := exec.Command(filepath.Join(home.Bin, agent), append(command.Args[1:], "login", "--with-api-key")...)
	login.Env, login.Stdin = slices.Concat(home.Env, command.Env), strings.NewReader(token)
	if output, err := login.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
}

func TestRealCLIsResumeAcrossAccounts(t *testing.T) {
	keyring := agentkit.NewKeyring(t)
	for _, agent := range []string{Claude, Codex} {
		model := agentkit.NewModel(t)
		home := agentkit.NewHome(t, model)
		home.Env = append(home.Env, keyring.Env)
		settings, err := os.ReadFile(filepath.Join(home.Dir, ".codex", "config.toml"))
		check(t, err)
		home.Write(t, ".codex/config.toml", strings.Replace(string(settings), `env_key = "FAKE_MODEL_KEY"`, "requires_openai_auth = true", 1))
		home.Write(t, ".codex/auth.json", `{"OPENAI_API_KEY":"`+agentkit.DummyKey+`"}`)
		accounts := Accounts{t.TempDir()}
		addAccount(t, home, accounts, agent, "dummy-work-token")

		session := Session{Agent: agent}
		for i, turn := range []struct{ account, token string }{{"", agentkit.DummyKey}, {"work", "dummy-work-token"}, {DefaultAccount, agentkit.DummyKey}} {
			prompt, reply := fmt.Sprint("turn number ", i), fmt.Sprint("reply number ", i)
			model.When(prompt, agentkit.Say(reply))
			session.Account = turn.account
			b := startTab(t, home, Launch{Session: session, Resume: true, Prompt: prompt, Accounts: accounts})
			request := model.Await(t, prompt, 0)
			if request.Token != turn.token || i > 0 && !strings.Contains(request.Body, fmt.Sprint("reply number ", i-1)) {
				t.Fatalf("%s, turn %d: the token was %q, or the last turn was lost", agent, i, request.Token)
			}
			agentkit.Eventually(t, "the reply to be saved", func() bool {
				b.status()
				session.Conversation = b.tracker.Conversation()
				file, _ := transcript.Locate(home.Env).Find(agent, session.Conversation)
				lines, _ := file.Tail(1)
				return slices.Equal(lines, []string{reply})
			})
			if id, err := FindConversation(agent, b.PID(), home.Env); id != session.Conversation {
				t.Errorf("%s, turn %d: found the conversation %q (%v), want %q", agent, i, id, err, session.Conversation)
			}
			b.Close()
		}
		if files := filesHolding(t, "dummy-work-token", accounts.Dir, home.Dir); files != nil {
			t.Errorf("the token is in %q", files)
		}
		check(t, accounts.Remove(agent, "work"))
		if left := keyring.Count(t); left != 0 {
			t.Errorf("%s left %d secrets in the keyring", agent, left)
		}
		if history, err := new(transcript.Index).History(t.Context(), transcript.Locate(home.Env), transcript.Filter{}); len(history) != 1 {
			t.Errorf("after removing the account, the history is %v, %v", history, err)
		}
	}
}

func TestRealCodexResumesWithoutSkippedPermissions(t *testing.T) {
	forEachCLI(t, func(t *testing.T, r *trial) {
		r.tab = startTab(t, r.home, Launch{Session: Session{Agent: r.agent, SkipPermissions: true}, Prompt: "with no prompts"})
		agentkit.Eventually(t, "the conversation", func() bool { return r.status().State == Done && r.tracker.Conversation() != "" })
		r.Close()
		r.tab = startTab(t, r.home, Launch{Session: Session{Agent: r.agent, Conversation: r.tracker.Conversation()}, Resume: true})
		r.awaitText("with no prompts")
		r.blocksOnPermission(t)
	}, Codex)
}
