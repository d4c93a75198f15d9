//go:build linux

package bench

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"berth/e2e/harness"
	"berth/protocol"
)

// ask makes a call that must be left to the person.
func (w world) ask(tool, arguments string) func() {
	return func() {
		if reply, _ := w.lead.Try(tool, "%s", arguments); harness.Field(reply, "status") != "pending" {
			w.b.Fatalf("%s gave %s", tool, reply)
		}
	}
}

func (s *sweep) cards() {
	for i := range sweepRounds {
		rename := fmt.Sprintf(`{"target":"session","id":%q,"name":"renamed %d"}`, s.Tabs()[0].ID, i)
		s.shown("an agent's card appears", s.ask("rename", rename))
		s.shown("", s.chord(keyA))
		s.time("allow a card, to the agent's result", func() {
			s.press(keyEnter)()
			s.lead.Call("rename", "%s", rename)
		})
		humanPause()
	}
}

// secrets gives a new value each time, so that there are ever more to mask.
func (s *sweep) secrets() {
	run := fmt.Sprintf(`{"type":"run","cwd":%q,"envVar":"API_KEY","command":"echo $API_KEY; head -c %d %s"}`, s.lead.Dir, 100_000*s.scale, logFile(s.Berth, 10_000))
	write := fmt.Sprintf(`{"type":"env-file","file":%q,"key":"KEY_7"}`, s.path("app/.env"))
	for range sweepRounds {
		for _, use := range [][2]string{{"a run", run}, {"an env file", write}} {
			replies := make(chan string, 1)
			s.shown("a request for a secret appears", func() {
				go func() {
					reply, _ := s.lead.Try("request_secret", `{"description":"To reach the service","action":%s}`, use[1])
					replies <- reply
				}()
			})
			s.shown("open a secret's card", s.chord(keyA))
			s.shown("", func() { s.Display.Type(fmt.Sprintf("key%x", rand.Uint64())) })
			var reply string
			s.time("give a secret for "+use[0]+", to its result", func() {
				s.press(keyEnter)()
				reply = <-replies
			})
			if harness.Field(reply, "status") != string(protocol.SecretCompleted) {
				s.b.Fatalf("the request ended with %.300s", reply)
			}
			s.tool("secret_result", `{"requestId":%q}`, harness.Field(reply, "requestId"))
			humanPause()
		}
	}
}

func revisionOf(document string) int {
	var panel protocol.SidePanel
	_ = json.Unmarshal([]byte(document), &panel) // The next call refuses a revision of zero.
	return panel.Revision
}

// email sends one of 50 paragraphs and a 1 MB attachment, over TLS to a server on loopback.
func (s *sweep) email() {
	body := strings.Repeat("<p>The figures for <b>May</b> are attached, with <i>notes</i> on each.</p>", 50*s.scale)
	figures := make([]byte, s.scale<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(figures)
	attachment := s.WriteFile("app/figures.bin", string(figures))
	s.focus("lead")
	for i := range sweepRounds {
		s.tool("open_side_panel, an email", `{"attachments":[%q],"email":{"to":"bo@example.com","subject":"Figures","bodyHtml":%q}}`, attachment, body)
		draft := s.tool("side_panel, update an email", `{"action":"update","revision":1,"update":{"email":{"subject":"Figures %d"}}}`, i)
		prepared := s.tool("side_panel, prepare", `{"action":"prepare","revision":%d}`, revisionOf(draft))
		send := fmt.Sprintf(`{"action":"send","packageId":%q,"userConfirmed":true}`, harness.Field(prepared, "packageId"))
		s.shown("", s.ask("side_panel", send))
		s.shown("review an email", s.chord(keyA))
		time.Sleep(300 * time.Millisecond) // The review ignores a hasty press.
		s.time("send an email, to the agent's result", func() {
			s.press(keyEnter)()
			if reply := s.lead.Call("side_panel", "%s", send); harness.Field(reply, "status") != "sent" {
				s.b.Fatal(reply)
			}
		})
	}
	s.lead.Call("side_panel", `{"action":"update","revision":2,"update":{"hidden":true}}`)
}
