#!/usr/bin/env bash
# Checks the code that only other systems and builds compile. It needs nothing but Go.
set -euo pipefail
cd "$(dirname "$0")/.."

without_cgo() (
	export GOOS=$1 GOARCH=$2 CGO_ENABLED=0
	echo "Building and vetting for $1/$2 without cgo"
	go build -o /dev/null .
	go list -e ./... | grep -v '^berth/ui' | xargs go vet
)

without_cgo linux amd64
GOOS=linux GOARCH=arm64 CGO_ENABLED=0 go build -o /dev/null .
without_cgo darwin arm64
without_cgo windows amd64

echo "Type-checking the window for macOS and Windows"
go run ./scripts/typecheck darwin arm64
go run ./scripts/typecheck windows amd64
