package protocol

import (
	"time"

	"berth/agents"
	"berth/agents/transcript"
	"berth/term"
	"berth/workspace"
)

// The commands on agents, and those by which agents reach the person.
var (
	AgentChoices = Command[None, []AgentChoice]{"agent.choices"}
	// ResumeAgent starts an agent that has ended on its conversation, or restarts one that was
	// started by hand with Berth's tools connected.
	ResumeAgent   = Command[Target, None]{"agent.resume"}
	ResumeAll     = Command[None, None]{"agent.resume_all"}
	SwitchAccount = Command[SwitchAccountArgs, SwitchedAccount]{"agent.switch_account"}
	Message       = Command[MessageArgs, Messaged]{"agent.message"}
	Interrupt     = Command[Target, Interrupted]{"agent.interrupt"}
	ReadSession   = Command[ReadArgs, SessionText]{"agent.read"}
	WaitAny       = Command[WaitAnyArgs, Waited]{"agent.wait"}
	// Hook passes on what the calling agent's CLI reported through a hook.
	Hook             = Command[[]byte, None]{"agent.hook"}
	SearchTranscript = Command[SearchTranscriptArgs, []transcript.Match]{"agent.search_transcript"}
	History          = Command[transcript.Filter, []transcript.Conversation]{"agent.history"}
	Recover          = Command[RecoverArgs, transcript.Plan]{"agent.recover"}

	Accounts      = Command[None, []agents.Account]{"account.list"}
	AddAccount    = Command[AddAccountArgs, None]{"account.add"}
	RemoveAccount = Command[agents.Account, None]{"account.remove"}

	Notify    = Command[NotifyArgs, Notified]{"person.notify"}
	OfferCopy = Command[OfferArgs, RequestID]{"person.offer_copy"}
	// Answer settles a card or an offer. Only a window can run it.
	Answer   = Command[AnswerArgs, None]{"person.answer"}
	AgentLog = Command[None, []LogEntry]{"person.agent_log"}
)

// The targets that stand for the calling agent's own tab or group, and the tab that opened it.
const (
	Mine   = "mine"
	Parent = "parent"
)

// AgentSpec starts an agent. With Resume it continues Session.Conversation.
type AgentSpec struct {
	Session agents.Session `json:"session"`
	Prompt  string         `json:"prompt,omitempty"`
	Resume  bool           `json:"resume,omitzero"`
}

// AgentChoice is an agent or a launch profile that a tab can be opened with.
type AgentChoice struct {
	agents.Description
	Profile   string `json:"profile,omitempty"`
	Installed bool   `json:"installed"`
}

// AgentInfo is the agent in a pane.
type AgentInfo struct {
	agents.Session
	Title        string `json:"title"`
	AccountLabel string `json:"account_label,omitempty"`
	// ByHand is set for an agent started in a shell, which has none of Berth's tools.
	ByHand bool `json:"by_hand,omitzero"`
	// Question is what a blocked agent asks.
	Question string `json:"question,omitempty"`
	// Waiting is set, since Since, while the agent is blocked or has a result not yet seen.
	Waiting bool      `json:"waiting,omitzero"`
	Since   time.Time `json:"since,omitzero"`
	// Dormant is set for a restored agent that has not been resumed yet.
	Dormant bool `json:"dormant,omitzero"`
}

// SwitchAccountArgs restarts an agent with an account, by id or label, or "any" for the next one.
type SwitchAccountArgs struct {
	Target  Target `json:"target"`
	Account string `json:"account"`
}

// SwitchedAccount answers SwitchAccount.
type SwitchedAccount struct {
	Session SessionInfo `json:"session"`
	Resumed bool        `json:"resumed"`
}

// SessionInfo is a pane as agents address it: by its tab's id, unless it is a further pane.
type SessionInfo struct {
	ID   Target   `json:"id"`
	Name string   `json:"name"`
	Pane PaneInfo `json:"pane"`
}

// MessageArgs hands text to an agent as its next prompt.
type MessageArgs struct {
	Target Target `json:"target"`
	Text   string `json:"text"`
}

