// Package agentkit runs the pinned Claude Code, Codex and Pi in a throwaway
// home, against a scripted model on loopback.
//
//	model := agentkit.NewModel(t)
//	model.When("list the tabs", agentkit.Call("clave_list", `{}`), agentkit.Say("Listed."))
//	home := agentkit.NewHome(t, model)
//	// Start "claude" with home.Env in home.Project.
package agentkit

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// DefaultReply is what the model says when no rule has a step for a request.
const DefaultReply = "Nothing is scripted for that."

// Model is a fake model that speaks the wire formats of all three CLIs.
type Model struct {
	URL string

	mu       sync.Mutex
	rules    []rule
	requests []Request
}

type rule struct {
	text  string
	steps []Step
}

// NewModel serves until the test ends.
func NewModel(t testing.TB) *Model {
	m := &Model{}
	routes := http.NewServeMux()
	routes.Handle("POST /v1/messages", m.serve(wire{"claude", readMessages, writeMessage}))
	routes.Handle("POST /v1/responses", m.serve(wire{"codex", readResponses, writeResponse}))
	routes.Handle("POST /v1/chat/completions", m.serve(wire{"pi", readChat, writeChat}))
	server := httptest.NewServer(routes)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	m.URL = server.URL
	return m
}

// When scripts the turns whose Prompt holds text: the first step answers the prompt,
// and each further one answers the result of the step before. The latest rule wins.
func (m *Model) When(text string, steps ...Step) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.rules = append(m.rules, rule{text, steps})
}

// Requests returns those so far, leaving out the CLIs' own errands, such as making up a title.
func (m *Model) Requests() []Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

// Await returns the first request, past or future, whose Prompt holds text and that
// carries that many tool results.
func (m *Model) Await(t testing.TB, text string, results int) (found Request) {
	t.Helper()
	Eventually(t, fmt.Sprintf("a prompt that holds %.80q, with %d results", text, results), func() bool {
		return slices.ContainsFunc(m.Requests(), func(request Request) bool {
			found = request
			return strings.Contains(request.Prompt, text) && len(request.Results) == results
		})
	})
	return found
}

func (m *Model) stepFor(request Request) Step {
	if request.isErrand() {
		return Say(DefaultReply)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests = append(m.requests, request)
	for _, rule := range slices.Backward(m.rules) {
		if strings.Contains(request.Prompt, rule.text) && len(request.Results) < len(rule.steps) {
			return rule.steps[len(request.Results)]
		}
	}
	return Say(DefaultReply)
}

func (r Request) isErrand() bool { return len(r.tools) == 0 }

// wire is one API's format.
type wire struct {
	agent string
	read  func(body []byte, request *Request) error
	write func(io.Writer, answer)
}

func (m *Model) serve(format wire) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		request := Request{Agent: format.agent, Body: string(body), Token: strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")}
		if err == nil {
			err = format.read(body, &request)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		a := m.stepFor(request)(r.Context(), request)
		if a.status != 0 {
			w.WriteHeader(a.status)
			fmt.Fprintf(w, `{"type":"error","error":{"type":"error","message":%s}}`, quote(a.text))
			return
		}
		w.Header().Set("Content-Type", "text/event-stream")
		format.write(w, a)
	}
}
