package chat

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"

	"berth/agents"
	"berth/workspace/git"
)

const (
	questionTool = "AskUserQuestion"
	planTool     = "ExitPlanMode"
)

// claudeInput has the arguments of Claude Code's own tools that are worth showing by themselves.
type claudeInput struct {
	Command, Pattern, URL, Query, Skill, Description, Plan, Content string

	Path       string `json:"file_path"`
	Old        string `json:"old_string"`
	New        string `json:"new_string"`
	ReplaceAll bool   `json:"replace_all"`
	Unconfined bool   `json:"dangerouslyDisableSandbox"`
	Questions  []askedQuestion
}

// claudeOutcome is the detail beside a tool's result.
type claudeOutcome struct {
	claudeTask
	Type, FilePath, Content string
	StructuredPatch         []struct {
		OldStart, OldLines, NewStart, NewLines int
		Lines                                  []string
	}
}

func (d *claude) toolItem(name string, arguments json.RawMessage) Item {
	item := Item{Kind: Tool, Title: name, Input: indented(arguments)}
	if rest, isMCP := strings.CutPrefix(name, "mcp__"); isMCP {
		server, tool, _ := strings.Cut(rest, "__")
		item.Title = mcpTitle(server, tool)
		return item
	}
	in := decode[claudeInput](arguments)
	item.Subject = cmp.Or(in.Command, d.shortPath(in.Path), in.Pattern, in.URL, in.Query, in.Skill, in.Description)
	switch {
	case (name == "Bash" || name == "PowerShell") && !in.Unconfined:
		item.Input = ""
	case name == planTool:
		item.Title, item.Input = "Plan", in.Plan
	case name == questionTool && len(in.Questions) > 0:
		item.Title, item.Subject, item.Input = "Question", in.Questions[0].Question, ""
	}
	return item
}

func mcpTitle(server, tool string) string {
	if server == agents.ServerName {
		return "Berth: " + strings.ReplaceAll(strings.TrimPrefix(tool, server+"_"), "_", " ")
	} else if strings.HasPrefix(tool, server+"_") {
		return tool
	}
	return server + ": " + tool
}

// taskInText is needed for a sub-agent's results, which come without a claudeOutcome.
var taskInText = regexp.MustCompile(`^Command .*\bID: (\w+)\b.* Output is being written to: (.+?\.output)`)

// hearResults opens tabs for background commands only if they are live.
func (d *claude) hearResults(content blocks, outcome claudeOutcome, live bool) {
	for _, part := range content {
		key := part.ToolUseID
		e := d.open[key]
		if part.Type != "tool_result" || e == nil {
			continue
		}
		var progress Progress
		text := part.Content.text()
		if task := taskInText.FindStringSubmatch(text); task != nil && e.Nested {
			outcome.claudeTask = claudeTask{task[1], task[2]}
		}
		switch {
		case d.denied[key] || part.IsError && strings.HasPrefix(text, refusal):
			progress = Denied
		case part.IsError && strings.HasPrefix(text, "The user doesn't want to"):
			progress = Stopped
		case part.IsError:
			progress = Failed
			d.write(key, strings.TrimSuffix(strings.TrimPrefix(text, "<tool_use_error>"), "</tool_use_error>"))
		case outcome.Type == "create" || len(outcome.StructuredPatch) > 0:
			e.Diffs, e.Input = []git.File{d.madeEdit(outcome)}, ""
		case outcome.ID != "":
			d.write(key, "Left running in the background.")
		default:
			d.write(key, text)
		}
		delete(d.denied, key)
		if d.finish(key, progress); live && outcome.isReal() {
			d.startJob(e.Subject, outcome.claudeTask)
		}
	}
}

func (d *claude) startJob(command string, task claudeTask) {
	d.tasks[task.ID] = true
	d.newJobs = append(d.newJobs, Job{Command: command, Follow: task.follow, Stop: func() error {
		d.change(func() { d.order(claudeOrder{Subtype: "stop_task", TaskID: task.ID}) })
		return nil
	}})
}

func (d *claude) madeEdit(outcome claudeOutcome) git.File {
	if outcome.Type == "create" {
		return compared(d.changedFile(outcome.FilePath, git.Added), "", outcome.Content)
	}
	var hunks strings.Builder
	for _, hunk := range outcome.StructuredPatch {
		fmt.Fprintf(&hunks, "@@ -%d,%d +%d,%d @@\n%s\n", hunk.OldStart, hunk.OldLines, hunk.NewStart, hunk.NewLines, strings.Join(hunk.Lines, "\n"))
	}
	return d.changedFile(outcome.FilePath, git.Modified).WithHunks(hunks.String())
}

// proposedEdit returns what a call would do to its file as that is now, if that can be told.
func (d *claude) proposedEdit(tool string, in claudeInput) []git.File {
	if tool != "Write" && tool != "Edit" {
		return nil
	}
	info, err := os.Stat(in.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return []git.File{compared(d.changedFile(in.Path, git.Added), "", in.Content+in.New)}
	} else if err != nil || !info.Mode().IsRegular() || info.Size() > git.MaxFileBytes {
		return nil
	}
	data, err := os.ReadFile(in.Path)
	before, after := string(data), in.Content
	if tool == "Edit" {
		before = strings.ReplaceAll(before, "\r\n", "\n") // As Claude Code reads it.
		found := strings.Count(before, in.Old)
		if in.Old == "" || found == 0 || (found > 1 && !in.ReplaceAll) || found*len(in.New) > git.MaxFileBytes {
			return nil
		}
		after = strings.ReplaceAll(before, in.Old, in.New)
	}
	if err != nil {
		return nil
	}
	return []git.File{compared(d.changedFile(in.Path, git.Modified), before, after)}
}

