//go:build linux

// Package soak uses Berth hard for a long time. `make soak` runs it at full length.
package soak

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"berth/e2e/harness"
)

var (
	tabCount = flag.Int("tabs", 8, "tabs that print all along")
	length   = flag.Duration("for", 10*time.Second, "how long they print")
	kills    = flag.Int("kills", 3, "how often the window, and then the host, is killed")
	seed     = flag.Uint64("seed", 1, "seed of the random actions")
)

// printer numbers its lines, in bursts of mixed output, until it is told to stop.
const printer = `RANDOM=$1; n=0; long=$(printf 'wrapped %.0s' {1..40})
until [ -e ~/stop ]; do
	for ((i = RANDOM % 40; i >= 0; i--)); do
		case $((++n % 4)) in
		0) echo "line $n plain" ;;
		1) printf 'line %d \e[1;38;2;%d;90;200mcolour\e[m\n' $n $((n % 256)) ;;
		2) echo "line $n 漢字 é 👩‍💻" ;;
		3) echo "line $n $long" ;;
		esac
	done
	((RANDOM % 8)) || printf '\e[?1049h\e[2J\e[5;5Hfull screen\e]0;title %d\a\e[?1049l' $n
	read -rt 0.$((RANDOM % 9 + 1))
done
echo "ended at $n"; read -r`

// printing is a printer's tab, and the last of its lines that has been accounted for.
type printing struct {
	id        string
	pid, seen int
}

// check reads everything since the last look, which must have no gap.
func (p *printing) check(b *harness.Berth) {
	b.T.Helper()
	for line := range strings.Lines(b.Run("read", p.id, "--all")) {
		var n int
		// The last line may be cut short, so only a number with a word after it counts.
		if _, err := fmt.Sscanf(line, "line %d %s", &n, new(string)); err != nil || n <= p.seen {
			continue
		}
		if p.seen++; n != p.seen {
			b.T.Fatalf("%s has line %d where line %d should be", p.id, n, p.seen)
		}
	}
}

// vitals are what must level off.
type vitals struct{ memoryKiB, goroutines, descriptors int }

func vitalsOf(b *harness.Berth) vitals {
	status := b.Status()
	descriptors, _ := os.ReadDir(fmt.Sprintf("/proc/%d/fd", *status.HostPID))
	return vitals{int(1024 * harness.PSS(b.T, *status.HostPID)), status.Goroutines, len(descriptors)}
}

// least leaves out what was only passing through when a sample was taken.
func least(samples []vitals) vitals {
	low := samples[0]
	for _, s := range samples {
		low = vitals{min(low.memoryKiB, s.memoryKiB), min(low.goroutines, s.goroutines), min(low.descriptors, s.descriptors)}
	}
	return low
}

// survivors are the processes that a Berth's host started and that still run.
func survivors(b *harness.Berth) (commands []string) {
	environments, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, path := range environments {
		env, _ := os.ReadFile(path) // One that has just ended, or is somebody else's, is none.
		command, _ := os.ReadFile(filepath.Join(filepath.Dir(path), "cmdline"))
		if bytes.Contains(env, []byte("BERTH_HOME="+b.Dir+"\x00")) && (bytes.Contains(env, []byte("BERTH_PANE=")) || bytes.HasPrefix(command, []byte(b.Executable))) {
			commands = append(commands, string(command))
		}
	}
	return commands
}

func TestTabsPrintOnWhileWindowsDie(t *testing.T) {
	random := rand.New(rand.NewPCG(*seed, 0))
	b := harness.New(t)
	// Scrollback fills up early, so that growth afterwards is a leak.
	b.WriteFile(b.ConfigFile(), "[terminal]\nscrollback_lines = 5000\n"+b.StandInSettings())
	lead := b.OpenAgent("lead")
	helper := lead.Open("helper", "")
	b.OpenWindow()
	printers := make([]*printing, *tabCount)
	for i := range printers {
		printers[i] = &printing{id: b.Run("open", "--", "bash", "-c", printer, "printer", strconv.Itoa(i))}
	}
	for i, tab := range b.Tabs()[2:] {
		printers[i].pid = tab.Panes[0].PID
	}

	var sent int
	var lastSent time.Time
	actions := []func(*printing){
		func(p *printing) {
			b.Try("resize", p.id, fmt.Sprintf("%dx%d", 40+random.IntN(160), 10+random.IntN(50)))
		}, // One in view refuses.
		func(p *printing) { lead.Call("focus", `{"sessionId":%q}`, p.id) },
		func(*printing) { lead.Call("list", `{}`) },
		func(*printing) { lead.Call("read_session", `{"sessionId":"helper"}`) },
		func(*printing) {
			if time.Since(lastSent) > 2*time.Second { // Within an agent's limit.
				sent, lastSent = sent+1, time.Now()
				lead.Call("send_to_session", `{"sessionId":"helper","message":"number %d"}`, sent)
			}
		},
		func(p *printing) { b.Run("close", b.Run("split", p.id, "--", "yes"), "--force") },
		func(*printing) { b.Run("close", b.Shell(), "--force") },
	}

	var samples []vitals
	var killed int
	began, windowSeen := time.Now(), time.Now()
	for step := 0; time.Since(began) < *length || killed < *kills; step++ {
		actions[random.IntN(len(actions))](printers[random.IntN(len(printers))])
		printers[step%len(printers)].check(b)
		samples = append(samples, vitalsOf(b))
		switch windows := b.Status().WindowPIDs; {
		case len(windows) > 0:
			if windowSeen = time.Now(); killed < *kills && time.Since(began) > *length*time.Duration(killed)/time.Duration(*kills) {
				if killed++; killed%3 == 1 {
					b.Kill(windows[0], syscall.SIGSTOP)
					frozenAt := printers[0].seen
					harness.Eventually(t, "programs run on", func() bool { printers[0].check(b); return printers[0].seen > frozenAt+50 })
				}
				b.Kill(windows[0], syscall.SIGKILL)
				harness.Eventually(t, "the host misses it", func() bool { return !slices.Contains(b.Status().WindowPIDs, windows[0]) })
			}
		case time.Since(windowSeen) > 3*time.Second: // The host gives up on a window that keeps dying young.
			b.OpenWindow()
		}
	}

	b.WriteFile("stop", "")
	var lines int
	for _, p := range printers {
		b.WaitText(p.id, "ended at")
		p.check(b)
		if lines += p.seen; !harness.Alive(p.pid) || !strings.Contains(b.Run("read", p.id), fmt.Sprint("ended at ", p.seen)) {
			t.Errorf("%s lost its process or its last lines after %d", p.id, p.seen)
		}
	}
	harness.Eventually(t, "every message has arrived once", func() bool { return len(helper.Prompts()) == sent })

	quarter := len(samples) / 4
	middle, end := least(samples[quarter:2*quarter+1]), least(samples[3*quarter:])
	t.Logf("%d actions, %d lines, %d messages, %d kills; second quarter %+v, last quarter %+v", len(samples), lines, sent, killed, middle, end)
	if end.goroutines > middle.goroutines+10 || end.descriptors > middle.descriptors+5 || end.memoryKiB > middle.memoryKiB*5/4+(48<<10) {
		t.Error("the host does not level off")
	}
	b.Quit()
	harness.Eventually(t, "nothing is left", func() bool { return len(survivors(b)) == 0 })
}
