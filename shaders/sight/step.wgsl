// Line of sight, last of three: advances tiles of 32 rows by one generation.
// The entries say what is seen beyond the tile. Within it, sight is a carry that floor lets through.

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

// Which cells of a row see an occupied seat, in three directions, all up or all down.
struct Fan {
    left: Span,
    straight: Span,
    right: Span,
}

const FORWARD = 0u;
const BACKWARD = 2u;

// What the span of the tile at `x` sees in a neighbouring strip and beyond.
//# for texture in entry_textures[:3]
fn seen_beyond_{{ texture }}(strips: Slabs, strip: u32, x: i32, way: u32) -> Span {
    var span: Span;
    var line = line_at(strips, x - 32);
    for (var word = 0; word < 6; word++) {
//# if edges == "ragged"
        let entries = read_{{ texture }}(strips, strip, line);
//# else
        // A tile starts on a whole word, so one load is enough.
        let entries = word_of_{{ texture }}(strips, wrapped_slab(strips, strip), u32(line >> 5u));
//# endif
        span = Span(span[1], span[2], span[3], span[4], span[5], entries[way]);
        line = next_word(strips, line);
    }
    return span;
}
//# endfor

// The fan of the next row along, which looks through this one.
fn pass_row(fan: Fan, occupied: Span, seat: Span) -> Fan {
    var shown: Fan;
//# for word in range(6)
//# for direction in ["left", "straight", "right"]
    shown.{{ direction }}[{{ word }}] = occupied[{{ word }}] | (fan.{{ direction }}[{{ word }}] & ~seat[{{ word }}]);
//# endfor
//# endfor
    var next: Fan;
    next.left[0] = west_of(0u, shown.left[0]);
    next.right[5] = east_of(shown.right[5], 0u);
//# for word in range(1, 5)
    next.left[{{ word }}] = west_of(shown.left[{{ word - 1 }}], shown.left[{{ word }}]);
    next.straight[{{ word }}] = shown.straight[{{ word }}];
    next.right[{{ word }}] = east_of(shown.right[{{ word }}], shown.right[{{ word + 1 }}]);
//# endfor
    return next;
}

// Which cells see an occupied seat towards bit 0. `carry` comes in as whether bit 0 does, and
// goes out as whether the next word's does. Addition does the walking.
fn seen_towards_bit_zero(occupied: u32, seat: u32, carry: ptr<function, u32>) -> u32 {
    let seen = ((occupied | ~seat) + occupied + *carry) ^ ~seat;
    *carry = (occupied | (seen & ~seat)) >> 31u;
    return seen;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if !is_listed(id.x) {
        return;
    }
    let band = job.args.band;
    let tile = listed_tile(id.x);
    let loader = loader_for(tile.column);
    let own = own_cells(tile.column);
    let strips = slabs_of((band.world_height + 31u) / 32u, band.world_width);
    let strip = (band.top + tile.top) / 32u;
    let above = slab_before(strips, strip, 1u);
    let x = i32(tile.column * 128u);

    var up = Fan(
        seen_beyond_down_right(strips, above, x, BACKWARD),
        seen_beyond_vertical(strips, above, x, BACKWARD),
        seen_beyond_down_left(strips, above, x, BACKWARD),
    );
    var down = Fan(
        seen_beyond_down_left(strips, strip + 1u, x, FORWARD),
        seen_beyond_vertical(strips, strip + 1u, x, FORWARD),
        seen_beyond_down_right(strips, strip + 1u, x, FORWARD),
    );
    let columns = slabs_of(band.columns, band.world_height);
    let beyond_west = read_across(columns, slab_before(columns, tile.column, 1u), i32(strip * 32u))[BACKWARD];
    let beyond_east = read_across(columns, tile.column + 1u, i32(strip * 32u))[FORWARD];

    var seen_above: array<array<Sum, 4>, 32>;
    for (var row = 0u; row < tile.rows; row++) {
//# for word in range(4)
        seen_above[row][{{ word }}] = sum_of_three(up.left[{{ word + 1 }}], up.straight[{{ word + 1 }}], up.right[{{ word + 1 }}]);
//# endfor
        let stored_row = band.margin + tile.top + row;
        up = pass_row(up, load_cells(loader, stored_row), load_seats(loader, stored_row));
    }

    for (var row = tile.rows - 1u; row < tile.rows; row--) {
        let stored_row = band.margin + tile.top + row;
        let occupied_span = load_cells(loader, stored_row);
        let seat_span = load_seats(loader, stored_row);
        let occupied = vec4(occupied_span[1], occupied_span[2], occupied_span[3], occupied_span[4]) & own;
        let seat = vec4(seat_span[1], seat_span[2], seat_span[3], seat_span[4]) & own;
        var west: vec4<u32>;
        var east: vec4<u32>;
        var west_carry = (beyond_west >> row) & 1u;
        var east_carry = (beyond_east >> row) & 1u;
//# for word in range(4)
        west[{{ word }}] = seen_towards_bit_zero(occupied[{{ word }}], seat[{{ word }}], &west_carry);
        east[{{ 3 - word }}] = reverseBits(seen_towards_bit_zero(reverseBits(occupied[{{ 3 - word }}]), reverseBits(seat[{{ 3 - word }}]), &east_carry));
//# endfor
        var next: vec4<u32>;
//# for word in range(4)
        next[{{ word }}] = lives(
            occupied[{{ word }}],
            seen_above[row][{{ word }}],
            sum_of_two(west[{{ word }}], east[{{ word }}]),
            sum_of_three(down.left[{{ word + 1 }}], down.straight[{{ word + 1 }}], down.right[{{ word + 1 }}]),
        );
//# endfor
        textureStore(next_cells, tile.origin + vec2(0u, row), next & seat);
        down = pass_row(down, occupied_span, seat_span);
    }
}
