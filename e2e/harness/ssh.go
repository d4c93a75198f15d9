//go:build linux

package harness

import (
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
)

// RemoteHost is what a test's ssh calls its Remote.
const RemoteHost = "devbox"

// Remote is a second Berth, in a home of its own, behind a real sshd on loopback. The first Berth's
// ssh reads nothing but the test's configuration, and goes through a relay that can be cut.
type Remote struct {
	*Berth
	// Key is the user's private key, and KnownHosts the file that holds the host's public one.
	Key, KnownHosts string
	// Sent counts the bytes that have left sshd.
	Sent atomic.Int64

	mu    sync.Mutex
	cut   bool
	conns []net.Conn
}

// StartRemote must come before b's first window.
func (b *Berth) StartRemote() *Remote {
	t := b.T
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	r := &Remote{Berth: Installed(t, b.Executable)}
	dir := filepath.Dir(r.Home)
	must(os.MkdirAll(filepath.Dir(r.Program()), 0o700))
	must(os.Symlink(b.Executable, r.Program()))
	hostKey := filepath.Join(dir, "host_key")
	r.Key = filepath.Join(dir, "user_key")
	for _, key := range []string{hostKey, r.Key} {
		must(exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "test", "-f", key).Run())
	}
	r.KnownHosts = r.WriteFile(filepath.Join(dir, "known_hosts"), RemoteHost+" "+r.ReadFile(hostKey+".pub"))

	account, err := user.Current()
	must(err)
	if account.Uid == "0" {
		must(os.MkdirAll("/run/sshd", 0o755)) // As root, sshd insists on the empty folder that its service makes.
	}
	var env []string
	for _, entry := range r.Env {
		env = append(env, fmt.Sprintf("%q", entry))
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	must(err)
	address := free.Addr().String()
	must(free.Close())
	log := filepath.Join(dir, "sshd.log")
	sshd := exec.Command("/usr/sbin/sshd", "-D", "-E", log, "-f", r.WriteFile(filepath.Join(dir, "sshd_config"), fmt.Sprintf(
		"ListenAddress %s\nHostKey %s\nAuthorizedKeysFile %s.pub\nAllowUsers %s\nSetEnv %s\nPidFile none\nStrictModes no\nUsePAM no\n"+
			"PermitUserRC no\nPasswordAuthentication no\nKbdInteractiveAuthentication no\nAllowTcpForwarding no\n",
		address, hostKey, r.Key, account.Username, strings.Join(env, " "))))
	sshd.Env = []string{}
	must(sshd.Start())
	t.Cleanup(func() {
		_ = sshd.Process.Signal(syscall.SIGTERM)
		if _ = sshd.Wait(); t.Failed() {
			t.Logf("sshd:\n%s", r.ReadFile(log))
		}
	})
	Eventually(t, "sshd listens", func() bool { return strings.Contains(r.ReadFile(log), "Server listening") })

	relay, err := net.Listen("tcp", "127.0.0.1:0")
	must(err)
	go r.relay(relay, address)
	t.Cleanup(func() {
		_ = relay.Close()
		r.Cut()
	})
	ssh, err := exec.LookPath("ssh")
	must(err)
	// Every name leads to the relay, so that no test can reach anything else.
	config := b.WriteFile(".ssh/config", fmt.Sprintf(
		"Host %s *\nHostName 127.0.0.1\nPort %d\nHostKeyAlias %[1]s\nIdentityFile %[3]s\nIdentitiesOnly yes\nIdentityAgent none\nUserKnownHostsFile %s\nGlobalKnownHostsFile /dev/null\n",
		RemoteHost, relay.Addr().(*net.TCPAddr).Port, r.Key, r.KnownHosts))
	// ssh finds its configuration through the password file, not through HOME.
	bin := filepath.Dir(b.WriteFile("ssh-bin/ssh", fmt.Sprintf("#!/bin/sh\nexec %s -F '%s' \"$@\"\n", ssh, config)))
	path := slices.IndexFunc(b.Env, func(entry string) bool { return strings.HasPrefix(entry, "PATH=") })
	b.Env[path] = strings.Replace(b.Env[path], "=", "="+bin+":", 1)
	return r
}

// Program is where berth is installed on the remote machine.
func (r *Remote) Program() string { return filepath.Join(r.Home, ".local", "bin", "berth") }

func (r *Remote) relay(listener net.Listener, sshd string) {
	for {
		near, err := listener.Accept()
		if err != nil {
			return
		}
		r.mu.Lock()
		if r.cut {
			_ = near.Close()
		} else if far, err := net.Dial("tcp", sshd); err == nil {
			r.conns = append(r.conns, near, far)
			go pass(far, near, new(atomic.Int64))
			go pass(near, far, &r.Sent)
		}
		r.mu.Unlock()
	}
}

func pass(to io.WriteCloser, from io.Reader, count *atomic.Int64) {
	defer to.Close()
	for buffer := make([]byte, 64<<10); ; {
		n, err := from.Read(buffer)
		if _, _ = to.Write(buffer[:n]); err != nil {
			return
		}
		count.Add(int64(n))
	}
}

// Cut breaks every connection, and turns new ones away until Mend.
func (r *Remote) Cut() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, conn := range r.conns {
		_ = conn.Close()
	}
	r.cut, r.conns = true, nil
}

// Mend undoes Cut.
func (r *Remote) Mend() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.cut = false
}

// WaitWindows waits until so many windows are attached to the remote host.
func (r *Remote) WaitWindows(count int) {
	r.T.Helper()
	Eventually(r.T, fmt.Sprintf("the remote host has %d windows", count), func() bool { return r.Status().HostPID != nil && len(r.List().Windows) == count })
}

// Asking reports whether b's ssh waits for the window to answer a question that holds text.
func (b *Berth) Asking(text string) bool {
	processes, _ := filepath.Glob("/proc/[0-9]*")
	return slices.ContainsFunc(processes, func(process string) bool {
		question, ours := strings.CutPrefix(b.ReadFile(process+"/cmdline"), b.Executable+"\x00")
		return ours && strings.Contains(question, text) && strings.Contains(b.ReadFile(process+"/environ"), "HOME="+b.Home+"\x00")
	})
}

// Paint is a command that draws a colour.
func Paint(rgb uint32) string {
	return fmt.Sprintf(`printf '\e[48;2;%d;%d;%dm  \e[m\n'`, rgb>>16, rgb>>8&0xff, rgb&0xff)
}

// WaitShell waits until the window shows a remote shell, which paints a colour, and returns its tab.
func (r *Remote) WaitShell(w *Window, rgb uint32) string {
	r.T.Helper()
	r.WaitWindows(1)
	Eventually(r.T, "a remote tab is in view", func() bool { return r.List().Windows[0].Tab != "" })
	tab := string(r.List().Windows[0].Tab)
	r.WaitText(tab, Prompt)
	r.Run("send", tab, Paint(rgb))
	w.WaitColour(rgb)
	return tab
}
