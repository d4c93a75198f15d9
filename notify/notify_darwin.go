package notify

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"

	"berth/shell"
)

// Notifier posts through the app that notify/macos makes. A berth from outside Berth.app has none,
// and uses AppleScript, whose notifications report no click.
type Notifier struct{ helper helper }

// Send shows a notification.
func (n *Notifier) Send(_ shell.Env, notification Notification) error {
	self, _ := os.Executable()
	self, _ = filepath.EvalSymlinks(self)
	if program, err := exec.LookPath(filepath.Join(self, "../../Applications/Berth Notifier.app/Contents/MacOS/notifier")); err == nil {
		return n.helper.send(program, notification)
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	// The fixed first argument ends osascript's options.
	return exec.CommandContext(ctx, "/usr/bin/osascript",
		"-e", "on run argv", "-e", "display notification (item 3 of argv) with title (item 1 of argv) subtitle (item 2 of argv)", "-e", "end run",
		"Berth", plain(notification.Title), plain(notification.Body)).Run()
}
