// Package chat holds a conversation with Claude Code or Codex, run without a terminal, in a form
// that is the same for both.
package chat

import (
	"berth/workspace/git"
)

// Kind is what an Item is.
type Kind string

// The kinds of item.
const (
	// Prompt is what the person sent, and Relayed a message from the agent or part of Berth named in Title.
	Prompt  Kind = "prompt"
	Relayed Kind = "relayed"
	// Answer and Thinking are the agent's, in Markdown.
	Answer   Kind = "answer"
	Thinking Kind = "thinking"
	// Tool is a call of the tool named in Title, with its result in Text.
	Tool Kind = "tool"
	// Shell is the person's own command, in Subject, with its output in Text.
	Shell Kind = "shell"
	// Event is something that happened, such as an interrupt, and Problem something that went wrong.
	Event   Kind = "event"
	Problem Kind = "problem"
)

// Progress is how far an item has got. It is empty once the item has ended well.
type Progress string

// The steps before and besides success.
const (
	Running Progress = "running"
	Failed  Progress = "failed"
	Denied  Progress = "denied"
	Stopped Progress = "stopped"
)

// Item is one thing said or done. Its texts are valid UTF-8, with no control character but newline and tab.
type Item struct {
	Kind     Kind     `json:"kind"`
	Progress Progress `json:"progress,omitempty"`
	Title    string   `json:"title,omitempty"`
	// Subject is what a tool works on: a command, a file, a pattern. It may have several lines.
	Subject string `json:"subject,omitempty"`
	// Input is a tool's arguments as indented JSON, where Subject and Diffs do not say it all.
	Input string `json:"input,omitempty"`
	Text  string `json:"text,omitempty"`
	// Diffs are a tool's edits. Their paths are from the agent's folder, or absolute outside it.
	Diffs       []git.File   `json:"diffs,omitempty"`
	Attachments []Attachment `json:"attachments,omitempty"`
	ExitCode    *int         `json:"exit_code,omitempty"`
	// Nested marks a tool that a sub-agent called.
	Nested bool `json:"nested,omitzero"`
}

// Change is news of the item at Index: all of it, or else text to add to its Text.
type Change struct {
	Index  int    `json:"index"`
	Item   *Item  `json:"item,omitempty"`
	Append string `json:"append,omitempty"`
}

// Attachment is a file that goes with a message. An image is shown to the model; of any other
// file the agent is given the path.
type Attachment struct {
	Name  string `json:"name"`
	Path  string `json:"path,omitempty"`
	Size  int64  `json:"size,omitzero"`
	Image bool   `json:"image,omitzero"`
}

// Message is what the person writes: a draft, or something to send.
type Message struct {
	Text        string       `json:"text,omitempty"`
	Attachments []Attachment `json:"attachments,omitempty"`
}

// Queued is a message that waits for the agent's turn to end.
type Queued struct {
	ID int `json:"id"`
	// From is empty for the person's own.
	From string `json:"from,omitempty"`
	Message
}

// RequestKind is what the agent waits for.
type RequestKind string

// The kinds of request.
const (
	// Permission is for the action in Subject, Input and Diffs.
	Permission RequestKind = "permission"
	// Plan asks for approval of the Markdown in Subject.
	Plan RequestKind = "plan"
	// Questions are answered with Allow and Reply.Answers, or dismissed with Deny.
	Questions RequestKind = "questions"
)

// Request is something that the agent cannot go on without. Its texts are whole and exact, so
// show them with control and direction characters made visible.
type Request struct {
	ID   int         `json:"id"`
	Kind RequestKind `json:"kind"`
	// Title asks it in one line, and Reason is the agent's or the CLI's explanation.
	Title   string     `json:"title"`
	Reason  string     `json:"reason,omitempty"`
	Subject string     `json:"subject,omitempty"`
	Input   string     `json:"input,omitempty"`
	Diffs   []git.File `json:"diffs,omitempty"`
	// Always says what AllowAlways would allow from now on. It is empty where the CLI offers no rule.
	Always    string     `json:"always,omitempty"`
	Questions []Question `json:"questions,omitempty"`
}

// Question takes one of its options, several if Multiple is set, or the person's own words.
type Question struct {
	Header   string   `json:"header,omitempty"`
	Text     string   `json:"text"`
	Options  []Option `json:"options,omitempty"`
	Multiple bool     `json:"multiple,omitzero"`
}

// Option is an answer that the agent proposes.
type Option struct {
	Label       string `json:"label"`
	Description string `json:"description,omitempty"`
}

// Choice is the person's decision on a Request.
type Choice string

// The choices.
const (
	Allow       Choice = "allow"
	AllowAlways Choice = "always"
	Deny        Choice = "deny"
)

// Reply settles a Request.
type Reply struct {
	Request int    `json:"request"`
	Choice  Choice `json:"choice"`
	// Text, with Deny, tells the agent what to do instead.
	Text string `json:"text,omitempty"`
	// Answers has, for each question in order, the chosen labels or the person's own words.
	Answers [][]string `json:"answers,omitempty"`
}

// Status is a conversation apart from its items.
type Status struct {
	// Working is set during a turn, also while it waits on a request.
	Working bool `json:"working,omitzero"`
	// Ended is set once the CLI has exited. The last Problem says why.
	Ended    bool      `json:"ended,omitzero"`
	Model    string    `json:"model,omitempty"`
	Requests []Request `json:"requests,omitempty"`
	Queue    []Queued  `json:"queue,omitempty"`
	// Commands are the CLI's own slash commands, without the slash.
	Commands []string `json:"commands,omitempty"`
}
