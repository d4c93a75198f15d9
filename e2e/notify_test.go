//go:build linux

package e2e

import (
	"bufio"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"

	"berth/e2e/harness"
)

const notifications = "org.freedesktop.Notifications"

// desktop is a notification service on a bus of the test's own.
type desktop struct {
	shown chan string
	last  atomic.Uint32
}

func (*desktop) GetCapabilities() ([]string, *dbus.Error) {
	return []string{"actions", "body-markup"}, nil
}

func (d *desktop) Notify(_ string, replaces uint32, _, title, body string, _ []string, _ map[string]dbus.Variant, _ int32) (uint32, *dbus.Error) {
	d.shown <- title + ": " + body
	if replaces != 0 {
		return replaces, nil
	}
	return d.last.Add(1), nil
}

func TestNotificationsWithNoWindowOpenTheTab(t *testing.T) {
	b := withStandIn(t)
	display := b.StartDisplay()
	settings := b.WriteFile("bus.conf", `<busconfig><listen>unix:path=`+filepath.Join(filepath.Dir(b.Home), "bus")+`</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`)
	daemon := display.Command("dbus-daemon", "--config-file", settings, "--print-address")
	printed, _ := daemon.StdoutPipe()
	display.Start(daemon)
	address, _ := bufio.NewReader(printed).ReadString('\n')
	b.Env = append(b.Env, "DBUS_SESSION_BUS_ADDRESS="+strings.TrimSpace(address))
	bus, err := dbus.Connect(strings.TrimSpace(address))
	if err != nil {
		t.Fatal(err)
	}
	defer bus.Close()
	service := &desktop{shown: make(chan string, 8)}
	const path = "/org/freedesktop/Notifications"
	if err := bus.Export(service, path, notifications); err != nil {
		t.Fatal(err)
	}
	if _, err := bus.RequestName(notifications, 0); err != nil {
		t.Fatal(err)
	}
	next := func() string {
		select {
		case text := <-service.shown:
			return text
		case <-time.After(harness.Patience):
			return "nothing"
		}
	}

	lead := b.OpenAgent("lead")
	holds(t, lead.Call("notify", `{"title":"Built","body":"<a href='x'>$(id)</a>"}`), `"shown"`)
	same(t, "the notification", next(), "Built: &lt;a href='x'&gt;$(id)&lt;/a&gt;")
	lead.Open("helper", `,"prompt":"block"`)
	same(t, "the notification", next(), "helper is waiting for you: May I go on?")
	b.Run("send", "helper", "y", "--no-enter")
	same(t, "the notification", next(), "helper has finished: Stand-in")
	helpers := service.last.Load()

	// With several workspaces, each says where it comes from.
	b.Git("", "init", "shop")
	b.Git("shop", "commit", "--allow-empty", "-m", "first")
	apart := b.OpenAgent("Stand-in", "--cwd", "shop", "--worktree", "fix")
	pending(t, apart, "rename", `{"target":"session","id":"lead","name":"mine"}`)
	holds(t, next(), "Stand-in in fix needs your approval")
	b.Run("send", "helper", "block")
	holds(t, next(), "helper in Home is waiting for you")

	b.WriteFile(b.ConfigFile(), b.ReadFile(b.ConfigFile())+"[notifications]\nenabled = false\n")
	harness.Eventually(t, "notifications are off", func() bool {
		text := lead.Call("notify", `{"title":"Again","body":"","sessionId":"helper"}`)
		return strings.Contains(text, "unsupported") || next() == "nothing"
	})
	if err := bus.Emit(path, notifications+".ActionInvoked", helpers, "default"); err != nil {
		t.Fatal(err)
	}
	b.NextWindow().WaitTab("the click shows the tab", named("helper"))
}
