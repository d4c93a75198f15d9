package chat

import (
	"cmp"
	"encoding/json"
	"strings"

	"berth/agents"
)

// codex speaks JSON-RPC to Codex's app server.
type codex struct {
	*Conversation
	// calls holds what to do with the answer to each of Berth's requests.
	calls map[int]func(result json.RawMessage, failure string)
	turn  string
	// transcript is the path of the conversation's file.
	transcript string
	// edits are the running file changes, for the requests that name them.
	edits map[string]json.RawMessage
	// threads says whose each running command is: the conversation's or a sub-agent's.
	threads map[string]string
	jobs    map[string]*codexJob
	// warned holds the warnings so far, as Codex repeats them with every turn.
	warned map[string]bool
}

func newCodex(c *Conversation) *codex {
	return &codex{
		Conversation: c, calls: map[int]func(json.RawMessage, string){},
		edits: map[string]json.RawMessage{}, threads: map[string]string{}, jobs: map[string]*codexJob{}, warned: map[string]bool{},
	}
}

type rpcMessage struct {
	ID     json.RawMessage `json:"id,omitempty"`
	Method string          `json:"method,omitempty"`
	Params json.RawMessage `json:"params,omitempty"`
	Result json.RawMessage `json:"result,omitempty"`
	Error  *rpcError       `json:"error,omitempty"`
}

type rpcError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

// codexParams has the parameters of all of Berth's requests on a thread.
type codexParams struct {
	Thread       string      `json:"threadId,omitempty"`
	Turn         string      `json:"turnId,omitempty"`
	ExpectedTurn string      `json:"expectedTurnId,omitempty"`
	Process      string      `json:"processId,omitempty"`
	Input        []codexPart `json:"input,omitempty"`
	// Environments, when empty and not nil, keeps every tool from the machine.
	Environments []struct{} `json:"environments,omitzero"`

	Model        string          `json:"model,omitempty"`
	Instructions string          `json:"baseInstructions,omitempty"`
	Sandbox      string          `json:"sandbox,omitempty"`
	Permissions  string          `json:"permissions,omitempty"`
	Approval     json.RawMessage `json:"approvalPolicy,omitempty"`
	Config       *codexConfig    `json:"config,omitempty"`
	ExcludeTurns bool            `json:"excludeTurns,omitzero"`
	Ephemeral    bool            `json:"ephemeral,omitzero"`

	Cursor string `json:"cursor,omitempty"`
	Order  string `json:"sortDirection,omitempty"`
	Detail string `json:"itemsView,omitempty"`
	Limit  int    `json:"limit,omitzero"`
}

type codexPart struct {
	Type string `json:"type"`
	Text string `json:"text,omitempty"`
	URL  string `json:"url,omitempty"`
}

func (d *codex) call(method string, params json.RawMessage, then func(result json.RawMessage, failure string)) {
	d.lastID++
	d.calls[d.lastID] = then
	tell(d.Conversation, rpcMessage{ID: raw(d.lastID), Method: method, Params: params})
}

func (d *codex) showFailure(_ json.RawMessage, failure string) {
	if failure != "" {
		d.note(Problem, "%s", failure)
	}
}

func codexInput(in input) (parts []codexPart) {
	for _, picture := range in.images {
		parts = append(parts, codexPart{Type: "image", URL: "data:" + picture.mediaType + ";base64," + picture.base64})
	}
	if strings.TrimSpace(in.text) != "" {
		parts = append(parts, codexPart{Type: "text", Text: in.text})
	}
	return parts
}

const compactCommand = "compact"

func (d *codex) startTurn(in input) {
	method, params := "turn/start", codexParams{Thread: d.id, Input: codexInput(in), Environments: d.environments()}
	if strings.TrimSpace(in.text) == "/"+compactCommand {
		method, params = "thread/compact/start", codexParams{Thread: d.id}
	}
	d.call(method, raw(params), func(_ json.RawMessage, failure string) {
		if d.showFailure(nil, failure); failure != "" {
			d.endTurn(agents.Failed)
		}
	})
}

// interrupt is called again once the turn has an id. It fails only for a turn that has just ended.
func (d *codex) interrupt() {
	if d.turn != "" {
		d.call("turn/interrupt", raw(codexParams{Thread: d.id, Turn: d.turn}), func(json.RawMessage, string) {})
	}
}

// codexEvent has the parameters of the notifications that Berth knows.
type codexEvent struct {
	ThreadID, ItemID, Delta, Message string
	RequestID                        json.RawMessage
	Item                             codexItem
	Turn                             codexTurn
	Error                            codexError
	WillRetry                        bool
	Plan                             []struct{ Step, Status string }
}

