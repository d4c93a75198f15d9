//go:build linux

package e2e

import (
	"image"
	"testing"

	"berth/e2e/harness"
	"berth/protocol"
	"berth/workspace"
)

func waitView(b *harness.Berth, what string, met func(protocol.WindowInfo) bool) (view protocol.WindowInfo) {
	b.T.Helper()
	harness.Eventually(b.T, what, func() bool {
		view = b.List().Windows[0]
		return met(view)
	})
	return view
}

func TestTheTerminalPanelOpensUnderAnAgent(t *testing.T) {
	b := withStandIn(t)
	agent := b.OpenAgent("coder", "--focus")
	w := b.OpenWindow()
	inPanel := func(view protocol.WindowInfo) bool { return view.Panel != "" && view.Keyed == view.Panel }

	w.Key("ctrl+grave")
	first := waitView(b, "the panel opens with a new shell", inPanel).Panel
	w.Type("echo in-the-$((1+1))nd\n")
	b.WaitText(string(first), "in-the-2nd")

	w.Key("ctrl+shift+t")
	second := waitView(b, "a new tab opens in the panel", func(view protocol.WindowInfo) bool { return inPanel(view) && view.Panel != first }).Panel
	w.Key("ctrl+shift+d")
	harness.Eventually(t, "the panel's tab is split", func() bool { return len(b.List().Workspaces[0].Tab(second).Panes) == 2 })
	same(t, "the tab above", w.Tab().ID, workspace.TabID(agent.ID))
	w.Keep("terminal-panel", steadyShot(t, w))

	w.Click(image.Pt(600, 200))
	waitView(b, "a click gives the agent the keyboard", func(view protocol.WindowInfo) bool { return view.Keyed == view.Tab && view.Panel == second })
	w.Type("for the agent\n")
	harness.Eventually(t, "the agent has it", func() bool { return len(agent.Prompts()) == 1 })

	w.Key("ctrl+grave")
	waitView(b, "the panel hides", func(view protocol.WindowInfo) bool { return view.Panel == "" })
	w.Key("ctrl+grave", "ctrl+Tab")
	waitView(b, "it comes back, and steps through its own tabs", func(view protocol.WindowInfo) bool { return inPanel(view) && view.Panel == first })

	w.Type("printf '\\e[48;2;1;2;3m   \\e[m\\n'\n")
	below := w.WaitColour(0x010203)
	w.Key("alt+2")
	waitView(b, "the panel's tab takes the whole window", func(view protocol.WindowInfo) bool { return view.Tab == first && view.Panel == "" })
	harness.Eventually(t, "it is drawn there", func() bool { at := w.Find(0x010203); return !at.Empty() && at.Min.Y < below.Min.Y })
}
