package transcript

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
)

// RecoveryWindow is how far back recovery looks unless told otherwise.
const RecoveryWindow = 14 * 24 * time.Hour

// Filter chooses conversations. Its zero value chooses all.
type Filter struct {
	Agent string `json:"agent,omitempty"`
	// Dir keeps those that began in it or below, or touched a repository there.
	Dir   string    `json:"dir,omitempty"`
	Since time.Time `json:"since,omitzero"`
	// Query's words must all be in the title, first request, last reply, folders or id, in any letter case.
	Query string `json:"query,omitempty"`
	Limit int    `json:"limit,omitzero"`
	// Except leaves out those that began in one of these folders.
	Except []string `json:"-"`
	// Mask, if set, goes over each text before it is cut short or matched with Query.
	Mask func(string) string `json:"-"`
}

func (f Filter) admits(c Conversation) bool {
	if slices.Contains(f.Except, c.Dir) {
		return false
	}
	dirs := append([]string{c.Dir}, c.Repositories...)
	text := strings.ToLower(strings.Join(append(dirs, c.Title, c.FirstRequest, c.LastReply, c.ID), "\n"))
	lacks := func(word string) bool { return !strings.Contains(text, word) }
	isInside := func(dir string) bool {
		relative, err := filepath.Rel(f.Dir, dir)
		return err == nil && filepath.IsLocal(relative)
	}
	return (f.Dir == "" || slices.ContainsFunc(dirs, isInside)) && !slices.ContainsFunc(strings.Fields(strings.ToLower(f.Query)), lacks)
}

// version is a transcript as it was when listed.
type version struct {
	File
	modified time.Time
	size     int64
}

var idInName = regexp.MustCompile(`(?:^rollout-[\d-]{10}T[\d-]{8}-|^[\dT-]+Z_|^)([\w-]+)\.jsonl(?:\.zst)?$`)

// list returns transcripts newest first, without opening any.
func (s Stores) list(onlyAgent string, since time.Time) (versions []version) {
	for _, agent := range []string{claude, codex, pi} {
		if onlyAgent != "" && agent != onlyAgent {
			continue
		}
		for _, path := range s.glob(agent, "*") {
			info, err := os.Stat(path)
			if err != nil || !info.Mode().IsRegular() || info.ModTime().Before(since) {
				continue
			}
			if id := idInName.FindStringSubmatch(info.Name()); id != nil && ValidID(id[1]) {
				versions = append(versions, version{File{agent, id[1], path}, info.ModTime(), info.Size()})
			}
		}
	}
	slices.SortStableFunc(versions, func(a, b version) int { return b.modified.Compare(a.modified) })
	return versions
}

// WrittenSince returns the transcripts of conversations that began in dir and have changed since a time.
func (s Stores) WrittenSince(agent, dir string, since time.Time) (files []File) {
	for _, v := range s.list(agent, since) {
		if o := v.opening(); o.dir == dir && !o.isSubagent {
			files = append(files, v.File)
		}
	}
	return files
}

// Index lists conversations, and remembers each summary until its transcript changes.
// Its zero value is ready, and it is safe for concurrent use.
type Index struct {
	// summaries holds a cached by path.
	summaries sync.Map
}

type cached struct {
	version
	summary *Conversation
}

func (x *Index) summary(v version, mask masking) *Conversation {
	if mask != nil {
		return v.summarise(v.modified, mask)
	}
	if known, ok := x.summaries.Load(v.Path); ok && known.(cached).size == v.size && known.(cached).modified.Equal(v.modified) {
		return known.(cached).summary
	}
	summary := v.summarise(v.modified, nil)
	x.summaries.Store(v.Path, cached{v, summary})
	return summary
}

// History returns the conversations of Claude Code, Codex and Pi, newest first. It opens only
// as many transcripts as the filter's limit takes.
func (x *Index) History(ctx context.Context, stores Stores, filter Filter) (found []Conversation, _ error) {
	codexTitles := sync.OnceValue(stores.codexTitles)
	seen := map[string]bool{}
	for batch := range slices.Chunk(stores.list(filter.Agent, filter.Since), 4*runtime.GOMAXPROCS(0)) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		summaries := make([]*Conversation, len(batch))
		var reading sync.WaitGroup
		for i, v := range batch {
			reading.Go(func() { summaries[i] = x.summary(v, filter.Mask) })
		}
		reading.Wait()
		for _, summary := range summaries {
			if summary == nil || seen[summary.ID] {
				continue
			}
			c := *summary
			if seen[c.ID] = true; c.Agent == codex {
				c.Title = cmp.Or(masking(filter.Mask).excerpt(codexTitles()[c.ID], maxTitleRunes), c.Title)
			}
			if !filter.admits(c) {
				continue
			}
			if found = append(found, c); len(found) == filter.Limit {
				return found, nil
			}
		}
	}
	return found, nil
}

// codexTitles reads the names that Codex keeps apart from its transcripts, by id.
func (s Stores) codexTitles() map[string]string {
	titles := map[string]string{}
	_ = File{Path: filepath.Join(s.Codex, "session_index.jsonl")}.forwards(wholeFile, func(line []byte) bool { // It may not exist.
		var named struct {
			ID   string `json:"id"`
			Name string `json:"thread_name"`
		}
		if json.Unmarshal(line, &named) == nil {
			titles[named.ID] = named.Name
		}
		return true
	})
	return titles
}
