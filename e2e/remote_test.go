//go:build linux

package e2e

import (
	"fmt"
	"image"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/creack/pty"

	"berth/e2e/harness"
	"berth/protocol"
)

const warningColour, dangerColour = 0xe5b25d, 0xf0787e

func withRemote(t *testing.T, theme string) (*harness.Berth, *harness.Remote) {
	b := start(t)
	b.WriteFile(b.ConfigFile(), "[appearance]\ntheme = '"+theme+"'\n")
	return b, b.StartRemote()
}

func TestARemoteBuildOutlastsACutLink(t *testing.T) {
	b, r := withRemote(t, "dark")
	b.Env = append(b.Env, "ONLY_HERE=private")
	r.WriteFile("src/app/Makefile", "all:\n\t@echo compiling; until [ -e go ]; do sleep 0.02; done; echo built; touch done\n")
	r.Git("src", "init")
	w := b.OpenWindow("ssh", harness.RemoteHost, "src/app")
	tab := r.WaitShell(w, 0x01c803)
	w.Type(`echo "in $PWD, $ONLY_HERE."; make && ` + harness.Paint(0x0203c8) + "\n")
	r.WaitText(tab, "in "+r.Home+"/src/app, .")
	r.WaitText(tab, "compiling")
	harness.Eventually(t, "the host says where its changed files are", func() bool {
		git := r.List().Workspaces[0].Git
		return git != nil && git.Checkout == filepath.Join(r.Home, "src")
	})
	before := r.Tabs()[0].Panes[0]
	w.Keep("remote-connected", steadyShot(t, w))

	r.Cut()
	w.WaitColour(warningColour)
	w.Type("touch replayed\n")
	w.Keep("remote-cut", steadyShot(t, w))
	r.WaitWindows(0)
	r.WriteFile("src/app/go", "")
	r.WaitText(tab, "built")
	changing(t, w, func() { w.Run("xdotool", "windowsize", "--sync", w.XID, "1000", "640") })
	r.Mend()
	w.WaitColour(0x0203c8)
	harness.Eventually(t, "the pane takes the size that the window got meanwhile", func() bool { return r.Tabs()[0].Panes[0].Size.Cols < before.Size.Cols })
	same(t, "the shell", r.Tabs()[0].Panes[0].PID, before.PID)
	same(t, "the remote's own windows", len(r.Status().WindowPIDs), 0)

	w.Type(`printf '\e]52;c;Y29waWVk\a\e]52;c;?\a'; read -t 0.3 -n 1 heard; echo "heard [$heard]"` + "\n")
	r.WaitText(tab, "heard []")
	harness.Eventually(t, "the text is on this clipboard", func() bool { return w.Selection("clipboard") == "copied" })
	if text := r.Run("read", tab) + b.Run("read", string(b.Tabs()[0].ID)); strings.Contains(text, "replayed") {
		t.Errorf("keys typed during the cut arrived:\n%s", text)
	}

	// Keys follow the workspace shortcut at once, in both directions.
	w.Key("shift+alt+Next")
	w.Type("echo here >where\n")
	w.Key("shift+alt+Next")
	w.Type("echo there >where\n")
	waitFile(b, "where", "here\n")
	waitFile(r.Berth, "src/app/where", "there\n")

	w.Close()
	r.WaitWindows(0)
	w = b.OpenWindow()
	w.WaitColour(0x0203c8)
	palette(w, "Connect to another")
	w.Keep("remote-picker", steadyShot(t, w))
	w.Type("Disconnect\n")
	r.WaitWindows(0)
	w.Type("echo back >where\n")
	waitFile(b, "where", "back\n")
	same(t, "the shell after disconnecting", r.Tabs()[0].Panes[0].PID, before.PID)
}

