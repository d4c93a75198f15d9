//go:build linux

package soak

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"berth/config"
	"berth/e2e/harness"
	"berth/protocol"
	"berth/workspace"
)

func TestTheStateOpensAfterTheHostIsKilledMidWrite(t *testing.T) {
	random := rand.New(rand.NewPCG(*seed, 1))
	b := harness.New(t)
	t.Setenv("BERTH_HOME", b.Dir)
	paths, err := config.Locate()
	if err != nil {
		t.Fatal(err)
	}
	tab := b.Shell()
	b.Run("split", tab)
	for range max(*kills, 12) {
		b.Run("list")
		host := *b.Status().HostPID
		client, err := protocol.Dial(paths, protocol.Caller{Revision: protocol.Revision, Env: b.Env}, protocol.Listener{})
		if err != nil {
			t.Fatal(err)
		}
		// Each rename is on disk before it returns, so the host spends most of its time writing.
		time.AfterFunc(time.Duration(random.IntN(30_000))*time.Microsecond, func() { _ = syscall.Kill(host, syscall.SIGKILL) })
		var done int
		for err == nil {
			if _, err = protocol.RenameTab.Call(client, protocol.RenameTabArgs{Target: protocol.Target(tab), Name: fmt.Sprint(done + 1)}); err == nil {
				done++
			}
		}
		harness.Eventually(t, "the host is gone", func() bool { return !harness.Alive(host) })

		_, state, notice, err := workspace.Open(paths.State)
		if err != nil || notice != "" {
			t.Fatal(notice, err)
		}
		stored := state.Workspaces[0].Tabs[0]
		if len(stored.Panes) != 2 || (done > 0 && stored.Name != fmt.Sprint(done) && stored.Name != fmt.Sprint(done+1)) {
			t.Fatalf("after %d renames the tab is %+v", done, stored)
		}
	}
	if files, _ := filepath.Glob(filepath.Join(paths.State, "state*")); len(files) != 1 {
		t.Errorf("half-written files are left: %v", files)
	}
}
