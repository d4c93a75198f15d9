package host

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"berth/agents"
	"berth/agents/transcript"
	"berth/protocol"
	"berth/secret"
)

func mayQuit(_ *Host, _ *caller, args *protocol.QuitArgs) (ruling, error) {
	args.Force = true
	return ruling{action: "Quit Berth, ending every shell and agent", card: true}, nil
}

func mayAttach(*Host, *caller, *protocol.AttachArgs) (ruling, error) {
	return ruling{}, errors.New("an agent cannot be a window; use clave_open_window or `berth open`")
}

func neverType(*Host, *caller, *protocol.SendArgs) (ruling, error) {
	return ruling{}, errors.New("agents never type into a terminal; use clave_send_to_session for another agent, or open a terminal with a command")
}

func mayOpenWindow(h *Host, c *caller, _ *protocol.WorkspaceTarget) (ruling, error) {
	const mostWindows = 8
	return ruling{action: "Open a window", card: len(h.windows)+len(h.returning) >= mostWindows}, h.countOpeningLocked(c)
}

func maySwitchWorkspace(_ *Host, _ *caller, target *protocol.WorkspaceTarget) (ruling, error) {
	return ruling{action: fmt.Sprintf("Show the workspace %q", *target)}, nil
}

func mayOpenTab(h *Host, c *caller, args *protocol.OpenTabArgs) (r ruling, err error) {
	args.Focus, args.Dir = false, cmp.Or(args.Dir, c.dir)
	var where string
	if args.Group != "" {
		if where, err = h.judgeGroupLocked(c, &args.Group, &r); err != nil {
			return r, err
		}
		where = ", in " + where + ","
	}
	dir := args.Dir
	if args.Worktree != "" {
		dir = fmt.Sprintf("a new worktree of %s for the branch %q", dir, args.Worktree)
	}
	what, err := h.judgeProgramLocked(c, &args.Program, dir, &r)
	r.action = "Open" + where + " " + what
	if err != nil || args.Worktree == "" {
		return r, err
	}
	root, _ := repositoryOf(args.Dir)
	if setUp := h.settings.Current().Settings.Repository(root).SetupCommand; setUp != "" {
		r.action += "\nand first run your set-up command on that branch:\n" + setUp
		r.unless(c.unchecked(), grantRun, "")
	}
	if !h.worktrees.count(c.self.ID, worktreesPerMinute) {
		err = fmt.Errorf("an agent can make %d worktrees a minute; try again later", worktreesPerMinute)
	}
	return r, err
}

func maySplit(h *Host, c *caller, args *protocol.SplitArgs) (r ruling, _ error) {
	to, err := h.relateLocked(c, &args.Target)
	if err != nil {
		return r, err
	}
	args.Focus, args.Dir = false, cmp.Or(args.Dir, to.pane.Info().WorkDir)
	r.unless(to.ownTab || to.child, grantArrange, string(to.tab.ID))
	what, err := h.judgeProgramLocked(c, &args.Program, args.Dir, &r)
	r.action = "Split " + to.name + " and open " + what
	return r, err
}

// onTabLocked rules on an action in which TARGET stands for the name of the target.
func (h *Host) onTabLocked(c *caller, target *protocol.Target, format, kind string, allowed func(relation) bool) (r ruling, _ error) {
	to, err := h.relateLocked(c, target)
	if err == nil {
		r.action, r.card = strings.Replace(format, "TARGET", to.name, 1), to.workspace.Board != nil && !to.self
		r.unless(allowed(to), kind, string(to.tab.ID))
	}
	return r, err
}

func arrangeable(to relation) bool { return to.ownTab || to.child }

func mayFocus(h *Host, c *caller, target *protocol.Target) (ruling, error) {
	return h.onTabLocked(c, target, "Show TARGET", "", func(relation) bool { return true })
}

