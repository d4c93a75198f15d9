//go:build linux

package bench

import (
	"fmt"
	"image"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"berth/e2e/harness"
)

// noise gives every cell its own colours, which is the most that a screen can cost to send.
func (s *script) noise() {
	s.printf("\x1b[38;2;%d;%d;%d;48;2;%d;%d;%dm%c", s.IntN(256), s.IntN(256), s.IntN(256), s.IntN(256), s.IntN(256), s.IntN(256), s.between('!', '~'))
}

// BenchmarkRemoteFlood counts what leaves sshd, with ssh's own framing.
func BenchmarkRemoteFlood(b *testing.B) {
	const watched = 4 * time.Second
	berth := newBench(b, "")
	remote := berth.StartRemote()
	window := berth.OpenWindow("ssh", harness.RemoteHost)
	remote.WaitShell(window, 0x01c803)
	screen := watch(b, berth.Display, image.Rect(270, 40, 334, 690).Add(berth.Display.Bounds(window.XID).Min))
	var most float64
	report("%-8s %10s %9s", "", "link MB/s", "frames/s")
	for _, load := range append(workloads(b, berth), generated(berth, "noise", (*script).noise)) {
		tab := remote.Run("open", "--", "sh", "-c", `stty -echo; while cat "$0" "$0" "$0" "$0"; do :; done`, load.file)
		remote.Run("call", "clave_focus", fmt.Sprintf(`{"sessionId":%q}`, tab))
		time.Sleep(time.Second)
		before, start, frames := remote.Sent.Load(), time.Now(), 0
		for last := screen.sum(); time.Since(start) < watched; time.Sleep(15 * time.Millisecond) {
			if now := screen.sum(); now != last {
				last, frames = now, frames+1
			}
		}
		rate := float64(remote.Sent.Load()-before) / 1e6 / time.Since(start).Seconds()
		if most = max(most, rate); frames == 0 {
			b.Errorf("the window showed nothing of %s", load.name)
		}
		report("%-8s %10.2f %9.0f", load.name, rate, float64(frames)/watched.Seconds())
		remote.Run("close", tab, "--force")
	}
	b.ReportMetric(most, "most-link-MB/s")
}

// BenchmarkRemoteAttach times `berth ssh` from nothing to a painted prompt, so it includes the window's own start.
func BenchmarkRemoteAttach(b *testing.B) {
	const tabs, rounds, remoteColour = 50, 5, 0x01c803
	berth := newBench(b, "")
	remote := berth.StartRemote()
	log := logFile(berth, 10_000)
	for range tabs {
		tab := remote.Shell()
		remote.Run("send", tab, "cat "+log+"; "+harness.Paint(remoteColour))
		remote.WaitText(tab, "the end")
	}
	berth.Shell()
	screen := watch(b, berth.Display, wholeScreen)
	var attaching, bare []time.Duration
	for range rounds {
		ssh := exec.Command(filepath.Join(berth.Home, "ssh-bin", "ssh"), harness.RemoteHost, "true")
		start := time.Now()
		if ssh.Env = berth.Env; ssh.Run() != nil {
			b.Fatal("ssh failed")
		}
		bare = append(bare, time.Since(start))

		window := berth.Command("ssh", harness.RemoteHost)
		attaching = append(attaching, timeUntil(b, func() { berth.Display.Start(window) }, screen.shows(remoteColour)))
		end(window)
		remote.WaitWindows(0)
		timeUntil(b, func() {}, func() bool { return !screen.shows(remoteColour)() })
	}
	b.ReportMetric(milliseconds(median(bare)), "ssh-ms")
	b.ReportMetric(milliseconds(median(attaching)-median(bare)), "beyond-ssh-ms")
}
