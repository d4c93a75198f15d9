package host

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"berth/agents"
	"berth/agents/transcript"
	"berth/protocol"
	"berth/workspace"
)

// The kinds of Grant. They are stored, so their values stay.
const (
	grantRead      = "read"
	grantMessage   = "message"
	grantInterrupt = "interrupt"
	grantArrange   = "arrange"
	grantClose     = "close"
	grantJoin      = "join"
	grantHistory   = "history"
	grantRun       = "run"
	grantSkip      = "skip-permissions"
)

// ruling is what an agent's request amounts to. With no needs and no card it is simply done.
type ruling struct {
	// action is the exact action, for a card and the log. Without one nothing is logged.
	action string
	// needs takes a card unless the agent's tab has been granted them all.
	needs []workspace.Grant
	// card takes one every time.
	card bool
	// verb is the card's Verb.
	verb string
}

// rule judges an agent's request under the host's lock. It replaces names in the arguments with
// ids, so that what the person allows is what is done.
type rule[Args any] func(*Host, *caller, *Args) (ruling, error)

func free[Args any](*Host, *caller, *Args) (ruling, error) { return ruling{}, nil }

func (r *ruling) unless(allowed bool, kind, target string) {
	if !allowed {
		r.needs = append(r.needs, workspace.Grant{Kind: kind, Target: target})
	}
}

// relation is how a target stands to the agent that names it.
type relation struct {
	place
	// name is the target as a card or the log shows it.
	name                        string
	self, ownTab, parent, child bool
	sameGroup, sameRepository   bool
}

func (h *Host) relateLocked(c *caller, target *protocol.Target) (r relation, err error) {
	if r.place, err = h.findLocked(c, *target); err != nil {
		return r, err
	}
	if *target = protocol.Target(r.pane.id); r.namesTab {
		*target = protocol.Target(r.tab.ID)
	}
	_, ownTab := h.state.TabHolding(c.self.ID)
	r.name = fmt.Sprintf("the tab %q in %s", h.tabNameLocked(r.tab), r.workspace.Name)
	if !r.namesTab && len(r.tab.Panes) > 1 {
		r.name = fmt.Sprintf("the %s pane of %s", r.pane.program, r.name)
	}
	r.self, r.ownTab = r.pane.id == c.self.ID, r.tab == ownTab
	r.parent, r.child = r.pane.id == c.self.Parent, r.record().Parent == c.self.ID
	if ownTab != nil {
		r.sameGroup = ownTab.Group != "" && ownTab.Group == r.tab.Group
		// By where the agents started, since an agent can move its own tab.
		r.sameRepository = c.agent.inGit && r.pane.agent != nil && r.pane.agent.project == c.agent.project
	}
	return r, nil
}

func (r relation) inReach() bool { return r.ownTab || r.parent || r.child || r.sameGroup }

// readable is false of the assistant, whose chat holds whatever it has read.
func (r relation) readable() bool { return (r.inReach() || r.sameRepository) && !r.workspace.Assistant }

// startedItsAgent is false of a child whose agent, and so whose permissions, the person chose.
func (r relation) startedItsAgent() bool {
	return r.child && !r.record().ByPerson && !r.pane.agent.byHand
}

// onlyItsOwn reports whether a tab holds nothing but an agent's own pane and those it opened.
func onlyItsOwn(self *workspace.Pane, tab *workspace.Tab) bool {
	return !slices.ContainsFunc(tab.Panes, func(p *workspace.Pane) bool { return p.ID != self.ID && p.Parent != self.ID })
}

// judgeGroupLocked lets an agent use its own group, and one that it made while that holds only tabs it opened.
func (h *Host) judgeGroupLocked(c *caller, target *protocol.GroupTarget, r *ruling) (name string, _ error) {
	in, group, err := h.findGroupLocked(c, *target)
	if err != nil {
		return "", err
	}
	*target = protocol.GroupTarget(group.ID)
	_, ownTab := h.state.TabHolding(c.self.ID)
	foreign := group.Creator != c.self.ID || slices.ContainsFunc(in.TabsOf(group.ID), func(t *workspace.Tab) bool { return !onlyItsOwn(c.self, t) })
	r.unless(!foreign || (ownTab != nil && ownTab.Group == group.ID), grantJoin, string(group.ID))
	return fmt.Sprintf("the group %q in %s", group.Name, in.Name), nil
}

// unchecked reports whether the person started the calling agent with its permissions skipped.
func (c *caller) unchecked() bool {
	return c.agent != nil && c.agent.session.SkipPermissions && (c.self.Parent == "" || c.agent.byHand)
}

// worksIn reports whether dir is in the calling agent's own repository.
func (c *caller) worksIn(dir string) bool {
	root, _ := repositoryOf(dir)
	return c.agent != nil && filepath.IsAbs(dir) && c.agent.inGit && root == c.agent.project
}

// beginningOf returns the folder that a session's conversation began in, or else dir.
func (c *caller) beginningOf(session agents.Session, dir string) string {
	env := c.env
	if c.agent != nil {
		env = c.agent.env
	}
	if file, found := transcript.Locate(env).Find(session.Agent, session.Conversation); found {
		return cmp.Or(file.Dir(), dir)
	}
	return dir
}

// judgeProgramLocked describes what a new pane would run in dir.
func (h *Host) judgeProgramLocked(c *caller, program *protocol.Program, dir string, r *ruling) (what string, _ error) {
	if err := h.countOpeningLocked(c); err != nil {
		return "", err
	}
	switch {
	case program.Content != workspace.Content{}:
		return "", errors.New("an agent shows pages and files with clave_open_file, the side panel and the view tools")
	case program.Agent != nil:
		session, agent, err := h.catalog().Resolve(program.Agent.Session)
		if err != nil {
			return "", err
		}
		what = agent.Title
		for _, choice := range [][2]string{{"profile", session.Profile}, {"model", session.Model}, {"account", session.Account}, {"conversation", session.Conversation}} {
			if choice[1] != "" {
				what += fmt.Sprintf(" (%s %s)", choice[0], choice[1])
			}
		}
		if program.Agent.Resume {
			began := c.beginningOf(session, dir)
			if slices.Contains(h.assistantDirs(), began) {
				return "", errors.New("that conversation is the assistant's, and cannot become a tab")
			} else if began != dir {
				what += ", begun in " + began + ","
			}
			r.unless(c.worksIn(dir) && c.worksIn(began), grantHistory, "")
		}
		if program.Agent.Session = session; session.SkipPermissions {
			what += " with its permission prompts skipped"
			r.unless(c.unchecked(), grantSkip, "")
		}
		if what += " in " + dir; program.Agent.Prompt != "" {
			program.Agent.Prompt = agents.Inert(program.Agent.Prompt)
			what += ", with the prompt:\n" + program.Agent.Prompt
		}
		return what, nil
	case len(program.Command) > 0:
		what = "that runs this in " + dir + ":\n" + displayCommand(program.Command)
	case program.Typed != "" && program.Enter:
		what = "that runs this in " + dir + ":\n" + program.Typed
	case program.Typed != "":
		what = "in " + dir + " with this typed, but not run:\n" + program.Typed
	default:
		return "a shell in " + dir, nil
	}
	r.unless(c.unchecked(), grantRun, "")
	return "a terminal " + what, nil
}

func displayCommand(argv []string) string {
	words := make([]string, len(argv))
	for i, word := range argv {
		if words[i] = word; word == "" || strings.ContainsAny(word, " \t\n\"") {
			words[i] = fmt.Sprintf("%q", word)
		}
	}
	return strings.Join(words, " ")
}
