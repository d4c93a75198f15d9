package remote

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"berth/protocol"
)

// readGreeting skips whatever the account's profile prints.
func (c *Conn) readGreeting(lines *bufio.Reader) error {
	for read := 0; read < maxPreamble; {
		line, err := lines.ReadSlice('\n')
		if read += len(line); err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
		if system, found := bytes.CutPrefix(line, []byte(systemMark)); found {
			c.system = tidy(string(system))
		}
		if bytes.HasPrefix(line, []byte(missingMark)) {
			return c.needsInstalling("berth is not installed on " + c.host)
		}
		if encoded, found := bytes.CutPrefix(line, []byte(greetingMark)); found && json.Unmarshal(encoded, &c.greeting) == nil {
			return c.checkGreeting()
		}
	}
	return lastingf("%s printed over %d KiB without starting berth; see what `ssh %[1]s true` prints", c.host, maxPreamble>>10)
}

// plainPath matches what means nothing to a shell, since the person is asked to paste it into theirs.
var plainPath = regexp.MustCompile(`^/[\w./-]+$`)

func (c *Conn) checkGreeting() error {
	switch {
	case c.Bridge.Revision != protocol.Revision:
		return c.needsInstalling(fmt.Sprintf("berth %s on %s cannot work with this one (%s)", tidy(c.Bridge.Version), c.host, protocol.Version))
	case c.Problem != "":
		return lastingf("on %s: %s", c.host, tidy(c.Problem))
	case c.Host.Revision != protocol.Revision:
		program := "berth"
		if plainPath.MatchString(c.Program) {
			program = c.Program
		}
		return lastingf("the Berth host running on %s (%s) cannot work with this berth (%s); `ssh %[1]s %[4]s quit` ends it and all that runs in it, and its tabs come back with fresh shells",
			c.host, tidy(c.Host.Version), protocol.Version, program)
	}
	return nil
}

// needsInstalling adds to a reason how to put a fit berth on the machine.
func (c *Conn) needsInstalling(reason string) error {
	arch, packaged := map[string]string{"Linux x86_64": "amd64", "Linux aarch64": "arm64"}[c.system]
	version := protocol.Version
	switch {
	case c.system == "":
		return lastingf("%s; it needs a POSIX sh, an account that may run commands, and berth in ~/.local/bin", reason)
	case !packaged:
		return lastingf("%s; build Berth %s for it (%s) with `CGO_ENABLED=0 go build`, and put it in ~/.local/bin there", reason, version, c.system)
	case strings.ContainsAny(version, "v-+"): // A build from source does not know its package's version.
		version = "*"
	}
	fix := fmt.Sprintf("ssh %s 'mkdir -p .local/bin && tar -xzf - -C .local/bin' < berth-server-%s-linux-%s.tar.gz", c.host, version, arch)
	return lasting{fmt.Errorf("%s; copy the server build there, from `make package`:\n%s", reason, fix), fix}
}

// explain says why ssh ended before the bridge had spoken.
func (c *Conn) explain(status int, complaints string) error {
	says := func(phrase string) bool { return strings.Contains(complaints, phrase) }
	switch {
	case says(`"` + BridgeCommand + `" is no command`):
		return c.needsInstalling("the berth on " + c.host + " is too old for remote workspaces")
	case status != sshFailed && status >= 0:
		return c.needsInstalling(strings.TrimSpace(fmt.Sprintf("%s\nberth did not start on %s (status %d)", complaints, c.host, status)))
	case slices.ContainsFunc([]string{"Permission denied", "Host key verification failed", "Too many authentication failures", "configuration option"}, says):
		return lastingf("%s\nOnce `ssh %s` works in a terminal, Berth can connect too.", complaints, c.host)
	case complaints == "":
		return fmt.Errorf("ssh could not reach %s", c.host)
	}
	return errors.New(complaints)
}
