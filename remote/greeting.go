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
			return lastingf("berth is not installed on %s; %s", c.host, c.howToInstall())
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
		return lastingf("berth %s on %s cannot work with this one (%s); %s", tidy(c.Bridge.Version), c.host, protocol.Version, c.howToInstall())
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

func (c *Conn) howToInstall() string {
	arch, packaged := map[string]string{"Linux x86_64": "amd64", "Linux aarch64": "arm64"}[c.system]
	version := protocol.Version
	switch {
	case c.system == "":
		return "it needs a POSIX sh, an account that may run commands, and berth in ~/.local/bin"
	case !packaged:
		return fmt.Sprintf("build Berth %s for it (%s) with `CGO_ENABLED=0 go build`, and put it in ~/.local/bin there", version, c.system)
	case strings.ContainsAny(version, "v-+"): // A build from source does not know its package's version.
		version = "*"
	}
	return fmt.Sprintf("copy the server build there, from `make package`:\nssh %s 'mkdir -p .local/bin && tar -xzf - -C .local/bin' < berth-server-%s-linux-%s.tar.gz", c.host, version, arch)
}

// explain says why ssh ended before the bridge had spoken.
func (c *Conn) explain(status int, complaints string) error {
	says := func(phrase string) bool { return strings.Contains(complaints, phrase) }
	switch {
	case says(`"` + BridgeCommand + `" is no command`):
		return lastingf("the berth on %s is too old for remote workspaces; %s", c.host, c.howToInstall())
	case status != sshFailed && status >= 0:
		return lastingf("berth did not start on %s (status %d); %s\n%s", c.host, status, c.howToInstall(), complaints)
	case slices.ContainsFunc([]string{"Permission denied", "Host key verification failed", "Too many authentication failures", "configuration option"}, says):
		return lastingf("%s\nOnce `ssh %s` works in a terminal, Berth can connect too.", complaints, c.host)
	case complaints == "":
		return fmt.Errorf("ssh could not reach %s", c.host)
	}
	return errors.New(complaints)
}
