package host

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"berth/notify/speech"
	"berth/protocol"
)

// newsRetry is how often news that has to wait is tried again.
const newsRetry = 250 * time.Millisecond

// agentNews is a turn's end, or a question, that the assistant has yet to announce.
type agentNews struct {
	about *livePane
	agent *liveAgent
	since time.Time
	what  string
}

// noteNewsLocked queues news of an agent that works for the assistant, or, while the assistant is
// open in a window, of any agent that the person is not looking at.
func (h *Host) noteNewsLocked(p *livePane, what string) {
	assistant, a := h.assistantLocked(), p.agent
	if assistant == nil || assistant == p {
		return
	}
	open := slices.ContainsFunc(h.windowsByUseLocked(), func(w *window) bool { return w.assistant != nil })
	if a.instructed || h.starterLocked(p) == protocol.StartedByAssistant || (open && !h.inViewLocked(p)) {
		if h.news = append(h.news, agentNews{p, a, a.since, what}); len(h.news) == 1 {
			time.AfterFunc(questionLag, func() { h.locked(h.tellNewsLocked) })
		}
	}
}

// tellNewsLocked has the assistant tell the news, once it is not answering and nobody is typing.
func (h *Host) tellNewsLocked() {
	h.news = slices.DeleteFunc(h.news, func(n agentNews) bool { return h.panes[n.about.id] != n.about || !n.agent.since.Equal(n.since) })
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
		at, _ := h.placeOfLocked(n.about.id)
		name := h.tabNameLocked(at.tab)
		written = append(written, fmt.Sprintf("%q (%s) %s.", name, sessionID(at), n.what))
		spoken = append(spoken, name+" "+n.what+".")
	}
	if h.news = nil; h.needs(codingAgents) != nil {
		return
	}
	if _, err := h.postLocked(&caller{}, assistant, h.masker.Mask(strings.Join(written, "\n"))); err != nil {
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
