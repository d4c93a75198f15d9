package workspace

// Page is a web pane.
type Page struct{}

// View is a page pinned to a tab.
type View struct{}
