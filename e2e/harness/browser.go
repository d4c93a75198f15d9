//go:build linux

package harness

import (
	"bytes"
	"image"
	"image/png"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
)

// ConfineBrowser gives web panes a proxy that fails the test on any request beyond loopback. It
// must come before the first window, and skips the test if there is no chromium.
func (b *Berth) ConfineBrowser() {
	if _, err := exec.LookPath("chromium"); err != nil && os.Getenv("CI") == "true" {
		b.T.Fatal(err)
	} else if err != nil {
		b.T.Skip(err)
	}
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		b.T.Errorf("the browser asked the network for %s", r.RequestURI)
		w.WriteHeader(http.StatusBadGateway)
	}))
	b.T.Cleanup(proxy.Close)
	b.Env = append(b.Env, "all_proxy="+proxy.URL, "no_proxy=localhost,127.0.0.1", "DBUS_SYSTEM_BUS_ADDRESS=disabled:")
}

// BrowserPIDs returns the processes that run on b's browser profile, or report its crashes.
func (b *Berth) BrowserPIDs() (pids []int) {
	commands, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range commands {
		command, _ := os.ReadFile(path)
		if bytes.Contains(command, []byte("--user-data-dir="+b.Dir)) || bytes.Contains(command, []byte("--database="+b.Home)) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			pids = append(pids, pid)
		}
	}
	return pids
}

// UnusedAddress returns a loopback address and port on which nothing listens.
func (b *Berth) UnusedAddress() string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		b.T.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

// ClipboardImage waits until the clipboard holds a PNG.
func (d *Display) ClipboardImage() (picture image.Image) {
	d.t.Helper()
	Eventually(d.t, "the clipboard holds a PNG", func() bool {
		encoded, _ := d.Command("xclip", "-o", "-selection", "clipboard", "-t", "image/png").Output()
		var err error
		picture, err = png.Decode(bytes.NewReader(encoded))
		return err == nil
	})
	return picture
}
