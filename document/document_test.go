package document

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"berth/config"
	"berth/document/mail"
	"berth/document/textfile"
)

type failer interface {
	Helper()
	Fatalf(string, ...any)
}

func must(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func same[T comparable](t failer, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s is %#v, not %#v", what, got, want)
	}
}

func refused(t failer, err error, complaint string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), complaint) {
		t.Fatalf("wanted %q, got %v", complaint, err)
	}
}

func read(path string) string {
	data, _ := os.ReadFile(path)
	return string(data)
}

func written(t failer, path, content string) textfile.Pinned {
	t.Helper()
	must(t, os.WriteFile(path, []byte(content), 0o640))
	file, err := textfile.Pin(path)
	must(t, err)
	return file
}

func opened(t *testing.T, content string) *Document {
	dir := t.TempDir()
	d, err := (&Store{Dir: filepath.Join(dir, "store")}).OpenFile("d", written(t, filepath.Join(dir, "notes.md"), content), "")
	must(t, err)
	t.Cleanup(d.Close)
	return d
}

func now(d *Document) State {
	state, _ := d.State()
	return state
}

// typeAtEnd is a window that last saw seen.
func typeAtEnd(t failer, d *Document, seen State, text string) {
	t.Helper()
	edited, err := d.Edit(Edit{Editor: 1, Revision: seen.Revision, Content: &Splice{Head: len(seen.Content), Of: len(seen.Content), Text: text}})
	if edited.Resend {
		_, err = d.Edit(Edit{Editor: 1, Revision: seen.Revision, Content: &Splice{Text: seen.Content + text}})
	}
	must(t, err)
}

func restarted(t failer, d *Document) *Document {
	d.Close()
	again, err := d.store.Load(d.ID)
	must(t, err)
	return again
}

func TestEditsReachTheFileThroughItsLinks(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs links and modes")
	}
	dir := t.TempDir()
	target, link, twin := written(t, filepath.Join(dir, "real.txt"), "\uFEFFa\r\n"), filepath.Join(dir, "link.md"), filepath.Join(dir, "twin")
	must(t, errors.Join(os.Symlink("real.txt", link), os.Link(target.Real, twin)))
	file, _ := textfile.Pin(link)
	d, err := (&Store{Dir: dir}).OpenFile("d", file, "")
	must(t, err)
	typeAtEnd(t, d, now(d), "b\n")
	refused(t, d.Update(1, Update{Content: new("lost")}), "revision 1 is stale: the document is at revision 2")
	must(t, d.Update(2, Update{Content: new("a\r\nb\nc")}))
	same(t, "the file", read(twin), "\uFEFFa\r\nb\r\nc")
	info, _ := os.Stat(link)
	same(t, "its mode", info.Mode(), 0o640)

	secret := written(t, filepath.Join(dir, "secret"), "private")
	must(t, errors.Join(os.Remove(target.Real), os.Symlink(secret.Real, target.Real)))
	must(t, d.Update(3, Update{Content: new("mine")}))
	refused(t, errors.New(now(d).Conflict), "replaced by a link")
	refused(t, d.Resolve(UseMine), "replaced by a link")
	same(t, "what the new link leads to", read(secret.Real), "private")
}

func TestAConflictKeepsBothTexts(t *testing.T) {
	for choice, want := range map[Choice][2]string{UseMine: {"base mine", "theirs"}, UseFile: {"theirs", "base mine"}} {
		d := opened(t, "base")
		seen := now(d)
		written(t, d.Path, "theirs")
		d.Sync()
		typeAtEnd(t, d, seen, " mine")
		d = restarted(t, d)
		same(t, "the conflict", now(d).Conflict, ChangedOnDisk)
		same(t, "the two texts", now(d).Content+"|"+read(d.Path), "base mine|theirs")
		refused(t, d.Update(now(d).Revision, Update{ReloadExternal: true}), "edits of the person's")
		must(t, d.Resolve(choice))
		state := now(d)
		same(t, "the outcome", [4]string{state.Conflict, state.Content, read(d.Path), read(state.Kept)}, [4]string{"", want[0], want[0], want[1]})
	}
}

func TestAnAgentThatMissedAChangeOnDiskGetsAConflict(t *testing.T) {
	d := opened(t, "base")
	written(t, d.Path, "theirs")
	must(t, d.Update(1, Update{Content: new("agent's")}))
	same(t, "the file and the conflict", read(d.Path)+now(d).Conflict, "theirs"+ChangedOnDisk)
	must(t, d.Update(now(d).Revision, Update{ReloadExternal: true}))
	same(t, "the text", now(d).Content+now(d).Conflict, "theirs")
}

func TestADeletedFileIsNotMadeAgainUnasked(t *testing.T) {
	d := opened(t, "base")
	must(t, os.Remove(d.Path))
	d = restarted(t, d)
	same(t, "the state", now(d).Conflict+now(d).Content+read(d.Path), GoneFromDisk+"base")
	must(t, d.Resolve(UseMine))
	same(t, "the file", now(d).Conflict+read(d.Path), "base")
}

