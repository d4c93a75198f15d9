package remote

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"image"
	"image/png"
	"reflect"
	"testing"
	"testing/synctest"
	"time"

	"berth/browser"
	"berth/protocol"
	"berth/term"
	"berth/workspace"
)

func TestCommandsFollowTheirIDsThoughHostsShareThem(t *testing.T) {
	withWindow(t, func(t *testing.T, w *window) {
		here, there := w.snapshot.Workspaces[0].Tabs[0], w.snapshot.Workspaces[1].Tabs[0]
		protocol.Paste.Post(w.client, protocol.For[string]{Pane: here.Focused, Value: string(there.Focused)})
		protocol.Paste.Post(w.client, protocol.For[string]{Pane: there.Focused, Value: "p-1"})
		same(t, "the local paste", w.local.took("view.paste"), `view.paste {"pane":"p-1","value":"box\u001fp-1"}`)
		same(t, "the remote paste", w.box.took("view.paste"), `view.paste {"pane":"p-1","value":"p-1"}`)

		w.box.replies[protocol.CloseTab.Name] = `{"target":"t-1"}`
		refusal, _ := protocol.CloseTab.Call(w.client, protocol.CloseArgs{})
		same(t, "the id in a reply", refusal.Target, protocol.Target(there.ID))

		_, err := protocol.MoveTab.Call(w.client, protocol.MoveTabArgs{Target: protocol.Target(here.ID), To: there.ID})
		holds(t, fmt.Sprint(err), "its own machine")
		protocol.Quit.Post(w.client, protocol.QuitArgs{})
		same(t, "what the remote host hears of quitting", w.box.took("quit"), "")
	})
}

func TestKeysFollowTheViewAndTheAssistant(t *testing.T) {
	withWindow(t, func(t *testing.T, w *window) {
		typed := func() (where string) {
			protocol.Key.Post(w.client, term.Key{Code: 'a'})
			for name, host := range map[string]*fakeHost{"here": w.local, "there": w.box} {
				if host.took("view.key") != "" {
					where += name
				}
			}
			return where
		}
		same(t, "where keys go", typed(), "there")
		aside := oneTab("here")
		aside.Away, aside.Assistant, aside.Windows[0].Keyed = true, &protocol.TabInfo{ID: "t-2"}, "t-2"
		w.local.send(protocol.Update{Snapshot: aside})
		same(t, "where keys go from the assistant", typed(), "here")
		protocol.Focus.Post(w.client, "t-2")
		same(t, "the view beside the assistant", w.inView(), "there")
		protocol.Focus.Post(w.client, protocol.OnHost[protocol.Target]("box", "p-1"))
		same(t, "where keys go after a click", typed(), "there")

		protocol.StepWorkspace.Post(w.client, 1)
		same(t, "where keys go before the local host has drawn", typed(), "here")
		same(t, "the view until then", w.inView(), "there")
		w.local.send(protocol.Update{Snapshot: oneTab("here")})
		same(t, "the view", w.inView(), "here")
		same(t, "what the remote host is told", w.box.took("remote.away"), "remote.away true")
	})
}

func TestARemoteHostCanOnlyShowAndCopy(t *testing.T) {
	withWindow(t, func(t *testing.T, w *window) {
		w.Show("")
		posing := oneTab("there")
		posing.Assistant, posing.Boards = &protocol.TabInfo{ID: "t-1"}, make([]protocol.BoardInfo, 1)
		posing.Prompts = []protocol.Prompt{{ID: "card", Asker: "Claude\u202e"}, {Asker: "nameless"}}
		posing.Workspaces[0].Tabs = append(posing.Workspaces[0].Tabs, protocol.TabInfo{ID: "t-2", Layout: workspace.Node{Pane: "missing"}})
		sent := protocol.Update{Snapshot: posing, Clipboard: new("copied"), Selection: new("selected"), Raise: true, Board: &protocol.BoardView{}}
		sent.Frames, sent.Summoned, sent.Clicked = []protocol.PaneFrame{{Pane: "p-1"}}, true, "p-1"
		w.box.send(sent)

		got := *w.updates[len(w.updates)-1]
		if want := (protocol.Update{Snapshot: w.snapshot, Clipboard: sent.Clipboard}); !reflect.DeepEqual(got, want) {
			t.Errorf("the window got %+v", got)
		}
		same(t, "the view", w.inView(), "here")
		same(t, "the assistant", w.snapshot.Assistant, nil)
		same(t, "the boards", len(w.snapshot.Boards), 0)
		same(t, "the remote tabs", len(w.snapshot.Workspaces[1].Tabs), 1)
		same(t, "the cards", len(w.snapshot.Prompts), 1)
		same(t, "who asks", w.snapshot.Prompts[0].Asker, "box: Claude")

		w.box.send(protocol.Update{Exit: new(0)})
		same(t, "the window's exit", w.updates[len(w.updates)-1].Exit, nil)
		same(t, "the link", w.snapshot.Remotes[0].State, protocol.LinkStopped)
	})
}

