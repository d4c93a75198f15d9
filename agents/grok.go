package agents

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"berth/agents/transcript"
	"berth/shell"
)

// grokSession is an entry in Grok's list of what each of its processes has open.
type grokSession struct {
	ID     string    `json:"session_id"`
	PID    int       `json:"pid"`
	Opened time.Time `json:"opened_at"`
}

func followGrok(env shell.Env) follower {
	return func(pid int) string {
		var open []grokSession
		data, _ := os.ReadFile(filepath.Join(transcript.Locate(env).Grok, "active_sessions.json"))
		started, err := startOf(&process.Process{Pid: int32(pid)})
		if err != nil || json.Unmarshal(data, &open) != nil {
			return ""
		}
		open = slices.DeleteFunc(open, func(s grokSession) bool { return s.Opened.Before(started) || !transcript.ValidID(s.ID) })
		slices.SortFunc(open, func(a, b grokSession) int { return b.Opened.Compare(a.Opened) })
		i := slices.IndexFunc(open, func(s grokSession) bool { return s.PID == pid })
		if i < 0 {
			// npm's shim runs Grok as its child.
			i = slices.IndexFunc(open, func(s grokSession) bool {
				parent, _ := (&process.Process{Pid: int32(s.PID)}).Ppid()
				return int(parent) == pid
			})
		}
		if i < 0 {
			return ""
		}
		return open[i].ID
	}
}
