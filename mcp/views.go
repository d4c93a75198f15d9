package mcp

import (
	"cmp"

	"berth/browser"
	"berth/protocol"
	"berth/workspace"
)

var viewTools = []tool{
	define("clave_set_group_view", "Pin a web page, such as a dashboard or a dev server, to a group. The person opens it from the sidebar; you cannot read or drive it.", setGroupView),
	define("clave_set_session_view", "Pin a web page to a tab, and optionally run its server. The person opens it beside that tab; you cannot read or drive it.", setSessionView),
}

// Pinned is the arguments that both tools share.
type Pinned struct {
	URL   *string `json:"url" jsonschema:"An http(s) address or the absolute path of an .html file, which reloads when saved; null takes the page away"`
	Title string  `json:"title,omitempty"`
}

func (p Pinned) address() string { return *cmp.Or(p.URL, new("")) }

type view struct {
	URL   string `json:"url"`
	Title string `json:"title,omitempty"`
}

type groupView struct {
	view
	TerminalID *workspace.TerminalID `json:"terminalId"`
}

// viewOf names a file by its path, as it was given.
func viewOf(info *protocol.ViewInfo) *view {
	if info == nil || info.URL == "" {
		return nil
	}
	path, _ := browser.PathOf(info.URL)
	return &view{cmp.Or(path, info.URL), info.Title}
}

func groupViewOf(info protocol.ViewInfo) *groupView {
	if info.URL == "" {
		return nil
	}
	return &groupView{*viewOf(&info), orNull(info.Server)}
}

type groupViewArgs struct {
	GroupID protocol.GroupTarget `json:"groupId" range:"1-500" jsonschema:"A group's id or name, or mine"`
	Pinned
	TerminalID workspace.TerminalID `json:"terminalId,omitempty" jsonschema:"The group's saved terminal that serves the page; it is started if the page is down"`
}

type groupViewSet struct {
	GroupID workspace.GroupID `json:"groupId"`
	View    *groupView        `json:"view"`
}

func setGroupView(host *protocol.Client, args groupViewArgs) (groupViewSet, error) {
	set, err := protocol.SetGroupView.Call(host, protocol.GroupViewArgs{Group: args.GroupID, URL: args.address(), Title: args.Title, Terminal: args.TerminalID})
	return groupViewSet{set.Group, groupViewOf(set.ViewInfo)}, err
}

type sessionViewArgs struct {
	SessionID protocol.Target `json:"sessionId" range:"1-500" jsonschema:"A tab's id or name, or mine"`
	Pinned
	Command string `json:"command,omitempty" jsonschema:"Serves the page. It runs at once in a hidden terminal, until the page is replaced or the tab closes"`
	Cwd     string `json:"cwd,omitempty" jsonschema:"Absolute path for the command; the tab's folder by default"`
}

type sessionViewSet struct {
	SessionID workspace.TabID `json:"sessionId"`
	View      *view           `json:"view"`
}

func setSessionView(host *protocol.Client, args sessionViewArgs) (sessionViewSet, error) {
	if err := checkAbsolute(args.Cwd); err != nil {
		return sessionViewSet{}, err
	}
	set, err := protocol.SetTabView.Call(host, protocol.TabViewArgs{
		Target: args.SessionID, View: workspace.View{URL: args.address(), Title: args.Title, Command: args.Command, Dir: args.Cwd},
	})
	return sessionViewSet{set.Tab, viewOf(&set.ViewInfo)}, err
}
