package agentkit

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// content is a string, or a list of blocks.
type content []block

type block struct {
	Type    string
	Text    string
	Content content
	CallID  string `json:"tool_use_id"`
}

const searchCallPrefix = "toolu_search_"

func (c *content) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*c = content{{Text: text}}
		return nil
	}
	return json.Unmarshal(data, (*[]block)(c))
}

func (c content) String() string {
	var texts []string
	for _, block := range c {
		texts = append(texts, block.Text)
	}
	return strings.Join(texts, "\n")
}

type message struct {
	Role, Type      string
	Content, Output content
	// Tools is how Codex offers them to its newer models.
	Tools []codexTool
}

type codexTool struct {
	Name, Type string
	Tools      []struct{ Name string }
}

func (r *Request) note(messages []message) {
	for _, m := range messages {
		switch {
		case m.Role == "tool":
			r.Results = append(r.Results, m.Content.String())
		case m.Type == "function_call_output":
			r.Results = append(r.Results, m.Output.String())
		case m.Role == "user":
			for _, block := range m.Content {
				if strings.HasPrefix(block.CallID, searchCallPrefix) {
					r.searched = true
				} else if block.Type == "tool_result" {
					r.Results = append(r.Results, block.Content.String())
				}
				r.noteUserText(block.Text)
			}
		}
	}
}

func quote(text string) []byte {
	quoted, _ := json.Marshal(text)
	return quoted
}

// event writes a named server-sent event. fields are the members that follow its type.
func event(w io.Writer, name, fields string) {
	fmt.Fprintf(w, "event: %s\ndata: {\"type\":%[1]q%s}\n\n", name, fields)
}

func readMessages(body []byte, request *Request) error {
	var sent struct {
		Model    string
		Messages []message
		Tools    []struct{ Name string }
	}
	err := json.Unmarshal(body, &sent)
	request.Model = sent.Model
	request.note(sent.Messages)
	for _, offered := range sent.Tools {
		request.tools = append(request.tools, tool{name: offered.Name})
	}
	return err
}

// stream sends an answer's text word by word.
func (a answer) stream(w io.Writer, send func(quoted []byte)) {
	for i, word := range strings.SplitAfter(a.text, " ") {
		if send(quote(word)); i == 0 && a.midway != nil {
			w.(http.Flusher).Flush()
			a.midway()
		}
	}
}

func writeMessage(w io.Writer, a answer) {
	event(w, "message_start", fmt.Sprintf(
		`,"message":{"id":"msg_%s","type":"message","role":"assistant","model":"fake","content":[],"usage":{"input_tokens":1,"output_tokens":1}}`, rand.Text()))
	index, stop := 0, "end_turn"
	block := func(stage, format string, values ...any) {
		event(w, "content_block_"+stage, fmt.Sprintf(`,"index":%d`, index)+fmt.Sprintf(format, values...))
	}
	if a.thought != "" {
		block("start", `,"content_block":{"type":"thinking","thinking":"","signature":""}`)
		block("delta", `,"delta":{"type":"thinking_delta","thinking":%s}`, quote(a.thought))
		block("delta", `,"delta":{"type":"signature_delta","signature":"c2lnbmVk"}`)
		block("stop", "")
		index++
	}
	if a.tool.name == "" {
		block("start", `,"content_block":{"type":"text","text":""}`)
		a.stream(w, func(word []byte) { block("delta", `,"delta":{"type":"text_delta","text":%s}`, word) })
	} else {
		prefix := "toolu_"
		if stop = "tool_use"; a.isSearch {
			prefix = searchCallPrefix
		}
		block("start", `,"content_block":{"type":"tool_use","id":%q,"name":%q,"input":{}}`, prefix+rand.Text(), a.tool.name)
		block("delta", `,"delta":{"type":"input_json_delta","partial_json":%s}`, quote(string(a.arguments)))
	}
	block("stop", "")
	event(w, "message_delta", fmt.Sprintf(`,"delta":{"stop_reason":%q},"usage":{"output_tokens":1}`, stop))
	event(w, "message_stop", "")
}

func readResponses(body []byte, request *Request) error {
	var sent struct {
		Model string
		Input []message
		Tools []codexTool
	}
	err := json.Unmarshal(body, &sent)
	request.Model = sent.Model
	request.note(sent.Input)
	for _, item := range sent.Input {
		sent.Tools = append(sent.Tools, item.Tools...)
	}
	for _, offered := range sent.Tools {
		if offered.Tools == nil {
			request.tools = append(request.tools, tool{name: cmp.Or(offered.Name, offered.Type)})
		}
		for _, inner := range offered.Tools {
			request.tools = append(request.tools, tool{offered.Name, inner.Name})
		}
	}
	return err
}

func writeResponse(w io.Writer, a answer) {
	id := rand.Text()
	response := fmt.Sprintf(`,"response":{"id":"resp_%s"}`, id)
	event(w, "response.created", response)
	item := func(stage, format string, values ...any) {
		event(w, "response.output_item."+stage, `,"item":{`+fmt.Sprintf(format, values...)+`}`)
	}
	if a.thought != "" {
		item("added", `"type":"reasoning","id":"rs_%s","summary":[]`, id)
		event(w, "response.reasoning_summary_text.delta", fmt.Sprintf(`,"summary_index":0,"delta":%s`, quote(a.thought)))
		item("done", `"type":"reasoning","id":"rs_%s","summary":[{"type":"summary_text","text":%s}]`, id, quote(a.thought))
	}
	const message, call = `"type":"message","role":"assistant","id":"msg_%s","content":[%s]`, `"type":"function_call","call_id":"call_%s","name":%q,"arguments":%s`
	switch {
	case a.tool.name == "":
		item("added", message, id, "")
		a.stream(w, func(word []byte) { event(w, "response.output_text.delta", `,"delta":`+string(word)) })
		item("done", message, id, fmt.Sprintf(`{"type":"output_text","text":%s}`, quote(a.text)))
	case a.tool.namespace == "":
		item("done", call, id, a.tool.name, quote(string(a.arguments)))
	default:
		item("done", call+`,"namespace":%q`, id, a.tool.name, quote(string(a.arguments)), a.tool.namespace)
	}
	event(w, "response.completed", response)
}

func readChat(body []byte, request *Request) error {
	var sent struct {
		Model    string
		Messages []message
		Tools    []struct{ Function struct{ Name string } }
	}
	err := json.Unmarshal(body, &sent)
	request.Model = sent.Model
	request.note(sent.Messages)
	for _, offered := range sent.Tools {
		request.tools = append(request.tools, tool{name: offered.Function.Name})
	}
	return err
}

func writeChat(w io.Writer, a answer) {
	delta, finish := fmt.Sprintf(`"content":%s`, quote(a.text)), "stop"
	if a.tool.name != "" {
		finish = "tool_calls"
		delta = fmt.Sprintf(`"tool_calls":[{"index":0,"id":"call_%s","type":"function","function":{"name":%q,"arguments":%s}}]`,
			rand.Text(), a.tool.name, quote(string(a.arguments)))
	}
	fmt.Fprintf(w, "data: {\"choices\":[{\"index\":0,\"delta\":{\"role\":\"assistant\",%s},\"finish_reason\":%q}]}\n\ndata: [DONE]\n\n", delta, finish)
}
