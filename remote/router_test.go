package remote

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"berth/browser"
	"berth/protocol"
	"berth/term"
	"berth/workspace"
	"berth/workspace/clave"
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
		pad := oneTab("").Workspaces[0].Tabs[0]
		pad.Panes[0].Kind = workspace.KindPad
		posing.Workspaces[0].Tabs = append(posing.Workspaces[0].Tabs, pad)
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
	const frame = `{"update":{"frames":[{"pane":"p-1",%s}]}}`
	defer func(usual uint64) { mostMemory = usual }(mostMemory)
	mostMemory = 0
	runtime.GC()
	for message, problem := range map[string]string{
		fmt.Sprintf(frame, `"frame":{"size":{"rows":4000000000}}`): "cannot be drawn",
		fmt.Sprintf(frame, `"chat":{"count":4000000}`):             "cannot be drawn",
		fmt.Sprintf(frame, `"frame":{}`):                           "of the window's memory",
		"{]":                                                       "connection ended",
		`"` + strings.Repeat(`[,\"`, 1<<20):                        "more than 64 MiB",
		strings.Repeat("[", deepest+1):                             "levels",
		`{"update":{"frames":[` + strings.Repeat("{},", mostElements+1) + "{}]}}": "items",
	} {
		withWindow(t, func(t *testing.T, w *window) {
			w.conn.message.size = maxMessage - 3<<20
			_, _ = w.box.conn.Write([]byte(message + "\n"))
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
		for _, address := range []string{"file:///home/me/page.html", "80/"} {
			status := w.gets(protocol.PaneFrame{Page: &protocol.PageFrame{Status: &browser.Status{Address: address, Question: picker}}}).Page.Status
			if _, err := browser.Address(status.Address); err == nil || status.Question != nil {
				t.Errorf("the window could open %+v", status)
			}
		}
	})
}

func TestKeysFollowTheAssistantAtOnce(t *testing.T) {
	withWindow(t, func(t *testing.T, w *window) {
		goesTo := func(host *fakeHost) {
			t.Helper()
			protocol.Key.Post(w.client, term.Key{Code: 'a', Text: "a"})
			holds(t, host.took("view.key"), `"a"`)
		}
		w.Drawn(0, "", true)
		goesTo(w.box)
		same(t, "the marks that follow a terminal's key", w.box.took("window.mark"), "")

		protocol.ToggleAssistant.Post(w.client, protocol.None{})
		w.local.send(protocol.Update{Snapshot: oneTab("here")}) // The assistant is still starting.
		goesTo(w.local)
		same(t, "whether the window is behind", w.Behind(), true)
		w.local.send(protocol.Update{Mark: 1}) // It did not start.
		w.Drawn(1, "", true)
		same(t, "whether it is still", w.Behind(), false)
		goesTo(w.box)

		// That key may yet come back, to the chat that the window now shows.
		w.Drawn(0, "", false)
		same(t, "the mark", w.box.took("window.mark"), "window.mark 2")
		w.box.send(protocol.Update{Mark: 2})
		same(t, "the mark that the window gets", w.updates[len(w.updates)-1].Mark, 2)

		w.box.replies[protocol.Mark.Name] = unknown
		goesTo(w.box)
		same(t, "the mark that it gets for an older host", w.updates[len(w.updates)-1].Mark, 3)
	})
}

func TestAHostCannotMakeUpKeysOrClicks(t *testing.T) {
	withWindow(t, func(t *testing.T, w *window) {
		a, enter := term.Key{Code: 'a', Text: "a"}, term.Key{Code: term.KeyEnter}
		protocol.Key.Post(w.client, a)
		if got := w.gets(protocol.PaneFrame{TypedAhead: []term.Key{enter, a, a}}).TypedAhead; !slices.Equal(got, []term.Key{a}) {
			t.Errorf("the window would type %v", got)
		}
		offered := func(kind browser.QuestionKind, clicked bool) bool {
			if clicked {
				protocol.PagePointer.Post(w.client, protocol.For[browser.Pointer]{Value: browser.Pointer{Action: term.MousePress}})
			}
			return w.gets(protocol.PaneFrame{Page: &protocol.PageFrame{Offer: &browser.Question{Kind: kind}}}).Page.Offer != nil
		}
		same(t, "a list after a click", offered(browser.AskOption, true), true)
		same(t, "a second list", offered(browser.AskOption, false), false)
		same(t, "a menu with Paste", offered(browser.AskMenu, true), false)
		same(t, "a list of local files", offered(browser.AskFile, true), false)
	})
}

func TestAHostThatNeverDrawsDoesNotHideBehindALocalPane(t *testing.T) {
	withWindow(t, func(t *testing.T, w *window) {
		w.Show("")
		away := oneTab("there")
		away.Away = true
		w.box.send(protocol.Update{Snapshot: away})
		w.Show("box")
		time.Sleep(viewPatience)
		same(t, "the view", w.inView(), "there")
	})
}

func TestOnlyPicturesOfAKnownCostAreDrawn(t *testing.T) {
	gray := func(width int) []byte {
		var encoded bytes.Buffer
		_ = png.Encode(&encoded, image.NewGray(image.Rect(0, 0, width, 1)))
		return encoded.Bytes()
	}
	left := pixelBudget(15)
	same(t, "a picture", left.admits(gray(10)), true)
	same(t, "one more than the budget allows", left.admits(gray(10)), false)
	same(t, "half a picture", left.admits(gray(1)[:40]), false)

	withWindow(t, func(t *testing.T, w *window) {
		const drawing = `<svg><defs><g id="a"><use href="#a"/></g></defs><use href="#a"/></svg>`
		for picture, form := range map[string]protocol.FileForm{string(gray(8)): protocol.FileImage, drawing: protocol.FileSource, string(gray(longestSide + 1)): protocol.FileProblem} {
			same(t, "the form", w.gets(protocol.PaneFrame{File: &protocol.FileFrame{Form: protocol.FileImage, Image: []byte(picture)}}).File.Form, form)
		}
		logos, _ := json.Marshal(protocol.Layouts{Templates: []protocol.Template{
			{Logo: &clave.Image{MediaType: "image/png", Data: gray(8)}}, {Logo: &clave.Image{MediaType: "image/svg+xml", Data: []byte(drawing)}},
		}})
		w.box.replies[protocol.Templates.Name] = string(logos)
		got, _ := protocol.Templates.Call(w.client, "")
		if got.Templates[0].Logo == nil || got.Templates[1].Logo != nil {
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
