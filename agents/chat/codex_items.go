package chat

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"berth/workspace/git"
)

const commandTitle = "Shell"

type codexItem struct {
	Type, ID, Status, Text string
	// Content is a message's parts, or reasoning's paragraphs.
	Content json.RawMessage
	Summary []string
	// Questions do not hold the turn up; the next message answers them.
	Questions []struct {
		Title   string
		Options []string
	}

	Command, AggregatedOutput string
	ExitCode                  *int
	Changes                   json.RawMessage

	Server, Tool, Query, Path, Prompt string
	Arguments                         json.RawMessage
	Result                            struct{ Content blocks }
	Error                             rpcError
}

var codexOutcomes = map[string]Progress{"failed": Failed, "declined": Denied, "inProgress": Stopped, "interrupted": Stopped}

// describe returns an item of no kind for one that is not shown.
func (d *codex) describe(it codexItem) Item {
	switch it.Type {
	case "agentMessage", "plan":
		item := Item{Kind: Answer, Text: it.Text}
		for _, q := range it.Questions {
			if !strings.Contains(it.Text, q.Title) {
				item.Text += "\n\n" + strings.Join(append([]string{q.Title}, q.Options...), "\n- ")
			}
		}
		return item
	case "reasoning":
		return Item{Kind: Thinking, Text: cmp.Or(strings.Join(it.Summary, "\n\n"), strings.Join(decode[[]string](it.Content), "\n\n"))}
	case "commandExecution":
		return Item{Kind: Tool, Title: commandTitle, Subject: withoutShell(it.Command), Text: it.AggregatedOutput}
	case "fileChange":
		item := Item{Kind: Tool, Title: "Edit", Diffs: d.diffs(it.Changes)}
		item.Subject = pathsOf(item.Diffs)
		return item
	case "mcpToolCall":
		return Item{Kind: Tool, Title: mcpTitle(it.Server, it.Tool), Input: indented(it.Arguments), Text: cmp.Or(it.Error.Message, it.Result.Content.text())}
	case "collabAgentToolCall":
		return Item{Kind: Tool, Title: "Agent: " + it.Tool, Subject: it.Prompt}
	case "webSearch":
		return Item{Kind: Tool, Title: "Web search", Subject: it.Query}
	case "imageView":
		return Item{Kind: Tool, Title: "View image", Subject: d.shortPath(it.Path)}
	case "contextCompaction":
		return Item{Kind: Event, Text: compactedText}
	}
	return Item{}
}

func (d *codex) hearItem(thread string, it codexItem, complete bool) {
	item, nested := d.describe(it), thread != d.id
	if item.Kind != "" && !complete && item.Title != commandTitle {
		d.findJobs(thread, false) // The model has gone on, so it no longer waits for its commands.
	}
	if item.Nested = nested; item.Kind == "" || (nested && item.Kind != Tool) {
		return
	}
	d.finish(retryKey, "")
	if d.open[it.ID] == nil && (item.Kind == Tool || (complete && item.Text != "")) {
		d.begin(it.ID, item)
	}
	if !complete {
		if it.Changes != nil {
			d.edits[it.ID] = it.Changes
		} else if item.Title == commandTitle {
			d.threads[it.ID] = thread
		}
		return
	}
	if e := d.open[it.ID]; e != nil {
		if e.Subject, e.Diffs, e.ExitCode = plain(item.Subject), item.Diffs, it.ExitCode; item.Text != "" {
			d.rewrite(it.ID, item.Text)
		}
		outcome := codexOutcomes[it.Status]
		if job := d.jobs[it.ID]; job != nil && job.end(it) == statusStopped {
			e.ExitCode, outcome = nil, Stopped
		}
		d.finish(it.ID, outcome)
	}
	delete(d.edits, it.ID)
	delete(d.jobs, it.ID)
	delete(d.threads, it.ID)
}

// withoutShell returns the script of "/bin/bash -lc SCRIPT", and any other command as it is.
func withoutShell(command string) string {
	words, err := shellquote.Split(command)
	if err == nil && len(words) == 3 && (words[1] == "-lc" || words[1] == "-c") && slices.Contains([]string{"/bin", "/usr/bin"}, filepath.Dir(words[0])) &&
		slices.Contains([]string{"sh", "bash", "zsh"}, filepath.Base(words[0])) {
		return words[2]
	}
	return command
}

func (d *codex) diffs(changes json.RawMessage) (files []git.File) {
	for _, change := range decode[[]struct {
		Path, Diff string
		Kind       struct {
			Type   string
			MoveTo string `json:"move_path"`
		}
	}](changes) {
		switch kind := change.Kind; {
		case kind.Type == "add":
			files = append(files, compared(d.changedFile(change.Path, git.Added), "", change.Diff))
		case kind.Type == "delete":
			files = append(files, compared(d.changedFile(change.Path, git.Deleted), change.Diff, ""))
		case kind.MoveTo != "":
			file := d.changedFile(kind.MoveTo, git.Renamed)
			file.OldPath = d.shortPath(change.Path)
			files = append(files, file.WithHunks(change.Diff))
		default:
			files = append(files, d.changedFile(change.Path, git.Modified).WithHunks(change.Diff))
		}
	}
	return files
}

func pathsOf(files []git.File) string {
	var paths []string
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	return strings.Join(paths, ", ")
}
