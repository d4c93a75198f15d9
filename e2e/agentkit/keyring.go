//go:build unix

package agentkit

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/godbus/dbus/v5"
)

// busSettings lists no services, so the bus starts nothing by itself.
const busSettings = `<busconfig><type>session</type><listen>unix:dir=%s</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`

const (
	secretService   = "org.freedesktop.secrets"
	secretsPath     = "/org/freedesktop/secrets"
	loginCollection = dbus.ObjectPath(secretsPath + "/collection/login")
)

// Keyring is a real GNOME Keyring, unlocked and empty, on a D-Bus of its own.
type Keyring struct {
	// Env is the variable that leads a process to it.
	Env string

	daemon *exec.Cmd
	bus    *dbus.Conn
}

// NewKeyring also points this process at the keyring, so the test cannot be parallel.
func NewKeyring(t testing.TB) *Keyring {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("only Linux can have a keyring apart from the person's own")
	}
	for _, program := range []string{"dbus-daemon", "gnome-keyring-daemon"} {
		if _, err := exec.LookPath(program); err != nil {
			unavailable(t, "install "+program)
		}
	}
	// A socket's path is too short for the test's own folder.
	dir, err := os.MkdirTemp("", "keyring")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	settings := filepath.Join(dir, "bus.conf")
	must(t, os.WriteFile(settings, fmt.Appendf(nil, busSettings, dir), 0o600))

	bus := exec.Command("dbus-daemon", "--nofork", "--print-address", "--config-file", settings)
	output, err := bus.StdoutPipe()
	must(t, err)
	start(t, bus)
	address, err := bufio.NewReader(output).ReadString('\n')
	must(t, err)
	address = strings.TrimSpace(address)
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", address)

	k := &Keyring{Env: "DBUS_SESSION_BUS_ADDRESS=" + address}
	k.daemon = exec.Command("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
	k.daemon.Env, k.daemon.Stdin = []string{k.Env, "HOME=" + dir, "XDG_RUNTIME_DIR=" + dir}, strings.NewReader("password")
	start(t, k.daemon)
	// The keyring library shares this connection, and makes a new one once it is closed.
	k.bus, err = dbus.SessionBus()
	must(t, err)
	t.Cleanup(func() { _ = k.bus.Close() })
	Eventually(t, "the keyring to unlock", func() bool {
		locked, err := k.bus.Object(secretService, loginCollection).GetProperty("org.freedesktop.Secret.Collection.Locked")
		return err == nil && locked.Value() == false
	})
	return k
}

func start(t testing.TB, daemon *exec.Cmd) {
	t.Helper()
	must(t, daemon.Start())
	t.Cleanup(func() { stop(daemon) })
}

func stop(daemon *exec.Cmd) {
	_ = daemon.Process.Kill()
	_ = daemon.Wait()
}

// Lock locks the keyring, with nobody there to unlock it.
func (k *Keyring) Lock(t *testing.T) {
	t.Helper()
	must(t, k.bus.Object(secretService, secretsPath).Call("org.freedesktop.Secret.Service.Lock", 0, []dbus.ObjectPath{loginCollection}).Err)
}

// Count returns how many secrets the keyring holds.
func (k *Keyring) Count(t *testing.T) int {
	t.Helper()
	var items []dbus.ObjectPath
	must(t, k.bus.Object(secretService, loginCollection).Call("org.freedesktop.Secret.Collection.SearchItems", 0, map[string]string{}).Store(&items))
	return len(items)
}

// Hang stops the keyring from answering until resume is called.
func (k *Keyring) Hang(t *testing.T) (resume func()) {
	t.Helper()
	must(t, k.daemon.Process.Signal(syscall.SIGSTOP))
	return func() { must(t, k.daemon.Process.Signal(syscall.SIGCONT)) }
}

// Stop leaves the bus with no keyring on it.
func (k *Keyring) Stop() { stop(k.daemon) }
