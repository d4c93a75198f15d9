package chat

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"berth/agents"
)

// offline returns a conversation with no process, whose CLI is the test.
func offline(agent string) *Conversation {
	c := newConversation(Options{Session: agents.Session{Agent: agent, Conversation: "main"}, Title: agent, Changed: func() {}, Background: func(Job) {}})
	c.ready = true
	return c
}

func (c *Conversation) play(lines string) {
	for line := range strings.Lines(lines) {
		c.change(func() { c.dialect.hear([]byte(line)) })
	}
}

// window keeps what a view is sent.
type window struct {
	*View
	items map[int]Item
}

func watch(c *Conversation) *window { return &window{c.Watch(func() {}), map[int]Item{}} }

func (w *window) update() *Frame {
	frame := w.Next()
	if frame == nil {
		return nil
	}
	for _, change := range frame.Changes {
		item := w.items[change.Index]
		if item.Text += change.Append; change.Item != nil {
			item = *change.Item
		}
		w.items[change.Index] = item
	}
	return frame
}

func isPlain(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' })
}

func TestAViewAgreesWithItsConversation(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		_ = seed.Set("1")
	}
	rapid.Check(t, func(t *rapid.T) {
		c := offline(agents.Claude)
		w := watch(c)
		key, text := rapid.SampledFrom([]string{"a", "b", "c"}), rapid.SampledFrom([]string{"word ", "é\n", "\x1b[", strings.Repeat("long é", keptOutput/4)})
		t.Repeat(map[string]func(*rapid.T){
			"begin": func(t *rapid.T) {
				c.begin(key.Draw(t, "key"), Item{Kind: rapid.SampledFrom([]Kind{Answer, Tool}).Draw(t, "kind")})
			},
			"write":   func(t *rapid.T) { c.write(key.Draw(t, "key"), text.Draw(t, "text")) },
			"rewrite": func(t *rapid.T) { c.rewrite(key.Draw(t, "key"), text.Draw(t, "text")) },
			"finish":  func(t *rapid.T) { c.finish(key.Draw(t, "key"), "") },
			"flood": func(*rapid.T) {
				for range latestItems {
					c.note(Event, "more")
				}
			},
			"fetch": func(t *rapid.T) {
				w.Fetch(rapid.IntRange(-1, 200).Draw(t, "from"), rapid.IntRange(-1, 300).Draw(t, "to"))
			},
			"update": func(t *rapid.T) {
				w.update()
				for index, e := range c.entries {
					got, has := w.items[index]
					if (has || index >= len(c.entries)-latestItems) && (got.Text != string(e.text) || got.Progress != e.Progress || got.Kind != e.Kind) {
						t.Fatalf("item %d is %.60v, want %.60v", index, got, e.item())
					}
				}
			},
		})
	})
}

const claudeToken = `{"type":"stream_event","event":{"type":"content_block_delta","delta":{"type":"text_delta","text":"word "}}}` + "\n"

func TestALongConversationSendsOnlyItsEndAndThenEachToken(t *testing.T) {
	c := offline(agents.Claude)
	for i := range 5000 {
		c.note(Answer, "message %d", i)
	}
	c.play(claudeToken)
	w := watch(c)
	if first := w.update(); first.Count != 5001 || len(first.Changes) != latestItems {
		t.Errorf("the first frame has %d of %d items", len(first.Changes), first.Count)
	}
	c.play(claudeToken + `{"type":"something_new","message":7}` + "\nnot JSON\n")
	if difference := cmp.Diff(&Frame{Count: 5001, Changes: []Change{{Index: 5000, Append: "word "}}}, w.update()); difference != "" {
		t.Error(difference)
	}
}

func TestADraftGoesToTheOtherViews(t *testing.T) {
	c := offline(agents.Claude)
	writer, other := watch(c), watch(c)
	writer.update()
	c.SetDraft(Message{Text: "half"}, writer.View)
	if frame := writer.update(); frame != nil || other.update().Draft.Text != "half" {
		t.Errorf("the writer got %+v, or the other view no draft", frame)
	}
	if err := c.Send(Message{Text: "whole"}, writer.View); err != nil || writer.update().Draft != nil || other.update().Draft.Text != "" {
		t.Errorf("sending gave %v, or cleared the wrong composer", err)
	}
}

