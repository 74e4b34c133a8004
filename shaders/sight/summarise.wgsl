// Line of sight, first of three: what each line meets within one tile's slab.

struct Arguments {
    band: Band,
    tile_rows: u32,
}

//# include "shared/tiles.wgsl"
//# include "shared/load.wgsl"
//# include "sight/entries.wgsl"

@group(1) @binding(1) var cells: Source;
@group(1) @binding(2) var seats: Source;
@group(1) @binding(3) var vertical: Destination;
@group(1) @binding(4) var down_right: Destination;
@group(1) @binding(5) var down_left: Destination;
@group(1) @binding(6) var across: Destination;

// For 128 lines: is the first seat occupied, and has one been met.
struct Met {
    occupied: vec4<u32>,
    seat: vec4<u32>,
}

fn meet(so_far: Met, occupied: vec4<u32>, seat: vec4<u32>) -> Met {
    return Met(so_far.occupied | (occupied & ~so_far.seat), so_far.seat | seat);
}

fn tile_of(span: Span) -> vec4<u32> {
    return vec4(span[1], span[2], span[3], span[4]);
}

// The cells `distance` (1 to 32) to the left of the tile's own.
fn leftward(span: Span, distance: u32) -> vec4<u32> {
    let before = vec4(span[0], span[1], span[2], span[3]);
    return (before >> vec4(32u - distance)) | ((tile_of(span) << vec4(1u)) << vec4(distance - 1u));
}

fn rightward(span: Span, distance: u32) -> vec4<u32> {
    let after = vec4(span[2], span[3], span[4], span[5]);
    return ((tile_of(span) >> vec4(1u)) >> vec4(distance - 1u)) | (after << vec4(32u - distance));
}

struct Fan {
    left: Met,
    straight: Met,
    right: Met,
}

// Looks through the tile's rows from `first_row` on, until every line has met a seat.
fn look(tile: Tile, loader: Loader, first_row: u32, row_step: i32) -> Fan {
    var fan: Fan;
    var row = job.args.band.margin + tile.top + first_row;
    for (var depth = 1u; depth <= tile.rows; depth++) {
        let occupied = load_span(cells, loader, row);
        let seat = load_span(seats, loader, row);
        fan.left = meet(fan.left, leftward(occupied, depth), leftward(seat, depth));
        fan.straight = meet(fan.straight, tile_of(occupied), tile_of(seat));
        fan.right = meet(fan.right, rightward(occupied, depth), rightward(seat, depth));
        if all((fan.left.seat & fan.straight.seat & fan.right.seat) == vec4(~0u)) {
            break;
        }
        row += u32(row_step);
    }
    return fan;
}

fn look_across(tile: Tile) -> vec4<u32> {
    var entry = vec4(0u);
    for (var row = 0u; row < tile.rows; row++) {
        let occupied = textureLoad(cells, tile.origin + vec2(0u, row), 0);
        let seat = textureLoad(seats, tile.origin + vec2(0u, row), 0);
        let has_seat = seat != vec4(0u);
        let leftmost = (occupied & ~(seat - 1u)) != vec4(0u);
        let rightmost = occupied > (seat ^ occupied);
        var eastward = false;
        var westward = false;
//# for word in range(4)
        eastward = select(eastward, leftmost[{{ 3 - word }}], has_seat[{{ 3 - word }}]);
        westward = select(westward, rightmost[{{ word }}], has_seat[{{ word }}]);
//# endfor
        entry |= vec4<u32>(vec4(eastward, any(has_seat), westward, any(has_seat))) << vec4(row);
    }
    return entry;
}

fn entry_of(forward: Met, backward: Met, word: u32) -> vec4<u32> {
    return vec4(forward.occupied[word], forward.seat[word], backward.occupied[word], backward.seat[word]);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= job.count {
        return;
    }
    let band = job.args.band;
    let tile = listed_tile(id.x);
    let strip = (band.top + tile.top) / 32u;
    let loader = loader_for(tile.column);
    let down = look(tile, loader, 0u, 1);
    let up = look(tile, loader, tile.rows - 1u, -1);
    let strips = Slabs((band.world_height + 31u) / 32u, band.world_width);
    let own = own_cells(tile.column);
//# for word in range(4)
    if own[{{ word }}] != 0u {
        let place = entry_place(strips, strip, tile.column * 4u + {{ word }}u);
        let mask = vec4(own[{{ word }}]);
        textureStore(vertical, place, entry_of(down.straight, up.straight, {{ word }}u) & mask);
        textureStore(down_right, place, entry_of(down.right, up.left, {{ word }}u) & mask);
        textureStore(down_left, place, entry_of(down.left, up.right, {{ word }}u) & mask);
    }
//# endfor
    let columns = Slabs(band.columns, band.world_height);
    textureStore(across, entry_place(columns, tile.column, strip), look_across(tile));
}
