package chat

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"berth/agents"
	"berth/agents/transcript"
)

func (d *claude) prepare() error {
	command := &d.Command
	command.Args = slices.Concat(command.Args, []string{
		"--print", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose", "--include-partial-messages",
		"--permission-prompt-tool", "stdio",
	})
	if file, found := transcript.Locate(command.Env).Find(agents.Claude, d.id); found && d.Resumed {
		saved, err := os.Open(file.Path)
		if err != nil {
			return err
		}
		defer saved.Close()
		d.replay(saved)
	}
	if d.Role != "" {
		return d.confine()
	}
	// With --print Claude Code would run a folder's hooks and MCP servers without asking.
	if !d.trusts(command.Dir) && !d.trusts(d.Project) {
		command.Args = append(command.Args, "--setting-sources", "user")
		if slices.ContainsFunc([]string{".claude", ".mcp.json", "CLAUDE.md"}, d.isInProject) {
			d.note(Event, "Claude Code has not been told to trust this folder, so its settings, hooks, MCP servers and CLAUDE.md are left out. "+
				"To use them, run `claude` here in a terminal once, accept its question, and open the chat again.")
		}
	}
	return nil
}

func (d *claude) isInProject(name string) bool {
	return slices.ContainsFunc([]string{d.Command.Dir, d.Project}, func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil && filepath.Join(dir, name) != transcript.Locate(d.Command.Env).Claude
	})
}

// trusts reports whether the person has accepted Claude Code's question for a folder or one above it.
func (d *claude) trusts(dir string) bool {
	env := d.Command.Env
	stored, _ := os.ReadFile(filepath.Join(cmp.Or(env.Get("CLAUDE_CONFIG_DIR"), filepath.Dir(transcript.Locate(env).Claude)), ".claude.json"))
	projects := decode[struct {
		Projects map[string]struct{ HasTrustDialogAccepted bool }
	}](stored).Projects
	dir, err := filepath.EvalSymlinks(dir)
	for below := ""; err == nil && dir != below; below, dir = dir, filepath.Dir(dir) {
		if projects[filepath.ToSlash(dir)].HasTrustDialogAccepted {
			return true
		}
	}
	return false
}

func (d *claude) confine() error {
	prompt := filepath.Join(d.Scratch, "role.md")
	d.Command.Args = append(d.Command.Args,
		"--restricted", "--strict-mcp-config", "--disable-slash-commands", "--no-chrome", "--tools=",
		"--system-prompt-file", prompt, "--system-prompt-snapshot", "off")
	// Else "@path" in any message would bring that file in.
	d.Command.Env = d.Command.Env.With("CLAUDE_CODE_DISABLE_FILE_MENTIONS", "1").With("CLAUDE_CODE_DISABLE_AUTO_MEMORY", "1")
	return os.WriteFile(prompt, []byte(d.Role), 0o600)
}

var (
	// claudeTag starts what Claude Code says in the person's name.
	claudeTag      = regexp.MustCompile(`^<[a-z]+[_-][\w -]+>`)
	claudeCommand  = regexp.MustCompile(`(?s)<command-name>(.*?)</command-name>.*<command-args>(.*?)</command-args>`)
	claudePasteTag = regexp.MustCompile(`</?pasted_content[^>]*>`)
)

// replay shows a transcript, whose messages have the same shape as the stream's.
func (d *claude) replay(saved io.Reader) {
	lines := bufio.NewScanner(saved)
	for lines.Buffer(nil, math.MaxInt32); lines.Scan(); {
		if bytes.HasPrefix(lines.Bytes(), []byte(`{"type":"api-request`)) {
			continue // These repeat whole requests, and are most of a file.
		}
		switch r := decode[struct {
			Type, Subtype, PromptSource                              string
			Origin                                                   struct{ Kind string }
			IsSidechain, IsMeta, IsCompactSummary, IsAPIErrorMessage bool
			Message                                                  claudeMessage
			ToolUseResult                                            claudeOutcome
			Attachment                                               struct {
				Type, CommandMode string
				Prompt            blocks
			}
		}](lines.Bytes()); {
		case r.IsSidechain || r.IsMeta || r.IsCompactSummary:
		case r.Subtype == "compact_boundary":
			d.note(Event, compactedText)
		case r.IsAPIErrorMessage:
			d.note(Problem, "%s", r.Message.Content.text())
		case r.Attachment.Type == "queued_command":
			d.replayPrompt(r.Attachment.Prompt, r.Attachment.CommandMode == "prompt")
		case r.Type == "assistant" && r.Message.Model != "<synthetic>":
			d.showBlocks(r.Message.Content, false, false)
		case r.Type == "user":
			d.hearResults(r.Message.Content, r.ToolUseResult, false)
			d.replayPrompt(r.Message.Content, (r.PromptSource == "sdk" || r.PromptSource == "typed") && cmp.Or(r.Origin.Kind, "human") == "human")
		}
	}
	d.stopAll(func(string, *entry) bool { return false })
}

// replayPrompt takes sent for a message that is known to have come from outside the CLI.
func (d *claude) replayPrompt(content blocks, sent bool) {
	text := claudePasteTag.ReplaceAllString(content.text(), "")
	switch {
	case strings.HasPrefix(text, "[Request interrupted"):
		d.note(Event, interruptedText)
	case strings.HasPrefix(text, "<command-") && claudeCommand.MatchString(text):
		command := claudeCommand.FindStringSubmatch(text)
		d.recall(strings.TrimSpace(command[1]+" "+command[2]), 0)
	case sent || !claudeTag.MatchString(text):
		d.recall(text, content.images())
	}
}
