package host

import (
	"context"
	"log"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"

	"berth/config"
	"berth/protocol"
)

const (
	// maxLogBytes is the size past which a starting host begins its log anew.
	maxLogBytes   = 4 << 20
	minProcessors = 4
)

// RunProcess makes this process the host for paths, until it is quit or signalled.
func RunProcess(paths config.Paths, serveTools ToolServer) error {
	// Handled signals reach panes at their defaults, even if whoever started the host ignored them.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	signal.Notify(make(chan os.Signal, 1), passedOverSignals...)

	// A flood keeps two goroutines running. Keys and windows must not wait for them to be preempted.
	if runtime.GOMAXPROCS(0) < minProcessors {
		runtime.GOMAXPROCS(minProcessors)
	}

	h, err := Open(paths, serveTools)
	if err != nil {
		return err
	}
	// Staying in the starter's folder would keep it from being unmounted or, on Windows, deleted.
	_ = os.Chdir(paths.State)
	flags := os.O_CREATE | os.O_WRONLY | os.O_APPEND
	if info, err := os.Stat(protocol.LogFile(paths)); err == nil && info.Size() > maxLogBytes {
		flags |= os.O_TRUNC
	}
	// A full disk must not keep the host from running.
	if file, err := os.OpenFile(protocol.LogFile(paths), flags, 0o600); err == nil {
		log.SetOutput(file)
		_ = debug.SetCrashOutput(file, debug.CrashOptions{})
	}
	h.Serve(ctx)
	return nil
}
