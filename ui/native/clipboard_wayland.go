//go:build linux && wayland

package native

import (
	"bytes"
	"fmt"
	"os/exec"
)

// CopyImage puts a PNG on the clipboard, which in Fyne takes only text. Any goroutine may call it.
func CopyImage(png []byte) error {
	command := exec.Command("wl-copy", "--type", "image/png")
	command.Stdin = bytes.NewReader(png)
	if err := command.Run(); err != nil {
		return fmt.Errorf("wl-copy, of the package wl-clipboard: %w", err)
	}
	return nil
}
