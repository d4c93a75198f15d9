package chat

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"berth/agents"
	"berth/shell"
)

const codexLogin = "codex login"

// codexExtras are the features that give a model tools, or run the person's own code.
var codexExtras = []string{
	"apps", "browser_use", "code_mode", "code_mode_only", "computer_use", "goals", "hooks", "image_generation", "js_repl", "memories",
	"multi_agent", "multi_agent_v2", "plugins", "request_permissions_tool", "shell_snapshot", "shell_tool", "sleep_tool", "tool_suggest", "unified_exec", "view_image",
}

func (d *codex) prepare() error {
	var settings []string
	if d.Role != "" {
		catalog, err := d.writeBareCatalog()
		if err != nil {
			return fmt.Errorf("the tools of Codex's models could not be turned off: %w", err)
		}
		settings = []string{"model_catalog_json=" + string(raw(catalog)), `web_search="disabled"`, "notify=[]", "skills.include_instructions=false"}
		for _, feature := range codexExtras {
			settings = append(settings, "features."+feature+"=false")
		}
	}
	d.Command.Args = slices.Clone(d.Command.Args)
	for _, setting := range settings {
		d.Command.Args = append(d.Command.Args, "-c", setting)
	}
	d.Command.Args = append(d.Command.Args, "app-server")
	d.slashCommands = []string{compactCommand}
	return nil
}

// writeBareCatalog copies Codex's list of models without the tools that come with each, which no
// setting turns off.
func (d *codex) writeBareCatalog() (path string, _ error) {
	const patience = 30 * time.Second
	var listed bytes.Buffer
	var complaints tail
	command := d.Command
	command.Args = slices.Concat(command.Args, []string{"debug", "models"})
	process, err := shell.StartPiped(command, &listed, &complaints)
	if err != nil {
		return "", err
	}
	defer process.Terminate(0)
	defer time.AfterFunc(patience, func() { process.Terminate(0) }).Stop()
	if process.Wait() != 0 {
		return "", errors.New(cmp.Or(complaints.String(), "`codex debug models` failed"))
	}
	var catalog struct {
		Models []map[string]json.RawMessage `json:"models"`
	}
	if err := json.Unmarshal(listed.Bytes(), &catalog); err != nil {
		return "", err
	}
	for _, model := range slices.DeleteFunc(slices.Clone(catalog.Models), func(model map[string]json.RawMessage) bool { return model == nil }) {
		for _, field := range []string{"apply_patch_tool_type", "tool_mode", "multi_agent_version"} {
			delete(model, field)
		}
		model["experimental_supported_tools"], model["supports_search_tool"] = raw([]string{}), raw(false)
	}
	path = filepath.Join(d.Scratch, "models.json")
	return path, os.WriteFile(path, raw(catalog), 0o600)
}

func (d *codex) environments() []struct{} {
	if d.Role == "" {
		return nil
	}
	return []struct{}{}
}

// codexConfig overrides the person's settings for one thread.
type codexConfig struct {
	Servers codexServers  `json:"mcp_servers"`
	Skills  []codexSwitch `json:"skills.config,omitempty"`
}

// codexServers holds each MCP server's settings, by name.
type codexServers map[string]map[string]json.RawMessage

type codexSwitch struct {
	Path    string `json:"path"`
	Enabled bool   `json:"enabled"`
}

// need is call for a request without which there is no conversation.
func need[Result any](d *codex, method string, params json.RawMessage, then func(Result)) {
	d.call(method, params, func(result json.RawMessage, failure string) {
		if failure != "" {
			d.giveUp("Codex could not open the conversation: %s", failure)
		} else {
			then(decode[Result](result))
		}
	})
}

func (d *codex) greet() {
	const hello = `{"clientInfo":{"name":"berth","title":"Berth","version":"1"},"capabilities":{"experimentalApi":true}}`
	need(d, "initialize", json.RawMessage(hello), func(struct{}) {
		tell(d.Conversation, rpcMessage{Method: "initialized"})
		need(d, "account/read", raw(struct{}{}), func(login struct {
			Account            *struct{}
			RequiresOpenaiAuth bool
		}) {
			if login.RequiresOpenaiAuth && login.Account == nil {
				d.notLoggedIn(codexLogin, "")
			} else {
				need(d, "config/read", raw(map[string]string{"cwd": d.Command.Dir}), d.configure)
			}
		})
	})
}