func mayRenameTab(h *Host, c *caller, args *protocol.RenameTabArgs) (ruling, error) {
	return h.onTabLocked(c, &args.Target, fmt.Sprintf("Rename TARGET to %q", args.Name), grantArrange, arrangeable)
}

func mayResize(h *Host, c *caller, args *protocol.ResizeArgs) (ruling, error) {
	return h.onTabLocked(c, &args.Target, fmt.Sprintf("Resize TARGET to %dx%d", args.Size.Cols, args.Size.Rows), grantArrange, arrangeable)
}

func mayMoveTab(h *Host, c *caller, args *protocol.MoveTabArgs) (ruling, error) {
	*args = protocol.MoveTabArgs{Target: args.Target, Group: cmp.Or(args.Group, protocol.NoGroup), Placement: args.Placement}
	// A whole tab moves, and in the agent's group all of its panes would be in reach.
	r, err := h.onTabLocked(c, &args.Target, "Move TARGET", grantArrange, func(to relation) bool {
		return to.ownTab || (to.child && c.opened(to.tab))
	})
	if err != nil || args.Group == protocol.NoGroup {
		args.Workspace = ""
		r.action += " out of its group"
		return r, err
	}
	where, err := h.judgeGroupLocked(c, &args.Group, &r)
	r.action += " into " + where
	return r, err
}

func mayClose(h *Host, c *caller, args *protocol.CloseArgs) (ruling, error) {
	args.Force = true
	return h.onTabLocked(c, &args.Target, "Close TARGET, ending what runs in it", grantClose, func(to relation) bool {
		return onlyItsOwn(c.self, to.tab) || (!to.namesTab && (to.self || to.child))
	})
}

func mayRead(h *Host, c *caller, args *protocol.ReadArgs) (ruling, error) {
	return h.onTabLocked(c, &args.Target, "Read TARGET", grantRead, relation.readable)
}

func mayWait(h *Host, c *caller, args *protocol.WaitArgs) (ruling, error) {
	return h.onTabLocked(c, &args.Target, "Watch TARGET", grantRead, relation.readable)
}

func mayWaitAny(h *Host, c *caller, args *protocol.WaitAnyArgs) (all ruling, _ error) {
	var names []string
	for i := range args.Targets {
		r, err := h.onTabLocked(c, &args.Targets[i], "TARGET", grantRead, relation.readable)
		if err != nil {
			return all, err
		}
		names, all.needs, all.card = append(names, r.action), append(all.needs, r.needs...), all.card || r.card
	}
	all.action = "Watch " + strings.Join(names, " and ")
	return all, nil
}

func mayInterrupt(h *Host, c *caller, target *protocol.Target) (ruling, error) {
	return h.onTabLocked(c, target, "Interrupt the agent in TARGET", grantInterrupt, func(to relation) bool { return to.child || to.self })
}

func mayMessage(h *Host, c *caller, args *protocol.MessageArgs) (ruling, error) {
	var refusal error
	r, err := h.onTabLocked(c, &args.Target, "Send this message to the agent in TARGET:\n"+args.Text, grantMessage, func(to relation) bool {
		if refusal = cmp.Or(to.takesMessagesLocked(), h.assistantMayHear(to.place)); refusal != nil || to.self || to.parent || to.startedItsAgent() {
			return true
		}
		// Or an agent that is held to its prompts could have its bidding done by one that is not.
		return to.inReach() && (!to.pane.agent.session.SkipPermissions || (c.agent != nil && c.agent.session.SkipPermissions))
	})
	return r, cmp.Or(err, refusal, h.countMessageLocked(c))
}

func maySwitchAccount(h *Host, c *caller, args *protocol.SwitchAccountArgs) (ruling, error) {
	r, err := h.onTabLocked(c, &args.Target, fmt.Sprintf("Restart the agent in TARGET with the account %q", args.Account), "", func(relation) bool { return true })
	r.card = true
	return r, err
}

