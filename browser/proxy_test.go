package browser

import (
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"berth/shell"
)

// socksTo leads every connection to one address.
func socksTo(t *testing.T, address string) string {
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			go func() {
				defer near.Close()
				for _, reply := range []string{"\x05\x00", "\x05\x00\x00\x01\x00\x00\x00\x00\x00\x00"} {
					_, _ = near.Read(make([]byte, 512))
					_, _ = io.WriteString(near, reply)
				}
				if far, err := net.Dial("tcp", address); err == nil {
					defer far.Close()
					go io.Copy(near, far) //nolint:errcheck // Either end may close.
					_, _ = io.Copy(far, near)
				}
			}()
		}
	}()
	return listener.Addr().String()
}

func TestAConfinedPageReachesNothingHere(t *testing.T) {
	if _, err := Find(shared.options.Program()); err != nil {
		t.Skip(err)
	}
	udp, err := net.ListenPacket("udp4", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer udp.Close()
	here := serve(t)
	there := serve(t, "/", fmt.Sprintf(`<a href="mailto:a@example.invalid">mail</a><script>
		const call = new RTCPeerConnection({iceServers: [{urls: "stun:%s"}]});
		call.onicegatheringstatechange = () => say(call.iceGatheringState);
		call.createDataChannel("");
		call.setLocalDescription();
		new Image().src = "%s/say?0&led there";
	</script>`, udp.LocalAddr(), here.URL))
	home := t.TempDir()
	b, _ := newBrowser(home)
	defer b.Close()
	// Should the link get out after all, it finds no real mail program.
	setting, env := b.options.Program()
	if err := os.WriteFile(filepath.Join(home, "xdg-email"), []byte("#!/bin/sh\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	env = env.With("PATH", home+string(os.PathListSeparator)+env.Get("PATH"))
	b.options.Confined, b.options.Program = true, func() (string, shell.Env) { return setting, env }

	w := watch(t, b.NewPage(there.URL, Owner{Proxy: socksTo(t, there.Listener.Addr().String())}))
	w.hears(there, "led there", "complete")
	_ = udp.SetReadDeadline(time.Now().Add(10 * time.Millisecond))
	if _, _, err := udp.ReadFrom(make([]byte, 1)); err == nil || len(here.all()) > 0 {
		t.Error("the page reached a port of this machine")
	}
	w.click(0)
	w.until("the link leads nowhere", func() bool { return strings.HasPrefix(w.status.Address, nowhere) })
}
