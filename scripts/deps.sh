#!/usr/bin/env bash
# Installs what is lacking for one purpose, saying so first. Where it cannot, it prints the command that will.
# Tools that are not system packages go in .cache, and are started from .cache/bin.
set -euo pipefail
cd "$(dirname "$0")/.."
cache=$PWD/.cache
fyne_version=v1.7.4
alacritty_version=0.16

case ${1:-} in
build) purposes="build" ;;
package) purposes="build package" ;;
test) purposes="build package test" ;;
bench) purposes="build package test bench" ;;
*) echo "usage: $0 build|test|package|bench" >&2 && exit 2 ;;
esac

# Commas join the packages of one cell, and a dash is none.
packages='
purpose  apt                     dnf                                   pacman                          brew
build    gcc,libc6-dev           gcc                                   gcc                             -
build    pkg-config              pkgconf-pkg-config                    pkgconf                         -
build    libgl-dev               mesa-libGL-devel                      libglvnd                        -
build    libx11-dev              libX11-devel                          libx11                          -
build    libxcursor-dev          libXcursor-devel                      libxcursor                      -
build    libxi-dev               libXi-devel                           libxi                           -
build    libxinerama-dev         libXinerama-devel                     libxinerama                     -
build    libxrandr-dev           libXrandr-devel                       libxrandr                       -
build    libxxf86vm-dev          libXxf86vm-devel                      libxxf86vm                      -
package  dpkg-dev,xz-utils       dpkg,dpkg-dev,xz                      dpkg,xz                         -
package  gcc-mingw-w64-x86-64    mingw64-gcc                           mingw-w64-gcc                   -
package  nsis                    mingw64-nsis                          nsis                            -
test     xvfb                    xorg-x11-server-Xvfb                  xorg-server-xvfb                -
test     libgl1-mesa-dri         mesa-dri-drivers                      mesa                            -
test     xdotool,xclip           xdotool,xclip                         xdotool,xclip                   -
test     wmctrl,openbox          wmctrl,openbox                        wmctrl,openbox                  -
test     x11-xkb-utils           setxkbmap,xkbcomp                     xorg-setxkbmap,xorg-xkbcomp     -
test     x11-apps,x11-utils      xwd,xwininfo,xprop                    xorg-xwd,xorg-xwininfo,xorg-xprop -
test     vim,neovim,htop,less    vim-enhanced,neovim,htop,less         vim,neovim,htop,less            neovim,htop
test     tmux,zsh,fish,direnv    tmux,zsh,fish,direnv                  tmux,zsh,fish,direnv            tmux,fish,direnv
test     python3,perl,git        python3,perl,git                      python,perl,git                 -
test     fonts-dejavu-core       dejavu-sans-mono-fonts                ttf-dejavu                      -
test     fonts-noto-cjk          google-noto-sans-cjk-fonts            noto-fonts-cjk                  -
test     fonts-noto-color-emoji  google-noto-color-emoji-fonts         noto-fonts-emoji                -
test     nix-bin                 nix                                   nix                             -
test     wine,wine64             wine                                  wine                            -
test     desktop-file-utils      desktop-file-utils                    desktop-file-utils              -
test     shared-mime-info        shared-mime-info                      shared-mime-info                -
test     gnome-keyring           gnome-keyring                         gnome-keyring                   -
test     dbus-daemon             dbus-daemon                           dbus                            -
test     chromium                chromium                              chromium                        -
test     openssh-server          openssh-server                        openssh                         -
test     openssh-client          openssh-clients                       -                               -
bench    kitty                   kitty                                 kitty                           -
'

has() { command -v "$1" >/dev/null; }
wanted() { [[ " $purposes " == *" $1 "* ]]; }
fail() { printf '%s\n' "$@" >&2 && exit 1; }

needed_from() {
	awk -v manager="$1" -v purposes=" $purposes " '
		$1 == "purpose" { for (i = 2; i <= NF; i++) if ($i == manager) column = i }
		NF && index(purposes, " " $1 " ") && $column != "-" { gsub(",", "\n", $column); print $column }' <<<"$packages"
}

