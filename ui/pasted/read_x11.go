//go:build !darwin && !windows

package pasted

import (
	"cmp"
	"context"
	"errors"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

const mostBytes = 64 << 20

// read has the clipboard's owner put the image in a property of a window made for it. A large one
// comes in pieces, each sent once the one before has been deleted.
func read(ctx context.Context) (png []byte, err error) {
	conn, err := xgb.NewConn()
	if err != nil {
		return nil, err
	}
	ctx, done := context.WithCancel(ctx)
	defer done()
	context.AfterFunc(ctx, conn.Close)
	var clipboard, format, inPieces xproto.Atom
	for name, atom := range map[string]*xproto.Atom{"CLIPBOARD": &clipboard, "image/png": &format, "INCR": &inPieces} {
		reply, err := xproto.InternAtom(conn, false, uint16(len(name)), name).Reply()
		if err != nil {
			return nil, err
		}
		*atom = reply.Atom
	}
	window, err := xproto.NewWindowId(conn)
	if err != nil {
		return nil, err
	}
	xproto.CreateWindow(conn, 0, window, xproto.Setup(conn).DefaultScreen(conn).Root, 0, 0, 1, 1, 0,
		xproto.WindowClassInputOnly, 0, xproto.CwEventMask, []uint32{xproto.EventMaskPropertyChange})
	xproto.ConvertSelection(conn, window, clipboard, format, format, xproto.TimeCurrentTime)
	for pieces := false; len(png) <= mostBytes; {
		event, fault := conn.WaitForEvent()
		if event == nil {
			return nil, cmp.Or[error](ctx.Err(), fault, errors.New("the display has gone"))
		}
		_, answered := event.(xproto.SelectionNotifyEvent)
		if change, ok := event.(xproto.PropertyNotifyEvent); !answered && (!pieces || !ok || change.State != xproto.PropertyNewValue) {
			continue
		}
		property, err := xproto.GetProperty(conn, true, window, format, xproto.AtomAny, 0, mostBytes/4).Reply()
		switch {
		case err != nil:
			return nil, err
		case property.Type == inPieces:
			pieces = true
		case !pieces || len(property.Value) == 0:
			return append(png, property.Value...), nil
		default:
			png = append(png, property.Value...)
		}
	}
	return nil, errors.New("its image is too large")
}
