package remote

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"berth/protocol"
	"berth/workspace"
)

// As a reply, silent sends none, and unknown an error.
const silent, unknown = "silent", "unknown"

// fakeHost records requests, replies to each with null or its entry in replies, and sends what a test tells it to.
type fakeHost struct {
	conn    net.Conn
	mu      sync.Mutex
	heard   []string
	lastID  uint64
	replies map[string]string
	// onAsked, if set, makes the update that answers each NextUpdate.
	onAsked func() *protocol.Update
}

func newFakeHost() (*fakeHost, net.Conn) {
	near, far := net.Pipe()
	h := &fakeHost{conn: far, replies: map[string]string{}}
	go func() {
		for lines := bufio.NewScanner(far); lines.Scan(); {
			var request protocol.Request
			_ = json.Unmarshal(lines.Bytes(), &request)
			h.mu.Lock()
			h.heard = append(h.heard, request.Command+" "+string(request.Args))
			h.lastID = max(h.lastID, request.ID)
			result, onAsked := h.replies[request.Command], h.onAsked
			h.mu.Unlock()
			if result == "" {
				result = "null"
			}
			switch {
			case result == unknown:
				h.write(protocol.Response{ID: request.ID, Error: "no such command"})
			case request.ID != 0 && result != silent:
				h.write(protocol.Response{ID: request.ID, Result: json.RawMessage(result)})
			case request.Command == protocol.NextUpdate.Name && onAsked != nil:
				h.write(protocol.Response{Update: onAsked()})
			}
		}
	}()
	return h, near
}

func (h *fakeHost) write(response protocol.Response) { _ = json.NewEncoder(h.conn).Encode(response) }

func (h *fakeHost) send(update protocol.Update) {
	h.write(protocol.Response{Update: &update})
	synctest.Wait()
}

// took returns, and forgets, the requests that start with prefix.
func (h *fakeHost) took(prefix string) string {
	synctest.Wait()
	h.mu.Lock()
	defer h.mu.Unlock()
	starts := func(request string) bool { return strings.HasPrefix(request, prefix) }
	matching := slices.DeleteFunc(slices.Clone(h.heard), func(request string) bool { return !starts(request) })
	h.heard = slices.DeleteFunc(h.heard, starts)
	return strings.Join(matching, "\n")
}

// connTo is a Conn whose far end is the bridge's own compression, with no ssh between.
func connTo(host net.Conn) *Conn {
	c := &Conn{host: "box", in: host}
	c.stopped, c.stop = context.WithCancelCause(context.Background())
	out, bridge := io.Pipe()
	go func() { _ = bridge.CloseWithError(compress(bridge, host)) }()
	context.AfterFunc(c.stopped, func() { _, _ = host.Close(), bridge.Close() })
	c.follow(out)
	return c
}

// oneTab has the same ids on every host.
func oneTab(name string) *protocol.Snapshot {
	tab := protocol.TabInfo{ID: "t-1", Layout: workspace.Node{Pane: "p-1"}, Focused: "p-1", Panes: []protocol.PaneInfo{{ID: "p-1"}}}
	return &protocol.Snapshot{
		Workspaces: []protocol.WorkspaceInfo{{ID: "w-1", Name: name, Tabs: []protocol.TabInfo{tab}}},
		Windows:    []protocol.WindowInfo{{ID: 1, Workspace: "w-1", Tab: "t-1", Keyed: "t-1", Mine: true}},
	}
}

// window is a router between two fake hosts, with the remote one, "box", in view.
type window struct {
	*Router
	client     *protocol.Client
	local, box *fakeHost
	conn       *Conn

	mu       sync.Mutex
	updates  []*protocol.Update
	snapshot *protocol.Snapshot
}

func withWindow(t *testing.T, test func(*testing.T, *window)) {
	t.Setenv("PATH", "") // A reconnection finds no ssh.
	synctest.Test(t, func(t *testing.T) {
		w := &window{}
		w.Router = NewRouter(func(update *protocol.Update) {
			w.mu.Lock()
			defer w.mu.Unlock()
			if w.updates = append(w.updates, update); update.Snapshot != nil {
				w.snapshot = update.Snapshot
			}
			go protocol.NextUpdate.Post(w.client, protocol.None{})
		})
		var toLocal, toBox net.Conn
		w.local, toLocal = newFakeHost()
		w.box, toBox = newFakeHost()
		w.client, w.conn = w.Join(protocol.NewClient(toLocal, w.Listener())), connTo(toBox)
		defer w.client.Close()
		w.local.send(protocol.Update{Snapshot: oneTab("here")})
		w.Restore(protocol.AttachArgs{}, Opening{RemoteRequest: protocol.RemoteRequest{Host: "box"}, Conn: w.conn})
		synctest.Wait()
		w.box.send(protocol.Update{Snapshot: oneTab("there")})
		test(t, w)
	})
}

func (w *window) inView() string {
	synctest.Wait()
	in, _ := w.snapshot.InView(1)
	if in == nil {
		return ""
	}
	return in.Name
}

// gets returns what the window is given of a frame from the remote host.
func (w *window) gets(frame protocol.PaneFrame) protocol.PaneFrame {
	frame.Pane = "p-1"
	w.box.send(protocol.Update{Frames: []protocol.PaneFrame{frame}})
	return w.updates[len(w.updates)-1].Frames[0]
}

func same[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %#v, want %#v", what, got, want)
	}
}

func holds(t *testing.T, text, want string) {
	t.Helper()
	if !strings.Contains(text, want) {
		t.Errorf("%q is missing from %q", want, text)
	}
}
