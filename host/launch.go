package host

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"berth/host/pane"
	"berth/protocol"
	"berth/shell"
	"berth/term"
	"berth/workspace"
	"berth/workspace/clave"
	"berth/workspace/git"
)

// profilePatience is how long a shell's profile may take to yield its environment.
const profilePatience = 5 * time.Second

var defaultSize = term.Size{Cols: 120, Rows: 36}

// launch describes a pane to start.
type launch struct {
	protocol.Program
	id  workspace.PaneID
	dir string
	// in is a copy of the pane's workspace, of which only the names and folders are read.
	in workspace.Workspace
	// session is the id by which the pane's agent knows itself.
	session protocol.Target
	size    term.Size
	// verbatim runs Command as xterm -e does: in the caller's environment, with no devshell.
	verbatim bool
	// login runs the account's login shell, as one, and enters no devshell.
	login bool
	// keepFailure makes a pane that shows why its program could not start.
	keepFailure bool
	// dormant leaves an agent to be resumed when its tab is opened.
	dormant bool
	// toolsURL and scratch replace the host's own for an agent that is to outlive it.
	toolsURL, scratch string
	// attach, if set, makes the pane in place of a program.
	attach func(*livePane, pane.Options) (*pane.Pane, error)
}

// record is what is stored for a pane that l started.
func (l launch) record(c *caller, p *livePane) workspace.Pane {
	record := workspace.Pane{ID: l.id, Dir: l.dir, Shell: l.Shell, Parent: c.parent(), Content: l.Content, Passing: l.attach != nil}
	record.ForAssistant = l.Agent != nil && (c.assistant || c.self != nil && c.self.ForAssistant)
	if p.agent != nil {
		record.Agent = new(p.agent.session)
	} else if l.Agent != nil {
		record.Agent = new(l.Agent.Session)
	}
	return record
}

// start runs a pane's program. It takes a while, so the host's lock is not held.
func (h *Host) start(c *caller, l launch) (*livePane, error) {
	p := &livePane{
		host: h, id: l.id, isShell: len(l.Command) == 0 && l.Agent == nil && l.attach == nil && l.Kind() == workspace.KindTerminal, transient: l.Transient,
		kind: l.Kind(), startDir: l.dir, opener: c.env, placed: make(chan struct{}),
	}
	if l.Agent != nil {
		agent, _ := h.catalog().Lookup(l.Agent.Session.Agent) // One that has left the settings goes by its name.
		p.agentDir, p.resumable = l.dir, &protocol.AgentInfo{Session: l.Agent.Session, Title: cmp.Or(agent.Title, l.Agent.Session.Agent)}
	}
	options := pane.Options{
		Dir:        l.dir,
		IsShell:    p.isShell,
		Size:       cmp.Or(l.size, defaultSize),
		Scrollback: h.settings.Current().Settings.Terminal.ScrollbackLines,
		Listener:   p,
		Courtesy:   &h.courtesy,
	}
	h.locked(func() { options.Appearance = h.appearance })
	if l.dormant && !h.runsOn(l.id) {
		p.program, p.Pane = l.Agent.Session.Agent, pane.Ended("", options)
		p.dormant, p.resumable.Dormant = true, true
		return p, nil
	}
	var err error
	switch p.Pane, err = h.fill(c, l, p, options); {
	case err != nil:
		h.locked(func() { h.discardAgentLocked(p) })
		if l.keepFailure {
			p.Pane, p.unstarted, p.content, err = pane.Ended(err.Error(), options), true, nil, nil
		} else {
			close(p.placed)
		}
	case p.isShell && l.Enter:
		p.TypeAtPrompt(l.Typed, true)
	case p.isShell && l.Typed != "":
		p.TypeAtPrompt(clave.Prefill(l.Typed), false)
	}
	return p, err
}

func (h *Host) fill(c *caller, l launch, p *livePane, options pane.Options) (*pane.Pane, error) {
	switch {
	case l.attach != nil:
		return l.attach(p, options)
	case l.Kind() != workspace.KindTerminal:
		return h.startContent(c, l, p, options)
	case h.multiplexerFor(l) != "":
		return h.startKept(c, l, p, options)
	}
	command, err := h.commandFor(c, l, p)
	switch {
	case err != nil:
		return nil, err
	case p.agent != nil && p.agent.session.Chat:
		return h.startChat(l, p, command, options)
	}
	return pane.Start(command, options)
}

