package host

import (
	"context"
	"errors"
	"io"
	"net"
	"sync"
	"time"

	"berth/protocol"
)

const tunnelPatience = 15 * time.Second

// tunnels are the connections that a window's browser has made from this machine.
type tunnels struct {
	mu   sync.Mutex
	last protocol.Tunnel
	open map[protocol.Tunnel]tunnel
}

type tunnel struct {
	net.Conn
	close context.CancelFunc
}

func (t *tunnels) find(id protocol.Tunnel) (tunnel, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	found, open := t.open[id]
	if !open {
		return found, net.ErrClosed
	}
	return found, nil
}

func (*Host) openTunnel(c *caller, address string) (protocol.Tunnel, error) {
	conn, err := (&net.Dialer{Timeout: tunnelPatience}).DialContext(c.ctx, "tcp", address)
	if err != nil {
		return 0, err
	}
	ctx, cancel := context.WithCancel(c.ctx)
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	t := &c.window.tunnels
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.last++; t.open == nil {
		t.open = map[protocol.Tunnel]tunnel{}
	}
	t.open[t.last] = tunnel{conn, cancel}
	return t.last, nil
}

func (*Host) readTunnel(c *caller, id protocol.Tunnel) ([]byte, error) {
	conn, err := c.window.tunnels.find(id)
	if err != nil {
		return nil, err
	}
	piece := make([]byte, protocol.TunnelPiece)
	n, err := conn.Read(piece)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return piece[:n], err
}

func (*Host) writeTunnel(c *caller, piece protocol.TunnelBytes) (none, error) {
	conn, err := c.window.tunnels.find(piece.Tunnel)
	if err == nil {
		_, err = conn.Write(piece.Data)
	}
	return none{}, err
}

func (*Host) closeTunnel(c *caller, id protocol.Tunnel) (none, error) {
	t := &c.window.tunnels
	t.mu.Lock()
	defer t.mu.Unlock()
	if conn, open := t.open[id]; open {
		conn.close()
		delete(t.open, id)
	}
	return none{}, nil
}
