package host

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"berth/agents/herdr"
	"berth/notify/speech"
	"berth/protocol"
)

const (
	// newsRetry is how often news that has to wait is tried again.
	newsRetry = 250 * time.Millisecond
	// herdrPoll is how often Herdr is asked about an agent that works for the assistant.
	herdrPoll = time.Second
)

// newsOf has the states that the person is told of.
var newsOf = map[protocol.PaneState]string{
	protocol.StateBlocked: "is waiting for you", protocol.StateDone: "has finished", protocol.StateError: "has stopped with an error",
}

// agentNews is a turn's end, or a question, that the assistant has yet to announce.
type agentNews struct {
	id         protocol.Target
	name, what string
	// stale is called with the host's lock, and reports whether the agent has since gone on.
	stale func() bool
}

func (h *Host) queueNewsLocked(news agentNews) {
	if h.news = append(h.news, news); len(h.news) == 1 {
		time.AfterFunc(questionLag, func() { h.locked(h.tellNewsLocked) })
	}
}

// noteNewsLocked queues news of an agent that works for the assistant, or, while the assistant is
// open in a window, of any agent that the person is not looking at.
func (h *Host) noteNewsLocked(p *livePane, what string) {
	assistant, a, since := h.assistantLocked(), p.agent, p.agent.since
	at, placed := h.placeOfLocked(p.id)
	if assistant == nil || assistant == p || !placed {
		return
	}
	open := slices.ContainsFunc(h.windowsByUseLocked(), func(w *window) bool { return w.assistant != nil })
	if a.instructed || h.starterLocked(at) == protocol.StartedByAssistant || (open && !h.inViewLocked(p)) {
		h.queueNewsLocked(agentNews{sessionID(at), h.tabNameLocked(at.tab), what, func() bool { return h.panes[p.id] != p || !a.since.Equal(since) }})
	}
}

// followInHerdrLocked watches an agent that the assistant has just messaged, for as long as it runs.
func (h *Host) followInHerdrLocked(target protocol.Target, a *herdrAgent) {
	followed := a.state != ""
	if a.state, a.turnDue = protocol.StateWorking, time.Now().Add(turnPatience); followed {
		return
	}
	go func() {
		for gone := false; !gone; {
			time.Sleep(herdrPoll)
			now, err := a.Now(context.Background())
			h.locked(func() {
				if gone = err != nil || h.stopping || h.hosting.inHerdr[target] != a; gone {
					a.state = ""
				} else {
					h.noteInHerdrLocked(target, a, now)
				}
			})
		}
	}()
}

func (h *Host) noteInHerdrLocked(target protocol.Target, a *herdrAgent, now herdr.Agent) {
	state := protocol.PaneState(now.State())
	if state == protocol.StateIdle {
		state = protocol.StateDone // Herdr says idle of a finished agent that has been looked at.
	}
	// Herdr takes a moment to see that a turn has begun.
	if state == "" || state == protocol.StateDone && time.Now().Before(a.turnDue) {
		return
	}
	if state != a.state && newsOf[state] != "" {
		h.queueNewsLocked(agentNews{target, now.Name(), newsOf[state], func() bool { return a.state != state }})
	}
	a.state, a.turnDue = state, time.Time{}
}

// tellNewsLocked has the assistant tell the news, once it is not answering and nobody is typing.
func (h *Host) tellNewsLocked() {
	h.news = slices.DeleteFunc(h.news, func(n agentNews) bool { return n.stale() })
	settings, assistant := h.settings.Current().Settings.Assistant, h.assistantLocked()
	if len(h.news) == 0 || h.stopping || !settings.Announce || assistant == nil || assistant.takesMessagesLocked() != nil {
		h.news = nil
		return
	}
	state := protocol.PaneState(assistant.agent.status.State)
	typing := slices.ContainsFunc(h.windowsByUseLocked(), func(w *window) bool { return time.Since(w.typedAt) < typingPause })
	if typing || state == protocol.StateWorking || state == protocol.StateBlocked || len(assistant.agent.inbox) > 0 {
		time.AfterFunc(newsRetry, func() { h.locked(h.tellNewsLocked) })
		return
	}
	var written, spoken []string
	for _, n := range h.news {
		written = append(written, fmt.Sprintf("%q (%s) %s.", n.name, n.id, n.what))
		spoken = append(spoken, n.name+" "+n.what+".")
	}
	if h.news = nil; h.needs(codingAgents) != nil {
		return
	}
	if _, err := h.postLocked(&caller{}, assistant, strings.Join(written, "\n")); err != nil {
		return // Its chat shows why it takes nothing.
	}
	if w := h.lastUsedWindowLocked(); w != nil && w.assistant == nil {
		w.assistant = h.assistantTabLocked()
		h.settleWindowsLocked()
	}
	if env, text := h.lastLaunch.env, h.masker.Mask(strings.Join(spoken, " ")); settings.Speak {
		go func() {
			if err := speech.Say(env, text); err != nil {
				h.report("The assistant cannot speak: " + err.Error())
			}
		}()
	}
}