func TestTooMuchEndsOnlyTheLink(t *testing.T) {
	for problem, message := range map[string][]byte{
		"cannot be drawn":  []byte(`{"update":{"frames":[{"pane":"p-1","frame":{"size":{"rows":4000000000}}}]}}` + "\n"),
		"connection ended": []byte("{]\n"),
		"more than 64 MiB": bytes.Repeat([]byte(" "), 1<<20),
	} {
		withWindow(t, func(t *testing.T, w *window) {
			w.conn.unended = maxMessage - 1<<19
			_, _ = w.box.conn.Write(message)
			synctest.Wait()
			holds(t, w.snapshot.Remotes[0].Problem, problem)
			same(t, "the local workspace", w.snapshot.Workspaces[0].Name, "here")
		})
	}
}

func TestNothingIsKeptForALostLink(t *testing.T) {
	withWindow(t, func(t *testing.T, w *window) {
		_ = w.box.conn.Close()
		same(t, "the view", w.inView(), "there")
		same(t, "the link", w.snapshot.Remotes[0].State, protocol.LinkLost)
		protocol.Key.Post(w.client, term.Key{Code: 'a'})
		protocol.Paste.Post(w.client, protocol.For[string]{Value: "pasted"})
		_, err := protocol.GiveSecret.Call(w.client, protocol.GiveSecretArgs{Prompt: protocol.OnHost[protocol.RequestID]("box", "card"), Value: "value"})
		holds(t, fmt.Sprint(err), "box is not connected")
		same(t, "what went to the local host", w.local.took("view.")+w.local.took("secret."), "")
	})
}

func TestAFloodKeepsUnderAMegabyteASecond(t *testing.T) {
	withWindow(t, func(t *testing.T, w *window) {
		const watched, size = 5, 60_000
		var frames int
		w.box.mu.Lock()
		w.box.onAsked = func() *protocol.Update {
			noise := make([]byte, size)
			_, _ = rand.Read(noise)
			frames++
			return &protocol.Update{Frames: []protocol.PaneFrame{{Pane: "p-1", Page: &protocol.PageFrame{Picture: noise}}}}
		}
		w.box.mu.Unlock()
		protocol.NextUpdate.Post(w.client, protocol.None{})
		time.Sleep(watched * time.Second)
		synctest.Wait()
		if rate := frames * size / watched; rate < 500_000 || rate > 900_000 {
			t.Errorf("%d bytes a second crossed the link", rate)
		}
	})
}

func TestARemoteFileIsNeverOpenedHere(t *testing.T) {
	withWindow(t, func(t *testing.T, w *window) {
		showing := func(address string) {
			snapshot := oneTab("there")
			snapshot.Workspaces[0].Tabs[0].Panes[0] = protocol.PaneInfo{ID: "p-1", Kind: workspace.KindPage, Page: &protocol.PageInfo{URL: address}}
			w.box.send(protocol.Update{Snapshot: snapshot})
		}
		showing("file:///etc/passwd")
		same(t, "what the local host is asked to draw", w.local.took("remote.guests"), "")
		protocol.PageGo.Post(w.client, protocol.For[string]{Pane: protocol.OnHost[workspace.PaneID]("box", "p-1")})
		holds(t, w.box.took("page.go"), `"p-1"`)

		picker := &browser.Question{Kind: browser.AskFile}
		var huge bytes.Buffer
		_ = png.Encode(&huge, image.NewGray(image.Rect(0, 0, largestPicture+1, 1)))
		sent := protocol.PageFrame{Offer: picker, Picture: huge.Bytes(), Status: &browser.Status{Address: "file:///etc/passwd", Question: picker}}
		w.box.send(protocol.Update{Frames: []protocol.PaneFrame{{Pane: "p-1", Page: &sent}}})
		want := &protocol.PageFrame{Status: &browser.Status{Address: "remote:file:///etc/passwd"}}
		if got := w.updates[len(w.updates)-1].Frames[0].Page; !reflect.DeepEqual(got, want) {
			t.Errorf("the window got %+v", got)
		}
	})
}

func TestALateReplyIsNotTakenForAnotherHosts(t *testing.T) {
	withWindow(t, func(t *testing.T, w *window) {
		w.box.replies[protocol.Shells.Name] = silent
		shells := protocol.Shells.Start(w.client, protocol.None{})
		w.Show("")
		synctest.Wait()
		w.box.write(protocol.Response{ID: w.box.lastID, Result: []byte(`["theirs"]`)})
		_, err := shells()
		holds(t, fmt.Sprint(err), "left the view")
	})
}

func TestAlertsAreNamedSpacedAndLeadToTheirPane(t *testing.T) {
	withWindow(t, func(t *testing.T, w *window) {
		w.Show("")
		for range 3 {
			w.box.send(protocol.Update{RemoteNews: protocol.RemoteNews{Alerts: []protocol.Alert{{Pane: "p-1", Title: "Built"}}}})
		}
		same(t, "the alerts", w.local.took("remote.alert"), `remote.alert {"pane":"box\u001fp-1","title":"box: Built","body":""}`)
		w.local.send(protocol.Update{RemoteNews: protocol.RemoteNews{Clicked: protocol.OnHost[workspace.PaneID]("box", "p-1")}})
		same(t, "what a click asks", w.box.took("focus"), `focus "p-1"`)
		same(t, "the view", w.inView(), "there")
	})
}
