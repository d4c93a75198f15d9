package chat

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"time"
)

// Job is a command that an agent has left running.
type Job struct {
	Command string
	// Follow copies the output until the command ends, or ctx does, and returns its exit status.
	// It must be called, once.
	Follow func(ctx context.Context, to io.Writer) (status int)
	// Stop ends the command. It is nil where that cannot be done.
	Stop func() error
}

const (
	// statusStopped is what a shell reports for a command that was told to end.
	statusStopped = 128 + 15
	followPause   = 100 * time.Millisecond
)

// claudeTask is what Claude Code's result says of a command that it has put in the background.
type claudeTask struct {
	ID   string `json:"backgroundTaskId"`
	Path string `json:"backgroundOutputPath"`
}

// isReal keeps a forged event from showing some other file.
func (t claudeTask) isReal() bool {
	info, err := os.Lstat(t.Path)
	return err == nil && info.Mode().IsRegular() && filepath.Base(t.Path) == t.ID+".output" && filepath.Base(filepath.Dir(t.Path)) == "tasks"
}

// claudeTrailer is the line that Claude Code adds to a task's output when it has ended.
var claudeTrailer = regexp.MustCompile(`\n\[(?:exited with code (\d{1,9})|killed[^\]\n]*)\]\n$`)

func (t claudeTask) follow(ctx context.Context, to io.Writer) int {
	file, err := os.Open(t.Path)
	if err != nil {
		fmt.Fprintln(to, err)
		return 1
	}
	defer file.Close()
	var end tail
	for {
		over := ctx.Err() != nil
		if _, err := io.Copy(io.MultiWriter(to, &end), file); err != nil {
			return 1
		}
		trailer := claudeTrailer.FindSubmatch(end.kept)
		if trailer != nil && trailer[1] != nil {
			status, _ := strconv.Atoi(string(trailer[1]))
			return status
		} else if trailer != nil || over {
			return statusStopped
		}
		select {
		case <-ctx.Done():
		case <-time.After(followPause):
		}
	}
}

// JobInHook returns the background command that an event of Claude Code's hooks tells of, if any.
func JobInHook(event []byte) (Job, bool) {
	hook := decode[struct {
		Name  string                   `json:"hook_event_name"`
		Input struct{ Command string } `json:"tool_input"`
		Task  claudeTask               `json:"tool_response"`
	}](event)
	if hook.Name != "PostToolUse" || !hook.Task.isReal() {
		return Job{}, false
	}
	return Job{Command: plain(hook.Input.Command), Follow: hook.Task.follow, Stop: stopWriters(hook.Task.Path)}, true
}
