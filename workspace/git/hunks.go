package git

import "strings"

// WithHunks returns the file with the changes in a unified diff that has no file headers.
func (f File) WithHunks(hunks string) File {
	c := &collector{linesLeft: MaxLines, bytesLeft: MaxBytes, file: f}
	if parsePatch(strings.NewReader(hunks), c) != nil || len(c.diff.Files) != 1 {
		f.Omitted = Unreadable
		return f
	}
	return c.diff.Files[0]
}
