package agentkit

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

// DummyKey is the token that the CLIs send unless an account replaces it.
const DummyKey = "dummy-key"

// Home is a throwaway home in which the CLIs are past onboarding and use a fake model.
type Home struct {
	Dir string
	// Project is an empty folder that the CLIs trust.
	Project string
	// Bin holds claude, codex, pi and the node they run on.
	Bin string
	// Env is a whole environment, with nothing of this process's in it. Its PATH starts with Bin.
	Env []string
}

// NewHome also has the CLIs trust the given folders. If scripts/agents.sh has not
// been run it skips the test, or fails it in CI.
func NewHome(t testing.TB, model *Model, trusted ...string) Home {
	t.Helper()
	bin := installed(t)
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	home := Home{Dir: dir, Project: filepath.Join(dir, "project"), Bin: bin}
	home.Env = []string{
		"HOME=" + dir, "PATH=" + bin + ":/usr/bin:/bin", "SHELL=/bin/bash", "LANG=C.UTF-8",
		// Codex refuses a home inside the temporary folder.
		"TMPDIR=" + filepath.Join(dir, "tmp"),
		// Whatever is meant for another host ends at the model, which turns it down.
		"HTTP_PROXY=" + model.URL, "HTTPS_PROXY=" + model.URL, "NO_PROXY=127.0.0.1,localhost",
		"ANTHROPIC_BASE_URL=" + model.URL, "ANTHROPIC_AUTH_TOKEN=" + DummyKey, "FAKE_MODEL_KEY=" + DummyKey,
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL=1",
		"PI_OFFLINE=1", "PI_TELEMETRY=0",
	}
	t.Cleanup(func() { home.endLeftovers(t) })
	var claudeTrust []string
	var codexTrust string
	for _, folder := range append(trusted, home.Project) {
		claudeTrust = append(claudeTrust, fmt.Sprintf(`%s:{"hasTrustDialogAccepted":true}`, quote(folder)))
		codexTrust += fmt.Sprintf("[projects.%s]\ntrust_level = \"trusted\"\n", quote(folder))
	}
	home.Write(t, ".claude.json", `{"hasCompletedOnboarding":true,"hasSeenAutoDefaultNudge":true,"projects":{`+strings.Join(claudeTrust, ",")+`}}`)
	home.Write(t, ".claude/settings.json", `{"permissions":{"defaultMode":"default"}}`)
	home.Write(t, ".codex/config.toml", fmt.Sprintf(codexSettings, model.URL)+codexTrust)
	home.Write(t, ".pi/agent/models.json", fmt.Sprintf(piModels, model.URL, DummyKey))
	home.Write(t, ".pi/agent/settings.json", `{"defaultProvider":"fake","defaultModel":"fake-model"}`)
	for _, folder := range []string{"project", "tmp"} {
		must(t, os.Mkdir(filepath.Join(dir, folder), 0o700))
	}
	return home
}

// Write puts a file in the home, making its folders.
func (h Home) Write(t testing.TB, name, text string) {
	t.Helper()
	path := filepath.Join(h.Dir, name)
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(text), 0o600))
}

// Running returns the command line of each process that has this home, by id.
func (h Home) Running() map[int32]string {
	running := map[int32]string{}
	all, _ := process.Processes()
	for _, p := range all {
		if env, _ := p.Environ(); slices.Contains(env, "HOME="+h.Dir) {
			running[p.Pid], _ = p.Cmdline()
		}
	}
	return running
}

// endLeftovers fails a test whose programs outlive it.
func (h Home) endLeftovers(t testing.TB) {
	for deadline := time.Now().Add(Patience); len(h.Running()) > 0; time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			for pid, command := range h.Running() {
				t.Errorf("left running: %.300s", command)
				_ = (&process.Process{Pid: pid}).Kill()
			}
			return
		}
	}
}

func installed(t testing.TB) string {
	t.Helper()
	_, source, _, _ := runtime.Caller(0)
	bin := filepath.Join(filepath.Dir(source), "..", "..", ".cache", "agents", "bin")
	if _, err := os.Stat(filepath.Join(bin, ".installed")); err != nil {
		unavailable(t, "run scripts/agents.sh to install the agent CLIs")
	}
	return bin
}

const codexSettings = `model = "fake-model"
model_provider = "fake"
approval_policy = "on-request"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features.plugins = false

[model_providers.fake]
name = "Fake"
base_url = "%s/v1"
env_key = "FAKE_MODEL_KEY"
`

const piModels = `{"providers":{"fake":{"baseUrl":"%s/v1","api":"openai-completions","apiKey":%q,"models":[{"id":"fake-model"},{"id":"other-model"}]}}}`
