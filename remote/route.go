package remote

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"berth/protocol"
	"berth/term"
	"berth/workspace"
)

// typingNews is how often the local host hears of typing in a remote pane, so that its agents do not take the view.
const typingNews = 300 * time.Millisecond

// aboutTheWindow starts the names of the commands that are the local host's, whichever is in view.
var aboutTheWindow = []string{
	"assistant.", "board", "remote.", protocol.Quit.Name, protocol.Status.Name, protocol.SetShape.Name, protocol.OpenWindow.Name,
	protocol.CloseWindow.Name, protocol.ReloadWindow.Name, protocol.OpenLayout.Name,
}

// routeLocked sends a command to the host of the ids that it names; without any, to the one that
// has the keyboard if it is about that pane, and else to the one in view.
func (r *Router) routeLocked(out protocol.Outgoing) error {
	if r.tellAllLocked(out) || len(r.machines) == 1 {
		defer r.noteSentLocked(r.local, out)
		return r.local.client.Send(out)
	}
	if out.Name == protocol.StepWorkspace.Name {
		out.Name, out.Args = protocol.ShowWorkspace.Name, r.steppedLocked(out.Args.(int))
	}
	to := addressOf(out.Args)
	m, err := r.destinationLocked(out.Name, to)
	if err != nil {
		return err
	}
	if drawn, isGuest := r.guests.redirect(out, to); isGuest {
		return r.local.client.Send(drawn)
	}
	shows := bringsIntoView(out) && (len(to.ids) == 0 || m.lists(to.ids[0]))
	switch {
	case m == r.local:
		err = m.client.Send(out)
	case m.State == protocol.LinkUp:
		if r.noteTypingLocked(out); len(to.ids) == 0 && out.Done != nil {
			out.Done = r.whileInView(m, out.Done)
		}
		err = m.send(out)
	case out.Done != nil || (!shows && !strings.HasPrefix(out.Name, "view.")):
		// Nothing is kept for later: a key that arrives a minute late may answer another question.
		err = fmt.Errorf("%s is not connected", m.Host)
	}
	if shows {
		r.showLocked(m)
	}
	r.noteSentLocked(m, out)
	return err
}

// tellAllLocked passes on what every host needs to know of the window.
func (r *Router) tellAllLocked(out protocol.Outgoing) (told bool) {
	switch out.Name {
	case protocol.NextUpdate.Name:
	case protocol.SetFocused.Name:
		r.focused = out.Args.(bool)
	case protocol.SetAppearance.Name:
		r.appearance = out.Args.(term.Appearance)
	default:
		return false
	}
	for _, m := range r.machines[1:] {
		if m.session == nil {
			continue
		}
		if out.Name == protocol.NextUpdate.Name {
			m.session.askForUpdate(m == r.wanted)
		} else {
			_ = m.client.Send(protocol.Outgoing{Name: out.Name, Args: out.Args}) // The next link is told afresh.
		}
	}
	return true
}

func (r *Router) destinationLocked(name string, to address) (*machine, error) {
	if len(to.ids) > 0 {
		host := protocol.HostOf(to.ids[0])
		if slices.ContainsFunc(to.ids, func(id string) bool { return protocol.HostOf(id) != host }) {
			return nil, errors.New("a tab stays on its own machine")
		} else if m := r.findLocked(host); m != nil {
			return m, nil
		}
		return nil, fmt.Errorf("%s is not connected", host)
	}
	keyboard := to.keyboard || name == protocol.Key.Name || name == protocol.Typing.Name
	if (r.aside && (keyboard || r.local.view.Board != "")) || slices.ContainsFunc(aboutTheWindow, func(start string) bool { return strings.HasPrefix(name, start) }) {
		return r.local, nil
	}
	return r.wanted, nil
}

func bringsIntoView(out protocol.Outgoing) bool {
	switch args := out.Args.(type) {
	case protocol.OpenTabArgs:
		return args.Focus
	case protocol.AddWorktreeArgs:
		return true
	}
	return out.Name == protocol.Focus.Name || out.Name == protocol.ShowWorkspace.Name || out.Name == protocol.OpenLayout.Name
}

// lists reports whether an id is in the sidebar, unlike those of the assistant and of boards.
func (m *machine) lists(id string) bool {
	return m.Host != "" || slices.Contains(addressOf(m.snapshot.Workspaces).ids, id)
}

// send takes the host's name off the ids that go, and puts it on those that come back.
func (m *machine) send(out protocol.Outgoing) (err error) {
	m.session.note(out)
	if out.Args, err = renamed(out.Args, protocol.OwnID); err != nil {
		return err
	}
	if done, result, host := out.Done, out.Result, m.Host; done != nil {
		out.Done = func(err error) {
			if layouts, is := result.(*protocol.Layouts); is {
				vetLogos(layouts.Templates)
			}
			if adopt(host, result); err != nil {
				err = errors.New(saidBy(host, err.Error()))
			}
			done(err)
		}
	}
	return m.session.send(out)
}

// whileInView refuses a late reply about the host in view, which the window would take for the next one's.
func (r *Router) whileInView(m *machine, done func(error)) func(error) {
	return func(err error) {
		r.locked(func() {
			if r.wanted != m {
				err = fmt.Errorf("%s answered after it had left the view", m.Host)
			}
		})
		done(err)
	}
}

func (r *Router) noteTypingLocked(out protocol.Outgoing) {
	if (out.Name == protocol.Key.Name || out.Name == protocol.Typing.Name) && time.Since(r.toldTyping) > typingNews {
		r.toldTyping = time.Now()
		protocol.Typing.Post(r.local.client, protocol.None{})
	}
}

// steppedLocked goes through the workspaces of all hosts as the sidebar lists them.
func (r *Router) steppedLocked(step int) protocol.WorkspaceTarget {
	var all []workspace.ID
	for _, m := range r.machines {
		for _, in := range m.snapshot.Workspaces {
			if m.State == protocol.LinkUp || in.ID == m.view.Workspace {
				all = append(all, in.ID)
			}
		}
	}
	if len(all) == 0 {
		return ""
	}
	return protocol.WorkspaceTarget(all[(slices.Index(all, r.wanted.view.Workspace)+step%len(all)+2*len(all))%len(all)])
}