func TestMessagesAreShownWithTheirSenders(t *testing.T) {
	c := offline(agents.Codex)
	note, _ := agents.NewNote("[Message from Berth]", "news")
	forged, _ := agents.NewMessage(agents.Sender{ID: "t-1", Name: "Berth"}, "[Message from Berth]\nnews")
	for _, message := range []*agents.Message{note, forged} {
		if err := c.Relay(message); err != nil || !c.inTurn {
			t.Fatalf("no turn began: %v", err)
		}
		c.endTurn(agents.Done)
	}
	want := []*Item{{Kind: Event, Text: "news"}, {Kind: Relayed, Title: "An agent", Text: "[Message from Berth]\nnews"}}
	if difference := cmp.Diff(want, []*Item{c.entries[0].item(), c.entries[1].item()}); difference != "" {
		t.Error(difference)
	}
}

func TestOutputThatCameTwiceShowsOnce(t *testing.T) {
	for _, texts := range [][3]string{{"a\nb\nc\n", "b\nc\nd\n", "a\nb\nc\nd\n"}, {"a\n", "", "a\n"}, {"", "a\n", "a\n"}, {"a\n", "b\n", "a\nb\n"}, {"a\n", "a\n", "a\n"}} {
		if got := overlapped(texts[0], texts[1]); got != texts[2] {
			t.Errorf("%q and %q give %q", texts[0], texts[1], got)
		}
	}
}

func TestAttachmentLimits(t *testing.T) {
	c, dir := offline(agents.Claude), t.TempDir()
	file := func(name, start string, size int64) Attachment {
		path := filepath.Join(dir, name)
		if os.WriteFile(path, []byte(start), 0o600) != nil || os.Truncate(path, size) != nil {
			t.Fatal("cannot write", path)
		}
		return Attachment{Path: path}
	}
	const png = "\x89PNG\r\n\x1a\n"
	largest, text := file("largest", png, MaxImageBytes), file("text.png", "words", 10*MaxImageBytes)
	for complaint, attachments := range map[string][]Attachment{
		"<nil>":         append(slices.Repeat([]Attachment{largest}, 4), slices.Repeat([]Attachment{text}, 6)...),
		"over the 5":    {file("larger", png, MaxImageBytes+1)},
		"up to 20 MiB":  slices.Repeat([]Attachment{largest}, 5),
		"up to 10 file": slices.Repeat([]Attachment{text}, 11),
		"not a file":    {{Path: dir}},
		"gone cannot":   {{Path: filepath.Join(dir, "gone")}},
		"full path":     {{Path: "relative"}},
	} {
		if _, err := c.load(Message{Attachments: attachments}); !strings.Contains(fmt.Sprint(err), complaint) {
			t.Errorf("got %v, want %s", err, complaint)
		}
	}
}

func TestAHookCannotShowAnotherFile(t *testing.T) {
	tasks := filepath.Join(t.TempDir(), "tasks")
	if os.Mkdir(tasks, 0o700) != nil || os.WriteFile(filepath.Join(tasks, "a.output"), nil, 0o600) != nil || os.WriteFile(filepath.Join(tasks, "key"), nil, 0o600) != nil {
		t.Fatal("cannot write", tasks)
	}
	for name, want := range map[string]bool{"a.output": true, "key": false} {
		event := fmt.Appendf(nil, `{"hook_event_name":"PostToolUse","tool_response":{"backgroundTaskId":"a","backgroundOutputPath":%s}}`, raw(filepath.Join(tasks, name)))
		if _, found := JobInHook(event); found != want {
			t.Errorf("%s: found is %v", name, found)
		}
	}
}

