package pad

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func wantText(t *testing.T, s *Store, id ID, want string) {
	t.Helper()
	if got, err := s.Text(id); got != want || err != nil {
		t.Errorf("%s holds %.40q (%v), want %.40q", id, got, err, want)
	}
}

func TestTheLastTextWinsAmongOverlappingSaves(t *testing.T) {
	dir := t.TempDir()
	s := NewStore(dir)
	var saves sync.WaitGroup
	for i := range 200 {
		must(t, s.Set("a", strconv.Itoa(i)))
		saves.Go(func() {
			if err := s.Save(); err != nil {
				t.Error(err)
			}
		})
	}
	saves.Wait()
	wantText(t, NewStore(dir), "a", "199")
}

func TestTextOutlastsAFailedSave(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "pads")
	s := NewStore(dir)
	must(t, os.WriteFile(dir, nil, 0o600), s.Set("a", "precious"))
	if s.Save() == nil || !s.Failing() {
		t.Fatal("saving into a file succeeded")
	}
	wantText(t, s, "a", "precious")
	must(t, os.Remove(dir), s.Save())
	wantText(t, NewStore(dir), "a", "precious")
}

func TestListHasEveryPadWithText(t *testing.T) {
	dir := t.TempDir()
	s := NewStore(dir)
	must(t, s.Set("saved", "\n  first\nsecond"), s.Set("emptied", "gone"), s.Save(), s.Set("emptied", ""), s.Save(), s.Set("unsaved", strings.Repeat("€", 1000)))
	pads, err := s.List()
	if must(t, err); len(pads) != 2 || pads[0].FirstLine != strings.Repeat("€", openingBytes/3) || pads[1].FirstLine != "first" {
		t.Errorf("got %+v", pads)
	}
	if files, _ := os.ReadDir(dir); len(files) != 1 {
		t.Errorf("the folder holds %v", files)
	}
}

func TestFilesFromAnotherEditor(t *testing.T) {
	dir := t.TempDir()
	s := NewStore(dir)
	must(t, os.WriteFile(filepath.Join(dir, "a.txt"), []byte("\uFEFFone\r\ntwo"), 0o600),
		os.WriteFile(filepath.Join(dir, "long.txt"), []byte(strings.Repeat("\r\n", MaxBytes+1)), 0o600))
	wantText(t, s, "a", "one\ntwo")
	if _, err := s.Text("long"); !errors.Is(err, ErrTooLong) {
		t.Errorf("a file past the limit gave %v", err)
	}
}

func TestSetRefusesBadIDsAndTooMuchText(t *testing.T) {
	s := NewStore(t.TempDir())
	for _, id := range []ID{"", "../state", "a/b"} {
		if s.Set(id, "text") == nil {
			t.Errorf("%q was taken for an id", id)
		}
	}
	full := strings.Repeat("x", MaxBytes)
	must(t, s.Set("a", full), s.Save())
	if err := s.Set("a", full+"x"); !errors.Is(err, ErrTooLong) {
		t.Errorf("got %v", err)
	}
	wantText(t, s, "a", full)
}
