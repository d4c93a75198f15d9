package remote

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"strconv"

	"berth/protocol"
)

// The parts of SOCKS 5 (RFC 1928) that a browser uses.
const (
	socksVersion                    = 5
	socksConnect                    = 1
	socksIPv4, socksName, socksIPv6 = 1, 3, 4
	socksDone, socksRefused         = 0, 5
)

// serveProxy makes a browser's connections from a remote machine, so that localhost is that machine
// and a page of its reaches nothing of this one. client returns nil while the link is down.
func serveProxy(listener net.Listener, client func() *protocol.Client) {
	for {
		browser, err := listener.Accept()
		if err != nil {
			return
		}
		go func() {
			defer browser.Close()
			if c := client(); c != nil && isOwn(browser) {
				forward(browser, c)
			}
		}()
	}
}

func forward(browser net.Conn, c *protocol.Client) {
	from := bufio.NewReader(browser)
	address, err := readDestination(from, browser)
	if err != nil {
		return
	}
	reply := []byte{socksVersion, socksDone, 0, socksIPv4, 0, 0, 0, 0, 0, 0}
	id, err := protocol.OpenTunnel.Call(c, address)
	if err != nil {
		reply[1] = socksRefused
	}
	if _, _ = browser.Write(reply); err != nil {
		return
	}
	defer protocol.CloseTunnel.Post(c, id)
	go func() {
		defer browser.Close()
		for {
			piece, err := protocol.ReadTunnel.Call(c, id)
			if err != nil || len(piece) == 0 || len(piece) > protocol.TunnelPiece {
				return
			} else if _, err := browser.Write(piece); err != nil {
				return
			}
		}
	}()
	for piece := make([]byte, 64<<10); ; {
		n, err := from.Read(piece)
		if err != nil {
			return
		} else if _, err := protocol.WriteTunnel.Call(c, protocol.TunnelBytes{Tunnel: id, Data: piece[:n]}); err != nil {
			return
		}
	}
}

func readDestination(from io.Reader, to io.Writer) (address string, err error) {
	next := func(count byte) []byte {
		part := make([]byte, count)
		if err == nil {
			_, err = io.ReadFull(from, part)
		}
		return part
	}
	hello := next(2)
	if next(hello[1]); err == nil && hello[0] == socksVersion {
		_, err = to.Write([]byte{socksVersion, 0})
	} else {
		return "", errors.New("not SOCKS 5")
	}
	var host string
	switch request := next(4); {
	case request[1] != socksConnect:
		return "", errors.New("only connections are forwarded")
	case request[3] == socksIPv4:
		host = net.IP(next(net.IPv4len)).String()
	case request[3] == socksIPv6:
		host = net.IP(next(net.IPv6len)).String()
	case request[3] == socksName:
		host = string(next(next(1)[0]))
	default:
		return "", errors.New("unknown kind of address")
	}
	port := binary.BigEndian.Uint16(next(2))
	return net.JoinHostPort(host, strconv.Itoa(int(port))), err
}
