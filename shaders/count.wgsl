// Counts the set cells of tiles or, with `against`, the cells in which two worlds differ.

struct Arguments {
    band: Band,
    tile_rows: u32,
}

//# include "shared/tiles.wgsl"
//# include "shared/totals.wgsl"

@group(1) @binding(1) var<storage, read_write> totals: array<atomic<u32>>;
@group(1) @binding(2) var cells: Source;
//# if against
@group(1) @binding(3) var other_cells: Source;
//# endif

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= job.count {
        return;
    }
    let tile = listed_tile(id.x);
    var counts = vec4(0u);
    for (var row = 0u; row < tile.rows; row++) {
        let at = tile.origin + vec2(0u, row);
//# if against
        counts += countOneBits(textureLoad(cells, at) ^ textureLoad(other_cells, at));
//# else
        counts += countOneBits(textureLoad(cells, at));
//# endif
    }
    add_wide(0u, counts.x + counts.y + counts.z + counts.w);
}
