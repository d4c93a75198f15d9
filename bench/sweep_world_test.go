//go:build linux

package bench

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"berth/config"
	"berth/document/mail"
	"berth/document/mail/mailtest"
	"berth/e2e/agentkit"
	"berth/e2e/harness"
	"berth/secret/keyring"
)

// world is a Berth in the middle of a day's work. Everything in it grows with scale.
type world struct {
	*harness.Berth
	scale int
	// lead is an agent in the repository, and helper and logs are tabs that it opened.
	lead, helper *harness.Agent
	logs         string
	mail         *mailtest.Server

	b      *testing.B
	window *harness.Window
	screen region
	press  func(codes ...byte) func()
}

func newWorld(b *testing.B, scale int) world {
	w := world{Berth: newBench(b, "cursor_blink = false\nscrollback_lines = 200000\n"), scale: scale, b: b}
	w.mail = mailtest.Start(b, config.MailStartTLS)
	w.Env = append(w.Env, agentkit.NewKeyring(b).Env, "SSL_CERT_FILE="+w.WriteFile("authority.pem", w.mail.Authority))
	if err := keyring.Set(mail.PasswordName(w.mail.Settings, filepath.Join(w.Dir, "state")), mailtest.Password); err != nil {
		b.Fatal(err)
	}
	w.writeSettings()
	w.writeRepository("app")
	w.writeRepository("site")
	w.writeConversations()
	shellWindow(b, w.Berth, w.Command("--size", fmt.Sprintf("%dx%d", cols, rows), "app"))
	w.lead = w.OpenAgent("lead", "--cwd", "app")
	w.helper = w.lead.Open("helper", "")
	w.logs = harness.Field(w.lead.Call("open_session", `{"cwd":%q,"mode":"terminal","name":"logs"}`, w.lead.Dir), "sessionId")
	w.Run("send", w.logs, "cat "+logFile(w.Berth, 10_000*scale))
	w.WaitText(w.logs, "the end")
	other := w.OpenWindow("site")
	other.Close()
	harness.Eventually(b, "one window is left", func() bool { return len(w.Status().WindowPIDs) == 1 })
	for i := len(w.Tabs()); i < 10*scale; i++ {
		w.Run("send", w.Shell("--cwd", []string{"app", "site"}[i%2], "--size", fmt.Sprintf("%dx%d", cols, rows)), "ls -l --color src/0; echo "+fmt.Sprint(i*7919))
	}
	w.window, w.screen, w.press = w.NextWindow(), watch(b, w.Display, wholeScreen), keyboard(b, w.Display)
	return w
}

// writeSettings adds the agent, the mail account, and 10 each of profiles and repositories' tables.
func (w world) writeSettings() {
	var text strings.Builder
	fmt.Fprintf(&text, "[mail]\nhost = %q\nport = %d\nuser = %q\n", w.mail.Settings.Host, w.mail.Settings.Port, w.mail.Settings.User)
	for i := range 10 * w.scale {
		fmt.Fprintf(&text, "[profiles.role%d]\nagent = 'standin'\nmodel = 'm%[1]d'\n[repositories.'~/src/project%[1]d']\nstrategy = 'trunk'\nsetup_command = 'make'\n", i)
	}
	w.WriteFile(w.ConfigFile(), w.ReadFile(w.ConfigFile())+w.StandInSettings()+text.String())
}

func (w world) path(name string) string { return filepath.Join(w.Home, name) }

func source(number, functions int) string {
	var text strings.Builder
	for i := range functions {
		fmt.Fprintf(&text, "// step%d adds up part %d.\nfunc step%d(items []int) int {\n\treturn len(items) * %d\n}\n\n", i, number, i, number+i)
	}
	return "package app\n\n" + text.String()
}

// writeRepository makes one of 500 files, 10 of them changed, with a layout of 5 groups.
func (w world) writeRepository(name string) {
	file := func(i int) string { return fmt.Sprintf("%s/src/%d/part%d.go", name, i/25, i) }
	for i := range 500 * w.scale {
		w.WriteFile(file(i), source(i, 20))
	}
	var groups []string
	for i := range 5 * w.scale {
		groups = append(groups, fmt.Sprintf(`{"name":"Team %d","cwd":".","sessions":[{"name":"one","cwd":"."},{"name":"two","cwd":"src"}]}`, i))
	}
	w.WriteFile(name+"/workspace.clave", `{"$schema":"clave/1.0","groups":[`+strings.Join(groups, ",")+`]}`)
	w.WriteFile(name+"/long.go", source(0, 1000*w.scale))
	w.WriteFile(name+"/notes.md", strings.Repeat("## A step\n\nSome **words** about `code`, and [a link](https://example.com).\n\n- one\n- two\n\n", 500*w.scale))
	w.WriteFile(name+"/.gitignore", ".env\n*.bin\n")
	var env strings.Builder
	for i := range 50 * w.scale {
		fmt.Fprintf(&env, "# Service %d\nKEY_%[1]d=\"value %d\"\n", i, i*7919)
	}
	w.WriteFile(name+"/.env", env.String())
	w.Git(name, "init")
	w.Git(name, "add", ".")
	w.Git(name, "commit", "-m", "first")
	for i := range 10 * w.scale {
		w.WriteFile(file(i*7), source(i+1, 22))
	}
}

// writeConversations makes 50 of Claude Code's, of 40 turns each.
func (w world) writeConversations() {
	for i := range 50 * w.scale {
		turn := fmt.Sprintf(`{"type":"user","cwd":%q,"message":{"role":"user","content":"Task %d"}}`+"\n"+
			`{"type":"assistant","message":{"role":"assistant","content":[{"type":"text","text":%q}]}}`+"\n", w.path("app"), i, source(i, 20))
		w.WriteFile(fmt.Sprintf(".claude/projects/app/%08d-0000-4000-8000-000000000000.jsonl", i), strings.Repeat(turn, 40))
	}
}