type codexTurn struct {
	ID, Status string
	Items      []codexItem
	Error      codexError
}

type codexError struct {
	Message, AdditionalDetails string
	CodexErrorInfo             json.RawMessage
}

// String takes the message out of a provider's JSON.
func (e codexError) String() string {
	return cmp.Or(decode[struct{ Error rpcError }]([]byte(e.Message)).Error.Message, e.Message, "The turn failed.")
}

func (e codexError) isAboutLogin() bool {
	info := string(e.CodexErrorInfo)
	return info == `"unauthorized"` || strings.Contains(info, `"httpStatusCode":401`)
}

func (d *codex) hear(line []byte) {
	switch message := decode[rpcMessage](line); {
	case message.Method != "" && message.ID != nil:
		d.hearRequest(message)
	case message.Method != "":
		d.hearEvent(message.Method, decode[codexEvent](message.Params))
	default:
		id := decode[int](message.ID)
		then := d.calls[id]
		if delete(d.calls, id); then != nil && message.Error != nil {
			then(nil, cmp.Or(message.Error.Message, "Codex refused the request."))
		} else if then != nil {
			then(message.Result, "")
		}
	}
}

func (d *codex) hearEvent(method string, event codexEvent) {
	thread := cmp.Or(event.ThreadID, d.id)
	switch method {
	case "item/started", "item/completed":
		d.hearItem(thread, event.Item, method == "item/completed")
	case "item/commandExecution/outputDelta":
		if d.write(event.ItemID, event.Delta); d.jobs[event.ItemID] != nil {
			d.jobs[event.ItemID].print(event.Delta)
		}
	case "serverRequest/resolved":
		d.dropRequests(func(r pending) bool { return strings.HasSuffix(r.key, " "+string(event.RequestID)) })
	case "turn/completed":
		d.dropRequests(func(r pending) bool { return strings.HasPrefix(r.key, thread+" ") })
		d.findJobs(thread, true)
	}
	if thread == d.id {
		d.hearOwnEvent(method, event)
	}
}

func (d *codex) hearOwnEvent(method string, event codexEvent) {
	switch method {
	case "item/agentMessage/delta", "item/plan/delta":
		d.stream(event.ItemID, Answer, event.Delta)
	case "item/reasoning/summaryTextDelta", "item/reasoning/textDelta":
		d.stream(event.ItemID, Thinking, event.Delta)
	case "item/reasoning/summaryPartAdded":
		d.write(event.ItemID, "\n\n")
	case "turn/started":
		d.turn = event.Turn.ID
		if d.noticeTurn(); d.interrupting {
			d.interrupt()
		}
	case "turn/completed":
		d.hearTurnEnd(event.Turn)
	case "turn/plan/updated":
		var steps strings.Builder
		for _, step := range event.Plan {
			steps.WriteString(cmp.Or(map[string]string{"completed": "[x] ", "inProgress": "[>] "}[step.Status], "[ ] ") + step.Step + "\n")
		}
		d.add(Item{Kind: Tool, Title: "Plan", Text: steps.String()})
	case "error":
		if event.WillRetry {
			d.noteRetry(strings.TrimSpace(event.Error.String() + "\n" + event.Error.AdditionalDetails))
		}
	case "warning":
		if event.Message != "" && !d.warned[event.Message] && !strings.HasPrefix(event.Message, "Model metadata for") {
			d.warned[event.Message] = true
			d.note(Event, "%s", event.Message)
		}
	}
}

// stream begins an item with its first text, as reasoning often has none.
func (d *codex) stream(key string, kind Kind, delta string) {
	if d.open[key] == nil && delta != "" {
		d.begin(key, Item{Kind: kind})
	}
	d.write(key, delta)
}

func (d *codex) hearTurnEnd(turn codexTurn) {
	d.turn = ""
	d.stopAll(func(key string, e *entry) bool {
		return e.Kind == Shell || key == retryKey || e.Nested || e.Title == commandTitle
	})
	switch {
	case turn.Status == "interrupted":
		d.endTurn(agents.Idle)
	case turn.Status != "failed":
		d.endTurn(agents.Done)
	case turn.Error.isAboutLogin():
		d.notLoggedIn(codexLogin, turn.Error.String())
		d.endTurn(agents.Failed)
	default:
		d.note(Problem, "%s", turn.Error)
		d.endTurn(agents.Failed)
	}
}
