//go:build linux

package e2e

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"berth/e2e/agentkit"
	"berth/e2e/harness"
	"berth/protocol"
)

const madeUpValue = "mk_9f3a7Qz1xVb52LpD"

// request asks for a secret and returns a function that waits for the reply.
func request(t *testing.T, a *harness.Agent, action string) func() string {
	reply := make(chan string, 1)
	a.Session()
	go func() {
		text, _ := a.Try("request_secret", `{"description":"To reach the test service","timeoutSeconds":120,"action":%s}`, action)
		reply <- text
	}()
	return func() string { return <-reply }
}

func runAction(b *harness.Berth, command string) string {
	return fmt.Sprintf(`{"type":"run","cwd":%q,"envVar":"API_KEY","command":%q}`, b.Home, command)
}

// openCard waits for a card in the corner and opens it by its key.
func openCard(t *testing.T, w *harness.Window) {
	t.Helper()
	harness.Eventually(t, "a card shows", func() bool { return w.Find(0xe5b25d).Max.X > terminalArea.Min.X })
	changing(t, w, func() { w.Key("ctrl+shift+a") })
}

func statusOf(t *testing.T, reply string) (status protocol.SecretStatus) {
	t.Helper()
	if err := json.Unmarshal([]byte(reply), &status); err != nil {
		t.Fatalf("%s: %v", reply, err)
	}
	return status
}

func noArgumentHolds(t *testing.T, value string) {
	t.Helper()
	lines, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, file := range lines {
		if line, _ := os.ReadFile(file); bytes.Contains(line, []byte(value)) {
			t.Errorf("the value is an argument of %q", line)
		}
	}
}

func noFileHolds(t *testing.T, dir, value string) {
	t.Helper()
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if content, _ := os.ReadFile(path); bytes.Contains(content, []byte(value)) {
				t.Errorf("the value is in %s", path)
			}
		}
		return nil
	})
}

func TestASecretIsUsedAndLeavesNoTrace(t *testing.T) {
	b := withStandIn(t)
	w := b.OpenWindow()
	a, other := b.OpenAgent("asker"), b.OpenAgent("other")
	reply := request(t, a, runAction(b, `printf %s "$API_KEY" > got; until [ -e go ]; do sleep 0.02; done; echo "$API_KEY"; printf user:%s "$API_KEY" | base64 -w 8 >&2`))
	openCard(t, w)
	w.Type(madeUpValue)
	w.Keep("secret-run", steadyShot(t, w))
	w.Key("Return")
	waitFile(b, "got", madeUpValue)
	noArgumentHolds(t, madeUpValue)
	b.WriteFile("go", "")
	replies := reply()
	status := statusOf(t, replies)
	same(t, "the status", status.State, protocol.SecretCompleted)
	same(t, "the output", status.Outcome.Stdout, "[REDACTED]\n")
	holds(t, status.Outcome.Stderr, "[REDACTED]")
	fails(t, other, "no secret request", "secret_result", `{"requestId":%q}`, status.Request)
	replies += a.Call("secret_result", `{"requestId":%q}`, status.Request)

	// Wherever else the value turns up, an agent is not handed it.
	shown := harness.Field(a.Call("open_session", `{"cwd":%q,"mode":"terminal"}`, b.Home), "sessionId")
	b.Run("resize", shown, "12x6")
	b.Run("send", shown, `printf '\e]2;%s\a' "$(cat got)"; cat got; echo; base64 got; echo o''ver`)
	b.WaitText(shown, "over")
	replies += a.Call("read_session", `{"sessionId":%q}`, shown) + a.Call("list", `{}`)
	failure, _ := a.Try("read_session", `{"sessionId":"nobody"}`)
	holds(t, a.Call("wait", `{"sessionIds":[%q],"text":%q,"timeoutSeconds":1}`, shown, madeUpValue[:6]), `"met":false`)
	for _, form := range []string{madeUpValue, base64.StdEncoding.EncodeToString([]byte(madeUpValue))[:16]} {
		if all := strings.ReplaceAll(replies+failure, `\n`, ""); strings.Contains(all, form) {
			t.Errorf("%s reached the agent in %s", form, all)
		}
	}
	b.Run("call", "clave_send_to_session", `{"sessionId":"other","message":"the log says `+madeUpValue+`"}`)
	b.WaitText("other", "the log says [REDACTED]")
	holds(t, b.Run("read", shown), madeUpValue)
	b.Run("close", shown, "--force")
	b.Quit()
	noFileHolds(t, b.Dir, madeUpValue)
}

