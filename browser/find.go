package browser

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"

	"berth/config"
	"berth/shell"
)

// ErrNotInstalled is returned by Find when it knows of no browser on this computer.
var ErrNotInstalled = errors.New("no Chrome, Edge, Chromium or Brave was found")

// Installing is what to do about ErrNotInstalled.
const Installing = "Install Chrome, Edge, Chromium or Brave, or set browser.program in config.toml to where yours is."

// Find returns the path of the browser that setting names or, if that is empty, of an installed one.
func Find(setting string, env shell.Env) (string, error) {
	system := shell.Local(env)
	if setting != "" {
		path, err := shell.LookPath(system, config.ExpandHome(setting), "")
		if err != nil {
			return "", fmt.Errorf("browser.program is %q, which cannot be run: correct it, or empty it to have one found", setting)
		}
		return path, nil
	}
	for _, candidate := range candidates(runtime.GOOS, env) {
		if path, err := shell.LookPath(system, candidate, ""); err == nil {
			return path, nil
		}
	}
	return "", ErrNotInstalled
}

func candidates(system string, env shell.Env) []string {
	all := []string{"google-chrome-stable", "google-chrome", "microsoft-edge-stable", "microsoft-edge", "chromium", "chromium-browser", "brave-browser", "brave"}
	switch system {
	case "darwin":
		for _, name := range []string{"Google Chrome", "Microsoft Edge", "Chromium", "Brave Browser"} {
			for _, root := range []string{"/", env.Get("HOME")} {
				all = append(all, filepath.Join(root, "Applications", name+".app", "Contents", "MacOS", name))
			}
		}
	case "windows":
		for _, place := range [][2]string{{`Google\Chrome`, "chrome"}, {`Microsoft\Edge`, "msedge"}, {"Chromium", "chrome"}, {`BraveSoftware\Brave-Browser`, "brave"}} {
			for _, variable := range []string{"ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA"} {
				if root := env.Get(variable); root != "" {
					all = append(all, filepath.Join(root, place[0], "Application", place[1]+".exe"))
				}
			}
		}
	default:
		all = append(all, "/opt/google/chrome/chrome", "/opt/microsoft/msedge/msedge", "/usr/bin/chromium", "/opt/brave.com/brave/brave", "/snap/bin/chromium")
	}
	return all
}
