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

// Siblings returns the nodes of two panes that are in the same split, or nils.
func (n *Node) Siblings(a, b PaneID) (first, second *Node) {
	for i := range n.Children {
		switch child := &n.Children[i]; child.Pane {
		case a:
			first = child
		case b:
			second = child
		default:
			if first, second := child.Siblings(a, b); first != nil {
				return first, second
			}
		}
	}
	if first == nil || second == nil {
		return nil, nil
	}
	return first, second
}
