#!/usr/bin/env bash
# Drives the application with 10,000 seeded random actions, and prints the memory in use as it goes.
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/packages.sh

need compiler vulkan-loader software-driver
# The validation layers, where they are installed, would add memory of their own.
# Left to itself, glibc keeps up to tens of freed megabytes for each thread, which would read as a leak.
WGPU_VALIDATION=0 MALLOC_TRIM_THRESHOLD_=131072 \
  cargo test --locked --lib ten_thousand_random_actions -- --ignored --nocapture
