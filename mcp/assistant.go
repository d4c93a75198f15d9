package mcp

import (
	"berth/protocol"
	"berth/workspace"
)

const assistantInstructions = `These tools are all you have. Name a terminal or agent by its id from list_sessions.
A result of {"status":"pending"} means that the person has been asked on a card. It is done as soon as they allow it, and you are told.`

// assistantTools are offered to the assistant in place of the others.
var assistantTools = []tool{
	define("list_sessions", "List what the person has granted you, and the workspaces, terminals and coding agents that covers.",
		func(host *protocol.Client, _ struct{}) (protocol.Surveyed, error) {
			return protocol.Survey.Call(host, protocol.None{})
		}),
	define("read_session", "Read a terminal's or agent's screen and earlier output, without disturbing it.",
		func(host *protocol.Client, args readArgs) (protocol.Inspected, error) {
			return protocol.Inspect.Call(host, protocol.ReadArgs{Target: args.SessionID, Lines: args.Lines})
		}),
	define("open_terminal", "Open an empty terminal for the person to use. You cannot type into it.", openTerminal),
	define("close_terminal", "Close a terminal. The person is asked if something runs in it.",
		func(host *protocol.Client, args Session) (closed, error) {
			id, err := protocol.CloseTerminal.Call(host, args.SessionID)
			return closed{id}, err
		}),
	define("start_agent", "Start a coding agent on a task, in a tab of its own. You are told when it finishes or gets stuck.", startAgent),
	define("message_agent", "Send an agent a message. For one that the person started, they are asked first.", messageAgent),
	define("interrupt_agent", "Press a working agent's interrupt key once. Only when the person asks, and never a helper's.", interruptAgent),
	define("stop_agent", "End an agent that you started and close its pane. Only when the person asks.",
		func(host *protocol.Client, args Session) (closed, error) {
			id, err := protocol.StopAgent.Call(host, args.SessionID)
			return closed{id}, err
		}),
	define("list_boards", "List the boards, and the kind and place of each pane on them.",
		func(host *protocol.Client, _ struct{}) (protocol.SurveyedBoards, error) {
			return protocol.SurveyBoards.Call(host, protocol.None{})
		}),
	define("open_board_terminal", "Put an empty terminal on a board.", openBoardTerminal),
	define("arrange_board_pane", "Move, resize or restack a pane on a board.", arrangeBoardPane),
	define("close_board_pane", "Close a pane on a board. The person can restore a pad.",
		func(host *protocol.Client, args boardPane) (closed, error) {
			_, err := protocol.CloseOnBoard.Call(host, args.PaneID)
			return closed{protocol.Target(args.PaneID)}, err
		}),
}

type boardPane struct {
	PaneID workspace.TabID `json:"paneId" jsonschema:"From list_boards"`
}

type boardArgs struct {
	Board string `json:"board,omitempty" jsonschema:"Its id or name; the last one shown by default"`
}

func openBoardTerminal(host *protocol.Client, args boardArgs) (boardPane, error) {
	id, err := protocol.TerminalOnBoard.Call(host, args.Board)
	return boardPane{id}, err
}

type arrangeArgs struct {
	PaneID workspace.TabID   `json:"paneId" jsonschema:"From list_boards"`
	Frame  *workspace.Frame  `json:"frame,omitempty"`
	Stack  protocol.Stacking `json:"stack,omitempty" enum:"front back"`
}

func arrangeBoardPane(host *protocol.Client, args arrangeArgs) (boardPane, error) {
	_, err := protocol.ArrangeOnBoard.Call(host, protocol.ArrangeArgs{Pane: args.PaneID, Frame: args.Frame, Stack: args.Stack})
	return boardPane{args.PaneID}, err
}

type started struct {
	SessionID protocol.Target `json:"sessionId"`
}

type openTerminalArgs struct {
	Cwd string `json:"cwd,omitempty" jsonschema:"Absolute path; the folder of the workspace in view by default"`
}

func openTerminal(host *protocol.Client, args openTerminalArgs) (started, error) {
	id, err := protocol.OpenTerminal.Call(host, args.Cwd)
	return started{id}, err
}

type startAgentArgs struct {
	Cwd   string `json:"cwd" range:"1-4096" jsonschema:"Absolute path of the folder to work in"`
	Task  string `json:"task" range:"1-8000"`
	Agent string `json:"agent,omitempty" jsonschema:"claude (the default), codex, antigravity, pi, grok, gemini-cli or opencode"`
	Name  string `json:"name,omitempty" jsonschema:"A short name for its tab"`
}

func startAgent(host *protocol.Client, args startAgentArgs) (started, error) {
	id, err := protocol.StartAgent.Call(host, protocol.StartAgentArgs{Agent: agentOf(args.Agent), Dir: args.Cwd, Name: args.Name, Task: args.Task})
	return started{id}, err
}

type instructed struct {
	Delivered bool `json:"delivered"`
	protocol.Instructed
}

func messageAgent(host *protocol.Client, args sendArgs) (instructed, error) {
	outcome, err := protocol.InstructAgent.Call(host, protocol.InstructArgs{AgentRun: protocol.AgentRun{Target: args.SessionID}, Text: args.Message})
	return instructed{outcome.Held == "", outcome}, err
}

type keyPressed struct {
	Interrupted bool `json:"interrupted"`
}

func interruptAgent(host *protocol.Client, args Session) (keyPressed, error) {
	pressed, err := protocol.InterruptAgent.Call(host, protocol.AgentRun{Target: args.SessionID})
	return keyPressed{pressed}, err
}