// claudeRequest is a control_request from the CLI.
type claudeRequest struct {
	Subtype     string
	Tool        string `json:"tool_name"`
	ToolUseID   string `json:"tool_use_id"`
	Input       json.RawMessage
	Reason      string            `json:"decision_reason"`
	Suggestions []json.RawMessage `json:"permission_suggestions"`
}

type claudeDecision struct {
	Behavior    string            `json:"behavior"`
	Message     string            `json:"message,omitempty"`
	Input       json.RawMessage   `json:"updatedInput,omitempty"`
	Permissions []json.RawMessage `json:"updatedPermissions,omitempty"`
}

// refusal starts what the agent is told of a denied call.
const refusal = "The user denied this."

// respond takes a nil decision for a request that Berth does not know.
func (d *claude) respond(id string, decision *claudeDecision) {
	type response struct {
		Subtype  string          `json:"subtype"`
		ID       string          `json:"request_id"`
		Decision *claudeDecision `json:"response,omitempty"`
		Error    string          `json:"error,omitempty"`
	}
	answer := response{"success", id, decision, ""}
	if decision == nil {
		answer.Subtype, answer.Error = "error", unsupported
	}
	tell(d.Conversation, struct {
		Type     string   `json:"type"`
		Response response `json:"response"`
	}{"control_response", answer})
}

const unsupported = "Berth does not support this request"

func (d *claude) hearRequest(id string, asked claudeRequest) {
	if asked.Subtype != "can_use_tool" {
		d.respond(id, nil)
		return
	}
	in := decode[claudeInput](asked.Input)
	request, rule := d.describe(asked, in)
	if e := d.open[asked.ToolUseID]; e != nil && request.Diffs != nil {
		e.Diffs, e.Input = request.Diffs, ""
		d.revise(e)
	}
	d.ask(id, request, func(reply Reply) {
		decision := claudeDecision{Behavior: "allow", Input: asked.Input}
		switch {
		case reply.Choice == Deny:
			decision = claudeDecision{Behavior: "deny", Message: refusal}
			if reply.Text != "" {
				decision.Message += " They said: " + reply.Text
			}
		case reply.Choice == AllowAlways:
			decision.Permissions = []json.RawMessage{rule}
		case request.Kind == Questions:
			answers, arguments := map[string]string{}, decode[map[string]json.RawMessage](asked.Input)
			for i, q := range in.Questions {
				answers[q.Question] = strings.Join(reply.Answers[i], ", ")
			}
			arguments["answers"] = raw(answers)
			decision.Input = raw(arguments)
		}
		d.respond(id, &decision)
	})
}

// describe also returns the rule that AllowAlways would add.
func (d *claude) describe(asked claudeRequest, in claudeInput) (request Request, rule json.RawMessage) {
	if asked.Tool == questionTool && len(in.Questions) > 0 {
		return questionsRequest(d.Title, in.Questions), nil
	} else if asked.Tool == planTool {
		return Request{Kind: Plan, Title: "Go ahead with this plan?", Subject: in.Plan}, nil
	}
	item := d.toolItem(asked.Tool, asked.Input)
	request = Request{
		Kind: Permission, Title: "Allow " + item.Title + "?", Reason: asked.Reason,
		Subject: item.Subject, Input: item.Input, Diffs: d.proposedEdit(asked.Tool, in),
	}
	if isWhole(request.Diffs) {
		request.Input = ""
	}
	if in.Command != "" {
		// The agent's description must not push out the CLI's warning.
		request.Reason = strings.TrimSpace(in.Description + "\n" + request.Reason)
	}
	// The first suggestion is the narrowest, and the person is shown all that it allows.
	for _, suggestion := range asked.Suggestions {
		if request.Always = decode[claudeRule](suggestion).String(); request.Always != "" {
			return request, suggestion
		}
	}
	return request, nil
}

type claudeRule struct {
	Type, Behavior, Mode, Destination string
	Rules                             []struct{ ToolName, RuleContent string }
	Directories                       []string
}

var claudeScopes = map[string]string{
	"session": "in this session", "localSettings": "in this project", "projectSettings": "in this project, for everyone", "userSettings": "in every project",
}

// String is empty for a rule that cannot be put in words.
func (r claudeRule) String() string {
	var allowed []string
	switch {
	case r.Type == "addRules" && r.Behavior == "allow":
		for _, rule := range r.Rules {
			allowed = append(allowed, strings.TrimSuffix(rule.ToolName+"("+rule.RuleContent+")", "()"))
		}
	case r.Type == "addDirectories":
		for _, dir := range r.Directories {
			allowed = append(allowed, "access to "+dir)
		}
	case r.Type == "setMode" && r.Mode == "acceptEdits":
		allowed = []string{"all edits"}
	}
	if allowed == nil || claudeScopes[r.Destination] == "" {
		return ""
	}
	return strings.Join(allowed, ", ") + " " + claudeScopes[r.Destination]
}
