package browser

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

const (
	maxAddressBytes = 32 << 10
	probePatience   = 500 * time.Millisecond
)

var (
	// A colon before digits begins a port, and does not end a scheme.
	hasScheme   = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]*:([^0-9]|[0-9]+[^0-9/?#]|$)`)
	driveLetter = regexp.MustCompile(`^/[a-zA-Z]:`)
)

// Address completes what somebody typed: an http(s) address with or without its scheme, or an
// HTML file's absolute path or file URL.
func Address(typed string) (string, error) {
	typed = strings.TrimSpace(typed)
	switch {
	case typed == "":
		return "", errors.New("type an address, such as localhost:3000 or example.com")
	case len(typed) > maxAddressBytes:
		return "", fmt.Errorf("an address holds up to %d KiB", maxAddressBytes>>10)
	case filepath.IsAbs(typed):
		typed = FileAddress(typed)
	}
	whole, guess := typed, !hasScheme.MatchString(typed)
	if guess {
		whole = "http://" + typed
	}
	// Browsers take a stray % after the host as it stands, and Go does not.
	site, _, _ := strings.Cut(whole, "://")
	if end := strings.IndexAny(strings.TrimPrefix(whole, site+"://"), "/?#"); end >= 0 && !strings.EqualFold(site, "file") {
		site = whole[:min(len(whole), len(site+"://")+end)]
	} else {
		site = whole
	}
	parsed, err := url.Parse(site)
	switch {
	case err == nil && parsed.Scheme == "file":
		if path, local := PathOf(whole); !local || !isHTML(path) {
			return "", fmt.Errorf("%.200q is not an .html or .htm file on this computer", typed)
		}
		return parsed.String(), nil
	case err != nil || parsed.Hostname() == "" || (parsed.Scheme != "http" && parsed.Scheme != "https"):
		return "", fmt.Errorf("%.200q is not an http or https address, or the whole path of an HTML file", typed)
	case guess && !isNearby(parsed):
		return "https://" + typed, nil
	}
	return parsed.Scheme + whole[len(parsed.Scheme):], nil
}

// isNearby is true of the servers that seldom have a certificate.
func isNearby(site *url.URL) bool {
	name := strings.ToLower(site.Hostname())
	_, notIP := netip.ParseAddr(name)
	switch filepath.Ext(name) {
	case "", ".localhost", ".local", ".test", ".internal":
		return site.Port() != "443"
	}
	return site.Port() != "443" && (notIP == nil || site.Port() != "")
}

// IsLoopback reports whether an address names the computer that it is loaded on.
func IsLoopback(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return false
	}
	ip, _ := netip.ParseAddr(parsed.Hostname())
	return ip.IsLoopback() || ip.IsUnspecified() || strings.HasSuffix("."+parsed.Hostname(), ".localhost")
}

// Answers reports whether an address's server is up. It only connects, so that looking has no effect.
func Answers(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" {
		return false
	}
	name := parsed.Hostname()
	if strings.HasSuffix(name, ".localhost") { // Browsers know these, and many resolvers do not.
		name = "localhost"
	}
	conn, err := net.DialTimeout("tcp", net.JoinHostPort(name, cmp.Or(parsed.Port(), parsed.Scheme)), probePatience)
	return err == nil && conn.Close() == nil
}

// FileAddress returns the URL of an absolute path.
func FileAddress(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// PathOf returns the path in a file URL. One that names another computer is not local.
func PathOf(address string) (path string, local bool) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "file" || parsed.Host != "" {
		return "", false
	}
	if path = parsed.Path; filepath.Separator == '\\' && driveLetter.MatchString(path) {
		path = path[1:]
	}
	path = filepath.Clean(filepath.FromSlash(path))
	return path, filepath.IsAbs(path) && !strings.HasPrefix(path, `\\`)
}

// Site is the short name of an address: its host and port, or its file's name.
func Site(address string) string {
	if path, local := PathOf(address); local {
		return filepath.Base(path)
	}
	if parsed, err := url.Parse(address); err == nil {
		return parsed.Host
	}
	return ""
}

func isHTML(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return extension == ".html" || extension == ".htm"
}

// withoutLogin keeps a password that was typed in an address off the screen and the disk.
func withoutLogin(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.User == nil {
		return address
	}
	parsed.User = nil
	return parsed.String()
}