// commandFor also names p's program, devshell and agent.
func (h *Host) commandFor(c *caller, l launch, p *livePane) (shell.Command, error) {
	command := shell.Command{Dir: l.dir}
	if err := checkDir(command.Dir); err != nil {
		return command, err
	}
	identity := shell.Pane{ID: string(p.id), Version: protocol.Version, BinDir: h.binDir}
	if !l.verbatim {
		identity.Extra = workspaceEnv(c, &l.in)
	}
	command.Env = shell.PaneEnv(c.env, identity)
	system := shell.Local(command.Env)

	var devshell shell.Devshell
	var enter bool
	if !l.verbatim && !l.login && l.Shell == "" {
		devshell, enter = h.devshellFor(c, system, l, p)
	}
	if p.isShell {
		chosen := devshell.Terminal()
		if l.login {
			chosen = c.told(shell.Login(system))
		} else if !enter {
			chosen = h.shellFor(c, system, l.Shell)
		}
		p.program, command.Path, command.Args = chosen.Name, chosen.Path, chosen.Args
		return command, nil
	}

	if !enter && !l.verbatim {
		command.Env = h.profileEnv(c, command.Dir, command.Env)
	}
	if l.Agent == nil {
		p.program, command.Args = filepath.Base(l.Command[0]), l.Command
	} else if err := h.prepareAgent(l, p, &command); err != nil {
		return command, err
	}
	if enter {
		command.Args = devshell.Wrap(command.Args)
	}
	var err error
	if command.Path, err = shell.LookPath(shell.Local(command.Env), command.Args[0], command.Dir); err != nil && p.agent != nil {
		err = p.agent.NotInstalled()
	}
	return command, err
}

// profileEnv returns env as the person's shell would leave it in dir.
func (h *Host) profileEnv(c *caller, dir string, env shell.Env) shell.Env {
	ctx, cancel := context.WithTimeout(c.ctx, profilePatience)
	defer cancel()
	profile, err := shell.ProfileEnv(ctx, h.shellFor(c, shell.Local(env), ""), dir, env)
	if err != nil {
		c.notify(fmt.Sprintf("Going on without your shell profile's environment: %v", err))
		return env
	}
	return profile
}

// workspaceEnv tells a pane's scripts which workspace they run in.
func workspaceEnv(c *caller, in *workspace.Workspace) shell.Env {
	var checkout git.Identity
	if in.Repository != "" {
		checkout, _ = git.New(c.env).Identify(c.ctx, in.Dir) // Without git the branches stay empty.
	}
	return shell.Env{
		"WORKBENCH_WORKSPACE_NAME=" + in.Name,
		"WORKBENCH_WORKSPACE_ID=" + string(in.ID),
		"WORKBENCH_WORKSPACE_PATH=" + in.Dir,
		"WORKBENCH_ROOT_PATH=" + cmp.Or(in.Repository, in.Dir),
		"WORKBENCH_DEFAULT_BRANCH=" + checkout.DefaultBranch,
		"WORKBENCH_BRANCH_NAME=" + checkout.Branch,
	}
}

// shellFor returns the installed shell of that name, or else the default one.
func (h *Host) shellFor(c *caller, system shell.System, name string) shell.Shell {
	if name != "" {
		installed := shell.Installed(system)
		if i := slices.IndexFunc(installed, func(s shell.Shell) bool { return s.Name == name }); i >= 0 {
			return installed[i]
		}
		c.notify(fmt.Sprintf("%s is not installed, so the pane runs your default shell.", name))
	}
	setting := h.settings.Current().Settings.Shell
	return c.told(shell.Choose(system, setting.Program, setting.Args))
}

// told returns the shell chosen, and tells the caller of any that were passed over.
func (c *caller) told(choice shell.Choice) shell.Shell {
	for _, notice := range choice.Skipped {
		c.notify(notice)
	}
	return choice.Shell
}

func (h *Host) shells(c *caller, _ none) (names []string, _ error) {
	for _, installed := range shell.Installed(shell.Local(c.env)) {
		names = append(names, installed.Name)
	}
	return names, nil
}

func checkDir(dir string) error {
	info, err := os.Stat(dir)
	switch {
	case os.IsNotExist(err):
		return fmt.Errorf("the folder %s does not exist", dir)
	case err == nil && !info.IsDir():
		return fmt.Errorf("%s is not a folder", dir)
	}
	return err
}

// firstDir returns the first of dirs that still exists, or else the home folder.
func firstDir(dirs ...string) string {
	if i := slices.IndexFunc(dirs, func(dir string) bool { return checkDir(dir) == nil }); i >= 0 {
		return dirs[i]
	}
	if home, err := os.UserHomeDir(); err == nil && checkDir(home) == nil {
		return home
	}
	return string(filepath.Separator)
}
