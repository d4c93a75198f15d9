package workspace

// FileView is a pane that shows a file.
type FileView struct {
	Path string `json:"path"`
	// Source shows the text of a file that would be rendered.
	Source bool `json:"source,omitzero"`
}

// Document is a pane that shows a side panel.
type Document struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// Owner is the pane whose side panel it is, or was until that pane closed.
	Owner PaneID `json:"owner"`
}

// SidePanel is a pane's current document, whether or not a pane shows it.
type SidePanel struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// Split is the owner's share of the room that the two have.
	Split float64 `json:"split"`
	// Scroll is about which line is in view, from zero.
	Scroll float64 `json:"scroll,omitzero"`
}
