package remote

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"

	"berth/protocol"
)

// askVariable holds the socket at which a window waits for ssh's questions. With it set, berth is
// ssh's askpass program.
const askVariable = "BERTH_ASKPASS"

// posed is a question as askpass passes it on. Kind is SSH_ASKPASS_PROMPT.
type posed struct{ Text, Kind string }

// Askpass puts the question in args to the window and prints its answer, if ssh started this program to do so.
func Askpass(args []string) (status int, asked bool) {
	socket := os.Getenv(askVariable)
	if socket == "" || len(args) != 1 {
		return 0, false
	}
	window, err := net.Dial("unix", socket)
	if err != nil {
		return 1, true
	}
	defer window.Close()
	var answer string
	if json.NewEncoder(window).Encode(posed{args[0], os.Getenv("SSH_ASKPASS_PROMPT")}) != nil || json.NewDecoder(window).Decode(&answer) != nil {
		return 1, true
	}
	fmt.Println(answer)
	return 0, true
}

// questions is where one ssh's questions arrive.
type questions struct {
	env      []string
	dir      string
	listener net.Listener
	closed   chan struct{}
}

// listenForQuestions calls ask with each question, and with nil once that is over.
func listenForQuestions(ask func(*protocol.Question), decline func()) (*questions, error) {
	executable, err := os.Executable()
	if err != nil {
		return nil, err
	}
	q := &questions{closed: make(chan struct{})}
	if q.dir, err = os.MkdirTemp("", "berth-ssh-"); err != nil {
		return nil, err
	}
	socket := filepath.Join(q.dir, "ask")
	if q.listener, err = net.Listen("unix", socket); err != nil {
		return nil, errors.Join(err, os.Remove(q.dir))
	}
	q.env = []string{"SSH_ASKPASS=" + executable, "SSH_ASKPASS_REQUIRE=force", askVariable + "=" + socket}
	go func() {
		for {
			askpass, err := q.listener.Accept()
			if err != nil {
				return
			}
			q.put(askpass, ask, decline)
		}
	}()
	return q, nil
}

func (q *questions) put(askpass net.Conn, ask func(*protocol.Question), decline func()) {
	defer askpass.Close()
	var p posed
	if json.NewDecoder(askpass).Decode(&p) != nil {
		return
	}
	ask(&protocol.Question{
		Text: tidy(p.Text), Tell: p.Kind == "none", Confirm: p.Kind == "confirm" || strings.Contains(p.Text, "(yes/no"),
		Answer:  func(answer string) { _ = json.NewEncoder(askpass).Encode(answer) }, // ssh may have given up meanwhile.
		Decline: decline,
	})
	defer ask(nil)
	gone := make(chan struct{})
	go func() {
		_, _ = io.Copy(io.Discard, askpass)
		close(gone)
	}()
	select {
	case <-gone:
	case <-q.closed:
	}
}

func (q *questions) close() {
	close(q.closed)
	_ = q.listener.Close()
	_ = os.RemoveAll(q.dir)
}
