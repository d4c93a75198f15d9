//go:build !linux

package remote

import "net"

// isOwn cannot tell users apart here, so the port is as open to them as one of `ssh -L`.
func isOwn(net.Conn) bool { return true }
