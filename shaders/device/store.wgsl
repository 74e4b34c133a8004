// Stores one word. Unlike a copy, this is part of the compute pass that it follows.

struct Arguments {
    index: u32,
    value: u32,
}

//# include "shared/job.wgsl"

@group(1) @binding(0) var<storage, read_write> words: array<u32>;

@compute @workgroup_size(1)
fn main() {
    if job.count > 0u {
        words[job.args.index] = job.args.value;
    }
}
