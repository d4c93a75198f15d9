package cli

import (
	"fmt"
	"slices"

	"berth/config"
	"berth/protocol"
)

// everyRevision holds the commands that work with a host of any version.
var everyRevision = []string{protocol.Status.Name, protocol.List.Name, protocol.Quit.Name}

type connector func(config.Paths, protocol.Caller, protocol.Listener) (*protocol.Client, error)

// call runs one command in the host, starting the host if need be.
func call[Args, Result any](command protocol.Command[Args, Result], args Args) (Result, error) {
	return callThrough(protocol.Connect, command, args)
}

func callThrough[Args, Result any](connect connector, command protocol.Command[Args, Result], args Args) (result Result, _ error) {
	paths, err := config.Locate()
	if err != nil {
		return result, err
	}
	client, err := connect(paths, protocol.ThisProcess(), protocol.Listener{Notice: warn})
	if err != nil {
		return result, err
	}
	defer client.Close()
	if err := checkRevision(client); err != nil && !slices.Contains(everyRevision, command.Name) {
		return result, err
	}
	return command.Call(client, args)
}

func checkRevision(client *protocol.Client) error {
	if client.Host.Revision == protocol.Revision {
		return nil
	}
	return fmt.Errorf("the running host (%s) cannot work with this berth (%s); `berth quit` ends it, and the next command restores its tabs with fresh shells",
		client.Host.Version, protocol.Version)
}

// connectAs returns a way to reach the host, starting it if need be.
func connectAs(caller protocol.Caller) func() (*protocol.Client, error) {
	return func() (*protocol.Client, error) {
		paths, err := config.Locate()
		if err != nil {
			return nil, err
		}
		client, err := protocol.Connect(paths, caller, protocol.Listener{Notice: warn})
		if err == nil {
			err = checkRevision(client)
		}
		return client, err
	}
}
