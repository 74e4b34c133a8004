// For software adapters: one invocation sweeps a tile down and then up. Texture loads are slow there,
// so only the first sweep loads the halos.

// Which cells of a row see an occupied seat, in three directions, all up or all down.
struct Fan {
    left: Span,
    straight: Span,
    right: Span,
}

// What the span of the tile at `x` sees in a neighbouring strip and beyond.
//# for texture in entry_textures[:3]
fn seen_beyond_{{ texture }}(strips: Slabs, strip: u32, x: i32, way: u32) -> Span {
    var span: Span;
    var line = line_at(strips, x - 32);
    for (var word = 0; word < 6; word++) {
        let entries = entries_of_{{ texture }}(strips, strip, line);
        span = Span(span[1], span[2], span[3], span[4], span[5], entries[way]);
        line = next_word(strips, line);
    }
    return span;
}
//# endfor

// Propagates a fan through one row, and returns the fan of the next row.
fn pass_row(fan: Fan, occupied: Span, seat: Span) -> Fan {
    var visible: Fan;
//# for word in range(6)
//# for direction in ["left", "straight", "right"]
    visible.{{ direction }}[{{ word }}] = occupied[{{ word }}] | (fan.{{ direction }}[{{ word }}] & ~seat[{{ word }}]);
//# endfor
//# endfor
    var next: Fan;
    next.left[0] = west_of(0u, visible.left[0]);
    next.right[5] = east_of(visible.right[5], 0u);
//# for word in range(1, 5)
    next.left[{{ word }}] = west_of(visible.left[{{ word - 1 }}], visible.left[{{ word }}]);
    next.straight[{{ word }}] = visible.straight[{{ word }}];
    next.right[{{ word }}] = east_of(visible.right[{{ word }}], visible.right[{{ word + 1 }}]);
//# endfor
    return next;
}

// Replaces the halos with floor, which lets the compiler remove their loads.
fn without_halos(span: Span) -> Span {
    return Span(0u, span[1], span[2], span[3], span[4], 0u);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if !is_listed(id.x) {
        return;
    }
    let band = job.args.band;
    let tile = interleaved_tile(id.x);
    let loader = loader_for(tile.column);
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
    let beside = seen_beside(tile);

    // The first seats in each halo along the diagonals that leave the tile downwards: whether they
    // are occupied, and whether there are any. A line is numbered by where it crosses the last row.
    var west_halo = vec2(0u);
    var east_halo = vec2(0u);
    var seen_above: array<array<Sum, 4>, 32>;
    for (var row = 0u; row < tile.rows; row++) {
//# for word in range(4)
        seen_above[row][{{ word }}] = sum_of_three(up.left[{{ word + 1 }}], up.straight[{{ word + 1 }}], up.right[{{ word + 1 }}]);
//# endfor
        let stored_row = band.margin + tile.top + row;
        let occupied = load_cells(loader, stored_row);
        let seat = load_seats(loader, stored_row);
        up = pass_row(up, occupied, seat);
        let rows_left = tile.rows - 1u - row;
        west_halo |= vec2((occupied[0] >> rows_left) & ~west_halo.y, seat[0] >> rows_left);
        east_halo |= vec2((occupied[5] << rows_left) & ~east_halo.y, seat[5] << rows_left);
    }
    down.left[0] = west_halo.x | (down.left[0] & ~west_halo.y);
    down.right[5] = east_halo.x | (down.right[5] & ~east_halo.y);

    for (var row = tile.rows - 1u; row < tile.rows; row--) {
        let stored_row = band.margin + tile.top + row;
        let occupied = without_halos(load_cells(loader, stored_row));
        let seat = without_halos(load_seats(loader, stored_row));
        let below = array({% for word in range(1, 5) %}sum_of_three(down.left[{{ word }}], down.straight[{{ word }}], down.right[{{ word }}]), {% endfor %});
        step_row(tile, row, occupied, seat, beside, seen_above[row], below);
        down = pass_row(down, occupied, seat);
    }
}
