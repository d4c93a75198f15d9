// Package host is the process that owns every pane, workspace and window record, and the one
// table of commands through which they change.
package host

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"berth/agents"
	"berth/agents/transcript"
	"berth/config"
	"berth/host/pane"
	"berth/notify"
	"berth/protocol"
	"berth/secret"
	"berth/term"
	"berth/workspace"
)

// ErrTaken is returned by Open when another host serves the same home.
var ErrTaken = errors.New("a Berth host is already running")

// firstCallerPatience is how long a new host waits for whoever started it.
const firstCallerPatience = 10 * time.Second

// Host is the running state. Its lock is taken before any pane's.
type Host struct {
	paths         config.Paths
	settings      *config.File
	lock          *flock.Flock
	listener      net.Listener
	binDir        string
	commands      commandTable
	saver         saver
	memory        memoryTrimmer
	restore       sync.Once
	accounts      agents.Accounts
	conversations transcript.Index
	remembered    secret.Remembered
	masker        secret.Masker
	courtesy      pane.Courtesy
	tools         tools
	web           web
	documents     documents
	boards        boards
	hosting       hosting
	chats         chats
	notifier      notify.Notifier
	notifyFailure sync.Once
	// repoTerminals is taken before mu.
	repoTerminals sync.Mutex
	// ending counts the panes whose jobs are still being ended.
	ending  sync.WaitGroup
	serving sync.WaitGroup
	stopped chan struct{}

	mu         sync.Mutex
	state      *workspace.State
	panes      map[workspace.PaneID]*livePane
	windows    map[workspace.WindowID]*window
	returning  map[workspace.WindowID]*returningWindow
	callers    map[*caller]struct{}
	closedTabs []closedTab
	followed   map[workspace.ID]*followed
	servers    map[workspace.TerminalID]*server
	tokens     map[string]*livePane
	// statesChanged is closed, if anything waits on it, when a pane's state may have changed.
	statesChanged                 chan struct{}
	cards                         []*card
	offers                        []offer
	secrets                       []*secretRequest
	log                           []protocol.LogEntry
	news                          []agentNews
	messages, openings, worktrees deeds
	personalID                    string
	// assistantTerminals are the shells that the assistant has opened. Some may have closed.
	assistantTerminals []workspace.PaneID
	// lastLaunch is how to open a window when none is open.
	lastLaunch windowLaunch
	appearance term.Appearance
	// unreported holds notices until there is somebody to show them to.
	unreported []string
	stopping   bool
}

// Open takes the host's place for paths: its lock, its state and its socket.
func Open(paths config.Paths, serveTools ToolServer) (_ *Host, err error) {
	for _, dir := range []string{paths.State, paths.Runtime} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return nil, err
		}
	}
	lock := flock.New(filepath.Join(paths.Runtime, "host.lock"))
	if locked, err := lock.TryLock(); err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", lock.Path(), err)
	} else if !locked {
		return nil, ErrTaken
	}
	defer func() {
		if err != nil {
			_ = lock.Unlock()
		}
	}()

	h := &Host{
		paths:      paths,
		settings:   config.Open(paths.Config),
		lock:       lock,
		commands:   newCommandTable(),
		stopped:    make(chan struct{}),
		panes:      map[workspace.PaneID]*livePane{},
		windows:    map[workspace.WindowID]*window{},
		returning:  map[workspace.WindowID]*returningWindow{},
		callers:    map[*caller]struct{}{},
		followed:   map[workspace.ID]*followed{},
		servers:    map[workspace.TerminalID]*server{},
		tokens:     map[string]*livePane{},
		remembered: secret.Remembered{Dir: paths.State},
		worktrees:  deeds{},
		messages:   deeds{},
		openings:   deeds{},
		accounts:   agents.Accounts{Dir: filepath.Join(paths.State, "accounts")},
	}
	h.tools.serve, h.personalID = serveTools, h.settings.Current().Settings.Workspaces.PersonalID
	h.lastLaunch.env = os.Environ()
	if h.lastLaunch.executable, err = os.Executable(); err != nil {
		return nil, err
	}
	// Launch files of agents that a crashed host never cleaned up.
	if err := os.RemoveAll(scratchDir(paths)); err != nil {
		return nil, err
	}
	h.appearance = term.Appearance{Palette: h.settings.Current().Settings.Scheme(true).Palette, Dark: true, CellWidth: 8, CellHeight: 16}
	term.Version = protocol.Version
	var notice string
	if h.saver.store, h.state, notice, err = workspace.Open(paths.State); err != nil {
		return nil, err
	}
	if notice != "" {
		h.unreported = append(h.unreported, notice)
	}
	if h.binDir, err = commandDir(paths); err != nil {
		return nil, err
	}
	if h.listener, err = protocol.Listen(paths); err != nil {
		return nil, err
	}
	return h, nil
}

