// Turns counts of cells into a picture, and sums up what its contrast should be.
// An item is a run of blocks in one row.

struct Arguments {
    world: vec2<u32>,
    first: vec2<u32>,
    count: vec2<u32>,
    // The same for the picture whose trails are carried on.
    previous_first: vec2<u32>,
    previous_count: vec2<u32>,
    level: u32,
    // What is left of the heat that the picture before had.
    afterglow: f32,
    // What one cell can add to each of the four tallies.
    most: vec4<f32>,
}

//# include "shared/job.wgsl"
//# include "shared/totals.wgsl"
//# include "view/texel.wgsl"

// 64-bit sums over blocks with life in them: 1, the live share, and the two halves of its square.
@group(1) @binding(0) var<storage, read_write> totals: array<atomic<u32>>;
@group(1) @binding(1) var picture: texture_storage_2d<r32uint, write>;
@group(1) @binding(2) var previous: {{ source_r32uint }};
//# for share in tallied
@group(1) @binding({{ 3 + loop.index0 }}) var<storage, read> {{ share }}_counts: array<u32>;
//# endfor

const RUN = {{ run }}u;

fn wrapped(block: vec2<u32>, all_blocks: vec2<u32>) -> vec2<u32> {
    return select(block, block - all_blocks, block >= all_blocks);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= job.count {
        return;
    }
    let args = job.args;
    let side = 1u << args.level;
    let all_blocks = (args.world + side - 1u) / side;
    let runs = (args.count.x + RUN - 1u) / RUN;
    let item = job.first + id.x;
    var at = vec2(item % runs * RUN, item / runs);
    let end = min(at.x + RUN, args.count.x);

    var sums = vec4(0u);
    for (; at.x < end; at.x++) {
        let in_world = wrapped(args.first + at, all_blocks);
        let sides = vec2<f32>(min(vec2(side), args.world - in_world * side));
        let index = at.y * args.count.x + at.x;
        var block = vec4(0.0, 1.0, 0.0, 0.0);
//# for share in tallied
        block.{{ share }} = f32({{ share }}_counts[index]);
//# endfor
//# if difference
        block = vec4(block.x, block.yz - block.x, 0.0);
//# endif
        let whole = sides.x * sides.y * args.most;
//# for share in tallied
        // A division may miss 1 by a little.
        block.{{ share }} = select(block.{{ share }} / whole.{{ share }}, 1.0, block.{{ share }} == whole.{{ share }});
//# endfor
        let alive = pack_block(block) & 0xffffu;
//# if trails
        let earlier = wrapped(in_world + all_blocks - args.previous_first, all_blocks);
        if all(earlier < args.previous_count) {
            let texel = textureLoad(previous, earlier{{ mip_level }}).x;
            let pair = vec2(f32(alive), f32(texel & 0xffffu));
            let change = abs(pair.x - pair.y) / max(max(pair.x, pair.y), 1.0);
            // Packing rounds up, so a trail needs a nudge to go out.
            block.z = max(unpack_block(texel).z * args.afterglow - 1.0 / 255.0, sqrt(change));
        }
//# endif
        textureStore(picture, at, vec4(pack_block(block)));
        sums += vec4(min(alive, 1u), alive, (alive * alive) & 0xffffu, (alive * alive) >> 16u);
    }
//# for sum in range(4)
    add_wide({{ 2 * sum }}u, sums[{{ sum }}]);
//# endfor
}