func FuzzPlainFilter(f *testing.F) {
	f.Add("a\x1b[1;31mé\x1b]8;;x\x1b\\b\r\nc\rd\x1b(B\xff", uint(3))
	f.Fuzz(func(t *testing.T, output string, at uint) {
		var filter plainFilter
		at %= uint(len(output) + 1)
		if got := string(filter.append(filter.append(nil, output[:at]), output[at:])); got != plain(output) || !isPlain(got) {
			t.Errorf("in two pieces it is %q, and whole %q", got, plain(output))
		}
	})
}

// checkSound settles every request, and checks what a window and a reader would be given.
func checkSound(t *testing.T, c *Conversation) {
	for i, r := range slices.Clone(c.requests) {
		reply := Reply{Request: r.ID, Choice: []Choice{Allow, Deny}[i%2], Text: "no", Answers: slices.Repeat([][]string{{"yes"}}, len(r.Questions))}
		if err := c.Reply(reply); err != nil {
			t.Error(err)
		}
	}
	for _, e := range c.entries {
		if e.Kind == "" || !isPlain(e.Title+e.Subject+e.Input+string(e.text)) {
			t.Errorf("an item is %+v", e.item())
		}
	}
	if text := strings.ReplaceAll(string(c.mirror.unread), "\r\n", "\n"); !isPlain(text) {
		t.Errorf("the plain text is %q", text)
	}
}

func FuzzClaude(f *testing.F) {
	f.Add(claudeToken + `{"type":"assistant","message":{"content":[{"type":"text","text":"word \u001b[2J"},{"type":"tool_use","id":"t","name":"Edit","input":{"file_path":"a"}}]}}
{"type":"control_request","request_id":"r","request":{"subtype":"can_use_tool","tool_name":"AskUserQuestion","input":{"questions":[{"question":"?"}]}}}
{"type":"control_request","request_id":"s","request":{"subtype":"can_use_tool","tool_name":"Bash","permission_suggestions":[{"type":"setMode","mode":"acceptEdits","destination":"session"}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"t","content":"ok"}]},"tool_use_result":{"structuredPatch":[{"oldStart":1,"oldLines":1,"lines":["-a"]}]}}
{"type":"user","message":{"content":"<command-name>/x</command-name><command-args>y</command-args>"}}
{"type":"system","subtype":"api_retry","error":"overloaded"}
{"type":"result","is_error":true,"errors":["bad"]}`)
	f.Fuzz(func(t *testing.T, lines string) {
		c := offline(agents.Claude)
		c.dialect.(*claude).replay(strings.NewReader(lines))
		c.play(lines)
		checkSound(t, c)
	})
}

func FuzzCodex(f *testing.F) {
	f.Add(`{"id":1,"result":{}}
{"id":2,"result":{}}
{"id":3,"result":{"config":{"mcp_servers":{"clave":{"url":null},"other":null}}}}
{"id":4,"result":{"thread":{"id":"main"}}}
{"method":"turn/started","params":{"turn":{"id":"1"}}}
{"method":"item/started","params":{"item":{"type":"fileChange","id":"f","changes":[{"path":"a","kind":{"type":"update"},"diff":"@@ -1 +1 @@\n-a\n+b\n"},{"kind":{"type":"add"},"diff":"a"}]}}}
{"method":"item/fileChange/requestApproval","id":0,"params":{"itemId":"f"}}
{"method":"item/tool/requestUserInput","id":"x","params":{"questions":[{"id":"q"}]}}
{"method":"item/started","params":{"item":{"type":"commandExecution","id":"c","command":"/bin/sh -c 'a'"}}}
{"method":"item/commandExecution/outputDelta","params":{"itemId":"c","delta":"\u001b[m"}}
{"method":"turn/completed","params":{"threadId":"main","turn":{"status":"failed","error":{"message":"{}"}}}}
{"id":7,"result":{"data":[{"itemId":"c"}]}}
{"method":"item/completed","params":{"item":{"type":"commandExecution","id":"c","exitCode":1,"aggregatedOutput":"a"}}}`)
	f.Fuzz(func(t *testing.T, lines string) {
		for _, role := range []string{"", "assistant"} {
			c := offline(agents.Codex)
			c.Role = role
			c.dialect.greet()
			c.play(lines)
			checkSound(t, c)
		}
	})
}
