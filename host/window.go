package host

import (
	"errors"
	"path/filepath"
	"slices"
	"time"

	"berth/host/pane"
	"berth/protocol"
	"berth/term"
	"berth/workspace"
)

// window is an attached window. The host's lock guards it, but for its outbox.
type window struct {
	outbox
	remoting
	record *workspace.Window
	launch windowLaunch
	// solo is the command of a `berth -e` window.
	solo *livePane

	// workspace and tab are in view; either may be nil.
	workspace *workspace.Workspace
	tab       *workspace.Tab
	// panel and assistant are drawn beside tab, and board over it. Any may be nil.
	panel, assistant *workspace.Tab
	board            *workspace.Workspace
	// keyed is the one of their tabs that has the keyboard, if any.
	keyed   *workspace.Tab
	viewers map[workspace.PaneID]*viewer
	focused bool
	// wholeTab is the grid of a pane that fills the window.
	wholeTab term.Size
	// fits holds the grid that the window last had for each pane in view.
	fits    map[workspace.PaneID]term.Size
	typedAt time.Time
	// movedAt is when the person last chose what it shows.
	movedAt   time.Time
	departure departure
}

// asPerson does work in the window's environment, and shows its notices there.
func (w *window) asPerson(work func(*caller)) {
	person := personIn(w.launch.env)
	work(person)
	for _, notice := range person.notices {
		w.notify(notice)
	}
}

func (h *Host) attach(c *caller, args protocol.AttachArgs) (attached protocol.Attached, err error) {
	if c.window != nil {
		return attached, errors.New("this window is already attached")
	}
	if args.Dir != "" {
		if err := checkDir(args.Dir); err != nil {
			return attached, err
		}
	}
	w := &window{
		outbox:   newOutbox(),
		remoting: remoting{overSSH: args.OverSSH},
		launch:   windowLaunch{pid: args.PID, executable: args.Executable, env: c.env, since: time.Now()},
		viewers:  map[workspace.PaneID]*viewer{},
		fits:     map[workspace.PaneID]term.Size{},
	}
	if args.Appearance != (term.Appearance{}) {
		h.locked(func() { _ = h.setAppearanceLocked(c, args.Appearance) })
	}
	if len(args.Solo) > 0 {
		err = h.attachSolo(c, w, args)
	} else {
		h.restoreTabs(c)
		err = h.edit(func() error {
			h.admitLocked(c, w, h.recordForLocked(w, args.ID))
			if args.Dir != "" {
				w.record.Workspace = h.workspaceOnLocked(c, args.Dir).ID
			}
			return nil
		})
	}
	if err != nil {
		return attached, err
	}
	if args.ID == 0 && args.Layout == "" && w.solo == nil {
		h.fillEmptyWindow(c)
	}
	h.locked(func() { attached = protocol.Attached{ID: w.record.ID, Shape: w.record.Shape} })
	h.serving.Go(func() { h.stream(c, w) })
	return attached, nil
}

func (h *Host) attachSolo(c *caller, w *window, args protocol.AttachArgs) (err error) {
	if args.Size != (term.Size{}) {
		if err := checkSize(args.Size); err != nil {
			return err
		}
	}
	l := launch{Program: protocol.Program{Command: args.Solo}, id: workspace.NewPaneID(), dir: firstDir(c.dir), verbatim: true, size: args.Size}
	if w.solo, err = h.start(c, l); err != nil {
		return err
	}
	h.serving.Go(func() {
		if w.solo.WaitInfo(c.ctx, func(now pane.Info) bool { return now.ExitCode != nil }) == nil {
			w.exit(*w.solo.Info().ExitCode)
		}
	})
	return h.place([]*livePane{w.solo}, func() error {
		own := h.state.AddWorkspace(l.dir)
		own.Solo, own.Name = true, "berth -e "+filepath.Base(args.Solo[0])
		own.Place(workspace.NewTab("", l.record(c, w.solo)), 0)
		record := h.state.AddWindow()
		record.Workspace = own.ID
		h.admitLocked(c, w, record)
		return nil
	})
}

