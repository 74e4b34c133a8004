// A tile is `texels` wide and many rows high. A kernel's items are the entries of a tile list.
// The including file's `Arguments` has `band` and `tile_rows` fields.

//# include "shared/band.wgsl"

struct TileList {
    length: u32,
    entries: array<u32>,
}

@group(1) @binding(0) var<storage, read> tile_list: TileList;

struct Tile {
    // The first column of texels.
    column: u32,
    // The first row, counted from the band's top.
    top: u32,
    rows: u32,
    // Where that row lies in the texture.
    origin: vec2<u32>,
}

// Whether an item exists. The last workgroup of a dispatch may extend past the last item.
fn is_listed(item: u32) -> bool {
    return item < job.count && job.first + item < tile_list.length;
}

fn listed_tile(item: u32) -> Tile {
    return tile_at(job.first + item);
}

// As `listed_tile`, for a list of all the tiles of one texel, but each block of 256 is transposed. The eight
// invocations that a software adapter runs together then use different cache lines, so their cache
// misses overlap.
fn interleaved_tile(item: u32) -> Tile {
    let index = job.first + item;
    let tiles = job.args.band.columns * ((job.args.band.rows + job.args.tile_rows - 1u) / job.args.tile_rows);
    let transposed = (index & ~255u) | ((index & 7u) << 5u) | ((index >> 3u) & 31u);
    return tile_at(select(index, transposed, (index | 255u) < tiles));
}

fn tile_at(index: u32) -> Tile {
    let entry = tile_list.entries[index];
    let column = entry & ((1u << {{ column_bits }}u) - 1u);
    let top = (entry >> {{ column_bits }}u) * job.args.tile_rows;
    let rows = min(job.args.tile_rows, job.args.band.rows - top);
    return Tile(column, top, rows, column_origin(column) + vec2(0u, job.args.band.margin + top));
}

// The rows of a tile for one invocation, when `invocations_per_tile` consecutive invocations divide
// it. The result may have no rows.
fn listed_tile_part(invocation: u32, invocations_per_tile: u32) -> Tile {
    let tile = listed_tile(invocation / invocations_per_tile);
    let rows = (tile.rows + invocations_per_tile - 1u) / invocations_per_tile;
    let first = min(invocation % invocations_per_tile * rows, tile.rows);
    return Tile(tile.column, tile.top + first, min(rows, tile.rows - first), tile.origin + vec2(0u, first));
}
