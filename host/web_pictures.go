package host

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"time"

	"berth/protocol"
)

// pictureLife is how long a picture that was sent to an agent is kept for it.
const pictureLife = 7 * 24 * time.Hour

func (h *Host) sendPicture(c *caller, args protocol.For[protocol.Picture]) (sent protocol.Messaged, _ error) {
	dir := filepath.Join(h.paths.State, "pictures")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return sent, err
	}
	earlier, _ := os.ReadDir(dir)
	for _, entry := range earlier {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > pictureLife {
			_ = os.Remove(filepath.Join(dir, entry.Name())) // The next one tries again.
		}
	}
	path := filepath.Join(dir, time.Now().Format("page-20060102-150405.000.png"))
	if err := os.WriteFile(path, args.Value.PNG, 0o600); err != nil {
		return sent, err
	}
	note := cmp.Or(strings.TrimSpace(args.Value.Note), "Look at my marks on this page.")
	return h.message(c, protocol.MessageArgs{Target: protocol.Target(args.Pane), Text: note + "\nThe marked-up screenshot is " + path})
}
