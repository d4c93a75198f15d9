package chat

import (
	"fmt"
	"os"
	"path/filepath"
)

func writersOf(path string) (pids []int) {
	path, _ = filepath.EvalSymlinks(path)
	outputs, _ := filepath.Glob("/proc/[0-9]*/fd/[12]")
	for _, output := range outputs {
		var pid int
		if target, err := os.Readlink(output); err == nil && target == path {
			_, _ = fmt.Sscanf(output, "/proc/%d", &pid)
			pids = append(pids, pid)
		}
	}
	return pids
}
