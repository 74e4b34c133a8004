// What every shape of stepping kernel has: its bindings, and a row as a ring of words.

struct Arguments {
    band: Band,
    tile_rows: u32,
    // At most GENERATIONS. Strips always take exactly that many.
    generations: u32,
}

//# include "shared/tiles.wgsl"
//# include "shared/load.wgsl"
//# include "shared/rule.wgsl"
//# include "shared/neighbours.wgsl"

@group(1) @binding(1) var next_cells: Destination;
@group(1) @binding(2) var cells: Source;
//# if floor
@group(1) @binding(3) var seats: Source;
//# endif

const GENERATIONS = {{ generations }}u;

// The tile's four words and one word of halo, joined in a ring: the halo's low half continues
// the row to the right and its high half leads into it from the left. Where the halves meet,
// wrong cells spread by one a generation, so they stay out of the tile for 16 generations.
alias Ring = array<u32, 5>;

fn ring_of(span: Span) -> Ring {
    return Ring(span[1], span[2], span[3], span[4], (span[5] & 0xffffu) | (span[0] & 0xffff0000u));
}

fn masked(row: Ring, mask: u32) -> Ring {
    return Ring(row[0] & mask, row[1] & mask, row[2] & mask, row[3] & mask, row[4] & mask);
}

// Every bit set, unless row `y` of the world lies past a bounded edge.
fn row_exists(y: u32) -> u32 {
//# if edges == "bounded"
    // Rows above the world have wrapped round to huge numbers.
    return spread(y < job.args.band.world_height);
//# else
    return ~0u;
//# endif
}

// The cells of a row that lie within the world's left and right edges.
fn inside_ring(loader: Loader) -> Ring {
//# if edges == "bounded"
    return ring_of(loader.inside);
//# else
    return Ring(~0u, ~0u, ~0u, ~0u, ~0u);
//# endif
}

// Where the row GENERATIONS above a band's `row` is stored. A lone band wraps round on itself,
// however few rows it has.
fn stored_row_above(row: u32) -> u32 {
    let band = job.args.band;
    return (band.margin + row + GENERATIONS * (band.stored_rows - 1u)) % band.stored_rows;
}

fn stored_row_after(stored_row: u32) -> u32 {
    return select(stored_row + 1u, 0u, stored_row + 1u == job.args.band.stored_rows);
}

fn store_row(tile: Tile, row: u32, ring: Ring, own: vec4<u32>) {
    textureStore(next_cells, tile.origin + vec2(0u, row), vec4(ring[0], ring[1], ring[2], ring[3]) & own);
}

//# if digits
//# include "step/ageing.wgsl"
//# endif
