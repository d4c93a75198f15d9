package workspace

import (
	"errors"
	"math"
	"slices"
)

// Axis is the way a split lines up its children.
type Axis string

// The axes.
const (
	SideBySide Axis = "side-by-side"
	Stacked    Axis = "stacked"
)

// Node is a split tree: one pane, or two or more children along an axis.
type Node struct {
	Pane     PaneID `json:"pane,omitempty"`
	Axis     Axis   `json:"axis,omitempty"`
	Children []Node `json:"children,omitempty"`
	// Share is this node's part of its parent. Siblings' shares add up to one.
	Share float64 `json:"share,omitzero"`
}

// Panes returns the panes in reading order.
func (n Node) Panes() []PaneID {
	if n.Pane != "" {
		return []PaneID{n.Pane}
	}
	var panes []PaneID
	for _, child := range n.Children {
		panes = append(panes, child.Panes()...)
	}
	return panes
}

// Clone returns a copy that shares no memory with n.
func (n Node) Clone() Node {
	n.Children = slices.Clone(n.Children)
	for i, child := range n.Children {
		n.Children[i] = child.Clone()
	}
	return n
}

// insert makes the new pane a sibling where it can, so that repeated splits stay even.
func (n *Node) insert(after PaneID, axis Axis, added PaneID) bool {
	if n.Pane == after {
		*n = Node{Axis: axis, Share: n.Share, Children: []Node{{Pane: after, Share: 0.5}, {Pane: added, Share: 0.5}}}
		return true
	}
	for i := range n.Children {
		if n.Axis == axis && n.Children[i].Pane == after {
			n.Children = slices.Insert(n.Children, i+1, Node{Pane: added, Share: 1 / float64(len(n.Children))})
			n.normalize()
			return true
		}
		if n.Children[i].insert(after, axis, added) {
			return true
		}
	}
	return false
}

func (n *Node) remove(pane PaneID) {
	var kept []Node
	for _, child := range n.Children {
		if child.Pane == pane {
			continue
		}
		child.remove(pane)
		if child.Axis != n.Axis {
			kept = append(kept, child)
			continue
		}
		for _, grandchild := range child.Children {
			grandchild.Share *= child.Share
			kept = append(kept, grandchild)
		}
	}
	if len(kept) == 1 {
		kept[0].Share = n.Share
		*n = kept[0]
		return
	}
	n.Children = kept
	n.normalize()
}

func (n *Node) normalize() {
	var total float64
	for _, child := range n.Children {
		total += child.Share
	}
	for i := range n.Children {
		n.Children[i].Share /= total
	}
}

// Equalize gives the children of every split the same share.
func (n *Node) Equalize() {
	for i := range n.Children {
		n.Children[i].Share = 1 / float64(len(n.Children))
		n.Children[i].Equalize()
	}
}

// minShare keeps a dragged divider from hiding a pane.
const minShare = 0.05

// MoveDivider puts the divider before the child that path leads to at position,
// a fraction of that child's parent.
func (n *Node) MoveDivider(path []int, position float64) error {
	if len(path) == 0 || path[0] < 0 || path[0] >= len(n.Children) || (len(path) == 1 && path[0] == 0) || math.IsNaN(position) {
		return errors.New("that divider is gone")
	}
	index := path[0]
	if len(path) > 1 {
		return n.Children[index].MoveDivider(path[1:], position)
	}
	for _, child := range n.Children[:index-1] {
		position -= child.Share
	}
	before, after := &n.Children[index-1], &n.Children[index]
	both := before.Share + after.Share
	least := min(minShare, both/2)
	before.Share = min(max(position, least), both-least)
	after.Share = both - before.Share
	return nil
}

// Valid reports whether n is a tree that can be drawn.
func (n Node) Valid() bool {
	if n.Pane != "" {
		return len(n.Children) == 0
	}
	if len(n.Children) < 2 || (n.Axis != SideBySide && n.Axis != Stacked) {
		return false
	}
	var total float64
	for _, child := range n.Children {
		if child.Share <= 0 || !child.Valid() {
			return false
		}
		total += child.Share
	}
	return math.Abs(total-1) < 0.01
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
