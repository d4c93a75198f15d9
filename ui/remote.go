package ui

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"berth/config"
	"berth/config/keys"
	"berth/protocol"
	"berth/remote"
	"berth/ui/kit"
	"berth/ui/nav"
)

// remotes is which of ssh's questions the window has put in a dialog.
type remotes struct {
	asked  *protocol.Question
	dialog *kit.Modal
}

func (w *window) remoteActions() map[keys.Action]action {
	return map[keys.Action]action{keys.ConnectRemote: {run: w.pickMachine}}
}

// remoteInView returns the host of the workspace in view, which has no name if it is the local one.
func (w *window) remoteInView() protocol.RemoteInfo {
	for _, machine := range w.snapshot.Remotes {
		if machine.InView {
			return machine
		}
	}
	return protocol.RemoteInfo{}
}

// linkDown reports whether the host in view cannot be reached.
func (w *window) linkDown() bool {
	machine := w.remoteInView()
	return machine.Host != "" && machine.State != protocol.LinkUp
}

// cutOff reports whether the keyboard is in a pane that cannot be reached.
func (w *window) cutOff() bool { return w.linkDown() && protocol.HostOf(w.keyed) != "" }

// fullPath completes a path that starts from dir or ~, on the machine of the workspace in view.
func (w *window) fullPath(dir, typed string) string {
	if machine := w.remoteInView(); machine.Host != "" {
		return machine.FullPath(dir, typed)
	}
	if typed = config.ExpandHome(typed); filepath.IsAbs(typed) {
		return typed
	}
	return filepath.Join(dir, typed)
}

// pickMachine takes what `berth ssh` does, and lists the hosts that are connected or in ssh's configuration.
func (w *window) pickMachine() {
	var listed, leaving []kit.Option
	var hosts []string
	for _, machine := range w.snapshot.Remotes {
		hosts = append(hosts, machine.Host)
		listed = append(listed, kit.Option{Item: nav.MachineItem(machine), Completion: machine.Host + " ", Run: func() { w.ShowMachine(machine) }})
		item := kit.Item{Icon: kit.IconClose, IconTone: kit.Muted, Title: "Disconnect from " + machine.Host, RuleAbove: leaving == nil}
		leaving = append(leaving, kit.Option{Item: item, Run: func() { w.link.Router.Disconnect(machine.Host) }})
	}
	if local := (protocol.RemoteInfo{}); hosts != nil {
		listed = append(listed, kit.Option{Item: nav.MachineItem(local), Run: func() { w.ShowMachine(local) }})
	}
	connecting := func(to protocol.RemoteRequest, trailing string) kit.Option {
		item := kit.Item{Icon: nav.IconServer, IconTone: kit.Muted, Title: to.Host, Detail: to.Dir, Trailing: trailing}
		return kit.Option{Item: item, Completion: to.Host + " ", Run: func() { w.connectTo(to) }}
	}
	for _, host := range remote.ConfiguredHosts() {
		if !slices.Contains(hosts, host) {
			hosts, listed = append(hosts, host), append(listed, connecting(protocol.RemoteRequest{Host: host}, "~/.ssh/config"))
		}
	}
	listed = append(listed, leaving...)
	kit.ShowPicker(w.Canvas(), "Host as for ssh, and optionally a folder there", "", func(query string) []kit.Option {
		options := slices.Clone(kit.Fuzzy(listed)(query))
		host, dir, _ := strings.Cut(strings.TrimSpace(query), " ")
		if host == "" && len(options) == 0 {
			return []kit.Option{{Item: kit.Item{Title: "For example: me@example.com src/app", Disabled: true}}}
		} else if host == "" || (dir == "" && slices.Contains(hosts, host)) {
			return options
		}
		// Enter must not reach a machine whose name only has the typed letters in it.
		at := len(options)
		if at > 0 && !strings.HasPrefix(strings.ToLower(options[0].Title), strings.ToLower(strings.TrimSpace(query))) {
			at = 0
		}
		return slices.Insert(options, at, connecting(protocol.RemoteRequest{Host: host, Dir: strings.TrimSpace(dir)}, "connect"))
	})
}

func (w *window) connectTo(to protocol.RemoteRequest) {
	w.closeChanges()
	if err := w.link.Router.Connect(to); err != nil {
		w.notices.Say(err.Error())
	}
}

// ShowMachine implements nav.SidebarWindow.
func (w *window) ShowMachine(machine protocol.RemoteInfo) {
	w.closeChanges()
	if w.link.Router.Show(machine.Host); machine.Question != nil {
		w.askForSSH(machine)
	}
}