func TestNobodysWordsAreLost(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		d := opened(t, "")
		var words []string
		seen := now(d)
		for i, step := range rapid.SliceOfN(rapid.SampledFrom(strings.Fields("type type look disk agent sync restart mine file")), 0, 12).Draw(r, "steps") {
			word := fmt.Sprintf("<%s%d>", step, i)
			switch step {
			case "type":
				typeAtEnd(r, d, seen, word)
				words, seen = append(words, word), now(d)
			case "disk":
				// As a program would that read the file long ago: only what the person typed must outlast it.
				if before := read(d.Path); !strings.Contains(before, "<type") {
					word = before + word
				}
				d.Sync()
				written(r, d.Path, word)
			case "agent":
				must(r, d.Update(now(d).Revision, Update{Content: new(now(d).Content + word)}))
			case "look":
				seen = now(d)
			case "sync":
				d.Sync()
			case "restart":
				d = restarted(r, d)
				seen = now(d)
			default:
				must(r, d.Resolve(Choice(step)))
			}
		}
		d.Close()
		everywhere := now(d).Content + read(d.Path)
		copies, _ := filepath.Glob(filepath.Join(d.store.Dir, "kept/*/*"))
		for _, path := range copies {
			everywhere += read(path)
		}
		for _, word := range words {
			same(r, word+" being somewhere", strings.Contains(everywhere, word), true)
		}
	})
}

func TestAnOldDocumentLeavesThePersonsTextBehind(t *testing.T) {
	d := opened(t, "base")
	typeAtEnd(t, d, now(d), " mine")
	must(t, os.Remove(d.Path))
	d.Close()
	old := time.Now().Add(-2 * unusedLife)
	must(t, os.Chtimes(d.store.dirOf(d.ID), old, old))
	d.store.Prune(nil)
	_, err := d.store.Load(d.ID)
	refused(t, err, "open it again")
	copies, _ := filepath.Glob(filepath.Join(d.store.Dir, "kept/*/notes.md"))
	same(t, "the copy", read(copies[0]), "base mine")
}

func drafted(t *testing.T, u Update) *Document {
	dir := t.TempDir()
	written(t, filepath.Join(dir, "signature.html"), "<p>Usual</p>")
	u.Email = &mail.Patch{To: new("bo@example.com")}
	d, err := (&Store{Dir: dir, SignatureDir: dir}).NewEmail("", u)
	must(t, err)
	t.Cleanup(d.Close)
	return d
}

func TestAnEmailsUpdateIsWholeOrNothing(t *testing.T) {
	file := written(t, filepath.Join(t.TempDir(), "a.html"), "<p>Special</p>")
	d := drafted(t, Update{AddAttachments: []textfile.Pinned{file}})
	same(t, "the signature", now(d).Email.SignatureHTML, "<p>Usual</p>")
	for _, step := range []struct {
		update Update
		want   string
	}{{Update{Signature: &file}, "<p>Special</p>"}, {Update{SignatureMode: NoSignature}, ""}, {Update{SignatureMode: CustomSignature}, "<p>Special</p>"}} {
		must(t, d.Update(now(d).Revision, step.update))
		same(t, "the signature", now(d).Email.SignatureHTML, step.want)
	}
	must(t, os.Truncate(file.Real, maxAttachmentBytes))
	refused(t, d.Update(4, Update{Email: &mail.Patch{Subject: new("x")}, AddAttachments: []textfile.Pinned{file}}), "past 18 MB")
	must(t, d.Update(4, Update{Email: &mail.Patch{Subject: new("")}}))
	prepared, err := d.Prepare(4, config.Mail{})
	must(t, err)
	refused(t, errors.New(prepared.Message.Review()), "a.html (14 bytes)")
	attached := now(d).Attachments[0]
	must(t, d.Update(4, Update{RemoveAttachments: []string{attached.ID}}))
	same(t, "a removed attachment's copy", read(d.copyOf(attached)), "")
}

func TestARevisionIsSentAtMostOnce(t *testing.T) {
	d := drafted(t, Update{})
	var deliveries int
	send := func(d *Document, id PackageID, failure error) DeliveryStatus {
		delivery, err := d.Send(id, func(*Package) (DeliveryStatus, error) {
			deliveries++
			crashed, err := d.store.Load(d.ID)
			must(t, err)
			same(t, "the status after a crash", now(crashed).Delivery.Status, Unknown)
			return Sent, failure
		})
		must(t, err)
		return delivery.Status
	}
	old, _ := d.Prepare(1, config.Mail{})
	_, err := d.Edit(Edit{Editor: 1, Revision: 1, Email: mail.Patch{Bcc: new("cy@example.com")}})
	must(t, err)
	_, err = d.Send(old.ID, nil)
	refused(t, err, "prepare it again")

	current, _ := d.Prepare(2, config.Mail{})
	same(t, "a refusal", send(d, current.ID, errors.New("no")), Failed)
	same(t, "another try", send(d, current.ID, nil), Sent)
	d = restarted(t, d)
	same(t, "a repeat", send(d, current.ID, nil), Sent)
	same(t, "the deliveries", deliveries, 2)
	_, err = d.Prepare(2, config.Mail{})
	refused(t, err, "never sent twice")
}
