package pasted

import (
	"context"
	"encoding/hex"
	"os/exec"
	"strings"
)

// read asks AppleScript, which prints the bytes as «data PNGf89504E47…».
func read(ctx context.Context) ([]byte, error) {
	printed, err := exec.CommandContext(ctx, "/usr/bin/osascript", "-e", "try", "-e", "the clipboard as «class PNGf»", "-e", "end try").Output()
	if err != nil {
		return nil, err
	}
	_, digits, _ := strings.Cut(string(printed), "PNGf")
	return hex.DecodeString(strings.TrimFunc(digits, func(r rune) bool { return r < '0' || r > 'f' }))
}
