package host

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"berth/protocol"
	"berth/workspace"
)

const (
	maxCardsPerAgent = 10
	maxActionBytes   = 64 << 10
	// cardPatience is how long a repeated request waits for its card, within every CLI's limit on a tool call.
	cardPatience = 25 * time.Second
	// outcomeLife is how long the agent has to fetch a card's outcome. After that it is sent as a
	// message, and the same request is a new one.
	outcomeLife = 45 * time.Second
	maxLog      = 1000
)

// card is an agent's request that waits for the person. Allowing it does the action at once; the
// agent learns the outcome by making the same request again.
type card struct {
	protocol.Prompt
	asker   caller
	request string
	needs   []workspace.Grant
	act     func(*caller) (json.RawMessage, error)

	answered bool
	// done is closed once result and err are set.
	done   chan struct{}
	result json.RawMessage
	err    error
}

// enforce does what an agent asked, refuses it, or puts it to the person.
func (h *Host) enforce(c *caller, r ruling, refusal error, request string, act func(*caller) (json.RawMessage, error)) (json.RawMessage, error) {
	var earlier *card
	err := h.look(func() error {
		if i := slices.IndexFunc(h.cards, func(k *card) bool { return k.asker.self == c.self && k.request == request }); i >= 0 {
			earlier = h.cards[i]
			return nil
		}
		if refusal != nil {
			h.logLocked(c, r.action, refusal)
			return refusal
		}
		if r.needs = slices.DeleteFunc(r.needs, func(g workspace.Grant) bool { return slices.Contains(c.self.Grants, g) }); r.card || len(r.needs) > 0 {
			return h.showCardLocked(c, r, request, act)
		}
		return nil
	})
	switch {
	case err != nil:
		return nil, err
	case earlier != nil:
		return h.awaitCard(c, earlier)
	}
	result, err := act(c)
	if r.action != "" {
		h.locked(func() { h.logLocked(c, r.action, err) })
	}
	return result, err
}

func (h *Host) showCardLocked(c *caller, r ruling, request string, act func(*caller) (json.RawMessage, error)) error {
	if len(r.action) > maxActionBytes {
		return fmt.Errorf("this needs the person's approval, and is too long to show them (over %d KiB)", maxActionBytes>>10)
	}
	if len(slices.DeleteFunc(h.openCardsLocked(), func(k *card) bool { return k.asker.self != c.self })) >= maxCardsPerAgent {
		return fmt.Errorf("%d of your requests already wait for the person", maxCardsPerAgent)
	}
	k := &card{asker: *c, request: request, needs: r.needs, act: act, done: make(chan struct{})}
	k.asker.ctx, k.asker.notices, k.asker.approved = context.Background(), nil, true
	k.Prompt = h.newPromptLocked(c, r.action)
	k.Grantable, k.Verb, k.Email = !r.card, r.verb, strings.HasPrefix(request, protocol.SendEmail.Name)
	h.cards = append(h.cards, k)
	h.logLocked(c, r.action, protocol.ErrPending)
	h.settleWindowsLocked()
	if !h.anyWindowFocusedLocked() {
		h.tellDesktopLocked(k.Pane, k.Asker+" needs your approval", r.action)
	}
	return protocol.ErrPending
}

func (h *Host) newPromptLocked(c *caller, action string) protocol.Prompt {
	prompt := protocol.Prompt{ID: protocol.RequestID(rand.Text()), Asker: h.callerNameLocked(c), Action: action, Since: time.Now()}
	if c.agent != nil {
		prompt.Pane = c.self.ID
	}
	return prompt
}

func (h *Host) callerNameLocked(c *caller) string {
	if c.assistant {
		return "The assistant"
	}
	if p := h.panes[c.ownPane()]; p != nil && c.agent != nil {
		name := h.paneNameLocked(p)
		if name != c.agent.Title {
			name += " (" + c.agent.Title + ")"
		}
		in, _ := h.state.TabHolding(p.id)
		return name + h.whereaboutsLocked(in)
	}
	if c.self == nil {
		return "A command line"
	}
	return "An agent outside Berth"
}

func (h *Host) awaitCard(c *caller, k *card) (json.RawMessage, error) {
	select {
	case <-k.done:
		h.locked(func() { h.cards = slices.DeleteFunc(h.cards, func(other *card) bool { return other == k }) })
		return k.result, k.err
	case <-time.After(cardPatience):
	case <-c.ctx.Done():
	}
	return nil, protocol.ErrPending
}

func (h *Host) openCardsLocked() []*card {
	return slices.DeleteFunc(slices.Clone(h.cards), func(k *card) bool { return k.answered })
}

