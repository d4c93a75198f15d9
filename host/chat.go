package host

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"berth/agents"
	"berth/agents/chat"
	"berth/host/pane"
	"berth/protocol"
	"berth/shell"
	"berth/workspace"
)

func addChatCommands(t commandTable) {
	addForWindows(t, protocol.SendToChat, (*Host).sendToChat)
	addForWindows(t, protocol.WithdrawFromChat, onContent(func(in *chatPane, _ *caller, id int) (chat.Message, error) { return in.Withdraw(id) }))
	addForWindows(t, protocol.ReplyInChat, onContent(func(in *chatPane, _ *caller, reply chat.Reply) (none, error) { return none{}, in.Reply(reply) }))
	addForWindows(t, protocol.InterruptChat, onContent(func(in *chatPane, _ *caller, _ none) (none, error) {
		in.Interrupt(true)
		return none{}, nil
	}))
	addForWindows(t, protocol.CancelChatCommand, onContent(func(in *chatPane, _ *caller, index int) (none, error) {
		in.CancelCommand(index)
		return none{}, nil
	}))
	addForWindows(t, protocol.SetChatDraft, onContent(func(in *chatPane, c *caller, draft chat.Message) (none, error) {
		in.SetDraft(draft, in.viewOf(c))
		in.keepDraftSoon()
		return none{}, nil
	}))
	addForWindows(t, protocol.AttachToChat, onContent((*chatPane).attach), slow)
	addForWindows(t, protocol.FetchChat, onWatcher(func(w chatWatcher, span protocol.ChatRange) error {
		w.Fetch(span.From, span.To)
		return nil
	}))
}

// chatPane is a chat as its pane's content, its agent's line, and the stream of its terminal, which
// holds the conversation as plain text for reading and waiting.
type chatPane struct {
	*chat.Conversation
	pane       *livePane
	commandFor func(c *caller, line string) shell.Command
	draft      keptDraft
}

func (h *Host) startChat(l launch, p *livePane, command shell.Command, options pane.Options) (_ *pane.Pane, err error) {
	a := p.agent
	in := &chatPane{pane: p, commandFor: h.chatCommands(l, p, command.Env)}
	settings := chat.Options{
		Command: command, Session: a.session, Title: a.Title, Resumed: p.resumed, Project: a.project, Scratch: a.scratch,
		Draft: h.savedDraft(p.id), Changed: in.changed, Background: func(job chat.Job) { h.showJob(p, job) },
	}
	if replaced, err := contentOf[*chatPane](h, p.id); err == nil {
		settings.Earlier = replaced.Commands()
	}
	if l.in.Assistant {
		settings.Role = assistantRole
	}
	if in.Conversation, err = chat.Start(settings); err != nil {
		return nil, err
	}
	p.content, p.kind, a.line = in, workspace.KindChat, in
	in.draft.saved = settings.Draft
	go func() {
		in.changed() // It waits until the pane has its place.
		in.Run(l.Agent.Prompt)
	}()
	return pane.Attach(in, options), nil
}

func (in *chatPane) changed() {
	in.pane.whileOpen(func(h *Host) {
		if id := in.Summary().ID; id != in.pane.agent.session.Conversation {
			h.noteConversationLocked(in.pane, id)
		}
		h.snapshotsChangedSoonLocked()
	})
	in.pane.observe()
	in.keepDraftSoon() // A queued message may have gone.
}

func (in *chatPane) Read(buffer []byte) (int, error) { return in.Text().Read(buffer) }
func (in *chatPane) Write(typed []byte) (int, error) { return len(typed), nil }
func (in *chatPane) Resize(shell.Size) error         { return nil }

func (in *chatPane) status(pane.Info) agents.Status        { return in.Summary().Status }
func (in *chatPane) deliver(message *agents.Message) error { return in.Relay(message) }

func (in *chatPane) interrupt(context.Context) error {
	in.Interrupt(false)
	return nil
}

func (in *chatPane) nameLocked() string                      { return in.Summary().Name }
func (in *chatPane) describeLocked(*protocol.PaneInfo, bool) {}
func (in *chatPane) atRisk() []string                        { return in.AtRisk() }
func (in *chatPane) watchLocked(w *window) watcher           { return chatWatcher{in.Watch(w.wake)} }

func (in *chatPane) close() { in.keepDraft(true) }

type chatWatcher struct{ *chat.View }

func (w chatWatcher) closeLocked() { w.Close() }

func (w chatWatcher) fill(frame *protocol.PaneFrame) bool {
	frame.Chat = w.Next()
	return frame.Chat != nil
}

// viewOf is nil if the calling window no longer shows the chat.
func (in *chatPane) viewOf(c *caller) (view *chat.View) {
	in.pane.host.locked(func() {
		if v := c.window.viewers[in.pane.id]; v != nil && v.of == in.pane {
			view = v.watcher.(chatWatcher).View
		}
	})
	return view
}

func (h *Host) sendToChat(c *caller, args protocol.For[chat.Message]) (none, error) {
	in, err := contentOf[*chatPane](h, args.Pane)
	if err != nil {
		return none{}, err
	}
	defer in.keepDraftSoon()
	line, isCommand := strings.CutPrefix(args.Value.Text, "!")
	switch line = strings.TrimSpace(line); {
	case !isCommand:
		return none{}, in.Send(args.Value, in.viewOf(c))
	case line == "":
		return none{}, errors.New("type a command after the ! to run it")
	case len(args.Value.Attachments) > 0:
		return none{}, errors.New("a command takes no attachments; remove them first")
	}
	return none{}, in.RunCommand(line, in.commandFor(c, line), in.viewOf(c))
}

// chatCommands returns how the person's own commands run: where the workspace's terminals do, and
// in the agent's environment without its tokens.
func (h *Host) chatCommands(l launch, p *livePane, agentEnv shell.Env) func(*caller, string) shell.Command {
	opener := personIn(p.opener)
	env := shell.PaneEnv(agentEnv, shell.Pane{ID: string(p.id), Version: protocol.Version, BinDir: h.binDir, Extra: workspaceEnv(opener, &l.in)})
	env, system := env.With("TERM", "dumb").Without("COLORTERM"), shell.Local(env)
	if !l.in.Aside() {
		l.dir = firstDir(l.in.Dir, l.dir)
	}
	devshell, enter := h.devshellFor(opener, system, l, &livePane{})
	return func(c *caller, line string) shell.Command {
		args := h.shellFor(c, system, "").Running(line)
		if enter {
			args = devshell.Wrap(args)
		}
		return shell.Command{Path: args[0], Args: args, Dir: l.dir, Env: env}
	}
}

// attach keeps an upload until the host stops.
func (in *chatPane) attach(_ *caller, upload protocol.ChatUpload) (attachment chat.Attachment, err error) {
	if upload.Path != "" {
		return in.Attach(upload.Path, upload.With)
	}
	name := filepath.Base(upload.Name)
	if !filepath.IsLocal(name) || name == "." {
		return attachment, errors.New("the file has no name")
	} else if len(upload.Data) > chat.MaxUploadBytes {
		return attachment, fmt.Errorf("%s is over the %d MiB that can be sent to the host; copy it there and name it", name, chat.MaxUploadBytes>>20)
	}
	dir := filepath.Join(scratchDir(in.pane.host.paths), rand.Text())
	path := filepath.Join(dir, name)
	if err = errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(path, upload.Data, 0o600)); err == nil {
		attachment, err = in.Attach(path, upload.With)
	}
	if err != nil {
		_ = os.RemoveAll(dir)
	}
	return attachment, err
}
