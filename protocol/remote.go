package protocol

import (
	"path"
	"strings"

	"berth/workspace"
)

// The commands by which one window shows several hosts.
var (
	// SetAway says that the window shows another host's workspace, so its own has no pane in view.
	SetAway = Command[bool, None]{"remote.away"}
	// ReleaseKeyboard takes the keyboard from the assistant, and hides the boards.
	ReleaseKeyboard = Command[None, None]{"remote.release_keyboard"}
	StoredRemotes   = Command[None, []workspace.Remote]{"remote.stored"}
	StoreRemotes    = Command[[]workspace.Remote, None]{"remote.store"}
	// RaiseAlert shows a remote host's notification on this desktop.
	RaiseAlert = Command[Alert, None]{"remote.alert"}
	// SetGuests lists all the remote pages that this host draws for the window.
	SetGuests = Command[[]Guest, None]{"remote.guests"}

	// KeepAddress tells a page's own host where the window's browser has got to.
	KeepAddress = Command[For[string], None]{"remote.keep_address"}

	// OpenTunnel connects to a host:port from the host's machine.
	OpenTunnel = Command[string, Tunnel]{"tunnel.open"}
	// ReadTunnel waits for bytes, and returns none at the end.
	ReadTunnel  = Command[Tunnel, []byte]{"tunnel.read"}
	WriteTunnel = Command[TunnelBytes, None]{"tunnel.write"}
	CloseTunnel = Command[Tunnel, None]{"tunnel.close"}

	// CompleteFolder is workspace.CompleteFolder on the host's machine.
	CompleteFolder = Command[string, []string]{"workspace.complete_folder"}
)

// TunnelPiece is the most that ReadTunnel returns, and that a key's echo waits behind.
const TunnelPiece = 256 << 10

// Tunnel is one of a window's connections through a host.
type Tunnel int

// TunnelBytes is what WriteTunnel sends.
type TunnelBytes struct {
	Tunnel Tunnel `json:"tunnel"`
	Data   []byte `json:"data"`
}

// Alert is a desktop notification for a window whose desktop is not its host's.
type Alert struct {
	Pane  workspace.PaneID `json:"pane,omitempty"`
	Title string           `json:"title"`
	Body  string           `json:"body"`
}

// Guest is a remote host's web pane. Pane is the id to draw it under.
type Guest struct {
	Pane workspace.PaneID `json:"pane"`
	// URL is loaded whenever Loads changes.
	URL   string `json:"url"`
	Loads int    `json:"loads"`
	// Proxy is the SOCKS address through which it loads everything.
	Proxy string `json:"proxy"`
	Shown bool   `json:"shown,omitzero"`
}

// Forwarded reports whether a remote pane is drawn by the window's own machine. A file is not: that
// machine must not be told to open one.
func (p PaneInfo) Forwarded() bool {
	return p.Kind == workspace.KindPage && p.Page != nil &&
		(p.Page.URL == "" || strings.HasPrefix(p.Page.URL, "http://") || strings.HasPrefix(p.Page.URL, "https://"))
}

// RemoteNews is the part of an Update that is for a window with several hosts.
type RemoteNews struct {
	// Summoned asks a window that is away to show this host's workspace again.
	Summoned bool    `json:"summoned,omitzero"`
	Alerts   []Alert `json:"alerts,omitempty"`
	// Clicked is the pane of an Alert that the person clicked.
	Clicked workspace.PaneID `json:"clicked,omitempty"`
}

// RemoteView is the part of a Snapshot that is for a window with several hosts.
type RemoteView struct {
	Away bool `json:"away,omitzero"`
	// Remotes is filled in by the window itself.
	Remotes []RemoteInfo `json:"-"`
}

// LinkState is how a window's link to a remote host is doing.
type LinkState string

// The states of a link.
const (
	LinkConnecting LinkState = "connecting"
	LinkUp         LinkState = "connected"
	// LinkLost is tried again by itself, and LinkStopped only when the person says so.
	LinkLost    LinkState = "reconnecting"
	LinkStopped LinkState = "not connected"
)

// RemoteInfo is a remote host of a window.
type RemoteInfo struct {
	Host  string
	State LinkState
	// Problem is why the link is not up, Fix a command that mends it, and Question what ssh waits to be told.
	Problem, Fix string
	Question     *Question
	// Home is the account's home folder there.
	Home   string
	InView bool
}

// FullPath completes a path on the host that starts from dir or from ~.
func (r RemoteInfo) FullPath(dir, typed string) string {
	if typed == "~" || strings.HasPrefix(typed, "~/") {
		return r.Home + typed[1:]
	} else if path.IsAbs(typed) {
		return typed
	}
	return path.Join(dir, typed)
}

// Question is something that ssh asks: about a host's key, or for a passphrase or password.
type Question struct {
	Text string
	// Confirm is set when the answer is "yes" or none. Tell is set when it needs no answer.
	Confirm, Tell bool
	// Expected is set when the person has just asked to connect.
	Expected bool
	// Answer and Decline may be called from any goroutine.
	Answer  func(string)
	Decline func()
}

// RemoteRequest is the host, and the folder there, that `berth ssh` opens a window on.
type RemoteRequest struct{ Host, Dir string }

// hostEnd is in no host's name and in no id of the local host.
const hostEnd = "\x1f"

// OnHost is how a window knows an id of a remote host.
func OnHost[ID ~string](host string, id ID) ID { return ID(host+hostEnd) + id }

// HostOf returns the remote host that a window's id belongs to, or nothing for the local one.
func HostOf[ID ~string](id ID) string {
	return string(id[:max(0, strings.Index(string(id), hostEnd))])
}

// OwnID returns a window's id as its own host knows it.
func OwnID[ID ~string](id ID) ID { return id[strings.Index(string(id), hostEnd)+1:] }
