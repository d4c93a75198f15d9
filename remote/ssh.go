package remote

import (
	"bufio"
	"compress/flate"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode"

	"berth/protocol"
)

const (
	// systemMark is followed by the machine's system and processor, and missingMark says that it has no berth.
	systemMark, missingMark = "berth-system ", "berth-missing"
	// bridgeScript reads the same in every login shell. One without a terminal often lacks the usual
	// folders on its PATH. The first is where needsInstalling puts it, so that an unfit one cannot hide that.
	bridgeScript = `sh -c 'echo; echo "` + systemMark + `$(uname -sm)"; for berth in "$HOME/.local/bin/berth" berth "$HOME/go/bin/berth" /usr/local/bin/berth; do ` +
		`command -v "$berth" >/dev/null && exec "$berth" ` + BridgeCommand + `; done; echo ` + missingMark + `'`
	maxPreamble = 1 << 20
	// sshFailed is the status of ssh's own errors.
	sshFailed = 255
)

// sshOptions override the person's configuration only where it would break the stream, open a port,
// or give the other machine this one's display or a shell.
var sshOptions = []string{
	"-T", "-x", "-o", "ClearAllForwardings=yes", "-o", "RemoteCommand=none",
	"-o", "ConnectTimeout=15", "-o", "ServerAliveInterval=10",
}

// CheckHost refuses what cannot be a destination of ssh.
func CheckHost(host string) error {
	unfit := func(r rune) bool {
		return unicode.IsSpace(r) || !unicode.IsGraphic(r) || strings.ContainsRune("'\"`$\\;&<>|(){}", r)
	}
	if host == "" || len(host) > 255 || host[0] == '-' || strings.Contains(host, "@-") || strings.ContainsFunc(host, unfit) {
		return fmt.Errorf("%.80q is not a host; write it as for ssh, such as devbox or me@example.com, and put options in ~/.ssh/config", host)
	}
	return nil
}

// lasting is a failure that trying again would not mend.
type lasting struct {
	error
	// fix is a command that would, with nothing of the other machine's in it.
	fix string
}

func lastingf(format string, values ...any) error {
	return lasting{error: fmt.Errorf(format, values...)}
}

// Conn is the stream to a remote host, past its hello.
type Conn struct {
	greeting
	// host is as the person wrote it, and system what uname says there.
	host, system string

	in      io.WriteCloser
	out     io.Reader
	stop    context.CancelCauseFunc
	stopped context.Context
	// received counts bytes as they cross the link.
	received atomic.Int64
	message  gauge
}

// Dial starts ssh, which puts its questions to ask, or to the terminal if that is nil.
func Dial(ctx context.Context, to protocol.RemoteRequest, ask func(*protocol.Question)) (_ *Conn, err error) {
	if err := CheckHost(to.Host); err != nil {
		return nil, lasting{error: err}
	}
	c := &Conn{host: to.Host}
	c.stopped, c.stop = context.WithCancelCause(ctx)
	defer func() {
		if err != nil {
			c.stop(err)
		}
	}()
	ssh := exec.CommandContext(c.stopped, "ssh", slices.Concat(sshOptions, []string{"--", to.Host, bridgeScript})...)
	var complaints lastWords
	ssh.Stderr, ssh.WaitDelay = &complaints, time.Second // A shared connection's master keeps it open.
	start := ssh.Start
	if ask != nil {
		questions, err := listenForQuestions(ask, func() { c.stop(lastingf("ssh's question was not answered")) })
		if err != nil {
			return nil, err
		}
		defer questions.close()
		ssh.Env, start = append(os.Environ(), questions.env...), func() error { return protocol.StartDetached(ssh) }
	}
	if c.in, err = ssh.StdinPipe(); err != nil {
		return nil, err
	}
	out, err := ssh.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := start(); err != nil {
		return nil, lastingf("cannot run ssh (%w); install OpenSSH's client", err)
	}
	wait := sync.OnceValue(ssh.Wait)
	context.AfterFunc(c.stopped, func() { _ = wait() })

	_ = json.NewEncoder(c.in).Encode(opener{Dir: to.Dir}) // If ssh has gone, reading says why.
	lines := bufio.NewReader(out)
	if err = c.readGreeting(lines); errors.Is(err, io.EOF) || errors.Is(err, os.ErrClosed) {
		_ = wait()
		if err = context.Cause(c.stopped); err == nil {
			err = c.explain(ssh.ProcessState.ExitCode(), complaints.String())
		}
	}
	if err != nil {
		return nil, err
	}
	c.follow(lines)
	return c, nil
}

// follow takes the bridge's output after its greeting.
func (c *Conn) follow(out io.Reader) {
	c.out = flate.NewReader(watch(counted{out, &c.received}, func() { c.stop(fmt.Errorf("nothing came for %v", silence)) }))
	go c.beat()
}

// beat sends a space, which the host skips as the start of the next request.
func (c *Conn) beat() {
	for {
		select {
		case <-c.stopped.Done():
			return
		case <-time.After(heartbeat):
			_, _ = c.Write([]byte(" ")) // The reader sees a broken link too.
		}
	}
}

// Read ends the link at a message that is too large to decode.
func (c *Conn) Read(buffer []byte) (int, error) {
	n, err := c.out.Read(buffer)
	if excess := c.message.measure(buffer[:n]); excess != nil {
		c.stop(lastingf("%s sent %w, so the link was closed", c.host, excess))
		return 0, excess
	}
	return n, err
}

// Write takes whole requests.
func (c *Conn) Write(lines []byte) (int, error) { return c.in.Write(lines) }

// Close ends ssh, without waiting for it.
func (c *Conn) Close() error {
	c.stop(errors.New("the connection ended"))
	return nil
}

type counted struct {
	io.Reader
	count *atomic.Int64
}

func (c counted) Read(buffer []byte) (int, error) {
	n, err := c.Reader.Read(buffer)
	c.count.Add(int64(n))
	return n, err
}

// lastWords keeps the end of what ssh and the other machine write to standard error.
type lastWords struct{ kept []byte }

func (l *lastWords) Write(words []byte) (int, error) {
	l.kept = append(l.kept, words...)
	l.kept = l.kept[max(0, len(l.kept)-maxText):]
	return len(words), nil
}

func (l *lastWords) String() string { return tidy(string(l.kept)) }

const maxText = 1500

// tidy makes another machine's text short, and safe for a terminal or a dialog.
func tidy(text string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		switch {
		case r == '\r':
			return -1
		case r == '\n' || unicode.IsGraphic(r):
			return r
		}
		return ' '
	}, fmt.Sprintf("%.*s", maxText, text)))
}
