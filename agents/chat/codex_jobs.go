package chat

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"os"
	"slices"
	"strings"
	"sync/atomic"
)

// codexJob is a command that Codex has left running, whose output comes as events.
type codexJob struct {
	output  *spool
	printed int
	status  atomic.Int32
}

func (j *codexJob) print(text string) {
	j.printed += len(text)
	j.output.put(text)
}

func (j *codexJob) end(it codexItem) int32 {
	// The first output may not have been found.
	if len(it.AggregatedOutput) > j.printed {
		const clearAll = "\x1b[H\x1b[2J\x1b[3J"
		j.print(clearAll + it.AggregatedOutput)
	}
	if it.ExitCode != nil && *it.ExitCode >= 0 {
		j.status.Store(int32(*it.ExitCode))
	}
	j.output.close()
	return j.status.Load()
}

func (j *codexJob) follow(ctx context.Context, to io.Writer) int {
	defer context.AfterFunc(ctx, j.output.close)()
	defer j.output.close()
	_, _ = io.Copy(to, j.output) // It fails when the tab has closed.
	return int(j.status.Load())
}

// findJobs asks which of a thread's running commands are in the background. After a turn the others are over.
func (d *codex) findJobs(thread string, turnEnded bool) {
	var unknown []string
	for key := range d.open {
		if owner, isCommand := d.threads[key]; isCommand && owner == thread && d.jobs[key] == nil {
			unknown = append(unknown, key)
		}
	}
	if unknown == nil {
		return
	}
	d.call("thread/backgroundTerminals/list", raw(codexParams{Thread: thread}), func(result json.RawMessage, _ string) {
		for _, listed := range decode[struct {
			Data []struct{ ItemID, ProcessID string }
		}](result).Data {
			if e := d.open[listed.ItemID]; e != nil && d.jobs[listed.ItemID] == nil && slices.Contains(unknown, listed.ItemID) {
				// Codex sends no event for what a command prints in its first moments.
				d.rewrite(listed.ItemID, overlapped(d.firstOutput(listed.ItemID), string(e.text)))
				d.jobs[listed.ItemID] = d.startJob(e, codexParams{Thread: thread, Process: listed.ProcessID})
			}
		}
		for _, key := range unknown {
			if turnEnded && d.jobs[key] == nil {
				d.finish(key, Stopped)
			}
		}
	})
}

func (d *codex) startJob(e *entry, process codexParams) *codexJob {
	job := &codexJob{output: newSpool()}
	job.status.Store(statusStopped)
	job.print(string(e.text))
	d.newJobs = append(d.newJobs, Job{Command: e.Subject, Follow: job.follow, Stop: func() error {
		d.change(func() {
			d.call("thread/backgroundTerminals/terminate", raw(process), d.showFailure)
		})
		return nil
	}})
	return job
}

// firstOutput returns what the model was told that a command had printed, which only the end of
// Codex's transcript has. It is empty if that cannot be found.
func (d *codex) firstOutput(call string) string {
	const searched = 1 << 20
	file, err := os.Open(d.transcript)
	if err != nil {
		return ""
	}
	defer file.Close()
	_, _ = file.Seek(-searched, io.SeekEnd) // A shorter file is read from its start.
	end, _ := io.ReadAll(file)
	for line := range bytes.Lines(end) {
		if !bytes.Contains(line, raw(call)) {
			continue
		}
		result := decode[struct{ Payload struct{ Output blocks } }](line).Payload.Output.text()
		if _, output, found := strings.Cut(result, "\nOutput:\n"); found {
			return plain(output)
		}
	}
	return ""
}

// overlapped joins two texts, of which the second may begin anywhere in the first or after it.
func overlapped(first, second string) string {
	const enough = 256
	for at := range first {
		if rest := first[at:]; second != "" && strings.HasPrefix(second, rest[:min(len(rest), len(second), enough)]) {
			return first[:at] + second
		}
	}
	return first + second
}
