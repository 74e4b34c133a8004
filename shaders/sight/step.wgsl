// Line of sight, stage 3 of 3: advances tiles of 32 rows by one generation. The entries give what
// is visible beyond the tile. Within it, visibility propagates across floor like a carry.

struct Arguments {
    band: Band,
    tile_rows: u32,
}

//# set entry_textures = ["vertical", "down_right", "down_left", "across"]
//# include "shared/tiles.wgsl"
//# include "shared/load.wgsl"
//# include "shared/rule.wgsl"
//# include "sight/entries.wgsl"

@group(1) @binding(1) var next_cells: Destination;
@group(1) @binding(2) var cells: Source;
@group(1) @binding(3) var seats: Source;
@group(1) @binding(4) var vertical: Source;
@group(1) @binding(5) var down_right: Source;
@group(1) @binding(6) var down_left: Source;
@group(1) @binding(7) var across: Source;

const FORWARD = 0u;
const BACKWARD = 2u;

// The entries of 32 lines, from a `line_at` that is a whole number of words from a tile's edge.
//# for texture in entry_textures[:3]
fn entries_of_{{ texture }}(strips: Slabs, strip: u32, line: i32) -> vec4<u32> {
//# if edges == "ragged"
    return read_{{ texture }}(strips, strip, line);
//# else
    // A tile starts on a whole word, so one load is enough.
    return word_of_{{ texture }}(strips, wrapped_slab(strips, strip), u32(line >> 5u));
//# endif
}
//# endfor

// A bit for each of a tile's rows: whether an occupied seat is seen beyond it to the west, and to the east.
fn seen_beside(tile: Tile) -> vec2<u32> {
    let columns = slabs_of(job.args.band.columns, job.args.band.world_height);
    let top = i32(job.args.band.top + tile.top);
    return vec2(
        read_across(columns, slab_before(columns, tile.column, 1u), top)[BACKWARD],
        read_across(columns, tile.column + 1u, top)[FORWARD],
    );
}

// The cells that see an occupied seat towards bit 0. On entry `carry` is whether bit 0 sees one,
// and on return it is the same for the next word. Integer addition propagates it along the word.
fn seen_towards_bit_zero(occupied: u32, seat: u32, carry: ptr<function, u32>) -> u32 {
    let seen = ((occupied | ~seat) + occupied + *carry) ^ ~seat;
    *carry = (occupied | (seen & ~seat)) >> 31u;
    return seen;
}

// Stores a row's next generation, given how many occupied seats its words see above and below.
fn step_row(tile: Tile, row: u32, occupied_span: Span, seat_span: Span, beside: vec2<u32>, above: array<Sum, 4>, below: array<Sum, 4>) {
    let own = valid_mask(tile.column);
    let occupied = vec4(occupied_span[1], occupied_span[2], occupied_span[3], occupied_span[4]) & own;
    let seat = vec4(seat_span[1], seat_span[2], seat_span[3], seat_span[4]) & own;
    var west: vec4<u32>;
    var east: vec4<u32>;
    var west_carry = (beside.x >> row) & 1u;
    var east_carry = (beside.y >> row) & 1u;
//# for word in range(4)
    west[{{ word }}] = seen_towards_bit_zero(occupied[{{ word }}], seat[{{ word }}], &west_carry);
    east[{{ 3 - word }}] = reverseBits(seen_towards_bit_zero(reverseBits(occupied[{{ 3 - word }}]), reverseBits(seat[{{ 3 - word }}]), &east_carry));
//# endfor
    var next: vec4<u32>;
//# for word in range(4)
    next[{{ word }}] = lives0(occupied[{{ word }}], above[{{ word }}], sum_of_two(west[{{ word }}], east[{{ word }}]), below[{{ word }}]);
//# endfor
    next &= seat;
//# if stepped_by == "invocation"
    // Lavapipe stores one lane at a time, and its compiler would move the last bitwise operations
    // into that loop. A maximum with a zero that is known only at run time prevents that.
    next = max(next, vec4(job.args.tile_rows / 64u));
//# endif
    textureStore(next_cells, tile.origin + vec2(0u, row), next);
}

//# include "sight/step_by_" ~ stepped_by ~ ".wgsl"