// Messaged says what became of a message.
type Messaged struct {
	SessionInfo
	// Held says why the message waits; it is delivered as soon as it can be.
	Held string `json:"held,omitempty"`
	// Checkpoint is set for a message to oneself, which is only logged.
	Checkpoint bool `json:"checkpoint,omitzero"`
}

// Interrupted says whether the agent was working, and so got its interrupt key.
type Interrupted struct {
	SessionInfo
	Pressed bool `json:"pressed"`
}

// SessionText is a pane's last lines; an agent's earlier ones come from its transcript.
type SessionText struct {
	SessionInfo
	Lines []string `json:"lines"`
}

// WaitAnyArgs waits until one or All of Targets holds Text or is in one of States.
type WaitAnyArgs struct {
	Targets []Target      `json:"targets"`
	All     bool          `json:"all,omitzero"`
	States  []PaneState   `json:"states,omitempty"`
	Text    string        `json:"text,omitempty"`
	Timeout time.Duration `json:"timeout"`
}

// Waited is every target as it is when the wait ends.
type Waited struct {
	TimedOut bool            `json:"timed_out,omitzero"`
	Sessions []WaitedSession `json:"sessions"`
}

// WaitedSession is one target of a wait.
type WaitedSession struct {
	SessionInfo
	Met bool `json:"met"`
}

// SearchTranscriptArgs finds lines in the transcript of the agent in a pane.
type SearchTranscriptArgs struct {
	Target Target      `json:"target"`
	Search term.Search `json:"search"`
}

// RecoverArgs rebuilds tabs for the conversations of the last Days that have none.
type RecoverArgs struct {
	Days   int  `json:"days"`
	DryRun bool `json:"dry_run,omitzero"`
}

// AddAccountArgs stores an account, with its token in the keyring.
type AddAccountArgs struct {
	Agent string `json:"agent"`
	Label string `json:"label"`
	Token string `json:"token"`
}

// NotifyArgs tells the person something about a tab.
type NotifyArgs struct {
	Target Target `json:"target"`
	Title  string `json:"title"`
	Body   string `json:"body"`
}

// Notified says how a notification went: "shown", "skipped-focused" or "unsupported".
type Notified struct {
	Session Target `json:"session"`
	Status  string `json:"status"`
}

// OfferArgs puts a copy button in front of the person.
type OfferArgs struct {
	Label     string `json:"label"`
	Value     string `json:"value"`
	Sensitive bool   `json:"sensitive,omitzero"`
}

// RequestID identifies a card or an offer.
type RequestID string

// Prompt is a card or an offer that waits for the person.
type Prompt struct {
	ID    RequestID        `json:"id"`
	Pane  workspace.PaneID `json:"pane,omitempty"`
	Asker string           `json:"asker"`
	// Action is the exact action, or an offer's label.
	Action string    `json:"action"`
	Since  time.Time `json:"since"`
	// Grantable is set when a card can also be answered for the asking tab.
	Grantable bool `json:"grantable,omitzero"`
	// Verb, if set, names the button of a weighty card, which is answered only after being opened.
	Verb string `json:"verb,omitempty"`
	// Email marks a card whose Action is an email under review.
	Email bool `json:"email,omitzero"`
	// Offer marks an offer, of which Preview is the start unless it is sensitive.
	Offer   bool   `json:"offer,omitzero"`
	Preview string `json:"preview,omitempty"`
	// Secret marks a request for a secret, which GiveSecret answers.
	Secret *SecretPrompt `json:"secret,omitempty"`
}

// Reply is the person's answer to a Prompt.
type Reply string

// The replies. Allowing an offer copies it.
const (
	Deny        Reply = "deny"
	AllowOnce   Reply = "once"
	AllowForTab Reply = "tab"
)

// AnswerArgs answers a Prompt.
type AnswerArgs struct {
	Prompt RequestID `json:"prompt"`
	Reply  Reply     `json:"reply"`
}

// LogEntry is one thing that an agent did.
type LogEntry struct {
	Time    time.Time `json:"time"`
	Agent   string    `json:"agent"`
	Action  string    `json:"action"`
	Outcome string    `json:"outcome"`
}
