// The baseline for the benchmark: one cell to a texel, one invocation to a cell, one generation
// to a pass. An item is a run of WORKGROUP_SIZE cells in a row.

struct Arguments {
    size: vec2<u32>,
    // Bit n says what becomes of a dead cell with n live neighbours, and bit 16 + n of a live one.
    table: u32,
}

//# include "shared/job.wgsl"

@group(1) @binding(0) var next_cells: texture_storage_2d<r32uint, write>;
@group(1) @binding(1) var cells: {{ source_r32uint }};

fn state_at(place: vec2<u32>) -> u32 {
    let size = job.args.size;
//# if edges == "torus"
    return textureLoad(cells, (place + size) % size{{ mip_level }}).x;
//# else
    return select(0u, textureLoad(cells, min(place, size - 1u){{ mip_level }}).x, all(place < size));
//# endif
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let runs = (job.args.size.x + WORKGROUP_SIZE - 1u) / WORKGROUP_SIZE;
    let item = job.first + group.x;
    let place = vec2(item % runs * WORKGROUP_SIZE + lane, item / runs);
    if group.x >= job.count || place.x >= job.args.size.x {
        return;
    }
    var neighbours = 0u;
//# for y in [-1, 0, 1]
//# for x in [-1, 0, 1] if x or y
    neighbours += state_at(vec2<u32>(vec2<i32>(place) + vec2({{ x }}, {{ y }})));
//# endfor
//# endfor
    let alive = textureLoad(cells, place{{ mip_level }}).x;
    textureStore(next_cells, place, vec4((job.args.table >> (16u * alive + neighbours)) & 1u));
}
