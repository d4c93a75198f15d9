//go:build unix

// Package herdrtest stands in for Herdr, which no package registry carries. It runs real programs
// on PTYs and answers as Herdr's published socket API and command line do, for the calls that Berth makes.
//
//	stand := herdrtest.New(t)
//	pane := stand.Start(t, dir, "/bin/sh")
//	// Run Berth with stand.Environ(env).
package herdrtest

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/kballard/go-shellquote"

	"berth/shell"
)

// Server is one Herdr session. It ends with the test.
type Server struct {
	// Bin holds the herdr command.
	Bin    string
	Socket string

	mu        sync.Mutex
	listeners []net.Listener
	panes     []*Pane
	made      int
}

// UIText is what the herdr command shows when it is run with no arguments.
const UIText = "Herdr stand-in"

// New starts a session with no panes.
func New(t testing.TB) *Server {
	t.Helper()
	dir, err := os.MkdirTemp("", "herdr") //nolint:usetesting // A socket's path must be short.
	must(t, err)
	s := &Server{Bin: dir, Socket: filepath.Join(dir, "herdr.sock")}
	t.Cleanup(func() {
		s.Stop()
		_ = os.RemoveAll(dir)
	})
	self, err := os.Executable()
	must(t, err)
	script := fmt.Sprintf("#!/bin/sh\n%s=1 exec %s \"$@\"\n", commandVariable, shellquote.Join(self))
	must(t, os.WriteFile(filepath.Join(dir, "herdr"), []byte(script), 0o700))
	s.Restart(t)
	return s
}

// Environ returns env with the command on its PATH, and this session as the one to reach.
func (s *Server) Environ(env shell.Env) shell.Env {
	return env.With("PATH", s.Bin+":"+env.Get("PATH")).With("HERDR_SOCKET_PATH", s.Socket)
}

// Restart begins a new run that keeps the panes, as Herdr's live handoff does.
func (s *Server) Restart(t testing.TB) {
	t.Helper()
	s.stopListening()
	for path, serve := range map[string]func(net.Conn){s.Socket: s.answer, clientSocket(s.Socket): s.serveViewer} {
		listener, err := net.Listen("unix", path)
		must(t, err)
		s.listeners = append(s.listeners, listener)
		go func() {
			for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
				go func() {
					defer conn.Close()
					serve(conn)
				}()
			}
		}()
	}
}

// Stop ends the session and its panes.
func (s *Server) Stop() {
	s.stopListening()
	for _, p := range s.Panes() {
		p.Close()
	}
}

func (s *Server) stopListening() {
	for _, listener := range s.listeners {
		_ = listener.Close()
	}
	s.listeners = nil
}

// Panes lists those whose programs still run.
func (s *Server) Panes() []*Pane {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.panes)
}

func (s *Server) find(wanted func(*Pane) bool) *Pane {
	panes := s.Panes()
	if i := slices.IndexFunc(panes, wanted); i >= 0 {
		return panes[i]
	}
	return nil
}

// Start opens a pane as the person would. Its program has only PATH, TERM and Herdr's own variables.
func (s *Server) Start(t testing.TB, dir string, command ...string) *Pane {
	t.Helper()
	p, err := s.start(node{Dir: dir, Command: command})
	must(t, err)
	return p
}

type node struct {
	Type    string            `json:"type"`
	Label   string            `json:"label"`
	Dir     string            `json:"cwd"`
	Command []string          `json:"command"`
	Env     map[string]string `json:"env"`
}

type params struct {
	Pane   string   `json:"pane_id"`
	Tab    string   `json:"tab_id"`
	Label  string   `json:"label"`
	Dir    string   `json:"cwd"`
	Source string   `json:"source"`
	Lines  int      `json:"lines"`
	Text   string   `json:"text"`
	Keys   []string `json:"keys"`
	Root   node     `json:"root"`
}

// object is a JSON object, spelled as Herdr's schema spells it.
type object map[string]any

type refusal struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

func (s *Server) answer(conn net.Conn) {
	var request struct {
		ID, Method string
		Params     *params
	}
	decoder := json.NewDecoder(conn)
	decoder.DisallowUnknownFields()
	reply := object{"id": "", "error": refusal{"invalid_request", "the request does not follow the schema"}}
	if decoder.Decode(&request) == nil && request.ID != "" && request.Params != nil {
		if result, refused := s.run(request.Method, *request.Params); refused != nil {
			reply = object{"id": request.ID, "error": refused}
		} else {
			reply = object{"id": request.ID, "result": result}
		}
	}
	_ = json.NewEncoder(conn).Encode(reply)
}

func (s *Server) run(method string, args params) (object, *refusal) {
	switch method {
	case "pane.list":
		panes := []object{}
		for _, p := range s.Panes() {
			panes = append(panes, p.record())
		}
		return object{"type": "pane_list", "panes": panes}, nil
	case "workspace.create":
		p, err := s.start(node{Dir: args.Dir, Command: []string{"/bin/sh"}})
		if err != nil {
			return nil, &refusal{"workspace_create_failed", err.Error()}
		}
		return object{"type": "workspace_created", "root_pane": p.record()}, nil
	case "layout.apply":
		old := s.find(func(p *Pane) bool { return p.tab == args.Tab })
		if old == nil || args.Root.Type != "pane" {
			return nil, &refusal{"tab_not_found", "tab " + args.Tab + " not found"}
		}
		p, err := s.start(args.Root)
		if err != nil {
			return nil, &refusal{"layout_apply_failed", err.Error()}
		}
		old.Close()
		return object{"type": "layout_apply", "layout": object{"tab_id": p.tab, "focused_pane_id": p.ID}}, nil
	}
	if p := s.find(func(p *Pane) bool { return p.ID == args.Pane }); p != nil {
		return p.run(method, args)
	} else if strings.HasPrefix(method, "pane.") {
		return nil, &refusal{"pane_not_found", "pane " + args.Pane + " not found"}
	}
	return nil, &refusal{"invalid_request", "unknown method " + method}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
