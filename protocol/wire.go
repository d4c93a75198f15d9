// Package protocol is how the window and the command line talk to the host: the commands
// and their types, the socket, and its client. Messages are lines of JSON on any byte stream.
package protocol

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"strconv"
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

// A reply that holds only a result is written and read by its ends. Package json would scan the
// result, which is JSON already and may be a whole history, once more to write and twice to read.
const beforeID, beforeResult, afterResult = `{"id":`, `,"result":`, "}\n"

// Write sends r as one line.
func (r Response) Write(to io.Writer) error {
	if r.ID != 0 && len(r.Result) > 0 && r.Error == "" && len(r.Notices) == 0 && r.Update == nil {
		_, err := to.Write(slices.Concat(fmt.Append(nil, beforeID, r.ID, beforeResult), r.Result, []byte(afterResult)))
		return err
	}
	encoder := json.NewEncoder(to)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(r)
}

// cutResult returns the id of a line that starts with a result, or zero. What follows is that
// result only if it is valid JSON.
func cutResult(line []byte) (id uint64, rest []byte) {
	line, isReply := bytes.CutPrefix(line, []byte(beforeID))
	if !isReply {
		return 0, nil
	}
	digits, rest, _ := bytes.Cut(line, []byte(beforeResult))
	id, _ = strconv.ParseUint(string(digits), 10, 64)
	return id, bytes.TrimSuffix(rest, []byte(afterResult))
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