// Serve runs the host until it is quit, has nothing left to hold, or ctx ends.
func (h *Host) Serve(ctx context.Context) {
	stopWatching, err := h.settings.Watch(h.applySettings)
	if err != nil {
		h.report(fmt.Sprintf("Edits to %s will not apply until Berth restarts: %v", h.paths.Config, err))
	} else {
		defer stopWatching()
	}
	defer time.AfterFunc(firstCallerPatience, func() { h.locked(h.stopIfIdleLocked) }).Stop()
	h.serving.Go(h.accept)
	select {
	case <-ctx.Done():
		h.locked(h.stopLocked)
	case <-h.stopped:
	}
	h.ending.Wait()
	h.tools.stop()
	h.web.stop()
	h.finishConnections()
	h.documents.stop()
	_ = os.RemoveAll(scratchDir(h.paths)) // The next host tries again.
	h.memory.stop()
	_ = h.lock.Unlock()
}

func (h *Host) locked(work func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	work()
}

func (h *Host) applySettings(loaded config.Loaded) {
	var person *caller
	var workspaces []*workspace.Workspace
	h.locked(func() {
		for _, p := range h.panes {
			p.SetScrollback(loaded.Settings.Terminal.ScrollbackLines)
		}
		if !loaded.Settings.Assistant.CodingAgents {
			h.endConsentsLocked()
		}
		if len(h.followed) > 0 {
			person = personIn(h.lastLaunch.env)
		}
		if id := loaded.Settings.Workspaces.PersonalID; id != h.personalID {
			h.personalID, workspaces = id, h.state.Shared()
		}
		h.snapshotsChangedSoonLocked()
	})
	if person != nil {
		h.keepRepoTerminals(person)
	}
	for _, w := range workspaces {
		h.rereadLayouts(w)
	}
}

// changedLocked follows every change to the state: windows catch up and the file is saved.
func (h *Host) changedLocked() {
	if h.stopping {
		return
	}
	h.settleWindowsLocked()
	h.announceStatesLocked()
	h.saveSoonLocked()
	h.stopIfIdleLocked()
}

func (h *Host) stopIfIdleLocked() {
	if len(h.callers) == 0 && len(h.returning) == 0 && !slices.ContainsFunc(h.secrets, (*secretRequest).open) && !h.pads().Failing() &&
		!slices.ContainsFunc(h.state.Workspaces, func(w *workspace.Workspace) bool { return !w.Aside() && len(h.panesOfLocked(w.Tabs...)) > 0 }) {
		h.stopLocked()
	}
}

// stopLocked leaves the state as it is, for the next host to restore, and ends all that runs.
func (h *Host) stopLocked() {
	if h.stopping {
		return
	}
	h.dismissSecretsLocked(func(*secretRequest) bool { return true })
	h.stopping = true
	_ = h.listener.Close()
	h.ending.Go(h.save)
	for _, w := range h.windows {
		if w.solo == nil {
			w.exit(0)
		}
	}
	for _, p := range h.panes {
		h.ending.Go(p.Close)
	}
	for _, f := range h.followed {
		f.stop()
	}
	close(h.stopped)
}

// report shows a notice in every window, or else to the next caller.
func (h *Host) report(notice string) { h.locked(func() { h.reportLocked(notice) }) }

func (h *Host) reportLocked(notice string) {
	if len(h.windows) == 0 {
		h.unreported = addNotice(h.unreported, notice)
	}
	for _, w := range h.windows {
		w.notify(notice)
	}
}
