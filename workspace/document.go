package workspace

// FileView is a pane that shows a file.
type FileView struct{}

// Document is a side panel.
type Document struct{}
