//go:build unix

package herdrtest

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"

	"github.com/creack/pty"
)

// commandVariable makes a test's binary the herdr command, which spares building one.
const commandVariable = "HERDRTEST_COMMAND"

func init() {
	if os.Getenv(commandVariable) == "" {
		return
	}
	if err := command(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "herdr:", err)
		os.Exit(1)
	}
	os.Exit(0)
}

func command(args []string) error {
	hello := greeting{Control: true}
	flags := flag.NewFlagSet("herdr", flag.ExitOnError)
	flags.BoolVar(&hello.Takeover, "takeover", false, "")
	flags.IntVar(&hello.Cols, "cols", 120, "")
	flags.IntVar(&hello.Rows, "rows", 40, "")
	line := strings.Join(args, " ")
	attaches := strings.HasPrefix(line, "terminal attach ")
	switch {
	case len(args) == 0:
		fmt.Println(UIText)
		_, err := io.Copy(io.Discard, os.Stdin)
		return err
	case attaches:
		hello.Target, args = args[2], args[3:]
		hello.Rows, hello.Cols, _ = pty.Getsize(os.Stdin)
	case strings.HasPrefix(line, "terminal session observe "), strings.HasPrefix(line, "terminal session control "):
		hello.Control, hello.Target, args = args[2] == "control", args[3], args[4:]
	default:
		return fmt.Errorf("unknown command: %s", line)
	}
	_ = flags.Parse(args) // It exits on an error.
	conn, err := net.Dial("unix", clientSocket(os.Getenv("HERDR_SOCKET_PATH")))
	if err != nil {
		return err
	}
	if err := json.NewEncoder(conn).Encode(hello); err != nil {
		return err
	}
	if attaches {
		return attach(conn)
	}
	if hello.Control {
		go io.Copy(conn, os.Stdin) //nolint:errcheck // The connection's end is seen below.
	}
	_, err = io.Copy(os.Stdout, conn)
	return err
}

func attach(conn net.Conn) error {
	raw := exec.Command("stty", "raw", "-echo")
	raw.Stdin = os.Stdin
	if err := raw.Run(); err != nil {
		return err
	}
	fmt.Print("\x1b[?1049h\x1b[?2004h")
	defer fmt.Print("\x1b[?2004l\x1b[?1049l")
	go func() {
		typed := make([]byte, 64<<10)
		for n, err := os.Stdin.Read(typed); err == nil; n, err = os.Stdin.Read(typed) {
			_ = json.NewEncoder(conn).Encode(order{Type: "terminal.input", Bytes: typed[:n]})
		}
	}()
	resized := make(chan os.Signal, 1)
	signal.Notify(resized, syscall.SIGWINCH)
	go func() {
		for range resized {
			rows, cols, _ := pty.Getsize(os.Stdin)
			_ = json.NewEncoder(conn).Encode(order{Type: "terminal.resize", Cols: cols, Rows: rows})
		}
	}()
	for frames := json.NewDecoder(conn); ; {
		var frame order
		if err := frames.Decode(&frame); err != nil || frame.Type == "terminal.closed" {
			return err
		}
		_, _ = os.Stdout.Write(frame.Bytes)
	}
}
