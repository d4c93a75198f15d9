//go:build unix

package host

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"berth/config"
	"berth/protocol"
	"berth/secret"
	"berth/workspace"
)

func quietHome(t *testing.T) (home string, _ config.Paths) {
	home = t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("BERTH_HOME", home)
	paths, err := config.Locate()
	check(t, err)
	check(t, os.WriteFile(paths.Config, []byte("[notifications]\nenabled = false\n"), 0o600))
	return home, paths
}

func TestAFaultInAnApprovedActionSparesTheHost(t *testing.T) {
	_, paths := quietHome(t)
	h, err := Open(paths, nil)
	check(t, err)
	defer h.listener.Close()
	asker := &caller{ctx: t.Context(), self: &workspace.Pane{ID: workspace.NewPaneID()}}
	ask := func() error {
		_, err := h.enforce(asker, ruling{card: true}, nil, "request", func(*caller) (json.RawMessage, error) { panic("on purpose") })
		return err
	}
	if err := ask(); !errors.Is(err, protocol.ErrPending) {
		t.Fatalf("the request gave %v, and no card", err)
	}
	check(t, h.look(func() error {
		return h.answerLocked(nil, protocol.AnswerArgs{Prompt: h.cards[0].ID, Reply: protocol.AllowOnce})
	}))
	if err := ask(); err == nil || !strings.Contains(err.Error(), "fault") {
		t.Errorf("the outcome is %v", err)
	}
}

func TestAgentsCannotGrowTheStateForEver(t *testing.T) {
	home, _ := quietHome(t)
	h := &Host{state: &workspace.State{}, openings: deeds{}}
	in, agent := h.state.AddWorkspace(home), &caller{self: &workspace.Pane{ID: workspace.NewPaneID()}}
	for range maxEmptyGroups {
		clear(h.openings) // As if a minute had passed.
		_, err := mayCreateGroup(h, agent, &protocol.CreateGroupArgs{})
		check(t, err)
		_, err = h.createGroupLocked(agent, protocol.CreateGroupArgs{Name: "Group"})
		check(t, err)
	}
	if _, err := mayCreateGroup(h, agent, &protocol.CreateGroupArgs{}); err == nil {
		t.Error("one more empty group is allowed")
	}
	group := in.Groups[0]
	for saved := range maxSavedInGroup + 1 {
		clear(h.openings)
		if _, err := mayAddTerminal(h, agent, &protocol.AddTerminalArgs{Group: protocol.GroupTarget(group.ID)}); (err == nil) != (saved < maxSavedInGroup) {
			t.Fatalf("with %d saved terminals, another gives %v", saved, err)
		}
		group.Terminals = append(group.Terminals, &workspace.Terminal{})
	}
}

func TestASecretRequestExpires(t *testing.T) {
	home, paths := quietHome(t)
	synctest.Test(t, func(t *testing.T) {
		h, err := Open(paths, nil)
		check(t, err)
		defer h.listener.Close()
		asker := &caller{ctx: t.Context(), self: &workspace.Pane{ID: workspace.NewPaneID()}}
		h.callers[asker] = struct{}{}

		start := time.Now()
		action := secret.Action{Type: "run", Cwd: home, EnvVar: "KEY", Command: `echo "$KEY" > ran`}
		status, err := h.requestSecret(asker, protocol.SecretArgs{Description: "Why", Action: action, Wait: time.Hour})
		check(t, err)
		if waited := time.Since(start); status.State != protocol.SecretExpired || waited != 10*time.Minute {
			t.Fatalf("after %v the request is %s", waited, status.State)
		}

		_, err = h.giveSecret(asker.background(), protocol.GiveSecretArgs{Prompt: status.Request, Value: "too late"})
		h.ending.Wait()
		if _, ran := os.Stat(filepath.Join(home, "ran")); ran == nil || err == nil || !strings.Contains(err.Error(), "not used") {
			t.Errorf("a late value gave %v, or was used", err)
		}
		time.Sleep(secretLife + time.Second)
		if _, err := h.secretResult(asker, protocol.SecretResultArgs{Request: status.Request}); err == nil {
			t.Error("the outcome is kept for ever")
		}
	})
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
