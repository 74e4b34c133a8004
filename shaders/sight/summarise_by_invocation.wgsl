// For software adapters: one invocation follows every line into a tile, until each has met a seat.

// For each of 128 lines: whether its first seat is occupied, and whether it has a seat at all.
struct FirstSeats {
    occupied: vec4<u32>,
    seat: vec4<u32>,
}

fn in_front(near: FirstSeats, far: FirstSeats) -> FirstSeats {
    return FirstSeats(near.occupied | (far.occupied & ~near.seat), near.seat | far.seat);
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
    left: FirstSeats,
    straight: FirstSeats,
    right: FirstSeats,
}

// The cells that the lines cross in one row, `distance` rows from where they start.
fn fan_at(occupied: Span, seat: Span, distance: u32) -> Fan {
    return Fan(
        FirstSeats(leftward(occupied, distance), leftward(seat, distance)),
        FirstSeats(tile_of(occupied), tile_of(seat)),
        FirstSeats(rightward(occupied, distance), rightward(seat, distance)),
    );
}

fn fan_in_front(near: Fan, far: Fan) -> Fan {
    return Fan(in_front(near.left, far.left), in_front(near.straight, far.straight), in_front(near.right, far.right));
}

fn entry_of(forward: FirstSeats, backward: FirstSeats, word: u32) -> vec4<u32> {
    return vec4(forward.occupied[word], forward.seat[word], backward.occupied[word], backward.seat[word]);
}

// The seats of a row. Beyond a dead edge there are empty seats, which end every line.
fn load_seats_and_walls(loader: Loader, stored_row: u32) -> Span {
    let seat = load_seats(loader, stored_row);
//# if edges == "bounded"
    return Span({% for word in range(6) %}seat[{{ word }}] | ~loader.inside[{{ word }}], {% endfor %});
//# else
    return seat;
//# endif
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if !is_listed(id.x) {
        return;
    }
    let band = job.args.band;
    let tile = interleaved_tile(id.x);
    let strip = (band.top + tile.top) / 32u;
    let loader = loader_for(tile.column);
    let own = valid_mask(tile.column);
    let first_row = band.margin + tile.top;
    var along_rows = vec4(0u);

    // The first iteration follows the lines down from the top, and the second up from the bottom.
    // Each moves the result of the one before out of `up`.
    var down: Fan;
    var up: Fan;
    var rows_read = vec2(0u);
    for (var way = 0u; way < 2u; way++) {
        down = up;
        up = Fan();
        var distance = 0u;
        loop {
            let row = select(distance, tile.rows - 1u - distance, way == 1u);
            let occupied = load_cells(loader, first_row + row);
            let seat = load_seats_and_walls(loader, first_row + row);
            distance++;
            up = fan_in_front(up, fan_at(occupied, seat, distance));
            along_rows |= row_entry(tile_of(occupied) & own, tile_of(seat) & own) << vec4(row);
            continuing {
                break if distance == tile.rows || all((up.left.seat & up.straight.seat & up.right.seat) == vec4(~0u));
            }
        }
        rows_read = vec2(rows_read.y, distance);
    }

    // The rows between matter only to the horizontal lines, so their halos are not loaded.
    for (var row = rows_read.x; row + rows_read.y < tile.rows; row++) {
        let place = tile.origin + vec2(0u, row);
        along_rows |= row_entry(textureLoad(cells, place{{ mip_level }}), textureLoad(seats, place{{ mip_level }})) << vec4(row);
    }

    let strips = slabs_of((band.world_height + 31u) / 32u, band.world_width);
//# for word in range(4)
    if own[{{ word }}] != 0u {
        let place = entry_place(strips, strip, tile.column * 4u + {{ word }}u);
        let mask = vec4(own[{{ word }}]);
        textureStore(vertical, place, entry_of(down.straight, up.straight, {{ word }}u) & mask);
        textureStore(down_right, place, entry_of(down.right, up.left, {{ word }}u) & mask);
        textureStore(down_left, place, entry_of(down.left, up.right, {{ word }}u) & mask);
    }
//# endfor
    let columns = slabs_of(band.columns, band.world_height);
    textureStore(across, entry_place(columns, tile.column, strip), along_rows);
}
