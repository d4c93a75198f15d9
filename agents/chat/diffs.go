package chat

import (
	"bytes"
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"berth/workspace/git"
)

// shortPath returns a path from the agent's folder, if it is inside it.
func (c *Conversation) shortPath(path string) string {
	if inside, err := filepath.Rel(c.Command.Dir, path); err == nil && filepath.IsLocal(inside) {
		return filepath.ToSlash(inside)
	}
	return path
}

func (c *Conversation) changedFile(path string, status git.Status) git.File {
	return git.File{Path: cmp.Or(c.shortPath(path), "?"), Status: status}
}

func compared(file git.File, before, after string) git.File {
	if max(len(before), len(after)) > git.MaxFileBytes {
		file.Omitted = git.TooLarge
		return file
	}
	_, hunks, _ := strings.Cut(udiff.Unified("a", "b", before, after), "+++ b\n")
	return file.WithHunks(hunks)
}

// isWhole reports whether diffs show every byte of a change.
func isWhole(diffs []git.File) bool {
	return len(diffs) > 0 && !slices.ContainsFunc(diffs, func(file git.File) bool {
		return file.Omitted != "" || slices.ContainsFunc(file.Hunks, func(hunk git.Hunk) bool {
			return slices.ContainsFunc(hunk.Lines, func(line git.Line) bool { return line.Cut })
		})
	})
}

// indented returns JSON for the person to read, or nothing for an empty value.
func indented(value json.RawMessage) string {
	var text bytes.Buffer
	if json.Indent(&text, value, "", "  ") != nil || text.String() == "{}" || text.String() == "null" {
		return ""
	}
	return text.String()
}
