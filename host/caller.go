package host

import (
	"context"
	"slices"

	"berth/shell"
	"berth/workspace"
)

// caller is who is at the other end of a connection. A slow command runs on a copy.
type caller struct {
	*connection
	// ctx ends when the caller hangs up.
	ctx context.Context

	greeted bool
	env     shell.Env
	dir     string
	// window is set, under the host's lock, once the caller has attached as one.
	window *window
	// self is nil for the person. For an agent it is its pane's record, or one made up for an
	// agent outside Berth; agent is set only for the former.
	self      *workspace.Pane
	agent     *liveAgent
	assistant bool
	// approved is set while an action that the person allowed on a card is done.
	approved bool
	// addressesAgents makes a tab stand for its agent and not for its focused pane.
	addressesAgents bool
	notices         []string
}

// background returns a caller for work that the host does by itself in c's environment.
func (c *caller) background() *caller {
	return &caller{ctx: context.Background(), env: c.env, dir: c.dir}
}

// personIn is background for work that no caller asked for.
func personIn(env shell.Env) *caller { return &caller{ctx: context.Background(), env: env} }

func addNotice(notices []string, notice string) []string {
	if slices.Contains(notices, notice) {
		return notices
	}
	return append(notices[max(0, len(notices)-maxNotices+1):], notice)
}

// notify passes a notice to the caller along with the reply to its request.
func (c *caller) notify(notice string) { c.notices = addNotice(c.notices, notice) }
