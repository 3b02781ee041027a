#!/usr/bin/env bash
# Remakes the manual's pictures by running the real-window tests. Needs what .ci/run installs.
set -euo pipefail
cd "$(dirname "$0")/.."
mkdir -p docs/pictures
PLENUM_SCREENSHOTS="$PWD/docs/pictures" cargo test-window workdays duplicate_column a_model_far_above openings an_offset a_plan_is
