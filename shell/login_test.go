package shell

import (
	"slices"
	"testing"
)

func TestLoginPrefersTheAccountsShell(t *testing.T) {
	files := programs("/bin/bash", "/opt/bin/zsh", "/opt/bin/fish", "/sbin/nologin")
	for account, want := range map[string]struct {
		path, argv0 string
		notices     int
	}{
		"/opt/bin/zsh":  {"/opt/bin/zsh", "-zsh", 0},
		"":              {"/opt/bin/fish", "-fish", 0},
		"/bin/gone":     {"/opt/bin/fish", "-fish", 1},
		"/sbin/nologin": {"/opt/bin/fish", "-fish", 1},
	} {
		got := Login(fakeUnix("linux", account, files, "SHELL=/opt/bin/fish"))
		if got.Path != want.path || !slices.Equal(got.Args, []string{want.argv0}) || len(got.Skipped) != want.notices {
			t.Errorf("account's shell %q: got %+v", account, got)
		}
	}
}
