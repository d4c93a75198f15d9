// Package remote shows the workspaces of other machines in a window. Each is reached through the
// system's ssh and a bridge at the far end, and nothing that it sends is trusted.
package remote

import (
	"bufio"
	"bytes"
	"compress/flate"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"berth/config"
	"berth/protocol"
)

// BridgeCommand is the berth command that ssh runs.
const BridgeCommand = "ssh-bridge"

const (
	// greetingMark starts the bridge's first line, after whatever the account's profile has printed.
	greetingMark = "berth-bridge "
	// Each end sends something every heartbeat, and gives the other up after silence. TCP alone can
	// take hours to notice a link that is gone.
	heartbeat = 4 * time.Second
	silence   = 15 * time.Second
)

// opener is the window's first line. With greeting, it stays the same in every revision.
type opener struct {
	Dir string `json:"dir,omitempty"`
}

// greeting answers opener. After it the bridge's output is one deflate stream.
type greeting struct {
	Bridge protocol.HostInfo `json:"bridge"`
	Host   protocol.HostInfo `json:"host"`
	Home   string            `json:"home"`
	// Program is the bridge's own path, which the account's PATH may not lead to.
	Program string `json:"program,omitempty"`
	// Dir is the opener's, made absolute.
	Dir     string `json:"dir,omitempty"`
	Problem string `json:"problem,omitempty"`
}

// Bridge joins a window at the other end of in and out to this machine's host, until either leaves.
// The host takes the bridge's environment for the window's.
func Bridge(paths config.Paths, in io.Reader, out io.Writer) error {
	requests := bufio.NewReader(in)
	var asked opener
	if line, err := requests.ReadBytes('\n'); err != nil || json.Unmarshal(line, &asked) != nil {
		return errors.New("this command is for `berth ssh` to run")
	}
	hello := greeting{Bridge: protocol.HostInfo{Revision: protocol.Revision, Version: protocol.Version}}
	hello.Program, _ = os.Executable() // It serves only for advice.
	host, err := reachHost(paths, asked, &hello)
	if err != nil {
		hello.Problem = err.Error()
	}
	line, _ := json.Marshal(hello) // It holds only strings and numbers.
	if _, failure := fmt.Fprintf(out, "\n%s%s\n", greetingMark, line); failure != nil || err != nil {
		return failure
	}
	defer host.Close()
	go func() {
		_, _ = io.Copy(host, watch(requests, func() { _ = host.Close() })) // Any end of it ends the bridge.
		_ = host.Close()
	}()
	return compress(out, host)
}

func reachHost(paths config.Paths, asked opener, hello *greeting) (host io.ReadWriteCloser, err error) {
	if hello.Home, err = os.UserHomeDir(); err != nil {
		return nil, err
	}
	if asked.Dir != "" {
		if hello.Dir = filepath.Clean(config.ExpandHome(asked.Dir)); !filepath.IsAbs(hello.Dir) {
			hello.Dir = filepath.Join(hello.Home, hello.Dir)
		}
		if info, err := os.Stat(hello.Dir); err != nil || !info.IsDir() {
			return nil, fmt.Errorf("there is no folder %s", hello.Dir)
		}
	}
	caller := protocol.ThisProcess()
	caller.Dir = hello.Home
	host, hello.Host, err = protocol.ConnectRaw(paths, caller)
	return host, err
}

// compress passes on each piece as it comes. An empty flush is the heartbeat.
func compress(out io.Writer, host io.Reader) error {
	pieces, done := make(chan []byte), make(chan struct{})
	defer close(done)
	go func() {
		defer close(pieces)
		for buffer := make([]byte, 256<<10); ; {
			n, err := host.Read(buffer)
			if err != nil {
				return
			}
			select {
			case pieces <- bytes.Clone(buffer[:n]):
			case <-done:
				return
			}
		}
	}()
	packets := bufio.NewWriterSize(out, 32<<10)
	deflate, _ := flate.NewWriter(packets, 2) // The level is valid, and the fastest that matches across flushes.
	for open := true; open; {
		var piece []byte
		select {
		case piece, open = <-pieces:
		case <-time.After(heartbeat):
		}
		_, err := deflate.Write(piece)
		if err := errors.Join(err, deflate.Flush(), packets.Flush()); err != nil {
			return err
		}
	}
	return nil
}

// watched is a reader that is given up once a read has waited for silence.
type watched struct {
	io.Reader
	alarm *time.Timer
}

func watch(reader io.Reader, giveUp func()) watched {
	alarm := time.AfterFunc(silence, giveUp)
	alarm.Stop()
	return watched{reader, alarm}
}

func (w watched) Read(buffer []byte) (int, error) {
	w.alarm.Reset(silence)
	defer w.alarm.Stop()
	return w.Reader.Read(buffer)
}
