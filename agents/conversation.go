package agents

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"berth/agents/transcript"
	"berth/shell"
)

// ErrNoConversation says that an agent has saved nothing yet, so a restart would lose nothing.
var ErrNoConversation = errors.New("the agent has no saved conversation yet")

// startSlack allows for how coarsely systems give a process's start.
const startSlack = 2 * time.Second

// follower returns the id of the conversation that a process has open, or "" if there is no news.
// Calls must not overlap.
type follower func(pid int) string

func startOf(running *process.Process) (time.Time, error) {
	created, err := running.CreateTime()
	return time.UnixMilli(created).Add(-startSlack), err
}

// FindConversation returns the id of the conversation that a running Claude Code, Codex, Pi or
// Grok has open. It fails rather than guess. env serves where the process's own cannot be read.
func FindConversation(agent string, pid int, env shell.Env) (string, error) {
	running, err := process.NewProcess(int32(pid))
	if err != nil {
		return "", err
	}
	started, err := startOf(running)
	if err != nil {
		return "", err
	}
	if own, err := running.Environ(); err == nil && shell.Env(own).Get("HOME") != "" {
		env = own
	}
	stores := transcript.Locate(env)
	var id string
	switch agent {
	case Claude:
		id = registeredConversation(stores, pid, started)
	case Codex:
		id = lockedConversation(stores, running)
	case Grok:
		id = followGrok(env)(pid)
	case Pi:
	default:
		return "", fmt.Errorf("the conversations of %s cannot be read", agent)
	}
	if id != "" {
		return id, nil
	}
	dir, err := running.Cwd()
	if err != nil {
		return "", err
	}
	switch files := stores.WrittenSince(agent, dir, started); len(files) {
	case 0:
		return "", ErrNoConversation
	case 1:
		return files[0].ID, nil
	default:
		return "", fmt.Errorf("%d conversations in %s could be this agent's; resume the right one from the history", len(files), dir)
	}
}

// registeredConversation reads the record that Claude Code keeps of each of its processes.
func registeredConversation(stores transcript.Stores, pid int, started time.Time) string {
	var record struct {
		SessionID string
		StartedAt int64
	}
	data, _ := os.ReadFile(filepath.Join(stores.Claude, "sessions", strconv.Itoa(pid)+".json"))
	if json.Unmarshal(data, &record) != nil || record.StartedAt < started.UnixMilli() || !transcript.ValidID(record.SessionID) {
		return ""
	}
	return record.SessionID
}

// lockedConversation returns the thread whose lock Codex took last. It holds those it has left for a while.
func lockedConversation(stores transcript.Stores, running *process.Process) (id string) {
	files, _ := running.OpenFiles()
	var latest time.Time
	for _, open := range files {
		thread := strings.TrimSuffix(filepath.Base(open.Path), ".lock")
		if filepath.Base(filepath.Dir(open.Path)) != "thread-writer-locks" || !transcript.ValidID(thread) {
			continue
		}
		info, err := os.Stat(open.Path)
		if err != nil || info.ModTime().Before(latest) {
			continue
		}
		if file, saved := stores.Find(Codex, thread); !saved || !file.IsSubagent() {
			id, latest = thread, info.ModTime()
		}
	}
	if id == "" {
		// npm's shim may run Codex as its child.
		children, _ := running.Children()
		for _, child := range children {
			if name, _ := child.Name(); programName(name) == Codex {
				id = cmp.Or(id, lockedConversation(stores, child))
			}
		}
	}
	return id
}
