package transcript

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

type kind int

const (
	request kind = iota
	reply
	toolCall
	toolResult
)

// entry is one thing said or done. A tool call's text is its arguments.
type entry struct {
	kind       kind
	tool, text string
}

// record is what one line of a transcript says. The formats are the CLIs' own
// business, so a line that is not understood says nothing.
type record struct {
	entries []entry
	dir     string
	// name is given by the person, and title by the CLI.
	name, title string
	isSubagent  bool
}

func (f File) parse(line []byte) record {
	switch f.Agent {
	case claude:
		return parseClaude(line)
	case codex:
		return parseCodex(line)
	case pi:
		return parsePi(line)
	}
	return record{}
}

// content is a string, or a list of blocks.
type content []block

type block struct {
	Type, Text, Name string
	Input, Arguments json.RawMessage
	Content          content
}

func (c *content) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"':
		*c = content{{}}
		return json.Unmarshal(data, &(*c)[0].Text)
	case '[':
		return json.Unmarshal(data, (*[]block)(c))
	}
	return nil
}

func (c content) text() string {
	var texts []string
	for _, block := range c {
		if block.Text != "" {
			texts = append(texts, block.Text)
		}
	}
	return strings.Join(texts, "\n")
}

type message struct {
	Role    string
	Content content
}

var (
	// injected starts what a CLI says in the person's name. Its tags all hold a hyphen or an underscore, and are closed.
	injected = regexp.MustCompile(`^(<[a-z]+[_-][\w -]+>(?s:.*?)</|<skill>|Caveat: |# AGENTS\.md instructions)`)
	pasteTag = regexp.MustCompile(`</?pasted_content[^>]*>`)
)

func (m message) entries() (entries []entry) {
	if m.Role == "toolResult" {
		return []entry{{kind: toolResult, text: m.Content.text()}}
	}
	for _, block := range m.Content {
		switch text := strings.TrimSpace(block.Text); {
		case block.Type == "tool_use" || block.Type == "toolCall":
			entries = append(entries, entry{toolCall, block.Name, cmp.Or(string(block.Input), string(block.Arguments))})
		case block.Type == "tool_result":
			entries = append(entries, entry{kind: toolResult, text: block.Content.text()})
		case text == "":
		case m.Role == "assistant":
			entries = append(entries, entry{kind: reply, text: text})
		case m.Role == "user":
			if text = strings.TrimSpace(pasteTag.ReplaceAllString(text, "")); !injected.MatchString(text) {
				entries = append(entries, entry{kind: request, text: text})
			}
		}
	}
	return entries
}

func holdsAny(line []byte, marks ...string) bool {
	return slices.ContainsFunc(marks, func(mark string) bool { return bytes.Contains(line, []byte(mark)) })
}

// callOrTitleMarks holds something from every line with a tool call or a title.
var callOrTitleMarks = []string{`tool_use"`, `_call"`, `Call"`, `-title"`, `summary"`, `session_info"`}

// decodeIf spares decoding the many lines that hold none of the marks.
func decodeIf[T any](line []byte, marks ...string) (decoded T) {
	if holdsAny(line, marks...) {
		_ = json.Unmarshal(line, &decoded) // What does fit the type is still filled in.
	}
	return decoded
}

func parseClaude(line []byte) record {
	if bytes.HasPrefix(line, []byte(`{"type":"api-request`)) {
		return record{} // These repeat whole requests, and are most of a file.
	}
	r := decodeIf[struct {
		Type, Cwd, CustomTitle, AITitle, Summary string
		IsSidechain, IsMeta, IsCompactSummary    bool
		Message                                  message
		Attachment                               struct {
			Type   string
			Prompt content
		}
	}](line, `"user"`, `"assistant"`, `-title"`, `"summary"`, `"queued_command"`)
	found := record{dir: r.Cwd, name: r.CustomTitle, title: cmp.Or(r.AITitle, r.Summary)}
	switch {
	case r.IsSidechain || r.IsMeta || r.IsCompactSummary:
	case r.Attachment.Type == "queued_command":
		found.entries = message{"user", r.Attachment.Prompt}.entries()
	case r.Type == "user" || r.Type == "assistant":
		found.entries = r.Message.entries()
	}
	return found
}

func parseCodex(line []byte) record {
	r := decodeIf[struct {
		Type    string
		Payload struct {
			message
			Type, Cwd, Name, Arguments, Input string
			Output                            content
			Source                            json.RawMessage
		}
	}](line, `"response_item"`, `"session_meta"`)
	switch item := r.Payload; {
	case r.Type == "session_meta":
		return record{dir: item.Cwd, isSubagent: bytes.Contains(item.Source, []byte(`"subagent"`))}
	case r.Type != "response_item":
		return record{}
	case item.Type == "function_call" || item.Type == "custom_tool_call":
		return record{entries: []entry{{toolCall, item.Name, cmp.Or(item.Arguments, item.Input)}}}
	case strings.HasSuffix(item.Type, "_call_output"):
		return record{entries: []entry{{kind: toolResult, text: item.Output.text()}}}
	default:
		return record{entries: item.entries()}
	}
}

func parsePi(line []byte) record {
	r := decodeIf[struct {
		Cwd, Name string
		Message   message
	}](line, `"message"`, `"session`)
	return record{dir: r.Cwd, name: r.Name, entries: r.Message.entries()}
}
