#!/usr/bin/env bash
# Drives the application with 10,000 seeded random actions, and prints the memory in use as it goes.
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/packages.sh

need compiler vulkan-loader software-driver
# The validation layers, where they are installed, would add memory of their own.
WGPU_VALIDATION=0 cargo test --locked --lib ten_thousand_random_actions -- --ignored --nocapture
