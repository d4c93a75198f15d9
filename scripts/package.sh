#!/usr/bin/env bash
# Builds packages into $DIST (dist): for linux and windows on Linux, for macos on macOS, and server on both.
# With no argument it builds all that this system can. $VERSION overrides FyneApp.toml's.
set -euo pipefail
umask 022
cd "$(dirname "$0")/.."
root=$PWD
parts=$root/scripts/package
setting() { sed -n "s/^$1 = \"\(.*\)\"$/\1/p" "$root/FyneApp.toml"; }
version=${VERSION:-$(setting Version)}
app_id=$(setting ID)
ldflags="-s -w -X berth/protocol.Version=$version"

if [[ ! $version =~ ^[0-9]+\.[0-9]+\.[0-9]+$ ]]; then
	echo "The version must look like 1.2.3, not $version." >&2
	exit 2
fi
[ "$*" = server ] || scripts/deps.sh package
mkdir -p .cache "${DIST:=dist}"
dist=$(cd "$DIST" && pwd)
stage=$(mktemp -d "$root/.cache/package-XXXXXX")
trap 'rm -rf "$stage"' EXIT

# fyne package rewrites FyneApp.toml and works in the folder of the source, so it gets a copy.
fyne_package() {
	mkdir "$stage/assets"
	cp FyneApp.toml main.go "$stage"
	cp assets/icon.png "$stage/assets"
	(cd "$stage" && XZ_OPT=-0 "$root/.cache/bin/fyne" package --os "$1" --executable berth --app-version "$version" --use-raw-icon)
}

# place copies standard input to a file, making its folders.
place() { mkdir -p "$(dirname "$1")" && cat >"$1"; }

