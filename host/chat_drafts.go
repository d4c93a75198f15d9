package host

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/natefinch/atomic"

	"berth/agents/chat"
	"berth/workspace"
)

type chats struct {
	// drafts is held while their file is in use, and is taken before the host's lock.
	drafts sync.Mutex
	// jobs is held while a background command's tab opens, likewise.
	jobs sync.Mutex
}

// draftsFile holds what was unsent in the chats that have stopped but are still in a tab.
func (h *Host) draftsFile() string { return filepath.Join(h.paths.State, "chat-drafts.json") }

func (h *Host) readDrafts() map[workspace.PaneID]chat.Message {
	var stored map[workspace.PaneID]chat.Message
	if data, _ := os.ReadFile(h.draftsFile()); json.Unmarshal(data, &stored) != nil || stored == nil {
		return map[workspace.PaneID]chat.Message{}
	}
	return stored
}

func (h *Host) savedDraft(id workspace.PaneID) chat.Message {
	draft := h.readDrafts()[id]
	draft.Attachments = slices.DeleteFunc(draft.Attachments, func(a chat.Attachment) bool {
		_, err := os.Stat(a.Path)
		return err != nil
	})
	return draft
}

func (h *Host) saveDraft(id workspace.PaneID, draft chat.Message) {
	h.chats.drafts.Lock()
	defer h.chats.drafts.Unlock()
	drafts := h.readDrafts()
	drafts[id] = draft
	h.locked(func() {
		maps.DeleteFunc(drafts, func(id workspace.PaneID, kept chat.Message) bool {
			return h.recordLocked(id) == nil || (kept.Text == "" && len(kept.Attachments) == 0)
		})
	})
	if len(drafts) == 0 {
		_ = os.Remove(h.draftsFile()) // Mostly there is none.
		return
	}
	data, _ := json.Marshal(drafts)
	if err := atomic.WriteFile(h.draftsFile(), bytes.NewReader(data)); err != nil {
		h.report("A chat's unsent message could not be saved: " + err.Error())
	}
}
