package transcript

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/zstd"

	"berth/shell"
	"berth/term"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

func newStores(t testing.TB) Stores {
	return Locate(shell.Env{"HOME=" + filepath.Join(t.TempDir(), "a [b]")})
}

func write(t testing.TB, path string, age time.Duration, lines ...string) {
	t.Helper()
	data := []byte(strings.Join(lines, "\n"))
	if strings.HasSuffix(path, ".zst") {
		data = zstd.EncodeTo(nil, data)
	}
	check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(t, os.WriteFile(path, data, 0o600))
	check(t, os.Chtimes(path, time.Time{}, time.Now().Add(-age)))
}

func writeClaude(t testing.TB, s Stores, id string, age time.Duration, lines ...string) File {
	file := File{claude, id, filepath.Join(s.Claude, "projects", "-p", id+".jsonl")}
	write(t, file.Path, age, lines...)
	return file
}

func writeCodex(t testing.TB, s Stores, name string, age time.Duration, lines ...string) {
	write(t, filepath.Join(s.Codex, "sessions", "2027", "01", "02", "rollout-2027-01-02T08-15-29-"+name), age, lines...)
}

func asks(dir, text string) string {
	return `{"type":"user","cwd":` + quote(dir) + `,"message":{"role":"user","content":` + quote(text) + `}}`
}

func says(text string) string {
	return `{"message":{"role":"assistant","content":[{"type":"thinking","thinking":"hm"},{"type":"text","text":` + quote(text) + `}]},"type":"assistant"}`
}

func edits(path string) string {
	return `{"type":"assistant","message":{"role":"assistant","content":[{"type":"tool_use","name":"Edit","input":{"file_path":` + quote(path) + `}}]}}`
}

func result(text string) string {
	return `{"type":"user","message":{"role":"user","content":[{"type":"tool_result","content":` + quote(text) + `}]}}`
}

func codexBegins(dir, source string) string {
	return `{"type":"session_meta","payload":{"cwd":` + quote(dir) + `,"source":` + source + `}}`
}

func codexSays(role, text string) string {
	return `{"type":"response_item","payload":{"type":"message","role":"` + role + `","content":[{"text":` + quote(text) + `}]}}`
}

func TestTailAndSearch(t *testing.T) {
	file := writeClaude(t, newStores(t), "c", 0,
		asks("/p", "<command-name>/clear</command-name>"),
		asks("/p", "\n<pasted_content id=\"1\">\n<b>fix</b>\nit\n</pasted_content id=\"1\">"),
		`{"isSidechain":true,"type":"user","message":{"role":"user","content":"a helper's task"}}`,
		edits("/p/a.go"),
		result(strings.Repeat("\x1b[31mok\x1b[m\a\n", 11)+strings.Repeat("é", 200_000)+"Needle!"),
		"not JSON, user", says("Fixed the\nneedle."), `{"type":"assistant","message":{"role":"assis`)
	want := slices.Concat([]string{"> <b>fix</b>", "> it", `* Edit {"file_path":"/p/a.go"}`},
		slices.Repeat([]string{"    ok"}, 10), []string{"    …", "Fixed the", "needle."})
	for n := range len(want) + 1 {
		got, err := file.Tail(n)
		check(t, err)
		if diff := cmp.Diff(want[(len(want)-n)%len(want):], got); diff != "" {
			t.Errorf("%d lines: %s", n, diff)
		}
	}

	matches, err := file.Search(t.Context(), term.Search{Text: "NEEDLE"}, 10)
	check(t, err)
	if diff := cmp.Diff([]Match{{"needle.", 0, 6}, {strings.Repeat("é", 100) + "Needle!", 200, 206}}, matches); diff != "" {
		t.Error(diff)
	}
	if matches, _ := file.Search(t.Context(), term.Search{Text: "^ +o.$", Regex: true, MatchCase: true}, 3); len(matches) != 3 {
		t.Errorf("got %v", matches)
	}
	if _, err := file.Search(t.Context(), term.Search{Text: "(", Regex: true}, 1); err == nil {
		t.Error("a bad pattern was accepted")
	}
}

func TestTailReadsOnlyTheEnd(t *testing.T) {
	file := writeClaude(t, newStores(t), "c", 0)
	sparse, err := os.OpenFile(file.Path, os.O_WRONLY, 0)
	check(t, err)
	_, err = sparse.WriteAt([]byte("\n"+says("the end")+"\n"), 256<<20)
	check(t, err)
	check(t, sparse.Close())
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	lines, err := file.Tail(1)
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; !slices.Equal(lines, []string{"the end"}) || allocated > 1<<20 {
		t.Errorf("got %q, %v with %d bytes", lines, err, allocated)
	}
}

func TestCompressedTranscript(t *testing.T) {
	stores := newStores(t)
	writeCodex(t, stores, "x-1.jsonl.zst", 0, codexBegins("/p", `"cli"`), codexSays("developer", "rules"),
		codexSays("user", "<environment_context>…</environment_context>"), codexSays("user", "hello"), codexSays("assistant", "Hi."))
	file, _ := stores.Find(codex, "x-1")
	if lines, err := file.Tail(0); !slices.Equal(lines, []string{"> hello", "Hi."}) {
		t.Errorf("got %q, %v", lines, err)
	}
	if _, found := stores.Find(codex, "*"); found {
		t.Error("a pattern was taken for an id")
	}
}

