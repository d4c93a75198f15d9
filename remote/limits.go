package remote

import (
	"fmt"
	"runtime"
	"runtime/metrics"
	"slices"

	"berth/protocol"
	"berth/term"
)

const (
	maxMessage = 64 << 20
	// mostElements bounds the lists of one message, where three bytes can decode to hundreds. The
	// longest diff has 100,000 lines.
	mostElements = 500_000
	deepest      = 200

	// mostListed bounds the workspaces, tabs, panes, groups and cards of one host together.
	mostListed     = 20_000
	mostInView     = 32
	mostChatItems  = 1 << 20
	longestCluster = 1024
)

// mostMemory is the window's live heap at which it lets go of the host in view.
var mostMemory uint64 = 1 << 30

// gauge measures lines of JSON before they are decoded.
type gauge struct {
	size, elements    int
	inString, escaped bool
	// open holds the brackets that have yet to close.
	open []byte
}

func (g *gauge) measure(piece []byte) error {
	for _, b := range piece {
		switch g.size++; {
		case b == '\n':
			*g = gauge{open: g.open[:0]}
		case g.escaped:
			g.escaped = false
		case g.inString:
			g.inString, g.escaped = b != '"', b == '\\'
		case b == '"':
			g.inString = true
		case b == '[' || b == '{':
			g.open = append(g.open, b)
		case b == ']' || b == '}':
			g.open = g.open[:max(0, len(g.open)-1)]
		case b == ',' && len(g.open) > 0 && g.open[len(g.open)-1] == '[':
			g.elements++
		}
		if g.size > maxMessage {
			return fmt.Errorf("a message of more than %d MiB", maxMessage>>20)
		} else if g.elements > mostElements || len(g.open) > deepest {
			return fmt.Errorf("a message of more than %d items or %d levels", mostElements, deepest)
		}
	}
	return nil
}

// withinLimits reports whether an update is no more than a host would send.
func withinLimits(update *protocol.Update) bool {
	var listed int
	if snapshot := update.Snapshot; snapshot != nil {
		listed = len(snapshot.Workspaces) + len(snapshot.Prompts)
		for _, in := range snapshot.Workspaces {
			listed += len(in.Tabs) + len(in.Groups)
			for _, tab := range in.Tabs {
				listed += len(tab.Panes)
			}
			for _, group := range in.Groups {
				listed += len(group.Terminals)
			}
		}
	}
	return listed <= mostListed && len(update.Frames) <= mostInView && !slices.ContainsFunc(update.Frames, overlarge)
}

func overlarge(sent protocol.PaneFrame) bool {
	size := sent.Frame.Size
	if size.Cols < 0 || size.Cols > term.MaxCols || size.Rows > term.MaxRows || len(sent.Frame.Rows) > size.Rows {
		return true
	}
	for _, row := range sent.Frame.Rows {
		long := func(run term.Run) bool {
			return len(run.Text) > longestCluster && (run.Cluster || len(run.Text) > 4*size.Cols)
		}
		if len(row.Runs) > size.Cols || len(row.Marks) > 4*size.Cols || slices.ContainsFunc(row.Runs, long) {
			return true
		}
	}
	return sent.Chat != nil && sent.Chat.Count > mostChatItems
}

// memoryIsSpent catches what no limit on one message does, such as a chat that grows for ever.
func memoryIsSpent() bool {
	over := func() bool {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		return live[0].Value.Uint64() > mostMemory
	}
	if !over() {
		return false
	}
	runtime.GC() // The figure is the last collection's, and may count panes that have gone.
	return over()
}
