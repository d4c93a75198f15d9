package protocol

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"berth/config"
)

// ErrNoHost is returned by Dial when no host is running.
var ErrNoHost = errors.New("no Berth host is running")

// ExitHostTaken is the status of a `berth host` that found another host in its place.
const ExitHostTaken = 75

const (
	// startPatience outlasts a quitting host's wait for its last programs.
	startPatience = 15 * time.Second
	// helloPatience outlasts the start of the caller's own pane, which its hello waits for.
	helloPatience = 12 * time.Second
	dialInterval  = time.Millisecond
)

// Dial connects to the running host.
func Dial(paths config.Paths, caller Caller, listener Listener) (*Client, error) {
	stream, err := dial(paths)
	if err != nil {
		return nil, err
	}
	defer time.AfterFunc(helloPatience, func() { _ = stream.Close() }).Stop()
	client, err := Greet(stream, caller, listener)
	if errors.Is(err, ErrDisconnected) {
		return nil, ErrNoHost // It was on its way out.
	}
	return client, err
}

// Connect connects to the host, starting one if none is running.
func Connect(paths config.Paths, caller Caller, listener Listener) (*Client, error) {
	var starting <-chan error
	for deadline := time.Now().Add(startPatience); time.Now().Before(deadline); {
		client, err := Dial(paths, caller, listener)
		if !errors.Is(err, ErrNoHost) {
			return client, err
		}
		if starting == nil {
			if starting, err = startHost(paths); err != nil {
				return nil, err
			}
		}
		select {
		case err := <-starting:
			if err != nil {
				return nil, err
			}
			starting = nil
			time.Sleep(20 * dialInterval)
		case <-time.After(dialInterval):
		}
	}
	return nil, fmt.Errorf("the Berth host did not answer within %v; see %s", startPatience, LogFile(paths))
}

// ConnectRaw is Connect for a caller that passes on another program's requests. The stream is past its hello.
func ConnectRaw(paths config.Paths, caller Caller) (io.ReadWriteCloser, HostInfo, error) {
	// The client is never closed, so a host with nothing else to hold stays for the stream.
	client, err := Connect(paths, caller, Listener{})
	if err != nil {
		return nil, HostInfo{}, err
	}
	stream, err := dial(paths)
	if err != nil {
		return nil, client.Host, err
	}
	hello, _ := json.Marshal(caller) // Connect has just encoded it.
	return stream, client.Host, json.NewEncoder(stream).Encode(Request{Command: Hello.Name, Args: hello})
}

// startHost reports the host's end: nil if starting another may yet succeed.
func startHost(paths config.Paths) (<-chan error, error) {
	executable, err := os.Executable()
	if err != nil {
		return nil, err
	}
	var complaint bytes.Buffer
	host := exec.Command(executable, "host")
	host.Stderr = &complaint
	if err := StartDetached(host); err != nil {
		return nil, fmt.Errorf("cannot start the Berth host: %w", err)
	}
	ended := make(chan error, 1)
	go func() {
		err := host.Wait()
		if err == nil || host.ProcessState.ExitCode() == ExitHostTaken {
			ended <- nil
			return
		}
		reason := strings.TrimPrefix(strings.TrimSpace(complaint.String()), "berth: ")
		if reason == "" {
			reason = fmt.Sprintf("%v; see %s", err, LogFile(paths))
		}
		ended <- fmt.Errorf("cannot start the Berth host: %s", reason)
	}()
	return ended, nil
}
