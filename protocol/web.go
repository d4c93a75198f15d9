package protocol

import (
	"berth/browser"
	"berth/term"
	"berth/workspace"
)

// The commands that pin a page to a tab or a group. An empty URL takes it away.
var (
	SetTabView   = Command[TabViewArgs, TabView]{"tab.set_view"}
	SetGroupView = Command[GroupViewArgs, GroupView]{"group.set_view"}
)

// The commands of web panes, which only a window may run. Those named page.* go to the browser.
var (
	PageFit     = Command[For[browser.Viewport], None]{"page.fit"}
	PageDrawn   = Command[For[None], None]{"page.drawn"}
	PageFocus   = Command[For[bool], None]{"page.focus"}
	PagePointer = Command[For[browser.Pointer], None]{"page.pointer"}
	PageKey     = Command[For[term.Key], None]{"page.key"}
	PagePaste   = Command[For[string], None]{"page.paste"}
	PageDrop    = Command[For[browser.Drop], None]{"page.drop"}
	PageGo      = Command[For[string], None]{"page.go"}
	PageDo      = Command[For[browser.Action], None]{"page.do"}
	PageAnswer  = Command[For[browser.Answer], None]{"page.answer"}

	// ToggleView shows a tab's pinned page beside it, or closes that pane.
	ToggleView = Command[Target, None]{"tab.toggle_view"}
	// StartServer runs the command that serves a pane's page, afresh; ServerOutput is what it last printed.
	StartServer  = Command[For[None], None]{"server.start"}
	ServerOutput = Command[For[None], []string]{"server.output"}
	SendPicture  = Command[For[Picture], Messaged]{"agent.send_picture"}
)

// TabViewArgs pins a page to a tab. Its URL is http(s), or the absolute path of an HTML file.
type TabViewArgs struct {
	Target Target `json:"target"`
	workspace.View
}

// TabView answers SetTabView.
type TabView struct {
	Tab workspace.TabID `json:"tab"`
	ViewInfo
}

// GroupViewArgs pins a page to a group. Terminal, if set, is the saved terminal that serves it.
type GroupViewArgs struct {
	Group    GroupTarget          `json:"group"`
	URL      string               `json:"url,omitempty"`
	Title    string               `json:"title,omitempty"`
	Terminal workspace.TerminalID `json:"terminal,omitempty"`
}

// GroupView answers SetGroupView.
type GroupView struct {
	Group workspace.GroupID `json:"group"`
	ViewInfo
}

// ViewInfo is a page as it was pinned, wherever the person has gone from there.
type ViewInfo struct {
	URL   string `json:"url"`
	Title string `json:"title,omitempty"`
	// Server is the saved terminal that serves a group's page.
	Server workspace.TerminalID `json:"server,omitempty"`
}

// Picture is a marked-up page on its way to an agent, which is told where it is stored.
type Picture struct {
	PNG  []byte `json:"png"`
	Note string `json:"note,omitempty"`
}

// PageFrame is what has changed in a web pane.
type PageFrame = browser.Frame

// PageInfo is what a window, and nobody else, is told of a web pane.
type PageInfo struct {
	URL string `json:"url,omitempty"`
	// Server is the command that StartServer would run.
	Server string `json:"server,omitempty"`
}
