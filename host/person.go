package host

import (
	"errors"
	"fmt"
	"log"
	"slices"
	"strings"

	"berth/notify"
	"berth/protocol"
	"berth/workspace"
)

const maxOffersPerTab = 20

// offer is text that an agent wants the person to copy. It is held in memory only.
type offer struct {
	protocol.Prompt
	value string
}

func (h *Host) offerCopyLocked(c *caller, args protocol.OfferArgs) (protocol.RequestID, error) {
	if c.agent == nil {
		return "", errors.New("only an agent in a Berth tab can offer a copy")
	}
	o := offer{Prompt: h.newPromptLocked(c, args.Label), value: args.Value}
	if o.Offer = true; !args.Sensitive {
		lines := strings.SplitN(fmt.Sprintf("%.240s", args.Value), "\n", 4)
		if o.Preview = strings.Join(lines[:min(3, len(lines))], "\n"); o.Preview != args.Value {
			o.Preview += "…"
		}
	}
	h.offers = append(h.offers, o)
	if own := slices.DeleteFunc(slices.Clone(h.offers), func(other offer) bool { return other.Pane != o.Pane }); len(own) > maxOffersPerTab {
		h.offers = slices.DeleteFunc(h.offers, func(other offer) bool { return other.ID == own[0].ID })
	}
	return o.ID, nil
}

func (h *Host) notifyPerson(c *caller, args protocol.NotifyArgs) (result protocol.Notified, _ error) {
	var about workspace.PaneID
	var send func() error
	err := h.look(func() error {
		if args.Target != "" || h.panes[c.ownPane()] != nil {
			at, err := h.findLocked(c, args.Target)
			if err != nil {
				return err
			}
			about, result.Session = at.pane.id, sessionID(at)
		}
		if h.anyWindowFocusedLocked() {
			h.reportLocked(strings.TrimSpace(args.Title + "\n" + args.Body))
		}
		if p := h.panes[about]; p == nil || !h.inViewLocked(p) {
			send = h.desktopNoticeLocked(about, args.Title, args.Body)
		}
		return nil
	})
	switch {
	case err != nil:
	case send == nil:
		result.Status = "skipped-focused"
	case send() != nil:
		result.Status = "unsupported"
	default:
		result.Status = "shown"
	}
	return result, err
}

var errNotificationsOff = errors.New("notifications are switched off")

// desktopNoticeLocked returns the sending of a notification whose click shows a pane.
func (h *Host) desktopNoticeLocked(about workspace.PaneID, title, body string) func() error {
	if send := h.alertOverSSHLocked(about, title, body); send != nil {
		return send
	}
	desktop := h.lastLaunch.env
	return func() error {
		if !h.settings.Current().Settings.Notifications.Enabled {
			return errNotificationsOff
		}
		return h.notifier.Send(desktop, notify.Notification{Topic: string(about), Title: title, Body: body, Clicked: func() {
			_ = h.edit(func() error { return h.raiseLocked(about) }) // The pane may have closed since.
		}})
	}
}

func (h *Host) tellDesktopLocked(about workspace.PaneID, title, body string) {
	send := h.desktopNoticeLocked(about, title, body)
	go func() {
		if err := send(); err != nil && !errors.Is(err, errNotificationsOff) {
			h.notifyFailure.Do(func() { log.Printf("desktop notification: %v", err) })
		}
	}()
}

// raiseLocked brings a window to the front, opening one if need be, with a pane in view.
func (h *Host) raiseLocked(pane workspace.PaneID) error {
	var record *workspace.Window
	if w := h.lastUsedWindowLocked(); w != nil {
		record = w.record
		w.raise()
	} else {
		record = h.spareRecordLocked()
		h.launchWindowLocked(record.ID, h.lastLaunch, 0)
	}
	if in, tab := h.state.TabHolding(pane); tab != nil {
		tab.Focus(pane)
		h.showInLocked(record, in, tab)
	}
	return nil
}

func (h *Host) anyWindowFocusedLocked() bool {
	return slices.ContainsFunc(h.windowsByUseLocked(), func(w *window) bool { return w.focused && w.solo == nil })
}

// inViewLocked reports whether the person can be taken to see a pane.
func (h *Host) inViewLocked(p *livePane) bool {
	return slices.ContainsFunc(h.windowsByUseLocked(), func(w *window) bool { return w.focused && w.viewers[p.id] != nil })
}
