package host

import (
	"os"
	"runtime"
	"slices"

	"berth/protocol"
)

func (h *Host) status(*caller, none) (protocol.HostStatus, error) {
	status := protocol.HostStatus{HostPID: new(os.Getpid()), WindowPIDs: []int{}, Version: protocol.Version, Goroutines: runtime.NumGoroutine()}
	h.locked(func() {
		for _, w := range h.windows {
			if !w.overSSH {
				status.WindowPIDs = append(status.WindowPIDs, w.launch.pid)
			}
		}
	})
	slices.Sort(status.WindowPIDs)
	return status, nil
}

// quit replies once every job has ended.
func (h *Host) quit(c *caller, args protocol.QuitArgs) (protocol.Refusal, error) {
	panes := h.currentPanes()
	if !args.Force {
		h.locked(func() { panes = slices.DeleteFunc(panes, (*livePane).outlivesQuit) })
		if running := h.running(c, panes); len(running) > 0 {
			return protocol.Refusal{Running: running}, nil
		}
	}
	h.locked(h.stopLocked)
	h.ending.Wait()
	return protocol.Refusal{}, nil
}
