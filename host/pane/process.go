package pane

// process is what a pane needs of a *shell.Process.
type process interface {
	Stream
	ForegroundID() int
	Foreground() string
	AloneInFront() bool
	Running() []string
	Dir() string
}

// statusCannotRun is what shells report for a command that they cannot start.
const statusCannotRun = 126
