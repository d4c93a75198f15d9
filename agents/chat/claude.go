package chat

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"berth/agents"
	"berth/agents/transcript"
)

// claude speaks Claude Code's stream of JSON lines.
type claude struct {
	*Conversation
	// denied holds the tool calls that were refused, and tasks the background commands.
	denied, tasks map[string]bool
	// said holds the CLI's own messages, which it repeats after a compaction.
	said map[string]bool
	// failed is set once a Problem has explained this turn's failure.
	failed bool
}

func newClaude(c *Conversation) *claude {
	return &claude{Conversation: c, denied: map[string]bool{}, tasks: map[string]bool{}, said: map[string]bool{}}
}

// claudeEvent is a line of the stream.
type claudeEvent struct {
	Type, Subtype string
	SessionID     string `json:"session_id"`
	// Parent is set in what a sub-agent does.
	Parent  string `json:"parent_tool_use_id"`
	Message claudeMessage
	Outcome claudeOutcome `json:"tool_use_result"`
	Aborted bool
	Event   struct {
		Type  string
		Delta struct{ Text, Thinking string }
	}

	RequestID string `json:"request_id"`
	Request   claudeRequest
	Response  struct {
		RequestID string `json:"request_id"`
		Error     string
		Response  struct{ Commands []struct{ Name string } }
	}

	Model, Content, Level, Summary, Result, Error string
	ToolUseID                                     string `json:"tool_use_id"`
	TaskID                                        string `json:"task_id"`
	Attempt                                       int
	IsError                                       bool   `json:"is_error"`
	EndedBy                                       string `json:"terminal_reason"`
	Errors                                        []string
}

type claudeMessage struct {
	ID, Model string
	Content   blocks
}

// blocks is a string, or a list of blocks. MCP results have the same shape.
type blocks []block

type block struct {
	Type, Text, Thinking, ID, Name string
	Input                          json.RawMessage
	ToolUseID                      string `json:"tool_use_id"`
	IsError                        bool   `json:"is_error"`
	Content                        blocks
}

func (b *blocks) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*b = blocks{{Type: "text", Text: decode[string](data)}}
	} else {
		*b = decode[[]block](data)
	}
	return nil
}

func (b blocks) text() string {
	var texts []string
	for _, part := range b {
		if part.Text != "" {
			texts = append(texts, part.Text)
		}
	}
	return strings.Join(texts, "\n")
}

func (b blocks) images() int {
	return len(slices.DeleteFunc(slices.Clone(b), func(part block) bool { return part.Type != "image" && part.Type != "localImage" }))
}

const greeting = "initialize"

type claudeOrder struct {
	Subtype string `json:"subtype"`
	TaskID  string `json:"task_id,omitempty"`
}

func (d *claude) order(order claudeOrder) {
	id := greeting
	if order.Subtype != greeting {
		d.lastID++
		id = strconv.Itoa(d.lastID)
	}
	tell(d.Conversation, struct {
		Type    string      `json:"type"`
		ID      string      `json:"request_id"`
		Request claudeOrder `json:"request"`
	}{"control_request", id, order})
}

func (d *claude) greet()     { d.order(claudeOrder{Subtype: greeting}) }
func (d *claude) interrupt() { d.order(claudeOrder{Subtype: "interrupt"}) }

func (d *claude) startTurn(in input) {
	type source struct {
		Type      string `json:"type"`
		MediaType string `json:"media_type"`
		Data      string `json:"data"`
	}
	type part struct {
		Type   string `json:"type"`
		Text   string `json:"text,omitempty"`
		Source source `json:"source,omitzero"`
	}
	type message struct {
		Role    string `json:"role"`
		Content []part `json:"content"`
	}
	var parts []part
	for _, picture := range in.images {
		parts = append(parts, part{Type: "image", Source: source{"base64", picture.mediaType, picture.base64}})
	}
	if strings.TrimSpace(in.text) != "" {
		parts = append(parts, part{Type: "text", Text: in.text})
	}
	tell(d.Conversation, struct {
		Type    string  `json:"type"`
		Message message `json:"message"`
	}{"user", message{"user", parts}})
}