installed_by() {
	case $1 in
	apt) dpkg-query --show --showformat '${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p' ;;
	dnf) rpm --query --all --queryformat '%{NAME}\n' ;;
	pacman) pacman --query --quiet ;;
	brew) brew list --formula -1 ;;
	esac
}

install_with_apt() {
	local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300)
	if [ "$(id -u)" != 0 ]; then
		has sudo || return 1
		apt=(sudo "${apt[@]}")
	fi
	# One unreachable source fails the update, and the rest may still serve.
	"${apt[@]}" update || true
	"${apt[@]}" install --yes --no-install-recommends "$@"
}

system_packages() {
	local manager needed missing
	for manager in apt-get dnf pacman brew ""; do
		has "$manager" && break
	done
	if [ "$(uname)" = Darwin ]; then
		xcode-select --print-path >/dev/null 2>&1 || fail "Berth needs Apple's C compiler. Run:" "  xcode-select --install"
		manager=brew
	fi
	manager=${manager%-get}
	needed=$(needed_from "${manager:-apt}")
	if [ -z "$needed" ]; then
		return
	elif ! has "${manager/apt/apt-get}"; then
		echo "No known package manager is here. Berth needs the equivalents of: $(xargs <<<"$needed")" >&2
		return
	fi
	read -ra missing <<<"$(grep -vxFf <(installed_by "$manager") <<<"$needed" | xargs)"
	[ ${#missing[@]} -gt 0 ] || return 0
	case $manager in
	apt)
		echo "Installing with apt-get: ${missing[*]}"
		install_with_apt "${missing[@]}" ||
			fail "That did not work. Run:" "  sudo apt-get update && sudo apt-get install --no-install-recommends ${missing[*]}"
		;;
	brew)
		echo "Installing with brew: ${missing[*]}"
		brew install "${missing[@]}"
		;;
	dnf) fail "Some packages are missing. Run:" "  sudo dnf install ${missing[*]}" ;;
	pacman) fail "Some packages are missing. Run (nsis is in the AUR):" "  sudo pacman -S --needed ${missing[*]}" ;;
	esac
}

from_conda() {
	echo "Installing $2 from conda-forge into .cache"
	rm -rf "$cache/conda/$1"
	micromamba create --yes --quiet --prefix "$cache/conda/$1" --override-channels --channel conda-forge "$2"
	# Not a link, since these programs find their files from the name they were started by.
	rm -f "$cache/bin/$1"
	cat >"$cache/bin/$1" <<-LAUNCHER
		#!/bin/sh
		exec "\${0%/*}/../conda/$1/bin/$1" "\$@"
	LAUNCHER
	chmod +x "$cache/bin/$1"
}

fyne_tool() {
	if ! go version -m "$cache/bin/fyne" 2>/dev/null | grep "fyne.io/tools.$fyne_version" >/dev/null; then
		echo "Installing fyne $fyne_version into .cache"
		GOBIN=$cache/bin go install "fyne.io/tools/cmd/fyne@$fyne_version"
	fi
}

powershell() {
	if has pwsh || [ -x "$cache/bin/pwsh" ]; then
		return
	elif has micromamba; then
		from_conda pwsh powershell
	elif [ "${CI:-}" = true ]; then
		fail "The tests need PowerShell 7, or micromamba to install it."
	else
		echo "Neither pwsh nor micromamba is installed, so the PowerShell tests will be skipped."
	fi
}

alacritty() {
	[ ! -x "$cache/bin/alacritty" ] || return 0
	has micromamba || fail "The benchmarks need Alacritty $alacritty_version: install micromamba, or link it as .cache/bin/alacritty."
	from_conda alacritty "alacritty=$alacritty_version"
	# Installing rewrites a path inside the program and breaks it, so take the untouched one from the package.
	local package
	package=$(sed -n 's/.*"extracted_package_dir": "\(.*\)".*/\1/p' "$cache"/conda/alacritty/conda-meta/alacritty-*.json)
	cp --remove-destination "$package/bin/alacritty" "$cache/conda/alacritty/bin/alacritty"
}

has go || fail "Berth needs Go $(sed -n 's/^go //p' go.mod) or later: https://go.dev/doc/install"
system_packages
mkdir -p "$cache/bin"
if wanted package; then fyne_tool; fi
if wanted test; then powershell; fi
if wanted bench; then alacritty; fi
