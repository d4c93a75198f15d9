package pane

import (
	"errors"
	"slices"
	"time"

	"berth/shell"
	"berth/term"
)

// resizeSettle is how long a drag must pause before the program hears of it. Agents redraw
// their whole output on each signal and leave a copy in history.
const resizeSettle = 120 * time.Millisecond

// sizing says whose size a pane has: that of the viewer last typed in. Other viewers clip.
type sizing struct {
	owner    *Viewer
	lastFit  time.Time
	settling *time.Timer
	changed  bool
}

// Fit records the grid that the viewer has room for.
func (v *Viewer) Fit(size term.Size) {
	p := v.pane
	p.use(func() {
		v.fit = size
		s := &p.sizing
		if s.owner != v && slices.Contains(p.viewers, s.owner) {
			return
		}
		dragging := s.owner == v && time.Since(s.lastFit) < resizeSettle
		s.lastFit = time.Now()
		if s.settling != nil {
			s.settling.Stop()
		}
		if !dragging {
			v.ownSizeLocked()
			return
		}
		s.settling = time.AfterFunc(resizeSettle, func() {
			p.use(func() {
				if s.owner == v {
					v.ownSizeLocked()
				}
			})
		})
	})
}

func (v *Viewer) ownSizeLocked() {
	v.pane.sizing.owner = v
	if v.fit != (term.Size{}) {
		v.pane.resizeLocked(v.fit)
	}
}

// Resize sizes a pane that has no viewer.
func (p *Pane) Resize(size term.Size) (err error) {
	p.use(func() {
		if len(p.viewers) > 0 {
			err = errors.New("a window shows it, and the window sets its size")
			return
		}
		p.resizeLocked(size)
	})
	return err
}

func (p *Pane) resizeLocked(size term.Size) {
	before := p.terminal.Size()
	if size == before {
		return
	}
	p.terminal.Resize(size)
	if p.terminal.Size() == before {
		return
	}
	_ = p.process.Resize(p.ptySizeLocked()) // It fails only once the program is gone.
	p.sizing.changed = true
	p.input.reply(p.terminal.TakeReplies())
	p.wakeViewersLocked()
}

// repeatSizeLocked is for bash, which misses a resize while its line editor starts and then wraps
// its first line wrongly. Only a size that differs is signalled, so a pixel comes and goes.
func (p *Pane) repeatSizeLocked() {
	nudged := p.ptySizeLocked()
	nudged.Width++
	_, _ = p.process.Resize(nudged), p.process.Resize(p.ptySizeLocked())
}

func (p *Pane) ptySizeLocked() shell.Size {
	size := p.terminal.Size()
	return shell.Size{Cols: size.Cols, Rows: size.Rows, Width: size.Cols * p.appearance.CellWidth, Height: size.Rows * p.appearance.CellHeight}
}