func TestHistoryAndRecovery(t *testing.T) {
	stores, root := newStores(t), t.TempDir()
	shop, tree := filepath.Join(root, "shop"), filepath.Join(root, "tree")
	write(t, filepath.Join(shop, ".git", "HEAD"), 0)
	write(t, filepath.Join(tree, ".git"), 0, "gitdir: "+filepath.ToSlash(shop)+"/.git/worktrees/tree")
	writeClaude(t, stores, "outside", 1*time.Hour, asks(root, "fix\nthe cart"), edits(filepath.Join(shop, "cart.go")), says("Cart fixed."),
		`{"type":"custom-title","customTitle":"Cart"}`, `{"type":"ai-title","aiTitle":"Fixing"}`)
	writeCodex(t, stores, "in-tree.jsonl.zst", 2*time.Hour, codexBegins(tree, `"cli"`), codexSays("user", "review"))
	write(t, filepath.Join(stores.Codex, "session_index.jsonl"), 0, `{"id":"in-tree","thread_name":"Audit"}`)
	writeClaude(t, stores, "retried", 3*time.Hour, asks(root, "fix the cart"))
	writeClaude(t, stores, "gone", 4*time.Hour, asks(filepath.Join(root, "deleted"), "anything"))
	writeClaude(t, stores, "notes", 5*time.Hour, asks(root, "take notes"))
	writeClaude(t, stores, "open", 6*time.Hour, asks(root, "still here"))
	writeClaude(t, stores, "empty", 0, `{"type":"mode"}`)
	writeCodex(t, stores, "helper.jsonl", 0, codexBegins(tree, `{"subagent":{}}`), codexSays("user", "help"))

	var index Index
	history := func(filter Filter) []Conversation {
		found, err := index.History(t.Context(), stores, filter)
		check(t, err)
		return found
	}
	ids := func(conversations []Conversation) (text string) {
		for _, c := range conversations {
			text += c.ID + " "
		}
		return text
	}
	for want, filter := range map[string]Filter{
		"outside in-tree retried gone notes open ": {},
		"outside in-tree retried ":                 {Limit: 3},
		"notes ":                                   {Query: "take ***", Mask: strings.NewReplacer("notes", "***").Replace},
		"outside in-tree ":                         {Dir: shop},
		"outside retried ":                         {Query: "CART fix"},
		"outside ":                                 {Since: time.Now().Add(-90 * time.Minute)},
		"in-tree ":                                 {Agent: codex, Query: "audit"},
	} {
		if got := ids(history(filter)); got != want {
			t.Errorf("%+v: got %q, want %q", filter, got, want)
		}
	}
	first := history(Filter{})[0]
	if diff := cmp.Diff(Conversation{claude, "outside", root, "Cart", "fix the cart", "Cart fixed.", first.Updated, []string{shop}}, first); diff != "" {
		t.Error(diff)
	}

	var outline string
	plan := PlanRecovery(history(Filter{}), []string{"open"})
	for _, group := range plan.Groups {
		outline += group.Name + ": " + ids(group.Conversations)
	}
	if want := "shop: outside in-tree " + filepath.Base(root) + ": notes "; outline != want || len(plan.LeftOut) != 3 {
		t.Errorf("got %q, leaving out %v", outline, plan.LeftOut)
	}

	writeClaude(t, stores, "notes", 0, asks(root, "take notes"), says("Taken."))
	if got := history(Filter{Limit: 1})[0]; got.LastReply != "Taken." {
		t.Errorf("a changed transcript gave %+v", got)
	}
}

// turns returns a conversation whose lines are as long as real ones.
func turns(count int) (lines []string) {
	padding := `,"usage":` + quote(strings.Repeat("x", 900)) + "}"
	for i := range count {
		for _, line := range []string{asks("/p", fmt.Sprint("request ", i)), edits("/p/a.go"), result(strings.Repeat("some output\n", 40)), says(strings.Repeat("A line of a reply.\n", 5))} {
			lines = append(lines, strings.TrimSuffix(line, "}")+padding)
		}
	}
	return lines
}

func BenchmarkTail(b *testing.B) {
	file := writeClaude(b, newStores(b), "c", 0, turns(10_000)...)
	for b.Loop() {
		_, err := file.Tail(500)
		check(b, err)
	}
}

func BenchmarkHistory(b *testing.B) {
	stores, lines := newStores(b), turns(20)
	for i := range 3000 {
		writeClaude(b, stores, fmt.Sprint("c", i), 0, lines...)
	}
	run := func(name string, index func() *Index, filter Filter) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, err := index().History(b.Context(), stores, filter)
				check(b, err)
			}
		})
	}
	kept := new(Index)
	run("latest 50", func() *Index { return new(Index) }, Filter{Limit: 50})
	run("all", func() *Index { kept = new(Index); return kept }, Filter{})
	run("all again", func() *Index { return kept }, Filter{})
}

func TestARequestMayStartWithATag(t *testing.T) {
	if got := (message{"user", content{{Text: "<my-button> does not render"}}}).entries(); len(got) != 1 {
		t.Errorf("its entries are %v", got)
	}
}
