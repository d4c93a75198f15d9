package agentkit

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// Step is one answer of the model.
type Step func(context.Context, Request) answer

// answer is text, or else a call of a tool.
type answer struct {
	// thought comes before either.
	thought   string
	text      string
	tool      tool
	arguments json.RawMessage
	// isSearch keeps the call's result out of Request.Results.
	isSearch bool
	// midway, if set, is called after the text's first word has been sent.
	midway func()
	// status, if set, is that of an HTTP error, which text explains.
	status int
}

// Say ends the turn with text.
func Say(text string) Step {
	return func(context.Context, Request) answer { return answer{text: text} }
}

// Think has a step begin with reasoning.
func Think(thought string, step Step) Step {
	return func(ctx context.Context, request Request) answer {
		a := step(ctx, request)
		a.thought = thought
		return a
	}
}

// Drawl is Say that holds all but the first word back, as Stall does a whole step.
func Drawl(text string) (_ Step, release func()) {
	held, release := Stall(Say(""))
	return func(ctx context.Context, request Request) answer {
		return answer{text: text, midway: func() { held(ctx, request) }}
	}, release
}

// Refuse answers with an HTTP error.
func Refuse(status int, reason string) Step {
	return func(context.Context, Request) answer { return answer{status: status, text: reason} }
}

// Call calls the offered tool of that name, whatever prefix the CLI gave it. The arguments
// are a JSON object. If there is no such tool, the model says so instead.
func Call(name, arguments string) Step {
	return func(_ context.Context, request Request) answer {
		offered, ok := request.find(name)
		if search, offers := request.find("ToolSearch"); !ok && offers && !request.searched {
			// Claude Code may send a first prompt before its servers connect, and tells the model to wait this way.
			return answer{tool: search, arguments: fmt.Appendf(nil, `{"query":%q}`, name), isSearch: true}
		}
		if !ok {
			return answer{text: "I was offered no tool " + name}
		}
		return answer{tool: offered, arguments: json.RawMessage(arguments)}
	}
}

// Run calls the CLI's shell tool. Claude Code asks permission for a command that
// writes, such as touch; Codex asks for any.
func Run(command string) Step {
	quoted := string(quote(command))
	return Then(func(request Request) Step {
		switch request.Agent {
		case "claude":
			return Call("Bash", `{"command":`+quoted+`}`)
		case "codex":
			return Call("exec_command", `{"cmd":`+quoted+`,"sandbox_permissions":"require_escalated","justification":"May I run this?"}`)
		}
		return Call("bash", `{"command":`+quoted+`}`)
	})
}

// Background has Claude Code or Codex leave a command running. Both ask permission as for Run.
func Background(command string) Step {
	quoted := string(quote(command))
	return Then(func(request Request) Step {
		if request.Agent == "claude" {
			return Call("Bash", `{"command":`+quoted+`,"run_in_background":true}`)
		}
		return Call("exec_command", `{"cmd":`+quoted+`,"yield_time_ms":250,"sandbox_permissions":"require_escalated","justification":"May I run this?"}`)
	})
}

// Write has Claude Code or Codex make a file, by its absolute path, of one line.
func Write(path, line string) Step {
	return Then(func(request Request) Step {
		if request.Agent == "claude" {
			return Call("Write", fmt.Sprintf(`{"file_path":%s,"content":%s}`, quote(path), quote(line+"\n")))
		}
		return patch("*** Add File: " + path + "\n+" + line)
	})
}

// Edit has Claude Code or Codex replace a line. Claude Code must have read or written the file.
func Edit(path, before, after string) Step {
	return Then(func(request Request) Step {
		if request.Agent == "claude" {
			return Call("Edit", fmt.Sprintf(`{"file_path":%s,"old_string":%s,"new_string":%s}`, quote(path), quote(before), quote(after)))
		}
		return patch("*** Update File: " + path + "\n@@\n-" + before + "\n+" + after)
	})
}

// patch goes through the shell tool, as Codex offers no other way to a model that it does not know.
func patch(body string) Step {
	return Call("exec_command", `{"cmd":`+string(quote("apply_patch <<'END'\n*** Begin Patch\n"+body+"\n*** End Patch\nEND"))+`}`)
}

// Then chooses a step from the request, as when a call needs an earlier call's result.
func Then(choose func(Request) Step) Step {
	return func(ctx context.Context, request Request) answer { return choose(request)(ctx, request) }
}

// Stall holds a step back until release is called or the CLI gives up on the request.
func Stall(step Step) (_ Step, release func()) {
	released := make(chan struct{})
	return func(ctx context.Context, request Request) answer {
		select {
		case <-released:
		case <-ctx.Done():
		}
		return step(ctx, request)
	}, sync.OnceFunc(func() { close(released) })
}

// Request is what a CLI sent to the model.
type Request struct {
	// Agent is "claude", "codex" or "pi", going by the wire format.
	Agent string
	Model string
	// Token is the bearer token.
	Token string
	// Prompt is the latest user text, apart from context that the CLI adds.
	Prompt string
	// Results are those of the tools called since Prompt.
	Results []string
	// Body is the whole request.
	Body string

	tools    []tool
	searched bool
}

type tool struct {
	namespace, name string
}

func (r Request) find(name string) (tool, bool) {
	i := slices.IndexFunc(r.tools, func(t tool) bool {
		return strings.HasSuffix(t.namespace+"__"+t.name, "__"+name) || t.namespace+"__"+t.name == name
	})
	if i < 0 {
		return tool{}, false
	}
	return r.tools[i], true
}

// Offers reports whether Call would find a tool.
func (r Request) Offers(name string) bool {
	_, ok := r.find(name)
	return ok
}

// Tools names all that the CLI offered, with any namespace and two underscores in front.
func (r Request) Tools() (names []string) {
	for _, t := range r.tools {
		names = append(names, strings.TrimPrefix(t.namespace+"__"+t.name, "__"))
	}
	return names
}

// addedContext starts the user texts that no user wrote.
var addedContext = []string{"<system-reminder>", "<environment_context>", "<turn_aborted>", "[Request interrupted", "[Image", "Tool loaded", "Base directory for this skill"}

func (r *Request) noteUserText(text string) {
	if text != "" && !slices.ContainsFunc(addedContext, func(start string) bool { return strings.HasPrefix(text, start) }) {
		r.Prompt, r.Results, r.searched = text, nil, false
	}
}
