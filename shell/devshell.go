package shell

import (
	"slices"
)

// Devshell is a Nix development shell. Its commands are to run in Root or a folder below it.
type Devshell struct {
	Root string
	// develop is the command line that enters it.
	develop []string
}

// FindDevshell reports whether root has a flake.nix or shell.nix that an installed nix can enter.
func FindDevshell(sys System, root string) (Devshell, bool) {
	// Both are still experimental, and off unless the person has switched them on.
	args := []string{"develop", "--extra-experimental-features", "nix-command flakes"}
	if !sys.isFile(sys.join(root, "flake.nix")) {
		legacy := sys.join(root, "shell.nix")
		if !sys.isFile(legacy) {
			return Devshell{}, false
		}
		args = append(args, "-f", legacy)
	}
	nix := FindNix(sys)
	if nix == "" {
		return Devshell{}, false
	}
	return Devshell{Root: root, develop: append([]string{nix}, args...)}, true
}

// FindNix returns the path of nix, or "".
func FindNix(sys System) string {
	// Only a shell's profile puts nix on PATH, and a desktop launcher runs none.
	for _, name := range []string{
		"nix", sys.join(sys.getenv("HOME"), ".nix-profile/bin/nix"),
		"/nix/var/nix/profiles/default/bin/nix", "/run/current-system/sw/bin/nix",
	} {
		if nix, err := LookPath(sys, name, ""); err == nil {
			return nix
		}
	}
	return ""
}

// Terminal is the devshell's own shell. The person's would reload its profile over the devshell's PATH.
func (d Devshell) Terminal() Shell {
	if d.develop == nil {
		return Shell{}
	}
	return Shell{Name: "nix develop", Path: d.develop[0], Args: slices.Clone(d.develop)}
}

// Wrap returns the command line that runs argv inside the devshell.
func (d Devshell) Wrap(argv []string) []string {
	return slices.Concat(d.develop, []string{"--command"}, argv)
}
