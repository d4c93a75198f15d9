package herdr

import (
	"context"
	"net"

	"github.com/Microsoft/go-winio"
)

// dial opens the pipe that Herdr names after the path where it keeps a marker file.
func dial(ctx context.Context, socket string) (net.Conn, error) {
	return winio.DialPipeContext(ctx, `\\.\pipe\`+socket)
}