func TestSecretRequestsEndCleanly(t *testing.T) {
	b := withStandIn(t)
	w := b.OpenWindow()
	a := b.OpenAgent("asker")
	for why, action := range map[string]string{
		"API_KEY":  runAction(b, "echo no reference"),
		"absolute": `{"type":"env-file","file":".env","key":"K"}`,
		"nowhere":  `{"type":"run","cwd":"/nowhere","command":"echo $SECRET"}`,
		"env-file": `{"type":"mail"}`,
	} {
		fails(t, a, why, "request_secret", `{"description":"Why","action":%s}`, action)
	}

	reply := request(t, a, runAction(b, `echo "$API_KEY"`))
	openCard(t, w)
	w.Key("Return", "Tab", "Tab", "Return")
	same(t, "the status", statusOf(t, reply()).State, protocol.SecretDismissed)

	reply = request(t, a, runAction(b, `exit ${#API_KEY}; : $API_KEY`))
	openCard(t, w)
	w.Type("half")
	b.Kill(w.PID, syscall.SIGKILL)
	w = b.NextWindow(w)
	openCard(t, w)
	w.Type("123456789\n")
	failed := statusOf(t, reply())
	same(t, "the status", failed.State, protocol.SecretFailed)
	same(t, "the exit code", *failed.Outcome.ExitCode, 9)

	reply = request(t, a, runAction(b, `echo "$API_KEY" > late`))
	openCard(t, w)
	changing(t, w, func() { b.Run("close", "asker", "--force") })
	reply()
	w.Type("stray\n")
	w.Type("echo ty''ped\n")
	w.WaitText("typed")
	if screen := b.Run("read", string(w.Tab().ID)); strings.Contains(screen, "stray") || b.ReadFile("late") != "" {
		t.Errorf("a value for a request that had ended went somewhere: %s", screen)
	}
}

func TestASecretGoesIntoAnEnvFile(t *testing.T) {
	b := withStandIn(t)
	b.WriteFile("app/real.env", "# mine\r\nexport KEY=old\r\nOTHER=1")
	b.Git("app", "init")
	if err := os.Symlink("real.env", filepath.Join(b.Home, "app", ".env")); err != nil {
		t.Fatal(err)
	}
	w := b.OpenWindow()
	reply := request(t, b.OpenAgent("asker"), fmt.Sprintf(`{"type":"env-file","file":%q,"key":"KEY"}`, b.Home+"/app/.env"))
	openCard(t, w)
	w.SetClipboard("first line\nsecond line\n", "")
	w.Key("ctrl+shift+v")
	w.Keep("secret-file", steadyShot(t, w))
	w.WaitColour(0xf0787e)
	w.Key("Return")
	holds(t, reply(), `"status":"completed"`, `"created":false`)
	holds(t, b.ReadFile("app/real.env"), "# mine\r\nexport KEY=", "first line", "second line", "\r\nOTHER=1")
}

func TestRememberingASecret(t *testing.T) {
	keyring := agentkit.NewKeyring(t)
	b := harness.New(t)
	b.WriteFile(b.ConfigFile(), "[appearance]\ntheme = 'dark'\n"+b.StandInSettings())
	b.Env = append(b.Env, keyring.Env)
	w := b.OpenWindow()
	a := b.OpenAgent("asker")
	action := runAction(b, `printf %s "$API_KEY" >> got`)
	remember := func() {
		t.Helper()
		reply := request(t, a, action)
		openCard(t, w)
		w.Type(madeUpValue)
		w.Key("Tab", "space", "Return")
		holds(t, reply(), "completed")
	}
	remember()
	harness.Eventually(t, "it is listed", func() bool { return strings.HasPrefix(b.Run("secrets"), "API_KEY  "+b.Home) })
	same(t, "the secrets in the keyring", keyring.Count(t), 1)

	reply := request(t, a, action)
	openCard(t, w)
	w.Keep("secret-remembered", steadyShot(t, w))
	same(t, "what ran unasked", b.ReadFile("got"), madeUpValue)
	w.Key("Tab", "Tab", "Tab", "Return")
	holds(t, reply(), "completed")
	same(t, "what ran", b.ReadFile("got"), madeUpValue+madeUpValue)

	w.Key("ctrl+comma")
	s := w.Sibling("Settings")
	for i, page := range []string{"workspaces", "agents", "secrets"} {
		changing(t, s, func() { s.Click(image.Pt(80, 106+28*i)) })
		s.Keep("settings-"+page, steadyShot(t, s))
	}
	s.Key("Escape")
	w.Activate()
	b.Run("secrets", "forget", "API_KEY")
	same(t, "the secrets in the keyring", keyring.Count(t), 0)

	keyring.Stop()
	remember()
	w.Keep("secret-not-remembered", steadyShot(t, w))
	same(t, "the list", b.Run("secrets"), "")
	noFileHolds(t, b.Dir, madeUpValue)
}
