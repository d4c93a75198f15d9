package hosting

import (
	"errors"
	"net"
)

// Keep is never reached, as Open refuses on Windows.
func Keep(net.Listener, string, string) error { return errors.ErrUnsupported }