// ShowMachineMenu implements nav.SidebarWindow.
func (w *window) ShowMachineMenu(machine protocol.RemoteInfo, at fyne.Position) {
	options := []kit.Option{w.option(keys.ConnectRemote)}
	if machine.Host != "" {
		retry, leave := w.retryChoice(machine, "Reconnect now"), w.disconnectChoice(machine)
		options = append(options, ruled(named(retry.Text, retry.Run)), named(leave.Text, leave.Run))
		options[1].Disabled = machine.State == protocol.LinkUp
	}
	kit.ShowMenu(w.Canvas(), at, options...)
}

func (w *window) retryChoice(machine protocol.RemoteInfo, text string) kit.Choice {
	return kit.Choice{Text: text, Emphasis: kit.Primary, Run: func() { w.connectTo(protocol.RemoteRequest{Host: machine.Host}) }}
}

func (w *window) disconnectChoice(machine protocol.RemoteInfo) kit.Choice {
	return kit.Choice{Text: "Disconnect", Emphasis: kit.Outlined, Run: func() { w.link.Router.Disconnect(machine.Host) }}
}

// showRemotes says how the link to the host in view is doing, and puts ssh's questions. One that the
// person did not just cause takes no key, or what they were typing would be sent as a password.
func (w *window) showRemotes() {
	if r := &w.remotes; r.dialog != nil && !slices.ContainsFunc(w.snapshot.Remotes, func(m protocol.RemoteInfo) bool { return m.Question == r.asked }) {
		r.dialog.Close()
		if !r.asked.Tell { // The rest of a password being typed must not reach a terminal.
			kit.ShowWideDialog(w.Canvas(), 440, "ssh no longer waits for that answer", kit.NewParagraph("Its connection has ended.", kit.Face{Tone: kit.Muted}), dismiss)
		}
	}
	var lost, asking kit.Notice
	for _, machine := range w.snapshot.Remotes {
		answer := kit.Choice{Text: "Answer…", Emphasis: kit.Primary, Run: func() { w.askForSSH(machine) }}
		switch question := machine.Question; {
		case question == nil || (question == w.remotes.asked && w.remotes.dialog != nil):
		case question.Expected && machine.InView && question != w.remotes.asked && w.remotes.dialog == nil:
			w.askForSSH(machine)
		case !machine.InView || w.tab != nil:
			asking = kit.Notice{Icon: kit.IconShield, Problem: true, Title: "ssh asks, to reach " + machine.Host, Text: question.Text, Choices: []kit.Choice{answer}}
		}
		leave := w.disconnectChoice(machine)
		switch {
		case !machine.InView || machine.State == protocol.LinkUp:
		case w.tab != nil:
			lost = kit.Notice{Problem: true, Title: "Reconnecting to " + machine.Host + "…", Choices: []kit.Choice{leave, w.retryChoice(machine, "Try now")},
				Text: strings.TrimSpace("Everything there keeps running. Keys typed meanwhile are not sent.\n" + lastLine(machine.Problem))}
		case machine.Question != nil:
			w.empty.Say("Connecting to "+machine.Host+"…", "ssh is waiting for an answer.", answer, leave)
		case machine.State == protocol.LinkStopped:
			copying := kit.Choice{Text: "Copy the message", Emphasis: kit.Outlined, Run: func() { w.app.Clipboard().SetContent(cmp.Or(machine.Fix, machine.Problem)) }}
			if machine.Fix != "" {
				copying.Text = "Copy the command"
			}
			w.empty.Say("Not connected to "+machine.Host, machine.Problem, w.retryChoice(machine, "Try again"), copying, leave)
		default:
			w.empty.Say("Connecting to "+machine.Host+"…", machine.Problem, leave)
		}
	}
	w.notices.Keep("link lost", lost)
	w.notices.Keep("ssh asks", asking)
}

func lastLine(text string) string { return text[strings.LastIndexByte(text, '\n')+1:] }

func (w *window) askForSSH(machine protocol.RemoteInfo) {
	question, r := machine.Question, &w.remotes
	if r.dialog != nil {
		return
	}
	title, text := "ssh asks, to reach "+machine.Host, kit.NewParagraph(question.Text, kit.Face{})
	cancel := kit.Choice{Text: "Cancel", Emphasis: kit.Outlined, Run: question.Decline}
	const width = 560
	switch field := kit.NewSecretField("Your answer is not stored"); {
	case question.Tell:
		r.dialog = kit.ShowWideDialog(w.Canvas(), width, title, text, cancel, dismiss)
	case question.Confirm:
		r.dialog = kit.ShowWideDialog(w.Canvas(), width, title, text, cancel,
			kit.Choice{Text: "Yes, connect", Emphasis: kit.Primary, Pause: cardPause, Run: func() { question.Answer("yes") }})
	default:
		r.dialog = kit.ShowWideDialog(w.Canvas(), width, title, kit.Column(12, text, field), cancel,
			kit.Choice{Text: "Continue", Emphasis: kit.Primary, Run: func() { question.Answer(field.Value()) }})
		w.focusSecret(r.dialog, field)
	}
	r.asked, r.dialog.OnClosed = question, func() { r.dialog = nil }
}
