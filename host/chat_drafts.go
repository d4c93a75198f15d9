package host

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	atomicfile "github.com/natefinch/atomic"

	"berth/agents/chat"
	"berth/workspace"
)

type chats struct {
	// drafts is held while their file is in use, and is taken before the host's lock.
	drafts sync.Mutex
	// jobs is held while a background command's tab opens, likewise.
	jobs sync.Mutex
}

// draftDelay lets one write serve a run of typing, and is the most of it that a killed host loses.
const draftDelay = time.Second

// keptDraft is what the file has of one chat's unsent text.
type keptDraft struct {
	due atomic.Bool
	// mu guards the rest, and is taken before chats.drafts.
	mu    sync.Mutex
	saved chat.Message
	// final is set once the chat has closed, after which its pane's next chat owns the entry.
	final bool
}

func (in *chatPane) keepDraftSoon() {
	if !in.draft.due.Swap(true) {
		time.AfterFunc(draftDelay, func() {
			in.draft.due.Store(false)
			in.keepDraft(false)
		})
	}
}

func (in *chatPane) keepDraft(final bool) {
	kept := &in.draft
	kept.mu.Lock()
	defer kept.mu.Unlock()
	if kept.final {
		return
	}
	// The final write also drops the entry of a pane that has closed.
	if unsent := in.Unsent(); final || !reflect.DeepEqual(unsent, kept.saved) {
		kept.saved, kept.final = unsent, final
		in.pane.host.saveDraft(in.pane.id, unsent)
	}
}

// draftsFile holds what is unsent in each chat that is still in a tab.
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
	if err := atomicfile.WriteFile(h.draftsFile(), bytes.NewReader(data)); err != nil {
		h.report("A chat's unsent message could not be saved: " + err.Error())
	}
}
