package host

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"

	"berth/agents/chat"
	"berth/host/pane"
	"berth/protocol"
	"berth/workspace"
)

// maxJobTabs is how many tabs one agent's background commands can have.
const maxJobTabs = 8

// jobProgram is what the pane of a background command is said to run.
const jobProgram = "background"

func (h *Host) followBackground(p *livePane, event []byte) {
	if job, found := chat.JobInHook(event); found {
		h.showJob(p, job)
	}
}

// showJob opens a read-only tab on an agent's background command, as if the agent had opened it.
func (h *Host) showJob(agent *livePane, job chat.Job) {
	output := pane.NewOutput()
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		_ = agent.WaitInfo(ctx, func(now pane.Info) bool { return now.ExitCode != nil })
		cancel()
	}()
	go func() {
		defer cancel()
		output.End(job.Follow(ctx, withReturns{output.Source}))
	}()
	if err := h.openJobTab(agent, job, output); err != nil {
		output.End(0)
		cancel()
		agent.whileOpen(func(h *Host) {
			h.reportLocked(fmt.Sprintf("A background command of %s has no tab: %v.", h.paneNameLocked(agent), err))
		})
	}
}

func (h *Host) openJobTab(agent *livePane, job chat.Job, output *pane.Output) error {
	h.chats.jobs.Lock()
	defer h.chats.jobs.Unlock()
	c := &caller{ctx: context.Background(), env: agent.opener, dir: agent.startDir}
	args := protocol.OpenTabArgs{Name: chat.Headline(job.Command)}
	err := h.edit(func() error {
		at, open := h.placeOfLocked(agent.id)
		if !open {
			return errTokenGone
		}
		c.self, args.Group = h.recordLocked(agent.id), protocol.GroupTarget(at.tab.Group)
		return h.makeRoomForJobLocked(agent.id)
	})
	if err != nil {
		return err
	}
	l := launch{attach: func(p *livePane, options pane.Options) (*pane.Pane, error) {
		p.program, p.stop = jobProgram, job.Stop
		return pane.Attach(output, options), nil
	}}
	_, err = h.openTabFrom(c, l, args, func(*workspace.Tab) error { return nil })
	return err
}

// makeRoomForJobLocked closes the first tab of a finished command that nobody looks at, if it must.
func (h *Host) makeRoomForJobLocked(agent workspace.PaneID) error {
	var jobs []*livePane
	for _, tab := range h.state.Tabs() {
		for _, p := range h.panesOfLocked(tab) {
			if record := tab.Pane(p.id); record.Passing && record.Parent == agent && p.program == jobProgram {
				jobs = append(jobs, p)
			}
		}
	}
	if len(jobs) < maxJobTabs {
		return nil
	}
	i := slices.IndexFunc(jobs, func(p *livePane) bool { return p.Info().ExitCode != nil && !h.inViewLocked(p) })
	if i < 0 {
		return fmt.Errorf("%d of its commands have one already", maxJobTabs)
	}
	h.closePaneLocked(jobs[i])
	return nil
}

// withReturns does for output what a terminal's driver would.
type withReturns struct{ io.Writer }

func (w withReturns) Write(output []byte) (int, error) {
	_, err := w.Writer.Write(bytes.ReplaceAll(output, []byte("\n"), []byte("\r\n")))
	return len(output), err
}
