package shell

import "time"

// awaitMore leaves it to the next read to find out.
func awaitMore(_ int, flowing bool, _ int, _ time.Time) bool { return flowing }
