#!/usr/bin/env bash
# Builds and starts cellscope, first installing any system package that it lacks.
# Arguments go to cellscope.
set -euo pipefail
root=$(dirname "$0")/..
. "$root/scripts/packages.sh"

need compiler vulkan-loader vulkan-driver keyboard x11
exec cargo run --release --locked --manifest-path "$root/Cargo.toml" -- "$@"
