//go:build !darwin && !windows && !wayland

package native

import (
	"cmp"
	"errors"
	"maps"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

// pieceBytes fits in the longest request that every X server takes.
const pieceBytes = 128 << 10

// CopyImage puts a PNG on the clipboard, which in Fyne takes only text. Any goroutine may call it.
func CopyImage(png []byte) error {
	conn, err := xgb.NewConn()
	if err != nil {
		return err
	}
	o := &imageOwner{conn: conn, png: png, sending: map[transfer][]byte{}}
	if err := o.claim(); err != nil {
		conn.Close()
		return err
	}
	go o.serve()
	return nil
}

// imageOwner hands the image to each program that pastes, until another takes the clipboard.
type imageOwner struct {
	conn                            *xgb.Conn
	png                             []byte
	clipboard, targets, image, incr xproto.Atom
	// sending holds what is left of each transfer that goes in pieces.
	sending map[transfer][]byte
}

type transfer struct {
	to       xproto.Window
	property xproto.Atom
}

func (o *imageOwner) claim() error {
	for name, atom := range map[string]*xproto.Atom{"CLIPBOARD": &o.clipboard, "TARGETS": &o.targets, "image/png": &o.image, "INCR": &o.incr} {
		reply, err := xproto.InternAtom(o.conn, false, uint16(len(name)), name).Reply()
		if err != nil {
			return err
		}
		*atom = reply.Atom
	}
	window, err := xproto.NewWindowId(o.conn)
	root := xproto.Setup(o.conn).DefaultScreen(o.conn).Root
	return errors.Join(err,
		xproto.CreateWindowChecked(o.conn, 0, window, root, 0, 0, 1, 1, 0, xproto.WindowClassInputOnly, 0, 0, nil).Check(),
		xproto.SetSelectionOwnerChecked(o.conn, window, o.clipboard, xproto.TimeCurrentTime).Check())
}

func (o *imageOwner) serve() {
	defer o.conn.Close()
	for owning := true; owning || len(o.sending) > 0; {
		event, err := o.conn.WaitForEvent()
		switch event := event.(type) {
		case nil:
			if err == nil {
				return
			}
		case xproto.SelectionClearEvent:
			owning = false
		case xproto.SelectionRequestEvent:
			o.answer(event)
		case xproto.PropertyNotifyEvent:
			if event.State == xproto.PropertyDelete {
				o.sendPiece(transfer{event.Window, event.Atom})
			}
		case xproto.DestroyNotifyEvent:
			maps.DeleteFunc(o.sending, func(t transfer, _ []byte) bool { return t.to == event.Window })
		}
	}
	o.conn.Sync()
}

func (o *imageOwner) answer(request xproto.SelectionRequestEvent) {
	t := transfer{request.Requestor, cmp.Or(request.Property, request.Target)}
	switch {
	case request.Target == o.targets:
		o.putWords(t, xproto.AtomAtom, uint32(o.targets), uint32(o.image))
	case request.Target != o.image:
		t.property = xproto.AtomNone
	case len(o.png) <= pieceBytes:
		o.putImage(t, o.png)
	default:
		xproto.ChangeWindowAttributes(o.conn, t.to, xproto.CwEventMask, []uint32{xproto.EventMaskPropertyChange | xproto.EventMaskStructureNotify})
		o.sending[t] = o.png
		o.putWords(t, o.incr, uint32(len(o.png)))
	}
	done := xproto.SelectionNotifyEvent{Time: request.Time, Requestor: t.to, Selection: request.Selection, Target: request.Target, Property: t.property}
	xproto.SendEvent(o.conn, false, t.to, xproto.EventMaskNoEvent, string(done.Bytes()))
}

// sendPiece follows the taking of the last piece. An empty one ends the transfer.
func (o *imageOwner) sendPiece(t transfer) {
	left, sending := o.sending[t]
	if !sending {
		return
	}
	size := min(len(left), pieceBytes)
	if o.sending[t] = left[size:]; size == 0 {
		delete(o.sending, t)
	}
	o.putImage(t, left[:size])
}

func (o *imageOwner) putImage(t transfer, data []byte) {
	xproto.ChangeProperty(o.conn, xproto.PropModeReplace, t.to, t.property, o.image, 8, uint32(len(data)), data)
}

func (o *imageOwner) putWords(t transfer, kind xproto.Atom, words ...uint32) {
	data := make([]byte, 4*len(words))
	for i, word := range words {
		xgb.Put32(data[4*i:], word)
	}
	xproto.ChangeProperty(o.conn, xproto.PropModeReplace, t.to, t.property, kind, 32, uint32(len(words)), data)
}