func TestARemoteAgentAsksHere(t *testing.T) {
	b, r := withRemote(t, "dark")
	r.WriteFile(r.ConfigFile(), r.StandInSettings())
	a := r.OpenAgent("asker")
	w := b.OpenWindow("ssh", harness.RemoteHost)
	harness.Eventually(t, "the agent is in view", func() bool { return w.Run("xdotool", "getwindowname", w.XID) == "asker on devbox — Berth" })
	b.Run("call", "clave_focus", fmt.Sprintf(`{"sessionId":%q}`, b.Tabs()[0].ID))
	harness.Eventually(t, "a local command brings its tab into view", func() bool { return !strings.Contains(w.Run("xdotool", "getwindowname", w.XID), harness.RemoteHost) })
	reply := request(t, a, runAction(r.Berth, `printf %s "$API_KEY" > got`))
	openCard(t, w)
	w.Type(madeUpValue)
	w.Keep("remote-secret", steadyShot(t, w))
	w.Key("Return")
	same(t, "the status", statusOf(t, reply()).State, protocol.SecretCompleted)
	same(t, "the value there", r.ReadFile("got"), madeUpValue)
	noFileHolds(t, b.Dir, madeUpValue)

	// A remote agent's focus never takes the keyboard from a local pane.
	a.Call("focus", `{"sessionId":"mine"}`)
	w.Type("echo still >where\n")
	waitFile(b, "where", "still\n")
}

func lockKey(t *testing.T, r *harness.Remote) {
	t.Helper()
	r.WriteFile(r.KnownHosts, "")
	if output, err := exec.Command("ssh-keygen", "-p", "-a", "1", "-P", "", "-N", "open sesame", "-f", r.Key).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
}

func TestSSHAsksInTheWindow(t *testing.T) {
	b, r := withRemote(t, "light")
	lockKey(t, r)
	r.WriteFile("work/site/index.html", "")
	w := b.OpenWindow()
	palette(w, "Connect to another")
	w.Type(harness.RemoteHost + "\n")
	// Behind a dialog the sidebar is dimmed.
	plain := func() bool { return w.Shot().RGBAAt(100, 500).R > 0xe0 }
	asked := func(about string) {
		t.Helper()
		harness.Eventually(t, "ssh asks about the "+about, func() bool { return !plain() && b.Asking(about) })
		w.Keep("remote-"+about, steadyShot(t, w))
	}
	asked("authenticity")
	harness.Eventually(t, "the host's key is stored", func() bool {
		if b.Asking("authenticity") && !plain() {
			w.Key("Return")
		}
		steadyShot(t, w)
		return r.ReadFile(r.KnownHosts) != ""
	})
	asked("passphrase")
	w.Type("open sesame\n")
	tab := r.WaitShell(w, 0x01c803)

	w.Key("ctrl+shift+o")
	w.Type("work/si")
	w.Keep("remote-folder", steadyShot(t, w))
	w.Type("te\n")
	harness.Eventually(t, "the folder is a remote workspace", func() bool { return len(r.List().Workspaces) == 2 })
	w.Keep("remote-light", steadyShot(t, w))

	// The question of a reconnection takes no key.
	w.Key("shift+alt+Next")
	r.Cut()
	r.Mend()
	harness.Eventually(t, "ssh asks again", func() bool { return b.Asking("passphrase") })
	w.Keep("remote-asks-again", steadyShot(t, w))
	w.Type("echo mine >where\n")
	waitFile(b, "where", "mine\n")
	palette(w, "Connect to another")
	w.Key("Return")
	asked("passphrase")
	w.Type("open sesame\n")
	r.WaitWindows(1)
	holds(t, r.Run("read", tab), harness.Prompt)
}

func TestSSHAsksInTheTerminal(t *testing.T) {
	b, r := withRemote(t, "dark")
	lockKey(t, r)
	b.StartDisplay()
	command := b.Command("ssh", harness.RemoteHost)
	terminal, err := pty.Start(command)
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	go command.Wait() //nolint:errcheck // The window ends with its host.
	var mu sync.Mutex
	var printed []byte
	go func() {
		for piece := make([]byte, 1024); ; {
			n, err := terminal.Read(piece)
			if err != nil {
				return
			}
			mu.Lock()
			printed = append(printed, piece[:n]...)
			mu.Unlock()
		}
	}()
	for _, exchange := range [][2]string{{"(yes/no", "yes"}, {"passphrase", "open sesame"}} {
		harness.Eventually(t, "ssh asks "+exchange[0], func() bool {
			mu.Lock()
			defer mu.Unlock()
			return strings.Contains(string(printed), exchange[0])
		})
		_, _ = io.WriteString(terminal, exchange[1]+"\n")
	}
	r.WaitShell(b.NextWindow(), 0x01c803)
}

