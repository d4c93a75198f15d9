package agents

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"berth/agents/transcript"
	"berth/config"
	"berth/shell"
)

// What a connected agent knows Berth's MCP server by.
const (
	ServerName    = "clave"
	URLVariable   = "CLAVE_MCP_URL"
	TokenVariable = "CLAVE_MCP_TOKEN"
)

// toolTimeout outlasts a wait of ten minutes.
const toolTimeout = 11 * time.Minute

// Connection is how one launch reaches the MCP server.
type Connection struct {
	URL, Token string
}

// Launch asks for an agent to be started.
type Launch struct {
	Session Session
	Prompt  string
	// Resume continues Session.Conversation. If that is unknown or was never saved, a new one starts.
	Resume bool
	Dir    string
	// Env is the agent's environment after the shell's profile, which says where its settings are.
	Env shell.Env
	// Scratch is an owner-only folder that lasts as long as the agent runs.
	Scratch string
	// Connection may be zero.
	Connection Connection
	// Hook is run with an event for Tracker.Hook on its standard input or as one more
	// argument. It must print nothing and succeed, or the agent reacts. It may be empty.
	Hook []string
	// PluginDir is where InstallPlugin has written. It may be empty.
	PluginDir string
	// Accounts holds Session.Account.
	Accounts Accounts
}

// Command is how to start an agent.
type Command struct {
	Agent Description
	// Args starts with the program, which is still to be found on PATH.
	Args []string
	// Env is to be added to Launch.Env. It holds secrets.
	Env shell.Env
	// Session is the one to store. Its Conversation is empty if the CLI chooses the id.
	Session Session
	// Resumed is set when an earlier conversation continues.
	Resumed bool
}

// plan is a Command in the making.
type plan struct {
	Command
	launch Launch
	// transcript is that of the conversation being resumed, where Berth can find it.
	transcript transcript.File
}

// Prepare writes a launch's files into its scratch folder and returns its command.
// With an account it asks the keyring, which can take seconds.
func (c Catalog) Prepare(launch Launch) (Command, error) {
	session, agent, err := c.Resolve(launch.Session)
	if err != nil {
		return Command{}, err
	}
	p := &plan{Command: Command{Agent: agent, Args: slices.Clone(agent.Command), Session: session}, launch: launch}
	p.chooseConversation()
	if err := restoreCodexPrompts(p); err != nil {
		return Command{}, err
	}
	if profile, err := c.Profile(session.Profile); err == nil {
		p.add(profile.Args...)
	}
	if session.SkipPermissions && !agent.skipsPermissions(p.Args) {
		p.add(agent.skipArgs...)
	}
	if session.Model != "" {
		p.fill(agent.modelArgs, config.ModelPlaceholder, session.Model)
	}
	if p.connected() {
		p.Env = p.Env.With(URLVariable, launch.Connection.URL).With(TokenVariable, launch.Connection.Token)
	}
	if agent.equip != nil {
		err = agent.equip(p)
	}
	if err := errors.Join(err, p.useAccount(), p.addPrompt()); err != nil {
		return Command{}, err
	}
	return p.Command, nil
}

func (p *plan) add(args ...string) { p.Args = append(p.Args, args...) }

func (p *plan) fill(args []string, placeholder, value string) {
	for _, arg := range args {
		p.add(strings.ReplaceAll(arg, placeholder, value))
	}
}

func (p *plan) connected() bool { return p.launch.Connection.URL != "" }

func (p *plan) chooseConversation() {
	agent, id := p.Agent, p.Session.Conversation
	stores := transcript.Locate(p.launch.Env)
	file, saved := stores.Find(agent.Name, id)
	switch {
	case p.launch.Resume && id != "" && agent.resumeOption != "" && (saved || !stores.Knows(agent.Name)):
		if agent.Name == Pi {
			id = file.Path // Given an id from another folder, Pi stops to ask about forking it.
		}
		p.add(agent.resumeOption, id)
		p.Resumed, p.transcript = true, file
	case p.launch.Resume && agent.continueArgs != nil:
		p.add(agent.continueArgs...)
		p.Resumed = true
	case agent.newOption != "":
		p.Session.Conversation = uuid.NewString()
		p.add(agent.newOption, p.Session.Conversation)
	default:
		p.Session.Conversation = ""
	}
}

// write puts a file in the scratch folder and returns its path.
func (p *plan) write(name string, content []byte) (string, error) {
	if p.launch.Scratch == "" {
		return "", fmt.Errorf("the launch has no scratch folder for %s", name)
	}
	path := filepath.Join(p.launch.Scratch, name)
	return path, os.WriteFile(path, content, 0o600)
}

// addJSONFile passes content as a file that option names.
func addJSONFile[T any](p *plan, option, name string, content T) error {
	data, err := json.Marshal(content)
	if err != nil {
		return err
	}
	path, err := p.write(name, data)
	p.add(option, path)
	return err
}
