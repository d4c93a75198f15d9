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
	"time"

	"berth/e2e/agentkit"
	"berth/shell"
)

const firstID, secondID = "11111111-1111-4111-8111-111111111111", "22222222-2222-4222-8222-222222222222"

func TestAntigravityIsFollowedInItsLog(t *testing.T) {
	command, err := prepare(t, Launch{Session: Session{Agent: Antigravity}})
	check(t, err)
	tracker := NewTracker(command.Agent, "", command.Env)
	log, err := os.OpenFile(optionValue(command.Args, "--log-file"), os.O_APPEND|os.O_WRONLY, 0)
	check(t, err)
	defer log.Close()
	const streaming = "I0102 10:00:00.000000  4242 conversation_manager.go:587] Streaming conversation "
	for _, step := range [][2]string{
		{streaming + firstID + "\n", firstID},
		{"I0102 10:00:01.000000  4242 input.go:12] Sent: " + streaming + secondID + "\n", firstID},
		{streaming + secondID[:20], firstID},
		{secondID[20:] + "\r\n", secondID},
	} {
		_, err := log.WriteString(step[0])
		check(t, err)
		if tracker.Follow(0); tracker.Conversation() != step[1] {
			t.Errorf("after %q the conversation is %q", step[0], tracker.Conversation())
		}
	}
}

func TestGrokIsFollowedByItsProcess(t *testing.T) {
	home := t.TempDir()
	entry := func(id string, pid int, age time.Duration) string {
		return fmt.Sprintf(`{"session_id":%q,"pid":%d,"cwd":"/p","opened_at":%q}`, id, pid, time.Now().Add(-age).Format(time.RFC3339Nano))
	}
	another := entry("another", 1, 0)
	for name, c := range map[string]struct {
		entry string
		pid   int
		want  string
	}{
		"its own":                 {entry(secondID, os.Getpid(), 0), os.Getpid(), secondID},
		"behind npm's shim":       {entry(secondID, os.Getpid(), 0), os.Getppid(), secondID},
		"an earlier process's":    {entry(secondID, os.Getpid(), 24*time.Hour), os.Getpid(), firstID},
		"an option and not an id": {entry("--yolo", os.Getpid(), 0), os.Getpid(), firstID},
	} {
		check(t, os.WriteFile(filepath.Join(home, "active_sessions.json"), []byte("["+another+","+c.entry+"]"), 0o600))
		tracker := NewTracker(describe(t, Grok), firstID, shell.Env{"GROK_HOME=" + home})
		if tracker.Follow(c.pid); tracker.Conversation() != c.want {
			t.Errorf("%s: got %q", name, tracker.Conversation())
		}
	}
}

// geminiWrites appends what Gemini 0.72 does around a /clear, with a summary for another tab's conversation.
const geminiWrites = `import { appendFileSync, mkdirSync } from "node:fs";
mkdirSync("chats");
const add = (id, entry) => appendFileSync("chats/session-2027-01-02T10-54-" + id + ".jsonl", JSON.stringify(entry) + "\n");
for (const id of ["first", "second"]) {
  add(id, { sessionId: id, projectHash: "609d", kind: "main" });
  add(id, { type: "user", content: [{ text: "<session_context>" }] });
  add("another", { $set: { summary: "Fix the build" } });
  add(id, { type: "user", content: [{ text: "hello" }] });
  add(id, { type: "gemini", content: "Replied." });
}
console.log(process.env.NODE_OPTIONS);`

func TestGeminiReportsTheRecordThatItWrites(t *testing.T) {
	home := agentkit.NewHome(t, agentkit.NewModel(t))
	scratch, log := filepath.Join(home.Dir, `a "b" \c`), filepath.Join(home.Dir, "hooks")
	check(t, os.Mkdir(scratch, 0o700))
	command, err := prepare(t, Launch{
		Session: Session{Agent: Gemini}, Env: shell.Env{"NODE_OPTIONS=--no-warnings"}, Scratch: scratch, Hook: []string{"/bin/sh", "-c", `echo "$1" >>"$0"`, log},
	})
	check(t, err)
	node := exec.Command(filepath.Join(home.Bin, "node"), "--input-type=module", "-e", geminiWrites)
	node.Dir, node.Env = home.Project, command.Env.With("GEMINI_CLI_NO_RELAUNCH", "true")
	if output, err := node.CombinedOutput(); string(output) != "--no-warnings\n" {
		t.Fatalf("its commands get the options %q (%v)", output, err)
	}
	events, err := os.ReadFile(log)
	check(t, err)
	var reported []string
	tracker := NewTracker(command.Agent, "", nil)
	for event := range strings.Lines(string(events)) {
		tracker.Hook([]byte(event))
		reported = append(reported, tracker.Conversation())
	}
	if !slices.Equal(reported, []string{"first", "", "second"}) {
		t.Errorf("reported %q", reported)
	}
}
