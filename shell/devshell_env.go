package shell

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/json"
	"io"
	"slices"
	"strings"
)

// devshellKeys are set by Nix's standard environment with values that do not point into the store.
var devshellKeys = keySet{
	"IN_NIX_SHELL", "NIX_BUILD_*", "NIX_BINTOOLS*", "NIX_CC*", "NIX_CFLAGS*", "NIX_LDFLAGS*", "NIX_ENFORCE_*",
	"NIX_HARDENING_ENABLE", "NIX_PKG_CONFIG_*", "NIX_GCROOT", "NIX_STORE", "SOURCE_DATE_EPOCH", "HOST_PATH",
	"AR", "AS", "CC", "CXX", "LD", "NM", "OBJCOPY", "OBJDUMP", "RANLIB", "READELF", "SIZE", "STRINGS", "STRIP", "PKG_CONFIG",
	"name", "system", "out", "outputs", "phases", "patches", "shellHook", "buildPhase", "buildInputs", "nativeBuildInputs",
	"propagatedBuildInputs", "propagatedNativeBuildInputs", "depsBuild*", "depsHost*", "depsTarget*", "strictDeps",
	"cmakeFlags", "configureFlags", "mesonFlags", "doCheck", "doInstallCheck", "dontAddDisableDepTrack",
	"preferLocalBuild", "__structuredAttrs",
}

// sessionKeys point into the store on NixOS and under Home Manager without any devshell.
var sessionKeys = keySet{"LOCALE_ARCHIVE*", "NIX_PATH", "NIX_SSL_CERT_FILE", "SSH_ASKPASS", "TZDIR", "PWD"}

// withoutDevshell is exact when direnv entered the devshell. Nix keeps no record of what it
// changed, so otherwise whatever points into the store goes.
func withoutDevshell(env Env) Env {
	if env.Get("IN_NIX_SHELL") == "" {
		return env
	}
	if env = withoutDirenv(env); env.Get("IN_NIX_SHELL") == "" {
		return env
	}
	store, scratch := "/nix/store/", env.Get("NIX_BUILD_TOP")
	var outside Env
	for _, entry := range env.drop(devshellKeys.has) {
		key, value := splitEntry(entry)
		if strings.Contains(value, store) && !sessionKeys.has(key, value) {
			if value = withoutElements(value, func(element string) bool { return strings.Contains(element, store) }); value == "" {
				continue
			}
		}
		if value != scratch || !slices.Contains([]string{"TMP", "TMPDIR", "TEMP", "TEMPDIR"}, key) {
			outside = append(outside, key+"="+value)
		}
	}
	return outside
}

const maxDirenvDiff = 8 << 20

// withoutDirenv undoes the change that direnv recorded, as leaving its folder would.
func withoutDirenv(env Env) Env {
	compressed, err := base64.URLEncoding.DecodeString(env.Get("DIRENV_DIFF"))
	if err != nil {
		return env
	}
	text, err := zlib.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return env
	}
	var diff struct {
		Before map[string]string `json:"p"`
		After  map[string]string `json:"n"`
	}
	if json.NewDecoder(io.LimitReader(text, maxDirenvDiff)).Decode(&diff) != nil {
		return env
	}
	for key := range diff.After {
		env = env.Without(key)
	}
	for key, value := range diff.Before {
		env = env.With(key, value)
	}
	return env.Without("DIRENV_DIFF", "DIRENV_DIR", "DIRENV_FILE", "DIRENV_WATCHES")
}
