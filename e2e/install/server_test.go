//go:build linux

package install

import (
	"debug/elf"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"berth/e2e/harness"
)

func TestServerBuilds(t *testing.T) {
	dist := t.TempDir()
	run(t, harness.Root(), "env", "DIST="+dist, "VERSION=9.8.7", "scripts/package.sh", "server")
	for arch, machine := range map[string]elf.Machine{"amd64": elf.EM_X86_64, "arm64": elf.EM_AARCH64} {
		run(t, dist, "sh", "-ec", "mkdir $0; tar -xzf berth-server-9.8.7-linux-$0.tar.gz -C $0", arch)
		program, err := elf.Open(filepath.Join(dist, arch, "berth"))
		if err != nil {
			t.Fatal(err)
		}
		defer program.Close()
		if dynamic := slices.ContainsFunc(program.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }); dynamic || program.Machine != machine {
			t.Errorf("the %s build is for %v, dynamic: %v", arch, program.Machine, dynamic)
		}
	}

	b := harness.New(t)
	r := b.StartRemote()
	r.Executable = filepath.Join(dist, runtime.GOARCH, "berth")
	if err := os.Rename(r.Executable, r.Program()); err != nil {
		t.Fatal(err)
	}
	r.Executable = r.Program()
	w := b.OpenWindow("ssh", harness.RemoteHost)
	r.WaitShell(w, 0x01c803)
	expectIn(t, r.Status().Version, "9.8.7")
}
