package host

import (
	"errors"
	"slices"

	"berth/agents/herdr"
	"berth/host/pane"
	"berth/protocol"
	"berth/shell"
	"berth/workspace"
)

// launchClient makes l start what a board's terminal remembers.
func (h *Host) launchClient(c *caller, l *launch, wanted protocol.ClientArgs, herdrTerminal string) {
	switch l.login = true; wanted.Client {
	case workspace.ClientTmux:
		// A session for each pane, so that it comes back to what it left.
		l.Command = protocol.Words{"tmux", "new-session", "-A", "-s", "berth-" + string(wanted.Pane)}
	case workspace.ClientHerdr:
		l.Command = protocol.Words{"herdr"}
	case workspace.ClientHerdrPane:
		l.attach = func(p *livePane, options pane.Options) (*pane.Pane, error) {
			p.program = "herdr"
			client, err := herdr.Find(h.clientEnv(c))
			if err != nil {
				return nil, err
			}
			watch := client.Observe
			if wanted.Control {
				watch = client.Control
			}
			return pane.Attach(watch(herdrTerminal, shell.Size{Cols: options.Size.Cols, Rows: options.Size.Rows}), options), nil
		}
	}
}

func (h *Host) startClient(c *caller, args protocol.Ending[protocol.ClientArgs]) (protocol.Refusal, error) {
	var board *workspace.Workspace
	var tab *workspace.Tab
	start, wanted := func(*caller) {}, args.Value
	refusal, err := h.endingTerminals(c, args.Running, func() (_ []*workspace.Tab, err error) {
		board, tab, err = h.findBoardPaneLocked(wanted.Pane)
		if err == nil && (!tab.IsTerminal() || (wanted.Client == workspace.ClientHerdrPane && tab.Item.HerdrTerminal == "")) {
			err = errors.New("that pane cannot run this client")
		}
		return []*workspace.Tab{tab}, err
	}, func() {
		if wanted.Client != workspace.ClientHerdrPane && tab.Item.HerdrTerminal != "" {
			tab.Name, tab.Item.HerdrTerminal = "", ""
		}
		h.showInLocked(c.window.record, board, tab)
		if tab.Item.Client = wanted.Client; wanted.Control {
			h.boards.controlled[tab.Main] = true
		}
		if !h.boards.starting[tab.Main] {
			start = h.boardStarterLocked(board, tab)
		}
	})
	start(c)
	return refusal, err
}

// clientEnv is the environment in which a board's clients are looked for.
func (h *Host) clientEnv(c *caller) shell.Env {
	return h.profileEnv(c, firstDir(), shell.PaneEnv(c.env, shell.Pane{Version: protocol.Version, BinDir: h.binDir}))
}

func (h *Host) boardClients(c *caller, _ none) ([]workspace.Client, error) {
	system := shell.Local(h.clientEnv(c))
	return slices.DeleteFunc([]workspace.Client{workspace.ClientTmux, workspace.ClientHerdr}, func(client workspace.Client) bool {
		_, err := shell.LookPath(system, string(client), "")
		return err != nil
	}), nil
}

func (h *Host) herdrPanes(c *caller, _ none) (found []protocol.HerdrPane, _ error) {
	client, err := herdr.Find(h.clientEnv(c))
	if err != nil {
		return nil, err
	}
	panes, err := client.Panes(c.ctx)
	for _, p := range panes {
		found = append(found, protocol.HerdrPane{Terminal: p.Terminal, Name: p.Name(), Dir: p.Dir})
	}
	return found, err
}
