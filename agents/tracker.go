package agents

import (
	"cmp"
	"encoding/json"
	"sync"
	"time"

	"berth/agents/transcript"
	"berth/shell"
	"berth/term"
)

// State is what an agent is doing.
type State string

// The states. Done lasts until the agent itself moves on; whether it was seen is for the caller to know.
const (
	Unknown State = ""
	Idle          = State(term.StatusIdle)
	Working       = State(term.StatusWorking)
	Blocked       = State(term.StatusBlocked)
	Failed        = State(term.StatusError)
	Done          = State(term.StatusDone)
)

// Status is an agent's state and, when it is blocked, what it asks.
type Status struct {
	State    State  `json:"state,omitempty"`
	Question string `json:"question,omitempty"`
}

// hookLead is how long a hook's word stands before the screen has to bear it out.
// No hook tells of an interrupt or of an answer to a prompt.
const hookLead = time.Second

// Tracker follows one run of an agent. It is safe for concurrent use.
type Tracker struct {
	signs  signs
	stores transcript.Stores

	mu           sync.Mutex
	follow       follower
	last         State
	hook         Status
	hookTime     time.Time
	conversation string
}

// NewTracker starts from the conversation's id, which may be empty. env is the agent's environment.
func NewTracker(agent Description, conversation string, env shell.Env) *Tracker {
	t := &Tracker{signs: agent.signs, stores: transcript.Locate(env), conversation: conversation}
	if agent.follow != nil {
		t.follow = agent.follow(env)
	}
	return t
}

// Follow brings Conversation up to date for a CLI that has no hooks. It may read the disk.
func (t *Tracker) Follow(pid int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.follow != nil {
		t.conversation = cmp.Or(t.follow(pid), t.conversation)
	}
}

// Conversation returns the id of the current conversation, as far as hooks and Follow have told it.
// Codex tells it only when a turn ends; FindConversation knows sooner.
func (t *Tracker) Conversation() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.conversation
}

// Observe returns the status now. It calls screen, for the rows' text, only if it has to.
func (t *Tracker) Observe(info term.Info, screen func() []string) Status {
	// The screen is read outside the lock, as it takes the caller's own.
	var rows []string
	report := info.Status
	if t.signs.isAnothers(report.App) {
		report = term.Status{}
	}
	status := Status{State: State(report.State)}
	if status.State == Blocked && report.Kind != "" {
		status.Question = cmp.Or(report.Message, report.Title)
	}
	title := t.signs.titleState(info.Title)
	if status.State == Unknown && title != Working || status.State == Blocked && status.Question == "" {
		rows = screen()
	}

	t.mu.Lock()
	defer t.mu.Unlock()
	if status.State == Unknown {
		status.State = t.inferLocked(title, t.signs.screenState(rows))
	}
	if status.State == Blocked && status.Question == "" {
		if t.signs.screenState(rows) == Working {
			rows = nil // Codex draws its question only once the person has stopped typing.
		}
		status.Question = cmp.Or(questionOn(rows), report.Message, report.Title, t.hook.Question)
	}
	t.last = status.State
	return status
}

func (t *Tracker) inferLocked(title, screen State) State {
	hook, wasBusy := t.hook.State, t.last == Working || t.last == Done
	switch {
	case title == Working || title == Blocked:
		return title
	case screen == Blocked:
		return Blocked
	case hook != Unknown && time.Since(t.hookTime) < hookLead:
		return hook
	case screen == Working && title != Idle:
		return Working
	case hook == Done || hook == Failed:
		return hook
	case hook == Unknown && wasBusy:
		return Done
	case hook == Unknown && t.last == Unknown && title == Unknown && screen == Unknown:
		return Unknown
	}
	return Idle
}

// hookEvent is an event of Claude Code, of our script in Pi, Gemini or OpenCode, or of Codex's notify.
type hookEvent struct {
	Name      string `json:"hook_event_name"`
	SessionID string `json:"session_id"`
	Source    string `json:"source"`
	// AgentID is set in a subagent of Claude Code.
	AgentID string `json:"agent_id"`
	Tool    string `json:"tool_name"`

	Type     string `json:"type"`
	ThreadID string `json:"thread-id"`
}

// conversationEvent says only which conversation is open. Without an id it is one that cannot be resumed yet.
const conversationEvent = "Conversation"

var hookStates = map[string]State{
	"SessionStart": Idle, "UserPromptSubmit": Working, "PostToolUse": Working,
	"PermissionRequest": Blocked, "Stop": Done, "StopFailure": Failed,
}

// Hook takes an event that Launch.Hook was given, and ignores anything else. It may read
// the disk. Call Observe after it.
func (t *Tracker) Hook(data []byte) {
	var event hookEvent
	if json.Unmarshal(data, &event) != nil {
		return
	}
	if event.Type == "agent-turn-complete" && t.isMainThread(event.ThreadID) {
		event.Name, event.SessionID = "Stop", event.ThreadID
	}
	if event.Name == conversationEvent && (event.SessionID == "" || transcript.ValidID(event.SessionID)) {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.conversation = event.SessionID
		return
	}
	state, known := hookStates[event.Name]
	if !known || event.AgentID != "" && state != Blocked {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if transcript.ValidID(event.SessionID) {
		t.conversation = event.SessionID
	}
	if event.Source == "compact" {
		return // The turn goes on.
	}
	t.hook, t.hookTime = Status{State: state}, time.Now()
	if state == Blocked {
		t.hook.Question = oneLine("Allow " + event.Tool + "?")
	}
}

// isMainThread rules out Codex's subagents, and the unsaved thread in which it makes up a title.
func (t *Tracker) isMainThread(id string) bool {
	if id == t.Conversation() {
		return true
	}
	file, saved := t.stores.Find(Codex, id)
	return saved && !file.IsSubagent()
}
