// Package protocol is how the window and the command line talk to the host: the commands
// and their types, the socket, and its client. Messages are lines of JSON on any byte stream.
package protocol

import (
	"encoding/json"
	"runtime/debug"
)

// Revision rises only when a change cannot be additive. Hello, Status, List and Quit
// work between any two revisions.
const Revision = 1

// MaxRequestBytes is the longest line that the host reads.
const MaxRequestBytes = 64 << 20

// Version is the program's version, set when it is packaged.
var Version = ""

func init() {
	if Version != "" {
		return
	}
	Version = "0.2.0-dev"
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" && build.Main.Version != "(devel)" {
		Version = build.Main.Version
	}
}

// Request runs a command. Without an ID it gets no reply, and a failure becomes a notice.
type Request struct {
	ID      uint64          `json:"id,omitzero"`
	Command string          `json:"command"`
	Args    json.RawMessage `json:"args,omitempty"`
}

// Response is the reply to a request, or an update for a window.
type Response struct {
	ID     uint64          `json:"id,omitzero"`
	Result json.RawMessage `json:"result,omitempty"`
	Error  string          `json:"error,omitempty"`
	// Pending marks the Error as ErrPending.
	Pending bool     `json:"pending,omitzero"`
	Notices []string `json:"notices,omitempty"`
	Update  *Update  `json:"update,omitempty"`
}

// Words are arguments or environment entries, which need not be UTF-8 as JSON strings must.
type Words []string

// MarshalJSON writes each word as base64.
func (w Words) MarshalJSON() ([]byte, error) {
	raw := make([][]byte, len(w))
	for i, word := range w {
		raw[i] = []byte(word)
	}
	return json.Marshal(raw)
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (w *Words) UnmarshalJSON(data []byte) error {
	var raw [][]byte
	err := json.Unmarshal(data, &raw)
	*w = nil
	for _, word := range raw {
		*w = append(*w, string(word))
	}
	return err
}
