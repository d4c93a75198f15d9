//go:build linux

package harness

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"berth/agents/chat"
	"berth/config"
	"berth/protocol"
	"berth/workspace"
)

// ChatView is what a window knows of the chat that it shows.
type ChatView struct {
	Pane workspace.PaneID
	// Items has a zero one for each that has not been sent.
	Items []chat.Item
	chat.Status
	Draft chat.Message
	// Changes counts the items and additions that have been sent.
	Changes int
}

// Find returns the last item of a kind whose subject or text holds text, or a zero one.
func (v ChatView) Find(kind chat.Kind, text string) chat.Item {
	for _, item := range slices.Backward(v.Items) {
		if item.Kind == kind && strings.Contains(item.Subject+"\n"+item.Text, text) {
			return item
		}
	}
	return chat.Item{}
}

// ChatWindow attaches as a window does, and draws nothing.
type ChatWindow struct {
	*protocol.Client
	berth *Berth
	// updated has a value after each update.
	updated chan struct{}

	mu   sync.Mutex
	view ChatView
}

// Paths is enough to dial the host.
func (b *Berth) Paths() config.Paths { return config.Paths{Runtime: filepath.Join(b.Dir, "run")} }

// AttachChatWindow shows the workspace on a folder, which gets no first shell.
func (b *Berth) AttachChatWindow(dir string) *ChatWindow {
	b.T.Helper()
	host := b.Command("host") // It leaves at once if there is one already.
	err := host.Start()
	if err != nil {
		b.T.Fatal(err)
	}
	go host.Wait() //nolint:errcheck // Quit sees that it has gone.
	w := &ChatWindow{berth: b, updated: make(chan struct{}, 1)}
	listener := protocol.Listener{Notice: func(string) {}, Update: func(update *protocol.Update) {
		w.apply(update)
		protocol.NextUpdate.Post(w.Client, protocol.None{})
	}}
	Eventually(b.T, "the host answers", func() bool {
		w.Client, err = protocol.Dial(b.Paths(), protocol.Caller{Revision: protocol.Revision, Env: b.Env, Dir: dir}, listener)
		return err == nil
	})
	if _, err = protocol.Attach.Call(w.Client, protocol.AttachArgs{Dir: dir, Layout: "none"}); err != nil {
		b.T.Fatal(err)
	}
	return w
}

// Close leaves as a window that the person has closed.
func (w *ChatWindow) Close() {
	_, _ = protocol.CloseWindow.Call(w.Client, protocol.None{}) // The host may hang up first.
	w.Client.Close()
}

func (w *ChatWindow) apply(update *protocol.Update) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, pane := range update.Frames {
		frame, v := pane.Chat, &w.view
		if frame == nil {
			continue
		} else if frame.Whole {
			*v = ChatView{Pane: pane.Pane}
		}
		v.Items, v.Changes = append(v.Items, make([]chat.Item, frame.Count-len(v.Items))...), v.Changes+len(frame.Changes)
		for _, change := range frame.Changes {
			if v.Items[change.Index].Text += change.Append; change.Item != nil {
				v.Items[change.Index] = *change.Item
			}
		}
		if frame.Status != nil {
			v.Status = *frame.Status
		}
		if frame.Draft != nil {
			v.Draft = *frame.Draft
		}
	}
	select {
	case w.updated <- struct{}{}:
	default:
	}
}

// Wait returns the view once it satisfies met.
func (w *ChatWindow) Wait(what string, met func(ChatView) bool) ChatView {
	w.berth.T.Helper()
	for timeout := time.After(Patience); ; {
		w.mu.Lock()
		view := w.view
		view.Items = slices.Clone(view.Items)
		w.mu.Unlock()
		if view.Pane != "" && met(view) {
			return view
		}
		select {
		case <-w.updated:
		case <-timeout:
			shown, _ := json.Marshal(view)
			w.berth.T.Fatalf("timed out waiting until %s; the chat is %.6000s", what, shown)
		}
	}
}

// View returns the view as soon as there is one.
func (w *ChatWindow) View() ChatView {
	return w.Wait("a chat is shown", func(ChatView) bool { return true })
}

// WaitItem waits until Find has an item that has got so far.
func (w *ChatWindow) WaitItem(kind chat.Kind, text string, progress chat.Progress) chat.Item {
	w.berth.T.Helper()
	return w.Wait(fmt.Sprintf("a %s %s holds %q", progress, kind, text), func(v ChatView) bool {
		item := v.Find(kind, text)
		return item.Kind == kind && item.Progress == progress
	}).Find(kind, text)
}

// Open opens a chat and shows it.
func (w *ChatWindow) Open(name, dir string, spec protocol.AgentSpec) {
	w.berth.T.Helper()
	spec.Session.Chat = true
	opened, err := protocol.OpenTab.Call(w.Client, protocol.OpenTabArgs{Program: protocol.Program{Agent: &spec}, Dir: dir, Name: name, Focus: true})
	if err != nil {
		w.berth.T.Fatal(err)
	}
	w.Wait("the new chat is shown", func(v ChatView) bool { return v.Pane == opened.Pane })
}

// TryInChat runs a command on the chat in view.
func TryInChat[T, Result any](w *ChatWindow, command protocol.Command[protocol.For[T], Result], value T) (Result, error) {
	return command.Call(w.Client, protocol.For[T]{Pane: w.View().Pane, Value: value})
}

// InChat is TryInChat for a command that must succeed.
func InChat[T, Result any](w *ChatWindow, command protocol.Command[protocol.For[T], Result], value T) Result {
	w.berth.T.Helper()
	result, err := TryInChat(w, command, value)
	if err != nil {
		w.berth.T.Fatalf("%s: %v", command.Name, err)
	}
	return result
}

// Send sends text as the person.
func (w *ChatWindow) Send(text string) {
	w.berth.T.Helper()
	InChat(w, protocol.SendToChat, chat.Message{Text: text})
}

// Reply waits for a request, settles it and returns it.
func (w *ChatWindow) Reply(reply chat.Reply) chat.Request {
	w.berth.T.Helper()
	request := w.Wait("the agent asks", func(v ChatView) bool { return len(v.Requests) > 0 }).Requests[0]
	reply.Request = request.ID
	InChat(w, protocol.ReplyInChat, reply)
	w.Wait("the request is gone", func(v ChatView) bool { return len(v.Requests) == 0 || v.Requests[0].ID != request.ID })
	return request
}