func (d *claude) hear(line []byte) {
	switch event := decode[claudeEvent](line); event.Type {
	case "stream_event":
		d.hearStream(&event)
	case "assistant":
		d.hearAssistant(&event)
	case "user":
		d.hearResults(event.Message.Content, event.Outcome, true)
	case "system":
		d.hearSystem(&event)
	case "result":
		d.hearTurnEnd(&event)
	case "conversation_reset":
		d.name, d.messages, d.ran = "", 0, nil
		d.note(Event, "A new conversation begins here.")
	case "control_request":
		d.hearRequest(event.RequestID, event.Request)
	case "control_cancel_request":
		d.dropRequests(func(r pending) bool { return r.key == event.RequestID })
	case "control_response":
		if answer := event.Response; answer.Error != "" {
			d.note(Problem, "%s", answer.Error)
		}
		if event.Response.RequestID == greeting {
			for _, offered := range event.Response.Response.Commands {
				d.slashCommands = append(d.slashCommands, plain(offered.Name))
			}
			d.becomeReady()
		}
	}
}

// hearStream keys the block that is being written by its kind.
func (d *claude) hearStream(event *claudeEvent) {
	delta, kind := event.Event.Delta.Text, Answer
	if delta == "" {
		delta, kind = event.Event.Delta.Thinking, Thinking
	}
	switch {
	case event.Parent != "":
	case event.Event.Type == "message_start":
		d.finish(retryKey, "")
		d.finish(string(Thinking), Stopped)
		d.finish(string(Answer), Stopped)
		d.noticeTurn()
	case delta != "" && d.open[string(kind)] == nil:
		d.begin(string(kind), Item{Kind: kind, Text: delta})
	case delta != "":
		d.write(string(kind), delta)
	}
}

func (d *claude) hearAssistant(event *claudeEvent) {
	message := event.Message
	if message.Model == "<synthetic>" {
		if d.said[message.ID] {
			return
		}
		d.said[message.ID] = true
	}
	switch {
	case event.Error == "" || event.Parent != "":
		d.showBlocks(message.Content, event.Parent != "", event.Aborted)
	case event.Error == "authentication_failed":
		d.failed = true
		d.notLoggedIn("claude auth login", strings.TrimSuffix(message.Content.text(), "Not logged in · Please run /login"))
	default:
		d.failed = true
		d.note(Problem, "%s", message.Content.text())
	}
}

func (d *claude) showBlocks(content blocks, nested, aborted bool) {
	for _, part := range content {
		text, kind := part.Text, Answer
		if part.Type == "thinking" {
			text, kind = part.Thinking, Thinking
		}
		if part.Type == "tool_use" {
			item := d.toolItem(part.Name, part.Input)
			item.Nested = nested
			d.begin(part.ID, item)
		} else if !nested && strings.TrimSpace(text) != "" {
			if d.open[string(kind)] == nil {
				d.begin(string(kind), Item{Kind: kind})
			}
			if d.rewrite(string(kind), text); aborted {
				d.finish(string(kind), Stopped)
			}
			d.finish(string(kind), "")
		}
	}
}

func (d *claude) hearSystem(event *claudeEvent) {
	switch event.Subtype {
	case "init":
		d.noteID(event.SessionID)
		if d.setModel(event.Model); d.interrupting {
			d.interrupt() // One that came before the turn began found nothing to stop.
		}
	case "api_retry":
		d.noteRetry("The model did not answer (" + strings.ReplaceAll(event.Error, "_", " ") + "). Trying again, attempt " + strconv.Itoa(event.Attempt) + ".")
	case "compact_boundary":
		d.note(Event, compactedText)
	case "permission_denied":
		d.denied[event.ToolUseID] = true
	case "informational":
		if event.Level == "warning" || event.Level == "error" {
			d.note(Event, "%s", event.Content)
		}
	case "task_notification":
		if d.tasks[event.TaskID] && strings.HasPrefix(event.Summary, "Background command") {
			d.note(Event, "%s.", event.Summary)
		}
		delete(d.tasks, event.TaskID)
	}
}

func (c *Conversation) noteID(id string) {
	if transcript.ValidID(id) {
		c.id = id
	}
}

func (d *claude) hearTurnEnd(event *claudeEvent) {
	d.noteID(event.SessionID)
	outcome := agents.Done
	if strings.HasPrefix(event.EndedBy, "aborted") {
		outcome = agents.Idle
	} else if event.IsError {
		if outcome = agents.Failed; !d.failed {
			d.note(Problem, "%s", cmp.Or(strings.Join(event.Errors, "\n"), event.Result, "The turn failed."))
		}
	}
	// A sub-agent in the background outlasts the turn.
	d.stopAll(func(key string, e *entry) bool {
		return e.Kind == Shell || key == retryKey || (e.Nested && outcome == agents.Done)
	})
	d.failed = false
	d.endTurn(outcome)
}
