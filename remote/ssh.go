package remote

import (
	"bufio"
	"bytes"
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
	// missingMark is followed by the system and processor of a machine that has no berth.
	missingMark = "berth-missing "
	// bridgeScript reads the same in every login shell. One without a terminal often lacks the usual folders on its PATH.
	bridgeScript = `sh -c 'for berth in berth "$HOME/.local/bin/berth" "$HOME/go/bin/berth" /usr/local/bin/berth; do ` +
		`command -v "$berth" >/dev/null && exec "$berth" ` + BridgeCommand + `; done; echo; echo "` + missingMark + `$(uname -sm)"'`
	maxPreamble = 1 << 20
	maxMessage  = 64 << 20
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
type lasting struct{ error }

func lastingf(format string, values ...any) error { return lasting{fmt.Errorf(format, values...)} }

// Conn is the stream to a remote host, past its hello.
type Conn struct {
	greeting
	in      io.WriteCloser
	out     io.Reader
	stop    context.CancelCauseFunc
	stopped context.Context
	// received counts bytes as they cross the link, and unended those of the message being read.
	received atomic.Int64
	unended  int
}

// Dial starts ssh, which puts its questions to ask, or to the terminal if that is nil.
func Dial(ctx context.Context, to protocol.RemoteRequest, ask func(*protocol.Question)) (_ *Conn, err error) {
	if err := CheckHost(to.Host); err != nil {
		return nil, lasting{err}
	}
	c := &Conn{}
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
	if err = c.readGreeting(to.Host, lines); errors.Is(err, io.EOF) || errors.Is(err, os.ErrClosed) {
		_ = wait()
		if err = context.Cause(c.stopped); err == nil {
			err = explain(to.Host, ssh.ProcessState.ExitCode(), complaints.String())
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

func (c *Conn) readGreeting(host string, lines *bufio.Reader) error {
	for read := 0; read < maxPreamble; {
		line, err := lines.ReadSlice('\n')
		if read += len(line); err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
		if system, missing := bytes.CutPrefix(line, []byte(missingMark)); missing {
			return lastingf("berth is not installed on %s; %s", host, howToInstall(host, string(system)))
		}
		if encoded, found := bytes.CutPrefix(line, []byte(greetingMark)); found && json.Unmarshal(encoded, &c.greeting) == nil {
			return c.greeting.check(host)
		}
	}
	return lastingf("%s printed over %d KiB without starting berth; see what `ssh %[1]s true` prints", host, maxPreamble>>10)
}

func (g greeting) check(host string) error {
	switch {
	case g.Bridge.Revision != protocol.Revision:
		return lastingf("berth %s on %s cannot work with this one (%s); %s", tidy(g.Bridge.Version), host, protocol.Version, howToInstall(host, ""))
	case g.Problem != "":
		return lastingf("on %s: %s", host, tidy(g.Problem))
	case g.Host.Revision != protocol.Revision:
		return lastingf("the Berth host running on %s (%s) cannot work with this berth (%s); `ssh %[1]s berth quit` ends it and all that runs in it, and its tabs come back with fresh shells",
			host, tidy(g.Host.Version), protocol.Version)
	}
	return nil
}

func howToInstall(host, system string) string {
	arch, known := map[string]string{"Linux x86_64": "amd64", "Linux aarch64": "arm64"}[strings.TrimSpace(system)]
	if !known && system != "" {
		return fmt.Sprintf("build Berth %s for it (%s) with `CGO_ENABLED=0 go install .`, and put it on its PATH or in ~/.local/bin", protocol.Version, tidy(system))
	} else if !known {
		arch = "ARCH"
	}
	return fmt.Sprintf("copy the server build there, from `make package`:\nssh %s 'mkdir -p .local/bin && tar -xzf - -C .local/bin' < berth-server-%s-linux-%s.tar.gz", host, protocol.Version, arch)
}

// explain says why ssh ended before the bridge had spoken.
func explain(host string, status int, complaints string) error {
	says := func(phrase string) bool { return strings.Contains(complaints, phrase) }
	switch {
	case says(`"` + BridgeCommand + `" is no command`):
		return lastingf("the berth on %s is too old for remote workspaces; %s", host, howToInstall(host, ""))
	case status != sshFailed && status >= 0:
		return lastingf("berth did not start on %s (status %d); %s\n%s", host, status, howToInstall(host, ""), complaints)
	case slices.ContainsFunc([]string{"Permission denied", "Host key verification failed", "Too many authentication failures", "configuration option"}, says):
		return lastingf("%s\nOnce `ssh %s` works in a terminal, Berth can connect too.", complaints, host)
	case complaints == "":
		return fmt.Errorf("ssh could not reach %s", host)
	}
	return errors.New(complaints)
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

// Read ends the link at a message that is too long to hold.
func (c *Conn) Read(buffer []byte) (int, error) {
	n, err := c.out.Read(buffer)
	if end := bytes.LastIndexByte(buffer[:n], '\n'); end >= 0 {
		c.unended = n - end
	} else if c.unended += n; c.unended > maxMessage {
		err = fmt.Errorf("it sent a message of more than %d MiB", maxMessage>>20)
		c.stop(err)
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
