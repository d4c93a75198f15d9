//go:build unix

package notify

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"berth/e2e/agentkit"
)

// clickOnce keeps two posts, clicks the first and dies.
const clickOnce = `#!/bin/sh
read -r first; read -r second
printf '%s\n' "$second" >"$0.post"
printf '%s\n' "$first" | sed 's/{"Topic":\("[^"]*"\).*/\1/'
`

func TestAHelperThatReadsNothingStallsNoSender(t *testing.T) {
	program := filepath.Join(t.TempDir(), "notifier")
	if err := os.WriteFile(program, []byte("#!/bin/sh\nwhile [ -e \"$0\" ]; do sleep 0.1; done\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	var h helper
	var err error
	for err == nil {
		err = h.send(program, Notification{Body: strings.Repeat("x", 300)})
	}
	if !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Error(err)
	}
}

func TestHelperGetsTextAsDataAndReportsClicks(t *testing.T) {
	program := filepath.Join(t.TempDir(), "notifier")
	if err := os.WriteFile(program, []byte(clickOnce), 0o700); err != nil {
		t.Fatal(err)
	}
	var h helper
	for range 2 {
		clicks := make(chan string, 2)
		for _, topic := range []string{"p1", "p2"} {
			if err := h.send(program, Notification{Topic: topic, Title: `"$(id)"`, Body: "two\nlines\x00", Clicked: func() { clicks <- topic }}); err != nil {
				t.Fatal(err)
			}
		}
		if topic := <-clicks; topic != "p1" {
			t.Errorf("the click went to %s", topic)
		}
		var post Post
		kept, _ := os.ReadFile(program + ".post")
		if err := json.Unmarshal(kept, &post); post != (Post{"berth:p2", `"$(id)"`, "two lines"}) {
			t.Errorf("the helper got %s (%v)", kept, err)
		}
		agentkit.Eventually(t, "the helper's end", func() bool {
			h.mu.Lock()
			defer h.mu.Unlock()
			return h.input == nil
		})
	}
}
