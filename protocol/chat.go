package protocol

import (
	"berth/agents/chat"
)

// The commands on a chat, all for windows only. Interrupt and ResumeAgent work as for any agent.
var (
	// SendToChat sends the person's message, or queues it during a turn, and clears the draft.
	// Text that starts with ! is run as a shell command.
	SendToChat = Command[For[chat.Message], None]{"chat.send"}
	// WithdrawFromChat takes a chat.Queued back, by its ID.
	WithdrawFromChat = Command[For[int], chat.Message]{"chat.withdraw"}
	ReplyInChat      = Command[For[chat.Reply], None]{"chat.reply"}
	// InterruptChat stops the agent's turn, and puts the person's queued messages back in the draft.
	InterruptChat = Command[For[None], None]{"chat.interrupt"}
	// CancelChatCommand ends the shell command of the item at an index.
	CancelChatCommand = Command[For[int], None]{"chat.cancel_command"}
	SetChatDraft      = Command[For[chat.Message], None]{"chat.draft"}
	// AttachToChat checks a file against the limits, and returns it for the draft.
	AttachToChat = Command[For[ChatUpload], chat.Attachment]{"chat.attach"}
	// FetchChat has the next frame bring those items of a range that the window does not have.
	FetchChat = Command[For[ChatRange], None]{"chat.fetch"}
)

// ChatFrame is what has changed in a chat.
type ChatFrame = chat.Frame

// ChatRange is the items from From up to, but without, To.
type ChatRange struct {
	From int `json:"from"`
	To   int `json:"to"`
}

// ChatUpload is a file on the host's machine, by Path, or else the Data of one called Name.
type ChatUpload struct {
	Path string `json:"path,omitempty"`
	Name string `json:"name,omitempty"`
	Data []byte `json:"data,omitempty"`
	// With are the message's other attachments, which count towards the limits.
	With []chat.Attachment `json:"with,omitempty"`
}
