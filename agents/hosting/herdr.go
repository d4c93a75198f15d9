package hosting

import (
	"cmp"
	"context"
	"slices"

	"berth/agents"
	"berth/agents/herdr"
	"berth/shell"
)

// herdrSession is the person's running Herdr.
type herdrSession struct{}

func (herdrSession) open(ctx context.Context, place Place, request Request) (string, error) {
	client, err := herdr.Find(place.Env)
	if err != nil {
		return "", err
	}
	if request.Agent == agents.Antigravity {
		request.Agent = "agy"
	}
	// HERDR_AGENT tells Herdr which agent is behind a wrapper.
	pane, err := client.Start(ctx, herdr.Program{Label: place.Name, Dir: request.Dir, Command: request.Command, Env: map[string]string{"HERDR_AGENT": request.Agent}})
	return pane.Terminal, err
}

// find goes by the label too, since terminals get new ids when Herdr hands over to a new version of itself.
func (herdrSession) find(ctx context.Context, place Place) (herdr.Client, herdr.Pane, error) {
	client, err := herdr.Find(place.Env)
	if err != nil {
		return client, herdr.Pane{}, err
	}
	panes, err := client.Panes(ctx)
	if i := slices.IndexFunc(panes, func(p herdr.Pane) bool { return p.Terminal == place.ID || p.Label == place.Name }); i >= 0 {
		return client, panes[i], nil
	}
	return client, herdr.Pane{}, cmp.Or(err, herdr.ErrNoPane)
}

func (s herdrSession) attach(ctx context.Context, place Place) (shell.Command, error) {
	client, pane, err := s.find(ctx, place)
	return client.Attach(pane.Terminal), err
}

// close is needed after a handover, when Herdr would put a shell in the keeper's place.
func (s herdrSession) close(ctx context.Context, place Place) error {
	client, pane, err := s.find(ctx, place)
	if err != nil {
		return err
	}
	return client.Close(ctx, pane)
}
