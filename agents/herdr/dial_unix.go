//go:build unix

package herdr

import (
	"context"
	"net"
)

func dial(ctx context.Context, socket string) (net.Conn, error) {
	return new(net.Dialer).DialContext(ctx, "unix", socket)
}
