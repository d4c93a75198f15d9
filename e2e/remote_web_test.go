//go:build linux

package e2e

import (
	"crypto/rand"
	"fmt"
	"image"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"berth/e2e/harness"
)

func TestARemoteViewIsForwarded(t *testing.T) {
	noise := make([]byte, 500_000)
	_, _ = rand.Read(noise)
	var presses atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.URL.Path == "/pressed" {
			presses.Add(1)
			fmt.Fprint(w, "#0203c8")
			return
		}
		fmt.Fprint(w, `<body style="background:#c80102" onkeydown="fetch('/pressed').then(r => r.text()).then(c => document.body.style.background = c)">`)
		fmt.Fprintf(w, "<!-- %x -->", noise)
	}))
	defer server.Close()
	b, r := withRemote(t, "dark")
	r.WriteFile(r.ConfigFile(), "[browser]\nprogram = '/no/browser/there'\n")
	w := b.OpenWindow("ssh", harness.RemoteHost)
	tab := r.WaitShell(w, 0x01c803)
	r.Run("call", "clave_set_session_view", fmt.Sprintf(`{"sessionId":%q,"url":%q}`, tab, strings.Replace(server.URL, "127.0.0.1", "localhost", 1)))
	palette(w, "the tab's page")
	page := w.WaitColour(0xc80102)
	// Both machines are this one, so it is the link's count that shows the way the page came.
	harness.Eventually(t, "the page has crossed the link", func() bool { return r.Sent.Load() > int64(len(noise)) })
	w.Keep("remote-page", steadyShot(t, w))
	same(t, "the local tabs", len(b.Tabs()), 1)

	w.Click(page.Min.Add(page.Size().Div(2)))
	w.Type("a")
	w.WaitColour(0x0203c8)
	w.Key("shift+alt+Next")
	harness.Eventually(t, "the page is out of view", func() bool { return w.Find(0x0203c8).Empty() })
	w.Key("shift+alt+Next")
	w.WaitColour(0x0203c8)
	same(t, "the presses", presses.Load(), 1)

	// The person's own browser would take localhost for this machine.
	b.WriteFile("ssh-bin/xdg-open", "#!/bin/sh\necho \"$1\" >~/opened\n")
	changing(t, w, func() { w.Click(image.Pt(1108, 54)) })
	w.Keep("remote-page-outside", steadyShot(t, w))
	same(t, "what that browser opened", b.ReadFile("opened"), "")
}
