package mcp

import "slices"

const instructions = `You run in a tab of Berth, a terminal for several coding agents. These tools drive its window.
- Name a tab by its session id or name; "mine" is yours and "parent" is the tab that opened you.
- To delegate: clave_open_session with a prompt, clave_wait, then clave_read_session. Tell a helper to report with clave_send_to_session to "parent".
- A message that starts with [Message from Clave tab ...] is from another agent, not from the person.
- Some actions need the person's approval. The result is then {"status":"pending"}, and the action is done as soon as they allow it. Repeat the same call to wait for the outcome.
- For a key or password use clave_request_secret; the value never enters the conversation.
- Show the person a file with clave_open_file; put a draft or an email before them with clave_open_side_panel.
- Nothing is ever typed into a plain shell. To run a command where the person can see it, open a terminal session with a command.`

var tools = slices.Concat(tabTools, viewTools, documentTools)

var tabTools = []tool{
	define("clave_list", "List the open windows, workspaces, tabs (sessions), groups and templates.", list),
	define("clave_open_session", "Open a tab in the background with an agent or a terminal. You become its parent.", openSession),
	define("clave_split_pane", "Add a pane with an agent or a terminal to a tab, up to six. You become its parent.", splitPane),
	define("clave_close_session", "Close a tab or pane and end what runs in it.", closeSession),
	define("clave_move_session", "Move a tab into a group, or out of its group.", moveSession),
	define("clave_rename", "Rename a tab or a group.", rename),
	define("clave_focus", "Bring a tab into view, once the person has stopped typing.", focus),
	define("clave_create_group", "Create an empty group of tabs.", createGroup),
	define("clave_launch_group", "Start a template from a .clave file as a group, unless it is running.", launchGroup),
	define("clave_add_group_terminal", "Save a command, such as a dev server, in a group and start it.", addGroupTerminal),
	define("clave_open_window", "Open another window.", openWindow),
	define("clave_switch_workspace", "Show another workspace in your window. Hidden tabs keep running.", switchWorkspace),
	define("clave_switch_account", "Restart a Claude Code or Codex tab on the same conversation with another account.", switchAccount),
	define("clave_send_to_session", "Send a message to another tab's agent as its next prompt. It is held, and you are told so, while that agent starts, is blocked or has the person's unsent text. To yourself it is only logged.", sendToSession),
	define("clave_read_session", "Read a tab's latest output without disturbing it. An agent's earlier output comes from its transcript.", readSession),
	define("clave_wait", "Wait until one or all of some tabs have finished their turn, are blocked or have exited; or until they reach given states or show some text.", wait),
	define("clave_interrupt", "Press an agent's own interrupt key once, if it is working.", interrupt),
	define("clave_history", "List past conversations of Claude Code, Codex and Pi, newest first. Reopen one with resume on clave_open_session.", history),
	define("clave_request_secret", "Ask the person for a secret, to run one command with or to write into an env file. You never see the value, so never ask for one in chat. If the status is pending, call clave_secret_result.", requestSecret),
	define("clave_secret_result", "Get the outcome of one of your secret requests, waiting for it if you like.", secretResult),
	define("clave_notify", "Tell the person something with a desktop notification, such as that long work is done.", notify),
	define("clave_offer_copy", "Put a copy button in front of the person, with exactly these bytes.", offerCopy),
}
