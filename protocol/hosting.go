package protocol

import (
	"net"

	"berth/config"
)

// ListenAsKeeper opens the socket of a hosted agent's keeper, which is as private as the host's.
func ListenAsKeeper(dir string) (net.Listener, error) { return Listen(config.Paths{Runtime: dir}) }

// DialKeeper connects to the keeper that listens in dir.
func DialKeeper(dir string) (net.Conn, error) { return dial(config.Paths{Runtime: dir}) }
