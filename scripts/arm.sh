#!/usr/bin/env bash
# Runs the CPU engine's tests, batches included, on 64-bit ARM under qemu. That exercises NEON.
# Arguments go to `cargo test`.
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/packages.sh
. scripts/cross-cargo.sh

need arm-compiler qemu-aarch64
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER='qemu-aarch64 -L /usr/aarch64-linux-gnu'

# These tests hardly use any dependency but the standard library, so only that is optimised.
profile=(--config 'profile.dev.package."*".opt-level=0' --config 'profile.dev.debug=false')
for crate in core alloc std compiler_builtins; do
  profile+=(--config "profile.dev.package.$crate.opt-level=1")
done
# These filters select the CPU engine's tests that need no adapter.
cross_cargo aarch64-unknown-linux-gnu test --lib --no-default-features "${profile[@]}" "$@" -- engine::cpu:: engine::tests::simd cpu_equals