func (h *Host) answerLocked(c *caller, args protocol.AnswerArgs) error {
	if i := slices.IndexFunc(h.offers, func(o offer) bool { return o.ID == args.Prompt }); i >= 0 {
		if args.Reply != protocol.Deny {
			c.window.setClipboard(h.offers[i].value)
		}
		h.offers = slices.Delete(h.offers, i, i+1)
		return nil
	}
	if args.Reply == protocol.Deny && h.dismissSecretsLocked(func(r *secretRequest) bool { return r.ID == args.Prompt }) {
		return nil
	}
	open := h.openCardsLocked()
	i := slices.IndexFunc(open, func(k *card) bool { return k.ID == args.Prompt })
	if i < 0 {
		return errors.New("that request has been answered or withdrawn")
	}
	k := open[i]
	k.answered = true
	if args.Reply != protocol.AllowOnce && args.Reply != protocol.AllowForTab {
		h.finishCardLocked(k, nil, errors.New("the person declined"))
		return nil
	}
	if args.Reply == protocol.AllowForTab && k.Grantable {
		k.asker.self.Grants = append(k.asker.self.Grants, k.needs...)
	}
	h.serving.Go(func() {
		result, err := h.guarded("an approved action", func() (json.RawMessage, error) { return k.act(&k.asker) })
		h.locked(func() { h.finishCardLocked(k, result, err) })
	})
	return nil
}

func (h *Host) finishCardLocked(k *card, result json.RawMessage, err error) {
	k.result, k.err = result, err
	close(k.done)
	h.logLocked(&k.asker, k.Action, err)
	time.AfterFunc(outcomeLife, func() { h.locked(func() { h.tellOutcomeLocked(k) }) })
}

// tellOutcomeLocked wakes an agent that stopped asking after its card.
func (h *Host) tellOutcomeLocked(k *card) {
	i := slices.Index(h.cards, k)
	if i < 0 {
		return
	}
	h.cards = slices.Delete(h.cards, i, i+1)
	outcome := "The person allowed this, and it has been done"
	if k.err != nil {
		outcome = "This was not done (" + k.err.Error() + ")"
	}
	if p := h.panes[k.Pane]; p != nil {
		_, _ = h.postLocked(&caller{}, p, fmt.Sprintf("%s: %.500s", outcome, h.masker.Mask(k.Action))) // The log has it, if the agent takes no messages.
	}
}

// withdrawLocked drops the cards of an agent that has gone.
func (h *Host) withdrawLocked(asker workspace.PaneID) {
	h.dismissSecretsLocked(func(r *secretRequest) bool { return r.asker != nil && r.asker.ID == asker })
	for _, k := range h.openCardsLocked() {
		if k.asker.self.ID == asker {
			h.finishCardLocked(k, nil, errors.New("withdrawn, as the agent has gone"))
		}
	}
	h.cards = slices.DeleteFunc(h.cards, func(k *card) bool { return k.asker.self.ID == asker })
}

func (h *Host) promptsLocked() (prompts []protocol.Prompt) {
	for _, k := range h.openCardsLocked() {
		prompts = append(prompts, k.Prompt)
	}
	for _, r := range h.secrets {
		if r.status.State == protocol.SecretPending {
			prompts = append(prompts, r.Prompt)
		}
	}
	for _, o := range h.offers {
		prompts = append(prompts, o.Prompt)
	}
	slices.SortStableFunc(prompts, func(a, b protocol.Prompt) int { return a.Since.Compare(b.Since) })
	return prompts
}

func (h *Host) logLocked(c *caller, action string, err error) {
	const mostKept = 2000
	entry := protocol.LogEntry{Time: time.Now(), Agent: h.callerNameLocked(c), Action: fmt.Sprintf("%.*s", mostKept, action), Outcome: "done"}
	if errors.Is(err, protocol.ErrPending) {
		entry.Outcome = "asked you"
	} else if err != nil {
		entry.Outcome = err.Error()
	}
	h.appendLogLocked(entry)
}

// appendLogLocked keeps an agent that polls from pushing everything else out.
func (h *Host) appendLogLocked(entry protocol.LogEntry) {
	if last := len(h.log) - 1; last >= 0 && h.log[last].Agent == entry.Agent && h.log[last].Action == entry.Action && h.log[last].Outcome == entry.Outcome {
		h.log = h.log[:last]
	}
	h.log = append(h.log[max(0, len(h.log)-maxLog+1):], entry)
}

func (h *Host) agentLog(*caller, none) (entries []protocol.LogEntry, _ error) {
	h.locked(func() { entries = slices.Clone(h.log) })
	return entries, nil
}