func mayCreateGroup(h *Host, c *caller, args *protocol.CreateGroupArgs) (ruling, error) {
	args.Tab, args.Prompt = "", agents.Inert(args.Prompt)
	return ruling{action: strings.TrimSpace(fmt.Sprintf("Create the group %q\n%s", args.Name, args.Prompt))}, cmp.Or(h.roomForGroupLocked(), h.countOpeningLocked(c))
}

func mayEditGroup(h *Host, c *caller, args *protocol.EditGroupArgs) (r ruling, _ error) {
	*args = protocol.EditGroupArgs{Group: args.Group, Name: args.Name}
	name, err := h.judgeGroupLocked(c, &args.Group, &r)
	for i := range r.needs {
		r.needs[i].Kind = grantArrange
	}
	r.action = fmt.Sprintf("Rename %s to %q", name, args.Name)
	return r, err
}

func mayAddTerminal(h *Host, c *caller, args *protocol.AddTerminalArgs) (r ruling, _ error) {
	name, err := h.judgeGroupLocked(c, &args.Group, &r)
	if err != nil {
		return r, err
	}
	_, group, _ := h.findGroupLocked(c, args.Group)
	if len(group.Terminals) >= maxSavedInGroup {
		return r, fmt.Errorf("%s has %d saved terminals, and an agent can add no more", name, len(group.Terminals))
	}
	saved := &args.Terminal
	saved.Dir = cmp.Or(saved.Dir, group.Dir)
	what, err := h.judgeProgramLocked(c, &protocol.Program{Typed: saved.Command, Enter: saved.Auto}, saved.Dir, &r)
	if saved.ServerURL != "" {
		name += ", serving " + saved.ServerURL + ","
	}
	r.action = "Save in " + name + " " + what
	return r, err
}

func mayLaunch(h *Host, c *caller, args *protocol.LaunchArgs) (r ruling, _ error) {
	t, err := h.findTemplateLocked(c, args.Workspace, args.Template)
	if err != nil {
		return r, err
	}
	*args = protocol.LaunchArgs{Placement: args.Placement, Template: t.id()}
	r.action = fmt.Sprintf("Launch the template %q of %s", t.group().Name, t.file.Path)
	if r.card = !h.trustedLocked(t.file); r.card {
		args.Shown = t.reviewText()
		r.action += ", which you have not trusted. It holds:" + args.Shown
	}
	return r, h.countOpeningLocked(c)
}

func mayRecover(h *Host, c *caller, args *protocol.RecoverArgs) (ruling, error) {
	if args.DryRun {
		return mayReadHistory(h, c, &transcript.Filter{})
	}
	return ruling{action: fmt.Sprintf("Add a tab for each agent conversation of the last %d days", args.Days), card: true}, nil
}

func mayNotify(h *Host, c *caller, args *protocol.NotifyArgs) (ruling, error) {
	return ruling{action: "Notify you: " + args.Title}, h.countMessageLocked(c)
}

func mayOffer(h *Host, c *caller, args *protocol.OfferArgs) (ruling, error) {
	return ruling{action: "Offer to copy " + args.Label}, h.countMessageLocked(c)
}

// mayAskSecret needs no card of its own: the request is one.
func mayAskSecret(h *Host, c *caller, args *protocol.SecretArgs) (ruling, error) {
	return ruling{action: "Ask for a secret: " + args.Description}, h.countMessageLocked(c)
}

func mayListSecrets(*Host, *caller, *none) (ruling, error) {
	return ruling{action: "List the names of your remembered secrets", card: true}, nil
}

func mayForgetSecret(_ *Host, _ *caller, entry *secret.Entry) (ruling, error) {
	return ruling{action: fmt.Sprintf("Forget the secret %s of %s", entry.Name, entry.Repository), card: true}, nil
}

func mayReadHistory(_ *Host, c *caller, filter *transcript.Filter) (r ruling, _ error) {
	r.action = "List your past conversations with agents in " + cmp.Or(filter.Dir, "every folder")
	r.unless(c.worksIn(filter.Dir), grantHistory, "")
	return r, nil
}