package_linux() {
	local arch tree=$stage/berth-$version
	arch=$(go env GOARCH)
	CGO_ENABLED=1 go build -ldflags "$ldflags" -o "$stage/berth" .
	fyne_package linux
	mkdir "$stage/fyne" "$tree"
	tar -xf "$stage/Berth.tar.xz" -C "$stage/fyne"
	local program
	program=$(find "$stage/fyne" -path '*/bin/berth')
	mv "${program%/bin/berth}"/{bin,share} "$tree"
	# A window opens on one file.
	sed -i 's/ %F$/ %f/' "$tree/share/applications/$app_id.desktop"
	place "$tree/share/mime/packages/$app_id.xml" <"$parts/clave.xml"
	place "$tree/share/icons/hicolor/scalable/apps/$app_id.svg" <assets/icon.svg
	place "$tree/share/icons/hicolor/512x512/apps/$app_id.png" <assets/icon.png
	"$stage/berth" completion bash | place "$tree/share/bash-completion/completions/berth"
	"$stage/berth" completion zsh | place "$tree/share/zsh/vendor-completions/_berth"
	"$stage/berth" completion fish | place "$tree/share/fish/vendor_completions.d/berth.fish"
	tar -czf "$dist/berth-$version-linux-$arch.tar.gz" --owner=0 --group=0 -C "$stage" "${tree##*/}"

	local deb=$stage/debian/berth libraries
	mkdir -p "$deb/DEBIAN"
	mv "$tree" "$deb/usr"
	touch "$stage/debian/control" # dpkg-shlibdeps wants one to exist.
	libraries=$(cd "$stage" && dpkg-shlibdeps --ignore-missing-info -O "$deb/usr/bin/berth")
	libraries=${libraries#shlibs:Depends=}
	cat >"$deb/DEBIAN/control" <<-CONTROL
		Package: berth
		Version: $version
		Architecture: $arch
		Maintainer: ${MAINTAINER:-The Berth developers <berth@example.invalid>}
		Section: x11
		Priority: optional
		Installed-Size: $(du -sk "$deb/usr" | cut -f1)
		Depends: ${libraries:+$libraries, }libxcursor1, libxi6, libxinerama1, libxrandr2
		Recommends: fonts-dejavu-core, fonts-noto-color-emoji
		Description: $(setting Comment)
		 Shells and agents live in tabs and splits that outlast the window.
	CONTROL
	dpkg-deb --root-owner-group -Zgzip --build "$deb" "$dist/berth_${version}_$arch.deb" >/dev/null
}

# Everything but the window, in one static file for each kind of Linux server.
package_server() {
	local arch
	mkdir "$stage/server"
	for arch in amd64 arm64; do
		CGO_ENABLED=0 GOOS=linux GOARCH=$arch go build -ldflags "$ldflags" -o "$stage/server/berth" .
		COPYFILE_DISABLE=1 tar -czf "$dist/berth-server-$version-linux-$arch.tar.gz" --owner=0 --group=0 -C "$stage/server" berth
	done
}

# fyne package would build only the windowed program, so both are built here with the same resources.
package_windows() (
	export GOOS=windows GOARCH=amd64
	# Go links the resources that lie beside the main package, so that is built from a copy.
	local main=$stage/main
	mkdir "$main"
	cp ./*.go "$main"
	x86_64-w64-mingw32-windres --include-dir assets --include-dir scripts/package -O coff \
		-DVERSION="${version//./,},0" -DVERSION_TEXT="\\\"$version\\\"" scripts/package/berth.rc "$main/resources.syso"
	CGO_ENABLED=0 go build -ldflags "$ldflags" -o "$stage/berth.exe" "$main"
	CGO_ENABLED=1 CC=x86_64-w64-mingw32-gcc go build -ldflags "$ldflags -H windowsgui" -o "$stage/berthw.exe" "$main"
	CGO_ENABLED=0 go build -ldflags "-s -w" -o "$stage/userpath.exe" ./scripts/package/userpath
	makensis -V2 -WX -DVERSION="$version" -DSTAGE="$stage" -DICON="$root/assets/icon.ico" \
		-DOUTPUT="$dist/berth-$version-windows-amd64-setup.exe" "$parts/berth.nsi"
)

package_macos() {
	local arch app=$stage/image/Berth.app
	for arch in arm64 amd64; do
		CGO_ENABLED=1 GOARCH=$arch MACOSX_DEPLOYMENT_TARGET=12.0 go build -ldflags "$ldflags" -o "$stage/berth-$arch" .
	done
	lipo -create -output "$stage/berth" "$stage"/berth-{arm64,amd64}
	fyne_package darwin
	mkdir "$stage/image"
	mv "$stage/Berth.app" "$app"
	plutil -replace LSMinimumSystemVersion -string 12.0 "$app/Contents/Info.plist"
	plutil -replace LSApplicationCategoryType -string public.app-category.developer-tools "$app/Contents/Info.plist"

	# The Finder hands over a file as an Apple event, which Fyne does not take. This applet makes it an argument.
	local opener="$app/Contents/Applications/Open in Berth.app"
	mkdir -p "${opener%/*}"
	osacompile -o "$opener" "$parts/open-clave.applescript"
	cp "$app/Contents/Resources/icon.icns" "$opener/Contents/Resources/droplet.icns"
	plutil -replace CFBundleIdentifier -string "$app_id.open" "$opener/Contents/Info.plist"
	plutil -replace LSUIElement -bool true "$opener/Contents/Info.plist"
	plutil -replace CFBundleDocumentTypes -json \
		'[{"CFBundleTypeName": "Berth layout", "CFBundleTypeExtensions": ["clave"], "CFBundleTypeRole": "Viewer", "LSHandlerRank": "Owner"}]' \
		"$opener/Contents/Info.plist"

	# Notifications need an app of their own; see notify/macos.
	local notifier="$app/Contents/Applications/Berth Notifier.app"
	mkdir -p "$notifier"/Contents/{MacOS,Resources}
	for arch in arm64 amd64; do
		CGO_ENABLED=0 GOARCH=$arch go build -ldflags "-s -w" -o "$stage/notifier-$arch" ./notify/macos
	done
	lipo -create -output "$notifier/Contents/MacOS/notifier" "$stage"/notifier-{arm64,amd64}
	cp notify/macos/Info.plist "$notifier/Contents"
	cp "$app/Contents/Resources/icon.icns" "$notifier/Contents/Resources"

	codesign --force --sign "${SIGNING_IDENTITY:--}" "$notifier"
	codesign --force --sign "${SIGNING_IDENTITY:--}" "$opener"
	codesign --force --sign "${SIGNING_IDENTITY:--}" "$app"
	ln -s /Applications "$stage/image/Applications"
	hdiutil create -quiet -ov -volname Berth -format UDZO -srcfolder "$stage/image" "$dist/berth-$version-macos.dmg"
}

possible=(linux server windows)
[ "$(uname)" != Darwin ] || possible=(macos server)
[ $# -gt 0 ] || set -- "${possible[@]}"
for target; do
	if [[ " ${possible[*]} " != *" $target "* ]]; then
		echo "This system can package for: ${possible[*]}." >&2
		exit 2
	fi
	echo "Packaging Berth $version for $target"
	"package_$target"
done
ls -1 "$dist"/berth*[-_]"$version"[-_]*