// recordForLocked returns the stored window asked for, else the last used one that is not open,
// else a new one like the last used.
func (h *Host) recordForLocked(w *window, asked workspace.WindowID) *workspace.Window {
	for _, record := range h.state.Windows {
		returning := h.returning[record.ID]
		if h.windows[record.ID] != nil || (asked != 0 && record.ID != asked) || (asked == 0 && returning != nil) {
			continue
		}
		if returning != nil {
			w.launch.crashes = returning.crashes
			returning.arrivedLocked(h)
		}
		return record
	}
	record := h.state.AddWindow()
	if last := h.lastUsedWindowLocked(); last != nil {
		record.Workspace, record.Recent, record.Shape = last.record.Workspace, slices.Clone(last.record.Recent), last.record.Shape
		record.Remotes = last.record.Remotes
	}
	return record
}

func (h *Host) admitLocked(c *caller, w *window, record *workspace.Window) {
	c.window, w.record = w, record
	h.windows[record.ID] = w
	h.state.UseWindow(record)
	if !w.overSSH {
		h.lastLaunch = w.launch
	}
	for _, notice := range h.unreported {
		w.notify(notice)
	}
	h.unreported = nil
}

// windowsByUseLocked returns the open windows, the last used first.
func (h *Host) windowsByUseLocked() (windows []*window) {
	for _, record := range h.state.Windows {
		if w := h.windows[record.ID]; w != nil {
			windows = append(windows, w)
		}
	}
	return windows
}

func (h *Host) lastUsedWindowLocked() *window {
	for _, w := range h.windowsByUseLocked() {
		if w.solo == nil {
			return w
		}
	}
	return nil
}

// windowOfLocked returns the window that a caller's new tabs belong in, or nil.
func (h *Host) windowOfLocked(c *caller) *window {
	if c.window != nil && c.window.solo == nil {
		return c.window
	}
	own, _ := h.state.TabHolding(c.ownPane())
	for _, w := range h.windowsByUseLocked() {
		if w.solo == nil && w.workspace == own {
			return w
		}
	}
	return h.lastUsedWindowLocked()
}

// windowRecordLocked is windowOfLocked's record, or with no window open that of the next to open.
func (h *Host) windowRecordLocked(c *caller) *workspace.Window {
	if w := h.windowOfLocked(c); w != nil {
		return w.record
	}
	return h.spareRecordLocked()
}

// spareRecordLocked returns the record that the next window to open will take.
func (h *Host) spareRecordLocked() *workspace.Window {
	for _, record := range h.state.Windows {
		if h.windows[record.ID] == nil {
			return record
		}
	}
	return h.state.AddWindow()
}

func (h *Host) snapshotsChangedSoonLocked() {
	for _, w := range h.windows {
		w.snapshotChangedSoon()
	}
}

// clipboardWindowLocked returns the last used window that shows p, else the last used of all.
func (h *Host) clipboardWindowLocked(p *livePane) *window {
	windows := h.windowsByUseLocked()
	if len(windows) == 0 {
		return nil
	}
	return windows[max(0, slices.IndexFunc(windows, func(w *window) bool { return w.viewers[p.id] != nil }))]
}

func (h *Host) setAppearanceLocked(_ *caller, appearance term.Appearance) error {
	h.appearance = appearance
	for _, p := range h.panes {
		p.SetAppearance(appearance)
	}
	return nil
}

func (h *Host) setShapeLocked(c *caller, shape workspace.Shape) error {
	c.window.record.Shape = shape
	return nil
}

func (h *Host) setFocusedLocked(c *caller, focused bool) error {
	if c.window.focused = focused; focused {
		h.state.UseWindow(c.window.record)
	}
	return nil
}
