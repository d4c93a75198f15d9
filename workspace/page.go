package workspace

// Page is a web pane.
type Page struct {
	// URL is where the person last was, which no agent is told.
	URL string `json:"url,omitempty"`
	// Pin is set for a pane that was opened to show a tab's, a group's or a server's page.
	Pin Pin `json:"pin,omitzero"`
	// Proxy, if set, is the SOCKS5 proxy through which a remote workspace's page is loaded.
	Proxy string `json:"-"`
}

// Pin is the page that a web pane was opened for.
type Pin struct {
	// Of is the id of the tab, group or saved terminal.
	Of    string `json:"of"`
	URL   string `json:"url"`
	Title string `json:"title,omitempty"`
}

// View is a page pinned to a tab.
type View struct {
	URL   string `json:"url"`
	Title string `json:"title,omitempty"`
	// Command, if any, serves it from a hidden terminal in Dir.
	Command string `json:"command,omitempty"`
	Dir     string `json:"dir,omitempty"`
}

// PinnedPane returns t's web pane that was opened for something, or nil.
func (t *Tab) PinnedPane(of string) *Pane {
	return find(t.Panes, func(p *Pane) bool { return p.Page != nil && p.Page.Pin.Of == of })
}
