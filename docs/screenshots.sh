#!/usr/bin/env bash
# Remakes the manual's pictures by running the real-window tests. Needs what .ci/run installs.
set -euo pipefail
cd "$(dirname "$0")/.."
shots=$(mktemp -d)
trap 'rm -rf "$shots"' EXIT
PLENUM_SCREENSHOTS="$shots" cargo test-window
for name in $(grep -oh 'pictures/[a-z-]*\.png' README.md docs/*.md | sort -u); do
    cp "$shots/$(basename "$name")" "docs/$name"
done
