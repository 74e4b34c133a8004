// What one dispatch works on. The including file declares `Arguments`.

struct Job {
    // Items are numbered so that any stretch of them can be submitted alone.
    first: u32,
    count: u32,
    @align(16) args: Arguments,
}

@group(0) @binding(0) var<uniform> job: Job;

const WORKGROUP_SIZE = {{ workgroup_size }}u;
