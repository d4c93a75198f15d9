package ui

import "testing"

func TestAWholePathReplacesThePickersOwn(t *testing.T) {
	for typed, want := range map[string]string{
		"/home/me/src": "/home/me/src", "/home/me//opt/app": "/opt/app", "/home/me/~/src": "~/src",
		"/home/me/~old": "/home/me/~old", `C:\me\D:\src`: `D:\src`, `\\server\share`: `\\server\share`,
	} {
		if got := lastPath(typed); got != want {
			t.Errorf("%s gives %s", typed, got)
		}
	}
}
