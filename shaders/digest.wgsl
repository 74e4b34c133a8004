// Hashes tiles, so that a state that comes back can be spotted without keeping it.

struct Arguments {
    band: Band,
    tile_rows: u32,
    salt: u32,
    row_step: u32,
}

//# include "shared/tiles.wgsl"
//# include "shared/hash.wgsl"

@group(1) @binding(1) var<storage, read_write> totals: array<atomic<u32>>;
@group(1) @binding(2) var cells: Source;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= job.count {
        return;
    }
    let tile = listed_tile(id.x);
    let top = vec4(job.args.band.top + tile.top);
    let words = tile.column * 4u + vec4(0u, 1u, 2u, 3u);
    // Every word feeds two chains, so that even a change in one word has 64 bits to show in.
    var low = scramble(scramble(words ^ scramble(vec4(job.args.salt))) + top);
    var high = scramble(scramble(~top ^ vec4(job.args.salt)) + words);
    for (var row = 0u; row < tile.rows; row += job.args.row_step) {
        let texel = textureLoad(cells, tile.origin + vec2(0u, row));
        low = (low ^ texel) * 0x9e3779b1u;
        low ^= low >> vec4(15u);
        high += texel;
        high = (high ^ (high >> vec4(13u))) * 0x85ebca77u;
    }
    // Sums do not depend on the order in which tiles finish.
    atomicAdd(&totals[0], dot(scramble(low), vec4(1u)));
    atomicAdd(&totals[1], dot(scramble(high), vec4(1u)));
}
