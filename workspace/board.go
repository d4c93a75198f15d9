package workspace

// Board is a free canvas of panes.
type Board struct{}

// BoardItem is a pane on a board.
type BoardItem struct{}

// Pad is a pane of text.
type Pad struct{}
