package transcript

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Conversation is a summary of one transcript.
type Conversation struct {
	Agent string `json:"agent"`
	ID    string `json:"id"`
	// Dir is where it began, and where it must be resumed.
	Dir          string    `json:"dir"`
	Title        string    `json:"title"`
	FirstRequest string    `json:"first_request"`
	LastReply    string    `json:"last_reply,omitempty"`
	Updated      time.Time `json:"updated"`
	// Repositories are those of Dir and of the latest tool calls, the most used first.
	Repositories []string `json:"repositories,omitempty"`
}

// A summary reads only the two ends of a transcript.
const (
	headBudget      = 2 << 20
	tailBudget      = 256 << 10
	maxExcerptRunes = 400
	maxTitleRunes   = 60
)

// opening is what a transcript says up to its first request.
type opening struct {
	dir, request string
	isSubagent   bool
}

func (f File) opening() (o opening) {
	_ = f.forwards(headBudget, func(line []byte) bool { // An unreadable file has no opening.
		r := f.parse(line)
		o.dir, o.isSubagent = cmp.Or(o.dir, r.dir), o.isSubagent || r.isSubagent
		if i := slices.IndexFunc(r.entries, func(e entry) bool { return e.kind == request }); i >= 0 {
			o.request = r.entries[i].text
		}
		return o.request == "" && !o.isSubagent
	})
	return o
}

// Dir returns the folder that the conversation began in.
func (f File) Dir() string { return f.opening().dir }

// IsSubagent reports whether another conversation started this one as its helper.
func (f File) IsSubagent() bool { return f.opening().isSubagent }

// summarise returns nil for a helper's transcript, or one in which nothing was asked.
func (f File) summarise(updated time.Time, mask masking) *Conversation {
	o := f.opening()
	if o.isSubagent || o.request == "" {
		return nil
	}
	c := &Conversation{Agent: f.Agent, ID: f.ID, Dir: o.dir, FirstRequest: mask.excerpt(o.request, maxExcerptRunes), Updated: updated}
	var name, title string
	uses := map[string]int{o.dir: 1}
	_ = f.backwards(tailBudget, func(line []byte) bool { // What could be read is still worth listing.
		if c.LastReply != "" && !holdsAny(line, callOrTitleMarks...) {
			return true
		}
		r := f.parse(line)
		name, title = cmp.Or(name, r.name), cmp.Or(title, r.title)
		for _, e := range slices.Backward(r.entries) {
			if e.kind == reply && c.LastReply == "" {
				c.LastReply = mask.excerpt(e.text, maxExcerptRunes)
			} else if e.kind == toolCall {
				countPaths(uses, e.text)
			}
		}
		return true
	})
	c.Title = mask.excerpt(cmp.Or(name, title, c.FirstRequest), maxTitleRunes)
	c.Repositories = repositoriesOf(uses)
	return c
}

// masking hides secrets. Nil hides none.
type masking func(string) string

func (mask masking) excerpt(text string, limit int) string {
	if mask != nil {
		text = mask(text)
	}
	return shorten(plain(strings.Join(strings.Fields(shorten(text, 4*limit)), " ")), limit)
}

// usedPath matches a path as a tool's argument, after cd or git -C, or in a patch.
var usedPath = regexp.MustCompile(`"(?:file_path|notebook_path|path|workdir)": ?"([^"]+)"|(?:\bcd|git -C|File:) (/[^\s"\\;&|]+)`)

func countPaths(uses map[string]int, arguments string) {
	const enough = 2048
	for _, match := range usedPath.FindAllStringSubmatch(shorten(arguments, enough), -1) {
		uses[strings.ReplaceAll(cmp.Or(match[1], match[2]), `\\`, `\`)]++
	}
}

func repositoriesOf(pathUses map[string]int) []string {
	uses := map[string]int{}
	for path, count := range pathUses {
		if root := repositoryOf(path); root != "" {
			uses[root] += count
		}
	}
	return slices.SortedFunc(maps.Keys(uses), func(a, b string) int { return cmp.Or(uses[b]-uses[a], cmp.Compare(a, b)) })
}

// repositoryOf gives a worktree's files to the main checkout. It leaves network paths alone.
func repositoryOf(path string) string {
	if !filepath.IsAbs(path) || strings.HasPrefix(filepath.VolumeName(filepath.FromSlash(path)), `\\`) {
		return ""
	}
	for dir := filepath.Clean(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		info, err := os.Stat(filepath.Join(dir, ".git"))
		if err != nil {
			continue
		}
		if info.Mode().IsRegular() {
			link, _ := os.ReadFile(filepath.Join(dir, ".git"))
			if main, _, ok := strings.Cut(strings.TrimPrefix(string(link), "gitdir: "), "/.git/worktrees/"); ok && filepath.IsAbs(main) {
				return filepath.Clean(main)
			}
		}
		return dir
	}
	return ""
}

// RanUnconfined reports whether Codex has ever had its sandbox off in the conversation, or may have.
func (f File) RanUnconfined() (ran bool) {
	err := f.forwards(wholeFile, func(line []byte) bool {
		ran = holdsAny(line, `"permission_profile":{"type":"disabled"`, `"type":"danger-full-access"`, `"mode":"danger-full-access"`)
		return !ran
	})
	return ran || err != nil
}
