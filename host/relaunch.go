package host

import (
	"fmt"
	"log"
	"os/exec"
	"slices"
	"strconv"
	"time"

	"berth/protocol"
	"berth/shell"
	"berth/workspace"
)

const (
	// A window that crashes maxCrashes times running, each within steadyAfter of its start,
	// stays closed.
	maxCrashes  = 3
	steadyAfter = 10 * time.Second
	// arrivalPatience is how long the host stays for a window that it has started.
	arrivalPatience = 30 * time.Second
)

// departure is why a window's connection ended.
type departure int

const (
	crashed departure = iota
	closedByPerson
	reloading
)

// windowLaunch is what it takes to start a window again.
type windowLaunch struct {
	pid        int
	executable string
	env        shell.Env
	since      time.Time
	crashes    int
}

func (l windowLaunch) start(args ...string) (*exec.Cmd, error) {
	process := exec.Command(l.executable, args...)
	process.Env, process.Stderr = l.env, log.Writer()
	return process, protocol.StartDetached(process)
}

// returningWindow is a window that has been started and has yet to attach.
type returningWindow struct {
	id       workspace.WindowID
	crashes  int
	deadline *time.Timer
}

func (r *returningWindow) arrivedLocked(h *Host) {
	r.deadline.Stop()
	if h.returning[r.id] == r {
		delete(h.returning, r.id)
	}
}

// leaving makes a command by which a window says why it is about to go.
func leaving(why departure) handler[none, none] {
	return func(h *Host, c *caller, _ none) (none, error) {
		h.locked(func() { c.window.departure = why })
		return none{}, nil
	}
}

func (h *Host) detachLocked(w *window) {
	delete(h.windows, w.record.ID)
	for _, v := range w.viewers {
		v.closeLocked()
	}
	clear(w.viewers)
	h.endRemotingLocked(w)
	if h.stopping {
		return
	}
	switch {
	case w.solo != nil:
		h.removeWorkspaceLocked(w.workspace)
		h.state.RemoveWindow(w.record)
	case w.departure == closedByPerson || w.overSSH:
		// The last window's record is kept, so the next one opens as this one was.
		if h.lastUsedWindowLocked() != nil {
			h.state.RemoveWindow(w.record)
		}
	case w.departure == reloading:
		h.launchWindowLocked(w.record.ID, w.launch, 0)
	case time.Since(w.launch.since) >= steadyAfter:
		h.launchWindowLocked(w.record.ID, w.launch, 1)
	case w.launch.crashes < maxCrashes:
		h.launchWindowLocked(w.record.ID, w.launch, w.launch.crashes+1)
	default:
		h.reportLocked(fmt.Sprintf("A window kept crashing and was left closed; its tabs run on. See %s.", protocol.LogFile(h.paths)))
	}
	h.changedLocked()
}

func (h *Host) openWindowLocked(c *caller, target protocol.WorkspaceTarget) (protocol.WindowInfo, error) {
	in, err := h.findWorkspaceLocked(c, target)
	if err != nil {
		return protocol.WindowInfo{}, err
	}
	var record *workspace.Window
	launch := h.lastLaunch
	if like := h.windowOfLocked(c); like == nil || like.overSSH {
		record = h.spareRecordLocked()
	} else {
		record, launch = h.state.AddWindow(), like.launch
		record.Shape, record.Recent, record.Remotes = like.record.Shape, slices.Clone(like.record.Recent), like.record.Remotes
	}
	record.Workspace = in.ID
	h.launchWindowLocked(record.ID, launch, 0)
	return protocol.WindowInfo{ID: record.ID, Workspace: in.ID}, nil
}

func (h *Host) launchWindowLocked(id workspace.WindowID, like windowLaunch, crashes int) {
	if like.executable == "" || h.returning[id] != nil {
		return
	}
	process, err := like.start("--window", strconv.Itoa(int(id)))
	if err != nil {
		h.reportLocked(fmt.Sprintf("Cannot open a window: %v", err))
		return
	}
	r := &returningWindow{id: id, crashes: crashes}
	giveUp := func() {
		h.locked(func() {
			r.arrivedLocked(h)
			h.changedLocked()
		})
	}
	r.deadline = time.AfterFunc(arrivalPatience, giveUp)
	h.returning[id] = r
	go func() {
		_ = process.Wait() // A window that had attached is dealt with when its connection ends.
		giveUp()
	}()
}
