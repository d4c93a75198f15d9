package workspace

import (
	"os"
	"path/filepath"
	"strings"
)

// CompleteFolder returns the folder typed, if it is one, and then those that it could become.
func CompleteFolder(typed string) (dirs []string) {
	isDir := func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && info.IsDir()
	}
	if !filepath.IsAbs(typed) {
		return nil
	}
	if isDir(typed) {
		dirs = append(dirs, filepath.Clean(typed))
	}
	parent, prefix := filepath.Split(typed)
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		name, path := entry.Name(), filepath.Join(parent, entry.Name())
		hidden := strings.HasPrefix(name, ".") && prefix == ""
		if name != prefix && !hidden && strings.HasPrefix(strings.ToLower(name), strings.ToLower(prefix)) && (entry.IsDir() || (!entry.Type().IsRegular() && isDir(path))) {
			dirs = append(dirs, path)
		}
	}
	return dirs
}
