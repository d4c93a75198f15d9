// Package ui is Berth's window: a view of the host that sends input back to it.
package ui

import (
	"errors"
	"fmt"
	"os"
	"runtime"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"
	"github.com/go-gl/glfw/v3.3/glfw"

	"berth/assets"
	"berth/config"
	"berth/protocol"
	"berth/remote"
	"berth/ui/link"
)

// Run opens a window, and ends the process when it closes. It returns only if none can open.
func Run(paths config.Paths, request protocol.AttachArgs) (status int, err error) {
	if runtime.GOOS != "darwin" && runtime.GOOS != "windows" && os.Getenv("DISPLAY") == "" {
		return 0, errors.New("a window needs a display, and DISPLAY is not set; " + withoutDisplay)
	}
	request.PID = os.Getpid()
	if request.Executable, err = os.Executable(); err != nil {
		return 0, err
	}
	opening, err := remote.Open(request.Remote)
	if err != nil {
		return 0, err
	}
	// The host starts while the display opens, but hears of no window that could never open.
	requests, connecting := make(chan protocol.AttachArgs, 1), make(chan connection, 1)
	go func() { connecting <- connectOn(opening, paths, func() protocol.AttachArgs { return <-requests }) }()
	if err := openDisplay(); err != nil {
		return 0, err
	}
	settings := config.Open(paths.Config)
	application := newApplication()
	request.Appearance = appearanceOf(settings.Current().Settings)
	requests <- request

	w := newWindow(application, paths, settings, request)
	first := <-connecting
	if first.err != nil && !errors.Is(first.err, errOtherRevision) {
		return 0, first.err
	}
	w.open(first)
	go w.closeOnSignal()
	application.Run()
	w.close()
	return 0, nil
}

func newApplication() fyne.App {
	// No ID, so that Fyne stores no preferences of its own.
	app.SetMetadata(fyne.AppMetadata{
		Name:       "Berth",
		Version:    protocol.Version,
		Icon:       fyne.NewStaticResource("berth.png", assets.Icon),
		Migrations: map[string]bool{"fyneDo": true},
	})
	application := stillApp{app.New()}
	fyne.SetCurrentApp(application)
	return application
}

// stillApp turns Fyne's animations off: a fading caret would repaint the whole window on every tick.
type stillApp struct{ fyne.App }

type stillSettings struct{ fyne.Settings }

func (a stillApp) Settings() fyne.Settings { return stillSettings{a.App.Settings()} }

func (stillSettings) ShowAnimations() bool { return false }

const withoutDisplay = "the other commands work without one (see `berth --help`)"

func openDisplay() (err error) {
	// GLFW's binding logs a failure to reach the display, and panics on the next call.
	defer func() {
		if recover() != nil {
			err = fmt.Errorf("cannot open the display %s; %s", os.Getenv("DISPLAY"), withoutDisplay)
		}
	}()
	if err := glfw.Init(); err != nil {
		return fmt.Errorf("cannot open a window: %w; %s", err, withoutDisplay)
	}
	glfw.GetPrimaryMonitor()
	return nil
}

var errOtherRevision = errors.New("the host speaks another revision of the protocol")

// connection is the outcome of reaching the host. With errOtherRevision, link can still quit it.
type connection struct {
	link     *link.Link
	attached protocol.Attached
	err      error
}

func connect(paths config.Paths, request func() protocol.AttachArgs) connection {
	return connectOn(remote.Opening{}, paths, request)
}

func connectOn(opening remote.Opening, paths config.Paths, request func() protocol.AttachArgs) (c connection) {
	if c.link, c.err = link.Connect(paths); c.err != nil {
		return c
	}
	if c.link.Host.Revision != protocol.Revision {
		c.err = errOtherRevision
		return c
	}
	args := request()
	if c.attached, c.err = protocol.Attach.Call(c.link.Client, args); c.err != nil {
		c.link.Close()
	} else if len(args.Solo) == 0 {
		c.link.Router.Restore(args, opening)
	}
	return c
}
