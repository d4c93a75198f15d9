package chat

import (
	"os/exec"
	"strconv"
	"strings"
)

func writersOf(path string) (pids []int) {
	listed, _ := exec.Command("/usr/sbin/lsof", "-t", "-a", "-d", "1,2", "--", path).Output() // It fails when it finds none.
	for field := range strings.FieldsSeq(string(listed)) {
		pid, _ := strconv.Atoi(field)
		pids = append(pids, pid)
	}
	return pids
}