type codexSettings struct {
	Config struct {
		Sandbox string       `json:"sandbox_mode"`
		Servers codexServers `json:"mcp_servers"`
	}
}

// configure names no folder, as Codex would take that for the person's trust in it.
func (d *codex) configure(read codexSettings) {
	switch {
	case d.Role != "":
		d.openConfined(read)
	case d.Resumed:
		d.resumeAsIfNew(read)
	default:
		d.openThread(codexParams{})
	}
}

// only switches off every server but one, if any. Each keeps its settings, or one from the command line would have none.
func (s codexServers) only(kept string) codexServers {
	for name, server := range s {
		maps.DeleteFunc(server, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
		if name != kept && server != nil {
			server["enabled"] = raw(false)
		}
	}
	return s
}

// resumeAsIfNew gives the conversation the permissions that a new one would get here, which depend
// on the folder's trust. Left to itself it keeps those that it last had, even none.
func (d *codex) resumeAsIfNew(read codexSettings) {
	trial := codexParams{Ephemeral: true, Config: &codexConfig{Servers: read.Config.Servers.only("")}}
	need(d, "thread/start", raw(trial), func(started struct {
		Thread, ActivePermissionProfile struct{ ID string }
		ApprovalPolicy                  json.RawMessage
	}) {
		d.call("thread/unsubscribe", raw(codexParams{Thread: started.Thread.ID}), func(json.RawMessage, string) {})
		params := codexParams{Sandbox: read.Config.Sandbox, Approval: started.ApprovalPolicy}
		if params.Sandbox == "" {
			params.Permissions = cmp.Or(started.ActivePermissionProfile.ID, ":read-only")
		}
		d.openThread(params)
	})
}

func (d *codex) openConfined(read codexSettings) {
	params := codexParams{Instructions: d.Role, Sandbox: "read-only", Approval: raw("never"), Config: &codexConfig{Servers: read.Config.Servers.only(agents.ServerName)}}
	need(d, "skills/list", raw(struct{}{}), func(found struct {
		Data []struct{ Skills []codexSwitch }
	}) {
		for _, folder := range found.Data {
			for _, skill := range folder.Skills {
				params.Config.Skills = append(params.Config.Skills, codexSwitch{Path: skill.Path})
			}
		}
		d.openThread(params)
	})
}

func (d *codex) openThread(params codexParams) {
	method := "thread/resume"
	if params.Model = d.Session.Model; d.Resumed {
		params.Thread, params.ExcludeTurns = d.id, true
	} else {
		method, params.Environments = "thread/start", d.environments()
	}
	need(d, method, raw(params), func(opened struct {
		Thread struct{ ID, Path string }
		Model  string
	}) {
		d.transcript = opened.Thread.Path
		d.noteID(opened.Thread.ID)
		if d.setModel(opened.Model); d.Resumed {
			d.replay("")
		} else {
			d.becomeReady()
		}
	})
}

// replay shows the earlier turns, a page at a time.
func (d *codex) replay(cursor string) {
	const turnsPerPage = 100
	params := codexParams{Thread: d.id, Cursor: cursor, Order: "asc", Detail: "full", Limit: turnsPerPage}
	d.call("thread/turns/list", raw(params), func(result json.RawMessage, failure string) {
		if failure != "" {
			d.note(Problem, "The earlier conversation cannot be shown: %s", failure)
		}
		page := decode[struct {
			Data       []codexTurn
			NextCursor string
		}](result)
		for _, turn := range page.Data {
			d.replayTurn(turn)
		}
		if page.NextCursor != "" {
			d.replay(page.NextCursor)
		} else {
			d.becomeReady()
		}
	})
}

func (d *codex) replayTurn(turn codexTurn) {
	for _, it := range turn.Items {
		if it.Type == "userMessage" {
			parts := decode[blocks](it.Content)
			d.recall(parts.text(), parts.images())
		} else {
			d.hearItem(d.id, it, true)
		}
	}
	switch turn.Status {
	case "interrupted":
		d.note(Event, interruptedText)
	case "failed":
		d.note(Problem, "%s", turn.Error)
	}
}