func TestSSHFailuresNameTheFix(t *testing.T) {
	b, r := withRemote(t, "dark")
	b.StartDisplay()
	refused(b, "is not a host", "ssh", "--", "-oProxyCommand=touch proxied")
	refused(b, "is not a host", "ssh", "--", "-v")
	refused(b, "there is no folder "+filepath.Join(r.Home, "it's; not"), "ssh", harness.RemoteHost, "~/it's; not")

	if err := os.Remove(r.Program()); err != nil {
		t.Fatal(err)
	}
	refused(b, "berth is not installed on devbox; copy the server build", "ssh", harness.RemoteHost)
	w := b.OpenWindow()
	palette(w, "Connect to another")
	w.Type(harness.RemoteHost + "\n")
	w.WaitColour(dangerColour)
	w.Keep("remote-missing", steadyShot(t, w))
	w.Click(image.Pt(680, 379))
	harness.Eventually(t, "the command alone is copied", func() bool { return strings.HasPrefix(w.Selection("clipboard"), "ssh devbox 'mkdir") })

	r.WriteFile(r.Program(), "#!/bin/sh\necho 'Welcome!'; echo 'berth-bridge {\"bridge\":{\"revision\":99,\"version\":\"9.0.0\"}}'\n")
	refused(b, "berth 9.0.0 on devbox cannot work with this one", "ssh", harness.RemoteHost)
	r.WriteFile(r.Key+".pub", "")
	refused(b, "Permission denied", "ssh", harness.RemoteHost)
	same(t, "the remote host", r.Status().HostPID, nil)
}

func TestRemotePanesBesideALocalBoard(t *testing.T) {
	b, r := withRemote(t, "dark")
	r.WriteFile(r.ConfigFile(), r.StandInSettings())
	a := r.OpenAgent("writer")
	w := b.OpenWindow("ssh", harness.RemoteHost)
	harness.Eventually(t, "the agent is in view", func() bool { return w.Run("xdotool", "getwindowname", w.XID) == "writer on devbox — Berth" })
	changing(t, w, func() { a.Call("open_side_panel", `{"path":%q}`, r.WriteFile("plan.md", "# Plan\n")) })
	steadyShot(t, w)
	w.Click(image.Pt(950, 300))
	steadyShot(t, w)
	w.Type("more")
	harness.Eventually(t, "the edit is saved there", func() bool { return strings.Contains(r.ReadFile("plan.md"), "more") })

	w.Key("ctrl+grave")
	harness.Eventually(t, "the panel opens there", func() bool { return r.List().Windows[0].Panel != "" })
	panel := string(r.List().Windows[0].Panel)
	r.WaitText(panel, harness.Prompt)
	w.Type(harness.Paint(0x01c803) + "\n")
	w.WaitColour(0x01c803)
	w.Keep("remote-panes", steadyShot(t, w))

	w.Key(boardKey)
	harness.Eventually(t, "a local board covers it", func() bool { return b.List().Windows[0].Board != "" && w.Find(0x01c803).Empty() })
	same(t, "the title", w.Run("xdotool", "getwindowname", w.XID), "Board — Berth")
	w.Key(boardKey)
	w.WaitColour(0x01c803)
	w.Click(image.Pt(700, 600))

	// The keyboard stays in the panel across a reconnection.
	harness.Eventually(t, "the panel has the keyboard", func() bool { return string(r.List().Windows[0].Keyed) == panel })
	steadyShot(t, w)
	r.Cut()
	r.WaitWindows(0)
	r.Run("send", panel, harness.Paint(0x0203c8))
	r.Mend()
	w.WaitColour(0x0203c8)
	w.Type("echo af''ter\n")
	r.WaitText(panel, "after")
}
