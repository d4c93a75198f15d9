package remote

import (
	"encoding/binary"
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"
)

// isOwn reports whether a loopback connection comes from this user, and so may borrow their way into another machine.
func isOwn(conn net.Conn) bool {
	inTable := func(address net.Addr) string {
		tcp := address.(*net.TCPAddr)
		return fmt.Sprintf("%08X:%04X", binary.NativeEndian.Uint32(tcp.IP.To4()), tcp.Port)
	}
	const uidColumn = 7
	ends := " " + inTable(conn.RemoteAddr()) + " " + inTable(conn.LocalAddr()) + " "
	table, _ := os.ReadFile("/proc/net/tcp") // Without it nobody is let in.
	for line := range strings.Lines(string(table)) {
		if strings.Contains(line, ends) {
			return strings.Fields(line)[uidColumn] == strconv.Itoa(os.Geteuid())
		}
	}
	return false
}
