//go:build linux

package bench

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"berth/agents"
	"berth/agents/chat"
	"berth/e2e/agentkit"
	"berth/e2e/harness"
	"berth/protocol"
)

// saveConversation writes a transcript for Claude Code to resume, and returns its id.
func saveConversation(b *testing.B, home agentkit.Home, messages int) string {
	id, parent := uuid.NewString(), "null"
	var lines strings.Builder
	for i := range messages {
		role, own := []string{"user", "assistant"}[i%2], fmt.Sprintf("%q", uuid.NewString())
		text := fmt.Sprintf("Message %d. %s", i+1, strings.Repeat("Some **words** about `code`. ", 2+i%2*10))
		fmt.Fprintf(&lines, `{"parentUuid":%s,"type":%q,"message":{"role":%[2]q,"id":"msg_%d","content":[{"type":"text","text":%q}]},"uuid":%s,"sessionId":%q,"cwd":%q,"timestamp":%q}`+"\n",
			parent, role, i, text, own, id, home.Project, time.Now().UTC().Format(time.RFC3339))
		parent = own
	}
	home.Write(b, ".claude/projects/"+regexp.MustCompile(`\W|_`).ReplaceAllString(home.Project, "-")+"/"+id+".jsonl", lines.String())
	return id
}

// BenchmarkChatHost measures the host's share, with Claude Code and a window that draws nothing.
func BenchmarkChatHost(b *testing.B) {
	const tokens = 20_000
	model := agentkit.NewModel(b)
	home := agentkit.NewHome(b, model)
	berth := harness.New(b)
	berth.Env = append(berth.Env, home.Env...)
	w := berth.AttachChatWindow(home.Project)
	for _, messages := range []int{10, 5000} {
		name, last := fmt.Sprint(messages), fmt.Sprintf("Message %d.", messages)
		spec := protocol.AgentSpec{Session: agents.Session{Conversation: saveConversation(b, home, messages)}, Resume: true}
		start := time.Now()
		w.Open(name, home.Project, spec)
		w.WaitItem(chat.Answer, last, "")
		b.ReportMetric(milliseconds(time.Since(start)), "resume-"+name+"-ms")

		answer, release := agentkit.Drawl(strings.Repeat("word ", tokens) + "end")
		model.When("stream", answer)
		w.Send("stream")
		w.WaitItem(chat.Answer, "word", chat.Running)
		host := *berth.Status().HostPID
		before := processorTime(host)
		release()
		w.WaitItem(chat.Answer, "word end", "")
		b.ReportMetric(1000*milliseconds(processorTime(host)-before)/tokens, "token-"+name+"-µs")

		w.Close()
		start = time.Now()
		w = berth.AttachChatWindow(home.Project)
		w.WaitItem(chat.Answer, last, "")
		b.ReportMetric(milliseconds(time.Since(start)), "reopen-"+name+"-ms")
	}
}
