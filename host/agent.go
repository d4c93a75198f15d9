package host

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"berth/agents"
	"berth/agents/transcript"
	"berth/config"
	"berth/protocol"
	"berth/shell"
	"berth/workspace"
)

// liveAgent is one run of an agent in a pane. The fields above session never change; the host's
// lock guards the rest.
type liveAgent struct {
	agents.Description
	tracker *agents.Tracker
	// line is nil for an agent that runs on its pane's own terminal.
	line  agentLine
	env   shell.Env
	token string
	// run tells this process from the next in the same pane.
	run     string
	scratch string
	// group is the process group of an agent that was started by hand.
	group  int
	byHand bool
	// project is the repository that the agent was started in, or else its folder.
	project string
	inGit   bool
	// typing is held while Berth types into the agent, and is taken before the host's lock.
	typing sync.Mutex
	// observing, also taken before it, keeps an older status from being noted after a newer one.
	observing sync.Mutex

	session agents.Session
	// hinted is the conversation that hooks last named.
	hinted     string
	transcript transcript.File
	status     agents.Status
	since      time.Time
	// worked is set once the agent has begun a turn, and unseen until its outcome has been in view.
	worked, unseen bool
	// turnDue is until when a delivered message may yet start a turn.
	turnDue time.Time
	inbox   []*envelope
	ended   bool
	// consented is set once the person has let the assistant control it, and instructed once it has.
	consented, instructed bool
}

func (a *liveAgent) running() bool { return !a.ended }

func (a *liveAgent) removeScratch() {
	if a.scratch != "" {
		_ = os.RemoveAll(a.scratch) // The host removes the folder above when it starts and stops.
	}
}

func scratchDir(paths config.Paths) string { return filepath.Join(paths.Runtime, "agents") }

func (h *Host) catalog() agents.Catalog { return agents.NewCatalog(h.settings.Current().Settings) }

// prepareAgent gives p its agent, with a token of its own, and command the agent's arguments.
func (h *Host) prepareAgent(l launch, p *livePane, command *shell.Command) error {
	p.program = l.Agent.Session.Agent
	url, plugin, err := h.tools.start(h)
	if err != nil {
		return err
	}
	url = cmp.Or(l.toolsURL, url)
	a := &liveAgent{run: rand.Text(), token: rand.Text() + rand.Text(), scratch: cmp.Or(l.scratch, filepath.Join(scratchDir(h.paths), rand.Text())), since: time.Now()}
	if err := os.MkdirAll(a.scratch, 0o700); err != nil {
		return err
	}
	p.agent = a
	a.project, a.inGit = repositoryOf(l.dir)
	if l.Agent.Resume {
		if err := h.checkNotOpen(l.Agent.Session.Conversation, l.id); err != nil {
			return err
		}
	}
	session := l.Agent.Session
	if session.Account == anyAccount {
		session.Account = ""
	}
	self := filepath.Join(h.binDir, "berth")
	if runtime.GOOS == "windows" {
		self += ".exe"
	}
	prepared, err := h.catalog().Prepare(agents.Launch{
		Session: session, Prompt: l.Agent.Prompt, Resume: l.Agent.Resume, Dir: l.dir, Env: command.Env, Scratch: a.scratch,
		Connection: agents.Connection{URL: url, Token: a.token}, Hook: []string{self, "hook"}, PluginDir: plugin, Accounts: h.accounts,
	})
	if err != nil {
		return err
	}
	own := prepared.Env.With("CLAVE_SESSION_ID", string(l.session)).With(agents.URLVariable, url).With(agents.TokenVariable, a.token)
	command.Args, command.Env = prepared.Args, command.Env.Giving(own)
	a.Description, a.session, a.hinted, a.env = prepared.Agent, prepared.Session, prepared.Session.Conversation, command.Env
	a.tracker, p.resumed = agents.NewTracker(a.Description, a.hinted, a.env), prepared.Resumed
	h.enrol(p, a)
	return nil
}

// enrol makes a the agent of a pane that is yet to be placed, and its token good.
func (h *Host) enrol(p *livePane, a *liveAgent) {
	p.agent, p.program = a, a.Name
	if account, err := h.accounts.Find(a.Name, a.session.Account); err == nil && a.TakesAccount {
		p.accountLabel = cmp.Or(account.Label, agents.DefaultAccount)
	}
	h.locked(func() { h.tokens[a.token] = p })
}

// checkNotOpen keeps two programs from writing one transcript.
func (h *Host) checkNotOpen(conversation string, but workspace.PaneID) error {
	return h.look(func() error {
		for id, p := range h.panes {
			if a := p.agent; id != but && conversation != "" && a != nil && a.running() && a.session.Conversation == conversation {
				return fmt.Errorf("that conversation is open in the tab %q", h.paneNameLocked(p))
			}
		}
		return nil
	})
}

// discardAgentLocked takes back what was prepared for an agent that has no place in a tab.
func (h *Host) discardAgentLocked(p *livePane) {
	if a := p.agent; a != nil {
		delete(h.tokens, a.token)
		go a.removeScratch()
		p.agent = nil
	}
}

// agentGoneLocked ends all that belongs to one run of a pane's agent.
func (h *Host) agentGoneLocked(p *livePane) {
	a := p.agent
	if a == nil || a.ended {
		return
	}
	a.ended = true
	delete(h.tokens, a.token)
	h.withdrawLocked(p.id)
	go a.removeScratch()
	if a.byHand {
		p.agent = nil
		if record := h.recordLocked(p.id); record != nil {
			record.Grants = nil // They were that agent's, not the shell's.
		}
	}
	h.announceStatesLocked()
}

// agentInfoLocked is nil for a pane that neither has an agent nor had one to resume.
func (p *livePane) agentInfoLocked() *protocol.AgentInfo {
	if a := p.agent; a != nil {
		blocked := a.running() && protocol.PaneState(a.status.State) == protocol.StateBlocked
		return &protocol.AgentInfo{Session: a.session, Title: a.Title, AccountLabel: p.accountLabel, ByHand: a.byHand, Question: a.status.Question, Waiting: blocked || a.unseen, Since: a.since}
	}
	return p.resumable
}

func (h *Host) agentChoices(c *caller, _ none) (choices []protocol.AgentChoice, _ error) {
	catalog, system := h.catalog(), shell.Local(h.profileEnv(c, firstDir(), c.env))
	offer := func(agent agents.Description, profile string) {
		_, err := shell.LookPath(system, agent.Command[0], "")
		choices = append(choices, protocol.AgentChoice{Description: agent, Profile: profile, Installed: err == nil})
	}
	for _, agent := range catalog.All() {
		offer(agent, "")
	}
	for _, profile := range catalog.Profiles() {
		if _, agent, err := catalog.Resolve(agents.Session{Profile: profile.Name}); err == nil {
			offer(agent, profile.Name)
		}
	}
	return choices, nil
}
