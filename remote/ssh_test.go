package remote

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode"

	"pgregory.net/rapid"

	"berth/protocol"
	"berth/workspace"
)

func TestWhatCountsAsAHost(t *testing.T) {
	for host, fit := range map[string]bool{
		"devbox": true, "me@example.com": true, "ssh://me@example.com:2222": true, "fe80::1%eth0": true, "me@corp@jump": true,
		"": false, "-v": false, "-oProxyCommand=x": false, "me@-x": false, "a b": false, "a\x1fb": false, "$(id)": false, "a;b": false,
	} {
		same(t, "the fitness of "+host, CheckHost(host) == nil, fit)
	}
}

func TestAnUnfitBerthIsReportedWithItsFix(t *testing.T) {
	const arm, oldHost = systemMark + "Linux aarch64\n", greetingMark + `{"bridge":{"revision":1},"program":`
	for printed, fix := range map[string]string{
		arm + missingMark: "< berth-server-*-linux-arm64.tar.gz",
		arm + greetingMark + `{"bridge":{"revision":99}}`: "-linux-arm64.tar.gz",
		systemMark + "Darwin arm64\n" + missingMark:       "for it (Darwin arm64)",
		oldHost + `"/home/me/.local/bin/berth"}`:          "`ssh box /home/me/.local/bin/berth quit`",
		oldHost + `"/bin/x; date"}`:                       "`ssh box berth quit`",
	} {
		c := Conn{host: "box"}
		holds(t, c.readGreeting(bufio.NewReader(strings.NewReader(printed+"\n"))).Error(), fix)
	}
}

func TestConfiguredHosts(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	if err := os.Mkdir(filepath.Join(home, ".ssh"), 0o700); err != nil {
		t.Fatal(err)
	}
	text := "\ufeffHost a *.corp !b # c\r\n  HostName d\r\nhost=\"e\" a -f\nMatch host g"
	if err := os.WriteFile(filepath.Join(home, ".ssh", "config"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	same(t, "the hosts", strings.Join(ConfiguredHosts(), " "), "a e")
}

func TestAQuietLinkLastsAndASilentOneIsGivenUp(t *testing.T) {
	withWindow(t, func(t *testing.T, w *window) {
		time.Sleep(10 * silence)
		synctest.Wait()
		same(t, "a quiet link", w.snapshot.Remotes[0].State, protocol.LinkUp)
	})
	synctest.Test(t, func(t *testing.T) {
		out, silent := io.Pipe()
		heard, in := io.Pipe()
		go io.Copy(io.Discard, heard) //nolint:errcheck // It ends with the test.
		c := &Conn{in: in}
		c.stopped, c.stop = context.WithCancelCause(t.Context())
		context.AfterFunc(c.stopped, func() { _, _ = silent.Close(), in.Close() })
		c.follow(out)
		start := time.Now()
		_, _ = c.Read(make([]byte, 1))
		same(t, "the wait", time.Since(start), silence)
	})
}

func TestIDsComeBackAsTheyWere(t *testing.T) {
	type nested struct {
		Tab    workspace.TabID
		Text   string
		Named  map[workspace.PaneID][]protocol.Target
		Layout *workspace.Node
	}
	rapid.Check(t, func(t *rapid.T) {
		id := rapid.OneOf(rapid.String(), rapid.Just("other\x1fp-1"))
		filled := func(a, b string) nested {
			return nested{workspace.TabID(a), a, map[workspace.PaneID][]protocol.Target{workspace.PaneID(b): {protocol.Target(a)}}, &workspace.Node{Children: []workspace.Node{{Pane: workspace.PaneID(b)}}}}
		}
		a, b := id.Draw(t, "a"), id.Draw(t, "b")
		adopted := filled(a, b)
		adopt("box", &adopted)
		for _, id := range addressOf(adopted).ids {
			if protocol.HostOf(id) != "box" {
				t.Fatalf("%q passes for another host's", id)
			}
		}
		if back, err := renamed(adopted, protocol.OwnID); err != nil || !reflect.DeepEqual(*back.(*nested), filled(a, b)) || adopted.Text != a {
			t.Fatalf("got %+v, %v", back, err)
		}
	})
}

func FuzzWhatARemoteSends(f *testing.F) {
	update, _ := json.Marshal(protocol.Update{Snapshot: oneTab("there")})
	f.Add(update)
	f.Add([]byte("motd\n" + greetingMark + `{"bridge":{"revision":1},"problem":"\u001b]52;c;?\u0007"}` + "\n"))
	f.Add([]byte(systemMark + "Linux \x1b[2J\n" + missingMark + "\n"))
	f.Add([]byte("\x05\x01\x00\x05\x01\x00\x03\x09localhost\x0b\xb8"))
	f.Fuzz(func(t *testing.T, sent []byte) {
		if err := new(Conn).readGreeting(bufio.NewReader(bytes.NewReader(sent))); err != nil {
			if strings.ContainsFunc(err.Error(), func(r rune) bool { return unicode.IsControl(r) && r != '\n' }) {
				t.Errorf("%q would reach the terminal", err)
			}
		}
		_, _ = readDestination(bytes.NewReader(sent), io.Discard)
		var update protocol.Update
		if json.Unmarshal(sent, &update) != nil || !withinLimits(&update) || update.Snapshot == nil {
			return
		}
		adopt("box", &update)
		prune(update.Snapshot)
		for _, in := range update.Snapshot.Workspaces {
			for _, tab := range in.Tabs {
				for id := range tab.Layout.Arrange().Panes {
					same(t, "the host of a pane", protocol.HostOf(tab.Pane(id).ID), "box")
				}
			}
		}
	})
}
